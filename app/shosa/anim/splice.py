"""The splice: a curve that takes the offset between the old motion and the new one to rest.

Each body part has its own. The curve lies on the offset, not on the pose, so the transition follows
the new verb while its adverbs change, and interrupting a transition only makes a new offset.
"""

import math

import numpy as np

from shosa.motion import channels
from shosa.motion.channels import COUNT, LEFT_ARM_PART, PART, PART_COUNT, RUNS
from shosa.motion.intrinsics import prefetch
from shosa.motion.jit import Array, Record, jitable, record_type
from shosa.motion.skeleton import HAND, HIPS, LOWER_ARM, NECK, SHOULDER, SPINE, UPPER_ARM
from shosa.motion.smooth import ease
from shosa.motion.vec import Vec3

TRANSITIONS = ("splice", "cut", "crossfade", "spring")  # all but the first are for comparison
BEZIER, CUT, CROSSFADE, SPRING = range(len(TRANSITIONS))

SPLICE = record_type(
    offset=(np.float64, (3, COUNT)),  # with its velocity and acceleration
    detour=(np.float64, COUNT),  # added half-way, and faded in and out
    start=(np.float64, PART_COUNT),  # stage time
    seconds=(np.float64, PART_COUNT),
    braking=(np.float64, PART_COUNT),  # s in which the velocity that leads astray is lost
    closing=(np.float64, PART_COUNT),  # 1/s at which the offset was already shrinking
    style=(np.int64, PART_COUNT),
    planned=(np.uint8, PART_COUNT),  # it leads into a stroke at a set time, so sets off gently
)

UNIT_SECONDS = 0.5  # for an offset of size 1; least acceleration for the time goes as size**0.4
METRE = 3.0  # a metre's size as an offset, beside a radian's
MEAN_SPEED = 2.6  # the most size that is closed in a second, so that long sweeps do not whip
SHORTEST, LONGEST = 0.22, 1.1  # s
FIXED_SECONDS = 0.2, 1.5  # the least and the most that can be asked for, in place of those
ONSET = 0.03  # s in which a limb's acceleration turns toward the new motion
DRIVEN, EASING = 0.2, 1.3  # it is driven for this share of the time, which is drawn out by so much
BRAKING = 0.11  # s for each root of a rad/s
LONGEST_BRAKING = 0.3  # s
LIMB_BRAKING = 0.2  # s; the longest for the splice itself
UNLOADING = 0.15  # s in which a whole body loses its old acceleration
GRAIN = 0.05  # s; durations are multiples, since two knots a hair apart would make a spike of jerk
SWEEP = (0.6, 1.6)  # radians of an upper arm's rise or fall: with no detour, and with all of it
FOLDED, FORWARD = 1.35, 0.55  # radians from rest on a detour: the elbow, and the upper arm ahead
SPRING_RATE = 6.0  # times 1 / duration
SPRING_TAIL = 5.0  # durations, after which the spring is below rounding


def _bulk() -> Array:
    bulk = np.full(COUNT, 0.01)
    bones = bulk[: channels.ANGLES].reshape(-1, 3)
    bones[HIPS], bones[SPINE:NECK], bones[NECK : NECK + 2] = 9.0, 12.0, 4.0
    bones[list(SHOULDER)], bones[list(HAND)] = 2.0, 0.15
    bones[list(UPPER_ARM)], bones[list(LOWER_ARM)] = (0.5, 1.0, 1.0), (0.15, 0.5, 0.5)
    bulk[channels.SHIFT : channels.FACE] = 30.0
    bulk[channels.FACE : channels.ATTENTION + 1] = 0.2
    for engaged, aim, target in zip(channels.ENGAGED, channels.AIM, channels.TARGET, strict=True):
        bulk[engaged], bulk[aim], bulk[target : target + 4] = 0.3, 0.5, 0.0
    bulk[channels.SUPPORT :] = np.repeat([30.0, 4.0, 2.0, 0.5, 0.5], 3)
    return bulk


BULK = _bulk()  # how much of the body each channel moves; sizes are root sums of squares by these


@jitable
def curve(start: Vec3, knots: Vec3, t: float) -> float:
    """Sets off with this offset, velocity and acceleration, and is at rest by the last knot.

    One cubic cannot match acceleration at both ends, so it is three Béziers joined C2 at the other
    two knots. It is summed here from a truncated cube for each knot.
    """
    offset, velocity, acceleration = start
    total = 0.0
    for i in range(3):
        own, p, q = knots[i], knots[(i + 1) % 3], knots[(i + 2) % 3]
        left, gain = max(own - t, 0.0), offset + velocity * (p + q) / 3 + acceleration * p * q / 6
        total += gain * left * left * left / (own * (own - p) * (own - q))
    return total


@jitable
def to_rest(offset: float, velocity: float, acceleration: float, seconds: float, t: float) -> float:
    """The curve with knots at thirds. It is the gentlest, and suits what moves the whole body."""
    return curve((offset, velocity, acceleration), (seconds / 3, 2 * seconds / 3, seconds), t)


@jitable
def seconds_for(size: float) -> float:
    return min(max(UNIT_SECONDS * math.pow(size, 0.4), size / MEAN_SPEED, SHORTEST), LONGEST)


@jitable
def _in_grains(seconds: float) -> float:
    return GRAIN * math.floor(seconds / GRAIN + 0.5)


