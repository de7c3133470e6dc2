"""Fits a row of channels to a character: its rotations, and its place on its feet."""

from shosa.anim import masks
from shosa.ik import aim, lap, limits
from shosa.ik.lacking import hand_on
from shosa.ik.legs import plant_feet
from shosa.motion import channels, kinematics, quat, smooth, vec
from shosa.motion.angles import to_rotation, to_rotations
from shosa.motion.intrinsics import flattened
from shosa.motion.jit import Array, Record, jitable
from shosa.motion.skeleton import (
    ARM_BONES,
    BONE_COUNT,
    HIPS,
    JAW,
    LOWER_ARM,
    SHOULDER,
    SPINE,
    UPPER_ARM,
    UPPER_LEG,
)

MOUTH = channels.FACE + kinematics.FACE.index("mouth")
JAW_OPENING = 0.2  # radians, with the mouth wide open
SEATED_FOLD = (0.6, 1.6)  # the shoulder forward and the elbow, for each radian of the hips' bend
SLOPING = (0.0, 1.4)  # radians of a thigh from hanging, as it comes into the arm's way
CHEST_HEIGHT = 0.4  # m above the hips


@jitable
def _add_bones(first: int, end: int, rest: Array, share: float, angles: Array, row: Array) -> None:
    own, resting, carried = row[3 * first : 3 * end], rest[3 * first :], flattened(angles[first:])
    for c in range(len(own)):
        own[c] += resting[c] + share * carried[c]


@jitable
def fit(
    build: Record,
    rest: Array,
    row: Array,
    base_pose: Record,
    local: Array,
    placed: Array,
    turned: Array,
) -> int:
    """Give a body its rotations, stand it on its feet, and place all up to the shoulders.

    The `row` becomes absolute: the resting pose and the walker's angles are added to it. Returns a
    bit for each bone that is near a limit.
    """
    heading = quat.about_y(base_pose.heading)
    shift = row[channels.SHIFT], row[channels.SHIFT + 1], row[channels.SHIFT + 2]
    seated = base_pose.locks[masks.ROOT] - base_pose.locks[masks.PELVIS]
    hips = base_pose.hips[0], base_pose.hips[1], base_pose.hips[2]
    hips = vec.add(hips, quat.rotate(heading, vec.scale(shift, build.stature)))
    row[0] *= 1.0 - base_pose.crowded
    _add_bones(HIPS + 1, SHOULDER[0], rest, 1.0, base_pose.angles, row)
    for side in range(2):  # a gesture takes an arm from the base pose as from the stance
        first, engaged = SHOULDER[side], row[channels.ENGAGED[side]]
        if base_pose.resting[side] != 0 and engaged != 0:
            engaged = lap.keep_hand(side, row, base_pose)
        _add_bones(first, first + ARM_BONES, rest, 1.0 - engaged, base_pose.angles, row)
        fold = (2 * side - 1) * seated * engaged * row[0]  # or a seated bow would reach the floor
        fold *= smooth.ease(-base_pose.angles[UPPER_LEG[side], 0], *SLOPING)
        row[3 * UPPER_ARM[side] + 1] += SEATED_FOLD[0] * fold
        row[3 * LOWER_ARM[side] + 1] += SEATED_FOLD[1] * fold
    row[3 * JAW] += JAW_OPENING * smooth.ramp(row[MOUTH], 0.05)
    if row[channels.AIM[0]] != 0 or row[channels.AIM[1]] != 0:
        aim.follow_with_gaze(row, vec.add(hips, (0.0, CHEST_HEIGHT * build.stature, 0.0)), heading)
    near_limits = limits.keep_within(row, base_pose.unlimited)
    if seated != 0:  # the pelvis bends about the hip joints
        hip = 0.0, build.offsets[UPPER_LEG[0], 1], build.offsets[UPPER_LEG[0], 2]
        hip = quat.rotate(quat.exp((base_pose.angles[HIPS, 0], 0.0, 0.0)), hip)
        back = vec.sub(hip, quat.rotate(quat.exp((row[0], 0.0, 0.0)), hip))
        back = vec.add(back, lap.counterweight(build, base_pose, row[0]))
        hips = vec.add(hips, quat.rotate(heading, vec.scale(back, seated)))
    for k in range(3):  # beyond the limits, for a clip may lie down
        row[k] += base_pose.angles[HIPS, k]
    own = to_rotation(int(HIPS), row[0], row[1], row[2])
    quat.store(local, int(HIPS), quat.mul(heading, own))
    for first, end in ((SPINE, SHOULDER[0]), (SHOULDER[0], BONE_COUNT)):  # legs are solved
        to_rotations(first != SPINE, row[3 * first :], flattened(local[first:end]))
    for run in range(len(masks.RUNS)):  # past the limits, an angle may be of any size
        part, first, end = masks.RUNS[run, 0], masks.RUNS[run, 1], masks.RUNS[run, 2]
        if part >= masks.TRUNK and base_pose.unlimited[part] != 0:
            for bone in range(first // 3, end // 3):
                x, y, z = row[3 * bone], row[3 * bone + 1], row[3 * bone + 2]
                quat.store(local, bone, to_rotation(bone, x, y, z))
    vec.store(placed, int(HIPS), hips)
    quat.store(turned, int(HIPS), quat.load(local, int(HIPS)))
    hand_on(build.offsets, local)
    plant_feet(build.offsets, base_pose, local, placed, turned)
    kinematics.forward(build.offsets, local, SPINE, SHOULDER[0], placed, turned)
    return near_limits
