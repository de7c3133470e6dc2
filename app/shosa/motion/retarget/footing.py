"""Feet: flat when they bear weight, on the floor, and as still as the source's."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d, grey_opening, label

from shosa.motion.jit import Array
from shosa.motion.quaternions import Y, about, angle, inverse, mul, rotate, unit
from shosa.motion.retarget.body import Body
from shosa.motion.skeleton import FOOT, HAND, HEAD, HIPS, LOWER_LEG, TOES, Skeleton

# Lengths are in legs, so that they hold for any body.
LOW = 0.02  # above its lowest, within which an ankle is down
SLOW = 0.45  # legs a second, below which a foot is planted
NEAR_FLOOR = 0.07  # within which a planted foot shows where the floor is
SOFT = 0.006  # over which the weight passes from one point of the soles to another
THICKNESS = 0.04  # from a knee, wrist or hip to the floor that it lies on
ALOFT = 0.15  # above the file's own floor, from where a clip is taken never to land
MOST_SHIFT = 0.08  # by which a foot is moved to keep it still
UPRIGHT_SHIN = np.radians(20)
SETTLED = np.radians(60)  # a second; a runner's foot never lies so still
WELL_FITTED = np.radians(2)  # nearer to level than this, a foot is corrected less
LEVELLING_FADE = np.radians(20)
MOST_DRIFT = 0.24  # of the floor; anything higher is taken for a step
LONGEST_FLIGHT = 1.5  # s
EASING = 0.03  # s over which a change in the hips' height is smoothed
DRIFT = 0.3  # s over which an uneven floor is smoothed


class Soles(NamedTuple):
    heights: Array  # (2 feet, heel and ball, frames) above the floor
    balls: Array  # (2, frames, 3) of the feet, in the world
    planted: Array  # (2, frames)
    frame_time: float  # s


def flat_frames(body: Body, up: Array, side: int) -> Array:
    """Those in which the ankle is down, under its knee, and the foot turns least."""
    ankle = body.at(FOOT[side])
    standing = angle(body.at(LOWER_LEG[side]) - ankle, up) < UPRIGHT_SHIN
    height = ankle @ up / body.leg_length
    if not standing.any():
        return standing
    down = standing & (height <= np.percentile(height, 5) + LOW)
    if not down.any():
        return np.asarray(down)
    turning = _speed(body.local(FOOT[side], up), body.capture.frame_time)
    return np.asarray(down & (turning <= min(np.median(turning[down]), SETTLED)))


def levelled(body: Body, up: Array, side: int, fit: Array, flat: Array, most: float) -> Array:
    """A foot's fit, turned so that its sole is level when `flat`.

    A foot that is tilted by over `most` may be on tiptoe, so the correction fades out from there.
    """
    if not flat.any():
        return fit
    sole, found = rotate(fit, Y), unit(np.median(body.local(FOOT[side], up)[flat], axis=0))
    tilts = (WELL_FITTED / 2, WELL_FITTED, most, most + LEVELLING_FADE)
    turn = np.interp(angle(sole, found), tilts, (0.0, WELL_FITTED, most, 0.0))
    return mul(about(unit(np.cross(sole, found)), turn), fit) if turn else fit


def source_soles(
    body: Body, righting: Array, fits: dict[int, Array], skeleton: Skeleton, scale: float
) -> Soles:
    """In metres, with Y up. A source with no toes is given the skeleton's."""
    leg, frame_time, up = skeleton.leg_length, body.capture.frame_time, rotate(inverse(righting), Y)
    heights, balls, speeds = [], [], []
    for foot, toes in zip(FOOT, TOES, strict=True):
        ankle, reach = body.at(foot) * scale, rotate(fits[foot], skeleton.offsets[toes])
        if toes in body.joints:
            reach = body.toward(foot, body.joints[toes]) * scale
        ball = ankle + rotate(body.turn(foot), reach)
        heights.append([ankle @ up, ball @ up - reach @ rotate(fits[foot], Y)])
        balls.append(rotate(righting, ball))
        speeds.append(np.minimum(_speed(ankle, frame_time), _speed(ball, frame_time)))
    soles = np.array(heights) - skeleton.rest[FOOT[0], 1]
    others = np.min([body.at(b) @ up for b in (HIPS, HEAD, *LOWER_LEG, *HAND)], axis=0) * scale
    soles -= _floor(np.minimum(soles.min(axis=(0, 1)), others - THICKNESS * leg), leg, frame_time)
    if body.capture.stills:  # this file has a floor of its own
        rest = min(body.capture.stills[0].positions[body.joints[foot]] @ up for foot in FOOT)
        clear = min((body.at(foot) @ up).min() for foot in FOOT) - rest
        soles += clear * scale if ALOFT * leg < clear * scale < leg else 0.0
    planted = (np.array(speeds) < SLOW * leg) & (np.abs(soles.min(axis=1)) < NEAR_FLOOR * leg)
    if (bearing := np.flatnonzero(planted.any(axis=0))).size:
        lowest = np.where(planted, soles.min(axis=1), np.inf).min(axis=0)
        uneven = np.interp(np.arange(len(lowest)), bearing, lowest[bearing])
        soles -= _smoothed(uneven, DRIFT / frame_time)
    return Soles(soles, np.array(balls), planted, frame_time)


