"""A panel of cloth that hangs from a limb, as a sleeve does: its hangers, and its links."""

import math

import numpy as np

from shosa.anim.particles import along, vector, within
from shosa.motion import quat, smooth, vec
from shosa.motion.jit import Array, Record, jitable, record_type
from shosa.motion.quat import Quat
from shosa.motion.vec import Vec3

PASSES = 4  # over the links in each tick
HANGER_LAG = 0.16  # the share of the way that a hanger catches up in each tick
HANGER_BIAS = 0.5  # toward the back of the limb, against a weight of 1
BUNCHED = 0.5  # of the weight's pull round the limb, that is lost once the cloth has slipped
SLACK = 0.12  # of its length, below which a line counts as lying the way it was modelled

# Sines of the angles at which each change begins and ends.
SLIPPING = (0.15, 0.9)  # as the limb rises, a hanger slips down it
DETOUR = (0.3, 1.0)  # as the limb swings back, a hanger goes round to its underside
HANGING = (0.3, 0.7)  # as the limb droops, it bears a panel that lies on it
CLEAR = (-0.05, 0.25)  # as the panel's side turns downward, it leaves the limb

# A link may go slack. One that pushed would buckle either way, and a seek could not tell which.
LINK = record_type(first=np.int64, second=np.int64, length=np.float64, both_move=np.bool_)


@jitable
def hung(joint: Record, down: Vec3) -> tuple[Vec3, Quat]:
    """A hanger's shift and roll on its parent, for which this way is `down`.

    It never rolls over the top, so it has one way to lie for each slope of the limb.
    """
    axis, behind, under = vector(joint.axis), vector(joint.behind), vector(joint.under)
    slipped = smooth.ease(-vec.dot(down, axis), SLIPPING[0], SLIPPING[1])
    back, below = vec.dot(down, behind), vec.dot(down, under)
    below = max(below, -smooth.ease(back, -DETOUR[0], DETOUR[0])) + smooth.ease(-back, *DETOUR)
    pull = 1.0 - BUNCHED * slipped
    angle = joint.weight * math.atan2(pull * back + HANGER_BIAS, pull * below)
    roll = quat.exp(vec.scale(vec.cross(under, behind), angle))
    return vec.scale(axis, -slipped * joint.slip), roll


@jitable
def off_the_limb(hanger: Record, turn: Quat, weight: Vec3) -> Vec3:
    """A panel's weight. Where that would pull it through a hanging limb, it lies along the limb."""
    axis, down = quat.rotate(turn, vector(hanger.axis)), vec.unit(weight)
    is_clear = smooth.ease(vec.dot(down, quat.rotate(turn, vector(hanger.under))), *CLEAR)
    borne = (1.0 - is_clear) * smooth.ease(vec.dot(down, axis), *HANGING)
    return along(weight, along(weight, axis, -vec.dot(weight, axis)), -borne)


@jitable
def pull_links(links: Array, positions: Array) -> None:
    for step in range(PASSES * len(links)):
        link = links[step % len(links)]
        first, second = vec.load(positions, link.first), vec.load(positions, link.second)
        shift = vec.sub(within(first, second, 0.0, link.length), first)
        share = 0.5 if link.both_move else 1.0
        vec.store(positions, link.first, along(first, shift, share))
        vec.store(positions, link.second, along(second, shift, share - 1.0))


@jitable
def lay_flat(joint: Record, row: int, rest: Array, positions: Array, orientations: Array) -> None:
    """Turn a particle as its hanger, then tilt it down its column, and twist it along its row."""
    turn = quat.load(orientations, joint.parent)
    line = vec.sub(vec.load(positions, row), vec.load(positions, joint.anchor_joint))
    modelled = vec.sub(vec.load(rest, row), vec.load(rest, joint.anchor_joint))
    was = quat.rotate(turn, modelled)
    turn = quat.mul(quat.between(vec.unit(was), vec.unit(along(line, was, SLACK))), turn)
    across = vec.sub(vec.load(positions, joint.beside[1]), vec.load(positions, joint.beside[0]))
    flat = vec.sub(vec.load(rest, joint.beside[1]), vec.load(rest, joint.beside[0]))
    down = vec.unit(quat.rotate(turn, modelled))
    across = along(across, down, -vec.dot(across, down))
    flat = quat.rotate(turn, flat)
    across = along(across, flat, SLACK)
    angle = math.atan2(vec.dot(vec.cross(flat, across), down), vec.dot(flat, across))
    quat.store(orientations, row, quat.mul(quat.exp(vec.scale(down, angle)), turn))
