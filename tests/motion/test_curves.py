import numpy as np
import pytest
from scipy.interpolate import BSpline

from shosa.motion import smooth, splines


@pytest.mark.parametrize(
    ("curve", "order"),
    [
        (lambda x: smooth.ease(x, -0.5, 0.5), 2),
        (lambda x: smooth.ramp(x, 0.5), 3),
        (lambda x: smooth.clamp(x, -0.5, 0.5, 0.3), 3),
    ],
)
def test_a_smooth_function_has_no_step_in_its_derivatives(curve, order):
    def largest_step(count):
        values = [curve(x) for x in np.linspace(-1, 1, count + 1)]
        return np.abs(np.diff(values, order + 1)).max() * count**order

    assert largest_step(1600) / largest_step(400) == pytest.approx(0.25, abs=0.03)


def test_ease_goes_from_nothing_to_all_in_either_direction():
    assert [smooth.ease(x, 1, 3) for x in (0, 1, 2, 3, 9)] == [0, 0, 0.5, 1, 1]
    assert [smooth.ease(x, 3, 1) for x in (0, 9)] == [1, 0]


def test_a_ramp_is_exact_away_from_its_corner_and_never_below_it():
    xs = np.linspace(-1, 1, 201)
    excess = np.array([smooth.ramp(x, 0.25) for x in xs]) - np.maximum(xs, 0)
    assert excess.min() >= 0
    assert not excess[np.abs(xs) > 0.25].any()


def test_clamp_stays_within_its_limits_and_leaves_the_middle_alone():
    values = np.array([smooth.clamp(x, -1, 2, 0.3) for x in np.linspace(-5, 5, 101)])
    assert (values.min(), values.max()) == pytest.approx((-1, 2))
    assert np.diff(values).min() > -1e-12
    assert smooth.clamp(0.4, -1, 2, 0.3) == pytest.approx(0.4)


def uniform(points):
    return BSpline(np.arange(len(points) + 4) - 3.0, points, 3)


def test_the_basis_is_the_uniform_cubic_b_spline():
    points = np.random.default_rng(0).normal(size=11)
    for place in np.linspace(0, 8, 41):
        first, shares = splines.basis(place, 8)
        assert points[first : first + 4] @ shares == pytest.approx(uniform(points)(place))


@pytest.mark.parametrize("loop", [False, True])
def test_a_fitted_spline_passes_through_its_samples(loop):
    samples = np.random.default_rng(1).normal(size=(21, 2))
    samples[-1] = samples[0]
    curve = uniform(splines.fit(samples, loop=loop))
    assert curve(np.arange(21)) == pytest.approx(samples, abs=1e-6)
    for order in (1, 2) if loop else ():
        assert curve(0, order) == pytest.approx(curve(20, order))


def test_a_motion_that_starts_at_speed_does_not_ring():
    at = np.arange(21.0)
    curve = uniform(splines.fit(at + 0.1 * at**2, loop=False))
    assert curve(at, 2) == pytest.approx(0.2, abs=1e-4)
