"""The body as the solver sees it: its freedoms, its pose for them, and the Jacobians.

An arm is closed on its goal in closed form, whatever the trunk does. So while the goal is within
the arm's length, these freedoms are coordinates of the null space of the hand's task.
"""

import math

import numpy as np

from shosa.motion import quat, smooth, vec
from shosa.motion.intrinsics import padded
from shosa.motion.jit import Array, Record, jitable, record_type
from shosa.motion.quat import Quat
from shosa.motion.skeleton import (
    BONE_COUNT,
    CHEST,
    FOOT,
    HAND,
    HEAD,
    HIPS,
    LOWER_ARM,
    LOWER_LEG,
    SHOULDER,
    SPINE,
    UPPER_ARM,
    UPPER_CHEST,
    UPPER_LEG,
)
from shosa.motion.vec import Vec3

# The first three freedoms shift the hips left, up and ahead, in metres. The rest are radians.
HIP_BEND, HIP_TWIST, BEND, TWIST, TILT = range(3, 8)
SHRUG, LIFT, SWIVEL = (8, 11), (9, 12), (10, 13)  # collarbone forward and up; elbow out
TRUNK_FREEDOMS, FREEDOMS = 8, 14

_HINGES = (  # bone, axis, freedom, and radians for each of the freedom's
    (HIPS, 0, HIP_BEND, 1.0),
    (HIPS, 1, HIP_TWIST, 1.0),
    *(
        (bone, axis, freedom, 1 / 3)
        for bone in (SPINE, CHEST, UPPER_CHEST)
        for axis, freedom in ((0, BEND), (2, TILT), (1, TWIST))
    ),
    (SHOULDER[0], 1, SHRUG[0], -1.0),
    (SHOULDER[0], 2, LIFT[0], 1.0),
    (SHOULDER[1], 1, SHRUG[1], 1.0),
    (SHOULDER[1], 2, LIFT[1], -1.0),
)
HINGES = np.array([hinge[:3] for hinge in _HINGES])
FIRST_HINGE = np.searchsorted(HINGES[:, 0], np.arange(BONE_COUNT))  # of each bone that has any
GEARS = np.array([hinge[3] for hinge in _HINGES])
AXES = np.eye(3)
SITTING_BACK = (0.0, -0.04, -0.09)  # m that the hips go for each radian of their bend
KNEES_AHEAD = 0.7  # m for each that the hips go down
EASY = (0.447, 0.0, math.sqrt(1 - 0.447**2))  # reaching this way, a left elbow hangs straight down
SPAN = (0.27, 0.996)  # of an arm's length, from shoulder to wrist
SPAN_SOFTNESS = 0.024

# Winter's segment masses, each shared between the joints at its ends.
MASSES = np.zeros(BONE_COUNT)
MASSES[[HIPS, CHEST, UPPER_CHEST, HEAD]] = 0.142, 0.139, 0.216, 0.081
for _pair, _mass in zip(
    (UPPER_LEG, LOWER_LEG, FOOT, UPPER_ARM, LOWER_ARM, HAND),
    (0.057, 0.070, 0.034, 0.016, 0.021, 0.013),
    strict=True,
):
    MASSES[list(_pair)] = _mass
MASSIVE = np.flatnonzero(MASSES)

