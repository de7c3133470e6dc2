"""Motion of the mouth, face and head that is added over whatever else an agent does.

Each accent is a C2 function of the stage's time, and exactly zero before it is dropped.
"""

import bisect
import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from shosa.motion import channels, splines
from shosa.motion.jit import Array
from shosa.motion.kinematics import FACE
from shosa.motion.skeleton import HEAD, NECK
from shosa.motion.smooth import ease

NECK_SHARE = 0.35
CLOSEST = 0.03  # s between keys


def mixing(*controls: str) -> Array:
    """(controls, channels) what each moves: one of the face's, or the head's bend, turn or tilt."""
    rows = np.zeros((len(controls), channels.COUNT))
    for row, name in zip(rows, controls, strict=True):
        if name in FACE:
            row[channels.FACE + FACE.index(name)] = 1.0
        else:
            axis = ("bend", "turn", "tilt").index(name)
            row[3 * NECK + axis], row[3 * HEAD + axis] = NECK_SHARE, 1 - NECK_SHARE
    return rows


class Spline(NamedTuple):
    """A uniform B-spline that begins and ends at rest."""

    start: float
    step: float
    points: Array  # (points, controls)
    mixing: Array

    @property
    def end(self) -> float:
        return self.start + self.step * (len(self.points) - 3)

    def at(self, time: float) -> Array:
        first, shares = splines.basis((time - self.start) / self.step, len(self.points) - 3)
        return np.asarray(np.dot(shares, self.points[first : first + 4]) @ self.mixing)


class Keys(NamedTuple):
    """One shape, eased from each level to the next. It stays at the last."""

    times: tuple[float, ...]
    levels: tuple[float, ...]
    shape: Array  # (channels,)

    @classmethod
    def through(cls, keys: list[tuple[float, float]], shape: Array) -> "Keys":
        times, levels = [keys[0][0]], [keys[0][1]]
        for time, level in keys[1:]:
            if level != levels[-1] or time > times[-1] + CLOSEST:
                times.append(max(time, times[-1] + CLOSEST))
                levels.append(level)
        return cls(tuple(times), tuple(levels), shape)

    @property
    def end(self) -> float:
        return math.inf if self.levels[-1] else self.times[-1]

    def at(self, time: float) -> Array:
        key = min(max(bisect.bisect_right(self.times, time), 1), len(self.times) - 1)
        before, after = self.levels[key - 1 : key + 1]
        return self.shape * (before + (after - before) * ease(time, *self.times[key - 1 : key + 1]))


@dataclass(eq=False)
class AdditiveTrack:
    row: int
    curve: Spline | Keys
    end: float
    fades: list[tuple[float, float]] = field(default_factory=list)

    def fade(self, time: float, seconds: float) -> None:
        self.fades.append((time, time + max(seconds, CLOSEST)))
        self.end = min(self.end, self.fades[-1][1])


class AdditiveTracks:
    def __init__(self) -> None:
        self._all: list[AdditiveTrack] = []

    def add(self, row: int, curve: Spline | Keys) -> AdditiveTrack:
        self._all.append(AdditiveTrack(row, curve, curve.end))
        return self._all[-1]

    def remove(self, row: int) -> None:
        self._all = [additive for additive in self._all if additive.row != row]

    def lay(self, time: float, posed: slice, rows: Array) -> None:
        if self._all:
            self._all = [additive for additive in self._all if time < additive.end]
            among = range(len(rows))[posed]
            for additive in (each for each in self._all if each.row in among):
                gain = math.prod(1 - ease(time, *fade) for fade in additive.fades)
                rows[additive.row] += gain * additive.curve.at(time)
