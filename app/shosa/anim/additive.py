"""Additive tracks: motion of the face, head, eyes and weight, added over whatever else plays.

Each track is a C2 function of the stage's time, and is exactly zero from its end on.
"""

import math
from typing import NamedTuple

import numpy as np

from shosa.motion import channels, splines, visemes
from shosa.motion.jit import Array, Record, frame_kernel, jitable, record_type, records
from shosa.motion.kinematics import FACE
from shosa.motion.skeleton import EYE, HEAD, NECK
from shosa.motion.smooth import ease

AXES = ("bend", "turn", "tilt")
SUPPORTS = ("left", "up", "ahead", *(f"{part}_{a}" for part in ("pelvis", "trunk") for a in AXES))
CONTROLS = (*AXES, "eyes_bend", "eyes_turn", *FACE, *SUPPORTS)
"""The head's angles, the eyes', the face, and the first nine of the support channels."""
FIRST_FACE, FIRST_SUPPORT, CONTROL_COUNT = 5, 5 + len(FACE), len(CONTROLS)
NECK_SHARE = 0.35
CLOSEST = 0.03  # s between keys
MOST_MIXED = 3  # curves in a track that is not of visemes
WIDTH = len(visemes.SPOKEN)
MOUTH, SPREAD = (channels.FACE + FACE.index(name) for name in ("mouth", "spread"))
MOST_FADES = 3  # of one track at once

TRACK = record_type(
    id=np.int64,
    row=np.int64,
    start=np.float64,
    end=np.float64,
    step=np.float64,  # s between a spline's points. It is 0 for keys, whose points are level, time.
    first=np.int64,  # of its points, among those of all tracks
    count=np.int64,
    mixed=np.int64,  # how many curves have a row of `mixing`. With none, they are the visemes.
    mixing=(np.float64, (MOST_MIXED, len(CONTROLS))),
    fade_count=np.int64,
    fades=(np.float64, (MOST_FADES, 2)),  # when each starts and ends
)


def mixing(*controls: str) -> Array:
    """(curves, CONTROLS) the matrix by which each curve moves the control of that name."""
    return np.eye(len(CONTROLS))[[CONTROLS.index(name) for name in controls]]


def shape(**amounts: float) -> Array:
    """(CONTROLS,) so much of each of the named controls."""
    made = np.zeros(len(CONTROLS))
    for name, amount in amounts.items():
        made[CONTROLS.index(name)] = amount
    return made


class Curves(NamedTuple):
    """What a track plays. `spline` and `keyed` make one."""

    start: float
    end: float
    step: float
    points: Array
    mixing: Array


def spline(start: float, step: float, points: Array, mixing: Array) -> Curves:
    """A uniform B-spline, whose `points` (n, curves) begin and end at rest."""
    return Curves(start, start + step * (len(points) - 3), step, points, mixing)


def spoken(start: float, step: float, points: Array) -> Curves:
    """Such a spline of the visemes. They open and spread the mouth once all tracks are summed."""
    return spline(start, step, points, mixing())


def keyed(keys: list[tuple[float, float]], shape: Array) -> Curves:
    """One `shape` (CONTROLS,), eased from each (time, level) to the next. It stays at the last."""
    times, levels = [keys[0][0]], [keys[0][1]]
    for time, level in keys[1:]:
        if level != levels[-1] or time > times[-1] + CLOSEST:
            times.append(max(time, times[-1] + CLOSEST))
            levels.append(level)
    end = math.inf if levels[-1] else times[-1]
    return Curves(times[0], end, 0.0, np.column_stack([levels, times]), shape[None])


