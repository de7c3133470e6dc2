"""What the frame's kernels need to know of one character's body."""

import numpy as np

from shosa.motion.character import THIGH_SLICES, Character
from shosa.motion.jit import Array, record_type, records
from shosa.motion.skeleton import BONE_COUNT, HEAD, NECK, REFERENCE, UPPER_ARM

HEAD_CENTRE = (0.0, 0.085, 0.0)  # from the head joint, for the reference body
USUAL_BROADNESS = 0.02  # m
WRIST_HEIGHT = 0.022  # m, for the reference body
LONG_ARM = 0.65  # of the shoulder's height
LARGE_HEAD = 0.4  # its radius over the arm's length, above which it is not taken for a ball
MOST_HEAD = 0.85  # of the way from the middle of the head to a shoulder

BUILD = record_type(
    present=np.bool_,
    offsets=(np.float64, (BONE_COUNT, 3)),
    stature=np.float64,  # its legs, over the reference body's
    broadness=np.float64,  # m by which each shoulder is wider than its arms' length would suggest
    spread=np.float64,  # m of that which are beyond any person's build
    girth=(np.float64, 5),  # the first fields of `Girth`
    head_centre=(np.float64, 3),  # from the head joint
    large_headed=np.bool_,
    head_core=(np.float64, 3),  # half the sizes of the box that a large head's ball sweeps
    hand_margin=np.float64,
    thigh=(np.float64, 2),  # its radius at the hip, and what that gains down to the knee
    wrist_height=np.float64,  # m above what the hand lies on
    long_armed=np.bool_,  # its hanging hands would reach the floor
    trunk_top=np.int64,  # the neck; the head, if it has none
    reach=np.float64,  # its arms over the reference body's, but at most 1
)


def build_of(character: Character) -> Array:
    """One BUILD row."""
    skeleton, row = character.skeleton, records(1, BUILD)
    arms = skeleton.arm_length / REFERENCE.arm_length
    broadness = skeleton.rest[UPPER_ARM[0], 0] - arms * REFERENCE.rest[UPPER_ARM[0], 0]
    stature = skeleton.leg_length / REFERENCE.leg_length
    row["present"], row["offsets"], row["stature"] = True, skeleton.offsets, stature
    row["broadness"], row["reach"] = broadness, min(arms, 1.0)
    row["spread"] = max(broadness - USUAL_BROADNESS, 0.0)
    row["girth"], row["hand_margin"] = character.girth[:5], character.girth.hand_margin
    row["thigh"] = np.polyfit(THIGH_SLICES, character.girth.thigh, 1)[::-1]
    row["wrist_height"] = character.girth.hand_margin + WRIST_HEIGHT * arms
    row["head_centre"] = centre = head_centre(character)
    row["long_armed"] = skeleton.arm_length > LONG_ARM * skeleton.rest[UPPER_ARM[0], 1]
    row["trunk_top"] = NECK if skeleton.offsets[NECK].any() else HEAD
    # A hand cannot be kept out of a ball that holds its own shoulder.
    to_shoulder = np.linalg.norm(skeleton.rest[HEAD] + centre - skeleton.rest[UPPER_ARM[0]])
    row["girth"][0, 4] = min(character.girth.head_radius, MOST_HEAD * to_shoulder)
    box = character.girth.head_box
    if box and character.girth.head_radius > LARGE_HEAD * skeleton.arm_length:
        row["large_headed"], row["girth"][0, 4] = True, box[3]
        row["head_core"] = np.maximum(np.subtract(box[:3], box[3]), 1e-3)
    return row


def head_centre(character: Character) -> Array:
    """The middle of the head, from its joint."""
    stature = character.skeleton.leg_length / REFERENCE.leg_length
    return np.asarray(character.girth.head_centre or np.multiply(HEAD_CENTRE, stature))
