"""The rows in which the walker keeps its bodies. Metres, seconds and radians.

A point or a vector on the floor is the complex number z + ix. Its argument is then a heading, and
multiplying by a direction's conjugate gives (ahead) + i (to the left).
"""

import math

import numpy as np

from shosa.motion.gait import VERB_FIELDS, Gait
from shosa.motion.jit import Array, jitable, record_type, records
from shosa.motion.trig import near_sinc_cos, sin_cos

TICK = 1 / 120  # s
TICKS_PER_LOOK = 4  # a body looks about and aims its foot again this often

# What a body is doing.
ABSENT, STANDING, STEPPING, STARTING, SETTLING = range(5)
# What the kernel has to tell of it.
NO_NEWS, ARRIVED, OUTDATED, STUCK, CHECKPOINT = range(5)

# A pose is a row of channels. The first are springs, and the rest are set outright.
SWAY, TWIST, ROLL, LEAN, BANK, EYES, HEAD, CHEST, MOVING, CYCLE, SWING, DIP, SINK, SAG = range(14)
RUNNING, LEAP = range(14, 16)
SPRINGS = 16
X, Y, Z, HEADING, FEET = range(SPRINGS, SPRINGS + 5)
ANKLE_X, ANKLE_Y, ANKLE_Z, YAW, PITCH, TOES = range(6)  # after FEET, for one foot and the other
FOOT_CHANNELS = 6
CHANNELS = FEET + 2 * FOOT_CHANNELS
KEPT_POSES = 4  # as many as a cubic B-spline spans

GAIT_FIELDS = len(Gait._fields)
STRIDE, CADENCE, BOUNCE, LIFT, WIDTH, BRISKNESS, SWAYING, UNEVENNESS = range(VERB_FIELDS)
RUN, RUN_STRIDE, RUN_CADENCE, RUN_BOUNCE, RUN_LIFT = range(VERB_FIELDS, GAIT_FIELDS)
MOST_LIMITS = 4

_REAL, _FLOOR, _WHOLE = np.float64, np.complex128, np.int64

