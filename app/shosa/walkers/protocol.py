"""What a walker is given, and what it hands to the rest of the frame."""

import numpy as np

from shosa.motion.jit import record_type
from shosa.motion.skeleton import BONE_COUNT

CARRIAGE = record_type(
    hips=(np.float64, 3),  # the hips joint in the world
    heading=np.float64,  # of the body, without the pelvis's twist; never wrapped
    angles=(np.float64, (BONE_COUNT, 3)),  # added to the pose; the hips' are about the heading
    ankles=(np.float64, (2, 3)),  # in the world; left, right
    feet=(np.float64, (2, 4)),  # each foot's rotation in the world
    toes=(np.float64, 2),  # radians that the toes bend up from the foot
    planted=(np.bool_, 2),
    moving=np.float64,  # 0 standing to 1 walking: how much the walk has the posture and pelvis
    cycle=np.float64,  # strides so far; whole at a left heel strike, and a half at a right one
    swing=np.float64,  # how much of the walk verb's swing to play: 1 at a full stride
)
"""How a walker carries one body at one instant. It is constant while the body stands."""
