"""Lays a list of frames on the floor, and checks that there is room for it."""

from typing import NamedTuple

import numpy as np

from shosa.graphs import tracks
from shosa.graphs.database import MotionDatabase, on_floor
from shosa.graphs.tracks import RATE
from shosa.motion.ground import Ground
from shosa.motion.jit import Array

BENDS_ABOVE = 0.4  # m/s
OUTLINE = np.r_[tracks.HIPS, tracks.SKULL, tracks.WRISTS, tracks.KNEES, tracks.BALLS]
MARGINS = np.array([0.3, 0.18, 0.2, 0.2, 0.12, 0.12, 0.16, 0.16])  # m around each of those
ELBOW_ROOM = 0.3  # m more at the end of a route, so that the body can turn there
PERSON = 0.3  # m, the radius of someone else
SLACK = 0.06  # m of its margin that a body may use, if it begins that near: even standing, it sways
UNEVEN = 0.02  # m


class Route(NamedTuple):
    """A frame's place `p` in its clip is at `shift + p·exp(i·turn)` in the world, for each tick."""

    frames: Array
    turns: Array
    shifts: Array

    def part(self, start: int, end: int | None = None) -> "Route":
        return Route(*(each[start:end] for each in self))

    def then(self, other: "Route") -> "Route":
        return Route(*map(np.concatenate, zip(self, other, strict=True)))

    def placed(self, points: Array) -> Array:
        """Places (ticks, n) in the clips, in the world."""
        return np.asarray(self.shifts[:, None] + points * np.exp(1j * self.turns)[:, None])


def beginning(
    database: MotionDatabase, frame: int, place: complex, facing: float, scale: float
) -> Route:
    """One tick, with the hips over `place`."""
    turn = facing - database.heading[frame]
    shift = place / scale - database.points[frame, 0] * np.exp(1j * turn)
    return Route(np.array([frame]), np.array([turn]), np.array([shift]))


def lay(database: MotionDatabase, after: Route, played: list[int], bend: float = 0.0) -> Route:
    """Go on from the last tick of a route, turning `bend` radians more for each metre."""
    frames = np.array(played, int)
    old, new = np.r_[after.frames[-1], frames][:-1], frames - 1
    alike = (database.contacts[old] == database.contacts[new]) & (old != new)
    places, angles = database.anchors
    old_place, new_place = (np.where(alike, places[n], database.points[n, 0]) for n in (old, new))
    turned = np.where(
        alike, angles[old] - angles[new], database.heading[old] - database.heading[new]
    )
    strides = abs(database.points[frames, 0] - database.points[new, 0])
    turned += bend * strides * (strides * RATE > BENDS_ABOVE)
    turns = after.turns[-1] + np.r_[0.0, turned.cumsum()]
    axes = np.exp(1j * turns)
    shifts = after.shifts[-1] + (axes[:-1] * old_place - axes[1:] * new_place).cumsum()
    return Route(frames, turns[1:], shifts)


class Room:
    """The floor that a body of some `scale` may use: clear of all things, and on one level."""

    def __init__(self, ground: Ground, scale: float, level: float) -> None:
        self.ground, self.scale, self.level = ground, scale, level
        x, z, width, depth, facing = np.array(ground.obstacles).reshape(-1, 5).T
        self._centres, self._axes = z + 1j * x, np.exp(-1j * facing)
        self._halves = depth + 1j * width

    def __deepcopy__(self, _: object) -> "Room":
        return self

    def gaps(self, places: Array, people: Array) -> Array:
        """How far places in the world are from the nearest wall, thing, hole or person."""
        gaps = abs(places[..., None] - people).min(axis=-1, initial=np.inf) - PERSON
        if walls := self.ground.bounds:
            x, z = places.imag, places.real
            sides = x - walls.low_x, walls.high_x - x, z - walls.low_z, walls.high_z - z
            gaps = np.minimum.reduce([gaps, *sides])
        middle = places.mean()
        near = abs(self._centres - middle) < abs(places - middle).max() + abs(self._halves) + 1
        if near.any():
            local, halves = (
                (places[..., None] - self._centres[near]) * self._axes[near],
                self._halves[near],
            )
            along, across = abs(local.real) - halves.real, abs(local.imag) - halves.imag
            outside = np.hypot(np.maximum(along, 0), np.maximum(across, 0))
            gaps = np.minimum(gaps, (outside + np.minimum(np.maximum(along, across), 0)).min(-1))
        return np.asarray(gaps)

    def fits(self, database: MotionDatabase, route: Route, people: Array) -> bool:
        """Whether it keeps its margins, or comes no nearer to things than it begins."""
        route = Route(*(np.r_[each[::2], each[-1]] for each in route))
        places = self.scale * route.placed(on_floor(database.joints[route.frames][:, OUTLINE]))
        spare = self.gaps(places, people) - MARGINS * self.scale
        nearest = spare[0].min()
        allowed = 0.0 if nearest > SLACK else -SLACK if nearest > -SLACK else nearest - SLACK / 2
        if spare.min() < allowed or spare[-1, 0] < min(ELBOW_ROOM, spare[0, 0] - SLACK):
            return False
        heights = self.ground.heights(np.stack([places.imag, places.real], axis=-1))
        return bool((abs(heights - self.level) < UNEVEN)[:, [0, -2, -1]].all())
