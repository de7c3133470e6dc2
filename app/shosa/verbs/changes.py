"""Changes what an agent performs without a jolt: note the motion, change it, splice the difference.

The pose is a closed form of time on either side of a change, so its derivatives are taken across
the instant itself. Past frames would lag, and would depend on the step size.
"""

import math

from shosa.anim import splice
from shosa.anim.splice import BULK
from shosa.motion.channels import COUNT, LEFT_ARM_PART, PART, PART_COUNT, RUNS
from shosa.motion.jit import Array, Record, jitable
from shosa.verbs import adverbs, crossfade, pacing, sampling
from shosa.verbs.state import GAPS, NEW, OLD, SHOWN, SPARE, VerbTable
from shosa.verbs.verb import STROKE

INSTANT = 2e-5  # s; rounding and truncation then each cost under 0.1 rad/s² of acceleration
ENTRIES = 9  # phases tried, from the start to the verb's latest entry
LOOK_AHEAD = 0.08  # s that a moving limb goes on before a splice can turn it
GATHERING = 0.3  # s in which a gesture that is joined part-way gets up to speed
LEAST_PATIENCE = 0.6  # of a large splice, that even a gesture joined at its start waits for
SPLICE_PATIENCE = 0.68  # of the wait that the transitions for comparison get
TEMPO_GAIN = 0.12  # log of a splice's tempo, for each unit of energy and of speed
MOST_HURRY = 0.5  # of its own time that a splice is given, to be over by a dictated stroke
ENERGY_AXIS = adverbs.ADVERBS.index("energy")


@jitable
def note_motion(
    performer: Record, plays: Array, joint: Record, table: VerbTable, rows: int
) -> None:
    """Put the gestures' value and derivatives in the scratch at `rows`: OLD or NEW.

    With OLD, also put those of the spliced result at SHOWN.
    """
    scratch = table.scratch
    for k in range(3):
        ahead = (k - 1) * INSTANT
        sampling.add_gestures(performer, plays, ahead, table, scratch[rows + k])
        if rows == OLD:
            for c in range(COUNT):
                scratch[SHOWN + k, c] = scratch[OLD + k, c]
            sampling.add_transitions(performer, plays, joint, ahead, table, scratch[SHOWN + k])
    for first in range(SHOWN if rows == OLD else NEW, rows + 1, 3):
        for c in range(COUNT):
            before, now, after = scratch[first, c], scratch[first + 1, c], scratch[first + 2, c]
            scratch[first, c] = now
            scratch[first + 1, c] = (after - before) / (2 * INSTANT)
            scratch[first + 2, c] = ((after - now) - (now - before)) / (INSTANT * INSTANT)


@jitable
def tempo(performer: Record) -> float:
    haste = performer.goals[ENERGY_AXIS] + performer.goals[adverbs.SPEED_AXIS]
    return math.exp(TEMPO_GAIN * (haste if haste < 0 else haste / 2))


@jitable
def splice_changes(performer: Record, plays: Array, joint: Record, table: VerbTable) -> None:
    """Splice each part on which NEW differs from OLD. The others carry on undisturbed."""
    changed, scratch, style = 0, table.scratch, performer.style
    for c in range(COUNT):
        jump = abs(scratch[NEW, c] - scratch[OLD, c])
        jump += abs(scratch[NEW + 1, c] - scratch[OLD + 1, c]) * 1e-2
        jump += abs(scratch[NEW + 2, c] - scratch[OLD + 2, c]) * 1e-6
        if jump > 1e-9:
            changed |= 1 << PART[c]
    for part in range(PART_COUNT):
        if changed & (1 << part):
            old, new = scratch[SHOWN : SHOWN + 3], scratch[NEW : NEW + 3]
            pace, fixed = tempo(performer), performer.fixed_seconds
            splice.begin(joint, part, performer.clock, style, pace, fixed, old, new)
            if style == splice.CROSSFADE:
                crossfade.begin(performer, plays, joint, part, table)


@jitable
def hurry(performer: Record, play: Record, joint: Record, table: VerbTable) -> None:
    """Have the splices that have just begun set off gently, and be over by this play's stroke."""
    until = pacing.until_phase(play, table.verbs[play.verb].marks[STROKE])
    until = splice.GRAIN * math.floor(until / splice.GRAIN + 0.5)
    for part in range(PART_COUNT):
        if joint.start[part] == performer.clock:
            seconds, joint.planned[part] = joint.seconds[part], 1
            joint.seconds[part] = min(
                seconds, max(until, MOST_HURRY * seconds, joint.braking[part])
            )


@jitable
def choose_entry(performer: Record, play: Record, table: VerbTable) -> None:
    """Enter a gesture where it is nearest to the limbs, so that raised hands do not drop first.

    SHOWN holds the motion so far, and NEW the gestures that go on beside this one.
    """
    verb, scratch = table.verbs[play.verb], table.scratch
    parts = verb.parts >> LEFT_ARM_PART << LEFT_ARM_PART or verb.parts  # the arms, if it has any
    sampling.weigh(performer, play.jitter, play.verb, 0.0, table)
    gaps = scratch[GAPS]  # squared, for each entry and part
    for entry in range(ENTRIES):
        for c in range(COUNT):
            own = scratch[SHOWN, c] - scratch[NEW, c]
            scratch[SPARE, c] = own + LOOK_AHEAD * (scratch[SHOWN + 1, c] - scratch[NEW + 1, c])
        phase = verb.entry * entry / (ENTRIES - 1)
        sampling.add_verb(performer, play.verb, phase, -1.0, 0.0, table, scratch[SPARE])
        for part in range(PART_COUNT):
            gaps[entry * PART_COUNT + part] = 0.0
        for run in range(len(RUNS)):
            squared = 0.0
            for c in range(RUNS[run, 1], RUNS[run, 2]):
                squared += BULK[c] * scratch[SPARE, c] * scratch[SPARE, c]
            gaps[entry * PART_COUNT + RUNS[run, 0]] += squared
    latest, widest = 0, 0.0
    for part in range(PART_COUNT):
        nearest = 0
        for entry in range(ENTRIES):
            if gaps[entry * PART_COUNT + part] < gaps[nearest * PART_COUNT + part] - 1e-4:
                nearest = entry
        if parts & (1 << part):
            latest = max(latest, nearest)
    for part in range(PART_COUNT):
        widest = max(widest, math.sqrt(gaps[latest * PART_COUNT + part]))
    skipped = latest / (ENTRIES - 1)
    play.phase = verb.entry * skipped
    if play.knot_count:  # it waits there until its time comes
        for knot in range(play.knot_count):
            play.knots[knot, 1] = max(play.knots[knot, 1], play.phase)
        return
    # The stroke waits for the limbs, by as much as they are far off and its preparation is skipped.
    fixed = performer.fixed_seconds
    wait = fixed if fixed > 0 else splice.seconds_for(widest)
    wait = wait * max(skipped, LEAST_PATIENCE) * min(widest, 1.0)
    if latest > 0:  # joined at full speed, it would leave the limbs behind to whip after it
        wait = max(wait, GATHERING)
    patience = SPLICE_PATIENCE if performer.style == splice.BEZIER or fixed > 0 else 1.0
    play.wait = patience * wait / tempo(performer) if wait > splice.UNLOADING else 0.0
