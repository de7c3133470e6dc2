"""Masks: a weight from 0 to 1 for each part of the body that has channels."""

import itertools

import numpy as np

from shosa.anim.parts import Part
from shosa.motion import channels
from shosa.motion.jit import Array, jitable
from shosa.motion.skeleton import HIPS, SPINE

SIZE = 7
ROOT, PELVIS, LEGS, TRUNK, HEAD, LEFT_ARM, RIGHT_ARM = range(SIZE)  # in the order of `Part`
MASK = (np.float64, SIZE)  # as a field of a record

PART = TRUNK + channels.PART[: channels.FACE]
"""The part of each channel. No mask covers the face.

The root has the channels that would move the hip joints: the pelvis's shift, twist and roll.
The pelvis has its bend, which can pivot on them.
"""
PART[3 * HIPS], PART[3 * HIPS + 3 : 3 * SPINE] = PELVIS, LEGS
PART[3 * HIPS + 1 : 3 * HIPS + 3] = PART[channels.SHIFT :] = ROOT

_EDGES = [0, *(np.flatnonzero(np.diff(PART)) + 1).tolist(), len(PART)]
RUNS = np.array([(PART[first], first, end) for first, end in itertools.pairwise(_EDGES)])
"""(part, first, end) of each stretch of channels that belong to one part."""


def weights_of(parts: Part) -> Array:
    """The mask that is 1 on these parts and 0 on the rest."""
    return np.array([parts.value >> index & 1 for index in range(SIZE)], float)


@jitable
def fill(mask: Array, weight: float) -> None:
    for part in range(SIZE):
        mask[part] = weight


@jitable
def take_out(mask: Array, layer: Array, row: Array) -> None:
    """Subtract the masked share of a `layer`'s channels from `row`, which may be that layer."""
    for run in range(len(RUNS)):
        weight = mask[RUNS[run, 0]]
        if weight != 0:
            for c in range(RUNS[run, 1], RUNS[run, 2]):
                row[c] -= weight * layer[c]
