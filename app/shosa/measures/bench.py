"""What a stage's step costs, in time beside a peer's and in memory."""

import gc
import math
import sys
import time
import tracemalloc
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from shosa.stage.stage import Stage

DT = 1 / 60  # s
CYCLE = 90  # frames in which each agent gets one new goal and one interruption
SPACING, RANGE = 4.0, 1.5  # m between the agents' homes, and from a home to its goals
PEER_POSES = 600  # at least, in one timing of the peer
WARM_CYCLES, MEMORY_CYCLES = 3, 2
INTERRUPTIONS = 300


class Peer(Protocol):
    def run(self, frames: int, dt: float) -> None: ...


class Cost(NamedTuple):
    """Seconds of the processor's time, for one agent and one step."""

    agents: int
    ours: float
    peers: float
    ratio: float  # the median of the rounds' own


class Memory(NamedTuple):
    passing: int  # bytes that the greediest frame holds at once
    kept: float  # bytes a frame that are not given back


class Workload:
    """Agents on an open floor who walk to changing goals while their gestures are interrupted."""

    def __init__(self, count: int) -> None:
        self.stage, self._luck = Stage("floor"), np.random.default_rng(0)
        side = math.ceil(math.sqrt(count))
        self._homes = [(SPACING * (at % side), SPACING * (at // side)) for at in range(count)]
        self._agents = [self.stage.add_agent(str(at), at=xz) for at, xz in enumerate(self._homes)]
        self._verbs = self.stage.gestures

    def cycle(self) -> None:
        for frame in range(CYCLE):
            self.frame(frame)

    def frame(self, number: int) -> None:
        for at in range(number % CYCLE, len(self._agents), CYCLE):
            (x, z), (a, b, c) = self._homes[at], self._luck.random(3).tolist()
            self._agents[at].go_to(x + RANGE * (2 * a - 1), z + RANGE * (2 * b - 1))
            self._agents[at].play(self._verbs[int(c * len(self._verbs))])
        self.stage.step(DT)

    def interruptions(self) -> list[float]:
        """The seconds that each of many `play`s takes, a third of a second into another."""
        seconds = []
        for count in range(INTERRUPTIONS):
            self.stage.step(1 / 3)
            verb = self._verbs[count % len(self._verbs)]
            began = time.perf_counter()
            self._agents[0].play(verb)
            seconds.append(time.perf_counter() - began)
        return seconds

    def memory(self) -> Memory:
        """Of Python and numpy. Kernels cannot allocate."""
        tracemalloc.start()
        try:
            self.cycle()  # so that what is only replaced has been counted
            start, passing = _bytes_held(), 0
            for frame in range(MEMORY_CYCLES * CYCLE):
                tracemalloc.reset_peak()
                before = tracemalloc.get_traced_memory()[0]
                self.frame(frame)
                passing = max(passing, tracemalloc.get_traced_memory()[1] - before)
            return Memory(passing, (_bytes_held() - start) / (frame + 1))
        finally:
            tracemalloc.stop()


def _bytes_held() -> int:
    """Without Python's own cache of attribute names, which is bounded but fills unevenly."""
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
    gc.collect()
    return tracemalloc.get_traced_memory()[0]


def compare(
    counts: list[int],
    rounds: int,
    peer_of: Callable[[int], Peer],
    tell: Callable[[str, float], None],
) -> list[Cost]:
    """Each round times everything in turn, so that the machine's ups and downs hit all alike."""
    tell("Setting up", 0.0)
    sides = [(count, Workload(count), peer_of(count)) for count in counts]
    for _, ours, peer in sides:
        peer.run(1, DT)
        for _ in range(WARM_CYCLES):
            ours.cycle()
    seconds = np.zeros((len(sides), rounds, 2))
    for turn in range(rounds):
        tell("Timing", turn / rounds)
        for at, (count, ours, peer) in enumerate(sides):
            frames, began = math.ceil(PEER_POSES / count), time.process_time()
            for _ in range(cycles := math.ceil(frames / CYCLE)):
                ours.cycle()
            between = time.process_time()
            peer.run(frames, DT)
            own, peers = (
                (between - began) / (cycles * CYCLE),
                (time.process_time() - between) / frames,
            )
            seconds[at, turn] = own / count, peers / count
    return [
        Cost(count, *np.median([*own.T, own[:, 0] / own[:, 1]], axis=1).tolist())
        for count, own in zip(counts, seconds, strict=True)
    ]
