"""A tube of cloth round a leg, as a hakama is. This shapes what is shown, and not how it swings."""

import math

from shosa.anim.particles import along, carried, tilt, vector
from shosa.motion import quat, smooth, vec
from shosa.motion.jit import Array, Record, jitable
from shosa.motion.skeleton import BONE_COUNT, HIPS
from shosa.motion.vec import Vec3

KNEELING = (0.7, 0.12)  # of the knee's height when standing, as the cloth settles on the floor

# Minus the cosines of the knee's bend, between which each change is made.
BENT = (-0.7, 0.0)  # 45° to 90°: a leg that lies straight is not kneeling
FOLDING = (0.25, 0.88)  # 105° to 152°: the cloth is tucked in behind the knee
SITTING = (0.9, 0.64)  # 154° to 130°: it gives up its kneeling shape

LEAST_STRIDE = 0.1  # m, over which the gap between the legs begins to count
FACING = (-0.2, 0.9)  # cosines, as the side of a tube turns toward the other leg
BEHIND = (-0.06, 0.12)  # m behind the leg, over which more of the cloth leaves the knee
BRIDGED = 0.5  # of the way to the straight line
UNSPREAD = 0.7  # of its spread in seiza, that it loses with no floor to lie on
HALF = 2.0  # the damping of half a tilt. Skinning with all of it would bulge between the particles.


@jitable
def _behind(rest: Array, row: int) -> float:
    return smooth.ease(-rest[row, 2], *BEHIND)


@jitable
def bridge(joints: Array, row: int, rest: Array, positions: Array) -> None:
    """Behind a bent knee, draw the cloth toward the straight line from the seat to the hem."""
    seat = hem = row
    while joints[seat - BONE_COUNT].anchor_joint >= BONE_COUNT:
        seat = joints[seat - BONE_COUNT].anchor_joint
    while joints[hem - BONE_COUNT].below != hem:
        hem = joints[hem - BONE_COUNT].below
    share = (rest[row, 1] - rest[seat, 1]) / (rest[hem, 1] - rest[seat, 1])
    straight = along(vec.load(positions, seat), _span(positions, seat, hem), share)
    point, behind = vec.load(positions, row), _behind(rest, row)
    vec.store(positions, row, along(point, vec.sub(straight, point), BRIDGED * behind))


@jitable
def tuck(
    joint: Record, row: int, floor: float, rest: Array, positions: Array, turns: Array
) -> None:
    """As the knee comes down on the floor, or folds shut, take a particle to where it then lies."""
    thigh = quat.rotate(quat.load(turns, joint.source_parent), (0.0, 1.0, 0.0))
    shin = quat.rotate(quat.load(turns, joint.source), (0.0, 1.0, 0.0))
    bend, height = -vec.dot(thigh, shin), positions[joint.source, 1] - floor
    down = smooth.ease(height / rest[joint.source, 1], *KNEELING) * smooth.ease(bend, *BENT)
    point, (x, y, z) = vec.load(positions, row), vector(joint.folded)
    tucked = smooth.ease(bend, *FOLDING) * (down + (1.0 - down) * _behind(rest, row))
    if abs(x) > abs(rest[row, 0]):  # in a squat it does not spread, and its front hangs free
        x += (1.0 - down) * UNSPREAD * (rest[row, 0] - x)
    for place, share in (
        ((x, y, z), tucked),
        (vector(joint.kneeling), down * smooth.ease(bend, *SITTING)),
    ):
        x, y, z = carried(rest, positions, turns, joint.parent, place)
        point = along(point, vec.sub((x, max(y, floor + joint.radius), z), point), share)
    vec.store(positions, row, point)


@jitable
def close_gap(joint: Record, row: int, rest: Array, positions: Array, turns: Array) -> None:
    """In a stride, draw the cloth that faces the other leg toward it, as a low crotch does."""
    own, other = joint.limbs
    axis = rest[own, 0], rest[row, 1], rest[own, 2]
    here = carried(rest, positions, turns, own, axis)
    apart = vec.sub(carried(rest, positions, turns, other, (-axis[0], axis[1], axis[2])), here)
    left = quat.rotate(quat.load(turns, HIPS), (1.0, 0.0, 0.0))
    apart = along(apart, left, -vec.dot(apart, left))
    stride = math.sqrt(vec.dot(apart, apart) + LEAST_STRIDE**2)
    way, point = vec.scale(apart, 1 / stride), vec.load(positions, row)
    outward = quat.rotate(quat.load(turns, own), vec.unit(vec.sub(vec.load(rest, row), axis)))
    gap = smooth.ramp(stride / 2 - vec.dot(vec.sub(point, here), way), LEAST_STRIDE / 2)
    facing = smooth.ease(vec.dot(outward, way), *FACING)
    vec.store(positions, row, along(point, way, joint.weight * facing * gap))


@jitable
def _span(points: Array, first: int, second: int) -> Vec3:
    return vec.sub(vec.load(points, second), vec.load(points, first))


@jitable
def round_off(joint: Record, row: int, rest: Array, positions: Array, turns: Array) -> None:
    """Turn a particle toward its four neighbours, so that the cloth curves through them."""
    turn, (before, after) = quat.load(turns, joint.parent), joint.beside
    above = carried(rest, positions, turns, joint.anchor_joint, vector(joint.anchor))
    down = quat.rotate(turn, vec.sub(vec.load(rest, joint.below), vector(joint.anchor)))
    lean = tilt(down, vec.sub(vec.load(positions, joint.below), above), HALF)
    turn, down = quat.mul(lean, turn), vec.unit(quat.rotate(lean, down))
    across = _span(positions, before, after)
    across = along(across, down, -vec.dot(across, down))
    twist = tilt(quat.rotate(turn, _span(rest, before, after)), across, HALF)
    quat.store(turns, row, quat.mul(twist, turn))
