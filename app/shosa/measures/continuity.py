"""The order of continuity of a motion, told from two rates of sampling."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from shosa.errors import BadValueError
from shosa.measures.arguments import finite_array, positive
from shosa.motion.jit import Array

COARSE_RATE, FINE_RATE = 240, 960  # frames a second


def _acceleration_steps(samples: ArrayLike, rate: int) -> Array:
    """Each joint's largest step in angular acceleration from one frame to the next, in rad/s²."""
    rotations = finite_array("rotations", samples, None, None, 4)
    if len(rotations) < 4 or not rotations.size or not rotations.any(axis=-1).all():
        raise BadValueError("rotations must be at least 4 frames of quaternions that are not zero")
    before, after = (Rotation.from_quat(q.reshape(-1, 4)) for q in (rotations[:-1], rotations[1:]))
    turns = (after * before.inv()).as_rotvec().reshape(len(rotations) - 1, -1, 3)
    return np.asarray(np.linalg.norm(np.diff(turns, 2, axis=0), axis=-1).max(axis=0) * rate**2)


def continuity_ratio(perform: Callable[[int], ArrayLike], *, floor: float = 1e-3) -> float:
    """0.25 for a C2 motion, 1 for a C1 motion, and 4 or more for a rougher one.

    `perform(rate)` gives the same motion's rotations (frames, joints, 4) at any rate. The result
    is the worst joint's largest step in angular acceleration at 960 Hz, over that at 240 Hz. The
    divisor is at least `floor` rad/s², so that a still joint's rounding is not taken for a jolt.
    """
    least = positive("floor", floor)
    coarse, fine = (_acceleration_steps(perform(rate), rate) for rate in (COARSE_RATE, FINE_RATE))
    if len(coarse) != len(fine):
        raise BadValueError(f"the two runs have {len(coarse)} and {len(fine)} joints")
    return float((fine / np.maximum(coarse, least)).max())
