"""Keeps the last moments of a person, and makes looks of them for the matcher."""

import itertools
from collections import deque
from typing import NamedTuple

import numpy as np

from shosa.graphs.vision.gallery import TREND
from shosa.graphs.vision.looks import Look, Person, Shape, features_of, motion_of, shape_of
from shosa.motion.jit import Array

MARKED_TRUSTS = 1.0, 1.0, 1.0  # in the parts of a look that the pose model marked
ROUGH_TRUSTS = 0.3, 0.1, 0.8  # of one that it did not
UNSEEN_TRUSTS = 0.2, 0.0, 0.4  # and of one that is only a guess


class _Moment(NamedTuple):
    shape: Shape
    time: float


class History:
    def __init__(self) -> None:
        self._moments: deque[_Moment] = deque(maxlen=TREND + 1)

    def add(self, person: Person, course: complex, time: float) -> None:
        """A slow video repeats its pictures, and those are kept once."""
        if person.is_new:
            self._moments.clear()
        if not self._moments or time > self._moments[-1].time:
            shape = shape_of(person.steadied, person.metres)
            self._moments.append(_Moment(shape._replace(place=np.array(course)), time))

    def look(self, person: Person, *, is_guess: bool) -> Look:
        """Of one of the last few poses, with the motion over them all."""
        if len(self._moments) < 2:
            return Look([], ())
        steps = [_motion(*pair) for pair in itertools.pairwise(self._moments)]
        trend = _motion(self._moments[0], self._moments[-1])
        features = features_of(shape_of(person.steadied, person.metres), np.array(steps), trend)
        trusts = MARKED_TRUSTS if person.is_marked else ROUGH_TRUSTS
        return Look(features, UNSEEN_TRUSTS if is_guess else trusts)


def _motion(before: _Moment, after: _Moment) -> Array:
    return motion_of(after.shape, before.shape, after.time - before.time)