@jitable
def plan_detour(detour: Array, side: int, old: Array, new: Array) -> None:
    """An arm that has far to rise or fall folds and passes in front, instead of flapping."""
    ahead, elbow = 3 * UPPER_ARM[side] + 1, 3 * LOWER_ARM[side] + 1
    share = ease(abs(old[0, ahead + 1] - new[0, ahead + 1]), SWEEP[0], SWEEP[1])
    sign = 2.0 * side - 1
    for c, wanted in ((ahead, FORWARD), (elbow, FOLDED)):
        detour[c] = sign * share * max(wanted - sign * (old[0, c] + new[0, c]) / 2, 0.0)


@jitable
def _shares(splice: Record, part: int, t: float) -> tuple[float, float, float, float, float]:
    """Of the verbs' pose, the offset, its velocity, its acceleration, and the detour."""
    seconds, style = splice.seconds[part], splice.style[part]
    if style == BEZIER:
        braking, onset = splice.braking[part], ONSET
        knots, brakes = (ONSET, max(DRIVEN * seconds, 2 * ONSET), seconds), (ONSET, 3 * ONSET)
        if splice.planned[part]:
            braking, onset = min(seconds, LONGEST_BRAKING), UNLOADING / 3
            knots, brakes = (seconds / 3, 2 * seconds / 3, seconds), (braking / 3, 2 * braking / 3)
        x = curve((1.0, -splice.closing[part], 0.0), knots, t)
        v = a = 0.0
        if t < LONGEST_BRAKING + GRAIN:
            v = curve((0.0, 1.0, 0.0), (brakes[0], brakes[1], braking), t)
            a = curve((0.0, 0.0, 1.0), (onset, 2 * onset, 3 * onset), t)
        left = curve((1.0, 0.0, 0.0), knots, t)
        return 1.0, x, v, a, 4 * left * (1 - left)
    if style == CROSSFADE:
        return t / seconds, 1 - t / seconds, 0.0, 0.0, 0.0
    rate = SPRING_RATE / seconds
    return 1.0, (1 + rate * t) * math.exp(-rate * t), t * math.exp(-rate * t), 0.0, 0.0


@jitable
def prefetch_running(splice: Record, time: float) -> None:
    for run in range(len(RUNS)):
        part, first, end = RUNS[run, 0], RUNS[run, 1], RUNS[run, 2]
        if time < splice.start[part] + splice.seconds[part]:
            for order in range(3 if time < splice.start[part] + LONGEST_BRAKING else 1):
                prefetch(splice.offset[order][first:end])


@jitable
def apply(splice: Record, clock: float, ahead: float, row: Array) -> None:
    """Add the offset at `clock + ahead` to the verbs' `row`."""
    for part in range(PART_COUNT):
        t, seconds = (clock - splice.start[part]) + ahead, splice.seconds[part]
        style, offset = splice.style[part], splice.offset
        if style == CUT or seconds <= 0 or t >= seconds * (SPRING_TAIL if style == SPRING else 1.0):
            continue
        kept, x, v, a, bulge = _shares(splice, part, t)
        for run in range(len(RUNS)):
            first, end = RUNS[run, 1], RUNS[run, 2]
            if RUNS[run, 0] == part:
                for c in range(first, end):
                    row[c] = kept * row[c] + x * offset[0, c]
                for c in range(first, end if v != 0 or a != 0 else first):
                    row[c] += v * offset[1, c] + a * offset[2, c]
        if part >= LEFT_ARM_PART:
            for bone in (UPPER_ARM[part - LEFT_ARM_PART], LOWER_ARM[part - LEFT_ARM_PART]):
                row[3 * bone + 1] += bulge * splice.detour[3 * bone + 1]


@jitable
def begin(
    splice: Record,
    part: int,
    clock: float,
    style: int,
    tempo: float,
    fixed: float,
    old: Array,
    new: Array,
) -> None:
    """Start one part's splice. `old` and `new` (3, COUNT) hold value, velocity and acceleration.

    A single curve that is long enough for a large offset would let a fast limb fly on for as long.
    So the velocity that does not help to close the offset, and the acceleration, are each taken to
    rest by a shorter curve of the same kind. The sum is still C2.

    `fixed` is its duration in seconds, or 0 for one that suits the offset.
    """
    offset = splice.offset
    xx = xv = vv = 0.0
    for c in range(COUNT):
        if PART[c] == part:
            for order in range(3):
                offset[order, c] = old[order, c] - new[order, c]
            xx += BULK[c] * offset[0, c] * offset[0, c]
            xv += BULK[c] * offset[0, c] * offset[1, c]
            vv += BULK[c] * offset[1, c] * offset[1, c]
    seconds = seconds_for(math.sqrt(xx)) / tempo
    seconds *= EASING if style == BEZIER else 1.0
    seconds = fixed if fixed > 0 else seconds
    closing = min(max(-xv / (xx + 1e-12), 0.0), 2.4 / seconds) if style == BEZIER else 0.0
    astray = math.sqrt(max(vv + closing * (2 * xv + closing * xx), 0.0))
    for c in range(COUNT):
        if PART[c] == part:
            offset[1, c] += closing * offset[0, c]
            if style == CROSSFADE:  # `verbs/crossfade.py` takes the old gesture's share out of it
                offset[0, c] = old[0, c]
    if part >= LEFT_ARM_PART:
        plan_detour(splice.detour, part - LEFT_ARM_PART, old, new)
    braking = min(max(BRAKING * math.sqrt(astray), UNLOADING), LONGEST_BRAKING)
    seconds *= 1 - closing * seconds / 12  # with a running start it is there sooner
    splice.braking[part] = _in_grains(min(braking, LIMB_BRAKING))
    splice.seconds[part] = _in_grains(fixed if fixed > 0 else max(seconds, braking))
    splice.start[part], splice.closing[part], splice.style[part] = clock, closing, style
    splice.planned[part] = 0
