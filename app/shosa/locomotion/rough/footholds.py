"""Reads the ground, and finds where a whole sole can lie on it."""

import math

from shosa.locomotion.steps.state import TICK, direction, norm, seen_from
from shosa.motion.ground import HIGHEST_STEP
from shosa.motion.jit import Array, Record, jitable
from shosa.motion.surface import surface

NEAR = 2.0  # m from a body, times its size, within which the ground can matter
HALF_SOLE = 0.04  # m across, for the reference body
LANDING_MARGIN, TIGHT_MARGIN, STANDING_MARGIN = 0.03, 0.012, 0.003  # m of surface round a sole
FLATNESS = 0.006  # m by which a corner of the sole may miss the surface
RINGS, SPOKES = 12, 12  # of the places that are tried round a landing
LANDING_SPACING, STANDING_SPACING = 0.03, 0.001  # m
# Costs are in m² of being moved.
UNFIT, TOO_HIGH, TIGHT = 10.0, 0.2, 0.03
RISER_ROOM, CRAMPED = 0.06, 0.02  # m ahead of the toes or behind the heel, three times over
SIDEWAYS, CROSSING = 2.0, 12.0  # times the cost of a move ahead
APART = 0.11  # m across between the balls
MADE_UP = 0.2  # s before landing at which a change of mind costs as much as the move itself


@jitable
def gather(patches: Array, place: complex, size: float, near: Array) -> int:
    """Copy those that are about a place into `near`, and count them."""
    count = 0
    for index in range(len(patches)):
        patch = patches[index]
        local = seen_from(patch.ahead, place - patch.centre)
        gap = max(abs(local.real) - patch.half_depth, abs(local.imag) - patch.half_width)
        if gap < NEAR * size:
            near[count] = patch
            count += 1
    return count


@jitable
def above_plane(patches: Array, ball: complex, grade: complex, offset: complex) -> float:
    """How high a ball must be for a point of a sole that has this grade to be on the ground."""
    return surface(patches, ball + offset)[0] - seen_from(grade, offset).real


@jitable
def _misfit(patches: Array, body: Record, ball: complex, along: complex, margin: float) -> float:
    """0 if the sole lies on one surface; otherwise more for each point that does not."""
    height, grade, _ = surface(patches, ball)
    heel, toes = -body.ball_ahead - body.heel_behind - margin, body.toe_length + margin
    total = 0.0
    for point in range(6):
        ahead = heel + (toes - heel) * 0.5 * (point // 2)
        offset = along * complex(ahead, (HALF_SOLE * body.size + margin) * (1 - 2 * (point % 2)))
        there, _, barred = surface(patches, ball + offset)
        miss = abs(there - height - seen_from(grade, offset).real)
        if barred or miss > FLATNESS:
            total += UNFIT * (2.0 if barred else 1.0)
    return total


@jitable
def _discomfort(patches: Array, body: Record, ball: complex, along: complex, other: float) -> float:
    """Of a hold that is close under a riser, or far above or below the `other` foot."""
    height, grade, _ = surface(patches, ball)
    cost = TOO_HIGH * math.floor(abs(height - other) / (HIGHEST_STEP + 0.03))
    for times in range(1, 4):
        room = times * RISER_ROOM
        for ahead in (body.toe_length + room, -body.ball_ahead - body.heel_behind - room):
            if above_plane(patches, ball, grade, along * ahead) > height + RISER_ROOM:
                cost += CRAMPED
    return cost


@jitable
def _around(index: int, spacing: float, power: float) -> complex:
    """The places to try, nearest first."""
    return direction(index * math.tau / SPOKES) * (spacing * (index // SPOKES + 1.0) ** power)


@jitable
def choose_hold(patches: Array, body: Record, foot: Record, other: Record, side: float) -> None:
    """Aim a flying foot as near to its landing as it can lie. Later, it changes its mind less."""
    along, held = direction(foot.landing_yaw), foot.hold - foot.landing
    late = (MADE_UP / max(foot.seconds, 0.03)) ** 3
    apart = side * seen_from(along, foot.landing - other.hold).imag
    best, least = foot.wanted, math.inf
    for index in range(-3, RINGS * SPOKES):
        if index < 0:
            move = (0j, held, foot.wanted)[index + 3]
        else:
            move = along * _around(index, LANDING_SPACING * body.size, 1.0)
            if norm(move) ** 2 >= least:
                break
        local = seen_from(along, move)
        crossing = max(min(APART * body.size, apart) - apart - side * local.imag, 0.0)
        cost = local.real**2 + SIDEWAYS * local.imag**2 + CROSSING * crossing**2
        cost += late * min(norm(move - held), norm(move - foot.wanted)) ** 2
        if cost < least and _misfit(patches, body, foot.landing + move, along, LANDING_MARGIN):
            cost += TIGHT + _misfit(patches, body, foot.landing + move, along, TIGHT_MARGIN)
        if cost < least:
            cost += _discomfort(patches, body, foot.landing + move, along, other.level)
        if cost < least:
            best, least = move, cost
    foot.wanted, foot.hold = best, foot.landing + best
    foot.level, foot.grade, _ = surface(patches, foot.hold)


@jitable
def keep_hold(patches: Array, body: Record, foot: Record) -> None:
    """Let a planted foot slide and swivel as it would, but never off its surface."""
    best, least = foot.hold, math.inf
    ball = foot.ball + foot.swing * TICK  # what is added to it is drawn a tick later
    for index in range(-2, RINGS * SPOKES):
        if index < 0:
            place = (ball + foot.wanted, foot.hold)[index + 2]
        else:
            place = foot.hold + _around(index, STANDING_SPACING, 2.0)
        cost = _misfit(patches, body, place, foot.along, STANDING_MARGIN)
        if abs(above_plane(patches, foot.hold, foot.grade, place - foot.hold) - foot.level) > 0.03:
            cost = math.inf
        if cost < least:
            best, least = place, cost
        if least == 0.0:
            break
    if best != ball + foot.wanted:  # a slide is undone at once, and anything more by `feet.stand`
        change = best - ball - foot.wanted
        foot.nudge[0] += change * min(norm(foot.swing) * TICK / norm(change), 1.0)
        foot.wanted = best - ball
    foot.hold = best
    foot.level, foot.grade, _ = surface(patches, best)
