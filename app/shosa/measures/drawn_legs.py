"""Stands bare legs on a walker's base poses, as the frame would, to read pelvis and feet."""

import math

from shosa.ik.legs import plant_feet
from shosa.measures.footwork import MARKED_BONES
from shosa.motion import quat
from shosa.motion.angles import to_rotation
from shosa.motion.jit import Array, kernel
from shosa.motion.skeleton import HIPS


@kernel
def draw_marks(
    offsets: Array,
    base_poses: Array,
    rotations: Array,
    positions: Array,
    orientations: Array,
    marks: Array,
) -> None:
    """Fill `marks` (bodies, frames, 6, 3) from `base_poses` (frames, bodies).

    The three arrays between them are room to work in, for one pose.
    """
    for frame in range(base_poses.shape[0]):
        for body in range(base_poses.shape[1]):
            base_pose = base_poses[frame, body]
            turned = (0.0, math.sin(base_pose.heading / 2), 0.0, math.cos(base_pose.heading / 2))
            angles = base_pose.angles
            tilted = to_rotation(HIPS, angles[HIPS, 0], angles[HIPS, 1], angles[HIPS, 2])
            quat.store(orientations, HIPS, quat.mul(turned, tilted))
            for axis in range(3):
                positions[HIPS, axis] = base_pose.hips[axis]
            plant_feet(offsets, base_pose, rotations, positions, orientations)
            for mark, bone in enumerate(MARKED_BONES):
                for axis in range(3):
                    marks[body, frame, mark, axis] = positions[bone, axis]
