"""Turns a body's latest ticks into its base pose at any instant between them."""

import math

from shosa.anim import masks
from shosa.locomotion.steps import state
from shosa.locomotion.steps.trunk import roll, twist
from shosa.motion import quat
from shosa.motion.angles import to_rotation
from shosa.motion.jit import Array, Record, jitable
from shosa.motion.skeleton import CHEST, EYE, HEAD, HIPS, NECK, SPINE, UPPER_ARM, UPPER_CHEST

PELVIS_LEAN = 0.5  # of the trunk's lean; the spine bends by the rest
COUNTER_TWIST, COUNTER_ROLL = 0.45, 0.45  # of the pelvis's, by which the chest goes the other way
LEVEL_HEAD = 0.7  # of the lean and the bank, taken back by the neck
HANGING = 1.3  # of the lean, in the swing of an arm at the side
MOST_EYE_TURN = math.radians(25.0)


@jitable
def hang_arms(angles: Array, lean: float, kept: float) -> None:
    """Swing the arms forward under a trunk that leans, over the share `kept` of their angles."""
    for side in range(2):
        arm = angles[UPPER_ARM[side]]
        arm[1] = kept * arm[1] + (2 * side - 1) * HANGING * lean


@jitable
def write_base_pose(
    body: Record, feet: Array, share: float, pose: Array, base_pose: Record
) -> None:
    """Fill `base pose` for the instant `share` of the way through the latest tick.

    The ticks are the control points of a cubic B-spline, so the motion is C2 at any frame rate.
    `pose` is room to work in.
    """
    newest, oldest = share**3 / 6.0, (1.0 - share) ** 3 / 6.0
    newer = (1.0 + 3.0 * share * (1.0 + share * (1.0 - share))) / 6.0
    poses = body.poses
    for channel in range(state.CHANNELS):
        base = poses[2, channel]  # differences from one tick leave a constant exactly constant
        pose[channel] = (
            base
            + newest * (poses[0, channel] - base)
            + newer * (poses[1, channel] - base)
            + oldest * (poses[3, channel] - base)
        )

    heading, turn = pose[state.HEADING], twist(pose)
    lean, tilt = pose[state.LEAN], roll(pose)
    bank = pose[state.BANK] - COUNTER_ROLL * pose[state.ROLL]
    base_pose.heading, base_pose.cycle = heading, pose[state.CYCLE]
    base_pose.moving, base_pose.swing = pose[state.MOVING], pose[state.SWING]
    base_pose.running = pose[state.RUNNING]
    base_pose.locks[masks.ROOT] = base_pose.locks[masks.PELVIS] = base_pose.moving

    angles = base_pose.angles
    angles[HIPS, 0], angles[HIPS, 1], angles[HIPS, 2] = PELVIS_LEAN * lean, turn, tilt
    chest = pose[state.CHEST] - COUNTER_TWIST * turn
    for bone, bend in ((SPINE, 0.55), (CHEST, 0.3), (UPPER_CHEST, 0.15)):
        angles[bone, 0] = bend * (1.0 - PELVIS_LEAN) * lean
        angles[bone, 1] = (chest - turn) / 3.0
        angles[bone, 2] = bend * (bank - tilt)
    for bone in (NECK, HEAD):
        angles[bone, 0] = -0.5 * LEVEL_HEAD * lean
        angles[bone, 1] = 0.5 * (pose[state.HEAD] - chest)
        angles[bone, 2] = -0.5 * LEVEL_HEAD * bank
    hang_arms(angles, lean * (1.0 - base_pose.running), 0.0)
    glance = MOST_EYE_TURN * math.tanh((pose[state.EYES] - pose[state.HEAD]) / MOST_EYE_TURN)
    angles[EYE[0], 1] = angles[EYE[1], 1] = glance

    pelvis = to_rotation(HIPS, PELVIS_LEAN * lean, turn, tilt)
    pelvis = quat.mul(quat.about_y(heading), pelvis)
    to_hips = quat.rotate(pelvis, (0.0, body.hips_above, body.hips_ahead))
    for axis in range(3):
        base_pose.hips[axis] = pose[state.X + axis] + to_hips[axis]

    for side in range(2):
        first = state.FEET + side * state.FOOT_CHANNELS
        for axis in range(3):
            base_pose.ankles[side, axis] = pose[first + axis]
        tipped = quat.exp((-pose[first + state.PITCH], 0.0, 0.0))
        quat.store(base_pose.feet, side, quat.mul(quat.about_y(pose[first + state.YAW]), tipped))
        base_pose.toes[side] = pose[first + state.TOES]
        base_pose.planted[side] = not feet[side].airborne
