"""The lap of a body in a posture. Hands rest on it, and nothing goes through it."""

import math

from shosa.ik.clearance import SOFTNESS
from shosa.motion import channels, quat, smooth, vec
from shosa.motion.jit import Array, Record, jitable
from shosa.motion.skeleton import (
    ARM_BONES,
    HAND,
    HIPS,
    LOWER_ARM,
    LOWER_LEG,
    SHOULDER,
    UPPER_ARM,
    UPPER_LEG,
)
from shosa.motion.vec import Vec3

ENDS = 0.1  # of the thigh's length, over which its side rounds into the hip and the knee
CORE = 0.02  # m from its bone, within which there is no telling which way is out
MIRRORED = 2.0  # times a wrist's depth behind the bone, so that the deeper faces more to the front
FLATNESS = 0.75  # of its inner side, so that no hand slips down between the thighs
OUTERMOST = 0.8  # of its radius, that a resting hand may lie to its side
FINGERS_LOWER = 0.55  # than the wrist, as a share of its height above the thigh
SLIGHT = 0.15  # radians of an arm's motion that hardly count
LEAVING = 0.75  # of the posture's angles, either side of where the gesture overtakes them
RAISED = (1.15, 1.5)  # radians of a thigh from hanging, as it comes up to the trunk
UPRIGHT = (0.9, 0.2)  # radians likewise, as it comes under the hips
HIPS_BACK = 0.5  # radians that it then swings, for each that the hips bend
MOST_TILT = 0.9  # radians

Grip = tuple[float, float]  # how firmly a hand is kept on its thigh, and kept out of it
Push = tuple[float, Vec3]  # metres, and the way


@jitable
def keep_hand(side: int, row: Array, base_pose: Record) -> float:
    """Hold a gesture back from a resting arm, until it has moved the arm as far as the posture has.

    A gesture starts from a hanging arm, which would drop the hand through the thigh. Returns how
    much of the arm the gesture still has.
    """
    moved = posed = SLIGHT**2
    for bone, axis in ((UPPER_ARM[side], 1), (UPPER_ARM[side], 2), (LOWER_ARM[side], 1)):
        moved += row[3 * bone + axis] ** 2
        posed += base_pose.angles[bone, axis] ** 2
    kept = smooth.ramp(1.0 - (math.sqrt(moved) - SLIGHT) / math.sqrt(posed), LEAVING)
    kept *= base_pose.resting[side]
    faded = 1.0 - kept * row[channels.ENGAGED[side]]  # two turns of a palm would turn it over
    row[3 * LOWER_ARM[side]] *= faded
    for c in range(3 * HAND[side], 3 * (SHOULDER[side] + ARM_BONES)):
        row[c] *= faded
    row[channels.ENGAGED[side]] *= 1.0 - kept
    return float(row[channels.ENGAGED[side]])


@jitable
def counterweight(build: Record, base_pose: Record, bend: float) -> Vec3:
    """The hips' shift as the trunk bends over upright thighs: back, round the left knee."""
    pitch = base_pose.angles[UPPER_LEG[0], 0] + base_pose.angles[HIPS, 0]
    swing, thigh = (
        HIPS_BACK * bend * smooth.ease(-pitch, *UPRIGHT),
        vec.load(build.offsets, LOWER_LEG[0]),
    )
    before = quat.rotate(quat.exp((pitch, 0.0, 0.0)), thigh)
    return vec.sub(before, quat.rotate(quat.exp((pitch - swing, 0.0, 0.0)), thigh))


@jitable
def resting_low(side: int, base_pose: Record) -> float:
    """How much a hand rests on a thigh that the trunk can lean over, leaving room for the arm."""
    raised = smooth.ease(-base_pose.angles[UPPER_LEG[side], 0], *RAISED)
    return float(base_pose.resting[side] * (1.0 - raised))


@jitable
def holding(side: int, row: Array) -> float:
    """How firmly a hand is on its thigh. It lets go early in a gesture."""
    return float((1.0 - row[channels.ENGAGED[side]]) ** 2)


@jitable
def felt(depth: float, grip: Grip) -> float:
    """How much is made good of a depth in the thigh, or of a gap above it, which is negative."""
    return grip[0] * depth + (grip[1] - grip[0]) * smooth.ramp(depth, SOFTNESS)


@jitable
def onto_thigh(build: Record, side: int, positions: Array, orientations: Array) -> Push:
    """How far a wrist must move outward, or inward if negative, to lie on the thigh.

    One that has sunk past the bone comes back through the front, and so never changes sides.
    """
    hip, turn = vec.load(positions, UPPER_LEG[side]), quat.load(orientations, UPPER_LEG[side])
    bone = vec.sub(vec.load(positions, LOWER_LEG[side]), hip)
    offset = vec.sub(vec.load(positions, HAND[side]), hip)
    along = smooth.clamp(vec.dot(offset, bone) / vec.dot(bone, bone), -0.5, 1.0, ENDS)
    x, y, z = quat.rotate(quat.inverse(turn), vec.sub(offset, vec.scale(bone, along)))
    outer, front = 1.0 - 2 * side, z + MIRRORED * smooth.ramp(2 * CORE - z, 2 * CORE)
    outward = x + outer * FLATNESS * smooth.ramp(-outer * x, CORE), y, front
    way, surface = vec.unit(outward), build.thigh[0] + along * build.thigh[1]
    depth = surface + build.wrist_height - vec.length(outward) + (front - z) * way[2]
    return depth, quat.rotate(turn, way)


@jitable
def over_thigh(build: Record, side: int, point: Vec3, positions: Array) -> tuple[Push, Push]:
    """What brings a point back over its own thigh: from the side, and from beyond the knee."""
    hip = vec.load(positions, UPPER_LEG[side])
    bone, offset = vec.sub(vec.load(positions, LOWER_LEG[side]), hip), vec.sub(point, hip)
    outward = vec.unit(vec.sub(hip, vec.load(positions, UPPER_LEG[1 - side])))
    aside = vec.dot(vec.sub(offset, vec.scale(bone, 0.5)), outward)
    aside -= smooth.clamp(aside, 0.0, OUTERMOST * build.thigh[0], CORE)
    beyond = smooth.ramp(vec.dot(offset, bone) / vec.dot(bone, bone) - 1.0, ENDS)
    return (-aside, outward), (-beyond * vec.length(bone), vec.unit(bone))


@jitable
def tilt_onto_thigh(
    build: Record, side: int, fingers: Vec3, grip: Grip, positions: Array, orientations: Array
) -> quat.Quat:
    """The turn at the wrist that lays the fingers on the thigh."""
    depth, way = onto_thigh(build, side, positions, orientations)
    hand = vec.sub(fingers, vec.load(positions, HAND[side]))
    bone = vec.sub(vec.load(positions, LOWER_LEG[side]), vec.load(positions, UPPER_LEG[side]))
    depth += build.thigh[1] * vec.dot(hand, bone) / vec.dot(bone, bone)
    depth -= vec.dot(hand, way) + FINGERS_LOWER * build.wrist_height
    length = math.sqrt(vec.dot(hand, hand) + CORE * CORE)
    angle = MOST_TILT * math.tanh(felt(depth, grip) / (length * MOST_TILT))
    return quat.exp(vec.scale(vec.cross(hand, way), angle / length))
