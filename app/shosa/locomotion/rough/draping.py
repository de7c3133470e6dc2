"""Lays a whole clip over raised ground. Its feet go where they went; only their heights change."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from shosa.locomotion.takes import Take
from shosa.motion import quaternions
from shosa.motion.jit import Array
from shosa.motion.skeleton import TOES, Skeleton

SPAN = 0.05  # m to each side, over which a grade is measured
STEEPEST = 0.5  # grade; anything more is an edge
FOOT_BLUR, PELVIS_BLUR = 0.04, 0.15  # s


def draped(take: Take, skeleton: Skeleton, heights: Callable[[Array], Array]) -> Take:
    """`heights` gives the ground's under points (..., 3) in the take's own space."""
    to_balls = quaternions.rotate(take.feet, skeleton.offsets[list(TOES)])
    balls = take.ankles + to_balls
    rises = [heights(balls + SPAN * axis) - heights(balls - SPAN * axis) for axis in np.eye(3)]
    grades = np.stack(rises, axis=-1) / (2 * SPAN)
    grades *= np.linalg.norm(grades, axis=-1, keepdims=True) < STEEPEST
    grades = gaussian_filter1d(grades, FOOT_BLUR / take.frame_time, axis=0, mode="nearest")
    halfway = np.stack([-grades[..., 2], 0 * grades[..., 1], grades[..., 0]], axis=-1)
    cosines = 1 + np.sqrt(1 + np.vecdot(grades, grades))
    feet = quaternions.mul(
        quaternions.unit(np.concatenate([halfway, cosines[..., None]], axis=-1)), take.feet
    )

    # Each foot rests on the higher of its ends, and is up there before it comes to an edge.
    levels = np.maximum(heights(balls), heights(take.ankles) + np.vecdot(grades, to_balls))
    blur = FOOT_BLUR / take.frame_time
    early = maximum_filter1d(levels, 2 * round(2 * blur) + 1, axis=0)
    lifts = gaussian_filter1d(early, blur, axis=0, mode="nearest")
    pelvis = gaussian_filter1d(levels.min(axis=1), PELVIS_BLUR / take.frame_time, mode="nearest")
    ankles = (
        balls
        - quaternions.rotate(feet, skeleton.offsets[list(TOES)])
        + lifts[..., None] * (0, 1, 0)
    )
    return replace(take, hips=take.hips + np.outer(pelvis, (0, 1, 0)), ankles=ankles, feet=feet)
