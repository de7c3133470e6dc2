"""Finds the path through a gallery that best explains the last seconds of a person (Viterbi)."""

import itertools
from collections import deque
from typing import NamedTuple

import numpy as np

from shosa.graphs.vision.gallery import LOOKS_A_SECOND, SIDES, STRIDE, TREND, Gallery
from shosa.graphs.vision.history import History
from shosa.graphs.vision.kinds import DELAY, Judge
from shosa.graphs.vision.looks import GONE, Look, Person
from shosa.motion.jit import Array, kernel

BUFFER, BATCH = 3 * LOOKS_A_SECOND, LOOKS_A_SECOND // 2  # looks that are kept, and decided at once
FEWEST = 4  # looks; a shorter glimpse is as likely to be of something else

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
        self.gallery, self.best = gallery, -1  # the state that fits the look DELAY ago
        self._costs = np.zeros(gallery.states, np.float32)
        self._origins: deque[Array] = deque()  # for each look: the state before each state
        self._history, self._judge = History(), Judge()
        # Looks wait, with their times, until what follows them is known.
        self._waiting: deque[tuple[Person | None, float]] = deque([(None, 0.0)] * DELAY)
        self._nearest: Person | None = None  # who stands in for a look with nobody
        self._decided, self._missed = -DELAY, 0  # looks in all; and in a row with nobody
        starts, targets, sides, penalties = gallery.ways
        self._ways = starts, targets, sides, JUMP * (penalties > 0) + JUMP_WEIGHT * penalties

    def see(self, person: Person | None, time: float) -> Stretch:
        """Take the next look, at a picture of that time."""
        if not self._follow(person, time):
            stretch = self._decide(len(self._origins))
            self.best, self._decided = -1, self._decided + 1
            return stretch
        return self._decide(BATCH if len(self._origins) + DELAY >= BUFFER else 0)

    def finish(self) -> Stretch:
        """Decide on all that is left, at the end of a video."""
        for _ in range(DELAY):
            if not self._follow(None, 0.0):
                if self.best >= 0:
                    break
                self._decided += 1
        return self._decide(len(self._origins))

    def _follow(self, latest: Person | None, time: float) -> bool:
        """Returns whether the path takes in the oldest look that waits.

        It begins a little before someone is found, and goes on while they are briefly missed.
        """
        change = latest.change if latest and latest.is_whole else None
        chances = self._judge.see(change)
        self._waiting.append((latest if change else None, time))
        soon, then = self._waiting[TREND]
        if soon and soon.change:
            self._history.add(soon, soon.change.course, then)
        coming = [each for each, _ in itertools.islice(self._waiting, TREND + 1) if each]
        person, _ = self._waiting.popleft()
        self._missed = 0 if coming else self._missed + 1
        if self._missed >= GONE or (self.best < 0 and len(coming) < FEWEST):
            return False
        self._nearest = coming[0] if coming else self._nearest
        assert self._nearest
        self._advance(self._history.look(self._nearest, is_guess=not person), chances)
        return True

    def _advance(self, look: Look, chances: Array) -> None:
        costs = np.zeros_like(self._costs)
        self._origins.append(np.full(len(costs), max(self.best, 0), np.int32))
        if self.best >= 0:
            costs += LEAP + LEAP_WEIGHT * self.gallery.gaps(self.best)
            _go_on(self._costs, BEAM, *self._ways, costs, self._origins[-1])
        costs += self.gallery.distances(look, chances)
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
        start = self._decided * STRIDE + 1 - STRIDE  # a node comes at the time of its look
        self._decided += looks
        return Stretch(max(start, 0), tuple(frames[max(-start, 0) :].tolist()))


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