BODY = record_type(
    mode=_WHOLE,
    news=_WHOLE,
    # Its build.
    size=_REAL,  # times the reference body's legs
    breadth=_REAL,  # the same, or more for hips that are wide for those legs
    fineness=_REAL,  # `size`, but at most 1: a small body's soft margins shrink with it
    leg=_REAL,  # from hip joint to ankle
    hip_out=_REAL,  # from the middle to a hip joint
    hip_height=_REAL,  # of that joint, at rest
    hips_above=_REAL,  # from the middle of the hip joints up to the hips bone
    hips_ahead=_REAL,
    ankle_height=_REAL,
    ball_height=_REAL,
    ball_ahead=_REAL,  # of the ankle
    heel_behind=_REAL,
    toe_length=_REAL,  # from the ball
    # Its manner.
    gait=(_REAL, GAIT_FIELDS),
    wanted_gait=(_REAL, GAIT_FIELDS),
    easing=_REAL,  # s for which the one has yet to ease toward the other
    walking_period=_REAL,
    period=_REAL,  # of one step at full stride
    cruise=_REAL,  # m/s, at full stride
    walking_speed=_REAL,
    most_spurt=_REAL,  # m/s above that, which its gait asks for
    running=_REAL,  # 0 to 1: it holds itself and times its steps as a runner does
    bounding=_REAL,  # 0 to 1: and it is fast enough to leave the ground
    haste=_REAL,  # its speed: 0 at the gait's walk and 1 at its run
    turn_limit=_REAL,  # rad/s
    hindrance=_REAL,  # the share of its stride that steep ground takes
    open_ground=_REAL,  # m ahead to the first step or hole
    has_strides=np.bool_,  # it has a row of `captured.LEGS`
    captured=_REAL,  # 0 to 1: the share of its legs that those have
    placed=_REAL,  # and of its footprints, which they give up sooner
    # Its errand.
    wish=_FLOOR,  # the goal as it was asked for
    goal=_FLOOR,
    waypoints=_WHOLE,  # in its route; none when it halts
    sketched=np.bool_,  # its route keeps to a path
    renewal=_WHOLE,  # the waypoint at which more of that must be routed; 0 for none
    facing=_REAL,  # to end with; NaN for any
    routed=_WHOLE,  # the tick at which the route was found
    provisional=np.bool_,  # its goal falls short of its wish, perhaps for someone who may yet move
    astray=np.bool_,  # whether its route begins off the free floor
    setbacks=_WHOLE,  # times that it was stuck on this errand
    stood=_WHOLE,  # the tick at which it last put a foot down
    least_left=_REAL,  # the shortest that the way still to go has been
    stalled=_REAL,  # seconds since then
    patience=_REAL,  # the most of those, before another route is sought
    # A stick's errand. Its route is one point far ahead, which moves with it.
    steered=np.bool_,
    strafes=np.bool_,  # it holds its `facing` on the way
    course=_FLOOR,  # the velocity that is asked for
    trunk_turn=_REAL,  # from the hips' `facing` to the one that is asked for
    most_sideways=_REAL,  # m/s
    most_backward=_REAL,
    slack=_REAL,  # the share of a clip's stride that a slow stick takes
    # Its part in the traffic.
    checkpoint=_REAL,  # it has news once less than this is left of its way
    waits=np.bool_,  # its route leads only to a place where it waits for its turn
    is_aside=np.bool_,  # it was idle and made way for someone; its wish is where it stood
    in_file=np.bool_,  # it is in a narrow place, so it does not veer to pass anyone
    # What it saw when it last looked.
    veer=_REAL,  # off the route, to pass someone
    spurt=_REAL,  # as much of `most_spurt` as there is room for
    limits=_WHOLE,  # how many half-planes it must stay in
    normals=(_FLOOR, MOST_LIMITS),  # pointing into each
    edges=(_REAL, MOST_LIMITS),  # normal · place, on the edge of each
    # Its step, which runs from one foot's landing to the other's.
    stepper=_WHOLE,  # the foot that moves in this step: 0 left, 1 right
    elapsed=_REAL,
    land_time=_REAL,
    strides=_REAL,  # CYCLE at the start of this step
    closing=np.bool_,  # this step should be the last
    restraint=_REAL,  # the share of its speed that it gives up, not to outrun the standing foot
    turn_restraint=_REAL,  # the same of its turn, not to wind itself around the standing leg
    drop=_REAL,  # how far the pelvis must sink for the landing
    reach=_REAL,  # of this step: 0 on the spot, 1 at the gait's full stride
    variation=_REAL,  # the share by which this step is longer and slower than the usual one
    momentum=_REAL,  # m/s: its recent speed, which the trunk takes up when the feet stop
    # Its pose.
    poses=(_REAL, (KEPT_POSES, CHANNELS)),  # at the latest ticks, newest first
    targets=(_REAL, SPRINGS),
    speeds=(_REAL, SPRINGS),
)

STEERING = record_type(
    place=_FLOOR,
    velocity=_FLOOR,
    acceleration=_FLOOR,
    heading=_REAL,
    ahead=_FLOOR,  # the heading as a direction
    turn_rate=_REAL,
    to_turn=_REAL,  # from the heading to the one that is wanted
    wanted=_FLOOR,  # velocity
    waypoint=_WHOLE,  # the next one on the route
    left=_REAL,  # of the way to the goal
    # The rows are also a hash table of who is in which square of the floor. See `neighbours`.
    square=_WHOLE,
    first=_WHOLE,
    next=_WHOLE,
)
"""The point under the pelvis. It takes no notice of the feet, so its future can be computed."""

