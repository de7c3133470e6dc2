"""Moves the point under the pelvis along its route, within a person's limits."""

import math

from shosa.locomotion.steps.state import (
    BRISKNESS,
    direction,
    mix,
    near_direction,
    norm,
    seen_from,
    within,
)
from shosa.motion.jit import Array, Record, jitable
from shosa.motion.smooth import ease
from shosa.motion.trig import atan2

SPEEDING_UP, SLOWING_DOWN = 1.35, 2.6  # m/s², at most
GOAL_BRAKING, EDGE_BRAKING = 1.45, 1.8  # m/s², as planned
RUN_SPEEDING_UP, RUN_SLOWING_DOWN = 3.2, 4.6  # m/s², at most
RUN_BRAKING, RUN_CORNERING = 2.8, 3.8  # m/s², as planned
RUN_OUT = 0.4  # m short of its goal that a runner plans to stop, so that it walks the last steps
RUN_AVERTED = math.radians(160.0)  # as AVERTED; a runner keeps more of its speed in a turn
RUN_FACED = math.radians(45.0)  # the bearing from which a runner speeds up
SKID, MOST_SKID = math.radians(15.0), math.radians(40.0)  # of a runner's heading off its travel
LAST_APPROACH = 3.2  # 1/s: speed for each metre left, at the very end
SPEED_RESPONSE, PUSH_RESPONSE = 7.0, 18.0  # 1/s
TURN_GAIN, TURN_RESPONSE = 5.5, 20.0  # 1/s
TURN_ACCELERATION = math.radians(1200.0)  # per s²
HURRIED_TURN = 0.55  # of the turn rate, at speed; any faster and the legs would cross
TURN_COMMITMENT = 0.15  # s: a turn under way keeps its sense when the goal is behind
CRAB = math.radians(18.0)  # the direction of travel may lead the heading by this
FACED, AVERTED = math.radians(15.0), math.radians(120.0)  # bearings for full speed, and for none
BESIDE, AWAY = 0.14, 0.48  # m: a goal is stepped to sideways, or it is turned to
SIDESTEP_SPEED = 0.45  # m/s
LOOK_AHEAD, PATH_LOOK_AHEAD = 0.5, 0.4  # m along a route, and along a drawn path
PASSED = 0.06  # m short of level with a waypoint
STICK_REACH = 10.0  # m to the point that a steered body makes for; too far to brake for
STICK_LOOK_AHEAD = 0.1  # m
HEAD_ON = 0.35  # of its speed; a steered body that could keep less stands still


@jitable
def braking_speed(distance: float, braking: float) -> float:
    """The speed from which to stop within `distance`, easing off at the end."""
    tail = braking / LAST_APPROACH
    return math.sqrt(2.0 * braking * max(distance, 0.0) + tail * tail) - tail


@jitable
def running_speed(body: Record, spurt: float, left: float) -> float:
    """With so many metres `left` to the goal."""
    return min(body.walking_speed + spurt, braking_speed(left - RUN_OUT, RUN_BRAKING))


@jitable
def shorter_turn(angle: float, turn_rate: float) -> float:
    turns = (angle - TURN_COMMITMENT * turn_rate) / math.tau
    return angle - math.tau * math.floor(turns + 0.5)


@jitable
def pursue(body: Record, steering: Record, route: Array) -> complex:
    """Pass waypoints, and return the offset to a point a little way along the route."""
    index, last = steering.waypoint, body.waypoints - 1
    offset = route[index].place - steering.place
    distance = norm(offset)
    steering.left = distance + route[index].onward
    if index < last and distance < 2.0 * LOOK_AHEAD:
        if seen_from(route[index].through, offset).real < PASSED:
            steering.waypoint = index + 1
        reach = PATH_LOOK_AHEAD if body.sketched else LOOK_AHEAD
        spare, course = reach - distance, route[index].through
        while index < last and spare > 0.0:
            onward = route[index + 1].place - route[index].place
            length = norm(onward)
            spare *= max(seen_from(course, onward).real / length, 0.0)  # not around a hairpin
            offset += onward * min(spare / length, 1.0)
            spare -= length
            index += 1
    return offset


@jitable
def _allowed_approach(body: Record, limit: int, place: complex) -> float:
    gap = seen_from(body.normals[limit], place).real - body.edges[limit]
    return braking_speed(gap, EDGE_BRAKING)


@jitable
def within_limits(body: Record, place: complex, velocity: complex) -> complex:
    """Slide along whatever is in the way. Where that still leads into something, slow down."""
    tightest, least = 0j, math.inf
    for limit in range(body.limits):
        normal, allowed = body.normals[limit], _allowed_approach(body, limit, place)
        velocity += normal * max(-seen_from(normal, velocity).real - allowed, 0.0)
        if allowed < least:
            tightest, least = normal, allowed
    # One slide can undo another. The tightest goes last, since slowing for it could mean stopping.
    velocity += tightest * max(-seen_from(tightest, velocity).real - least, 0.0)
    for limit in range(body.limits):
        approach = -seen_from(body.normals[limit], velocity).real
        allowed = _allowed_approach(body, limit, place)
        if approach > allowed + 1e-6:
            velocity *= allowed / approach
    return velocity


