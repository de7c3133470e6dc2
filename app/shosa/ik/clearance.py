"""Says how far, and which way, a point on an arm must move to be clear of the body.

Each answer is C2 in the pose, and exactly zero once the point is clear.
"""

import math

from shosa.motion import quat, smooth, vec
from shosa.motion.jit import Array, Record, inlined, jitable
from shosa.motion.skeleton import CHEST, FOOT, HAND, HEAD, HIPS, LOWER_LEG, UPPER_CHEST
from shosa.motion.vec import Vec3

SOFTNESS = 0.048  # m before contact at which an arm starts to give; less would jolt a fast one
PALM_SOFTNESS = 0.08  # m, as two hands close at twice the speed
FOLD = 0.15  # m above and below the hips, within which the column turns from trunk to thighs
SKIRT_ROUNDNESS = 0.3  # of its section: 1 is an ellipse, and 0 is nearly a rectangle
FLOOR_ROOM = 0.35  # m above the ankles that the hands of very long arms keep to
FLOOR_LIFT = 0.3  # upward, for each unit that they are pushed aside
CORE = (0.1, 0.8)  # of the body's radius: where a hand is not pushed out at all, and in full
LAP_CORE = (0.2, 0.9)  # likewise, between level thighs
PAST_KNEES = (-0.6, -1.3)  # lengths of the trunk, over which a lap comes to an end
LAP = 0.3  # of a skirt's depth, that is lost where it lies on level thighs
PALMS_APART = 0.03  # m between the wrists, at the very least
PALMS_NEAR = 0.13  # m between the wrists, within which facing palms are laid flat
HANDS_NEAR = 0.11  # m apart in height and depth, beyond which hands pass instead of meeting
MIDLINE_REACH = (0.08, 0.25)  # m from the midline: hands that must meet, and hands that need not
CLEAR = 0.0, (0.0, 0.0, 0.0)

# The hips, the ways up the spine and the thighs, the chest's left, and its length and its lap.
Column = tuple[Vec3, Vec3, Vec3, Vec3, tuple[float, float]]


@jitable
def _with_floor(
    build: Record, point: Vec3, aside: Vec3, inside: float, way: Vec3, positions: Array
) -> tuple[float, Vec3]:
    """Add a push off the floor. It is sideways: one straight up would flip a swinging arm over."""
    room = FLOOR_ROOM * build.stature
    under = smooth.ramp((positions[FOOT[0], 1] + positions[FOOT[1], 1]) / 2 + room - point[1], room)
    lift = vec.add((0.0, FLOOR_LIFT, 0.0), aside)
    share = under / (inside + under + 0.1 * room)
    return inside + under, vec.add(way, vec.scale(vec.sub(lift, way), share))


@jitable
def column_of(build: Record, positions: Array, orientations: Array) -> Column:
    """The body is an oval column from the neck to the hips, and from there toward the knees."""
    hips = vec.load(positions, HIPS)
    trunk = vec.sub(vec.load(positions, build.trunk_top), hips)
    knees = vec.add(vec.load(positions, LOWER_LEG[0]), vec.load(positions, LOWER_LEG[1]))
    thighs = vec.unit(vec.sub(hips, vec.scale(knees, 0.5)))
    side = quat.rotate(quat.load(orientations, CHEST), (1.0, 0.0, 0.0))
    lap = LAP * smooth.ease(thighs[1], 0.8, 0.5)
    return hips, vec.unit(trunk), thighs, side, (vec.length(trunk), lap)


@inlined
def _in_column(
    build: Record, column: Column, point: Vec3, margin: float
) -> tuple[float, float, float, Vec3, Vec3]:
    """The point's squared radius (1 on the surface), height and x, the way out, and the left."""
    hips, spine, thighs, side, (length, lap) = column
    offset, margin = vec.sub(point, hips), margin * build.reach + build.hand_margin
    above = smooth.ease(vec.dot(offset, vec.add(spine, thighs)) / (2 * build.reach), -FOLD, FOLD)
    up = vec.add(thighs, vec.scale(vec.sub(spine, thighs), above))
    up, ahead = vec.unit(up), vec.unit(vec.cross(side, up))
    height = vec.dot(offset, up) / length
    left = vec.cross(up, ahead)
    chest = smooth.ease(height, -0.1, 0.4)
    width = build.girth[2] + (build.girth[0] - build.girth[2]) * chest + margin
    depth = build.girth[3] + (build.girth[1] - build.girth[3]) * chest + margin
    depth *= 1 - lap * (1 - chest)
    x, z = vec.dot(offset, left) / width, vec.dot(offset, ahead) / depth
    corners = 2 * (1 - SKIRT_ROUNDNESS) * (1 - chest) * x * x * z * z
    squared = math.sqrt((x * x + z * z + 0.01) ** 2 - corners)
    outward = vec.add(vec.scale(left, x / width), vec.scale(ahead, z / depth))
    return squared, height, x, outward, left


