"""When each foot moves, and where it lands."""

import math

from shosa.motion.jit import Array, Record, jitable
from shosa.motion.smooth import ease
from shosa.walkers.steps.feet import rolled
from shosa.walkers.steps.state import (
    LIFT,
    TICK,
    WIDTH,
    direction,
    mix,
    norm,
    seen_from,
    within,
)
from shosa.walkers.steps.steering import steer

# Lengths are for the reference body.
WEIGHT_SHIFT = 0.2  # s from standing until the first foot lifts
SHORT_STEP = 0.82  # of the gait's period, for a step on the spot
BOTH_DOWN, BOTH_DOWN_SHORT = 0.12, 0.2  # of a step, until the rear ball leaves the floor
LEAD = 0.41  # of a period: a foot lands where the body will be this long afterwards
FORECAST_STEP = 0.04  # s
STANCE_OUT = 1.05  # times the hip joint's distance from the middle
TOE_OUT = math.radians(7.0)
MOST_TOE_IN, MOST_SPLAY = math.radians(10.0), math.radians(75.0)  # between the two feet
MOST_PRETURN = math.radians(32.0)  # of a landing foot from the pelvis
SIDE_GAP, TANDEM_GAP = 0.155, 0.06  # m across between ankles that are level, and a step apart
LONGEST_REACH = 0.4  # m from under the hip to a landing ankle
STRIKE = math.radians(21.0)  # toes up, at a full stride
LANDING_SPAN = math.cos(math.radians(9.0) / 2)  # of the leg's length, as the heel strikes
HEEL_RISE = 0.065  # m that a trailing leg gains by standing on its ball
REAIM = 6.0  # m/s²: a footprint may move by this times the square of the time left
FOOT_LENGTH = 0.2  # m, to weigh a turn of the footprint against a move
TIDY_MISS, TIDY_TURN = 0.035, math.radians(13.0)  # a foot this near its place may stay
AT_GOAL, AT_FACING = 0.02, math.radians(1.5)
FINAL_SPOT = 0.1  # m: a foot that would land this near its last place lands on it
SHORT_ARC, LONG_ARC = 0.03, 0.062  # m


@jitable
def is_done(body: Record, steering: Record, feet: Array) -> bool:
    """Whether the body is where it should be, and could stand on these footprints."""
    done = norm(steering.velocity) < 0.08 and abs(steering.turn_rate) < 0.2
    if body.waypoints > 0:
        done &= norm(body.goal - steering.place) < AT_GOAL and abs(steering.to_turn) < AT_FACING
    for index in range(2):
        foot = feet[index]
        neat = steering.place + steering.ahead * complex(0.0, foot.side * STANCE_OUT * body.hip_out)
        ankle = foot.ball - direction(foot.print_yaw) * body.ball_ahead
        done &= norm(ankle - neat) < TIDY_MISS * body.size
        done &= abs(steering.heading + foot.side * TOE_OUT - foot.print_yaw) < TIDY_TURN
    return done


@jitable
def _forecast(body: Record, future: Record, route: Array, seconds: float) -> None:
    count = int(seconds / FORECAST_STEP) + 1
    for _ in range(count):
        steer(body, future, route, seconds / count)


