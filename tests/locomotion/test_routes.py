import itertools
import math

import numpy as np
import pytest

from locomotion.floor import ROOM, clearance
from shosa.locomotion.routes import BODY_RADIUS, GIVING_WAY, PERSONAL_SPACE, RouteFinder
from shosa.motion.ground import Bounds, Ground, Obstacle


def length(*points):
    return sum(itertools.starmap(math.dist, itertools.pairwise(points)))


def test_a_clear_way_is_straight():
    assert RouteFinder(ROOM).find((0.0, 0.0), (0.0, 3.0)) == [(0, 3)]


def test_the_way_around_a_person_is_two_tangents_and_an_arc():
    way = RouteFinder(Ground()).find((0.0, -2.0), (0.0, 2.0), [(0.0, 0.0)])
    radius = PERSONAL_SPACE
    shortest = 2 * math.sqrt(4 - radius**2) + 2 * radius * math.asin(radius / 2)
    assert length((0, -2), *way) == pytest.approx(shortest, abs=0.02)


def test_routes_keep_a_bodys_radius_from_furniture_and_walls():
    finder, rng, start = RouteFinder(ROOM), np.random.default_rng(0), (0.0, 0.0)
    for wish in rng.uniform(-4, 4, (60, 2)).tolist():
        way = [start, *finder.find(start, tuple(wish))]
        points = np.concatenate([np.linspace(a, b, 40) for a, b in itertools.pairwise(way)])
        assert min(clearance(points, each).min() for each in ROOM.obstacles) > 0.95 * BODY_RADIUS
        assert np.abs(points).max() <= 3.5 - BODY_RADIUS + 1e-9
        start = way[-1]


@pytest.mark.parametrize(
    ("ground", "wish", "nearest"),
    [
        (Ground(obstacles=(Obstacle(3, 0, 1, 2),)), (3.5, 0.0), (4.28, 0)),
        (Ground(obstacles=(Obstacle(3, 0, 2, 1, math.pi / 2),)), (2.5, 0.0), (1.72, 0)),
        (Ground(Bounds(-2, -2, 2, 2)), (9.0, 1.0), (1.72, 1)),
        (Ground(Bounds(-4, -2, 4, 2), (Obstacle(2, 0, 0.1, 1.6),)), (3.0, 0.5), (1.62, 0.5)),
        (Ground(Bounds(-0.2, -0.2, 0.2, 0.2)), (1.0, 1.0), (0, 0)),
    ],
    ids=["in furniture", "in turned furniture", "outside", "shut off", "no room at all"],
)
def test_an_unreachable_wish_becomes_the_nearest_reachable_place(ground, wish, nearest):
    assert RouteFinder(ground).find((0.0, 0.0), wish)[-1] == pytest.approx(nearest)


def test_a_wish_on_a_person_stops_on_the_near_side():
    way = RouteFinder(Ground()).find((0.0, 3.0), (0.0, 0.0), [(0.0, 0.0)])
    assert way[-1] == pytest.approx((0, PERSONAL_SPACE), abs=0.06)


def test_stepping_aside_leaves_a_path_clear_where_there_is_room():
    path = [(0.0, -3.0), (0.0, 3.0)]
    assert RouteFinder(Ground()).step_aside((0.1, 1.0), path, []) == [
        pytest.approx((GIVING_WAY, 1))
    ]
    assert RouteFinder(Ground(Bounds(-0.5, -3, 0.5, 3))).step_aside((0.1, 1.0), path, []) == []
