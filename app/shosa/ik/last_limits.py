"""Holds the finished pose to the joints' limits, which aiming, clearance and reaching may pass."""

import math

import numpy as np

from shosa.anim import masks
from shosa.ik.lacking import LINKS
from shosa.ik.legs import mixed
from shosa.ik.limits import LIMITS, SOFTNESS
from shosa.motion import kinematics, quat, smooth
from shosa.motion.angles import FIRST_ARM_BONE, from_rotation, to_rotation
from shosa.motion.jit import Array, Record, jitable
from shosa.motion.skeleton import BONE_COUNT, HAND, HEAD, SHOULDER, SPINE, UPPER_ARM

BONES = np.r_[SPINE : HEAD + 1, SHOULDER[0] : HAND[0] + 1, SHOULDER[1] : HAND[1] + 1][::-1].copy()
GIVES = SOFTNESS / 4  # narrow, so that what was limited already is hardly changed
LOWS, HIGHS = LIMITS[:, 0] + GIVES, LIMITS[:, 1] - GIVES  # between these nothing is changed
TANGENTS = np.tan(np.c_[LOWS, HIGHS].clip(-3.1, 3.1) / 2)  # of half those, for a twist
RESTING = 0.2  # of the twists that are out of range, for which a bone stays at each limit
IS_LINK = np.isin(np.arange(BONE_COUNT), LINKS)


@jitable
def _held(angle: float, c: int) -> float:
    return smooth.clamp(angle, LIMITS[c, 0], LIMITS[c, 1], GIVES[c])


@jitable
def _held_twist(angle: float, c: int) -> float:
    """A twist wraps, so on the far side it has to pass from one limit to the other."""
    low, high = LIMITS[c, 0], LIMITS[c, 1]
    if LOWS[c] < angle < HIGHS[c]:
        return angle
    angle += 2 * math.pi * (angle < LOWS[c])
    rest = RESTING * (2 * math.pi - high + low)
    across = smooth.ease(angle, high + rest, low + 2 * math.pi - rest)
    return (1 - across) * _held(angle, c) + across * _held(angle - 2 * math.pi, c)


@jitable
def _is_surely_clear(bone: int, q: quat.Quat) -> bool:
    """Nearly all are, and this needs no arc tangent.

    A swing's angle over the sine of its half is from 2 to π, and is convex in the half's cosine.
    """
    sign, is_arm = math.copysign(1.0, q[3]), bone >= FIRST_ARM_BONE
    along, across = (sign * q[0], sign * q[1]) if is_arm else (sign * q[1], sign * q[0])
    z, w, c = sign * q[2], sign * q[3], 3 * bone
    twist, other = (c, c + 1) if is_arm else (c + 1, c)
    cosine, hand = math.sqrt(along * along + w * w + 1e-30), 1.0 if is_arm else -1.0
    a, b = across * w - hand * z * along, z * w + hand * across * along  # times the cosine
    least, most = 2.0 / cosine, (math.pi - (math.pi - 2.0) * cosine) / cosine
    clear = (TANGENTS[twist, 0] * w < along) & (along < TANGENTS[twist, 1] * w)
    for factor in (least, most):
        clear &= (LOWS[other] < factor * a) & (factor * a < HIGHS[other])
        clear &= (LOWS[c + 2] < factor * b) & (factor * b < HIGHS[c + 2])
    return bool(clear)


@jitable
def hold(
    build: Record, base_pose: Record, bones: int, local: Array, placed: Array, turned: Array
) -> None:
    """Apply the limits, C2, to the `bones` whose bits are set and that are not `unlimited`."""
    changed = False
    for bone in BONES:
        if not bones >> bone & 1:
            continue
        slack = base_pose.unlimited[masks.PART[3 * bone]]
        if slack == 1 or _is_surely_clear(bone, quat.load(local, bone)):
            continue
        above = build.offsets[bone - 1]
        if IS_LINK[bone - 1] and above[0] == 0 and above[1] == 0 and above[2] == 0:
            continue  # it has the turn of a bone that is lacking, as well as its own
        (x, y, z), c = from_rotation(bone, quat.load(local, bone)), 3 * bone
        if (
            LOWS[c] < x < HIGHS[c]
            and LOWS[c + 1] < y < HIGHS[c + 1]
            and LOWS[c + 2] < z < HIGHS[c + 2]
        ):
            continue
        if bone >= FIRST_ARM_BONE:
            twist = _held_twist(x, c)
            held = to_rotation(bone, twist, _held(y, c + 1), _held(z, c + 2))
            x = twist + math.sin(x - twist)  # what is wanted, short of wrapping
        else:
            held = to_rotation(bone, _held(x, c), _held_twist(y, c + 1), _held(z, c + 2))
        if bone == UPPER_ARM[0] or bone == UPPER_ARM[1]:  # the collarbone, next, makes it up
            excess = quat.mul(to_rotation(bone, x, y, z), quat.inverse(held))
            if slack != 0:
                excess = mixed(excess, quat.IDENTITY, slack)
            quat.store(local, bone - 1, quat.mul(quat.load(local, bone - 1), excess))
            bones |= 1 << (bone - 1)
        if slack != 0:
            held = mixed(held, quat.load(local, bone), slack)
        quat.store(local, bone, held)
        changed = True
    if changed:
        kinematics.forward(build.offsets, local, SPINE, BONE_COUNT, placed, turned)
