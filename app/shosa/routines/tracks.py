"""Simulates a routine once, and keeps the result as a spline."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from shosa.figures.props import KINDS, Prop
from shosa.motion import channels, splines
from shosa.motion.jit import Array
from shosa.scenes.routines import Routine, RoutineTable, SpinTable, Timed
from shosa.verbs import key_poses
from shosa.verbs.flow.keys import OVERTIME, Key, Keys
from shosa.verbs.flow.mixing import State, mix
from shosa.verbs.flow.physics import Constraint, Masses, Push
from shosa.verbs.flow.timeline import Shaping

RATE = 120  # spans in a second
MARGIN = 6  # still spans before the start and after the end, over which the fit dies away
BODY_INERTIA = 0.9  # kg·m², of a dancer with the arms in and one knee out
FURTHEST = 20.0  # m or radians; a thing that is pushed further stays there
Y = 1


class RoutineCurve(NamedTuple):
    """Of a thing: its pivot's shift and a rotation vector. Of a spin: the turn, then the limbs."""

    points: Array
    seconds: float

    def at(self, time: float) -> Array:
        place = max(time * RATE + MARGIN, 0.0)
        first, shares = splines.basis(place, len(self.points) - 3)
        return np.asarray(np.dot(shares, self.points[first : first + 4]))

    def __deepcopy__(self, memo: object) -> Self:
        return self


@functools.lru_cache(maxsize=32)
def track_of(routine: Routine, shaping: Shaping) -> RoutineCurve:
    table, last = routine.table, routine.seconds
    end = max(last + OVERTIME, table.limbs[-1].time if isinstance(table, SpinTable) else 0.0)
    times = np.arange(math.ceil(end * RATE) + 1) / RATE
    if isinstance(table, SpinTable):
        turns = [np.radians([key.turn]) for key in table.keys]
        keys = Keys(_keys(table.keys, turns), shaping.attack, shaping.decay)
        others = _spinning(table, keys), Constraint(np.array([np.nan]))
    else:
        assert routine.prop
        places = [np.r_[key.at, np.radians(key.turn)] for key in table.keys]
        keys = Keys(_keys(table.keys, places), shaping.attack, shaping.decay)
        lying = Constraint(np.array([np.nan, 0, np.nan, 0, np.nan, 0]))
        others = _flying(table, routine.prop, keys), lying
    samples = mix(shaping.flow, (keys, *others), State.on(keys, 0.0), last, times)
    if isinstance(table, SpinTable):
        samples = np.hstack([samples, _limbs(table)(times)])
    else:
        samples = samples.clip(-FURTHEST, FURTHEST)
    moving = np.flatnonzero(np.abs(samples - samples[-1]).max(axis=1) > 1e-9)
    samples = samples[: max(moving[-1] + 2 if len(moving) else 0, math.ceil(last * RATE) + 1)]
    points = splines.fit(np.pad(samples, ((MARGIN, MARGIN), (0, 0)), "edge"), loop=False)
    points[:MARGIN], points[-MARGIN:] = samples[0], samples[-1]
    return RoutineCurve(points, (len(samples) + 1) / RATE)


def _keys(tables: Sequence[Timed], values: Sequence[Array]) -> list[Key]:
    given = zip(tables, values, strict=True)
    keys = (Key(key.time, value, key.through, key.attack, key.decay) for key, value in given)
    return [Key(0.0, 0 * values[0]), *keys]


def _flying(table: RoutineTable, prop: Prop, keys: Keys) -> Masses:
    given = table.dynamics
    mass, squares = given.mass or prop.mass, np.square(prop.size)
    spread = (squares.sum() - squares) / 12  # of a solid block
    if KINDS[prop.kind].handle == "rim":
        spread = squares[0] / 4 * np.array([0.5, 0.5, 1.0])
    floor = np.full(6, -np.inf)
    floor[Y] = 0.0 if given.solid else min(-prop.place[Y], 0.0)
    return Masses(
        np.r_[[mass] * 3, np.broadcast_to(given.inertia or mass * spread, 3)],
        gravity=-given.gravity * np.eye(6)[Y],
        damping=np.repeat([given.damping, given.turn_damping], 3),
        friction=np.repeat([0.0, given.turn_friction], 3),
        pull=np.repeat([given.pull, given.turn_pull], 3),
        keys=keys,
        pushes=tuple(Push(p.start, p.end, np.r_[p.force, p.torque]) for p in given.pushes),
        floor=floor,
    )


def _spinning(table: SpinTable, keys: Keys) -> Masses:
    given = table.dynamics
    return Masses(
        np.array([given.inertia or BODY_INERTIA]),
        damping=given.turn_damping,
        friction=given.turn_friction,
        pull=given.turn_pull,
        keys=keys,
        pushes=tuple(Push(p.start, p.end, np.array([p.torque[Y]])) for p in given.pushes),
    )


def _limbs(table: SpinTable) -> Keys:
    terms = key_poses.named_terms(table.pose)
    rows = {name: key_poses.row_of(terms[name]) for name in {key.pose for key in table.limbs}}
    values = [
        np.r_[
            key.over,
            key.sink,
            key.foot,
            np.radians([key.heel, key.point, key.knee]),
            rows[key.pose][: channels.ANGLES],
        ]
        for key in table.limbs
    ]
    return Keys(_keys(table.limbs, values))