@jitable
def _running_turn(steering: Record, to_turn: float, limit: float) -> float:
    """The rate at which a runner may turn. It cannot face far from the way that it travels."""
    speed, travel = norm(steering.velocity), seen_from(steering.ahead, steering.velocity)
    skid = -math.copysign(1.0, to_turn) * atan2(travel.imag, travel.real)
    skidding = ease(skid, SKID, MOST_SKID) * ease(speed, 0.6, 1.8)
    return min(limit, RUN_CORNERING / speed) * (1.0 - skidding)


@jitable
def _through_turn(steering: Record, speed: float, bearing: float) -> float:
    """A runner keeps some of its speed in a turn, but gains none until it nearly faces its way."""
    speed *= ease(bearing, RUN_AVERTED, FACED)
    return mix(min(speed, norm(steering.velocity)), speed, ease(bearing, RUN_FACED, FACED))


@jitable
def is_pushed(body: Record) -> bool:
    """Whether a stick holds it against something, so that it goes on once the way is clear."""
    return bool(body.steered and body.course != 0j)


@jitable
def follow_stick(body: Record, steering: Record, route: Array) -> None:
    """Route a steered body along its course, or along what is in the way. Head on, it halts."""
    way = body.course * (1.0 / norm(body.course))
    way = within_limits(body, steering.place + way * STICK_LOOK_AHEAD, way)
    share = norm(way)
    body.waypoints, body.goal = int(share > HEAD_ON), steering.place + way * (STICK_REACH / share)
    route[0].place, route[0].onward, route[0].easing = body.goal, 0.0, max(1.0 - share, 0.0)
    steering.waypoint, steering.left = 0, STICK_REACH


@jitable
def _strafe(body: Record, steering: Record, route: Array) -> complex:
    """The velocity that a body wants while it holds its facing."""
    way = seen_from(steering.ahead, route[0].place - steering.place) * direction(body.veer)
    speed = (body.walking_speed + body.spurt) * (1.0 - max(body.hindrance, route[0].easing))
    way *= speed / norm(way)
    excess = max(abs(way.imag) / body.most_sideways, -way.real / body.most_backward, 1.0)
    return steering.ahead * way * ((1.0 - body.restraint) / excess)


@jitable
def steer(body: Record, steering: Record, route: Array, dt: float) -> None:
    """Advance `steering` by `dt`, which may be several ticks long in a forecast."""
    wanted, to_turn = 0j, 0.0
    if body.strafes:
        to_turn = shorter_turn(body.facing - steering.heading, steering.turn_rate)
        if body.waypoints > 0:
            wanted = _strafe(body, steering, route)
    elif body.waypoints > 0:
        offset = seen_from(steering.ahead, pursue(body, steering, route))
        far = ease(steering.left, BESIDE, AWAY)
        bearing = atan2(offset.imag, offset.real) + far * body.veer
        bearing = shorter_turn(bearing, steering.turn_rate)
        to_turn = far * bearing
        if not math.isnan(body.facing):
            final = shorter_turn(body.facing - steering.heading, steering.turn_rate)
            to_turn += (1.0 - far) * final
        share = 1.0 - max(body.hindrance, route[steering.waypoint].easing)
        speed = min(share * body.walking_speed, braking_speed(steering.left, GOAL_BRAKING))
        speed *= 1.0 - body.restraint
        forward = far * speed * ease(abs(bearing), AVERTED, FACED)
        if body.spurt > 0.0:
            run = share * running_speed(body, body.spurt, steering.left) * (1.0 - body.restraint)
            forward = max(forward, _through_turn(steering, far * run, abs(bearing)))
        sideways = (1.0 - far) * min(speed, SIDESTEP_SPEED * body.size) / norm(offset)
        wanted = near_direction(within(bearing, -CRAB, CRAB)) * forward + offset * sideways
        wanted *= steering.ahead
    steering.wanted = wanted = within_limits(body, steering.place, wanted)

    briskness = body.gait[BRISKNESS]
    limit_now = body.turn_limit * mix(1.0, HURRIED_TURN, ease(norm(steering.velocity), 0.3, 1.3))
    limit_now *= 1.0 - body.turn_restraint
    if body.running > 0.0:
        limit_now = mix(limit_now, _running_turn(steering, to_turn, limit_now), body.running)
    wanted_rate = within(TURN_GAIN * to_turn, -limit_now, limit_now)
    change = (wanted_rate - steering.turn_rate) * min(TURN_RESPONSE * dt, 1.0)
    most = TURN_ACCELERATION * briskness * dt
    steering.turn_rate += within(change, -most, most)
    steering.heading += steering.turn_rate * dt
    steering.ahead, steering.to_turn = direction(steering.heading), to_turn

    push = (wanted - steering.velocity) * SPEED_RESPONSE
    braking = -seen_from(steering.velocity, push).real / (norm(push) * 0.5)
    most = mix(SPEEDING_UP, RUN_SPEEDING_UP, body.running) * briskness
    most = mix(most, mix(SLOWING_DOWN, RUN_SLOWING_DOWN, body.running), within(braking, 0.0, 1.0))
    push *= min(most / norm(push), 1.0)
    steering.acceleration += (push - steering.acceleration) * min(PUSH_RESPONSE * dt, 1.0)
    steering.velocity += steering.acceleration * dt
    steering.place += steering.velocity * dt
