"""What the measures read from a body: its pelvis and its feet."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import minimum_filter1d

from shosa.errors import BadValueError
from shosa.measures.arguments import finite_array, positive
from shosa.motion.jit import Array
from shosa.motion.skeleton import BONE_COUNT, FOOT, TOES, UPPER_LEG

MARKED_BONES = (*UPPER_LEG, *FOOT, *TOES)
DOWN = 0.025  # m above its lowest, within which an ankle or a toe is on the ground
LOWEST_WITHIN = 1.5  # s about a frame; longer than a stride, and short enough for a slope


def marks_of(positions: Array) -> Array:
    """(..., 6, 3) the hip joints, the ankles and the toes."""
    return positions[..., MARKED_BONES, :]


def pelvis_place(marks: Array) -> Array:
    return np.asarray((marks[..., 0, ::2] + marks[..., 1, ::2]) / 2)


def pelvis_heading(marks: Array) -> Array:
    """Radians, unwrapped along the frames, which are the last axis of the result."""
    leftward = marks[..., 0, :] - marks[..., 1, :]
    return np.unwrap(np.arctan2(-leftward[..., 2], leftward[..., 0]))


def slides(marks: Array, rate: float) -> Array:
    """(..., frames - 1) how far the stillest ankle or toe moves from each frame to the next.

    It is NaN where none of them is down in both frames.
    """
    heights, moves = marks[..., 2:, 1], np.diff(marks[..., 2:, ::2], axis=-3)
    span = min(round(LOWEST_WITHIN * rate), 2 * heights.shape[-2]) + 1
    down = heights - minimum_filter1d(heights, span, axis=-2) < DOWN
    stillest = np.hypot(moves[..., 0], moves[..., 1]).min(axis=-1)
    return np.where((down[..., 1:, :] & down[..., :-1, :]).any(axis=-1), stillest, np.nan)


def foot_slip(positions: ArrayLike, rate: float) -> float:
    """The mean floor speed in m/s of the stillest ankle or toe, which a walker should keep at 0.

    Frames in which no foot is down, as in the flight of a run, are left out.
    `positions` is (frames, 55, 3), at `rate` frames a second.
    """
    track = finite_array("positions", positions, None, BONE_COUNT, 3)
    if len(track) < 2:
        raise BadValueError("foot slip needs at least 2 frames")
    moves = slides(marks_of(track), positive("rate", rate))
    return float(np.nanmean(moves) * rate) if np.isfinite(moves).any() else math.nan
