"""Joint angles: the coordinates in which poses are blended, added and spliced.

A bone's three angles are a twist about its own length, in that axis's place, and the logarithm of
the swing that follows, in the other two. They take signed weights, never wrap, and keep a hinge a
hinge under any blend. For a turn about one axis they are the plain rotation vector: on the spine
+x bends forward, +y turns left, and +z tips toward the right.
"""

import math

import numpy as np
from scipy.spatial.transform import Rotation

from shosa.motion.jit import Array, jitable
from shosa.motion.quat import Quat
from shosa.motion.skeleton import SHOULDER

FIRST_ARM_BONE = SHOULDER[0]  # from here on bones lie along X, and before it along Y
MIRROR_SIGNS = np.array([1.0, -1.0, -1.0])


@jitable
def to_rotation(bone: int, x: float, y: float, z: float) -> Quat:
    twist, across = (x, y) if bone >= FIRST_ARM_BONE else (y, x)
    swing = math.sqrt(across * across + z * z + 1e-30)
    factor, cos_swing = math.sin(swing / 2) / swing, math.cos(swing / 2)
    sin_twist, cos_twist = math.sin(twist / 2), math.cos(twist / 2)
    a, b = across * factor, z * factor
    along, w = cos_swing * sin_twist, cos_swing * cos_twist
    if bone >= FIRST_ARM_BONE:
        return along, a * cos_twist + b * sin_twist, b * cos_twist - a * sin_twist, w
    return a * cos_twist - b * sin_twist, along, b * cos_twist + a * sin_twist, w


def from_rotation(bone: int, rotation: Rotation) -> Array:
    """The angles (..., 3) of one bone's local rotations, with the twist within ±π."""
    axis = 0 if bone >= FIRST_ARM_BONE else 1
    quaternions = rotation.as_quat(canonical=True)
    twist = np.zeros((*quaternions.shape[:-1], 3))
    twist[..., axis] = 2 * np.arctan2(quaternions[..., axis], quaternions[..., 3])
    return np.asarray((rotation * Rotation.from_rotvec(-twist)).as_rotvec() + twist)
