"""Finds a time for every sync point of a block.

The constraints come first. Within them each behaviour keeps its own pace as nearly as it can, and
all happens as early as it may.
"""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from shosa.bml.model import BLOCK, Constraint, Ref
from shosa.bml.network import Network

Point = tuple[str, str]  # a behaviour, and one of its sync points
Times = dict[Point, float]  # s from the block's start

ORIGIN = (BLOCK, "start")
SLOWEST = 1.25  # times its own length that a move takes, before a hold takes up the rest


class Pace(NamedTuple):
    """How one behaviour runs when nothing constrains it."""

    points: tuple[str, ...]
    times: tuple[float, ...]  # s from its start
    quickest: float = 1.0  # the share of its time that a move needs
    holds: tuple[int, ...] = ()  # the gaps that may take any time, the likeliest first
    given: frozenset[str] = frozenset()

    @property
    def rigid(self) -> bool:
        return self.quickest == 1 and not self.holds

    def moving(self, first: int, last: int) -> float:
        """The time between two of its points, less the holds."""
        gaps = (k for k in range(first, last) if k not in self.holds)
        return sum(self.times[k + 1] - self.times[k] for k in gaps)


class Miss(NamedTuple):
    """A constraint that could not be met."""

    constraint: Constraint
    cause: str


def schedule(
    paces: Mapping[str, Pace],
    constraints: Sequence[Constraint],
    *,
    settled: Times | None = None,
    now: float = 0.0,
) -> tuple[Times, list[Miss]]:
    """A constraint that cannot be met is met as nearly as can be, and reported.

    Required constraints are placed first, then those on what cannot give way, such as speech.
    For a block under way, the `settled` points stay where they are, and no other is before `now`.
    """
    settled = settled or {}
    named = {ref[:2] for each in constraints for ref in (each.earlier, each.later)} | set(settled)
    anchors = {name: _anchors(name, pace, named) for name, pace in paces.items()}
    points = [ORIGIN, *((n, paces[n].points[k]) for n, own in anchors.items() for k in own)]
    node = {point: index for index, point in enumerate(points)}
    network = Network(len(points))
    gaps = [
        (pace, first, last, node[name, pace.points[first]], node[name, pace.points[last]])
        for name, pace in paces.items()
        for first, last in itertools.pairwise(anchors[name])
    ]
    for point, time in settled.items():
        network.bound(0, node[point], time, time)
    for point in points[1:] if now else ():
        network.bound(0, node[point], 0.0 if point in settled else now, math.inf)
    for pace, first, last, a, b in gaps:
        least = pace.quickest * pace.moving(first, last)
        network.bound(a, b, least, least if pace.rigid else math.inf)

    def priority(each: Constraint) -> tuple[bool, bool]:
        gives = (ref.behaviour != BLOCK and not paces[ref.behaviour].rigid for ref in each[:2])
        return not each.required, any(gives)

    misses = []
    for constraint in sorted(constraints, key=priority):
        earlier, later, exact, *_ = constraint
        a, b, least = node[earlier[:2]], node[later[:2]], earlier.offset - later.offset
        most = least if exact else math.inf
        if chain := network.conflict(a, b, least, most):
            low, high = network.gap(a, b)
            involved = (points[k][0] for k in chain)
            cause = _impossible(earlier, later, involved, max(least - high, low - most))
            misses.append(Miss(constraint, cause))
        network.bound(a, b, least, most)

    for pace, first, last, a, b in gaps:
        if {pace.points[first], pace.points[last]} <= pace.given:
            network.bound(a, b, pace.moving(first, last), math.inf)
        else:
            own = pace.times[last] - pace.times[first]
            network.bound(a, b, own, own)
    earliest = network.earliest()
    times: Times = {}
    for name, pace in paces.items():
        known = {k: float(earliest[node[name, pace.points[k]]]) for k in anchors[name]}
        times |= {(name, pace.points[k]): time for k, time in enumerate(_between(pace, known))}
    return times | settled, misses


def _anchors(name: str, pace: Pace, named: set[Point]) -> list[int]:
    """Its ends, and the points that something is said about."""
    ends = 0, len(pace.points) - 1
    return [k for k, point in enumerate(pace.points) if k in ends or (name, point) in named]


def _between(pace: Pace, known: dict[int, float]) -> list[float]:
    """Time to spare goes to a hold. Where time is short, all shrinks alike."""
    times = [known[0]]
    for first, last in itertools.pairwise(known):
        gaps, room = np.diff(pace.times[first : last + 1]), max(known[last] - known[first], 0.0)
        hold = next((k - first for k in pace.holds if first <= k < last), None)
        if hold is not None and (moves := gaps.sum() - gaps[hold]) <= room:
            spare = room / gaps.sum() if gaps.sum() else 1.0
            gaps *= min(max(spare, 1.0), SLOWEST) if moves and not gaps[hold] else 1.0
            gaps[hold] += room - gaps.sum()
        else:
            if hold is not None:
                gaps[hold] = 0.0
            gaps = gaps * room / gaps.sum() if gaps.sum() else gaps + room / len(gaps)
        inner = np.minimum(known[first] + np.cumsum(gaps.clip(min=0))[:-1], known[last])
        times += [*inner.tolist(), known[last]]
    return times


def _impossible(earlier: Ref, later: Ref, involved: Iterable[str], miss: float) -> str:
    names = list(dict.fromkeys([later.behaviour, earlier.behaviour, *involved]))
    what = "timing" if BLOCK in names or len(names) == 1 else "cycle"
    return (
        f"{_spelt(later)} cannot keep to {_spelt(earlier)}: it misses by {miss:.2f} s. "
        f"The {what} involves {', '.join(name for name in names if name != BLOCK) or 'no others'}"
    )


def _spelt(ref: Ref) -> str:
    if ref[:2] == ORIGIN:
        return f"{ref.offset:g} s"
    return f"{ref.behaviour}:{ref.point}" + (f"{ref.offset:+g}" if ref.offset else "")
