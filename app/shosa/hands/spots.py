"""Where a thing can be put, and where to stand to get at it."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from shosa.errors import BadValueError
from shosa.figures.props import KINDS, Prop
from shosa.locomotion.routes import BODY_RADIUS
from shosa.motion.ground import Ground, Obstacle
from shosa.motion.jit import Array
from shosa.motion.vec import Vec3

AHEAD = np.linspace(0.8, 1.7, 19)  # arms' lengths from the thing, at which an agent may stand
BEARINGS = np.linspace(-math.pi, math.pi, 36, endpoint=False)
ROOM = BODY_RADIUS + 0.01  # m
ASKEW = 0.55  # radians that a thing with a long side may lie from square to the agent
AT_HAND = ((0.55, 1.3), 0.45)  # arms' lengths ahead, and aside, within which it need not walk
COSTS = (1.0, 0.05, 0.5)  # of each arm's length ahead, each metre of the way, each radian askew
CLIMB_COST = 4.0  # of each metre above or below the ground that is wanted
LEVEL_ROOM = 0.5  # m of level ground round a posture
LEGS_ROOM = 0.16  # m of free floor round the line that its legs take up
ROOM_GAPS = np.arange(0.0, 4.0, 0.1)  # m, at which those are looked for
NEAR = 5.5  # m, beyond which nobody can be in the way
HEAD_ROOM = 0.05  # m above a point, within which a surface still counts as under it


class Spot(NamedTuple):
    x: float
    z: float
    facing: float


class Approach(NamedTuple):
    """A thing's place, and how an agent wants to have it."""

    x: float
    z: float
    arm: float  # m
    aside: float  # m to its left
    square: float | None  # a facing that suits the thing's shape
    period: float = math.pi  # by which another may differ from that, and suit it as well

    def askew(self, facings: Array) -> Array:
        turned = 0 * facings if self.square is None else facings - self.square
        return np.asarray(np.abs((turned + self.period / 2) % self.period - self.period / 2))

    def is_at_hand(self, here: Spot) -> bool:
        aside, ahead = _within(Obstacle(here.x, here.z, 0, 0, here.facing), self.x, self.z)
        (least, most), widest = AT_HAND
        near = least <= ahead / self.arm <= most and abs(aside - self.aside) <= widest * self.arm
        return bool(near and self.askew(np.array(here.facing)) <= ASKEW)

    def spot(self, here: Spot, ground: Ground, others: Iterable[Spot]) -> Spot | None:
        """The best free place to stand, for an agent that is now `here`."""
        ahead, facings = (grid.ravel() for grid in np.meshgrid(AHEAD, BEARINGS))
        sine, cosine = np.sin(facings), np.cos(facings)
        x = self.x - ahead * self.arm * sine - self.aside * cosine
        z = self.z - ahead * self.arm * cosine + self.aside * sine
        free = self.askew(facings) <= ASKEW
        free &= _is_free(ground, x, z)
        for other in others:
            free &= np.hypot(x - other.x, z - other.z) >= 2 * ROOM
        costs = COSTS @ np.array([ahead, np.hypot(x - here.x, z - here.z), self.askew(facings)])
        under = ground.height(self.x, self.z)
        costs += CLIMB_COST * np.abs(ground.heights(np.column_stack([x, z])) - under)
        best = np.where(free, costs, np.inf).argmin()
        return Spot(float(x[best]), float(z[best]), float(facings[best])) if free.any() else None


def _clearance(obstacle: Obstacle, x: Array, z: Array) -> Array:
    across, along = np.abs(_within(obstacle, x, z))
    return np.hypot(*np.maximum([across - obstacle.half_width, along - obstacle.half_depth], 0))


def _is_free(ground: Ground, x: Array, z: Array, room: float = ROOM) -> Array:
    free = np.ones(len(x), bool)
    for each in ground.obstacles:
        free &= _clearance(each, x, z) >= room
    if walls := ground.bounds:
        inside = [x - walls.low_x, walls.high_x - x, z - walls.low_z, walls.high_z - z]
        free &= np.min(inside, axis=0) >= room
    return free


def room_for_posture(ground: Ground, here: Spot, behind: float, ahead: float, taken: Array) -> Spot:
    """The nearest spot with level floor, and nothing from `behind` it to `ahead` of it.

    `taken` has the x, z and radius of the people and things about. If there is no such spot near,
    it is `here`.
    """
    under, taken = ground.height(*here[:2]), taken[np.hypot(*(taken[:, :2] - here[:2]).T) < NEAR]
    if not len(taken) and ground == Ground():
        return here
    along = np.linspace(-behind, ahead, 4)[:, None] * (math.sin(here.facing), math.cos(here.facing))
    for searched in (ROOM_GAPS[:1], ROOM_GAPS[1:]):
        gaps, bearings = (grid.ravel() for grid in np.meshgrid(searched, BEARINGS))
        places = here[:2] + gaps[:, None] * np.column_stack([np.sin(bearings), np.cos(bearings)])
        margin = ROOM_GAPS[1] * gaps.any()  # a walk may end a little off
        fits = (gaps == 0) | _is_free(ground, *places.T)
        if ground.is_rough:
            fits &= ground.is_level(places, LEVEL_ROOM + margin)
        x, z = (places[:, None] + along).reshape(-1, 2).T
        clear = _is_free(ground, x, z, LEGS_ROOM + margin)
        for other_x, other_z, radius in taken.tolist():
            clear &= np.hypot(x - other_x, z - other_z) >= radius + LEGS_ROOM + margin
        fits &= clear.reshape(len(places), -1).all(axis=1)
        for hole in ground.holes:
            fits &= _clearance(hole, *places.T) >= LEVEL_ROOM + margin
        if fits.any():
            costs = gaps + CLIMB_COST * np.abs(ground.heights(places) - under)
            x, z = places[np.where(fits, costs, np.inf).argmin()]
            return Spot(float(x), float(z), here.facing)
    return here


def _within(frame: Obstacle, x: Array | float, z: Array | float) -> Array:
    """Across and along a rectangle, from its middle."""
    sine, cosine, x, z = math.sin(frame.facing), math.cos(frame.facing), x - frame.x, z - frame.z
    return np.array([x * cosine - z * sine, x * sine + z * cosine])


def resting_place(at: Sequence[float], props: Sequence[Prop]) -> Vec3:
    """On the highest top at (x, z), or the highest under (x, y, z); or else on the ground."""
    x, z, most = at[0], at[-1], at[1] + HEAD_ROOM if len(at) == 3 else math.inf
    slabs = tuple(slab for prop in props if (slab := prop.slab()))
    height = floor = Ground(slabs=slabs).height(x, z)
    for prop in props:
        if (under := prop.footprint(floor)) and (prop.place[1] < most or prop.role == "hole"):
            across, along = np.abs(_within(under, x, z))
            if across <= under.half_width and along <= under.half_depth:
                if not KINDS[prop.kind].bears:
                    raise BadValueError(f"nothing can be put on the {prop.kind}; choose elsewhere")
                height = max(height, prop.place[1] + prop.size[1])
    return x, height, z
