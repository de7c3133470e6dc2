"""Takes a foot to its hold, over whatever edges lie between."""

import math

from shosa.locomotion.rough.footholds import above_plane
from shosa.locomotion.rough.state import spring
from shosa.locomotion.steps.state import TICK, direction, norm, seen_from, within
from shosa.motion.jit import Array, Record, jitable
from shosa.motion.smooth import ease

SOONEST = 0.035  # s; a landing that is nearer is taken to be this far off
LOOKS = 10  # along the rest of a flight
CLEARANCE, MARGIN = 0.025, 0.02  # m over an edge, and before the toes and behind the heel
RAISED_HEEL = 0.035  # m, of a foot that points down
FASTEST_SLIP = 1.0  # m/s, of a foot that came down short of its hold
MOST_PUSH, TOPPING = 70.0, 22.0  # m/s², at most; and as a rising foot levels off
PLANTING, TILTING, POINTING = 70.0, 28.0, 26.0  # 1/s
LOW_STEP, HIGH_STEP = 0.03, 0.1  # m: from a stride on the level to one on steps
REACHING = 0.3  # s before it lands that a foot points down, and bears on the pelvis


@jitable
def _push_to(pair: Array, target: complex, seconds: float) -> complex:
    """The acceleration that begins a cubic to rest at `target`."""
    return (6.0 * (target - pair[0]) * (1.0 / seconds) - 4.0 * pair[1]) * (1.0 / seconds)


@jitable
def _on_cubic(start: complex, rate: complex, end: complex, seconds: float, u: float) -> complex:
    return start + (end - start) * (u * u * (3.0 - 2.0 * u)) + rate * (seconds * u * (1.0 - u) ** 2)


@jitable
def _climb(patches: Array, body: Record, foot: Record, seconds: float) -> float:
    """The upward push of the smoothest flight that clears the ground, and ends on the hold.

    Where the plain cubic falls short by d, at a time a with b to go, a curve that is bent to pass
    there begins with 3 d (a + b) / (a² b) more.
    """
    here, swing = foot.ball + foot.nudge[0], foot.swing + foot.nudge[1]
    heel, toes = -body.ball_ahead - body.heel_behind - MARGIN, body.toe_length + MARGIN
    most, highest = 0.0, foot.level
    for look in range(1, LOOKS):
        u = look / LOOKS
        ball = _on_cubic(here, swing, foot.hold, seconds, u)
        along = foot.along + (direction(foot.landing_yaw) - foot.along) * u
        grade = foot.tilt[0] + (foot.grade - foot.tilt[0]) * u
        behind = above_plane(patches, ball, grade, along * heel)
        before = above_plane(patches, ball, grade, along * toes)
        edge = ease(abs(before - behind), LOW_STEP, HIGH_STEP)
        ground = max(behind - edge * RAISED_HEEL * foot.tiptoe[0], before) + CLEARANCE * edge
        highest = max(highest, ground)
        short = ground - _on_cubic(foot.lift[0], foot.lift[1], foot.level, seconds, u).real
        most = max(most, 3.0 * short / (seconds * seconds * u * u * (1.0 - u)))
    push = _push_to(foot.lift, foot.level, seconds).real
    rising = math.sqrt(2.0 * TOPPING * max(highest + CLEARANCE - foot.lift[0], 0.0))
    return max(
        push, min(push + most, PLANTING * (rising - foot.lift[1]))
    )  # but no higher than need be


@jitable
def fly(patches: Array, body: Record, foot: Record, other: Record) -> None:
    seconds = max(foot.seconds, SOONEST)
    foot.lift[1] += TICK * within(_climb(patches, body, foot, seconds), -MOST_PUSH, MOST_PUSH)
    foot.lift[0] += TICK * foot.lift[1]
    push = _push_to(foot.nudge, foot.wanted, seconds)
    foot.nudge[1] += push * (TICK * min(MOST_PUSH / norm(push), 1.0))
    foot.nudge[0] += TICK * foot.nudge[1]

    sloped = 0.5 * seen_from(foot.grade + other.grade, foot.hold - other.hold).real
    stair = foot.level - other.level - sloped
    soon = 1.0 if foot.seconds < REACHING else 0.0
    spring(foot.tilt, foot.grade, TILTING)
    spring(foot.flat, ease(abs(stair), LOW_STEP, HIGH_STEP), POINTING)
    spring(foot.tiptoe, soon * ease(-stair, LOW_STEP, HIGH_STEP), POINTING)
    spring(foot.bearing, 1.0 if foot.seconds < 0.5 * REACHING else 0.0, POINTING)


@jitable
def stand(foot: Record) -> None:
    spring(foot.lift, foot.level, PLANTING)
    foot.lift[1] = max(foot.lift[1], min(foot.level - foot.lift[0], 0.0) * 0.5 * PLANTING)
    spring(foot.tilt, foot.grade, PLANTING)
    rate = (foot.wanted - foot.nudge[0]) * PLANTING
    foot.nudge[1] = rate * min(FASTEST_SLIP / norm(rate), 1.0)
    foot.nudge[0] += TICK * foot.nudge[1]
    spring(foot.tiptoe, 0.0, POINTING)
    spring(foot.bearing, 1.0, POINTING)
