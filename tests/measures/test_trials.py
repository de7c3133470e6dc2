import pytest

from shosa.errors import BadValueError
from shosa.locomotion.kinds import WALKERS, Kind
from shosa.measures import TAUS, BackgroundTrials, Gait, responsiveness_curve

QUICK = {"taus": (0.5, 2.0), "frames": 5000}


def test_the_steps_walker_is_responsive_without_sliding():
    curve = responsiveness_curve(taus=(0.5, 1, 2, 5), frames=10_000, facing="pelvis")
    for point, rho, progress in zip(curve, (0.88, 0.95, 0.95, 0.95), (70, 70, 50, 36), strict=True):
        assert rho < point.low < point.rho < point.high <= 1
        assert point.progress > progress and point.slip < 0.01
        assert point.goals == pytest.approx(10_000 / 33 / point.tau, rel=0.03)


def test_a_seed_fixes_the_goals_of_each_tau():
    curve = responsiveness_curve(**QUICK)
    assert responsiveness_curve(taus=[2.0], frames=5000)[0][:6] == pytest.approx(
        curve[1][:6], rel=1e-3
    )
    assert responsiveness_curve(**QUICK, seed=1) != curve


def test_a_slow_gait_makes_less_progress():
    slow = responsiveness_curve(**QUICK, gait=Gait(stride=0.9, cadence=88, briskness=0.6))
    for usual, point in zip(responsiveness_curve(**QUICK), slow, strict=True):
        assert point.progress < 0.9 * usual.progress


def test_background_trials_end_on_the_curve_of_the_last_request():
    trials = BackgroundTrials()
    trials.start(seed=7)
    trials.start(**QUICK)
    assert trials.wait() == responsiveness_curve(**QUICK)
    assert (trials.running, trials.done, trials.error) == (False, 1, None)


def test_an_early_estimate_has_every_tau_and_outlasts_a_cancel():
    trials = BackgroundTrials()
    trials.start(frames=1_000_000)
    while trials.running and not trials.curve:
        trials.wait(0.01)
    trials.cancel()
    assert [point.tau for point in trials.wait()] == list(TAUS)
    assert all(0.8 < point.rho <= 1 for point in trials.curve)
    assert not trials.running and trials.done < 1


def test_a_failure_on_the_thread_is_kept_for_the_caller(monkeypatch):
    def broken(clips, settings):
        raise RuntimeError("no legs")

    monkeypatch.setitem(WALKERS, "broken", Kind("", {}, broken))
    trials = BackgroundTrials()
    trials.start("broken")
    assert trials.wait() == ()
    assert str(trials.error) == "no legs" and not trials.running


@pytest.mark.parametrize(
    "options",
    [{"walker": "step"}, {"taus": []}, {"taus": [0]}, {"taus": [1e9]}, {"frames": 0}, {"seed": -1}],
)
def test_bad_options_are_refused_before_any_thread_starts(options):
    trials = BackgroundTrials()
    with pytest.raises(BadValueError):
        trials.start(**options)
    assert not trials.running


def test_no_facing_holds_a_quick_turn_to_the_next_goal_against_a_walker():
    (stride,), (pelvis,) = (
        responsiveness_curve("arcade", taus=[1], frames=3000, facing=facing)
        for facing in ("stride", "pelvis")
    )
    assert stride.rho > 0.99 and stride.progress == pytest.approx(pelvis.progress, rel=0.03)
