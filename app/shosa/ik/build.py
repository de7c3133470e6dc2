"""What the frame's kernels need to know of one character's body."""

import numpy as np

from shosa.motion.character import Character
from shosa.motion.jit import Array, record_type, records
from shosa.motion.skeleton import BONE_COUNT, REFERENCE, UPPER_ARM

BUILD = record_type(
    present=np.bool_,
    offsets=(np.float64, (BONE_COUNT, 3)),
    stature=np.float64,  # its legs, over the reference body's
    broadness=np.float64,  # m by which each shoulder is wider than its arms' length would suggest
    girth=(np.float64, 5),  # the fields of `Girth`
)


def build_of(character: Character) -> Array:
    """One BUILD row."""
    skeleton, row = character.skeleton, records(1, BUILD)
    arms = skeleton.arm_length / REFERENCE.arm_length
    broadness = skeleton.rest[UPPER_ARM[0], 0] - arms * REFERENCE.rest[UPPER_ARM[0], 0]
    stature = skeleton.leg_length / REFERENCE.leg_length
    row[0] = True, skeleton.offsets, stature, broadness, character.girth
    return row
