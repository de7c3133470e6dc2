"""Lays a playing clip over raised ground. Its feet go where they went; only their heights change.

Each height is read ahead in the clip and passed through two low-pass filters, whose lag the reading
ahead makes up for. A place on the floor is z + ix.
"""

import cmath
import math

import numpy as np

from shosa.anim.clips import HEADING, POINTS, TURNS
from shosa.motion import quat
from shosa.motion.jit import Array, Record, jitable
from shosa.motion.surface import surface

FOOT_LAG, PELVIS_LAG = 0.06, 0.2  # s, of both filters together
EDGE_TIMES = (-0.08, 0.0, 0.08)  # s: a foot is up before it comes to an edge, and until it is past

DRAPE_FIELDS = {  # each has the outputs of the first filter and of the second
    "lifts": (np.float64, (3, 2)),  # of the hips and of each foot
    "grades": (np.complex128, (2, 2)),  # under each foot: uphill, as long as the rise in a metre
}


@jitable
def _ball_ahead(rows: Array, playback: Record, side: int, seconds: float) -> complex:
    """Where the clip has a foot's ball so many seconds from now, in this lap or the next."""
    frame = playback.frame + playback.stride * math.floor(seconds / playback.frame_time + 0.5)
    axis = cmath.rect(1.0, playback.turn)
    shift, first, last = playback.shift, playback.first, playback.last
    if playback.loops and frame > last:
        frame, shift = frame - playback.lap_frames, shift + axis * playback.lap_shift
        axis *= cmath.rect(1.0, playback.lap_turn)
    ball = rows[min(max(frame, first), last), POINTS + 3 + 3 * side :]
    return playback.scale * (shift + axis * complex(ball[2], ball[0]))


@jitable
def _level(patches: Array, ball: complex, to_ankle: complex) -> float:
    """How high a ball must be for the foot to rest on the higher of its ends."""
    height, grade, _ = surface(patches, ball)
    return max(height, surface(patches, ball + to_ankle)[0] - (to_ankle * grade.conjugate()).real)


@jitable
def _follow(pair: Array, target: complex, lag: float, tick: float) -> None:
    share = tick / (tick + lag / 2) if tick < math.inf else 1.0
    pair[0] += (target - pair[0]) * share
    pair[1] += (pair[0] - pair[1]) * share


@jitable
def drape(rows: Array, patches: Array, playback: Record, pose: Array) -> None:
    """Lift the hips and the feet of a tick's `pose`, and tilt the feet to the slope."""
    tick = playback.frame_time if playback.tick > 0 else math.inf  # the filters start settled
    ahead, lowest = cmath.rect(1.0, pose[HEADING]), math.inf
    for side in range(2):
        ball, foot = pose[POINTS + 3 + 3 * side :], pose[TURNS + 4 + 4 * side :]
        turned = foot[0], foot[1], foot[2], foot[3]
        x, _, z = quat.rotate(turned, (0.0, 0.0, -playback.to_balls[side, 2]))
        to_ankle, level = ahead * complex(z, x), 0.0
        strayed = complex(ball[2], ball[0]) - _ball_ahead(rows, playback, side, 0.0)
        for seconds in EDGE_TIMES:
            place = strayed + _ball_ahead(rows, playback, side, FOOT_LAG + seconds)
            level = max(level, _level(patches, place, to_ankle))
        _follow(playback.lifts[1 + side], level, FOOT_LAG, tick)
        place = strayed + _ball_ahead(rows, playback, side, FOOT_LAG)
        _follow(playback.grades[side], surface(patches, place)[1], FOOT_LAG, tick)
        place = strayed + _ball_ahead(rows, playback, side, PELVIS_LAG)
        lowest = min(lowest, _level(patches, place, to_ankle))

        ball[1] += playback.lifts[1 + side, 1]
        grade = playback.grades[side, 1] * ahead.conjugate()
        foot[0], foot[1], foot[2], foot[3] = quat.mul(
            quat.exp((-math.atan(grade.real), 0.0, math.atan(grade.imag))), turned
        )
    _follow(playback.lifts[0], lowest, PELVIS_LAG, tick)
    pose[POINTS + 1] += playback.lifts[0, 1]
