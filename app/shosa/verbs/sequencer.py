"""Starts, holds, queues and ends gestures.

Phases advance in fixed ticks, counted from an agent's last command, and a gesture's own cues fall
on those ticks. So what happens, and when, does not depend on the size of the stage's steps.
"""

from shosa.motion.jit import Array, Record, jitable, kernel
from shosa.verbs import adverbs, changes, noise, sampling
from shosa.verbs.state import (
    FINISHED,
    GESTURE_SLOTS,
    INTERRUPTED,
    NEW,
    NO_ORDER,
    NO_VERB,
    OLD,
    PLAY_LATER,
    PLAY_NOW,
    QUEUE_SLOT,
    REQUEST_SLOT,
    RUNNING_SLOTS,
    SET_GOALS,
    STARTED,
    STOP,
    VerbTable,
)
from shosa.verbs.verb import END, HOLD, STROKE

TICK = 1 / 60  # s
JITTER = 0.09  # the most that one performance's adverbs stray, at the usual amount of idle motion
JITTER_LANE = 100
ALL = -1


@jitable
def _tell(cues: Array, kind: int, performer: Record, play: Record) -> None:
    """Add a cue. The first row's `action` counts those that follow it; its `row` is the agent's."""
    cues[0].action += 1
    cue = cues[cues[0].action]
    cue.kind, cue.time, cue.row = kind, performer.clock, cues[0].row
    cue.verb, cue.action = play.verb, play.action


@jitable
def _due(performer: Record, plays: Array, verbs: Array) -> bool:
    """Whether a gesture has reached a point at which something changes."""
    running = False
    for slot in range(GESTURE_SLOTS):
        play = plays[slot]
        if play.verb != NO_VERB:
            marks = verbs[play.verb].marks
            turns = (play.holds and not play.held) or play.laps > 0
            if play.phase >= marks[HOLD if turns else END]:
                return True
            running |= play.phase < marks[HOLD]
    return bool(performer.queued > 0 and not running)


@jitable
def _follow_cues(performer: Record, plays: Array, verbs: Array, cues: Array) -> bool:
    """Hold, repeat or end the gestures that are due. Returns whether the queue's turn has come."""
    turn = performer.queued > 0
    for slot in range(GESTURE_SLOTS):
        play = plays[slot]
        if play.verb == NO_VERB:
            continue
        verb = verbs[play.verb]
        turn &= play.phase >= verb.marks[HOLD]
        if play.laps > 0 and play.phase >= verb.marks[HOLD]:
            play.laps -= 1
            play.phase -= verb.marks[HOLD] - verb.marks[STROKE]
            for knot in range(play.knot_count):
                play.knots[knot, 1] -= verb.marks[HOLD] - verb.marks[STROKE]
        elif play.holds and play.phase >= verb.marks[HOLD] and performer.queued == 0:
            if verb.repeats:
                play.phase -= verb.marks[HOLD] - verb.marks[STROKE]
            else:
                play.phase, play.held = verb.marks[HOLD], True
        elif play.phase >= verb.marks[HOLD]:
            play.holds = play.held = False
            if play.phase >= verb.marks[END]:
                _tell(cues, FINISHED, performer, play)
                play.verb = NO_VERB
    return bool(turn)


@jitable
def _clear(performer: Record, plays: Array, verbs: Array, order: int, cues: Array) -> None:
    """End what is in the way of the request, or everything for STOP."""
    parts = -1 if order == STOP else verbs[plays[REQUEST_SLOT].verb].parts
    barged = order == STOP
    for slot in range(GESTURE_SLOTS):
        play = plays[slot]
        if play.verb == NO_VERB or not verbs[play.verb].parts & parts:
            continue
        marks = verbs[play.verb].marks
        if order == STOP and play.phase >= marks[STROKE if play.holds else HOLD]:
            # Its stroke is made, so it relaxes in its own way.
            play.holds = play.held = False
            play.phase, play.knot_count, play.laps = max(play.phase, marks[HOLD]), 0, 0
        else:
            done = order == PLAY_LATER or (play.knot_count > 0 and play.phase >= marks[HOLD])
            _tell(cues, FINISHED if done else INTERRUPTED, performer, play)
            play.verb = NO_VERB
            barged |= order == PLAY_NOW
    if barged:
        for place in range(performer.queued):
            _tell(cues, INTERRUPTED, performer, plays[QUEUE_SLOT + place])
        performer.queued = 0


