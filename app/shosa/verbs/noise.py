"""Random numbers that are functions of a key, so that they do not depend on the step size."""

import math

from shosa.motion.jit import jitable
from shosa.motion.smooth import ease


@jitable
def draw(seed: int, lane: int, count: int) -> float:
    """Uniform in -1 to 1. `seed` is below 2**31; each use takes its own `lane`."""
    bits = (seed + lane * 0x3779B97F + (count & 0xFFFFFFF) * 0x05EBCA6B) & 0xFFFFFFFF
    for _ in range(2):
        bits = ((bits ^ (bits >> 16)) * 0x045D9F3B) & 0xFFFFFFFF
    return (bits ^ (bits >> 16)) / 0x80000000 - 1.0


@jitable
def noise(seed: int, lane: int, place: float) -> float:
    """C2 gradient noise within ±1, with about one swing for each unit of `place`."""
    place += 0.618 * lane  # or every lane would cross zero together
    cell = math.floor(place)
    u = place - cell
    leaving, arriving = draw(seed, lane, cell) * u, draw(seed, lane, cell + 1) * (u - 1)
    return 2 * (leaving + (arriving - leaving) * ease(u, 0.0, 1.0))
