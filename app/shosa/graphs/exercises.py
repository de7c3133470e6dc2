"""Synthetic takes of what people do before a camera and no verb has: jumps, stoops, wide waves.

Each is laid over a take of standing, so it begins and ends in that.
"""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicHermiteSpline, PchipInterpolator

from shosa.motion import skeleton as bones
from shosa.motion.clip import Clip
from shosa.motion.clip_angles import in_one_hemisphere
from shosa.motion.jit import Array
from shosa.motion.quaternions import X, Y, Z, about, aimed, inverse, mul, rotate

GRAVITY = 9.81  # m/s²
PAUSE = 0.6  # s of standing at each end
DIPPING, DIP = 0.3, 0.13  # s and m, of the crouch before the first jump and after the last
SKIP_DIP = 0.05  # m
TIPTOE, HEEL = 0.05, 0.6  # m that the hips are above standing as the feet leave; rad of the feet
LEAN, SETBACK = 2.2, 0.15  # rad for each metre of a crouch; m that the hips go back for each rad
JACK, SKIP = 0.25, np.array([0, 0.09, 0.16])  # m by which each foot parts from the other
SPINE_SHARE, COLLAR_SHARE = 0.12, 0.12  # of a lean, for each bone of the back; of an arm's rise


class Moves(NamedTuple):
    """What is added to standing, in metres and radians: for each frame, or for all."""

    hips: Array  # (frames, 3)
    feet: Array | float = 0.0  # (frames, 3)
    apart: Array | float = 0.0  # (frames, 3) for the left foot, and the opposite for the right
    heels: Array | float = 0.0
    lean: Array | float = 0.0
    arms_ahead: Array | float = 0.0
    arms_out: Array | float = 0.0
    elbows: Array | float = 0.0


def _jumps(
    times: Array, count: int, flight: float, stance: float, leap: Array, style: str = ""
) -> Moves:
    """The hips fall freely for `flight` seconds, and go `leap` metres with each jump."""
    dip = SKIP_DIP if style == "skip" else DIP
    speed, period = GRAVITY * flight / 2, flight + stance
    offs = PAUSE + DIPPING + stance / 2 + period * np.arange(count)
    lands = offs + flight
    lows = np.r_[offs[0] - stance / 2, lands + stance / 2]
    start, end = PAUSE, lows[-1] + 1.5 * DIPPING

    keys = [(start, 0.0, 0.0), (end, 0.0, 0.0), *((time, -dip, 0.0) for time in lows)]
    keys += [(time, TIPTOE, speed) for time in offs] + [(time, TIPTOE, -speed) for time in lands]
    height = CubicHermiteSpline(*np.array(sorted(keys)).T)(times.clip(start, end))
    flown = ((times[:, None] - offs) / flight).clip(0, 1)
    flown = flown * flown * (3 - 2 * flown)
    feet = np.outer(flown.sum(axis=1), leap)
    feet[:, 1] = (height - TIPTOE).clip(0)
    gone = _through(times, [start, *lows[1:-1], end - DIPPING], np.arange(count + 1))
    hips = np.outer(gone, leap)
    hips[:, 1] = height
    crouch, beats = (-height).clip(0), [start, *lows[1:-1], end]
    moves = Moves(hips, feet, heels=HEEL * (height / TIPTOE).clip(0, 1), lean=LEAN * crouch)
    opened = flown @ (-1.0) ** np.arange(count)  # 1 after one jump, and 0 after the next
    if style == "jack":
        arms = _through(times, beats, 2.5 * (np.arange(count + 1) % 2))
        return moves._replace(
            apart=np.outer(opened, JACK * X), arms_out=arms, lean=LEAN * crouch / 2
        )
    busy = _through(times, [start, lows[0], lows[-1], end], [0, 1, 1, 0])
    moves = moves._replace(arms_ahead=height, elbows=0.5 * busy)
    if style == "skip":  # one foot lands, and the other knee is up
        lifted = np.outer((2 * opened - 1) * (flown[:, 0] - flown[:, -1]), SKIP)
        return moves._replace(feet=feet + abs(lifted) * Y, apart=lifted)
    return moves


def _stoop(times: Array, lean: float, sinking: float) -> Moves:
    """To the floor and up again, with the arms hanging."""
    share = _through(times, PAUSE + np.array([0, 0.9, 1.4, 1.9, 2.8]), [0, 0.97, 1, 0.97, 0])
    hips = np.outer(share, (0, -sinking, -SETBACK * lean))
    return Moves(hips, lean=lean * share, arms_ahead=0.9 * lean * share)


def _wide_waves(times: Array, count: int, period: float, lowest: float) -> Moves:
    """Both arms, from `lowest` radians out to over the head."""
    beats = PAUSE + np.r_[0, 0.8 + period / 2 * np.arange(2 * count - 1)]
    arms = _through(times, [*beats, beats[-1] + 0.9], [0, *[2.6, lowest] * (count - 1), 2.6, 0])
    return Moves(np.zeros((len(times), 3)), arms_out=arms)