@jitable
def _start(performer: Record, plays: Array, table: VerbTable, cues: Array) -> None:
    slot = table.verbs[plays[REQUEST_SLOT].verb].slot
    plays[slot], performer.weighed[slot] = plays[REQUEST_SLOT], False
    play = plays[slot]
    play.began, play.held = performer.clock, False
    performer.played += 1
    for axis in range(len(play.jitter)):
        luck = noise.draw(performer.seed, JITTER_LANE + axis, performer.played)
        play.jitter[axis] += JITTER * luck * min(performer.goals[adverbs.IDLE_PARAMETER], 1.0)
    changes.choose_entry(performer, play, table)
    _tell(cues, STARTED, performer, play)


@kernel
def advance(
    performers: Array,
    all_plays: Array,
    splices: Array,
    time: float,
    table: VerbTable,
    cues: Array,
    only: int,
    asked: int,
) -> int:
    """Bring all up to `time`; or `only` one, which then carries out the order that is `asked`.

    Returns how many cues follow.
    """
    cues[0].action = 0
    end = len(performers) if only == ALL else only + 1
    for row in range(max(only, 0), end):
        performer, plays, joint = performers[row], all_plays[row], splices[row]
        cues[0].row = row
        if row + 1 < end:
            sampling.prefetch_plays(performers, all_plays, row + 1, 0, RUNNING_SLOTS)
        while performer.present:
            order, ahead = NO_ORDER, TICK
            if performer.clock + TICK > time + 1e-9:
                order, ahead = asked, time - performer.clock
                if order == NO_ORDER:
                    break
                asked = NO_ORDER
            for slot in range(RUNNING_SLOTS):
                play = plays[slot]
                if play.verb != NO_VERB:
                    play.phase = sampling.phase_after(performer, play, ahead, table)
                    if table.verbs[play.verb].loops:
                        play.phase %= table.verbs[play.verb].marks[END]
            performer.clock += ahead

            if order == SET_GOALS:
                seconds = performer.clock - performer.parameters_set
                adverbs.set_goals(performer.parameters, seconds, performer.goals)
                performer.parameters_set, order = performer.clock, NO_ORDER
                for slot in range(len(performer.weighed)):
                    performer.weighed[slot] = False
            elif order == PLAY_LATER:
                plays[QUEUE_SLOT + performer.queued] = plays[REQUEST_SLOT]
                performer.queued, order = performer.queued + 1, NO_ORDER
            if order == NO_ORDER and not _due(performer, plays, table.verbs):
                continue

            # One call for all three notes, which keeps the compiled code small.
            for stage in range(3):
                changes.note_motion(performer, plays, joint, table, OLD if stage == 0 else NEW)
                if stage == 0:
                    if order == NO_ORDER and _follow_cues(performer, plays, table.verbs, cues):
                        order, performer.queued = PLAY_LATER, performer.queued - 1
                        for place in range(performer.queued + 1):
                            plays[REQUEST_SLOT + place] = plays[QUEUE_SLOT + place]
                    if order != NO_ORDER:
                        _clear(performer, plays, table.verbs, order, cues)
                elif stage == 1 and (order == PLAY_NOW or order == PLAY_LATER):  # noqa: SIM109
                    _start(performer, plays, table, cues)
                else:
                    break
            changes.splice_changes(performer, joint, table.scratch)
            if order == PLAY_NOW and plays[REQUEST_SLOT].knot_count:
                changes.hurry(performer, plays[REQUEST_SLOT], joint, table)
    return int(cues[0].action)
