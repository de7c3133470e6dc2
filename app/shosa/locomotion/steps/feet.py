"""How a foot rolls over its footprint, and how it flies to the next. Positive pitch is toes up."""

import math

from shosa.locomotion.steps.state import (
    ANKLE_X,
    ANKLE_Y,
    ANKLE_Z,
    PITCH,
    SINK,
    TICK,
    direction,
    mix,
    near_direction,
    norm,
    seen_from,
)
from shosa.motion.jit import Record, inlined, jitable
from shosa.motion.smooth import ease, ramp

# Lengths are for the reference body.
HEEL_ROLL, RUN_HEEL_ROLL = 0.13, 0.055  # s from heel strike to flat foot
TRAILING_SPAN = math.cos(math.radians(12.0) / 2)  # of a leg's length, kept by raising the heel
RUN_TRAILING_SPAN = math.cos(math.radians(26.0) / 2)
HEEL_SOFTNESS = 0.018  # m
HEEL_FREE, HEEL_UP = 0.04, 0.2  # m that the hip is past the ankle as the heel starts, and is let go
VAULT = 14.0  # m earlier, for each metre that a bouncy walk rises above standing height
PUSH_OFF, RUN_PUSH_OFF = math.radians(17.0), math.radians(8.0)  # more, as the weight leaves it
MOST_PITCH = math.radians(72.0)
FREE_TWIST, MOST_TWIST = math.radians(25.0), math.radians(52.0)  # at the hip, then the foot swivels
SWIVEL_RESPONSE = 30.0  # 1/s
SWIVEL_PITCH = math.radians(8.0)
ANKLE_DAMPING = 14.0  # 1/s: ends the push-off's spin once the foot is free
DANGLE = math.radians(12.0)  # toes down, in the middle of a short flight
PASSING_GAP = 0.135  # m across between the ankles as one passes the other
TURNING_GAP = 0.165  # the same in a turn, where the knees point toward each other
PASSING_CURVE, TURNING_CURVE = 0.7, 0.35  # 1/m: how those gaps narrow ahead and behind
FLYING_SPAN = math.cos(math.radians(8.0) / 2)  # of a leg's length, at most
PASSING_SOFTNESS, FLYING_SOFTNESS = 0.04, 0.03  # m
CLEARANCE = 0.012  # m under the sole in mid-flight
EARLY_FOLD, FOLD, LATE_FOLD = 5.0, 1.7, 3.6  # how far a runner's foot stays behind the cubic
MOST_TRAVEL = 1.85  # m of the body's, in one flight, by which that grows
HOP = 0.04  # m that it gains at once, and keeps until it is about to land
POINTED = math.radians(22.0)  # of a runner's flying foot, from square to the shin

FootPose = tuple[complex, float, float]  # the ankle's place and height, and the pitch


@inlined
def rolled(body: Record, foot: Record, pitch: float) -> tuple[complex, float]:
    """The ankle's place and height, with the foot tipped on its heel or its ball."""
    flat = complex(-body.ball_ahead, body.ankle_height)  # from the side: ahead + i up
    heel = complex(-body.ball_ahead - body.heel_behind, 0.0)
    pivot = heel if pitch > 0.0 else complex(0.0, body.ball_height)
    ankle = pivot + (flat - pivot) * near_direction(pitch)
    return foot.ball + direction(foot.print_yaw) * ankle.real, ankle.imag


@jitable
def _heel_roll(foot: Record, seconds: float) -> float:
    """The pitch so long after landing. The sole is already on its way down as the heel strikes."""
    u = min(seconds / mix(HEEL_ROLL, RUN_HEEL_ROLL, foot.kick), 1.0)
    return foot.strike * (1.0 - u) * (1.0 - u) * (1.0 + 0.6 * u)


@jitable
def stand(
    body: Record, steering: Record, foot: Record, hip: complex, hip_height: float
) -> FootPose:
    """Roll a planted foot over its footprint, as its hip passes."""
    foot.since_landing += TICK
    flat = ease(foot.since_landing, 0.0, 1.5 * mix(HEEL_ROLL, RUN_HEEL_ROLL, foot.kick))
    twist = steering.heading - foot.print_yaw
    strain = math.copysign(ease(abs(twist), FREE_TWIST, MOST_TWIST), twist) * flat
    foot.swivel += (strain * ease(abs(steering.turn_rate), 0.0, 0.5) - foot.swivel) * (
        SWIVEL_RESPONSE * TICK
    )
    if abs(foot.swivel) < 1e-4:
        foot.swivel = 0.0
    foot.print_yaw += foot.swivel * body.turn_limit * TICK

    # The heel rises by as much as the leg lacks, so the pelvis need not come down to it.
    along = direction(foot.print_yaw)
    trail = seen_from(along, hip - foot.ball) + body.ball_ahead
    rise = hip_height - body.ankle_height
    span = mix(TRAILING_SPAN, RUN_TRAILING_SPAN, body.bounding) * body.leg
    lacking = math.sqrt(norm(trail) ** 2 + rise * rise) - span
    lever = norm(complex(body.ball_ahead, body.ankle_height - body.ball_height))
    vault = VAULT * ramp(-body.poses[0, SINK] - 0.002, 0.002)
    behind = ease(
        trail.real + 0.7 * abs(trail.imag) + vault, HEEL_FREE * body.size, HEEL_UP * body.size
    )
    heel = behind * ramp(lacking, HEEL_SOFTNESS * body.fineness) / lever
    push_off = mix(PUSH_OFF, RUN_PUSH_OFF, body.bounding)
    heel += push_off * foot.leaving**2 * ease(trail.real, -0.2 * body.size, 0.4 * body.size)
    heel += SWIVEL_PITCH * foot.swivel * foot.swivel
    heel -= ramp(heel - MOST_PITCH, 0.2)
    pitch = _heel_roll(foot, foot.since_landing) - flat * heel

    ankle, height = rolled(body, foot, pitch)
    now = (ankle.imag, height, ankle.real, foot.print_yaw, pitch)
    for channel in range(5):
        foot.rates[channel] = (now[channel] - foot.path[channel]) / TICK
        foot.path[channel] = now[channel]
    return ankle, height, pitch


