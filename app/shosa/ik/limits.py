"""How far each joint may turn. Exaggerated adverbs and fast splices would take it further."""

import numpy as np

from shosa.anim import masks
from shosa.motion import smooth
from shosa.motion.angles import MIRROR_SIGNS
from shosa.motion.jit import Array, jitable
from shosa.motion.skeleton import (
    ARM_BONES,
    BONE_COUNT,
    EYE,
    HAND,
    HIPS,
    JAW,
    LOWER_ARM,
    NECK,
    SHOULDER,
    SPINE,
    UPPER_ARM,
)

GIVE = 0.28  # radians from a limit at which a joint starts to give, if its range allows


def _limits() -> Array:
    degrees = np.tile([[-180.0], [180.0]], (BONE_COUNT, 1, 3))
    degrees[HIPS] = (-25, -60, -25), (65, 60, 25)
    degrees[SPINE:NECK] = (-20, -30, -20), (30, 30, 20)
    degrees[NECK : NECK + 2] = (-35, -50, -28), (40, 50, 28)
    degrees[list(EYE)] = (-28, -35, -10), (28, 35, 10)
    degrees[JAW] = (-8, -10, -10), (20, 10, 10)
    degrees[SHOULDER[0]] = (-15, -32, -16), (15, 25, 45)
    degrees[UPPER_ARM[0]] = (-135, -150, -115), (120, 70, 62)
    degrees[LOWER_ARM[0]] = (-75, -155, -15), (75, 5, 15)
    degrees[HAND[0]] = (-75, -80, -85), (75, 80, 85)
    degrees[HAND[0] + 4 : SHOULDER[0] + ARM_BONES] = (-20, -40, -112), (20, 40, 25)
    degrees[SHOULDER[1] :] = np.sort(degrees[SHOULDER[0] : SHOULDER[1]] * MIRROR_SIGNS, axis=1)
    return np.ascontiguousarray(np.radians(degrees).transpose(0, 2, 1).reshape(-1, 2))


LIMITS = _limits()  # (165, 2) the least and the most of each joint angle
SOFTNESS = np.minimum(np.ptp(LIMITS, axis=1) / 6, GIVE)
MIDDLES, FREE_RANGES = LIMITS.mean(axis=1), np.ptp(LIMITS, axis=1) / 2 - SOFTNESS
MAY_PASS = np.repeat(~np.isin(np.arange(BONE_COUNT), EYE), 3)  # an eye would turn white


@jitable
def keep_within(angles: Array, unlimited: Array) -> int:
    """Limit a row of angles in place. The mask gives the share of each excess that is kept.

    Returns a bit for each bone that is near a limit.
    """
    bones = near = 0  # seldom any, and counting them is vectorised
    for c in range(len(LIMITS)):
        near += abs(angles[c] - MIDDLES[c]) >= FREE_RANGES[c]
    for c in range(len(LIMITS) if near else 0):
        if not abs(angles[c] - MIDDLES[c]) < FREE_RANGES[c]:
            held = smooth.clamp(angles[c], LIMITS[c, 0], LIMITS[c, 1], SOFTNESS[c])
            angles[c] = held + MAY_PASS[c] * unlimited[masks.PART[c]] * (angles[c] - held)
            bones |= 1 << (c // 3)
    return bones
