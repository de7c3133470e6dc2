"""A time warp that is dictated: the phase passes through given knots, whatever the adverbs do.

Between knots it is a quintic with no acceleration at its ends, so it is C2. The rate at a knot is
the harmonic mean of the slopes beside it, which is at most twice either, so it never runs back.
"""

import functools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from shosa.motion.jit import Record, jitable
from shosa.verbs import warp
from shosa.verbs.state import MOST_KNOTS
from shosa.verbs.verb import END, HOLD, READY, RELAX, STROKE, Verb

LINGERING = 1.5  # times its own length that a stroke is drawn out to, before it stands still
CLOSEST = 0.01  # s between knots
MOST_STROKES = MOST_KNOTS // 2 - 1
# Shares of the way from a verb's stroke to its hold: where it has followed through, and settled.
FOLLOWED, SETTLED = 0.2, 0.48
UNHURRIED = 0.68  # of that time, which the way from there to the next stroke is given


class Manner(NamedTuple):
    """How one performance of a gesture differs from the usual."""

    hand: str = ""  # "left-arm" or "right-arm", for a gesture of one arm
    knots: tuple[tuple[float, float], ...] = ()  # s from its start, and the phase then
    laps: int = 0  # times that it goes back from its hold to its stroke
    jitter: tuple[float, ...] | float = 0.0  # added to the adverbs


def paced(verb: Verb, own: Sequence[float], times: Sequence[float]) -> Manner:
    """Reach BML's seven sync points at `times`. `own` are those of its phases, when left alone."""
    start, ready, stroke_start, stroke, stroke_end, relax, end = times
    marks, cycle, laps = verb.marks.tolist(), own[HOLD] - own[STROKE], 0
    if verb.repeats:
        stroke_end, laps = relax, max(round((relax - stroke) / cycle) - 1, 0)
    else:
        stroke_end = min(stroke_end, stroke + LINGERING * cycle)
    more = laps * (marks[HOLD] - marks[STROKE])
    falling = relax + (end - relax) * (own[RELAX] - own[HOLD]) / (own[END] - own[HOLD])
    knots = [(0.0, 0.0)]
    for time, phase in (
        (ready, marks[READY]),
        (stroke_start, marks[READY]),
        (stroke, marks[STROKE]),
        (stroke_end, marks[HOLD] + more),
        (relax, marks[HOLD] + more),
        (falling, marks[RELAX] + more),
        (end, marks[END] + more),
    ):
        soonest = knots[-1][0] + CLOSEST
        if phase > knots[-1][1] or time - start > soonest:
            knots.append((max(time - start, soonest), phase))
    return Manner(knots=tuple(knots), laps=laps)


def struck(
    verb: Verb, adverbs: Mapping[str, float], strokes: Sequence[float], until: float
) -> Manner:
    """Strike at each of up to MOST_STROKES times, and linger between them and `until` the end.

    The first is the verb's stroke and the second its hold. One that repeats goes round for more.
    """
    marks, own = verb.marks.tolist(), _own_times(verb, tuple(adverbs.items()))
    lap, seconds = marks[HOLD] - marks[STROKE], own[HOLD] - own[STROKE]
    strokes = strokes if verb.repeats else strokes[:2]
    knots, phase = [(0.0, 0.0)], marks[STROKE]
    wound, swing = marks[READY], own[STROKE] - own[READY]
    for time, following in zip(strokes, [*strokes[1:], until + seconds], strict=True):
        before = knots[-1][0]
        soonest = before + (0.15 if len(knots) > 1 else 0.55) * (time - before)
        knots.append((max(time - swing, soonest, before + CLOSEST), wound))
        follows = min(FOLLOWED * seconds, (following - time) / 4)
        knots.append((max(time + follows, knots[-1][0] + CLOSEST), phase + FOLLOWED * lap))
        wound, swing, phase = phase + SETTLED * lap, UNHURRIED * seconds, phase + lap
    knots.append((max(until, knots[-1][0] + swing), wound))
    return Manner(knots=tuple(knots), laps=max(len(strokes) - 2, 0))


@functools.lru_cache(maxsize=256)
def _own_times(verb: Verb, adverbs: tuple[tuple[str, float], ...]) -> list[float]:
    return warp.own_times(verb, dict(adverbs))


@jitable
def _slope(play: Record, piece: int) -> float:
    at = min(max(piece, 0), play.knot_count - 2)
    knots = play.knots
    return float((knots[at + 1, 1] - knots[at, 1]) / (knots[at + 1, 0] - knots[at, 0]))


@jitable
def _rate(play: Record, knot: int) -> float:
    before, after = _slope(play, knot - 1), _slope(play, knot)
    return 2 * before * after / (before + after + 1e-300)


@jitable
def phase_at(play: Record, seconds: float) -> float:
    """So long after the play began. Outside its knots it keeps its rate."""
    knots, piece = play.knots, 0
    while piece < play.knot_count - 2 and seconds >= knots[piece + 1, 0]:
        piece += 1
    span, slope = knots[piece + 1, 0] - knots[piece, 0], _slope(play, piece)
    u = min(max((seconds - knots[piece, 0]) / span, 0.0), 1.0)
    v = 1 - u
    bend = (_rate(play, piece) - slope) * u * v * v * v * (1 + 3 * u)
    bend -= (_rate(play, piece + 1) - slope) * v * u * u * u * (1 + 3 * v)
    return float(knots[piece, 1] + slope * (seconds - knots[piece, 0]) + span * bend)


@jitable
def until_phase(play: Record, phase: float) -> float:
    """Seconds from its start to the first knot at which it has reached this phase."""
    knot = 0
    while knot < play.knot_count - 1 and play.knots[knot, 1] < phase:
        knot += 1
    return float(play.knots[knot, 0])
