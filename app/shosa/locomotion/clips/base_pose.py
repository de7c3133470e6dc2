"""Turns a player's latest ticks into its base pose at any instant between them."""

import math

from shosa.anim import masks
from shosa.anim.player import output
from shosa.locomotion.clips import rows as row
from shosa.locomotion.steps.state import within
from shosa.motion import quat
from shosa.motion.angles import to_rotation
from shosa.motion.jit import Array, Record, jitable
from shosa.motion.skeleton import HIPS

CLIP_KNEES = 0.5  # of their direction; the rest follows the feet, which the locks have moved


@jitable
def write_base_pose(
    body: Record, player: Record, share: float, pose: Array, base_pose: Record
) -> None:
    """`pose` is room to work in."""
    output(player, share, pose)
    heading = base_pose.heading = pose[row.TURN]
    base_pose.cycle, base_pose.swing = pose[row.CYCLE], pose[row.SWING]
    base_pose.running = pose[row.RUNNING]
    base_pose.moving = within(pose[row.MOVING], 0.0, 1.0)
    base_pose.locks[masks.ROOT] = base_pose.locks[masks.PELVIS] = base_pose.moving
    masks.fill(base_pose.overrides, pose[row.ALONE])
    base_pose.overrides[masks.LEGS] *= CLIP_KNEES
    for index in range(len(row.BONES)):
        for axis in range(3):
            base_pose.angles[row.BONES[index], axis] = pose[row.ANGLES + 3 * index + axis]

    pelvis = to_rotation(HIPS, pose[row.ANGLES], pose[row.ANGLES + 1], pose[row.ANGLES + 2])
    pelvis = quat.mul((0.0, math.sin(0.5 * heading), 0.0, math.cos(0.5 * heading)), pelvis)
    to_hips = quat.rotate(pelvis, (0.0, body.hips_above, body.hips_ahead))
    for axis in range(3):
        base_pose.hips[axis] = pose[row.X + axis] + to_hips[axis]

    for side in range(2):
        foot = pose[row.FEET + side * row.FOOT_CHANNELS :]
        for axis in range(3):
            base_pose.ankles[side, axis] = foot[axis]
        yaw, roll, pitch = 0.5 * foot[row.YAW], 0.5 * foot[row.ROLL], 0.5 * foot[row.PITCH]
        turned = (0.0, math.sin(yaw), 0.0, math.cos(yaw))
        turned = quat.mul(turned, (0.0, 0.0, math.sin(roll), math.cos(roll)))
        turned = quat.mul(turned, (math.sin(pitch), 0.0, 0.0, math.cos(pitch)))
        quat.store(base_pose.feet, side, turned)
        base_pose.toes[side], base_pose.planted[side] = foot[row.TOE_BEND], foot[row.CONTACT] > 0.5
