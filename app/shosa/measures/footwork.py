"""What the measures read from a body: its pelvis and its feet."""

import numpy as np
from numpy.typing import ArrayLike

from shosa.errors import BadValueError
from shosa.measures.arguments import finite_array, positive
from shosa.motion.jit import Array
from shosa.motion.skeleton import BONE_COUNT, FOOT, TOES, UPPER_LEG

MARKED_BONES = (*UPPER_LEG, *FOOT, *TOES)


def marks_of(positions: Array) -> Array:
    """(..., 6, 2) the floor points under the hip joints, the ankles and the toes."""
    return positions[..., MARKED_BONES, ::2]


def pelvis_place(marks: Array) -> Array:
    return np.asarray((marks[..., 0, :] + marks[..., 1, :]) / 2)


def pelvis_heading(marks: Array) -> Array:
    """Radians, unwrapped along the frames, which are the last axis of the result."""
    leftward = marks[..., 0, :] - marks[..., 1, :]
    return np.unwrap(np.arctan2(-leftward[..., 1], leftward[..., 0]))


def slides(marks: Array) -> Array:
    """(..., frames - 1) how far the stillest ankle or toe moves from each frame to the next."""
    moves = np.diff(marks[..., 2:, :], axis=-3)
    return np.asarray(np.hypot(moves[..., 0], moves[..., 1]).min(axis=-1))


def foot_slip(positions: ArrayLike, rate: float) -> float:
    """The mean floor speed in m/s of the stillest ankle or toe, which a walker should keep at 0.

    `positions` is (frames, 55, 3), at `rate` frames a second.
    """
    track = finite_array("positions", positions, None, BONE_COUNT, 3)
    if len(track) < 2:
        raise BadValueError("foot slip needs at least 2 frames")
    return float(slides(marks_of(track)).mean() * positive("rate", rate))
