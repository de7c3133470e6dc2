"""Finds the path through a gallery that best explains the last seconds of a person (Viterbi)."""

from collections import deque
from typing import NamedTuple

import numpy as np

from shosa.graphs.vision.gallery import LOOKS_A_SECOND, SIDES, STRIDE, Gallery
from shosa.graphs.vision.history import History
from shosa.graphs.vision.looks import GONE, Look, Person
from shosa.motion.jit import Array, kernel

BUFFER, BATCH = 3 * LOOKS_A_SECOND, LOOKS_A_SECOND // 2  # looks that are kept, and decided at once
FEWEST = 4  # looks; a shorter glimpse is as likely to be of something else
LONGEST_WAIT, LEAD_IN = 10, 4  # looks: for a new person's motion; and before they were found

# Costs, beside the distance between two looks. Splices that pile up make a body bob and sag.
JUMP, JUMP_WEIGHT = 1.0, 1.2  # of any of the graph's jumps, and of its own penalty
LEAP, LEAP_WEIGHT = 3.0, 9.0  # of going to any frame at all, and of each metre between the two
BEAM = 7.0  # beyond which a state is not followed


class Stretch(NamedTuple):
    """Part of the path, that has been decided on."""

    start: int = 0  # frames from the beginning of the performance
    frames: tuple[int, ...] = ()  # of the graph


class Sight(NamedTuple):
    picture: Array
    person: Person | None = None
    state: int = -1  # of the gallery, that fits them best so far
    decided: Stretch = Stretch()


class Matcher:
    """Each look costs the same, however long the performance."""

    def __init__(self, gallery: Gallery) -> None:
        self.gallery, self.best = gallery, -1  # the state that fits the latest look
        self._costs = np.zeros(gallery.states, np.float32)
        self._origins: deque[Array] = deque()  # for each look: the state before each state
        self._history, self._guess = History(), Look([], (), 1.0)  # for looks with nobody
        self._waiting: list[Person | None] = []  # until their motion is known
        self._looks, self._decided = 0, 0  # how many there have been; and up to which
        self._missed = 0  # looks in a row with nobody
        starts, targets, sides, penalties = gallery.ways
        self._ways = starts, targets, sides, JUMP * (penalties > 0) + JUMP_WEIGHT * penalties

    def see(self, person: Person | None, time: float) -> Stretch:
        """Take the next look, at a picture of that time.

        Where someone is missed only briefly, the path goes on through the gap.
        """
        self._looks += 1
        if person and person.is_whole:
            if person.is_new:
                self._history = History()
            self._history.add(person, time)
            self._missed = 0
        else:
            person, self._missed = None, self._missed + 1
        if person or self._waiting or self.best >= 0:
            self._waiting.append(person)
        if self._missed >= GONE:
            return self.finish()
        if self._history.is_full or len(self._waiting) >= LONGEST_WAIT:
            self._catch_up()
        return self._decide(BATCH if len(self._origins) + len(self._waiting) >= BUFFER else 0)

    def finish(self) -> Stretch:
        """Decide on all that is in the buffer, and begin afresh."""
        if self.best >= 0 or sum(map(bool, self._waiting)) >= FEWEST:
            self._catch_up()
        stretch = self._decide(len(self._origins))
        self._costs, self.best = np.zeros_like(self._costs), -1
        self._history, self._waiting = History(), []
        return stretch

    def _catch_up(self) -> None:
        """The path of someone who travels begins before they are found, on their way in."""
        if self.best < 0:
            if not self._history.has_motion:
                self._waiting = self._waiting[-1:] if self._waiting[-1] else []
                return
            found = self._looks - len(self._waiting)
            self._decided = max(self._decided, found - LEAD_IN * self._history.is_travelling)
            self._guess = self._history.guess(next(filter(None, self._waiting)))
            self._waiting[:0] = [None] * (found - self._decided)
        for person in self._waiting:
            if person and self._history.has_motion:
                self._advance(self._history.look(person))
                self._guess = self._history.guess(person)
            else:
                self._advance(self._guess)
        self._waiting = []

    def _advance(self, look: Look) -> None:
        costs = np.zeros_like(self._costs)
        self._origins.append(np.full(len(costs), max(self.best, 0), np.int32))
        if self.best >= 0:
            costs += LEAP + LEAP_WEIGHT * self.gallery.gaps(self.best)
            _go_on(self._costs, BEAM, *self._ways, costs, self._origins[-1])
        costs += self.gallery.distances(look)
        self.best = int(costs.argmin())
        self._costs = costs - costs[self.best]

    def _decide(self, looks: int) -> Stretch:
        states = [self.best]
        for origins in reversed(self._origins):
            states.append(origins[states[-1]])
        for _ in range(looks):
            self._origins.popleft()
        nodes = self.gallery.nodes[np.array(states[-2::-1][:looks], int) // SIDES]
        frames = (nodes[:, None] + np.arange(1 - STRIDE, 1)).ravel()
        start, self._decided = self._decided * STRIDE, self._decided + looks
        return Stretch(start, tuple(frames.tolist()))


@kernel
def _go_on(
    costs: Array,
    beam: float,
    starts: Array,
    targets: Array,
    sides: Array,
    penalties: Array,
    out: Array,
    origins: Array,
) -> None:
    for state in range(len(costs)):
        if costs[state] < beam:
            node, side = state // SIDES, state % SIDES
            for way in range(starts[node], starts[node + 1]):
                target = targets[way] * SIDES + (side + sides[way]) % SIDES
                cost = costs[state] + penalties[way]
                if cost < out[target]:
                    out[target], origins[target] = cost, state
