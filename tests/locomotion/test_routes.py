import itertools
import math

import numpy as np
import pytest
import shapely
from scipy.sparse.csgraph import dijkstra

from benchmarked import benchmark
from locomotion.floor import ROOM, clearance
from shosa.locomotion.routes import BODY_RADIUS, PERSONAL_SPACE, RouteFinder
from shosa.motion.ground import Bounds, Ground, Obstacle

BENCH = benchmark("routes")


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


def shortest_by_all_pairs(area, start, goal):
    """Dijkstra's length on the full visibility graph of a polygon."""
    points = np.vstack([start, goal, np.unique(shapely.get_coordinates(area), axis=0)])
    rows, columns = np.triu_indices(len(points), 1)
    lines = shapely.linestrings(np.stack([points[rows], points[columns]], axis=1))
    shapely.prepare(sight := area.buffer(1e-6))
    lengths = np.zeros((len(points), len(points)))
    lengths[rows, columns] = shapely.length(lines) * shapely.covers(sight, lines)
    return dijkstra(lengths, directed=False, indices=0)[1]


@pytest.mark.parametrize("seed", range(6))
def test_a_route_among_props_and_people_is_the_shortest(seed):
    rng = np.random.default_rng(seed)
    boxes = rng.uniform((0, 0, 0.1, 0.1, 0), (7, 7, 0.8, 0.5, 3), (7, 5))
    boxes = boxes.round(0 if seed % 2 else 9)  # some in line with others
    boxes[:, 2:4] += 0.25
    finder = RouteFinder(Ground(Bounds(-3, -3, 10, 10), tuple(Obstacle(*b) for b in boxes)))
    people = [tuple(each) for each in rng.uniform(0, 7, (seed, 2)).tolist()]
    start, goal = (-2.0, float(rng.integers(7))), (9.0, float(rng.integers(7)))
    taken = shapely.union_all([shapely.Point(each).buffer(PERSONAL_SPACE, 3) for each in people])
    best = shortest_by_all_pairs(finder.region(start, goal).area - taken, start, goal)
    assert length(start, *finder.find(start, goal, people)) == pytest.approx(best, abs=2e-3)


def test_five_times_the_props_take_about_five_times_the_search():
    def visits(count):
        finder, errands = RouteFinder(BENCH.ground(count, 0)), BENCH.errands(count, 0, 30)
        for start, goal in errands:
            finder.find(start, goal)
        return finder.region((-2.0, -2.0), (0.0, 0.0)).mesh.visits

    assert 0 < visits(250) < 8 * visits(50)
