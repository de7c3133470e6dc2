"""One frame of a clip as a row of channels, for the reference body. Metres, seconds and radians.

The *root* is the pelvis's place and heading with the sway of each step smoothed away. A row holds
the root's velocity and the body as seen from the root, so any row can follow any other.
"""

import numpy as np

from shosa.locomotion.steps.footsteps import STANCE_OUT, TOE_OUT
from shosa.locomotion.steps.proportions import HIP_OUT, REFERENCE_LEG
from shosa.locomotion.steps.trunk import STANDING_SPAN
from shosa.motion.angles import MIRROR_SIGNS
from shosa.motion.jit import Array
from shosa.motion.skeleton import (
    FOOT,
    HAND,
    HEAD,
    HIPS,
    MIRRORED,
    REFERENCE,
    SHOULDER,
    SPINE,
    TOES,
    UPPER_LEG,
)

RATE = 30  # rows a second
BONES = np.array(  # whose angles are kept; the legs are solved, and the fingers and eyes left alone
    [
        HIPS,
        *UPPER_LEG,
        *range(SPINE, HEAD + 1),
        *(bone for side in range(2) for bone in range(SHOULDER[side], HAND[side] + 1)),
    ]
)

AHEAD, LEFTWARD, TURN = range(3)  # the root's velocity
X, Y, Z = range(3, 6)  # the middle of the hip joints; Y is above a standing ankle
MOVING, CYCLE, SWING, RUNNING, ALONE = range(6, 11)  # as in a base pose
FEET, FOOT_CHANNELS = 11, 9
# After FEET, for one foot and the other. The ball's Y is above its standing height. The foot turns
# by PITCH (toes down), then ROLL, then YAW. SWIVEL is its rate of yaw in the world.
BALL_X, BALL_Y, BALL_Z, YAW, ROLL, PITCH, TOE_BEND, CONTACT, SWIVEL = range(FOOT_CHANNELS)
ANGLES = FEET + 2 * FOOT_CHANNELS  # three for each of BONES
CHANNELS = ANGLES + 3 * len(BONES)

ANKLE_HEIGHT, BALL_HEIGHT = REFERENCE.rest[[FOOT[0], TOES[0]], 1].tolist()
TO_BALL = REFERENCE.offsets[TOES[0]]


def feet_of(rows: Array) -> Array:
    """A view (frames, 2, FOOT_CHANNELS)."""
    return rows[:, FEET:ANGLES].reshape(len(rows), 2, FOOT_CHANNELS)


def angles_of(rows: Array) -> Array:
    """A view (frames, BONES, 3)."""
    return rows[:, ANGLES:].reshape(len(rows), len(BONES), 3)


def mirrored(rows: Array) -> Array:
    """The same motion with left and right exchanged."""
    other = rows.copy()
    other[:, [LEFTWARD, TURN, X]] *= -1
    other[:, CYCLE] += 0.5
    feet_of(other)[:] = feet_of(rows)[:, ::-1]
    feet_of(other)[..., [BALL_X, YAW, ROLL, SWIVEL]] *= -1
    order = [BONES.tolist().index(bone) for bone in MIRRORED[BONES]]
    angles_of(other)[:] = angles_of(rows)[:, order] * MIRROR_SIGNS
    return other


def standing() -> Array:
    """(1, CHANNELS) the pose in which every walk begins and ends. It is that of `steps`."""
    rows = np.zeros((1, CHANNELS))
    rows[:, Y] = STANDING_SPAN * REFERENCE_LEG
    for foot, side in zip(feet_of(rows)[0], (1, -1), strict=True):
        foot[BALL_X] = side * (STANCE_OUT * HIP_OUT + TO_BALL[2] * np.sin(TOE_OUT))
        foot[BALL_Z], foot[YAW], foot[CONTACT] = TO_BALL[2] * np.cos(TOE_OUT), side * TOE_OUT, 1.0
    return rows
