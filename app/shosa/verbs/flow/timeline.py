"""How much of a motion is keys, dynamics and constraint, from time to time."""

import numbers
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from shosa.errors import BadValueError
from shosa.motion.smooth import ease

SIMULATIONS = ("keys", "dynamics", "constraint")
KEYS, DYNAMICS, CONSTRAINT = range(len(SIMULATIONS))
MOST_ENTRIES = 100
LATEST = 120.0  # s
SLACK = 0.02  # by which typed weights may miss 1, as three thirds do

Weights = tuple[float, float, float]
Entry = tuple[float, float, float, float]  # a time, and the weights then
Timeline = tuple[Entry, ...]

PURE: tuple[Weights, ...] = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
ALL_KEYS: Timeline = ((0.0, *PURE[KEYS]),)


class Shaping(NamedTuple):
    """What can be changed of a keyed motion without touching its keys."""

    flow: Timeline = ALL_KEYS
    attack: float = 0.0  # from -1, gradual, to 1, sudden
    decay: float = 0.0


UNSHAPED = Shaping()


class FaultyEntry(BadValueError):
    def __init__(self, index: int, cause: str) -> None:
        super().__init__(f"entry {index + 1} of the flow: {cause}")
        self.index, self.cause = index, cause


def checked(rows: Iterable[Sequence[float]]) -> Timeline:
    """With each entry's weights adding up to 1. No entries means keys alone."""
    entries: list[Entry] = []
    for index, row in enumerate(rows):
        if index == MOST_ENTRIES:
            raise FaultyEntry(index, f"the limit is {MOST_ENTRIES} entries")
        try:
            time, *weights = (float(each) for each in row if isinstance(each, numbers.Real))
            whole = len(row) == 1 + len(weights) == 4
        except (TypeError, ValueError, OverflowError):
            whole = False
        if not whole:
            raise FaultyEntry(index, "give four numbers: [seconds, keys, dynamics, constraint]")
        if not (entries[-1][0] if entries else 0.0) <= time <= LATEST:
            raise FaultyEntry(index, f"times run from 0 to {LATEST:g} s, and never backward")
        total = sum(weights)
        if not (min(weights) >= 0 and abs(total - 1) <= SLACK):
            raise FaultyEntry(index, "the three weights must add up to 1, and none be negative")
        k, d, c = (each / total if abs(total - 1) > 1e-9 else each for each in weights)
        entries.append((time, k, d, c))
    return tuple(entries) or ALL_KEYS


def weights_at(timeline: Timeline, time: float) -> Weights:
    """Eased from entry to entry, and level outside them. At a jump, those after it."""
    before = after = timeline[0]
    for after in timeline:
        if after[0] > time:
            break
        before = after
    share = ease(time, before[0], after[0]) if after[0] > before[0] else 0.0
    k, d, c = (a + (b - a) * share for a, b in zip(before[1:], after[1:], strict=True))
    return k, d, c


def more(weights: Weights, which: int) -> Weights:
    """Half-way to all of it."""
    return _with(weights, which, (1 + weights[which]) / 2)


def less(weights: Weights, which: int) -> Weights:
    """Half-way to none of it."""
    return _with(weights, which, weights[which] / 2)


def _with(weights: Weights, which: int, value: float) -> Weights:
    """The others share the change as they stand to each other, or evenly if both are 0."""
    others = sum(weights) - weights[which]
    k, d, c = (
        value if index == which else (1 - value) * (weight / others if others > 1e-9 else 0.5)
        for index, weight in enumerate(weights)
    )
    return k, d, c


def as_toml(shaping: Shaping) -> str:
    rows = (
        f"  [{', '.join(f'{round(value, 4):g}' for value in each)}],\n" for each in shaping.flow
    )
    return (
        f"attack = {shaping.attack:.2f}\ndecay = {shaping.decay:.2f}\nflow = [\n{''.join(rows)}]\n"
    )
