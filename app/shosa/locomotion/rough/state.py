"""What is kept of each body on rough ground. A place is z + ix, as in `steps.state`."""

import numpy as np

from shosa.locomotion.steps.state import KEPT_POSES, TICK
from shosa.motion.jit import jitable, record_type

# What is added to a level base pose is a row of channels: these, and then some for each foot.
X, Y, Z, LEAN, BANK, FEET = range(6)
TILT_X, TILT_Z, PITCH, TOES = range(3, 7)  # after the ball's X, Y and Z. PITCH is toes down.
FOOT_CHANNELS = 7
CHANNELS = FEET + 2 * FOOT_CHANNELS

_REAL, _FLOOR, _WHOLE = np.float64, np.complex128, np.int64

TREAD = record_type(
    # What its walker says of a foot, on a level floor.
    down=np.bool_,
    landing=_FLOOR,  # of its ball
    landing_yaw=_REAL,
    seconds=_REAL,  # until then
    spare=_REAL,  # m by which its pelvis will then be lower than it need be
    # Where it is on that floor.
    ball=_FLOOR,
    swing=_FLOOR,  # m/s
    along=_FLOOR,
    # The foothold that it stands on or flies to.
    hold=_FLOOR,
    wanted=_FLOOR,  # from the landing to the hold
    level=_REAL,
    grade=_FLOOR,  # uphill, as long as the rise in a metre
    # How it differs from the level foot; each with its rate.
    nudge=(_FLOOR, 2),
    lift=(_REAL, 2),
    tilt=(_FLOOR, 2),  # as a grade
    flat=(_REAL, 2),  # 0 to 1: on steps it does not strike with its heel
    tiptoe=(_REAL, 2),  # 0 to 1: and going down, it lands on its ball
    bearing=(_REAL, 2),  # 0 to 1: the pelvis must come down to it
)

CLIMB = record_type(
    fresh=np.bool_,  # it has just been stood here
    idle=_WHOLE,  # ticks for which it has stood
    push=_REAL,  # m/s², upward on the pelvis
    # Each with its rate.
    lift=(_REAL, 2),
    sag=(_REAL, 2),
    shift=(_FLOOR, 2),
    hindrance=(_REAL, 2),
    lean=(_REAL, 2),
    heave=(_FLOOR, 2),  # of the trunk over a foot on a higher step: forward + i to the right
    poses=(_REAL, (KEPT_POSES, CHANNELS)),  # at the latest ticks, newest first
)


@jitable
def spring(pair: np.ndarray, target: complex, response: float) -> None:
    """Move a value and its rate by one tick, critically damped."""
    pull = response * response * TICK * (target - pair[0])
    pair[1] = (pair[1] + pull) * (1.0 / (1.0 + response * TICK) ** 2)
    pair[0] += pair[1] * TICK