_JACOBIAN = (np.float64, (FREEDOMS, 3))  # a row for each freedom
CHAIN = record_type(
    # What is asked. A pair is (left, right).
    goals=(np.float64, (2, 3)),  # of the wrists, in the world
    weights=(np.float64, 2),  # 0 to 1: how much each arm is taken over
    holds=(np.float64, 2),  # 0 to 1: how much each hand takes its `turns`
    turns=(np.float64, (2, 4)),  # of the hands, in the world
    fingers=(np.float64, (2, 15, 3)),  # joint angles
    loads=(np.float64, 2),  # in each hand, as a share of the body's mass
    tasks=(np.float64, 3),  # 0 to 1: how far each lesser task is switched on
    afoot=np.float64,  # 0 to 1: how free the hips are to shift
    walking=np.float64,  # 0 to 1: how far the trunk is kept upright for a walk
    # The body that it starts from.
    offsets=(np.float64, (BONE_COUNT, 3)),
    given=(np.float64, (BONE_COUNT, 4)),  # local rotations
    stance=(np.float64, (BONE_COUNT, 3)),  # joints in the world
    shifts=(np.float64, (HIP_BEND + 1, 3)),  # of the hip joints, for a unit of each first freedom
    knee_shifts=(np.float64, (HIP_BEND + 1, 3)),
    aims=(np.float64, (2, 3)),  # the goals, kept out of the body and from behind the back
    active=(np.float64, 2),  # 1 for each arm that is being solved
    lows=(np.float64, FREEDOMS),
    highs=(np.float64, FREEDOMS),
    bias=(np.float64, FREEDOMS),  # where each freedom rests
    # The unknowns, and what follows from them.
    x=(np.float64, FREEDOMS),
    mixed=(np.float64, (3, FREEDOMS)),
    sinking=(np.float64, (SPINE, 3)),  # the hips' place, and the legs' angles
    local=(np.float64, (BONE_COUNT, 4)),
    positions=(np.float64, (BONE_COUNT, 3)),
    orientations=(np.float64, (BONE_COUNT, 4)),
    axes=(np.float64, (len(HINGES), 3)),  # in the world, times their gears
    pivots=(np.float64, (len(HINGES), 3)),
    spin=_JACOBIAN,  # of the chest
    socket=_JACOBIAN,  # of the arm that was last closed, as are the next two
    elbow=_JACOBIAN,
    wrist=_JACOBIAN,
    mass=_JACOBIAN,
    slopes=(np.float64, FREEDOMS),  # of one row of a task
    gradient=(np.float64, FREEDOMS),
    hessian=(np.float64, (FREEDOMS, padded(FREEDOMS))),
)


@jitable
def clear(rows: Array) -> None:
    for row in range(len(rows)):
        vec.store(rows, row, (0.0, 0.0, 0.0))


@jitable
def accrue(rows: Array, row: int, value: Vec3, share: float) -> None:
    vec.store(rows, row, vec.add(vec.load(rows, row), vec.scale(value, share)))


@jitable
def set_heading(chain: Record, heading: float) -> None:
    turn = quat.about_y(heading)
    for freedom in range(HIP_BEND + 1):
        way = SITTING_BACK if freedom == HIP_BEND else vec.load(AXES, freedom)
        shift = quat.rotate(turn, vec.scale(way, chain.afoot))
        ahead = quat.rotate(turn, (0.0, 0.0, -KNEES_AHEAD * shift[1]))
        vec.store(chain.shifts, freedom, shift)
        vec.store(chain.knee_shifts, freedom, vec.add(vec.scale(shift, 0.5), ahead))


@jitable
def take_given_pose(chain: Record) -> None:
    """For the bones that `place_trunk` does not write."""
    for bone in range(BONE_COUNT):
        quat.store(chain.local, bone, quat.load(chain.given, bone))
        vec.store(chain.positions, bone, vec.load(chain.stance, bone))


@jitable
def _turn_hinges(chain: Record, bone: int, hinge: int, above: Quat, place: Vec3) -> Quat:
    """Put a bone at `place`, and turn it about each of its hinges, from this one on."""
    turned = quat.mul(above, quat.load(chain.given, bone))
    while hinge < len(HINGES) and HINGES[hinge, 0] == bone:
        freedom = HINGES[hinge, 2]
        axis = vec.scale(vec.load(AXES, HINGES[hinge, 1]), GEARS[hinge])
        turned = quat.mul(turned, quat.exp(vec.scale(axis, chain.x[freedom] + chain.bias[freedom])))
        axis = quat.rotate(turned, axis)
        vec.store(chain.pivots, hinge, place)
        vec.store(chain.axes, hinge, axis)
        if freedom < TRUNK_FREEDOMS:
            accrue(chain.spin, freedom, axis, 1.0)
        hinge += 1
    vec.store(chain.positions, bone, place)
    quat.store(chain.orientations, bone, turned)
    quat.store(chain.local, bone, quat.mul(quat.inverse(above), turned))
    return turned


@jitable
def _place_run(chain: Record, first: int, end: int, above: Quat, place: Vec3) -> None:
    """Place bones as they were given, each the child of the one before."""
    for bone in range(first, end):
        place = vec.add(place, quat.rotate(above, vec.load(chain.offsets, bone)))
        above = quat.mul(above, quat.load(chain.given, bone))
        vec.store(chain.positions, bone, place)
        quat.store(chain.orientations, bone, above)


