"""Samples verbs: weighs the examples, advances the phase through the time warp, and blends.

Times are given as `ahead` of the performer's clock, and nothing here changes any state.
"""

import math

from shosa.motion import channels, splines
from shosa.motion.jit import Array, Record, jitable, kernel
from shosa.motion.smooth import ease
from shosa.verbs import adverbs, pacing, splice, weights
from shosa.verbs.adverbs import SPEED_AXIS
from shosa.verbs.state import GESTURE_SLOTS, NO_VERB, QUERY, SHARES, WEIGHTS, Repertoire
from shosa.verbs.verb import END

MOST_LOG_RATE = 2.5  # a blend is never more than 12 times as fast or slow as the neutral example
NO_WEIGHT = 1e-13  # what rounding leaves of the other examples, at one example's own point
RUNGE_KUTTA = ((0.0, 1 / 6), (0.5, 1 / 3), (0.5, 1 / 3), (1.0, 1 / 6))  # (when, weight)


@jitable
def weigh(performer: Record, whim: Array, index: int, ahead: float, book: Repertoire) -> float:
    """Leave the examples' weights in the scratch, and return what `speed` adds to the log rate."""
    verb, space, query = book.verbs[index], book.spaces[index], book.scratch[QUERY]
    seconds = (performer.clock - performer.dials_set) + ahead
    decayed = adverbs.decay(seconds)
    speed = 0.0
    for axis in range(space.axis_count + 1):
        dial = verb.axes[axis] if axis < space.axis_count else SPEED_AXIS
        speed = adverbs.read_dial(performer.dials, dial, seconds, decayed)
        query[axis] = speed = speed + (whim[dial] if dial < len(whim) else 0.0)
    weights.weigh(space, query, book.scratch[WEIGHTS])
    return float(verb.speed_gain * speed)


@jitable
def phase_after(performer: Record, play: Record, ahead: float, book: Repertoire) -> float:
    """Integrate the phase's rate for up to a tick. Leaves the weights for that instant."""
    verb, blend = book.verbs[play.verb], book.scratch[WEIGHTS]
    if play.knot_count:
        weigh(performer, play.whim, play.verb, ahead, book)
        return pacing.phase_at(play, (performer.clock - play.began) + ahead)
    if abs(ahead) < 1e-12:
        weigh(performer, play.whim, play.verb, ahead, book)
        return float(play.phase)
    settled = performer.clock - performer.dials_set > adverbs.SETTLED
    total = rate = haste = 0.0
    for stage in range(4):
        when, weight = RUNGE_KUTTA[stage]
        if stage == 0 or (stage != 2 and not settled):
            haste = weigh(performer, play.whim, play.verb, when * ahead, book)
        phase = play.phase + when * ahead * rate
        first, shares = splines.basis(phase / verb.marks[END] * verb.spans, verb.spans)
        log_rate = haste
        for example in range(book.spaces[play.verb].examples):
            row = verb.first + example * (verb.spans + 4) + first
            for k in range(4):
                log_rate += blend[example] * shares[k] * book.log_rates[row + k]
        rate = 0.0 if play.held else math.exp(min(max(log_rate, -MOST_LOG_RATE), MOST_LOG_RATE))
        if play.wait > 0:
            rate *= ease((performer.clock - play.began) + when * ahead, 0.25 * play.wait, play.wait)
        total += weight * rate
    return float(play.phase + ahead * total)


@jitable
def add_verb(
    index: int, phase: float, gain: float, mean_gain: float, book: Repertoire, out: Array
) -> None:
    """Add `gain` times the pose at `phase`, and `mean_gain` times the mean pose, to `out`.

    The examples are blended by the weights in the scratch.
    """
    verb, controls = book.verbs[index], book.controls
    place = phase / verb.marks[END]
    first, shares = splines.basis((place % 1.0 if verb.loops else place) * verb.spans, verb.spans)
    low, high = verb.low, verb.high
    moved = out[low:high]
    for example in range(book.spaces[index].examples):
        weight, rows = book.scratch[WEIGHTS, example], verb.first + example * (verb.spans + 4)
        if abs(weight) < NO_WEIGHT:
            continue
        if gain != 0:
            at, w = rows + first, weight * gain
            p, q = controls[at][low:high], controls[at + 1][low:high]
            r, s = controls[at + 2][low:high], controls[at + 3][low:high]
            a, b, c, d = w * shares[0], w * shares[1], w * shares[2], w * shares[3]
            for k in range(len(moved)):
                moved[k] += a * p[k] + b * q[k] + c * r[k] + d * s[k]
        if mean_gain != 0:
            mean = controls[rows + verb.spans + 3][low:high]
            for k in range(len(moved)):
                moved[k] += weight * mean_gain * mean[k]


@jitable
def add_gestures(
    performer: Record, plays: Array, ahead: float, book: Repertoire, out: Array
) -> None:
    """Fill `out` with the sum of the running gestures."""
    for c in range(channels.COUNT):
        out[c] = 0.0
    for slot in range(GESTURE_SLOTS):
        play = plays[slot]
        if play.verb != NO_VERB:
            aims = out[channels.AIM[0]], out[channels.AIM[1]]
            phase = phase_after(performer, play, ahead, book)
            add_verb(play.verb, phase, 1.0, 0.0, book, out)
            for side in range(2):
                aim = out[channels.AIM[side]] - aims[side] if play.target[3] > 0 else 0.0
                out[channels.AIM[side]] = aims[side] + aim
                for k in range(4):
                    out[channels.TARGET[side] + k] += aim * play.target[k]


@kernel
def sample(
    performers: Array, plays: Array, splices: Array, time: float, book: Repertoire, out: Array
) -> None:
    """Fill `out` (agents, channels) with each agent's spliced gestures."""
    for row in range(len(performers)):
        performer = performers[row]
        if performer.present:
            ahead = time - performer.clock
            add_gestures(performer, plays[row], ahead, book, out[row])
            splice.apply(splices[row], performer.clock, ahead, out[row], book.scratch[SHARES])
