"""The time warp, the filter on the adverbs, and noise."""

import itertools

import numpy as np
import pytest
from scipy import integrate, signal, stats
from scipy.interpolate import BSpline

from shosa.verbs import adverbs, noise
from shosa.verbs.library import built_in
from shosa.verbs.warp import fit_log_rate, warp_curve
from verbs.performing import alone


def test_a_warp_reaches_each_phase_at_its_key_time():
    marks, times = np.array([0, 0.4, 0.7, 1.5, 1.9, 2.4]), np.array([0, 0.6, 0.75, 2.4, 2.7, 3.5])
    log_rate = BSpline((np.arange(79) - 3) / 30, fit_log_rate(marks, times, 72), 3)
    reached = [integrate.quad(lambda p: np.exp(-log_rate(p)), 0, m, limit=200)[0] for m in marks]
    assert reached == pytest.approx(times, abs=1e-3)


def test_time_runs_forward_at_a_sane_rate_under_any_exaggeration():
    library = built_in()
    for name, corner in itertools.product(
        library.gestures, itertools.product((-1.5, 1.5), repeat=4)
    ):
        phases, times = warp_curve(
            library.gesture(name), dict(zip(adverbs.ADVERBS, corner, strict=True))
        )
        rates = np.diff(phases) / np.diff(times)
        assert 1 / 12 < rates.min() <= rates.max() < 12, (name, corner)


def test_a_gesture_lasts_as_long_as_its_warp_says():
    manner = {"mood": -0.6, "energy": 0.8, "size": 0.3, "speed": -0.5}
    stage, agent = alone(idle=0, **manner)
    agent.play("bow")
    started, finished = stage.step(20)
    seconds = warp_curve(built_in().gesture("bow"), manner)[1][-1]
    assert 0 <= finished.time - started.time - seconds + 1e-3 <= 1 / 60 + 2e-3


def test_the_phase_never_jumps_when_a_slider_does():
    stage, agent = alone()
    agent.play("think")
    phases = []
    for frame in range(90):
        if frame % 15 == 0:
            agent.set_adverbs(energy=(-1.5) ** (frame % 2), speed=(-1.5) ** (frame % 2))
        stage.step(1 / 60)
        phases.append(stage.probe.agent("hana").performances[0].phase)
    assert np.diff(phases).min() > 0
    assert np.abs(np.diff(np.log(np.diff(phases)))).max() < 0.25


def test_a_dial_follows_its_goals_as_a_filter_with_three_equal_poles():
    times = np.arange(1500) / 1000
    goals = np.repeat([1.0, -0.5, 0.3], [100, 150, 1250])
    system = [adverbs.RATE**3], np.poly([-adverbs.RATE] * 3)
    expected = signal.lsim(system, goals, times, interp=False)[1]
    parameters, set_at, values = np.zeros((adverbs.PARAMETER_COUNT, 4)), 0.0, []
    for time, goal in zip(times, goals, strict=True):
        if goal != parameters[0, 0]:
            adverbs.set_goals(parameters, time - set_at, np.full(adverbs.PARAMETER_COUNT, goal))
            set_at = time
        values.append(
            adverbs.read_smoothed(parameters, 0, time - set_at, adverbs.decay(time - set_at))
        )
    assert values == pytest.approx(expected, abs=1e-9)


def test_draws_are_uniform_and_lanes_are_independent():
    first, second = ([noise.draw(7, lane, k) for k in range(-1000, 1000)] for lane in (0, 1))
    assert stats.kstest(first, "uniform", (-1, 2)).pvalue > 0.01
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.06


def test_noise_is_bounded_and_its_acceleration_has_no_steps():
    coarse, fine = (
        np.array([noise.noise(3, 2, x) for x in np.arange(0, 10, step)]) for step in (4e-3, 1e-3)
    )
    assert 0.3 < np.abs(fine).max() <= 1
    assert 16 * np.abs(np.diff(fine, 3)).max() / np.abs(np.diff(coarse, 3)).max() < 0.3
