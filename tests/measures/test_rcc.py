import math
import subprocess
import sys

import numpy as np
import pytest

from measures.puppet import puppet, times
from shosa.errors import BadValueError
from shosa.measures import foot_slip, goal_distance, responsiveness
from shosa.measures.scores import is_within_noise, scored
from shosa.motion.skeleton import TOES


def score(positions, *goals, **options):
    """The goals share the frames equally."""
    return responsiveness(
        positions, np.repeat(goals, (len(positions) - 1) // len(goals), 0), **options
    )


def test_d_is_17_a_metre_and_1_a_degree_the_short_way_round():
    assert goal_distance((1, 1), 0.0, (3, 1)) == pytest.approx(34 + 90)
    assert goal_distance((0, 0), math.radians(170 + 720), (-1e-9, -1)) == pytest.approx(17 + 10)


@pytest.mark.parametrize("speed", [1.0, 0.001], ids=["a walker", "a snail"])
def test_a_straight_approach_scores_1_and_only_progress_shows_its_speed(speed):
    result = score(puppet(0, speed * times(3), 0), (0, 9))
    assert (result.tau, result.rho, result.goals) == pytest.approx((3, 1, 1))
    assert (result.progress, result.slip) == pytest.approx((17 * speed, speed))


def test_a_statue_has_no_rho():
    result = score(puppet(0, 0 * times(2), 0), (3, 3))
    assert math.isnan(result.rho) and math.isnan(result.low) and result.progress == 0


def test_a_statue_that_turns_scores_1():
    result = score(puppet(0, 0, np.radians(30) * times(2)), (5, 0), facing="pelvis")
    assert (result.rho, result.progress, result.facing) == pytest.approx((1, 30, "pelvis"))


def test_three_metres_on_and_one_back_score_three_quarters():
    assert score(puppet(0, 3 - abs(3 - times(4)), 0), (0, 9)).rho == pytest.approx(0.75)


def test_the_jump_at_a_new_goal_is_left_out():
    result = score(puppet(0, times(4), 0), (0, 9), (0, 90))
    assert (result.tau, result.rho, result.progress) == pytest.approx((2, 1, 17))


def test_counting_stops_at_arrival_and_starts_again_with_the_next_goal():
    through = puppet(0, times(4), 0)
    assert score(through, (0, 1)).rho == 1
    assert score(through, (0, 1), (0, -9)).rho == pytest.approx(25 / (25 + 66))


def test_the_stride_facing_forgives_the_twist_that_the_pelvis_facing_counts():
    t = times(60)
    twisting = puppet(0, t, np.radians(8) * np.sin(math.tau * t))
    assert score(twisting, (0, 99), stride_time=1.0).rho > 0.995
    assert 0.7 < score(twisting, (0, 99), facing="pelvis").rho < 0.8


def test_the_interval_is_binomial_when_goals_are_either_approached_or_fled():
    goals = [(0, (-1) ** index * (1000 + index)) for index in range(400)]
    result = score(puppet(0, times(400 / 3), 0), *goals)
    assert result.rho == pytest.approx(0.5)
    assert (result.low, result.high) == pytest.approx((0.451, 0.549), abs=0.01)


def test_slip_counts_only_while_a_foot_is_down():
    clock = times(2, 60)
    flying = clock % 0.5 > 0.3
    runner = puppet(0, np.cumsum(np.where(flying | np.roll(flying, 1), 3.0, 0.1)) / 60, 0)
    assert foot_slip(runner, 60) > 1
    runner[flying, :, 1] += 0.04
    assert foot_slip(runner, 60) == pytest.approx(0.1)


def test_one_planted_toe_means_no_slip():
    sliding = puppet(0.3 * times(1, 60), 0.4 * times(1, 60), 0)
    assert foot_slip(sliding, 60) == pytest.approx(0.5)
    sliding[:, TOES[1], ::2] = 0
    assert foot_slip(sliding, 60) == 0


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda still: score(still, (1, 1), facing="strid"), "did you mean 'stride'"),
        (lambda still: score(still * np.nan, (1, 1)), "NaN"),
        (lambda still: responsiveness(still, [(1, 1)]), r"shape \(33, 2\)"),
        (lambda still: responsiveness(still[:1], np.zeros((0, 2))), "2 frames"),
        (lambda still: foot_slip(still, 0), "above 0"),
        (lambda still: foot_slip("walk.bvh", 33), "finite numbers"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(BadValueError, match=words):
        call(puppet(0, 0 * times(1), 0))


def test_importing_the_measures_loads_no_graphics():
    code = "import sys, shosa.measures; sys.exit('panda3d' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_gap_is_noise_only_if_it_does_not_hold_from_goal_to_goal():
    rng = np.random.default_rng(0)
    shares, wobble = rng.uniform(0.5, 0.9, 200), np.resize((0.05, -0.05), 200)

    def scores(shares):
        tallies = np.column_stack([shares, np.ones((200, 4))])
        return [scored(tallies, 1.0, "pelvis", 0, (0.0, 0.0))]

    assert not is_within_noise(scores(shares), scores(shares + 0.002))
    assert is_within_noise(scores(shares), scores(shares + 0.002 + wobble))
