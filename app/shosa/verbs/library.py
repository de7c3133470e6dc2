"""All the verbs of a stage, packed into the read-only arrays that kernels sample."""

import functools
from collections.abc import Iterable

import numpy as np

from shosa.errors import BadValueError, unknown
from shosa.motion import channels
from shosa.motion.jit import record_type, records
from shosa.paths import ASSETS
from shosa.verbs.adverbs import ADVERBS, FLOW, MOST_AXES
from shosa.verbs.files import read_verb
from shosa.verbs.verb import PHASES, Verb
from shosa.verbs.warp import speed_gain
from shosa.verbs.weights import MOST_VERB_AXES

LOOP_KINDS = ("stance", "breath", "sway", "walk")
STANCE, BREATH, SWAY, WALK = range(len(LOOP_KINDS))  # a library's first four verbs

AIMING = 1 << channels.PART_COUNT  # owned like a part, so a new target lowers the other arm
LOG_RATE = channels.COUNT  # a column after the channels, until the two are stored apart

VERB = record_type(
    first=np.int64,  # its first row in `controls`: each example has spans + 3, then their mean
    spans=np.int64,
    marks=(np.float64, len(PHASES)),
    entry=np.float64,
    loops=np.bool_,
    repeats=np.bool_,
    parts=np.int64,  # a bit for each of `channels.PARTS` that it owns, and AIMING
    speed_gain=np.float64,
    axes=(np.int64, MOST_VERB_AXES),  # the dial behind each of its axes
    low=np.int64,  # it moves no channel outside low to high
    high=np.int64,
)


class Library:
    """Never changed: `adding` gives a new one, in which every gesture and axis keeps its index."""

    def __init__(
        self, verbs: Iterable[Verb], gestures: dict[str, tuple[int, int]], axes: tuple[str, ...]
    ) -> None:
        self.verbs = tuple(verbs)
        self.gestures = gestures  # name -> its index, and its mirror image's if it is of one arm
        self.axes = tuple(dict.fromkeys([*axes, *(a for v in self.verbs for a in v.axes)]))
        self.table = records(len(self.verbs), VERB)
        self.spaces = np.concatenate([verb.space for verb in self.verbs]).view(
            self.verbs[0].space.dtype
        )
        blocks = [_control_rows(verb) for verb in self.verbs]
        rows = np.concatenate(blocks)
        self.controls, self.log_rates = rows[:, :LOG_RATE].copy(), rows[:, LOG_RATE].copy()
        first = 0
        for row, verb, block in zip(self.table, self.verbs, blocks, strict=True):
            row.first, row.spans, row.marks = first, verb.poses.shape[1] - 3, verb.marks
            row.loops, row.repeats = verb.kind != "gesture", verb.repeats
            row.parts = sum(1 << channels.PARTS.index(part) for part in verb.parts)
            row.parts |= AIMING if verb.aims else 0
            row.entry, row.speed_gain = verb.entry, speed_gain(verb)
            row.axes[: len(verb.axes)] = [self.axes.index(axis) for axis in verb.axes]
            if len(moved := np.flatnonzero(block[:, :LOG_RATE].any(axis=0))):
                row.low, row.high = moved[0], moved[-1] + 1
            first += len(block)

    def adding(self, verbs: Iterable[Verb], playing: Iterable[int] = ()) -> "Library":
        """A gesture takes over its name; a loop replaces the one of its kind.

        It takes the place of one that has lost its name, unless that is among those `playing`.
        """
        named = (index for both in self.gestures.values() for index in both)
        spare = sorted(set(range(len(LOOP_KINDS), len(self.verbs))) - {*named, *playing})
        known, gestures = list(self.verbs), dict(self.gestures)
        for verb in verbs:
            if len({*self.axes, *verb.axes}) > MOST_AXES:
                raise BadValueError(f"{verb.name!r} would take a stage past {MOST_AXES} adverbs")
            if verb.kind in LOOP_KINDS:
                known[LOOP_KINDS.index(verb.kind)] = verb
                continue
            one_armed = ("left-arm" in verb.parts) != ("right-arm" in verb.parts)
            places = []
            for each in [verb, verb.mirrored()] if one_armed else [verb]:
                places.append(spare.pop(0) if spare else len(known))
                known[places[-1] : places[-1] + 1] = [each]
            gestures[verb.name] = places[0], places[-1]
        return Library(known, gestures, self.axes)

    def gesture(self, name: str) -> Verb:
        if not isinstance(name, str) or name not in self.gestures:
            raise BadValueError(unknown("verb", name, self.gestures))
        return self.verbs[self.gestures[name][0]]


def _control_rows(verb: Verb) -> np.ndarray:
    points = np.concatenate([verb.poses, verb.log_rates[..., None]], axis=2, dtype=np.float32)
    mean = points[:, :-3].mean(axis=1, keepdims=True)
    return np.concatenate([points, mean], axis=1).reshape(-1, LOG_RATE + 1)


@functools.cache
def built_in() -> Library:
    verbs = [read_verb(path) for path in sorted((ASSETS / "verbs").glob("*.toml"))]
    loops: dict[str, Verb] = {verb.kind: verb for verb in verbs}
    gestures = [verb for verb in verbs if verb.kind == "gesture"]
    return Library([loops[kind] for kind in LOOP_KINDS], {}, (*ADVERBS, FLOW)).adding(gestures)
