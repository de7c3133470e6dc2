"""The clip player's core, which clips, motion graphs and the clip walkers all run on.

A player works out one pose, a row of channels, at each of its ticks. The latest four are the
control points of a cubic B-spline, so the output is C2 at any instant. A jump to another frame is
joined by the splice: the gap between the two frames becomes an offset, which is taken to rest.
"""

import math
from typing import Any

import numpy as np

from shosa.anim.splice import UNLOADING, to_rest
from shosa.motion.jit import Array, Record, jitable

BRAKING = 0.25  # s in which the velocity from before a jump is lost
KEPT = 4  # poses, as many as a cubic B-spline spans


def player_fields(channels: int) -> dict[str, Any]:
    """The fields that a record needs to be a player of rows with so many channels."""
    return {
        "offset": (np.float64, (3, channels)),  # the splice's, with its velocity and acceleration
        "age": np.float64,  # s since the last jump
        "seconds": np.float64,  # that its splice lasts
        "wraps": (np.float64, channels),  # whole periods, added so that cyclic channels run on
        "poses": (np.float64, (KEPT, channels)),  # a ring
        "newest": np.int64,
    }


@jitable
def _spline_shares(share: float) -> tuple[float, float, float]:
    """A cubic B-spline's weights for its first, third and fourth control points."""
    third = (1.0 + 3.0 * share * (1.0 + share * (1.0 - share))) / 6.0
    return (1.0 - share) ** 3 / 6.0, third, share**3 / 6.0


@jitable
def _spline(a: Array, b: Array, c: Array, d: Array, share: float, out: Array) -> None:
    first, third, fourth = _spline_shares(share)
    for channel in range(len(out)):
        base = np.float64(b[channel])  # so that a constant channel stays exactly constant
        near = first * (a[channel] - base) + third * (c[channel] - base)
        out[channel] = base + near + fourth * (d[channel] - base)


@jitable
def read(rows: Array, frame: int, share: float, out: Array) -> None:
    """Sample a clip's `rows` between `frame` and the next."""
    _spline(rows[frame - 1], rows[frame], rows[frame + 1], rows[frame + 2], share, out)


@jitable
def splice_shares(player: Record, ahead: float) -> tuple[float, float, float]:
    """What is left of the offset, its velocity and its acceleration, `ahead` seconds from now."""
    age, seconds = player.age + ahead, player.seconds
    if age >= seconds or seconds == 0.0:
        return 0.0, 0.0, 0.0
    return (
        to_rest(1.0, 0.0, 0.0, seconds, age),
        to_rest(0.0, 1.0, 0.0, min(BRAKING, seconds), age),
        to_rest(0.0, 0.0, 1.0, min(UNLOADING, seconds), age),
    )


@jitable
def add_splice(player: Record, ahead: float, pose: Array) -> None:
    """Add what past jumps have left to a clip's `pose`, `ahead` seconds from now."""
    (x, v, a), offset, wraps = splice_shares(player, ahead), player.offset, player.wraps
    for channel in range(len(pose)):
        pose[channel] += wraps[channel]
    for channel in range(len(pose) if x != 0.0 else 0):
        pose[channel] += x * offset[0, channel] + v * offset[1, channel] + a * offset[2, channel]


@jitable
def jump(player: Record, gaps: Array, instant: float, periods: Array) -> None:
    """Begin the splice of a jump. The caller then sets how many `seconds` it lasts.

    The first three rows of `gaps` are the old clip less the new one: an `instant` ago, now, and an
    `instant` on. A splice that is under way becomes part of the new one. A channel with a period
    goes the shorter way round.
    """
    for index in range(3):
        add_splice(player, (index - 1) * instant, gaps[index])
    for channel in range(len(periods)):
        before, now, after = gaps[0, channel], gaps[1, channel], gaps[2, channel]
        period = periods[channel]
        player.wraps[channel] = period * math.floor(now / period + 0.5) if period else 0.0
        player.offset[0, channel] = now - player.wraps[channel]
        player.offset[1, channel] = (after - before) / (2.0 * instant)
        player.offset[2, channel] = ((after - now) - (now - before)) / (instant * instant)
    player.age = 0.0


@jitable
def keep(player: Record, pose: Array) -> None:
    """Store the pose of a new tick."""
    player.newest = (player.newest + 1) % KEPT
    kept = player.poses[player.newest]
    for channel in range(len(kept)):
        kept[channel] = pose[channel]


@jitable
def output(player: Record, share: float, out: Array) -> None:
    """The pose between the second and the third of the four that are kept."""
    poses, oldest = player.poses, player.newest + 1
    a, b = poses[oldest % KEPT], poses[(oldest + 1) % KEPT]
    _spline(a, b, poses[(oldest + 2) % KEPT], poses[player.newest], share, out)