_STILL, _AHEAD, _LEFT = np.zeros(3), np.array([0, 0, 0.6]), np.array([0.45, 0, 0])
# By name: what each adds to standing at some times, and for how many seconds.
EXERCISES: dict[str, tuple[Callable[[Array], Moves], float]] = {
    "jump#0": (functools.partial(_jumps, count=6, flight=0.24, stance=0.3, leap=_STILL), 5.6),
    "jump#1": (functools.partial(_jumps, count=3, flight=0.4, stance=0.42, leap=_STILL), 5.0),
    "jump#2": (functools.partial(_jumps, count=6, flight=0.27, stance=0.3, leap=_AHEAD), 5.8),
    "jump#3": (functools.partial(_jumps, count=5, flight=0.25, stance=0.3, leap=_LEFT), 5.2),
    "jump#4": (
        functools.partial(_jumps, count=8, flight=0.24, stance=0.3, leap=_STILL, style="jack"),
        6.7,
    ),
    "skip": (
        functools.partial(
            _jumps, count=8, flight=0.19, stance=0.28, leap=1.25 * _AHEAD, style="skip"
        ),
        6.4,
    ),
    "bend down#0": (functools.partial(_stoop, lean=1.75, sinking=0.08), 4.2),
    "bend down#1": (functools.partial(_stoop, lean=1.35, sinking=0.27), 4.2),
    "wave#wide": (functools.partial(_wide_waves, count=4, period=1.1, lowest=1.3), 6.4),
}


def exercise(name: str, stand: Clip) -> Clip:
    """One of EXERCISES. The stand faces +Z, and lasts at least as long."""
    moves_at, seconds = EXERCISES[name]
    kept = stand.times < seconds
    stand = replace(stand, hips=stand.hips[kept], rotations=stand.rotations[kept])
    moves, turns = moves_at(stand.times), stand.rotations.astype(float)

    def turn(bone: int, axis: Array, angles: Array | float) -> None:
        turns[:, bone] = mul(about(axis, np.broadcast_to(angles, len(turns))), turns[:, bone])

    turn(bones.HIPS, X, (1 - 2 * SPINE_SHARE) * moves.lean)
    for bone in bones.SPINE, bones.CHEST, bones.UPPER_CHEST:
        turn(bone, X, SPINE_SHARE * moves.lean)
    turn(bones.NECK, X, -2 * SPINE_SHARE * moves.lean)
    for side, outward in enumerate((1, -1)):
        turn(bones.SHOULDER[side], Z, outward * COLLAR_SHARE * moves.arms_out)
        turn(bones.UPPER_ARM[side], Z, outward * (1 - COLLAR_SHARE) * moves.arms_out)
        turn(bones.UPPER_ARM[side], X, -moves.arms_ahead)
        turn(bones.LOWER_ARM[side], Y, -outward * moves.elbows)
    moved = replace(stand, hips=stand.hips + moves.hips, rotations=turns)
    for side in range(2):
        _place_foot(moved, stand, side, moves)
    return replace(moved, rotations=in_one_hemisphere(turns))


def _place_foot(moved: Clip, stand: Clip, side: int, moves: Moves) -> None:
    """Bend one leg of `moved`, in place. The foot tips about its ball."""
    thigh, shin, foot, toes = (
        each[side] for each in (bones.UPPER_LEG, bones.LOWER_LEG, bones.FOOT, bones.TOES)
    )
    (places, facings), (new_places, new_facings) = stand.in_world(), moved.in_world()
    offsets, heel = stand.skeleton.offsets, about(X, np.broadcast_to(moves.heels, len(places)))
    ball = places[:, toes] + moves.feet + moves.apart * (1, -1)[side]
    tipped = mul(facings[:, foot], heel)
    reach = ball - rotate(tipped, offsets[toes]) - new_places[:, thigh]
    upper, lower = np.linalg.norm(offsets[[shin, foot]], axis=1)
    cosine = (np.vecdot(reach, reach) - upper**2 - lower**2) / (2 * upper * lower)
    knee = about(X, np.arccos(cosine.clip(-1, 1)))
    swung = aimed(facings[:, thigh], offsets[shin] + rotate(knee, offsets[foot]), reach)
    moved.rotations[:, thigh] = mul(inverse(new_facings[:, bones.HIPS]), swung)
    moved.rotations[:, shin] = knee
    moved.rotations[:, foot] = mul(inverse(mul(swung, knee)), tipped)
    moved.rotations[:, toes] = inverse(heel)


def _through(times: Array, keys: Array | list[float], values: Array | list[float]) -> Array:
    """A curve through keys, at rest before the first and after the last."""
    padded = np.r_[-1, keys, keys[-1] + 99], np.r_[values[0], values, values[-1]]
    return np.asarray(PchipInterpolator(*padded)(times))