@jitable
def place_trunk(chain: Record) -> None:
    """Pose all but the fingers for `x`. The arms ride on the chest, and the knees are estimated."""
    placed = chain.positions
    pivot = vec.add(vec.load(chain.stance, UPPER_LEG[0]), vec.load(chain.stance, UPPER_LEG[1]))
    pivot, knees = vec.scale(pivot, 0.5), (0.0, 0.0, 0.0)
    for freedom in range(HIP_BEND + 1):
        pivot = vec.add(pivot, vec.scale(vec.load(chain.shifts, freedom), chain.x[freedom]))
        knees = vec.add(knees, vec.scale(vec.load(chain.knee_shifts, freedom), chain.x[freedom]))
    clear(chain.spin)
    pelvis = _turn_hinges(chain, int(HIPS), 0, quat.IDENTITY, pivot)
    below = vec.add(vec.load(chain.offsets, UPPER_LEG[0]), vec.load(chain.offsets, UPPER_LEG[1]))
    place = hips = vec.sub(pivot, quat.rotate(pelvis, vec.scale(below, 0.5)))
    vec.store(placed, int(HIPS), hips)
    chest = pelvis
    for bone in range(SPINE, UPPER_CHEST + 1):
        place = vec.add(place, quat.rotate(chest, vec.load(chain.offsets, bone)))
        chest = _turn_hinges(chain, bone, FIRST_HINGE[bone], chest, place)
    _place_run(chain, UPPER_CHEST + 1, HEAD + 1, chest, place)
    for side in range(2):
        leg, bone = UPPER_LEG[side], SHOULDER[side]
        vec.store(placed, leg, vec.add(hips, quat.rotate(pelvis, vec.load(chain.offsets, leg))))
        vec.store(placed, leg + 1, vec.add(vec.load(chain.stance, leg + 1), knees))
        socket = vec.add(place, quat.rotate(chest, vec.load(chain.offsets, bone)))
        collarbone = _turn_hinges(chain, bone, FIRST_HINGE[bone], chest, socket)
        _place_run(chain, bone + 1, HAND[side] + 1, collarbone, socket)


@jitable
def _add_hinge(chain: Record, hinge: int, mass: float, moment: Vec3, jacobian: Array) -> None:
    """Add how a hinge moves the first `moment` of a `mass` that rides on it."""
    lever = vec.sub(moment, vec.scale(vec.load(chain.pivots, hinge), mass))
    accrue(jacobian, HINGES[hinge, 2], vec.cross(vec.load(chain.axes, hinge), lever), 1.0)


@jitable
def _fill_socket(chain: Record, side: int) -> None:
    clear(chain.socket)
    for freedom in range(HIP_BEND + 1):
        vec.store(chain.socket, freedom, vec.load(chain.shifts, freedom))
    for hinge in range(len(HINGES)):
        if HINGES[hinge, 0] != SHOULDER[1 - side]:
            _add_hinge(chain, hinge, 1.0, vec.load(chain.positions, UPPER_ARM[side]), chain.socket)


@jitable
def easy_way(chain: Record, side: int) -> Vec3:
    chest = quat.load(chain.orientations, UPPER_CHEST)
    return quat.rotate(chest, (EASY[0] * (1 - 2 * side), EASY[1], EASY[2]))