@jitable
def _shin(body: Record, ahead: float, below: float) -> float:
    """About how far the shin points forward of straight down, to an ankle so placed by its hip."""
    short = ramp(1.0 - norm(complex(ahead, below)) / body.leg, 0.05)
    return math.atan2(ahead, below) - math.sqrt(2.0 * short + 0.01)


@jitable
def fly(
    body: Record, steering: Record, foot: Record, other: complex, hip: complex, hip_height: float
) -> FootPose:
    """Carry a foot toward its footprint, past the `other` ankle.

    Each tick starts a new cubic from where the foot is, so the footprint may move meanwhile.
    """
    seconds = foot.land_time - body.elapsed + TICK
    ankle, height = rolled(body, foot, foot.strike)
    end = (ankle.imag, height, ankle.real, foot.print_yaw, foot.strike)
    pitch = _heel_roll(foot, TICK)
    ankle, height = rolled(body, foot, pitch)
    after = (ankle.imag, height, ankle.real, foot.print_yaw, pitch)
    if foot.rates[PITCH] < 0.0 and foot.path[PITCH] < 0.0:
        foot.rates[PITCH] *= 1.0 - ANKLE_DAMPING * TICK
    for channel in range(5):
        rate, end_rate = foot.rates[channel], (after[channel] - end[channel]) / TICK
        mean_rate = (end[channel] - foot.path[channel]) / seconds
        square = (3.0 * mean_rate - 2.0 * rate - end_rate) * TICK / seconds
        cube = (rate + end_rate - 2.0 * mean_rate) * (TICK / seconds) ** 2
        foot.path[channel] += (rate + square + cube) * TICK
        foot.rates[channel] += 2.0 * square + 3.0 * cube

    flight = foot.land_time - foot.lift_time
    u = (body.elapsed - foot.lift_time) / flight
    aloft = ease(u, 0.0, 0.36) * ease(u, 1.0, 0.65)
    middle = 16.0 * (u * (1.0 - u)) ** 2
    early = middle * (1.0 - u) ** 3 * 3.7  # the knee folds soon after a long step begins
    ankle = complex(foot.path[ANKLE_Z], foot.path[ANKLE_X])
    height = foot.path[ANKLE_Y] + foot.arc * mix(
        middle, early, foot.stretch * (1.0 - 0.65 * foot.kick)
    )
    pitch = foot.path[PITCH] - DANGLE * (1.0 - foot.stretch) * middle
    if (
        foot.kick > 0.0
    ):  # the heel comes up behind, the knee leads, and the foot hangs from the shin
        fold = (
            flight * (EARLY_FOLD * (1.0 - u) ** 4 + FOLD + LATE_FOLD * u**4) * (u * (1.0 - u)) ** 2
        )
        fold *= min(MOST_TRAVEL * body.size / (flight * norm(steering.velocity)), 1.0)
        ankle -= steering.velocity * (foot.kick * fold)
        height += foot.kick * body.size * HOP * middle / (middle + 0.15)
        shin = _shin(body, seen_from(steering.ahead, ankle - hip).real, hip_height - height)
        pitch = mix(pitch, shin - POINTED, foot.kick * ease(u, 0.0, 0.4) * ease(u, 1.0, 0.6))

    apart = seen_from(steering.ahead, ankle - other)
    turning = ease(abs(steering.turn_rate), 0.0, body.turn_limit)
    gap = mix(PASSING_GAP, TURNING_GAP, turning)
    fine = body.fineness
    gap -= mix(PASSING_CURVE, TURNING_CURVE, turning) * apart.real**2
    lacking = ramp(gap * body.breadth - foot.side * apart.imag, PASSING_SOFTNESS * fine)
    ankle += steering.ahead * complex(0.0, foot.side * aloft * lacking)

    tipped = near_direction(pitch)
    ball = (complex(body.ball_ahead, body.ball_height - body.ankle_height) * tipped).imag
    sunk = body.ball_height + CLEARANCE * fine * aloft - height - ball
    height += ramp(sunk, (0.001 + CLEARANCE * aloft) * fine)
    span = FLYING_SPAN * body.leg
    lowest = hip_height - math.sqrt(max(span * span - norm(ankle - hip) ** 2, 0.1 * fine * fine))
    height += ease(u, 0.0, 0.5) * ease(u, 1.0, 0.8) * ramp(lowest - height, FLYING_SOFTNESS * fine)
    return ankle, height, pitch


@jitable
def toe_bend(body: Record, height: float, pitch: float) -> float:
    """Toes lie on the floor while the ball does, and straighten as it leaves."""
    tipped = near_direction(pitch)
    ball = (complex(body.ball_ahead, body.ball_height - body.ankle_height) * tipped).imag
    raised = height + ball - body.ball_height
    return max(-pitch, 0.0) * ease(raised, 1.3 * body.toe_length, 0.0)
