"""Lays gestures over the stance, breath, sway and walk, and enlivens the result with noise."""

import math

from shosa.anim import masks
from shosa.motion import channels
from shosa.motion.intrinsics import prefetch
from shosa.motion.jit import Array, Record, frame_kernel, jitable
from shosa.motion.kinematics import FACE
from shosa.motion.skeleton import (
    ARM_BONES,
    CHEST,
    EYE,
    HAND,
    HEAD,
    LOWER_ARM,
    NECK,
    SHOULDER,
    UPPER_ARM,
)
from shosa.motion.smooth import ease
from shosa.verbs import adverbs, sampling
from shosa.verbs.library import RUN, STANCE, WALK
from shosa.verbs.noise import draw, noise
from shosa.verbs.state import BREATH_SLOT, SWAY_SLOT, VerbTable
from shosa.verbs.support.layer import add_support
from shosa.verbs.verb import END

BLINK = channels.FACE + FACE.index("blink")
BLINK_PERIOD = 3.6  # s; one blink falls somewhere in each
BLINK_CLOSING, BLINK_OPENING = 0.08, 0.16  # s
GLANCE_PERIOD = 2.9  # s
GLANCE_YAW, GLANCE_PITCH = 0.45, 0.10  # radians at the most
EYES_SHIFT, HEAD_SHIFT = 0.14, 0.75  # s: the eyes get there first, and the head follows
HEAD_SHARE = 0.6

DRIFTS = (  # (channel, radians, swings per second)
    (3.0 * CHEST + 1, 0.022, 0.17),
    (3.0 * CHEST + 2, 0.010, 0.21),
    (3.0 * HEAD, 0.022, 0.37),
    (3.0 * HEAD + 1, 0.020, 0.31),
    (3.0 * HEAD + 2, 0.030, 0.23),
    *((3.0 * bone + 1, 0.020, 0.29) for bone in UPPER_ARM),
    *((3.0 * bone + 1, 0.035, 0.33) for bone in LOWER_ARM),
    *((3.0 * bone + 2, 0.055, 0.41) for bone in HAND),
)
FINGER_DRIFT, FINGER_RATE = 0.07, 0.35
HAND_BONES, MIDDLE_KNUCKLE = 16, 7  # with the fingers; and bones from the hand
CLOSED_HAND = 0.2  # radians of curl beyond rest

# Lanes of noise. The drifts take the first.
FINGER_LANE, LOOP_LANE, BLINK_LANE, GLANCE_LANE = 20, 30, 40, 50


@jitable
def _glance(seed: int, time: float, amount: float, row: Array) -> None:
    """Look somewhere else now and then, and back to the front more often than not."""
    cell = math.floor(time / GLANCE_PERIOD)
    since = time - cell * GLANCE_PERIOD - 1.0 - draw(seed, GLANCE_LANE, cell)
    by_eyes, by_head = ease(since, 0.0, EYES_SHIFT), ease(since, 0.05, HEAD_SHIFT)
    for axis in range(2):
        before = draw(seed, GLANCE_LANE + 1 + axis, cell - 1)
        after = draw(seed, GLANCE_LANE + 1 + axis, cell)
        reach = amount * (GLANCE_YAW if axis else GLANCE_PITCH)
        before, after = reach * before * before * before, reach * after * after * after
        head = HEAD_SHARE * (before + (after - before) * by_head)
        row[3 * NECK + axis] += 0.35 * head
        row[3 * HEAD + axis] += 0.65 * head
        for eye in EYE:
            row[3 * eye + axis] += before + (after - before) * by_eyes - head


@jitable
def _blink(seed: int, time: float) -> float:
    cell = math.floor(time / BLINK_PERIOD)
    since = time - cell * BLINK_PERIOD - 1.65 * (1 + draw(seed, BLINK_LANE, cell))
    return ease(since, 0.0, BLINK_CLOSING) - ease(since - BLINK_CLOSING, 0.02, BLINK_OPENING)


@jitable
def _drift(seed: int, time: float, amount: float, row: Array) -> None:
    for lane in range(len(DRIFTS)):
        channel, radians, rate = DRIFTS[lane]
        row[int(channel)] += amount * radians * noise(seed, lane, time * rate)
    for side in range(2):
        for pair in range(2):  # index with middle, and ring with little
            curl = (
                amount
                * FINGER_DRIFT
                * noise(seed, FINGER_LANE + 2 * side + pair, time * FINGER_RATE)
            )
            first = HAND[side] + 4 + 6 * pair
            for bone in range(first, first + 6):
                row[3 * bone + 2] += curl