@jitable
def close_arm(chain: Record, side: int) -> tuple[Vec3, float, float]:
    """Place the elbow and the wrist, and fill the arm's three Jacobians.

    Returns the direction and the distance of its aim from the shoulder, and the arm's length.
    """
    upper = vec.length(vec.load(chain.offsets, LOWER_ARM[side]))
    lower = vec.length(vec.load(chain.offsets, HAND[side]))
    socket, length = vec.load(chain.positions, UPPER_ARM[side]), upper + lower
    way = vec.sub(vec.load(chain.aims, side), socket)
    distance, along = vec.length(way) + 1e-9, vec.unit(way)
    least, most = max(SPAN[0] * length, 1.1 * abs(upper - lower)), SPAN[1] * length
    soft = SPAN_SOFTNESS * length
    span = smooth.clamp(distance, least, most, soft)
    gives = smooth.ease(distance - least, -soft, soft) - smooth.ease(distance - most, -soft, soft)
    foot = (upper * upper - lower * lower + span * span) / (2 * span)  # of the elbow, on that line
    radius = math.sqrt(upper * upper - foot * foot)

    easy, sign = easy_way(chain, side), 1.0 - 2 * side
    down = quat.rotate(quat.load(chain.orientations, UPPER_CHEST), (0.0, -1.0, 0.0))
    swivel = sign * (chain.x[SWIVEL[side]] + chain.bias[SWIVEL[side]])
    out = quat.rotate(quat.mul(quat.exp(vec.scale(along, swivel)), quat.between(easy, along)), down)
    elbow = vec.add(socket, vec.add(vec.scale(along, foot), vec.scale(out, radius)))
    vec.store(chain.positions, LOWER_ARM[side], elbow)
    vec.store(chain.positions, HAND[side], vec.add(socket, vec.scale(along, span)))

    _fill_socket(chain, side)
    about = vec.cross(along, out)
    drag = vec.scale(vec.cross(easy, along), 1 / (1 + vec.dot(easy, along) + 1e-9))
    for freedom in range(FREEDOMS):
        moved, spin = vec.load(chain.socket, freedom), vec.load(chain.spin, freedom)
        nearer = vec.dot(along, moved)
        swung = vec.scale(vec.sub(vec.scale(along, nearer), moved), 1 / distance)
        rolled = vec.dot(spin, along) - vec.dot(drag, vec.sub(swung, vec.cross(spin, along)))
        rolled += sign * (freedom == SWIVEL[side])
        slid = -gives * nearer * (1 - foot / span)
        vec.store(chain.elbow, freedom, vec.add(moved, vec.scale(swung, foot)))
        accrue(chain.elbow, freedom, along, slid - radius * vec.dot(out, swung))
        accrue(chain.elbow, freedom, out, -foot * slid / radius)
        accrue(chain.elbow, freedom, about, radius * rolled)
        vec.store(chain.wrist, freedom, vec.add(moved, vec.scale(swung, span)))
        accrue(chain.wrist, freedom, along, -gives * nearer)
    return along, distance, length


@jitable
def start_mass(chain: Record) -> None:
    """Begin the Jacobian of the masses' first moment, with all but the active arms."""
    clear(chain.mass)
    placed, hinge = chain.positions, len(HINGES) - 1
    mass, moment = MASSES[HEAD], vec.scale(vec.load(placed, int(HEAD)), MASSES[HEAD])
    for side in range(1, -1, -1):  # from the last hinge to the first, each carries more
        own, own_moment = 0.0, (0.0, 0.0, 0.0)
        for bone in range(UPPER_ARM[side], HAND[side] + 1):
            share = MASSES[bone] * (bone == UPPER_ARM[side] or chain.active[side] == 0)
            own_moment = vec.add(own_moment, vec.scale(vec.load(placed, bone), share))
            own += share
        while HINGES[hinge, 0] == SHOULDER[side]:
            _add_hinge(chain, hinge, own, own_moment, chain.mass)
            hinge -= 1
        mass, moment = mass + own, vec.add(moment, own_moment)
    for bone in (int(UPPER_CHEST), int(CHEST), int(SPINE), UPPER_LEG[1], UPPER_LEG[0], int(HIPS)):
        mass += MASSES[bone]
        moment = vec.add(moment, vec.scale(vec.load(placed, bone), MASSES[bone]))
        while hinge >= 0 and HINGES[hinge, 0] == bone:
            _add_hinge(chain, hinge, mass, moment, chain.mass)
            hinge -= 1
    for freedom in range(HIP_BEND + 1):
        accrue(chain.mass, freedom, vec.load(chain.shifts, freedom), mass)
        accrue(chain.mass, freedom, vec.load(chain.knee_shifts, freedom), 2 * MASSES[LOWER_LEG[0]])


@jitable
def add_arm_mass(chain: Record, side: int) -> None:
    """Add the arm that has just been closed, and its load."""
    for freedom in range(FREEDOMS):
        accrue(chain.mass, freedom, vec.load(chain.elbow, freedom), MASSES[LOWER_ARM[side]])
        held = MASSES[HAND[side]] + chain.loads[side]
        accrue(chain.mass, freedom, vec.load(chain.wrist, freedom), held)


@jitable
def centre_of_mass(positions: Array, loads: Array) -> Vec3:
    moment = 0.0, 0.0, 0.0
    for index in range(len(MASSIVE)):
        bone = int(MASSIVE[index])
        moment = vec.add(moment, vec.scale(vec.load(positions, bone), MASSES[bone]))
    for side in range(2):
        moment = vec.add(moment, vec.scale(vec.load(positions, HAND[side]), loads[side]))
    return vec.scale(moment, 1 / (1 + loads[0] + loads[1]))