class AdditiveTracks:
    """Everyone's tracks, in the order in which they were added, and their points end to end."""

    def __init__(self) -> None:
        self._tracks, self._points = records(0, TRACK), np.zeros((0, WIDTH))
        self._count = self._point_count = self._last_id = 0
        self._time = self._end = 0.0  # of the last frame, and of the track that ends last

    def add(self, row: int, curves: Curves) -> int:
        """Play curves on the agent in `row`, and return the track's id."""
        count, width = curves.points.shape
        if self._point_count + count > len(self._points):
            self._pack_points(count)
        elif self._count == len(self._tracks):
            self._drop_ended()
        self._last_id += 1
        first, mixed = self._point_count, len(curves.mixing)
        self._tracks[self._count] = self._last_id, row, *curves[:3], first, count, mixed, 0, 0, 0
        self._tracks["mixing"][self._count, :mixed] = curves.mixing
        self._points[first : first + count, :width] = curves.points
        self._count, self._point_count = self._count + 1, first + count
        self._end = max(self._end, curves.end)
        return self._last_id

    def fade(self, track_id: int, time: float, seconds: float) -> None:
        """Fade a track out from `time`, unless it has ended."""
        for index in np.flatnonzero(self._tracks["id"][: self._count] == track_id).tolist():
            track, end = self._tracks[index], time + max(seconds, CLOSEST)
            if track.fade_count < MOST_FADES:
                track.fades[track.fade_count] = time, end
                track.fade_count, track.end = track.fade_count + 1, min(track.end, end)
                self._end = float(self._tracks["end"].max())

    def remove(self, row: int) -> None:
        self._tracks["end"][self._tracks["row"] == row] = 0.0

    def lay(self, time: float, posed: slice, rows: Array, mouths: Array) -> None:
        """Add the tracks to the `posed` ones of everyone's channels, and write their visemes."""
        self._time = time
        if self._last_id:
            mouths[posed] = 0.0
        if time < self._end:
            first, end, _ = posed.indices(len(rows))
            add_tracks(self._tracks[: self._count], self._points, time, first, end, rows, mouths)

    def _drop_ended(self) -> None:
        """And leave room for as many tracks again."""
        kept = self._tracks[self._tracks["end"] > self._time]
        self._count, self._tracks = len(kept), records(2 * len(kept) + 8, TRACK)
        self._tracks[: len(kept)] = kept

    def _pack_points(self, count: int) -> None:
        """Keep those of the tracks that have not ended, and leave room for over `count` more.

        It works in place, since a crowd's points would take a frame to copy into fresh memory.
        """
        self._drop_ended()
        kept, end = self._tracks[: self._count], 0
        for first, length in kept[["first", "count"]].tolist():
            if first != end:
                self._points[end : end + length] = self._points[first : first + length]
            end += length
        kept["first"], self._point_count = np.cumsum(kept["count"]) - kept["count"], end
        self._points.resize((end + end // 4 + 2 * count, WIDTH), refcheck=False)


@jitable
def _keyed_level(track: Record, points: Array, time: float) -> float:
    key = track.first + 1
    while key < track.first + track.count - 1 and points[key, 1] <= time:
        key += 1
    before, after = points[key - 1, 0], points[key, 0]
    return float(before + (after - before) * ease(time, points[key - 1, 1], points[key, 1]))


@jitable
def _level(points: Array, first: int, shares: tuple[float, ...], curve: int) -> float:
    level = 0.0
    for k in range(4):
        level += shares[k] * points[first + k, curve]
    return level


@frame_kernel
def add_tracks(
    tracks: Array, points: Array, time: float, first: int, end: int, rows: Array, mouths: Array
) -> None:
    for index in range(len(tracks)):
        track = tracks[index]
        if time >= track.end or not first <= track.row < end:
            continue
        row, gain = rows[track.row], 1.0
        for fade in range(track.fade_count):
            gain *= 1 - ease(time, track.fades[fade, 0], track.fades[fade, 1])
        place = (time - track.start) / track.step if track.step else 0.0
        span, shares = splines.basis(place, track.count - 3)
        for curve in range(0 if track.mixed else WIDTH):
            mouths[track.row, curve] += gain * _level(points, track.first + span, shares, curve)
        for curve in range(track.mixed):
            if track.step:
                level = gain * _level(points, track.first + span, shares, curve)
            else:
                level = gain * _keyed_level(track, points, time)
            if level == 0:
                continue
            moves = track.mixing[curve]
            for axis in range(3):
                row[3 * NECK + axis] += NECK_SHARE * level * moves[axis]
                row[3 * HEAD + axis] += (1 - NECK_SHARE) * level * moves[axis]
            for eye in EYE:
                row[3 * eye] += level * moves[3]
                row[3 * eye + 1] += level * moves[4]
            for control in range(FIRST_FACE, FIRST_SUPPORT):
                row[channels.FACE + control - FIRST_FACE] += level * moves[control]
            for control in range(FIRST_SUPPORT, CONTROL_COUNT):
                row[channels.SUPPORT + control - FIRST_SUPPORT] += level * moves[control]
    for agent in range(first, end):
        visemes.compete(mouths[agent])
        for viseme in range(WIDTH):
            rows[agent, MOUTH] += visemes.OPENINGS[viseme] * mouths[agent, viseme]
            rows[agent, SPREAD] += visemes.SPREADS[viseme] * mouths[agent, viseme]
