"""How fast a runner may go: it brakes in time for corners, things, people and steps.

Each function lowers `body.spurt`. Only steps take it below a slow jog. At that speed, the limits
that keep a walker clear of things serve a runner too.
"""

import math

from shosa.locomotion.steps.state import mix, norm, seen_from
from shosa.locomotion.steps.steering import RUN_BRAKING, braking_speed
from shosa.motion.jit import Array, Record, jitable
from shosa.motion.smooth import ease

LEAST_SPURT = 0.2  # m/s
REACTION = 0.6  # m that a runner covers before its braking tells
FORESIGHT = 6.0  # m
GENTLE, SHARP = math.radians(8.0), math.radians(70.0)  # corners for a run, and for a slow jog
BRUSHING, CLEAR = 0.4, 0.9  # m between the centres of two who pass, likewise
STEP_ROOM = 0.5  # m before a step or a hole, by which it has slowed down


@jitable
def _hold_to(body: Record, speed: float, least: float) -> None:
    body.spurt = min(body.spurt, max(speed - body.walking_speed, least))


@jitable
def _slow_to(body: Record, share: float, metres: float) -> None:
    """Be down to this share of the spurt after so many metres."""
    speed = body.walking_speed + share * body.most_spurt
    speed = math.sqrt(speed * speed + 2.0 * RUN_BRAKING * max(metres - REACTION, 0.0))
    _hold_to(body, speed, LEAST_SPURT)


@jitable
def for_route(body: Record, steering: Record, route: Array) -> None:
    """Each piece of the route counts by its turn from the first."""
    course = route[steering.waypoint].place - steering.place
    metres = norm(course)
    for index in range(steering.waypoint, body.waypoints - 1):
        if metres > FORESIGHT:
            break
        piece = route[index + 1].place - route[index].place
        turn = seen_from(course, piece)
        _slow_to(body, ease(abs(math.atan2(turn.imag, turn.real)), SHARP, GENTLE), metres)
        metres += norm(piece)
    room = max(body.open_ground - STEP_ROOM - REACTION, 0.0)
    _hold_to(body, math.sqrt(body.walking_speed**2 + 2.0 * RUN_BRAKING * room), 0.0)


@jitable
def for_thing(body: Record, steering: Record, normal: complex, gap: float) -> None:
    """`normal` points away from the thing."""
    approach = -seen_from(normal, steering.ahead).real
    if approach > 0.05:
        _hold_to(body, braking_speed(gap - 0.2, RUN_BRAKING) / approach, LEAST_SPURT)


@jitable
def for_person(body: Record, course: complex, apart: complex, velocity: complex) -> None:
    """Slow down by how near the two would pass at full speed, but not below one who leads."""
    top = body.walking_speed + body.most_spurt
    closing = course * top - velocity
    meeting = seen_from(closing, apart) * (1.0 / norm(closing))
    if meeting.real > 0.0:
        leading = max(seen_from(course, velocity).real - body.walking_speed, 0.0) / body.most_spurt
        share = mix(min(leading, 1.0), 1.0, ease(abs(meeting.imag), BRUSHING, CLEAR))
        _slow_to(body, share, top * (meeting.real - CLEAR) / norm(closing))
