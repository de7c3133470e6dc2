"""Lays the solver's answer over a finished pose, by each arm's weight."""

import math

from shosa.ik.lap import resting_low
from shosa.ik.legs import plant_feet
from shosa.ik.reach import solver
from shosa.ik.reach.chain import (
    BEND,
    FREEDOMS,
    HIP_BEND,
    HIP_TWIST,
    LIFT,
    SHRUG,
    SWIVEL,
    TRUNK_FREEDOMS,
    close_arm,
    place_trunk,
    set_heading,
    take_given_pose,
)
from shosa.motion import kinematics, quat, smooth, vec
from shosa.motion.angles import from_rotation, to_rotation
from shosa.motion.jit import Array, Record, jitable
from shosa.motion.quat import Quat
from shosa.motion.skeleton import (
    BONE_COUNT,
    HAND,
    HEAD,
    HIPS,
    LOWER_ARM,
    SHOULDER,
    SPINE,
    UPPER_ARM,
    UPPER_CHEST,
)
from shosa.motion.vec import Vec3

FINGER_BONES = 15
OPEN_TWIST = 0.75  # radians that a hand which holds nothing is turned palm down
HEAD_UP = 0.33  # of the trunk's bend, that the head takes back
IDLE_ARM = (0.4, 0.55)  # how far a free arm comes forward and folds, for each radian of that bend
LAP_ARM = 1.0  # times as far again, if its hand is on a thigh
SOFT_KNEES = (4.0, 0.08)  # the hips sink by the squares of their sway and twist, so no knee locks
SETTLING = 0.1  # of the weight, over which the legs are handed to their second planting


@jitable
def _toward(local: Array, bone: int, angles: Vec3, share: float) -> None:
    """Blend a bone in joint angles, which never take a short cut through the body."""
    own = angles if share == 1 else from_rotation(bone, quat.load(local, bone))
    x, y, z = vec.add(own, vec.scale(vec.sub(angles, own), share))
    quat.store(local, bone, to_rotation(bone, x, y, z))


@jitable
def _turn_arm(chain: Record, side: int) -> None:
    """Turn the arm's bones to the elbow and wrist that have been placed."""
    local, placed, sign = chain.local, chain.positions, 1.0 - 2 * side
    elbow, weight = vec.load(placed, LOWER_ARM[side]), chain.weights[side]
    upper_way = vec.unit(vec.sub(elbow, vec.load(placed, UPPER_ARM[side])))
    lower_way = vec.unit(vec.sub(vec.load(placed, HAND[side]), elbow))
    collarbone = quat.load(chain.orientations, UPPER_ARM[side] - 1)
    hinge = vec.scale(vec.cross(lower_way, upper_way), sign)
    rest = vec.unit(vec.load(chain.offsets, LOWER_ARM[side]))
    inside = quat.rotate(quat.inverse(collarbone), upper_way)
    upper = quat.mul(collarbone, quat.between(rest, inside))
    up = quat.rotate(upper, (0.0, 1.0, 0.0))
    roll = math.atan2(vec.dot(vec.cross(up, hinge), upper_way), vec.dot(up, hinge))
    upper = quat.mul(quat.exp(vec.scale(upper_way, roll)), upper)

    rest = vec.unit(vec.load(chain.offsets, HAND[side]))
    lower = quat.mul(quat.between(quat.rotate(upper, rest), lower_way), upper)
    hand = quat.mul(quat.inverse(lower), quat.load(chain.turns, side))
    hold = chain.holds[side]
    twist = OPEN_TWIST + (from_rotation(HAND[side], hand)[0] - OPEN_TWIST) * hold
    half = quat.exp(vec.scale(rest, sign * twist / 2))
    held = from_rotation(HAND[side], quat.mul(quat.inverse(half), hand))
    wrist = vec.add(vec.scale(held, hold), (OPEN_TWIST / 2 * (1 - hold), 0.0, 0.0))

    shoulder: Quat = quat.mul(quat.inverse(collarbone), upper)
    _toward(local, UPPER_ARM[side], from_rotation(UPPER_ARM[side], shoulder), weight)
    bend = quat.mul(quat.inverse(upper), quat.mul(lower, half))
    _toward(local, LOWER_ARM[side], from_rotation(LOWER_ARM[side], bend), weight)
    _toward(local, HAND[side], wrist, weight)
    for k in range(FINGER_BONES):
        angles = chain.fingers[side, k, 0], chain.fingers[side, k, 1], chain.fingers[side, k, 2]
        _toward(local, HAND[side] + 1 + k, angles, weight)


@jitable
def _mix_solutions(chain: Record, build: Record, blocks: Array) -> None:
    """Blend the answers for the left arm, the right and both.

    The rows of `mixed` are the blend as if the left had its full weight, the right, and as it is.
    """
    mixed, weights = chain.mixed, chain.weights
    for i in range(FREEDOMS):
        mixed[0, i] = mixed[1, i] = mixed[2, i] = 0.0
    lifts = chain.bias[LIFT[0]], chain.bias[LIFT[1]]
    for arms in range(1, 4):
        chain.active[0], chain.active[1] = arms & 1, arms >> 1
        left = weights[0] if chain.active[0] else 1 - weights[0]
        right = weights[1] if chain.active[1] else 1 - weights[1]
        if left == 0 or right == 0:
            continue
        for side in range(2):  # or the other arm would feel this one set in
            chain.bias[LIFT[side]] = lifts[side] * chain.active[side]
        solver.solve(chain, build, blocks)
        chain.x[1] -= SOFT_KNEES[0] * chain.x[0] ** 2 + SOFT_KNEES[1] * chain.x[HIP_TWIST] ** 2
        for i in range(FREEDOMS):
            if i < TRUNK_FREEDOMS or chain.active[int(i >= SHRUG[1])]:
                mixed[0, i] += chain.active[0] * right * chain.x[i]
                mixed[1, i] += chain.active[1] * left * chain.x[i]
                mixed[2, i] += left * right * chain.x[i]
    chain.bias[LIFT[0]], chain.bias[LIFT[1]] = lifts


