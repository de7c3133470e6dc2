"""The kernel that poses bodies along moves between postures. A pose is a closed form of time."""

import math

import numpy as np

from shosa.anim import masks
from shosa.motion import quat, vec
from shosa.motion.jit import Array, Record, jitable, kernel, record_type
from shosa.motion.skeleton import ARM_BONES, BONE_COUNT, HIPS, SHOULDER, UPPER_LEG
from shosa.motion.smooth import bump, clamp, ease
from shosa.verbs.posture_hands import ARM
from shosa.verbs.posture_shapes import LEGS, clearing, from_hip, pitched, toe_bend, turn_in

STEP_LIFT = 0.05  # m
STEP_EASING = 0.1  # of its length, at each end. The whole move is eased already.
HAND_WAITS = 0.3  # of a step, for the knee that it lies on stays up as the foot sets off
SPLAY_ENDS = math.radians(70)  # of a foot's pitch, by which it has pivoted to point straight ahead

BODY = record_type(
    legs=LEGS,
    origin=(np.float64, 3),  # on the floor, between the balls of the feet as they first stood
    heading=np.float64,
    half_width=np.float64,  # m from there to each ball
    splays=(np.float64, 2),  # radians that each foot was turned from the heading
    count=np.int64,  # of its stretches; 0 while another source has the body
)
MOVE = record_type(
    postures=(np.int64, 2),
    side=np.int64,  # of the leg that bears the weight
    on_knee=np.bool_,  # else on the ball
    step=(np.float64, 2),  # the shares at which the other foot lifts and lands; zeros for no step
    angles=(np.float64, (2, BONE_COUNT, 3)),  # at the two ends
    leans=(np.float64, BONE_COUNT),  # the bends that are added half-way
)
STRETCH = record_type(  # one body's way along a move, or a part of one
    move=np.int64,
    start=np.float64,
    end=np.float64,
    share=(np.float64, 6),  # of the move, as a polynomial in the seconds since `start`
    shifts=(np.float64, 2),  # m forward of the origin, of the shape at each end of the move
)


@jitable
def contact(legs: Record, move: Record, shape: Record) -> complex:
    """Where the move's planted contact is in this shape."""
    return complex(shape.hip + from_hip(legs, vec.load(shape.pitches, move.side), move.on_knee))


@jitable
def _place_foot(
    body: Record, side: int, ball: complex, thigh: float, pitch: float, pose: Record
) -> None:
    yaw = body.heading + body.splays[side] * ease(pitch, SPLAY_ENDS, 0.0)
    foot = quat.mul(quat.about_y(yaw), (math.sin(pitch / 2), 0.0, 0.0, math.cos(pitch / 2)))
    toes = quat.rotate(foot, vec.load(body.legs.toes, side))
    vec.store(pose.ankles, side, vec.sub(_in_world(body, 1.0 - 2 * side, ball), toes))
    inward = quat.about_y((1.0 - 2 * side) * turn_in(pitch))
    quat.store(pose.feet, side, quat.mul(inward, foot))
    pose.toes[side], pose.planted[side] = toe_bend(pitch), 1
    pose.angles[UPPER_LEG[side], 0] = thigh - pose.angles[HIPS, 0]


@jitable
def _in_world(body: Record, left: float, point: complex) -> vec.Vec3:
    way = quat.rotate(quat.about_y(body.heading), (left * body.half_width, point.imag, point.real))
    return vec.add(way, (body.origin[0], body.origin[1], body.origin[2]))


@jitable
def _blend(move: Record, first: int, end: int, share: float, pose: Record) -> None:
    for bone in range(first, end):
        for axis in range(3):
            a, b = move.angles[0, bone, axis], move.angles[1, bone, axis]
            pose.angles[bone, axis] = a + share * (b - a)


@jitable
def _pose_arm(
    move: Record, first: Record, second: Record, side: int, share: float, pose: Record
) -> None:
    _blend(move, SHOULDER[side], SHOULDER[side] + ARM_BONES, share, pose)
    pose.resting[side] = first.resting[side] + share * (second.resting[side] - first.resting[side])
    for bone in range(ARM):
        for axis in range(3):
            a, b = first.arms[side, bone, axis], second.arms[side, bone, axis]
            pose.angles[SHOULDER[side] + bone, axis] += a + share * (b - a)


@jitable
def _pose(
    body: Record, move: Record, shapes: Array, shifts: Array, share: float, pose: Record
) -> None:
    """The bearing leg's joints turn about its contact. The other leg goes with it, or steps."""
    first, second = shapes[move.postures[0]], shapes[move.postures[1]]
    legs, side, other = body.legs, move.side, 1 - move.side
    leaves, lands = move.step[0], move.step[1]
    _blend(move, 0, SHOULDER[0], share, pose)
    for bone in range(SHOULDER[0]):
        pose.angles[bone, 0] += bump(share) * move.leans[bone]
    pose.crowded = first.crowded + share * (second.crowded - first.crowded)
    for arm in range(2):
        own = share
        if lands and arm == other:
            own = ease(share, leaves + HAND_WAITS * (lands - leaves), lands)
        _pose_arm(move, first, second, arm, own, pose)

    start, end = vec.load(first.pitches, side), vec.load(second.pitches, side)
    thigh, shin, foot = vec.add(start, vec.scale(vec.sub(end, start), share))
    planted = contact(legs, move, first) + shifts[0]
    planted += share * (contact(legs, move, second) + shifts[1] - planted)
    if move.on_knee:
        shin += clearing(legs, planted, (thigh, shin, foot), share)
    hip = planted - from_hip(legs, (thigh, shin, foot), move.on_knee)
    ball = hip + from_hip(legs, (thigh, shin, foot), False)
    _place_foot(body, side, ball, thigh, foot, pose)

    if lands:
        stepped = (share - leaves) / (lands - leaves)
        gone = clamp(stepped * (1 + 2 * STEP_EASING) - STEP_EASING, 0.0, 1.0, STEP_EASING)
        lift = legs.stature * bump(stepped)
        ball = first.balls[other] + shifts[0]
        ball += gone * (second.balls[other] + shifts[1] - ball) + 1j * STEP_LIFT * lift
        start, end = vec.load(first.pitches, other), vec.load(second.pitches, other)
        thigh = start[0] + share * (end[0] - start[0])
        foot = start[2] + gone * (end[2] - start[2]) + 0.5 * lift
    _place_foot(body, other, ball, thigh, foot, pose)

    hips = hip - pitched(legs.hip, pose.angles[HIPS, 0])
    pose.hips[0], pose.hips[1], pose.hips[2] = _in_world(body, 0.0, hips)
    pose.heading, pose.overrides[masks.LEGS], pose.locks[masks.ROOT] = body.heading, 1.0, 1.0


@kernel
def pose_bodies(
    moves: Array, time: float, bodies: Array, shapes: Array, stretches: Array, base_poses: Array
) -> None:
    """Write each body's base pose. After its last stretch, a body stays as that left it."""
    for slot in range(len(bodies)):
        body, index = bodies[slot], 0
        if not body.count:
            continue
        while index < body.count - 1 and time >= stretches[slot, index].end:
            index += 1
        stretch, share = stretches[slot, index], 0.0
        for power in range(5, -1, -1):
            share = share * (min(time, stretch.end) - stretch.start) + stretch.share[power]
        _pose(body, moves[stretch.move], shapes[slot], stretch.shifts, share, base_poses[slot])