@jitable
def firmness(build: Record, column: Column, fingers: Vec3, point: Vec3, margin: float) -> float:
    """A hand that is led through the middle of the body is let through: pushed out, it would
    jump from one side to the other. So is any `point` that passes between level thighs."""
    squared, height, _, _, _ = _in_column(build, column, fingers, 0.0)
    firm = 1 - smooth.ease(math.sqrt(squared), CORE[1], CORE[0]) * smooth.ease(height, 1.0, 0.6)
    level = column[4][1] / LAP
    if level != 0:
        squared, height, _, _, _ = _in_column(build, column, point, margin)
        between = smooth.ease(math.sqrt(squared), LAP_CORE[1], LAP_CORE[0])
        firm *= 1 - level * smooth.ease(height, PAST_KNEES[0], PAST_KNEES[1])
        firm *= 1 - level * between * smooth.ease(height, 0.3, 0.0)
    return float(firm)


@jitable
def above_lap(build: Record, column: Column, point: Vec3) -> float:
    """From 0 for a point by the thighs to 1 for one by the trunk."""
    return smooth.ease(_in_column(build, column, point, 0.0)[1], -0.1, 0.35)


@jitable
def from_trunk(
    build: Record, point: Vec3, margin: float, positions: Array, orientations: Array
) -> tuple[float, Vec3]:
    return from_column(build, column_of(build, positions, orientations), point, margin, positions)


@jitable
def from_column(
    build: Record, column: Column, point: Vec3, margin: float, positions: Array
) -> tuple[float, Vec3]:
    squared, height, x, outward, left = _in_column(build, column, point, margin)
    radius, slope = math.sqrt(squared), math.sqrt(vec.dot(outward, outward) + 0.5)
    if squared - radius >= SOFTNESS * build.reach * slope and not build.long_armed:
        return CLEAR
    inside = smooth.ramp((radius - squared) / slope, SOFTNESS * build.reach)
    inside, way = inside * (1 - smooth.ease(height, 0.8, 1.15)), vec.scale(outward, 1 / slope)
    if not build.long_armed:
        return inside, way
    return _with_floor(build, point, vec.scale(left, math.tanh(2 * x)), inside, way, positions)


@jitable
def _capped(value: float, most: float) -> float:
    return value / math.sqrt(math.sqrt(1 + (value / most) ** 4))


@jitable
def from_head(
    build: Record, point: Vec3, margin: float, positions: Array, orientations: Array
) -> tuple[float, Vec3]:
    middle = build.head_centre[0], build.head_centre[1], build.head_centre[2]
    centre = quat.rotate(quat.load(orientations, HEAD), middle)
    offset = vec.sub(point, vec.add(vec.load(positions, HEAD), centre))
    if build.large_headed:  # a rounded box: the ball's centre slides toward the point
        turn, core = quat.load(orientations, HEAD), build.head_core
        x, y, z = quat.rotate(quat.inverse(turn), offset)
        slide = _capped(x, core[0]), _capped(y, core[1]), _capped(z, core[2])
        offset = vec.sub(offset, quat.rotate(turn, slide))
    squared = vec.dot(offset, offset) + 1e-3
    room = build.girth[4] + margin * build.reach + 2 * build.hand_margin  # raised, it is end on
    if squared >= (room + SOFTNESS * build.reach) ** 2:
        return CLEAR
    distance = math.sqrt(squared)
    inside = smooth.ramp(room - distance, SOFTNESS * build.reach)
    return inside, vec.scale(offset, 1 / distance)


@jitable
def from_other_hand(
    build: Record, point: Vec3, other: Vec3, side: int, positions: Array, orientations: Array
) -> tuple[float, Vec3]:
    """Hands that meet on the reference body meet on a broader one too, and never cross."""
    outward = quat.rotate(quat.load(orientations, UPPER_CHEST), (1.0 - 2 * side, 0.0, 0.0))
    out = vec.dot(vec.sub(point, vec.load(positions, UPPER_CHEST)), outward)
    out = (out - build.spread) / build.reach
    inward = build.broadness * (1 - smooth.ease(out, MIDLINE_REACH[0], MIDLINE_REACH[1]))
    between = vec.sub(point, other)
    apart = vec.dot(between, outward)
    passing = vec.dot(between, between) - apart * apart
    least = PALMS_APART * build.stature + 2 * build.hand_margin
    overlap = smooth.ramp(least - apart + 2 * inward, PALM_SOFTNESS * build.reach)
    near = math.exp(-passing / (HANDS_NEAR * HANDS_NEAR)) if overlap != 0 else 0.0
    return near * overlap / 2 - inward, outward


@jitable
def flattening_turn(side: int, positions: Array, orientations: Array) -> quat.Quat:
    """The turn at the wrist that lays a palm flat on the other, so that fingers do not cross."""
    sign = 1.0 - 2 * side
    outward = quat.rotate(quat.load(orientations, UPPER_CHEST), (sign, 0.0, 0.0))
    back = quat.rotate(quat.load(orientations, HAND[side]), (0.0, 1.0, 0.0))
    between = vec.sub(vec.load(positions, HAND[0]), vec.load(positions, HAND[1]))
    facing = smooth.ease(vec.dot(back, outward), 0.3, 0.9)
    near = math.exp(-vec.dot(between, between) / (PALMS_NEAR * PALMS_NEAR))
    return quat.exp(vec.scale(vec.cross(back, outward), near * facing))
