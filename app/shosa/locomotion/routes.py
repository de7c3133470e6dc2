"""Shortest ways over a ground, on a visibility graph of the space that a body's centre can use."""

import functools
import itertools
import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import dijkstra
from shapely import affinity

from shosa.motion.ground import Ground, Obstacle
from shosa.motion.jit import Array

Point = tuple[float, float]

BODY_RADIUS = 0.28  # m
PERSONAL_SPACE = 0.62  # m between the centres of two bodies, on a route or at a goal
ON_SOMEONE = 0.1  # m
GIVING_WAY = 0.8  # m from the path of someone who is let through
OPEN_MARGIN = 100.0  # m of an endless floor that is mapped around the things on it
SIGHT_TOLERANCE = 1e-4  # m by which a line may graze an outline, against rounding
FEW, MARGIN = 4, 0.3  # people who are all mapped; m beside the straight way within which others are
CORNER_PIECES = 3  # straight pieces in a rounded quarter turn


def _footprint(obstacle: Obstacle) -> shapely.Polygon:
    x, z, half_width, half_depth, facing = obstacle
    upright = shapely.box(x - half_width, z - half_depth, x + half_width, z + half_depth)
    return affinity.rotate(upright, -facing, origin=(x, z), use_radians=True)


def _nearest(area: shapely.Geometry, point: Point) -> Point:
    x, z = shapely.get_coordinates(shapely.shortest_line(area, shapely.Point(point)))[0].tolist()
    return x, z


def _cross(a: Array, b: Array) -> Array:
    return np.asarray(a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0])


class Region:
    """One connected piece of free floor, and the distances between its corners."""

    def __init__(self, area: shapely.Polygon) -> None:
        self.area = area
        self._sight = area.buffer(SIGHT_TOLERANCE, join_style="mitre")
        shapely.prepare(self._sight)
        oriented = shapely.orient_polygons(area)
        rings = [np.array(ring.coords)[:-1] for ring in (oriented.exterior, *oriented.interiors)]
        corners = np.concatenate(rings)
        before = np.concatenate([np.roll(ring, 1, axis=0) for ring in rings]) - corners
        after = np.concatenate([np.roll(ring, -1, axis=0) for ring in rings]) - corners
        jutting = _cross(before, after) > 0  # a shortest way bends at no other corner
        self._corners, self._before, self._after = corners[jutting], before[jutting], after[jutting]

    def _tangent(self, points: Array) -> Array:
        """(points, corners) whether the line from a point brushes past a corner."""
        lines = self._corners - points[:, None]
        return _cross(lines, self._before) * _cross(lines, self._after) > -1e-9

    def _distances(self, points: Array, candidates: Array) -> Array:
        """(points, corners) lengths of the candidate lines that are clear; the rest infinite."""
        rows, columns = np.nonzero(candidates)
        ends = np.stack([points[rows], self._corners[columns]], axis=1)
        clear = shapely.covers(self._sight, shapely.linestrings(ends))
        lengths = np.full(candidates.shape, np.inf)
        lengths[rows, columns] = np.where(clear, np.hypot(*(ends[:, 0] - ends[:, 1]).T), np.inf)
        return lengths

    @functools.cached_property
    def _shortest(self) -> tuple[Array, Array]:
        tangent = self._tangent(self._corners)
        edges = self._distances(self._corners, np.triu(tangent & tangent.T, 1))
        lengths, previous = dijkstra(edges, directed=False, return_predecessors=True)
        return lengths, previous

    def holds(self, points: Array) -> Array:
        return np.asarray(shapely.contains_xy(self._sight, points[:, 0], points[:, 1]))

    def nearest(self, point: Point) -> Point:
        return _nearest(self.area, point)

    def way(self, start: Point, goal: Point) -> list[Point]:
        """The places to pass, up to a goal in this region, from a start that may be outside it."""
        entry = _nearest(self.area, start)
        return [*([] if entry == start else [entry]), *self._corners_between(entry, goal), goal]

    def _corners_between(self, start: Point, goal: Point) -> list[Point]:
        if start == goal or self._sight.covers(shapely.LineString([start, goal])):
            return []
        ends = np.array([start, goal])
        outward, inward = self._distances(ends, self._tangent(ends))
        lengths, previous = self._shortest
        total = outward[:, None] + lengths + inward
        first, last = np.unravel_index(total.argmin(), total.shape)
        passed = [last]
        while previous[first, passed[-1]] >= 0:
            passed.append(previous[first, passed[-1]])
        return [(x, z) for x, z in self._corners[passed[::-1]].tolist()]


