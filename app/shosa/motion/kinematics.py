"""Forward kinematics, and the pose that comes out of it."""

from typing import NamedTuple

import numpy as np

from shosa.motion import quat, vec
from shosa.motion.jit import Array, jitable
from shosa.motion.skeleton import PARENTS
from shosa.motion.visemes import VISEMES

FACE = ("smile", "brows", "sorrow", "lids", "mouth", "blink", "spread", "wink")
"""The face's controls; 0 is neutral for each.

smile: corners of the mouth down (-1) to up (1).  brows: lowered (-1) to raised (1).
sorrow: the brows' inner ends down, as in anger (-1), to up (1).  lids: drooping (-1) to wide (1).
mouth: closed (0) to open (1); the jaw bone turns with it.  blink: open (0) to shut (1).
spread: the lips rounded (-1) to drawn wide (1), as in speech.
wink: the right eye shut (-1) to the left eye shut (1), as well as any blink.
"""
FACE_WEIGHTS = (*FACE, *VISEMES)
"""All that a face is drawn from. `mouth` and `spread` include what the visemes do."""
BLANK_FACE = np.array([name == "viseme_sil" for name in FACE_WEIGHTS], float)


class Pose(NamedTuple):
    """A body as it is drawn."""

    positions: Array  # (55, 3) joints in the world
    orientations: Array  # (55, 4) each bone's rotation in the world, from the T-pose
    face: Array  # (23,) in the order of FACE_WEIGHTS
    extra: Array = np.zeros((0, 7))  # the place and orientation of each joint of a `SpringRig`


@jitable
def forward(
    offsets: Array, rotations: Array, first: int, end: int, positions: Array, orientations: Array
) -> None:
    """Place bones `first` up to `end` in the world, from local `rotations` (55, 4).

    Their parents must be placed already, so the hips are placed by the caller.
    """
    for bone in range(first, end):
        parent = PARENTS[bone]
        above = quat.load(orientations, parent)
        reach = quat.rotate(above, vec.load(offsets, bone))
        vec.store(positions, bone, vec.add(vec.load(positions, parent), reach))
        quat.store(orientations, bone, quat.mul(above, quat.load(rotations, bone)))
