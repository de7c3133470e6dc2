import math

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from locomotion.floor import ROOM, Floor, clearance
from shosa.motion.gait import Gait
from shosa.motion.ground import Bounds, Ground, Obstacle

TOUCHING = 0.45  # m between centres, shoulder to shoulder


def closest(track):
    return min(pdist(places).min() for places in track)


def swap_places(floor):
    """Send each body to the place opposite its own."""
    goals = -floor.places
    for slot, goal in enumerate(goals):
        floor.walker.go_to(slot, *goal)
    return goals, floor.until_arrivals(len(goals))


@pytest.mark.parametrize("gait", [Gait(), Gait(1.56, 138, briskness=1.4)])
def test_every_goal_in_a_room_is_reached_clear_of_the_furniture(gait):
    floor, rng = Floor(ground=ROOM, gait=gait), np.random.default_rng(0)
    for wish in rng.uniform(-4, 4, (40, 2)):
        goal = floor.walker.go_to(0, *wish)
        track = floor.until_arrivals()[:, 0]
        assert track[-1] == pytest.approx(goal, abs=0.03)
        assert min(clearance(track, each).min() for each in ROOM.obstacles) > 0.17
        assert np.abs(track).max() < 3.5 - 0.17


def test_one_who_stands_is_walked_around_and_not_pushed():
    floor = Floor((0, -3, 0), (0, 0, 0))
    floor.walker.go_to(0, 0.0, 3.0)
    track = floor.until_arrivals()
    assert track[-1, 0] == pytest.approx([0, 3], abs=0.03)
    assert closest(track) > TOUCHING
    assert not track[:, 1].any()


def test_one_who_stops_on_the_goal_first_keeps_it():
    floor = Floor((0, -5, 0), (1, 0, 0))
    for slot in range(2):
        floor.walker.go_to(slot, 0.0, 0.0)
    far, near = floor.until_arrivals(2)[-1]
    assert near == pytest.approx([0, 0], abs=0.03)
    assert far == pytest.approx([0, -0.6], abs=0.1)


@pytest.mark.parametrize("count", [2, 4, 8])
def test_a_ring_of_walkers_crosses_through_its_middle(count):
    angles = np.arange(count) * math.tau / count
    goals, track = swap_places(
        Floor(*[(3 * math.sin(a), 3 * math.cos(a), a + math.pi) for a in angles])
    )
    assert track[-1] == pytest.approx(goals, abs=0.03)
    assert closest(track) > TOUCHING


@pytest.mark.parametrize("depth", [0.1, 0.8])
def test_two_take_turns_at_a_doorway(depth):
    wall = tuple(Obstacle(x, 0, 1.3, depth) for x in (-1.7, 1.7))
    floor = Floor((0, -2.5, 0), (0, 2.5, math.pi), ground=Ground(Bounds(-3, -4, 3, 4), wall))
    goals, track = swap_places(floor)
    assert track[-1] == pytest.approx(goals, abs=0.03)
    assert closest(track) > TOUCHING


def test_two_who_cannot_pass_in_a_corridor_both_come_to_rest():
    _, track = swap_places(
        Floor((0, -3, 0), (0, 3, math.pi), ground=Ground(Bounds(-0.4, -4, 0.4, 4)))
    )
    assert (track[:, 1, 1] > track[:, 0, 1]).all()
    assert closest(track) > TOUCHING


def test_bodies_put_in_furniture_or_on_each_other_walk_out():
    floor = Floor((1.5, 1, 0), (1.5, 1, 0), ground=ROOM)
    goals = [floor.walker.go_to(slot, *goal) for slot, goal in enumerate([(0.0, -2.0), (0.0, 3.0)])]
    assert floor.until_arrivals(2)[-1] == pytest.approx(np.array(goals), abs=0.03)


def test_a_goal_is_taken_after_all_when_the_one_who_stood_on_it_leaves():
    floor = Floor((0, -4, 0), (0, 0, 0))
    assert floor.walker.go_to(0, 0.0, 0.0) == pytest.approx((0, -0.62), abs=0.03)
    floor.walker.go_to(1, 3.0, 0.0)
    assert floor.until_arrivals(2)[-1, 0] == pytest.approx([0, 0], abs=0.03)
