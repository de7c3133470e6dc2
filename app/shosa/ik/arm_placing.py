"""Aims the arms, keeps them clear of the body and of each other, and places them."""

from shosa.ik import aim, clearance, lap
from shosa.motion import channels, kinematics, quat, smooth, vec
from shosa.motion.jit import Array, Record, jitable
from shosa.motion.skeleton import (
    ARM_BONES,
    HAND,
    LOWER_ARM,
    SHOULDER,
    UPPER_ARM,
)
from shosa.motion.vec import Vec3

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


@jitable
def _along_hands(share: float, offsets: Array, placed: Array, turned: Array) -> tuple[Vec3, Vec3]:
    if share == 0:
        return vec.load(placed, HAND[0]), vec.load(placed, HAND[1])
    left = _along_hand(0, share, offsets, placed, turned)
    return left, _along_hand(1, share, offsets, placed, turned)


@jitable
def rest_hand(
    build: Record, side: int, row: Array, share: float, local: Array, placed: Array, turned: Array
) -> None:
    """Lay it on its thigh, by this share. A gesture may lift it off, but not take it through."""
    offsets, upper, hand = build.offsets, UPPER_ARM[side], HAND[side]
    grip = share * lap.holding(side, row), share
    for step in range(4):  # out of the thigh, over it from the side and the knee, and onto it
        if 0 < step < 3:
            point = _along_hand(side, 1.4 if step == 1 else 1.0, offsets, placed, turned)
            depth, way = lap.over_thigh(build, side, point, placed)[step - 1]
            depth *= grip[1] * (1.0 - row[channels.ENGAGED[side]] ** 3)
        else:
            depth, way = lap.onto_thigh(build, side, placed, turned)
            point, depth = vec.load(placed, hand), lap.felt(depth, grip)
        _turn(upper, _nudge(side, point, depth, way, local, placed, turned), local, turned)
        kinematics.forward(offsets, local, upper, hand + 1, placed, turned)
    tip = hand + MIDDLE_KNUCKLE + 2  # the last joint, however it is curled
    kinematics.forward(offsets, local, hand + 1, tip + 1, placed, turned)
    tilt = lap.tilt_onto_thigh(build, side, vec.load(placed, tip), grip, placed, turned)
    _turn(hand, tilt, local, turned)
    kinematics.forward(offsets, local, hand, SHOULDER[side] + ARM_BONES, placed, turned)


@jitable
def place_arms(
    build: Record, row: Array, base_pose: Record, local: Array, placed: Array, turned: Array
) -> int:
    """Returns a bit for each bone that it has turned."""
    offsets, bones = build.offsets, 1 << HAND[0] | 1 << HAND[1]
    for side in range(2):
        end = HAND[side] + 1 + (aim.KNUCKLE if row[channels.AIM[side]] != 0 else 0)
        kinematics.forward(offsets, local, SHOULDER[side], end, placed, turned)
    column = clearance.column_of(build, placed, turned)
    fingers = _along_hands(FINGERS, offsets, placed, turned)
    pushed = 0  # a bit for each arm that the trunk has moved
    for which, share, margin in CORRECTIONS:
        if which == LARGE_HEAD and not build.large_headed:
            continue
        points = _along_hands(share, offsets, placed, turned)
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
                        firmness = clearance.firmness(build, column, fingers[side], point, margin)
                        if base_pose.resting[side] != 0:  # the lap keeps it out of the thighs
                            own = clearance.above_lap(build, column, point)
                            own *= 1.0 - lap.holding(side, row)
                            firmness *= 1.0 - base_pose.resting[side] * (1.0 - own)
                        push, pushed = (push[0] * firmness, push[1]), pushed | (1 << side)
                if push[0] == 0:
                    continue
                turn = _nudge(side, point, push[0], push[1], local, placed, turned)
            _turn(upper, turn, local, turned)
            bones |= 1 << upper | 1 << LOWER_ARM[side]
            kinematics.forward(offsets, local, upper, HAND[side] + 1, placed, turned)
    for side in range(2):
        if base_pose.resting[side] != 0:
            rest_hand(build, side, row, base_pose.resting[side], local, placed, turned)
            bones |= 1 << UPPER_ARM[side] | 1 << LOWER_ARM[side]
    for side in range(2):
        hand, end = HAND[side], SHOULDER[side] + ARM_BONES
        _turn(hand, clearance.flattening_turn(side, placed, turned), local, turned)
        kinematics.forward(offsets, local, hand, end, placed, turned)
    return bones
