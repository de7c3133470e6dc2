"""Shortest ways over a ground, through the space that a body's centre can use."""

import functools
import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely import affinity

from shosa.locomotion.navmesh import NODE, Navmesh
from shosa.motion.ground import Ground, Obstacle
from shosa.motion.jit import Array

Point = tuple[float, float]

BODY_RADIUS = 0.28  # m
PERSONAL_SPACE = 0.62  # m between the centres of two bodies, on a route or at a goal
ON_SOMEONE = 0.1  # m
OPEN_MARGIN = 100.0  # m of an endless floor that is mapped around the things on it
SIGHT_TOLERANCE = 1e-4  # m by which a line may graze an outline, against rounding
CORNER_PIECES = 3  # straight pieces in a rounded quarter turn
SINGLE_FILE = 1.0  # m; where a body's centre has less width than this, two do not try to pass
WAY_OUT = 2.0  # m further that a body in a wall or a thing goes, to come out on a larger floor
NEARBY = 3.0  # m round a wish, in which a free place is looked for first

_RING = np.exp(0.5j * math.pi / CORNER_PIECES * np.arange(4 * CORNER_PIECES))  # round a person
_INSIDE_RING = math.cos(0.25 * math.pi / CORNER_PIECES) - SIGHT_TOLERANCE


def _footprint(obstacle: Obstacle) -> shapely.Polygon:
    x, z, half_width, half_depth, facing = obstacle
    upright = shapely.box(x - half_width, z - half_depth, x + half_width, z + half_depth)
    return affinity.rotate(upright, -facing, origin=(x, z), use_radians=True)


def _nearest(area: shapely.Geometry, point: Point) -> Point:
    x, z = shapely.get_coordinates(shapely.shortest_line(area, shapely.Point(point)))[0].tolist()
    return x, z


def _complex(points: ArrayLike) -> Array:
    return np.asarray(np.reshape(points, (-1, 2)) @ (1, 1j))


def _turns(ring: Array) -> Array:
    """(3, n) the points of an outline, and the directions from each to its two neighbours."""
    sides = np.array([np.roll(ring, 1), np.roll(ring, -1)]) - ring
    return np.vstack([ring, sides / abs(sides)])


_RING_TURNS = _turns(_RING)


class Region:
    """One connected piece of free floor. People are not part of its map, so it is made once."""

    def __init__(self, area: shapely.Polygon) -> None:
        self.area = area
        shapely.prepare(area)

    @functools.cached_property
    def _sight(self) -> shapely.Polygon:
        sight = self.area.buffer(SIGHT_TOLERANCE, join_style="mitre")
        shapely.prepare(sight)
        return sight

    @functools.cached_property
    def mesh(self) -> Navmesh:
        return Navmesh(self._sight)

    @functools.cached_property
    def _corners(self) -> Array:
        """Those that jut into the floor. A shortest way bends at no other."""
        rings = shapely.get_rings(shapely.orient_polygons(self.area))
        turns = np.hstack([_turns(_complex(shapely.get_coordinates(r)[:-1])) for r in rings])
        return self.mesh.nodes(*turns[:, (turns[1].conj() * turns[2]).imag > 0])

    @functools.cached_property
    def _wide(self) -> shapely.Geometry:
        wide = self.area.buffer(-SINGLE_FILE / 2, 4).buffer(SINGLE_FILE / 2 + 0.03, 4)
        shapely.prepare(wide)
        return wide

    def is_narrow(self, points: Array) -> Array:
        """Whether there is too little room for two to pass, at each of (n, 2) points."""
        return ~np.asarray(shapely.contains_xy(self._wide, *points.T))

    def holds(self, points: Array, people: Sequence[Point] = ()) -> Array:
        """Whether a body could stand at each of (n, 2) points."""
        gaps = abs(_complex(points)[:, None] - _complex(people)).min(axis=1, initial=math.inf)
        return np.asarray(shapely.contains_xy(self._sight, *points.T) & (gaps >= PERSONAL_SPACE))

    def nearest(self, point: Point) -> Point:
        is_on_it = self.area.is_empty or shapely.intersects_xy(self.area, *point)
        return point if is_on_it else _nearest(self.area, point)

    def way(self, start: Point, wish: Point, people: Sequence[Point] = ()) -> list[Point]:
        """The places to pass after `start`. The last is the reachable one nearest to `wish`."""
        entry, goal = self.nearest(start), self.nearest(wish)
        if people and min(math.dist(goal, each) for each in people) < PERSONAL_SPACE:
            near = self.area.intersection(shapely.Point(goal).buffer(NEARBY, 1))
            free = near.difference(self._taken(entry, people))
            goal = goal if free.is_empty else _nearest(free, wish)
        way = self.way_to_any(entry, np.array([goal]), people)
        if not way:  # people cut it off
            pieces = shapely.get_parts(self.area.difference(self._taken(entry, people)))
            own = pieces[shapely.distance(pieces, shapely.Point(entry)).argmin()]
            if not own.is_empty:
                way = self.way_to_any(entry, np.array([_nearest(own, wish)]), people)
        return [entry, *way] if entry != start or not way else way

    def way_to_any(self, start: Point, goals: Array, people: Sequence[Point]) -> list[Point]:
        """The shortest way to any of (n, 2) goals. Empty if there is none."""
        ends, (centres, radii) = _complex(np.vstack([start, goals])), self._circles(start, people)
        if len(goals) == 1:
            line = shapely.linestrings([start, goals[0]])
            gaps = shapely.distance(line, shapely.points(centres.real, centres.imag))
            if ends[0] == ends[1] or ((gaps >= radii).all() and self._sight.covers(line)):
                return [(float(goals[0, 0]), float(goals[0, 1]))]
        turns = np.tile(_RING_TURNS, len(centres))
        turns[0] = (centres[:, None] + radii[:, None] * _RING).ravel()
        given = self.mesh.nodes(*np.hstack([np.outer((1, 0, 0), ends), turns]))
        nodes = np.concatenate([given.view(np.uint8), self._corners.view(np.uint8)]).view(NODE)
        way = self.mesh.search(nodes, len(goals), centres, radii * _INSIDE_RING)
        return [(place.real, place.imag) for place in way]

    def _circles(self, start: Point, people: Sequence[Point]) -> tuple[Array, Array]:
        """The centres and radii to keep out of. A body that is too near someone gets no nearer."""
        centres = _complex(people)
        return centres, np.minimum(abs(centres - complex(*start)), PERSONAL_SPACE)

    def _taken(self, start: Point, people: Sequence[Point]) -> shapely.Geometry:
        centres, radii = self._circles(start, people)
        points = shapely.points(centres.real, centres.imag)
        return shapely.union_all(shapely.buffer(points, radii, quad_segs=CORNER_PIECES))


