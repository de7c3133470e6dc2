"""Mixes three simulations of one motion by a time line of weights."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from shosa.motion.jit import Array
from shosa.verbs.flow import adm
from shosa.verbs.flow.adm import Path
from shosa.verbs.flow.timeline import KEYS, PURE, Entry, Timeline, weights_at

INSTANT = 1e-6  # s, over which a velocity is taken
SAME = 1e-4  # a state this near to the keys' own is theirs


class State(NamedTuple):
    time: float
    place: Array  # (coordinates,)
    velocity: Array

    @classmethod
    def on(cls, path: Path, time: float) -> "State":
        before, now = path(np.array([time - INSTANT, time]))
        return cls(time, now, (now - before) / INSTANT)

    def is_on(self, path: Path) -> bool:
        own = State.on(path, self.time)
        return bool(np.abs(np.subtract(own[1:], self[1:])).max() < SAME)


class Simulation(Protocol):
    def start(self, state: State, until: float) -> Path:
        """How it goes on from this state."""


def mix(
    timeline: Timeline, simulations: Sequence[Simulation], first: State, last: float, times: Array
) -> Array:
    """(times, coordinates) the weighted sum. From the time `last`, keys take over for good.

    A simulation runs only while its weight is not zero, and starts from the mixed state. At a jump
    in the weights all start afresh, so the motion itself never jumps.
    """
    entries: list[Entry] = [(0.0, *timeline[0][1:]), *(e for e in timeline if e[0] <= last)]
    entries += [(last, *weights_at(timeline, last)), (last, *PURE[KEYS])]
    entries.append((max(float(times[-1]), last) + INSTANT, *PURE[KEYS]))
    mixed, state = np.zeros((len(times), len(first.place))), first
    running: dict[int, Path] = {}
    for index, ((start, *before), (end, *after)) in enumerate(pairwise(entries)):
        if end - start < 2 * INSTANT:
            running = running if np.allclose(before, after) else {}
            continue
        running = {
            which: running[which]
            if which in running and before[which]
            else simulation.start(state, _needed_until(entries[index + 1 :], which))
            for which, simulation in enumerate(simulations)
            if before[which] or after[which]
        }
        path = _blend(running, start, end, np.array(before), np.array(after))
        if (inside := (times >= start) & (times <= end + 2 * INSTANT)).any():
            mixed[inside] = path(times[inside])
        state = State.on(path, end)
    return mixed


def _needed_until(entries: list[Entry], which: int) -> float:
    return next((each[0] for each in entries if not each[1 + which]), entries[-1][0])


def _blend(paths: dict[int, Path], start: float, end: float, before: Array, after: Array) -> Path:
    def path(times: Array) -> Array:
        shares = adm.hermite((times - start) / (end - start), 0.0, 0.0)[:, None]
        weights = before + (after - before) * shares
        return np.asarray(sum(weights[:, [which]] * own(times) for which, own in paths.items()))

    return path
