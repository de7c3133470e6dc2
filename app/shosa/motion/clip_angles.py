"""A clip's rotations as joint angles and headings that run on without a jump."""

import numpy as np

from shosa.motion.angles import from_rotation, to_rotation
from shosa.motion.jit import Array, kernel


@kernel
def _convert(rotations: Array, angles: Array) -> None:
    for frame in range(rotations.shape[0]):
        for bone in range(rotations.shape[1]):
            x, y, z, w = rotations[frame, bone]
            x, y, z = from_rotation(bone, (x, y, z, w))
            angles[frame, bone, 0], angles[frame, bone, 1], angles[frame, bone, 2] = x, y, z


def clip_angles(rotations: Array) -> Array:
    """(frames, bones, 3) of local rotations (frames, bones, 4), from the hips on."""
    angles = np.empty((*rotations.shape[:2], 3))
    _convert(np.array(rotations, float, order="C"), angles)
    return np.unwrap(angles, axis=0)


def clip_rotations(angles: Array) -> Array:
    """The reverse of `clip_angles`, for a few frames."""
    frames = angles.tolist()
    return np.array([[to_rotation(bone, *each) for bone, each in enumerate(f)] for f in frames])


def headings(orientations: Array) -> Array:
    """(frames,) how far each has turned about the vertical, however it leans."""
    return np.unwrap(2 * np.arctan2(orientations[:, 1], orientations[:, 3]))


def in_one_hemisphere(rotations: Array) -> Array:
    """The same rotations (frames, ..., 4), each with the sign nearer to the one before."""
    flips = np.where((rotations[1:] * rotations[:-1]).sum(axis=-1, keepdims=True) < 0, -1.0, 1.0)
    return np.concatenate([rotations[:1], rotations[1:] * np.cumprod(flips, axis=0)])
