"""Rigid bodies on paths whose measures are known in closed form."""

import numpy as np
from scipy.spatial.transform import Rotation

from shosa.motion.skeleton import REFERENCE


def puppet(x, z, heading):
    """Joint positions (frames, 55, 3) of a T-pose that is slid and turned."""
    x, z, heading = np.broadcast_arrays(*np.atleast_1d(x, z, heading))
    turns = Rotation.from_rotvec(heading[:, None] * (0, 1, 0)).as_matrix()
    return REFERENCE.rest @ turns.swapaxes(1, 2) + np.stack([x, 0 * x, z], axis=1)[:, None]


def times(seconds, rate=33):
    return np.arange(round(seconds * rate) + 1) / rate
