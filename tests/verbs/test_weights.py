import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.interpolate import BSpline

from shosa.verbs.library import built_in
from shosa.verbs.weights import radial_basis, solve, weights_at

STAR = np.vstack([np.zeros(3), np.eye(3), -np.eye(3), (0.8, 0.7, -0.6)])
BELL = BSpline.basis_element(np.arange(-2.0, 3.0), extrapolate=False)


def test_the_radial_basis_is_a_cubic_b_spline():
    xs = np.linspace(0, 3, 31)
    assert [radial_basis(x) for x in xs] == pytest.approx(np.nan_to_num(BELL(xs)))


def test_weights_are_a_linear_fit_and_radial_bases_on_what_is_left():
    values, query = np.random.default_rng(0).normal(size=len(STAR)), np.array([0.3, -0.9, 0.5])
    design = np.c_[np.ones(len(STAR)), STAR]
    trend = np.linalg.lstsq(design, values)[0]
    apart = np.linalg.norm(STAR[:, None] - STAR, axis=-1)
    radii = np.sort(apart, axis=1)[:, 1]
    heights = np.linalg.solve(np.nan_to_num(BELL(apart / radii)), values - design @ trend)
    bases = np.nan_to_num(BELL(np.linalg.norm(query - STAR, axis=1) / radii))
    expected = np.r_[1, query] @ trend + bases @ heights
    assert weights_at(solve(STAR), query) @ values == pytest.approx(expected)


def test_every_built_in_example_is_reproduced_at_its_own_point():
    for verb in built_in().verbs:
        weights = [weights_at(verb.space, point) for point in verb.points]
        assert np.array(weights) == pytest.approx(np.eye(len(weights)), abs=1e-9)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.lists(st.tuples(*[st.integers(-3, 3)] * 3), min_size=1, max_size=12, unique=True),
    st.tuples(*[st.floats(-1.5, 1.5)] * 3),
)
def test_weights_sum_to_one_for_any_layout(cells, query):
    assert weights_at(solve(np.array(cells) / 2), np.array(query)).sum() == pytest.approx(1)


def test_exaggeration_extrapolates_with_a_negative_weight():
    assert weights_at(solve(np.array([[0.0], [1.0]])), [1.5]) == pytest.approx([-0.5, 1.5])


def test_a_direction_that_no_example_takes_does_not_leak():
    space = solve(np.array([[0.0, 0.0], [0.4, 0.4], [1.0, 1.0]]))
    assert weights_at(space, [0.7 + 0.6, 0.7 - 0.6]) == pytest.approx(weights_at(space, [0.7, 0.7]))