NOWHERE = Region(shapely.Polygon())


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

    def _map(self, extent: tuple[float, ...]) -> tuple[shapely.STRtree, list[Region]]:
        low_x, low_z, high_x, high_z = extent
        floor = shapely.box(low_x, low_z, high_x, high_z).buffer(-BODY_RADIUS)
        parts = [each for each in shapely.get_parts(floor - self._furniture) if not each.is_empty]
        return shapely.STRtree(parts), [Region(part) for part in parts]

    def _extent(self, points: Array) -> tuple[float, ...]:
        """The walls, or else a box around everything, rounded so that its map is used again."""
        if self._bounds:
            return self._bounds
        cells = np.vstack([points, np.reshape(self._furniture.bounds, (2, 2))]) / OPEN_MARGIN
        low, high = np.round(np.nanmin(cells, axis=0)) - 1, np.round(np.nanmax(cells, axis=0)) + 1
        return tuple(OPEN_MARGIN * np.concatenate([low, high]))

    def find(self, start: Point, wish: Point, people: Sequence[Point] = ()) -> list[Point]:
        """The places to pass after `start`. The last is the reachable one nearest to `wish`."""
        if start != wish and any(math.dist(wish, each) < ON_SOMEONE for each in people):
            # Every side of that person is about as near, so take the side that we come from.
            share = min(PERSONAL_SPACE / math.dist(start, wish), 1.0)
            wish = wish[0] + share * (start[0] - wish[0]), wish[1] + share * (start[1] - wish[1])
        region = self.region(start, wish)
        return region.way(start, wish, people) if region else [start]

    def region(self, start: Point, wishes: ArrayLike) -> Region | None:
        """The free floor that `start` is on or nearest to, as far as one or more `wishes`.

        From beyond the walls or inside a thing, it is the largest nearby, and not some closed nook.
        """
        tree, regions = self._regions(self._extent(np.vstack([start, np.asarray(wishes)])))
        if len(regions) < 2:
            return regions[0] if regions else None
        point = shapely.Point(start)
        nearest = regions[int(tree.query_nearest(point).min())]
        if (gap := nearest.area.distance(point)) <= BODY_RADIUS:
            return nearest
        near = [each for each in regions if each.area.distance(point) <= gap + WAY_OUT]
        return max(near, key=lambda each: each.area.area)


finder_for = functools.lru_cache(maxsize=4)(RouteFinder)
"""The finder that all the walkers on a ground share."""
