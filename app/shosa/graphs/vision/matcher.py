"""Finds the path through a gallery that best explains the last seconds of silhouettes (Viterbi)."""

from collections import deque
from typing import NamedTuple

import numpy as np

from shosa.graphs.vision.gallery import LOOKS_A_SECOND, SIDES, STRIDE, Gallery
from shosa.graphs.vision.silhouettes import describe_mask
from shosa.motion.jit import Array, kernel

BUFFER, BATCH = 3 * LOOKS_A_SECOND, LOOKS_A_SECOND // 2  # looks that are kept, and decided at once
JUMP_WEIGHT = 3.0  # of a jump's cost, beside the distance between two looks
LEAP = 12.0  # the cost of going to any frame at all, which also bounds the states that are followed


class Sight(NamedTuple):
    picture: Array
    silhouette: Array | None = None
    state: int = -1  # of the gallery, that fits it best so far
    frames: tuple[int, ...] = ()  # of the graph, that have just been decided on
    countdown: float = 0.0  # s until a camera knows the empty room


class Matcher:
    """Each look costs the same, however long the performance."""

    def __init__(self, gallery: Gallery) -> None:
        self.gallery, self.best = gallery, -1  # the state that fits the latest look
        self._costs = np.zeros(len(gallery.looks), np.float32)
        self._origins: deque[Array] = deque()  # for each look: the state before each state
        self._before: Array | None = None
        self._missed = 0

    def see(self, mask: Array | None) -> list[int]:
        """Take the next look, or None if nobody is in it. Returns the frames now decided on."""
        if mask is None:
            self._before, self._missed = None, self._missed + 1
            return self.finish() if self._missed == BATCH else []
        gallery, now = self.gallery, describe_mask(mask)
        before, self._before, self._missed = self._before, now, 0
        if before is None:
            return []
        look, costs = gallery.look(now, before), np.empty_like(self._costs)
        self._origins.append(np.empty(len(costs), np.int32))
        _go_on(self._costs, max(self.best, 0), *gallery.ways, costs, self._origins[-1])
        costs += np.sqrt(np.maximum(gallery.squares - 2 * (gallery.looks @ look) + look @ look, 0))
        self.best = int(costs.argmin())
        self._costs = costs - costs[self.best]
        return self._decide(BATCH) if len(self._origins) == BUFFER else []

    def finish(self) -> list[int]:
        """Decide on all that is in the buffer, and begin afresh."""
        frames = self._decide(len(self._origins))
        self._costs, self.best = np.zeros_like(self._costs), -1
        return frames

    def _decide(self, looks: int) -> list[int]:
        states = [self.best]
        for origins in reversed(self._origins):
            states.append(origins[states[-1]])
        for _ in range(looks):
            self._origins.popleft()
        nodes = self.gallery.nodes[np.array(states[-2::-1][:looks], int) // SIDES]
        return list((nodes[:, None] + np.arange(1 - STRIDE, 1)).ravel().tolist())


@kernel
def _go_on(
    costs: Array,
    best: int,
    starts: Array,
    targets: Array,
    sides: Array,
    penalties: Array,
    out: Array,
    origins: Array,
) -> None:
    for state in range(len(costs)):
        out[state], origins[state] = LEAP, best
    for state in range(len(costs)):
        if costs[state] < LEAP:
            node, side = state // SIDES, state % SIDES
            for way in range(starts[node], starts[node + 1]):
                target = targets[way] * SIDES + (side + sides[way]) % SIDES
                cost = costs[state] + JUMP_WEIGHT * penalties[way]
                if cost < out[target]:
                    out[target], origins[target] = cost, state
