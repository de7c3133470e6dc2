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
CARRIED_TRUSTS = 0.3, 0.1, 0.8, 0.5  # in the parts of a look that the network did not mark
UNSEEN_TRUSTS = 0.2, 0.0, 0.4, 0.2  # and of one that is only a guess

SINKING = 1.7  # how far a head sinks for each step of its pixels, which the shoulders hold back
DRIFT, FEET_JITTER = 0.001, 0.03  # shares of the height by which those stray in a look, and feet do
LOWEST = 0.45  # the most of the height that they can say is lost

WATCHED, RAISING = 10, 50  # looks over which a wave is judged; and for which a hand may be held up
STIRRED = 1.1, 1.7  # the high stir over the low one, between which a wave comes to be believed
MARKED_UP = 0.9, 1.15  # by which that counts if the network has both hands down, and one up
NODDED = 0.12, 0.24  # radii that the head has risen or sunk, between which it explains the stir
UNSTIRRED = (2.5, 6.0), (1.0, 0.7)  # the most high stir of late, and the doubt that a hand is up
ARM_DOUBT = 0.7  # the share of trust that the arms lose in full doubt


class _Moment(NamedTuple):
    shape: Shape
    time: float


class _Ends(NamedTuple):
    head: float
    feet: complex
    height: float


class History:
    def __init__(self) -> None:
        self._moments: deque[_Moment] = deque(maxlen=TREND + 1)
        self._head = 0.0  # how far down its pixels have gone
        self._ends: deque[_Ends] = deque(maxlen=REMEMBERED)
        self._stirs: deque[looks.Stir] = deque(maxlen=RAISING)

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
            feet, self._head = joints[looks.ANKLES].mean(), self._head + person.nod
            self._ends.append(_Ends(self._head, feet, abs(feet - joints[looks.SKULL])))
            self._stirs.append(person.stir)

    def look(self, person: Person) -> Look:
        """Of one of the last few poses, with the motion over them all."""
        steps = [
            motion_of(after.shape, before.shape, after.time - before.time)
            for before, after in itertools.pairwise(self._moments)
        ]
        shape = shape_of(person.steadied, person.metres)
        features = features_of(shape, np.array(steps), self._trend())
        trusts = (1.0,) * len(features) if person.is_marked else CARRIED_TRUSTS
        waving = self._waving()
        trusts = (trusts[0], trusts[1] * (1 + ARM_DOUBT * min(waving, 0)), *trusts[2:])
        return Look(features, trusts, self._stature(), waving)

    def guess(self, person: Person) -> Look:
        """Of someone who is not seen, from the nearest sight of them."""
        return self.look(person)._replace(trusts=UNSEEN_TRUSTS)

    def _waving(self) -> float:
        """A hand that waves stirs the pixels beside a head that keeps its height."""
        high, low = np.array(self._stirs).T
        heads = np.array(self._ends)[-WATCHED:, 0].real / self._moments[-1].shape.radius
        lift = np.median([each.shape.lift for each in self._moments])
        ratio = np.median((high / np.maximum(low, 1))[-WATCHED:])
        belief = np.interp(ratio * np.interp(lift, looks.RAISED, MARKED_UP), STIRRED, (0, 1))
        steady = np.interp(np.ptp(heads), NODDED, (1, 0))
        is_up = np.interp(lift, looks.RAISED, (0, 1))
        doubt = np.interp(high.max(), *UNSTIRRED) * (1 - belief * max(steady, is_up))
        return float(belief * steady - doubt)

    def _trend(self) -> Array:
        first, last = self._moments[0], self._moments[-1]
        return motion_of(last.shape, first.shape, last.time - first.time)

    def _stature(self) -> float:
        """A head that sinks over feet that stay is a bend, whatever the network makes of it."""
        heads, feet, heights = np.array(self._ends).T
        height = max(np.percentile(heights.real, 80), 1e-9)
        moved = (feet[-1] - feet) / height
        near = (abs(moved.real) < SAME_PLACE[0]) & (abs(moved.imag) < SAME_PLACE[1])
        drops = (self._head - heads.real) / height - DRIFT * np.arange(len(heads))[::-1]
        drops -= (abs(moved.imag) - FEET_JITTER).clip(0)
        return float(1 - (SINKING * (drops * near).max()).clip(0, LOWEST))
