"""The weights that a face is drawn from."""

import numpy as np

from shosa.motion import channels
from shosa.motion.jit import Array, kernel
from shosa.motion.kinematics import FACE
from shosa.motion.visemes import PP, SPOKEN

LEAST_FACE = np.array((-1, -1, -1, -1, 0, 0, -1, -1), float)
MOUTH, CONTROLS, SOUNDS = FACE.index("mouth"), len(FACE), len(SPOKEN)


@kernel
def write_faces(poses: Array, said: Array, out: Array) -> None:
    """Fill `out` (n, FACE_WEIGHTS) from the rows of channels, and of the spoken visemes."""
    for row in range(len(out)):
        for control in range(CONTROLS):
            value = poses[row, channels.FACE + control]
            out[row, control] = min(max(value, LEAST_FACE[control]), 1.0)
        out[row, MOUTH] *= 1 - said[row, PP]  # even a laugh shuts for that
        silence = 1.0
        for sound in range(SOUNDS):
            silence -= said[row, sound]
            out[row, CONTROLS + 1 + sound] = min(max(said[row, sound], 0.0), 1.0)
        out[row, CONTROLS] = min(max(silence, 0.0), 1.0)
