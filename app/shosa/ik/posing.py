"""From a row of channels to a character's joints in the world."""

from shosa.anim import masks
from shosa.ik import aim, clearance, limits
from shosa.ik.lacking import hand_on
from shosa.ik.legs import plant_feet
from shosa.motion import channels, kinematics, quat, smooth, vec
from shosa.motion.angles import to_rotation, to_rotations
from shosa.motion.intrinsics import flattened, prefetch
from shosa.motion.jit import Array, frame_kernel, jitable
from shosa.motion.skeleton import (
    ARM_BONES,
    BONE_COUNT,
    HAND,
    HIPS,
    JAW,
    LOWER_ARM,
    SHOULDER,
    SPINE,
    UPPER_ARM,
    UPPER_LEG,
)
from shosa.motion.vec import Vec3

MOUTH = channels.FACE + kinematics.FACE.index("mouth")
JAW_OPENING = 0.2  # radians, with the mouth wide open
SEATED_FOLD = (0.6, 1.7)  # the shoulder forward and the elbow, for each radian of the hips' bend
CHEST_HEIGHT = 0.4  # m above the hips
MIDDLE_KNUCKLE = 7  # bones from the hand
FINGERS = 1.7  # times as far from the wrist as that knuckle
DAMPING = 0.012  # m²; a push along the arm, which no turn can give, is let go

# The arm's corrections, in order: (which, where from wrist (0) to knuckle (1), margin in metres).
AIMING, HANDS, HEAD, LARGE_HEAD, TRUNK, TRUNK_AGAIN = 0.0, 1.0, 2.0, 3.0, 4.0, 5.0
CORRECTIONS = (
    (AIMING, 0.0, 0.0),
    (HANDS, 0.0, 0.0),
    (HEAD, 0.0, 0.028),
    (HEAD, 1.0, 0.015),
    (LARGE_HEAD, -1.0, 0.0),
    (LARGE_HEAD, FINGERS, 0.03),
    (LARGE_HEAD, 1.0, 0.045),
    (TRUNK, FINGERS, 0.010),
    (TRUNK, 0.0, 0.022),
    (TRUNK, -1.4, 0.015),
    (TRUNK_AGAIN, 0.0, 0.022),
)


@jitable
def _add_bones(first: int, end: int, rest: Array, share: float, angles: Array, row: Array) -> None:
    own, resting, carried = row[3 * first : 3 * end], rest[3 * first :], flattened(angles[first:])
    for c in range(len(own)):
        own[c] += resting[c] + share * carried[c]


@frame_kernel
def fit(
    builds: Array,
    rest: Array,
    rows: Array,
    base_poses: Array,
    rotations: Array,
    positions: Array,
    orientations: Array,
) -> None:
    """Give each body its rotations, stand it on its feet, and place all up to the shoulders.

    `rows` become absolute: the resting pose and the walker's angles are added to them.
    """
    for agent in range(len(builds)):
        build, base_pose, row = builds[agent], base_poses[agent], rows[agent]
        if not build.present:
            continue
        local, placed, turned = rotations[agent], positions[agent], orientations[agent]
        if agent + 1 < len(builds):
            prefetch(rotations[agent + 1])
            prefetch(rows[agent + 1])
            prefetch(base_poses[agent + 1 : agent + 2])
            prefetch(positions[agent + 1][: SHOULDER[0]])
            prefetch(orientations[agent + 1][: SHOULDER[0]])
            prefetch(builds[agent + 1 : agent + 2])
        heading = quat.about_y(base_pose.heading)
        shift = row[channels.SHIFT], row[channels.SHIFT + 1], row[channels.SHIFT + 2]
        seated = base_pose.locks[masks.ROOT] - base_pose.locks[masks.PELVIS]
        hips = base_pose.hips[0], base_pose.hips[1], base_pose.hips[2]
        hips = vec.add(hips, quat.rotate(heading, vec.scale(shift, build.stature)))
        _add_bones(HIPS + 1, SHOULDER[0], rest, 1.0, base_pose.angles, row)
        for side in range(2):  # a gesture takes an arm from the base pose as from the stance
            first, free = SHOULDER[side], 1.0 - row[channels.ENGAGED[side]]
            _add_bones(first, first + ARM_BONES, rest, free, base_pose.angles, row)
        for side in range(2):  # in a seated bow, hanging arms would reach the floor
            fold = (2 * side - 1) * seated * row[channels.ENGAGED[side]] * row[0]
            row[3 * UPPER_ARM[side] + 1] += SEATED_FOLD[0] * fold
            row[3 * LOWER_ARM[side] + 1] += SEATED_FOLD[1] * fold
        row[3 * JAW] += JAW_OPENING * smooth.ramp(row[MOUTH], 0.05)
        aim.follow_with_gaze(row, vec.add(hips, (0.0, CHEST_HEIGHT * build.stature, 0.0)), heading)
        limits.keep_within(row, base_pose.unlimited)
        if seated != 0:  # the pelvis bends about the hip joints, which stay put
            hip = 0.0, build.offsets[UPPER_LEG[0], 1], build.offsets[UPPER_LEG[0], 2]
            hip = quat.rotate(quat.exp((base_pose.angles[HIPS, 0], 0.0, 0.0)), hip)
            back = vec.sub(hip, quat.rotate(quat.exp((row[0], 0.0, 0.0)), hip))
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


