"""Where a choice's ghost stands: near its trail, hiding nobody, and not beyond a wall."""

import math

import numpy as np

from shosa.graphs.routes import PERSON, Room
from shosa.motion.jit import Array

APART = 0.75  # m across the picture at which one body no longer hides another
BEHIND = 2.0  # m along the line of sight, likewise
HIDING = 5.0  # m that a ghost would rather go than wholly hide a body
STAYING = 0.5  # m that must be gained before it leaves its place
PASSING = 0.15  # m that its dashed line keeps from things
# Places on the floor are z + ix. These are rays, from the eye's side, each beginning at the trail.
RAYS = np.exp(1j * np.linspace(0, math.tau, 12, endpoint=False))[:, None] * np.arange(9) / 4


def stand_aside(
    real: complex, yaw: float, room: Room, people: Array, bodies: Array, before: complex | None
) -> complex:
    """How far to move a ghost from its `real` place, for a camera at `yaw`.

    It goes around none of the `people`, and hides the `bodies` as little as it can.
    """
    facing = np.exp(1j * yaw)
    asides = RAYS * facing
    gaps = room.gaps(real + asides, people)
    gaps[:, 0] = np.inf
    is_free = (np.minimum.accumulate(gaps, axis=1) > PASSING) & (gaps > PERSON)
    apart = (real + asides[..., None] - bodies) / facing
    hidden = np.maximum(1 - np.hypot(apart.imag / APART, apart.real / BEHIND), 0)
    costs = abs(asides) + HIDING * np.sqrt(hidden).sum(axis=-1)
    if before is not None:
        moves = abs(asides - before)
        costs += STAYING * (moves + (moves > moves.min()))
    return complex(asides.flat[np.where(is_free, costs, np.inf).argmin()])
