"""Arms and legs: aimed exactly where the source's point, with hinges for elbows and knees."""

import numpy as np

from shosa.motion.jit import Array
from shosa.motion.quaternions import (
    X,
    Y,
    about,
    aligning,
    angle,
    between,
    inverse,
    mul,
    rotate,
    twist,
    unit,
)
from shosa.motion.retarget.body import Body
from shosa.motion.skeleton import UPPER_ARM, UPPER_LEG, Skeleton

BENT = np.radians(25)  # from here on a bend shows where the hinge is
BENDING = (0.25, 0.7)  # radians over which a bend in any direction sets the twist
SURELY_BENT = (0.8, 1.4)  # radians over which a bend ceases to be taken for overstretching
NEARLY_STRAIGHT = (
    0.05,
    0.45,
)  # sines of the bend, over which it takes over from the source's twist
FOREARM_SHARE = 0.5  # of the twist between elbow and hand
MOST_SHARED = np.radians(150)  # beyond it the share fades, so that a half turn has no jump


def hinge_axis(upper: int) -> Array:
    """About which the joint below this bone bends, in the T-pose."""
    return np.asarray(X if upper in UPPER_LEG else -Y if upper == UPPER_ARM[0] else Y)


def find_hinge(body: Body, limb: tuple[int, int, int]) -> Array | None:
    """That axis in the upper joint's own axes, if the limb is ever bent."""
    upper, lower = (unit(body.at(limb[k + 1]) - body.at(limb[k])) for k in (0, 1))
    is_bent = angle(upper, lower) > BENT
    if not is_bent.any():
        return None
    return unit(body.local(limb[0], np.cross(upper, lower))[is_bent].sum(axis=0))


def aim_limb(
    body: Body, skeleton: Skeleton, limb: tuple[int, int, int], hinge: Array, end: Array
) -> tuple[Array, Array]:
    """The orientations (frames, 4) of its two bones.

    `hinge` is in the upper joint's own axes, and `end` is the orientation of the hand or foot.
    Near straight, the plane of a bend is all noise, so there the limb keeps the source's twist.
    """
    upper, lower = (unit(body.at(limb[k + 1]) - body.at(limb[k])) for k in (0, 1))
    usual = rotate(body.turn(limb[0]), hinge)
    sideways = unit(np.cross(upper, usual))
    usual, bend = np.cross(sideways, upper), np.cross(upper, lower)
    with_usual, against = np.vecdot(bend, usual), np.vecdot(bend, sideways)
    bent, sure = (_ramp(angle(upper, lower), span) for span in (BENDING, SURELY_BENT))
    weight = np.maximum(_ramp(with_usual, NEARLY_STRAIGHT), bent)
    roll = weight * np.arctan2(against, with_usual + (1 - sure) * np.maximum(-2 * with_usual, 0))
    axis = usual * np.cos(roll)[:, None] + sideways * np.sin(roll)[:, None]

    first = aligning(skeleton.offsets[limb[1]], upper, hinge_axis(limb[0]), axis)
    second = mul(between(rotate(first, skeleton.offsets[limb[2]]), lower), first)
    if limb[0] in UPPER_ARM:
        along = unit(skeleton.offsets[limb[2]])
        roll = twist(mul(inverse(second), end), along)
        shared = np.interp(np.abs(roll), (0, MOST_SHARED, np.pi), (0, MOST_SHARED, 0))
        second = mul(second, about(along, FOREARM_SHARE * np.copysign(shared, roll)))
    return first, second


def _ramp(values: Array, span: tuple[float, float]) -> Array:
    share = np.interp(values, span, (0, 1))
    return np.asarray(share**2 * (3 - 2 * share))
