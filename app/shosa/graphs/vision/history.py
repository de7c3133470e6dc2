"""Keeps the last seconds of a person, and makes looks of them for the matcher."""

import itertools
from collections import deque
from typing import NamedTuple

import numpy as np

from shosa.graphs.vision import looks
from shosa.graphs.vision.gallery import LOOKS_A_SECOND, TREND
from shosa.graphs.vision.looks import Look, Person, Shape, features_of, motion_of, shape_of
from shosa.motion.jit import Array

REMEMBERED = 10 * LOOKS_A_SECOND  # looks, among which a person's full height is sought
SAME_PLACE = 0.25, 0.12  # of that height, across and down, that the feet may have moved since
TRAVELLING = 1.0  # radii a second across the picture
UNSEEN_TRUSTS = 0.2, 0.0, 0.4, 0.2, 0.0  # in the parts of a look that is only a guess


class _Moment(NamedTuple):
    shape: Shape
    time: float


class History:
    def __init__(self) -> None:
        self._moments: deque[_Moment] = deque(maxlen=TREND + 1)
        self._ends: deque[tuple[complex, complex]] = deque(maxlen=REMEMBERED)  # skull and feet

    @property
    def is_full(self) -> bool:
        """Whether there is as much to read motion from as a gallery has."""
        return len(self._moments) > TREND

    @property
    def has_motion(self) -> bool:
        return len(self._moments) > 1

    @property
    def is_travelling(self) -> bool:
        return bool(abs(self._trend()[looks.ACROSS]) > TRAVELLING)

    def add(self, person: Person, time: float) -> None:
        """A slow video repeats its pictures, and those are kept once."""
        if not self._moments or time > self._moments[-1].time:
            joints = person.steadied
            shape = shape_of(joints, person.metres)._replace(place=np.array(person.course))
            self._moments.append(_Moment(shape, time))
            self._ends.append((joints[looks.SKULL], joints[looks.ANKLES].mean()))

    def look(self, person: Person) -> Look:
        """Of one of the last few poses, with the motion over them all."""
        steps = [
            motion_of(after.shape, before.shape, after.time - before.time)
            for before, after in itertools.pairwise(self._moments)
        ]
        lift = np.median([each.shape.lift for each in self._moments], axis=0)
        shape = shape_of(person.steadied, person.metres)._replace(lift=lift)
        features = features_of(shape, np.array(steps), self._trend())
        return Look(features, (1.0,) * len(features), self._stature())

    def guess(self, person: Person) -> Look:
        """Of someone who is not seen, from the nearest sight of them. One who stayed is still."""
        look = self.look(person)._replace(trusts=UNSEEN_TRUSTS)
        if person.stays:
            still = np.zeros((TREND, looks.ARMS + 1))
            return look._replace(features=features_of(self._moments[-1].shape, still, still[0]))
        return look

    def _trend(self) -> Array:
        first, last = self._moments[0], self._moments[-1]
        return motion_of(last.shape, first.shape, last.time - first.time)

    def _stature(self) -> float:
        """A head that sinks over feet that stay is a bend, whatever the network makes of it."""
        skulls, feet = np.array(self._ends).T
        heights = np.maximum((feet - skulls).imag, 1e-9)
        moved = (feet[-1] - feet) / heights
        near = (abs(moved.real) < SAME_PLACE[0]) & (abs(moved.imag) < SAME_PLACE[1])
        drops = ((skulls[-1] - skulls).imag / heights - abs(moved.imag)) * near
        return float(1 - np.sort(drops)[-3:][0].clip(0, 1))  # two may be the network's slips