@jitable
def aim(body: Record, future: Record, route: Array, feet: Array) -> None:
    """Move the flying foot's footprint to where the body is going. Uses up `future`."""
    foot, support = feet[body.stepper], feet[1 - body.stepper]
    side, size, seconds = foot.side, body.size, body.land_time - body.elapsed
    _forecast(body, future, route, seconds)
    place, heading, ahead = future.place, future.heading, future.ahead
    _forecast(body, future, route, LEAD * body.period)
    under, pace = future.place, min(norm(future.velocity) / body.cruise, 1.0)
    if body.waypoints > 0:
        under += (body.goal - under) * ease(future.left, 1.5 * FINAL_SPOT, FINAL_SPOT)

    out = mix(STANCE_OUT * body.hip_out, 0.5 * body.gait[WIDTH] * size, pace)
    ankle = under + future.ahead * complex(0.0, side * out)
    standing = support.ball - direction(support.print_yaw) * body.ball_ahead
    apart = seen_from(ahead, ankle - standing)
    gap = size * mix(SIDE_GAP, TANDEM_GAP, ease(abs(apart.real), 0.1 * size, 0.55 * size))
    ankle += ahead * complex(0.0, side * max(gap - side * apart.imag, 0.0))
    hip = place + ahead * complex(0.0, side * body.hip_out)
    ankle = hip + (ankle - hip) * min(LONGEST_REACH * size / norm(ankle - hip), 1.0)

    splay = within(side * (future.heading - support.print_yaw) + TOE_OUT, -MOST_TOE_IN, MOST_SPLAY)
    yaw = heading + within(support.print_yaw + side * splay - heading, -MOST_PRETURN, MOST_PRETURN)
    along = direction(yaw)
    ball = ankle + along * body.ball_ahead
    strike = STRIKE * ease(seen_from(along, ankle - hip).real, -0.03 * size, 0.33 * size)
    strike *= math.sqrt(min(body.gait[LIFT], 1.2))

    share = 1.0
    if foot.airborne:  # the later a change of mind comes, the less of it this step can take
        change = max(norm(ball - foot.ball), FOOT_LENGTH * abs(yaw - foot.print_yaw))
        share = min(REAIM * seconds * seconds / change, 1.0) * ease(seconds, 0.08, 0.2)
    foot.ball += (ball - foot.ball) * share
    foot.print_yaw = mix(foot.print_yaw, yaw, share)
    foot.strike = mix(foot.strike, strike, share)

    # The pelvis is to come down just far enough for the leg to land nearly straight.
    ankle, height = rolled(body, foot, foot.strike)
    span = LANDING_SPAN * body.leg
    front = height + math.sqrt(max(span * span - norm(ankle - hip) ** 2, 0.25 * span * span))
    trail = norm(standing - (2.0 * place - hip))
    rear = math.sqrt(max(span * span - trail * trail, 0.25 * span * span))
    rear += body.ankle_height + HEEL_RISE * size
    body.drop = max(body.ankle_height + span - min(front, rear), 0.0)
    stepped = abs(seen_from(ahead, ankle - standing).real)
    body.reach = min(stepped / (body.cruise * body.period), 1.1)
    body.closing = is_done(body, future, feet)
    if not foot.airborne:
        flight = norm(ankle - complex(foot.path[2], foot.path[0])) / size
        foot.arc = size * body.gait[LIFT] * mix(SHORT_ARC, LONG_ARC, ease(flight, 0.1, 1.3))


@jitable
def time_step(body: Record, steering: Record, least_wait: float) -> None:
    """Start the clock of a step."""
    pace = ease(norm(steering.velocity) / body.cruise, 0.1, 1.0)
    pace *= ease(abs(steering.to_turn), 1.5, 0.3)
    period = body.period * mix(SHORT_STEP, 1.0, pace)
    both_down = period * mix(BOTH_DOWN_SHORT, BOTH_DOWN, pace)
    body.elapsed = 0.0
    body.lift_time = TICK * math.floor(max(both_down, least_wait) / TICK + 0.5)
    body.land_time = body.lift_time + TICK * math.floor((period - both_down) / TICK + 0.5)


@jitable
def set_off(body: Record, steering: Record, route: Array) -> None:
    """Choose the foot to start with: the one on the side of the turn, or of the goal."""
    toward = steering.to_turn
    if body.waypoints > 0:
        toward += 4.0 * seen_from(steering.ahead, route[0].place - steering.place).imag
    stepper = 0 if toward > 0.0 else 1
    if stepper != body.stepper:
        body.stepper = stepper
        body.strides += 0.5
    time_step(body, steering, WEIGHT_SHIFT)