class RouteFinder:
    """Finds ways on one ground, around its obstacles and around people who stand on it."""

    def __init__(self, ground: Ground) -> None:
        self._bounds = ground.bounds
        self._furniture = shapely.union_all(
            [_footprint(each).buffer(BODY_RADIUS, CORNER_PIECES) for each in ground.obstacles]
        )
        self._regions = functools.lru_cache(maxsize=8)(self._map)

    def __deepcopy__(self, _: object) -> "RouteFinder":
        return self  # its answers depend on nothing but the ground

    def _map(self, people: tuple[Point, ...], extent: tuple[float, ...]) -> list[Region]:
        low_x, low_z, high_x, high_z = extent
        floor = shapely.box(low_x, low_z, high_x, high_z).buffer(-BODY_RADIUS)
        taken = [shapely.Point(each).buffer(PERSONAL_SPACE, CORNER_PIECES) for each in people]
        free = floor.difference(shapely.union_all([self._furniture, *taken]))
        return [Region(part) for part in shapely.get_parts(free) if not part.is_empty]

    def _extent(self, points: Array) -> tuple[float, ...]:
        """The walls, or else a box around everything, rounded so that its map is used again."""
        if self._bounds:
            return self._bounds
        cells = np.concatenate([points, shapely.get_coordinates(self._furniture)]) / OPEN_MARGIN
        low, high = np.round(cells.min(axis=0)) - 1, np.round(cells.max(axis=0)) + 1
        return tuple(OPEN_MARGIN * np.concatenate([low, high]))

    def find(self, start: Point, wish: Point, people: Sequence[Point] = ()) -> list[Point]:
        """The places to pass after `start`. The last is the reachable one nearest to `wish`."""
        if start != wish and any(math.dist(wish, each) < ON_SOMEONE for each in people):
            # Every side of that person is about as near, so take the side that we come from.
            share = min(PERSONAL_SPACE / math.dist(start, wish), 1.0)
            wish = wish[0] + share * (start[0] - wish[0]), wish[1] + share * (start[1] - wish[1])
        # A map costs the square of its people, so of a crowd it has only those who prove to matter.
        places, heeded = (
            shapely.points(np.reshape(people, (-1, 2))),
            np.full(len(people), len(people) <= FEW),
        )
        way, room = [wish], PERSONAL_SPACE + MARGIN
        while True:
            met = shapely.dwithin(shapely.LineString([start, *way]), places, room)
            if room < PERSONAL_SPACE + MARGIN and not (met & ~heeded).any():
                return way
            heeded |= met
            region = self.region(start, wish, list(itertools.compress(people, heeded)))
            way = region.way(start, _nearest(region.area, wish)) if region else [start]
            room = PERSONAL_SPACE

    def step_aside(
        self, start: Point, path: Sequence[Point], people: Sequence[Point]
    ) -> list[Point]:
        """The way to the nearest place that leaves someone's `path` clear; empty for none."""
        region = self.region(start, start, people)
        taken = shapely.LineString(path).buffer(GIVING_WAY)
        if not region or (clear := region.area.difference(taken)).is_empty:
            return []
        return region.way(start, _nearest(clear, start))

    def region(self, start: Point, wishes: ArrayLike, people: Sequence[Point]) -> Region | None:
        """The free floor that `start` is on or nearest to, as far as one or more `wishes`."""
        extent = self._extent(np.vstack([start, np.asarray(wishes)]))
        regions, here = self._regions(tuple(people), extent), shapely.Point(start)
        return min(regions, key=lambda each: each.area.distance(here), default=None)
