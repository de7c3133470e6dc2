"""Samples verbs: weighs the examples, advances the phase through the time warp, and blends.

Times are given as `ahead` of the performer's clock, and nothing here changes what is performed.
"""

import math

from shosa.anim import splice
from shosa.motion import channels, splines
from shosa.motion.intrinsics import add_rows, prefetch, sum_rows
from shosa.motion.jit import Array, Record, jitable
from shosa.motion.smooth import ease
from shosa.verbs import adverbs, pacing, weights
from shosa.verbs.adverbs import SPEED_AXIS
from shosa.verbs.state import FADING_SLOT, GESTURE_SLOTS, NO_VERB, PACKED, QUERY, SPARE, VerbTable
from shosa.verbs.verb import END

Points = tuple[float, float, float, float]

MOST_LOG_RATE = 2.5  # a blend is never more than 12 times as fast or slow as the neutral example
NO_WEIGHT = 1e-13  # what rounding leaves of the other examples, at one example's own point
USUAL_EXAMPLES = 9
RUNGE_KUTTA = ((0.0, 1 / 6), (0.5, 1 / 3), (0.5, 1 / 3), (1.0, 1 / 6))  # (when, weight)


@jitable
def _weigh_anew(
    performer: Record,
    jitter: Array,
    verb: Record,
    space: Record,
    seconds: float,
    run: float,
    query: Array,
) -> None:
    kept, decayed, speed = performer.weights[verb.slot], adverbs.decay(seconds), 0.0
    for axis in range(space.axis_count + 1):
        parameter = verb.axes[axis] if axis < space.axis_count else SPEED_AXIS
        speed = adverbs.read_smoothed(performer.parameters, parameter, seconds, decayed)
        query[axis] = speed = speed + (jitter[parameter] if parameter < len(jitter) else 0.0)
    if verb.run_axis >= 0:
        query[verb.run_axis] = run
    weights.weigh(space, query, kept[1:])
    kept[0], performer.weighed[verb.slot] = verb.speed_gain * speed, decayed == 0
    for k in range(4 if verb.slot < GESTURE_SLOTS else 0):
        performer.kept_points[verb.slot, k] = -1


@jitable
def _rate(log_rate: float) -> float:
    return math.exp(min(max(log_rate, -MOST_LOG_RATE), MOST_LOG_RATE))


@jitable
def _log_rates(blend: Array, examples: int, controls: Array, first: int) -> Points:
    """Four control points of the log rate, from the `first` of all, blended by the weights."""
    a = b = c = d = blend[0]
    for example in range(examples):
        weight, at = blend[1 + example], first + example
        a, b = a + weight * controls[at], b + weight * controls[at + examples]
        c, d = c + weight * controls[at + 2 * examples], d + weight * controls[at + 3 * examples]
    return a, b, c, d


@jitable
def weigh(performer: Record, jitter: Array, index: int, ahead: float, table: VerbTable) -> None:
    """Store the `speed` adverb's offset to the log playback rate, and the examples' weights.

    For a steady verb, the rate itself takes the place of that offset.
    """
    verb, seconds = table.verbs[index], (performer.clock - performer.parameters_set) + ahead
    if not (performer.weighed[verb.slot] and seconds >= adverbs.SETTLED):
        space, blend = table.spaces[index], performer.weights[verb.slot]
        _weigh_anew(performer, jitter, verb, space, seconds, 0.0, table.scratch[QUERY])
        if verb.steady:
            blend[0] = _rate(_log_rates(blend, space.examples, table.controls, verb.first_rate)[0])


@jitable
def weigh_by_speed(
    performer: Record, jitter: Array, index: int, seconds: float, run: float, table: VerbTable
) -> None:
    """As `weigh`, so many `seconds` after the adverbs were set, with a walker's value of `run`."""
    verb, space = table.verbs[index], table.spaces[index]
    _weigh_anew(performer, jitter, verb, space, seconds, run, table.scratch[QUERY])


@jitable
def phase_after(performer: Record, play: Record, ahead: float, table: VerbTable) -> float:
    """Integrate the phase's rate for up to a tick. Leaves the weights for that instant."""
    verb = table.verbs[play.verb]
    blend = performer.weights[verb.slot]
    settled = performer.clock - performer.parameters_set > adverbs.SETTLED
    seconds, is_now = performer.clock - play.began, play.knot_count > 0 or abs(ahead) < 1e-12
    total = rate = 0.0
    known, points = -1, (0.0, 0.0, 0.0, 0.0)  # the span whose control points have been blended
    for stage in range(4):
        when, weight = RUNGE_KUTTA[stage]
        if stage == 0 or (stage != 2 and not settled):
            weigh(performer, play.jitter, play.verb, ahead if is_now else when * ahead, table)
            known = -1
        if is_now:
            return pacing.phase_at(play, seconds + ahead) if play.knot_count else play.phase
        if play.held or verb.steady:
            rate = 0.0 if play.held else blend[0]
        else:
            phase = play.phase + when * ahead * rate
            first, (a, b, c, d) = splines.basis(phase / verb.marks[END] * verb.spans, verb.spans)
            if first != known:
                known, examples = first, table.spaces[play.verb].examples
                at = verb.first_rate + first * examples
                points = _log_rates(blend, examples, table.controls, at)
            rate = _rate(a * points[0] + b * points[1] + c * points[2] + d * points[3])
        if play.wait > 0:
            rate *= ease(seconds + when * ahead, 0.25 * play.wait, play.wait)
        elif settled and verb.steady:
            return play.phase + ahead * rate
        total += weight * rate
    return play.phase + ahead * total


@jitable
def _scatter(verb: Record, packed: Array, out: Array) -> None:
    for k in range(verb.moves):
        out[verb.channels[k]] += packed[k]


