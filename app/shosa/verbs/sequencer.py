"""Starts, holds, repeats and ends gestures.

Phases advance in fixed ticks, counted from an agent's last command, and a gesture holds or ends
only on those ticks. So what happens, and when, does not depend on the size of the stage's steps.
"""

from shosa.anim import splice
from shosa.anim.splice import CROSSFADE
from shosa.motion.intrinsics import prefetch
from shosa.motion.jit import Array, Record, frame_kernel, jitable
from shosa.verbs import adverbs, changes, crossfade, noise, sampling
from shosa.verbs.state import (
    DROPPED,
    GESTURE_SLOTS,
    GOES_ON,
    NEW,
    NO_ORDER,
    NO_VERB,
    OLD,
    PLAY_REQUEST,
    RELAXES,
    REQUEST_SLOT,
    RUNNING_SLOTS,
    SAMPLE,
    SET_GOALS,
    VerbTable,
)
from shosa.verbs.verb import END, HOLD, STROKE

TICK = 1 / 60  # s
JITTER = 0.09  # the most that one performance's adverbs stray, at the usual amount of idle motion
JITTER_LANE = 100


@jitable
def _due(plays: Array, verbs: Array) -> bool:
    """Whether a gesture has reached a point at which it holds, repeats or ends."""
    for slot in range(GESTURE_SLOTS):
        play = plays[slot]
        if play.verb != NO_VERB:
            turns = (play.holds and not play.held) or play.laps > 0
            if play.phase >= verbs[play.verb].marks[HOLD if turns else END]:
                return True
    return False


@jitable
def _follow_marks(
    performer: Record, plays: Array, verbs: Array, row: int, endings: Array, count: int
) -> int:
    """Hold, repeat or end the gestures that are due. Return the new `count` of `endings`."""
    for slot in range(GESTURE_SLOTS):
        play = plays[slot]
        if play.verb == NO_VERB or play.phase < verbs[play.verb].marks[HOLD]:
            continue
        verb = verbs[play.verb]
        lap = verb.marks[HOLD] - verb.marks[STROKE]
        if play.laps > 0:
            play.laps -= 1
            play.phase -= lap
            for knot in range(play.knot_count):
                play.knots[knot, 1] -= lap
        elif play.holds and verb.repeats:
            play.phase -= lap
        elif play.holds:
            play.phase, play.held = verb.marks[HOLD], True
        elif play.phase >= verb.marks[END]:
            ending, play.verb = endings[count], NO_VERB
            ending.row, ending.action, ending.time = row, play.action, performer.clock
            count += 1
    return count


@jitable
def _meet_fates(plays: Array, verbs: Array) -> None:
    for slot in range(GESTURE_SLOTS):
        play = plays[slot]
        if play.fate == DROPPED:
            play.verb = NO_VERB
        elif play.fate == RELAXES:
            play.holds = play.held = False
            play.phase = max(play.phase, verbs[play.verb].marks[HOLD])
            play.knot_count = play.laps = 0
        play.fate = GOES_ON


@jitable
def _start(performer: Record, plays: Array, table: VerbTable) -> None:
    slot = table.verbs[plays[REQUEST_SLOT].verb].slot
    plays[slot], performer.weighed[slot] = plays[REQUEST_SLOT], False
    play = plays[slot]
    play.began, play.held = performer.clock, False
    performer.played += 1
    for axis in range(len(play.jitter)):
        luck = noise.draw(performer.seed, JITTER_LANE + axis, performer.played)
        play.jitter[axis] += JITTER * luck * min(performer.goals[adverbs.IDLE_PARAMETER], 1.0)
    changes.choose_entry(performer, play, table)


@jitable
def _advance(
    performer: Record,
    plays: Array,
    joint: Record,
    time: float,
    table: VerbTable,
    asked: int,
    row: int,
    endings: Array,
    count: int,
) -> int:
    """Bring one agent up to `time`, and carry out an order. Return the new `count` of `endings`."""
    while True:
        order, ahead = NO_ORDER, TICK
        if performer.clock + TICK > time + 1e-9:
            order, ahead = asked, time - performer.clock
            if order == NO_ORDER:
                return count
            asked = NO_ORDER
        for slot in range(RUNNING_SLOTS):
            play = plays[slot]
            if play.verb != NO_VERB:
                play.phase = sampling.phase_after(performer, play, ahead, table)
                verb = table.verbs[play.verb]
                if verb.loops and play.phase >= verb.marks[END]:
                    play.phase %= verb.marks[END]
        crossfade.advance(performer, plays, joint, ahead, table)
        performer.clock += ahead

        if order == SET_GOALS:
            seconds = performer.clock - performer.parameters_set
            adverbs.set_goals(performer.parameters, seconds, performer.goals)
            performer.parameters_set = performer.clock
            for slot in range(len(performer.weighed)):
                performer.weighed[slot] = False
            continue
        if order == NO_ORDER and not _due(plays, table.verbs):
            continue

        if performer.style == CROSSFADE:
            crossfade.note_former(plays, table.verbs)
        # One call for all three notes, which keeps the compiled code small.
        for stage in range(3):
            changes.note_motion(performer, plays, joint, table, OLD if stage == 0 else NEW)
            if stage == 0 and order == NO_ORDER:
                count = _follow_marks(performer, plays, table.verbs, row, endings, count)
            elif stage == 0:
                _meet_fates(plays, table.verbs)
            elif stage == 1 and order == PLAY_REQUEST:
                _start(performer, plays, table)
            else:
                break
        changes.splice_changes(performer, plays, joint, table)
        if order == PLAY_REQUEST and plays[REQUEST_SLOT].knot_count:
            changes.hurry(performer, plays[REQUEST_SLOT], joint, table)


@frame_kernel
def perform(
    performers: Array,
    all_plays: Array,
    splices: Array,
    out: Array,
    table: VerbTable,
    endings: Array,
    time: float,
    first: int,
    end: int,
    order: int,
) -> int:
    """Bring some rows up to `time`, and have each carry out an `order`.

    SAMPLE fills their rows of `out` (agents, channels) with their spliced gestures. Return how many
    `endings` it has written.
    """
    count, asked = 0, NO_ORDER if order == SAMPLE else order
    for row in range(first, end):
        performer, plays, joint = performers[row], all_plays[row], splices[row]
        if row + 2 < end:
            sampling.prefetch_plays(performers, all_plays, row + 2, 0, RUNNING_SLOTS)
            prefetch(splices[row + 2].start)
            prefetch(splices[row + 2].style)
            if order == SAMPLE:
                splice.prefetch_running(splices[row + 1], time)
                sampling.prefetch_gestures(performers[row + 1], all_plays[row + 1], table)
        if performer.present:
            count = _advance(performer, plays, joint, time, table, asked, row, endings, count)
            if order == SAMPLE:
                ahead = time - performer.clock
                sampling.add_gestures(performer, plays, ahead, table, out[row])
                sampling.add_transitions(performer, plays, joint, ahead, table, out[row])
    return count
