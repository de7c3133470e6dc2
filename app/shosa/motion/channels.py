"""A pose as one flat row of numbers, which verbs blend, add and splice.

Every channel is a difference from the resting pose, so a row of zeros is no motion at all.
"""

import itertools

import numpy as np

from shosa.motion.angles import MIRROR_SIGNS
from shosa.motion.jit import Array
from shosa.motion.skeleton import BONE_COUNT, MIRRORED, NECK, SHOULDER

ANGLES = 3 * BONE_COUNT  # the first so many are the bones' angles, three each
SHIFT = ANGLES  # 3: the hips' displacement in metres, for the reference body
FACE = SHIFT + 3  # 8: the controls of `kinematics.FACE`
WINK = FACE + 7
ATTENTION = FACE + 8  # 0 to 1: how much a gesture has the head, which then does not glance about
ENGAGED = (ATTENTION + 1, ATTENTION + 7)  # 0 to 1: how much a gesture has each arm
AIM = (ENGAGED[0] + 1, ENGAGED[1] + 1)  # 0 to 1: how much each arm is aimed at its target
TARGET = (AIM[0] + 1, AIM[1] + 1)  # 4: that target, as a homogeneous point scaled by the aim
SUPPORT, SUPPORT_COUNT = TARGET[1] + 4, 15
"""The rest of the body's answer to a gesture, in threes: the hips' shift, the pelvis's angles, the
spine's, and for each free arm its swing ahead, its swing out and the bend of its elbow."""
COUNT = SUPPORT + SUPPORT_COUNT

PARTS = ("trunk", "head", "left-arm", "right-arm")
TRUNK_PART, HEAD_PART, LEFT_ARM_PART, RIGHT_ARM_PART = range(len(PARTS))
PART_COUNT = len(PARTS)

PART = np.full(COUNT, TRUNK_PART)  # the body part that each channel belongs to
PART[3 * NECK : 3 * SHOULDER[0]] = PART[FACE : ATTENTION + 1] = HEAD_PART
PART[3 * SHOULDER[0] : 3 * SHOULDER[1]] = PART[ENGAGED[0] : ENGAGED[1]] = LEFT_ARM_PART
PART[3 * SHOULDER[1] : ANGLES] = PART[ENGAGED[1] : SUPPORT] = RIGHT_ARM_PART

_EDGES = [0, *(np.flatnonzero(np.diff(PART)) + 1).tolist(), COUNT]
RUNS = np.array([(PART[first], first, end) for first, end in itertools.pairwise(_EDGES)])
"""(part, first, end) of each stretch of channels that belong to one part."""


def mirrored(rows: Array) -> Array:
    """The same rows (..., COUNT) with left and right exchanged."""
    order, signs = np.arange(COUNT), np.ones(COUNT)
    order[:ANGLES] = (3 * MIRRORED[:, None] + np.arange(3)).ravel()
    for pair in (order[ENGAGED[0] : SUPPORT], order[SUPPORT + 9 :]):
        pair[:] = np.roll(pair, len(pair) // 2)
    signs[:ANGLES] = np.tile(MIRROR_SIGNS, BONE_COUNT)
    signs[SHIFT] = signs[WINK] = signs[SUPPORT] = -1
    signs[SUPPORT + 3 : SUPPORT + 9] = np.tile(MIRROR_SIGNS, 2)
    return np.asarray(rows[..., order] * signs, rows.dtype)