FOOT = record_type(
    side=_REAL,  # +1 left, -1 right
    airborne=np.bool_,
    # Its flight, on the clock of the body's step. In a run it begins in the step before.
    lift_time=_REAL,
    land_time=_REAL,
    kick=_REAL,  # the body's `bounding` as it lifted
    # The footprint that it stands on or flies to.
    ball=_FLOOR,
    print_yaw=_REAL,
    strike=_REAL,  # pitch on landing
    since_landing=_REAL,
    leaving=_REAL,  # 0 to 1 as it gives up the weight
    swivel=_REAL,  # 0 to 1: how hard it is turning on its ball
    # Where it is, by the channels up to PITCH, before what a flight adds to clear things.
    path=(_REAL, 5),
    rates=(_REAL, 5),
    stretch=_REAL,  # 0 for a flight on the spot, 1 for a long one
    arc=_REAL,  # height added at the top of this flight
    # What captured strides ask of it.
    step_time=_REAL,  # from the other's landing to its own
    overlap=_REAL,  # from the other's landing to its lifting; negative in a run
    placing=_FLOOR,  # its ball, as seen from the root as it lands
    toe_out=_REAL,  # its yaw, likewise
)

WAYPOINT = record_type(
    place=_FLOOR,
    through=_FLOOR,  # halfway between the directions in which the route comes and goes
    onward=_REAL,  # the length of the route after it
    easing=_REAL,  # the share of its speed that a body gives up here, for the bends of a path
)
BLOCK = record_type(centre=_FLOOR, ahead=_FLOOR, half_depth=_REAL, half_width=_REAL)
STRANGER = record_type(place=_FLOOR, velocity=_FLOOR, walking=np.bool_, seen=_WHOLE, stood=_WHOLE)
"""A body of another walker, as at the tick when it was `seen`."""


def grown_to(rows: Array, *shape: int) -> Array:
    grown = np.zeros(shape + rows.shape[len(shape) :], rows.dtype)
    grown[tuple(slice(length) for length in rows.shape)] = rows
    return grown


class Crowd:
    """Every body's rows, by slot."""

    def __init__(self) -> None:
        self.bodies, self.steerings = records(0, BODY), records(0, STEERING)
        self.feet: Array = np.zeros((0, 2), FOOT)
        self.routes: Array = np.zeros((0, 1), WAYPOINT)

    def clear(self, slot: int) -> None:
        """Zero a slot's rows, making room for them if there is none."""
        if slot >= len(self.bodies):
            count = max(slot + 1, len(self.bodies) * 3 // 2)
            self.bodies, self.steerings, self.feet, self.routes = (
                grown_to(rows, count)
                for rows in (self.bodies, self.steerings, self.feet, self.routes)
            )
        for rows in (self.bodies, self.steerings, self.feet):
            rows[slot] = np.zeros((), rows.dtype)

    def hold_waypoints(self, count: int) -> None:
        if count > self.routes.shape[1]:
            self.routes = grown_to(self.routes, len(self.routes), 2 * count)


def as_point(place: complex) -> tuple[float, float]:
    """(x, z)"""
    return float(place.imag), float(place.real)


def as_points(places: Array) -> Array:
    """(n, 2) of x and z"""
    return np.column_stack([places.imag, places.real])


def as_place(point: tuple[float, float]) -> complex:
    return complex(point[1], point[0])


@jitable
def direction(heading: float) -> complex:
    sine, cosine = sin_cos(heading)
    return complex(cosine, sine)


@jitable
def near_direction(angle: float) -> complex:
    """Quicker, for an angle of at most 2.5 either way, such as a foot's pitch."""
    sinc, cosine = near_sinc_cos(angle * angle)
    return complex(cosine, sinc * angle)


@jitable
def norm(v: complex) -> float:
    """Length. It is never quite zero, so it can be divided by."""
    return math.sqrt(v.real * v.real + v.imag * v.imag + 1e-24)


@jitable
def seen_from(ahead: complex, v: complex) -> complex:
    """`v` as (ahead) + i (to the left)."""
    return v * ahead.conjugate()


@jitable
def within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@jitable
def mix(a: float, b: float, share: float) -> float:
    return a + (b - a) * share