@jitable
def _nudge(
    side: int, point: Vec3, depth: float, way: Vec3, local: Array, placed: Array, turned: Array
) -> quat.Quat:
    """One damped least-squares step that moves `point` along `way`.

    Bends the elbow, and returns the turn that is left for the shoulder.
    """
    socket, elbow = vec.load(placed, UPPER_ARM[side]), vec.load(placed, LOWER_ARM[side])
    forearm = vec.unit(vec.sub(vec.load(placed, HAND[side]), elbow))
    bent = smooth.ease(vec.dot(vec.unit(vec.sub(elbow, socket)), forearm), 1.0, 0.5)
    hinge = quat.rotate(quat.load(turned, UPPER_ARM[side]), (0.0, 1.0, 0.0))
    by_shoulder = vec.cross(vec.sub(point, socket), way)
    by_elbow = vec.dot(hinge, vec.cross(vec.sub(point, elbow), way))
    step = depth / (vec.dot(by_shoulder, by_shoulder) + bent * by_elbow * by_elbow + DAMPING)
    bend = quat.exp((0.0, step * bent * by_elbow, 0.0))
    quat.store(local, LOWER_ARM[side], quat.mul(bend, quat.load(local, LOWER_ARM[side])))
    return quat.exp(vec.scale(by_shoulder, step))


@jitable
def _turn(bone: int, turn: quat.Quat, local: Array, turned: Array) -> None:
    """Turn a bone of the arm in the world. Its parent is the bone before it."""
    above = quat.inverse(quat.load(turned, bone - 1))
    quat.store(local, bone, quat.mul(above, quat.mul(turn, quat.load(turned, bone))))


@jitable
def _along_hand(side: int, share: float, offsets: Array, placed: Array, turned: Array) -> Vec3:
    """A point so far from wrist to knuckle; a negative share goes up the forearm instead."""
    wrist, knuckle = vec.load(placed, HAND[side]), vec.load(offsets, HAND[side] + MIDDLE_KNUCKLE)
    bone = HAND[side] if share >= 0 else LOWER_ARM[side]
    return vec.add(wrist, quat.rotate(quat.load(turned, bone), vec.scale(knuckle, share)))


@frame_kernel
def place_arms(
    builds: Array, rows: Array, rotations: Array, positions: Array, orientations: Array
) -> None:
    """Aim the arms, keep them clear of the body and of each other, and place them."""
    for agent in range(len(builds)):
        build, row = builds[agent], rows[agent]
        if not build.present:
            continue
        local, placed, turned = rotations[agent], positions[agent], orientations[agent]
        offsets = build.offsets
        if agent + 1 < len(builds):
            prefetch(rotations[agent + 1][SHOULDER[0] :])
            prefetch(builds[agent + 1 : agent + 2])
            prefetch(positions[agent + 1])
            prefetch(orientations[agent + 1])
        for side in range(2):
            end = HAND[side] + 1 + (aim.KNUCKLE if row[channels.AIM[side]] != 0 else 0)
            kinematics.forward(offsets, local, SHOULDER[side], end, placed, turned)
        column = clearance.column_of(build, placed, turned)
        fingers = (
            _along_hand(0, FINGERS, offsets, placed, turned),
            _along_hand(1, FINGERS, offsets, placed, turned),
        )
        pushed = 0  # a bit for each arm that the trunk has moved
        for which, share, margin in CORRECTIONS:
            if which == LARGE_HEAD and not build.large_headed:
                continue
            points = (
                _along_hand(0, share, offsets, placed, turned),
                _along_hand(1, share, offsets, placed, turned),
            )
            for side in range(2):
                point, other, upper = points[side], points[1 - side], UPPER_ARM[side]
                if which == TRUNK_AGAIN and not pushed & (1 << side):
                    continue
                if which == AIMING:
                    if row[channels.AIM[side]] == 0:
                        continue
                    turn = aim.aiming_turn(row, side, placed, turned)
                else:
                    if which == HANDS:
                        push = clearance.from_other_hand(build, point, other, side, placed, turned)
                    elif which in (HEAD, LARGE_HEAD):
                        push = clearance.from_head(build, point, margin, placed, turned)
                    else:
                        push = clearance.from_column(build, column, point, margin, placed)
                        if push[0] != 0:
                            firmness = clearance.firmness(build, column, fingers[side])
                            push, pushed = (push[0] * firmness, push[1]), pushed | (1 << side)
                    if push[0] == 0:
                        continue
                    turn = _nudge(side, point, push[0], push[1], local, placed, turned)
                _turn(upper, turn, local, turned)
                kinematics.forward(offsets, local, upper, HAND[side] + 1, placed, turned)
        for side in range(2):
            hand, end = HAND[side], SHOULDER[side] + ARM_BONES
            _turn(hand, clearance.flattening_turn(side, placed, turned), local, turned)
            kinematics.forward(offsets, local, hand, end, placed, turned)
