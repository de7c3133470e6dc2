"""The attack and decay map: a monotone Hermite map that takes key-times onto key-times.

It is a quintic with no curvature at its ends, so that the motion behind it stays C2. That never
runs backward while both slopes are from 0 to 2, or one is 0 and the other at most 2.5.
"""

from collections.abc import Callable

import numpy as np

from shosa.motion.jit import Array

STEEPEST_TAKEOVER = 2.5
SHEDDING = 0.35  # s in which keys that take over lose the velocity that does not lead to them

Path = Callable[[Array], Array]  # from (times,) to (times, coordinates)


def hermite(share: Array, first: float, last: float) -> Array:
    """From 0 to 1, with these slopes at its ends."""
    u = np.clip(share, 0.0, 1.0)
    return np.asarray(u + (first - 1) * _leaving(u) - (last - 1) * _leaving(1 - u))


def mapped(times: Array, start: float, end: float, attack: float, decay: float) -> Array:
    """The times from `start` to `end`, hurried at either end or held back. Others stay."""
    first, last = (1 + min(max(each, -1.0), 1.0) for each in (attack, decay))
    inside = start + (end - start) * hermite((times - start) / (end - start), first, last)
    return np.where((times > start) & (times < end), inside, times)


def take_over(start: float, end: float, place: Array, velocity: Array, key: Array) -> Path:
    """From a place and a velocity to rest on a key. The attack is the speed that it already has."""
    way, seconds = key - place, end - start
    slope = float(velocity @ way) * seconds / (float(way @ way) + 1e-30)
    slope = min(max(slope, 0.0), STEEPEST_TAKEOVER)
    astray, shedding = velocity - way * slope / seconds, min(SHEDDING, seconds)

    def path(times: Array) -> Array:
        since = (times - start)[:, None]
        shed = shedding * _leaving(np.clip(since / shedding, 0.0, 1.0))
        return np.asarray(place + way * hermite(since / seconds, slope, 0.0) + astray * shed)

    return path


def _leaving(u: Array) -> Array:
    """Its slope is 1 at 0. All else is 0 at both ends, up to its curvature."""
    return np.asarray(u * (1 - u) ** 3 * (1 + 3 * u))
