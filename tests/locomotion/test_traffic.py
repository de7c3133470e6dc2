import copy
import math

import numpy as np
import pytest

from benchmarked import benchmark
from shosa.locomotion.kinds import WALKERS

BENCH = benchmark("traffic")
TOUCHING = 0.45  # m between centres, shoulder to shoulder
BOTH_SIDES = [((x, z), (x, -1.5 * z)) for x in (-1, 0, 1) for z in (-2, 2)]
ONE_SIDE = [((x, z), (x, -z)) for x in (-1, 0, 1) for z in (2, 3)]
ONE_IN_THE_DOOR = BENCH.Case(0.7, 0.12, [((0, 0), (0, 0)), ((0.5, -3), (-0.5, 3))])


def kinds(result, name):
    return [each.kind for each in result.events if each.agent == name]


def assert_all_got_through(result):
    assert result.short == 0
    assert not [each for each in result.events if each.kind == "unreachable"]
    assert result.closest > TOUCHING
    assert result.clearance > 0.17


@pytest.mark.parametrize("walker", ["steps", "graph", "coarse-graph", "matching"])
@pytest.mark.parametrize("errands", [BOTH_SIDES, ONE_SIDE], ids=["both sides", "one side"])
def test_six_agents_take_turns_at_a_narrow_door(walker, errands):
    result = BENCH.run(BENCH.Case(0.7, 0.12, errands), walker)
    assert_all_got_through(result)
    assert all(kinds(result, f"a{n}") == ["started", "arrived"] for n in range(6))


def test_agents_of_different_walkers_take_turns_with_each_other():
    assert len(WALKERS) <= len(BOTH_SIDES)
    assert_all_got_through(BENCH.run(BENCH.Case(0.7, 0.12, BOTH_SIDES), "mixed"))


@pytest.mark.parametrize("seed", range(6))
def test_crowds_get_through_other_doors_and_corridors(seed):
    assert_all_got_through(BENCH.run(BENCH.seeded(seed)))


@pytest.mark.parametrize("walker", ["steps", "mixed"])
def test_one_who_stands_in_a_door_steps_aside_and_comes_back(walker):
    result = BENCH.run(ONE_IN_THE_DOOR, walker)
    assert_all_got_through(result)
    assert np.hypot(*result.track[:, 0].T).max() > 0.7
    assert kinds(result, "a0") == []


def test_one_who_kneels_in_a_door_stays_and_the_walk_says_how_short_it_ended():
    stage, agents = BENCH.staged(ONE_IN_THE_DOOR)
    agents[0].assume("kneel")
    stage.step(5)
    result = BENCH.watch(ONE_IN_THE_DOOR, stage, agents, BENCH.send(ONE_IN_THE_DOOR, agents))
    assert np.ptp(result.track[:, 0], axis=0).max() < 0.05
    assert kinds(result, "a1") == ["started", "unreachable", "arrived"]
    short = math.dist(result.track[-1, 1], (-0.5, 3))
    assert float(result.events[-1].message.split()[2]) == pytest.approx(short, abs=0.1)


def test_a_queue_does_not_depend_on_how_time_is_cut_or_on_being_copied():
    case = BENCH.Case(0.7, 0.12, BOTH_SIDES)
    stage, agents = BENCH.staged(case)
    BENCH.send(case, agents)
    stage.step(2)
    twin, twins = copy.deepcopy((stage, agents))
    stage.step(8)
    for _ in range(128):
        twin.step(1 / 16)
    for one, other in zip(agents, twins, strict=True):
        assert np.array_equal(one.positions, other.positions)