@jitable
def add_verb(
    performer: Record,
    index: int,
    phase: float,
    gain: float,
    mean_gain: float,
    table: VerbTable,
    out: Array,
) -> None:
    """Add `gain` times the pose at `phase`, and `mean_gain` times the mean pose, to `out`.

    The examples are blended by the weights that `weigh` left.
    """
    verb, examples = table.verbs[index], table.spaces[index].examples
    blend, packed = performer.weights[verb.slot], table.scratch[PACKED][: verb.width]
    place, apart = phase / verb.marks[END], examples * verb.width
    first, (a, b, c, d) = splines.basis(
        (place - math.floor(place) if verb.loops else place) * verb.spans, verb.spans
    )
    for k in range(len(packed)):
        packed[k] = 0.0
    for example in range(examples):
        weight, own = blend[1 + example], verb.first + example * verb.width
        if abs(weight) < NO_WEIGHT:
            continue
        if gain != 0:
            w = weight * gain
            add_rows(
                packed, table.controls, own + first * apart, apart, (w * a, w * b, w * c, w * d)
            )
        if mean_gain != 0:
            add_rows(
                packed, table.controls, own + (verb.spans + 3) * apart, apart, (weight * mean_gain,)
            )
    _scatter(verb, packed, out)


@jitable
def _add_gesture(performer: Record, index: int, phase: float, table: VerbTable, out: Array) -> None:
    """As `add_verb`, but control points that have been blended by these weights are kept."""
    verb, examples = table.verbs[index], table.spaces[index].examples
    first, (a, b, c, d) = splines.basis(phase / verb.marks[END] * verb.spans, verb.spans)
    blend, kept = performer.weights[verb.slot][1 : 1 + examples], performer.blended[verb.slot]
    for point in range(first, first + 4):
        if performer.kept_points[verb.slot, point & 3] != point:
            performer.kept_points[verb.slot, point & 3] = point
            own = kept[(point & 3) * verb.width :][: verb.width]
            sum_rows(own, table.controls, verb.first + point * examples * verb.width, blend)
    shares, packed = table.scratch[QUERY][:4], table.scratch[PACKED][: verb.width]
    shares[first & 3], shares[(first + 1) & 3] = a, b
    shares[(first + 2) & 3], shares[(first + 3) & 3] = c, d
    sum_rows(packed, kept, 0, shares)
    _scatter(verb, packed, out)


@jitable
def _add_play(performer: Record, play: Record, ahead: float, table: VerbTable, out: Array) -> None:
    aims = out[channels.AIM[0]], out[channels.AIM[1]]
    phase = phase_after(performer, play, ahead, table)
    _add_gesture(performer, play.verb, phase, table, out)
    for side in range(2):
        aim = out[channels.AIM[side]] - aims[side] if play.target[3] > 0 else 0.0
        out[channels.AIM[side]] = aims[side] + aim
        for k in range(4):
            out[channels.TARGET[side] + k] += aim * play.target[k]


@jitable
def add_gestures(
    performer: Record, plays: Array, ahead: float, table: VerbTable, out: Array
) -> None:
    """Fill `out` with the sum of the running gestures."""
    for c in range(channels.COUNT):
        out[c] = 0.0
    for slot in range(GESTURE_SLOTS):
        if plays[slot].verb != NO_VERB:
            _add_play(performer, plays[slot], ahead, table, out)


@jitable
def add_fading(
    performer: Record,
    play: Record,
    part: int,
    gain: float,
    ahead: float,
    table: VerbTable,
    out: Array,
) -> None:
    """Add `gain` times one part of a gesture that is fading out.

    It shares its kept weights with the gesture that took its slot, so neither may trust them.
    """
    pose, slot = table.scratch[SPARE], table.verbs[play.verb].slot
    for c in range(channels.COUNT):
        pose[c] = 0.0
    performer.weighed[slot] = False
    _add_play(performer, play, ahead, table, pose)
    performer.weighed[slot] = False
    for c in range(channels.COUNT):
        if channels.PART[c] == part:
            out[c] += gain * pose[c]


@jitable
def add_transitions(
    performer: Record, plays: Array, joint: Record, ahead: float, table: VerbTable, out: Array
) -> None:
    """Take the running gestures in `out` through the transitions that are under way."""
    splice.apply(joint, performer.clock, ahead, out)
    for part in range(channels.PART_COUNT):
        if joint.style[part] == splice.CROSSFADE and plays[FADING_SLOT + part].verb != NO_VERB:
            left = 1 - ((performer.clock - joint.start[part]) + ahead) / joint.seconds[part]
            if left > 0:
                add_fading(performer, plays[FADING_SLOT + part], part, left, ahead, table, out)


@jitable
def prefetch_plays(performers: Array, plays: Array, row: int, first: int, end: int) -> None:
    """What `phase_after` reads, for some of one agent's slots."""
    prefetch(performers[row].weighed)
    for slot in range(first, end):
        prefetch(plays[row, slot].target[:1])
        kept = slot + (slot >= GESTURE_SLOTS)  # the stance has weights, and no play
        prefetch(performers[row].weights[kept][:USUAL_EXAMPLES])


@jitable
def prefetch_gestures(performer: Record, plays: Array, table: VerbTable) -> None:
    for slot in range(GESTURE_SLOTS):
        index = plays[slot].verb
        if index != NO_VERB:
            verb = table.verbs[index]
            apart = table.spaces[index].examples * verb.width
            first = verb.first + int(plays[slot].phase / verb.marks[END] * verb.spans) * apart
            prefetch(table.controls[first + 4 * apart : first + 5 * apart])
            prefetch(performer.blended[slot][: 4 * verb.width])