@jitable
def _lean(chain: Record) -> None:
    """Pose the trunk as it is blended. An aim moves with its collarbone from where that would be
    at full weight, or an arm that is fading in would snap straight for a trunk that lags."""
    for mix in range(3):
        if mix == 2:
            for side in range(2):
                chain.bias[LIFT[side]] *= chain.weights[side]
        elif chain.weights[mix] == 0:
            continue
        for i in range(FREEDOMS):
            chain.x[i] = chain.mixed[mix, i]
        place_trunk(chain)
        for side in range(2):
            origin, aim = vec.load(chain.positions, SHOULDER[side]), vec.load(chain.aims, side)
            frame = quat.load(chain.orientations, SHOULDER[side])
            if mix == side:
                vec.store(chain.aims, side, quat.rotate(quat.inverse(frame), vec.sub(aim, origin)))
            elif mix == 2 and chain.weights[side] != 0:
                vec.store(chain.aims, side, vec.add(origin, quat.rotate(frame, aim)))
                chain.x[SWIVEL[side]] = chain.mixed[side, SWIVEL[side]]


@jitable
def _note_sinking(chain: Record, base_pose: Record) -> None:
    """Planting a planted body sinks it by a hair, which must not set in as a jump."""
    plant_feet(chain.offsets, base_pose, chain.local, chain.positions, chain.orientations)
    chain.sinking[HIPS, 1] = chain.positions[HIPS, 1] - chain.stance[HIPS, 1]
    for bone in range(HIPS + 1, SPINE):
        sunk = from_rotation(bone, quat.load(chain.local, bone))
        vec.store(
            chain.sinking, bone, vec.sub(sunk, from_rotation(bone, quat.load(chain.given, bone)))
        )


@jitable
def _replant(chain: Record, base_pose: Record, undone: float) -> None:
    """Stand the legs under the moved hips, with that share of the sinking taken back."""
    local, placed = chain.local, chain.positions
    plant_feet(chain.offsets, base_pose, local, placed, chain.orientations)
    if undone != 0:
        placed[HIPS, 1] -= undone * chain.sinking[HIPS, 1]
        for bone in range(HIPS + 1, SPINE):
            own = from_rotation(bone, quat.load(local, bone))
            _toward(local, bone, vec.sub(own, vec.load(chain.sinking, bone)), undone)
    kinematics.forward(chain.offsets, local, SPINE, UPPER_CHEST + 1, placed, chain.orientations)
    for side in range(2):
        end = HAND[side] + 1
        kinematics.forward(chain.offsets, local, SHOULDER[side], end, placed, chain.orientations)


@jitable
def reach(
    chain: Record,
    build: Record,
    blocks: Array,
    base_pose: Record,
    row: Array,
    rotations: Array,
    positions: Array,
    orientations: Array,
) -> None:
    """Change one body's pose. `row` has its channels."""
    for bone in range(BONE_COUNT):
        vec.store(chain.offsets, bone, vec.load(build.offsets, bone))
        quat.store(chain.given, bone, quat.load(rotations, bone))
        vec.store(chain.stance, bone, vec.load(positions, bone))
    set_heading(chain, base_pose.heading)
    take_given_pose(chain)
    solver.set_ranges(chain, row, build.stature)
    place_trunk(chain)
    for side in range(2):
        if chain.weights[side] != 0:
            solver.take_aim(chain, build, side)
    undone = smooth.ease(1 - (1 - chain.weights[0]) * (1 - chain.weights[1]), SETTLING, 0.0)
    if undone != 0:
        _note_sinking(chain, base_pose)
        take_given_pose(chain)
    _mix_solutions(chain, build, blocks)
    _lean(chain)
    _replant(chain, base_pose, undone)

    local, bent = chain.local, chain.x[HIP_BEND] + chain.x[BEND]
    head = quat.mul(quat.exp((-HEAD_UP * bent, 0.0, 0.0)), quat.load(local, int(HEAD)))
    quat.store(local, int(HEAD), head)
    for side in range(2):
        more = 1.0 + LAP_ARM * resting_low(side, base_pose)
        ahead = quat.exp((-IDLE_ARM[0] * more * bent, 0.0, 0.0))
        quat.store(local, UPPER_ARM[side], quat.mul(ahead, quat.load(local, UPPER_ARM[side])))
        x, _, z = from_rotation(LOWER_ARM[side], quat.load(local, LOWER_ARM[side]))
        folded = x, (2 * side - 1) * math.pi / 2, z
        share = IDLE_ARM[1] * more * bent * bent / (1 + bent * bent)
        _toward(local, LOWER_ARM[side], folded, share)
        if chain.weights[side] != 0:
            close_arm(chain, side)
            _turn_arm(chain, side)

    for bone in range(BONE_COUNT):
        quat.store(rotations, bone, quat.load(local, bone))
    vec.store(positions, int(HIPS), vec.load(chain.positions, int(HIPS)))
    quat.store(orientations, int(HIPS), quat.load(local, int(HIPS)))
    kinematics.forward(chain.offsets, rotations, HIPS + 1, BONE_COUNT, positions, orientations)
