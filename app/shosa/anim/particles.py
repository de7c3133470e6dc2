"""What every kind of spring needs: its state, lengths, colliders and the floor."""

import math

import numpy as np

from shosa.motion import quat, vec
from shosa.motion.jit import Array, Record, jitable, record_type
from shosa.motion.quat import Quat
from shosa.motion.skeleton import LOWER_LEG, TOES
from shosa.motion.vec import Vec3

KNEE = 0.12  # of a knee's height when standing: how far its joint is from the floor when kneeling

NOW, BEFORE, WAKE, COASTED = STATE = range(4)
"""The rows of a joint's state: its point, where that was a tick before, the point whose motion the
air round it shares, and where it would be with no forces. A hanger's NOW is the way down."""

KEEPS_OUT, KEEPS_IN, KEEPS_ABOVE = range(3)
COLLIDER = record_type(
    keeps=np.int64, joint=np.int64, start=(np.float64, 3), end=(np.float64, 3), radius=np.float64
)


@jitable
def vector(values: Array) -> Vec3:
    return values[0], values[1], values[2]


@jitable
def along(start: Vec3, direction: Vec3, distance: float) -> Vec3:
    return vec.add(start, vec.scale(direction, distance))


@jitable
def carried(rest: Array, positions: Array, orientations: Array, joint: int, point: Vec3) -> Vec3:
    """Where a joint has taken a point of the T-pose."""
    offset = quat.rotate(quat.load(orientations, joint), vec.sub(point, vec.load(rest, joint)))
    return vec.add(vec.load(positions, joint), offset)


@jitable
def within(point: Vec3, centre: Vec3, least: float, most: float) -> Vec3:
    """The nearest point whose distance from `centre` is in this range."""
    offset = vec.sub(point, centre)
    distance = vec.length(offset) + 1e-12
    return along(centre, offset, min(max(distance, least), most) / distance)


@jitable
def tilt(line: Vec3, to: Vec3, damping: float) -> Quat:
    """Part of the turn from one line to another, and less of it as the second goes slack."""
    x, y, z = vec.cross(line, to)
    size = vec.length(line)
    w = size * (vec.length(to) + damping * size) + vec.dot(line, to)
    factor = 1.0 / math.sqrt(x * x + y * y + z * z + w * w)
    return x * factor, y * factor, z * factor, w * factor


@jitable
def _collided(collider: Record, start: Vec3, end: Vec3, point: Vec3, radius: float) -> Vec3:
    run = vec.sub(end, start)
    share = vec.dot(vec.sub(point, start), run) / (vec.dot(run, run) + 1e-18)
    if collider.keeps == KEEPS_ABOVE:
        return along(point, run, max(radius / vec.length(run) - share, 0.0))
    nearest = along(start, run, min(max(share, 0.0), 1.0))
    if collider.keeps == KEEPS_IN:
        return within(point, nearest, 0.0, max(collider.radius - radius, 0.0))
    return within(point, nearest, collider.radius + radius, math.inf)


@jitable
def clear(
    joint: Record,
    point: Vec3,
    line: tuple[Vec3, float],
    colliders: Array,
    rest: Array,
    positions: Array,
    orientations: Array,
) -> Vec3:
    """A spring's point, out of its colliders. A bone keeps its `line`: an anchor and a length."""
    anchor, length = line
    for each in range(joint.first_collider, joint.end_collider):
        collider = colliders[each]
        start = carried(rest, positions, orientations, collider.joint, vector(collider.start))
        end = carried(rest, positions, orientations, collider.joint, vector(collider.end))
        point = _collided(collider, start, end, point, joint.radius)
        if length > 0:
            point = within(point, anchor, length, length)
    return point


@jitable
def floor_under(rest: Array, positions: Array) -> float:
    """The height of the lowest sole or knee."""
    floor = math.inf
    for side in range(2):
        toes, knee = TOES[side], LOWER_LEG[side]
        floor = min(floor, positions[toes, 1] - rest[toes, 1])
        floor = min(floor, positions[knee, 1] - KNEE * rest[knee, 1])
    return floor
