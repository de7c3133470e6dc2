"""Holds the finished pose to the joints' limits, which aiming, clearance and reaching may pass."""

import math

import numpy as np

from shosa.ik.lacking import LINKS
from shosa.ik.limits import LIMITS, SOFTNESS
from shosa.motion import kinematics, quat, smooth
from shosa.motion.angles import FIRST_ARM_BONE, from_rotation, to_rotation
from shosa.motion.jit import Array, jitable, kernel
from shosa.motion.skeleton import BONE_COUNT, HAND, HEAD, SHOULDER, SPINE, UPPER_ARM

BONES = np.r_[SPINE : HEAD + 1, SHOULDER[0] : HAND[0] + 1, SHOULDER[1] : HAND[1] + 1][::-1].copy()
GIVES = SOFTNESS / 4  # narrow, so that what was limited already is hardly changed
LOWS, HIGHS = LIMITS[:, 0] + GIVES, LIMITS[:, 1] - GIVES  # between these nothing is changed
# A rotation whose w is above this is too small to come near any of its bone's limits.
SAFE = np.cos(np.minimum(-LOWS, HIGHS).reshape(-1, 3).min(axis=1).clip(0) / 2)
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


@kernel
def hold(builds: Array, rotations: Array, positions: Array, orientations: Array) -> None:
    """It is C2, and leaves a pose that is clear of the limits as it is, to the bit."""
    for agent in range(len(builds)):
        build, local, changed = builds[agent], rotations[agent], False
        if not build.present:
            continue
        for bone in BONES:
            if abs(local[bone, 3]) > SAFE[bone]:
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
                quat.store(local, bone - 1, quat.mul(quat.load(local, bone - 1), excess))
            quat.store(local, bone, held)
            changed = True
        if changed:
            placed, turned = positions[agent], orientations[agent]
            kinematics.forward(build.offsets, local, SPINE, BONE_COUNT, placed, turned)