def _floor(lowest: Array, leg: float, frame_time: float) -> Array:
    """Under each frame. It follows a capture's drift, but not a climb onto something."""
    level = np.median(lowest[lowest <= np.percentile(lowest, 5) + LOW * leg])
    under = grey_opening(lowest, size=min(round(LONGEST_FLIGHT / frame_time), len(lowest)) + 1)
    if NEAR_FLOOR / 2 < np.percentile(under - level, 90) / leg < MOST_DRIFT:
        return _smoothed(under, DRIFT / frame_time)
    return np.full(len(lowest), level)


def _speed(points: Array, frame_time: float) -> Array:
    if len(points) < 2:
        return np.zeros(len(points))
    return np.asarray(np.linalg.norm(np.gradient(points, frame_time, axis=0), axis=1))


def _smoothed(values: Array, frames: float) -> Array:
    return np.asarray(gaussian_filter1d(values, min(frames, 100), axis=0, mode="nearest"))


def lift(source: Soles, heights: Array, leg: float) -> Array:
    """(frames,) how far to raise a body whose soles are at `heights`, to match the source's.

    The two differ most under a pointed foot, so in the air the lift is carried over from the floor.
    """

    def lowest(soles: Array) -> Array:
        points = soles.reshape(4, -1)
        weights = np.exp((points.min(axis=0) - points) / (SOFT * leg))
        return np.asarray((weights * points).sum(axis=0) / weights.sum(axis=0))

    theirs, ours = lowest(source.heights), lowest(heights)
    raised = np.maximum(theirs, 0) - ours
    if (down := np.flatnonzero(theirs < LOW * leg)).size:
        raised = np.interp(np.arange(len(ours)), down, raised[down])
    return np.asarray(np.maximum(_smoothed(raised, EASING / source.frame_time), -ours))


def steadying(source: Soles, side: int, ball: Array) -> Array:
    """(frames, 3) the level shift with which a planted foot moves only as the source's does."""
    stances, _ = label(source.planted[side])
    if not (frames := np.flatnonzero(stances)).size:
        return np.zeros_like(ball)
    shift, stances = np.zeros_like(ball), stances[frames] - 1
    for axis in (0, 2):
        apart = (ball - source.balls[side])[frames, axis]
        usual = np.bincount(stances, apart) / np.bincount(stances)
        shift[:, axis] = np.interp(np.arange(len(ball)), frames, usual[stances] - apart)
    return shift


def within_swing(shifts: Array, leg: float) -> Array:
    """As much of them as a leg may take up."""
    return np.asarray(MOST_SHIFT * leg * np.tanh(shifts / (MOST_SHIFT * leg)))