@jitable
def _free_arms(base_pose: Record, row: Array) -> None:
    """A walk keeps the stance from opening a hand, and a run takes the whole arm from it."""
    for side in range(2):
        opening = (1 - 2 * side) * row[3 * (HAND[side] + MIDDLE_KNUCKLE) + 2]
        kept = 1 - base_pose.moving * ease(opening, -CLOSED_HAND, 0.0)
        for c in range(3 * HAND[side], 3 * (HAND[side] + HAND_BONES)):
            row[c] *= kept
        if base_pose.running != 0:
            for c in range(3 * UPPER_ARM[side], 3 * (HAND[side] + HAND_BONES)):
                row[c] *= 1 - min(max(base_pose.running, 0.0), 1.0)


@jitable
def _under(
    performer: Record,
    plays: Array,
    base_pose: Record,
    attention: float,
    time: float,
    table: VerbTable,
    row: Array,
) -> float:
    """Fill `row` with what the body does when it makes no gesture. Returns the idle amount."""
    ahead, seconds = time - performer.clock, time - performer.parameters_set
    amount = adverbs.read_smoothed(
        performer.parameters, adverbs.IDLE_PARAMETER, seconds, adverbs.decay(seconds)
    )
    for c in range(channels.COUNT):
        row[c] = 0.0
    for loop in range(RUN + 1):
        phase, gain, mean_gain = 0.0, 0.0, 1.0
        if loop == WALK:
            masks.take_out(base_pose.locks, row, row)
            if base_pose.moving == 0 and base_pose.swing == 0:
                break
            _free_arms(base_pose, row)
        if loop >= WALK:
            running = base_pose.running if table.verbs[WALK].run_axis < 0 else 0.0
            share = running if loop == RUN else 1 - running
            if share == 0:
                continue
            phase = base_pose.cycle * table.verbs[loop].marks[END]
            gain, mean_gain = share * base_pose.swing, share * (base_pose.moving - base_pose.swing)
        if loop == WALK and table.verbs[WALK].run_axis >= 0:
            jitter = plays[BREATH_SLOT].jitter
            sampling.weigh_by_speed(performer, jitter, loop, seconds, base_pose.running, table)
        elif loop == STANCE or loop >= WALK:
            sampling.weigh(performer, plays[BREATH_SLOT].jitter, loop, ahead, table)
        else:
            slot = BREATH_SLOT + loop - 1
            length = table.verbs[loop].marks[END]
            phase = sampling.phase_after(performer, plays[slot], ahead, table)
            phase += 0.15 * length * noise(performer.seed, LOOP_LANE + loop, time * 0.6 / length)
            wander = noise(performer.seed, LOOP_LANE + 5 + loop, time * 0.8 / length)
            gain, mean_gain = amount * (1 + 0.5 * wander), 0.0
            if slot == SWAY_SLOT:  # a gesture's support takes over some of the weight
                gain = amount * (1 + 0.3 * wander) * (1 - base_pose.moving) * (1 - 0.4 * attention)
        sampling.add_verb(performer, loop, phase, gain, mean_gain, table, row)
    return amount


@frame_kernel
def underlay(
    performers: Array,
    plays: Array,
    base_poses: Array,
    gestures: Array,
    time: float,
    table: VerbTable,
    out: Array,
    first: int,
    end: int,
) -> None:
    """Fill some rows of `out` (agents, channels) with the whole pose, as differences from rest."""
    for agent in range(first, end):
        performer, base_pose = performers[agent], base_poses[agent]
        if not performer.present:
            continue
        if agent + 1 < len(performers):
            sampling.prefetch_plays(performers, plays, agent + 1, BREATH_SLOT, SWAY_SLOT + 1)
            prefetch(performers[agent + 1].weights[BREATH_SLOT + STANCE][:1])
            prefetch(performers[agent + 1].weights[BREATH_SLOT + WALK][:1])
            prefetch(performers[agent + 1].parameters[adverbs.IDLE_PARAMETER])
            prefetch(out[agent + 1])
            prefetch(gestures[agent + 1])
        row, gesture = out[agent], gestures[agent]
        attention = gesture[channels.ATTENTION]
        amount = _under(performer, plays[agent], base_pose, attention, time, table, row)
        for side in range(2):  # a gesture takes an arm over; on all else it only adds
            free = 1 - gesture[channels.ENGAGED[side]]
            for c in range(3 * SHOULDER[side], 3 * (SHOULDER[side] + ARM_BONES)):
                row[c] *= free
        roaming = (1 - attention) * (1 - 0.7 * base_pose.moving)
        _glance(performer.seed, time, amount * roaming, row)
        _drift(performer.seed, time, amount, row)
        masks.take_out(base_pose.overrides, row, row)
        for c in range(channels.COUNT):
            row[c] += gesture[c]
        masks.take_out(base_pose.locks, gesture, row)
        add_support(gesture, base_pose, row)
        row[BLINK] += (1 - row[BLINK]) * _blink(performer.seed, time) * ease(amount, 0.0, 0.1)
