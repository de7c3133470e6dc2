"""Turns a player's latest ticks into its carriage at any instant between them."""

import math

from shosa.motion import quat
from shosa.motion.angles import to_rotation
from shosa.motion.jit import Array, Record, jitable
from shosa.motion.skeleton import HIPS
from shosa.walkers.clips import rows as row
from shosa.walkers.clips.player import spline_shares
from shosa.walkers.steps.state import KEPT_POSES, within

CLIP_KNEES = 0.5  # of their direction; the rest follows the feet, which the locks have moved


@jitable
def write_carriage(
    body: Record, player: Record, share: float, pose: Array, carriage: Record
) -> None:
    """The ticks are the control points of a cubic B-spline. `pose` is room to work in."""
    oldest, newer, newest = spline_shares(share)
    poses, first = player.poses, player.newest + KEPT_POSES
    for channel in range(row.CHANNELS):
        base = poses[(first - 2) % KEPT_POSES, channel]  # so that a constant stays exactly so
        pose[channel] = (
            base
            + newest * (poses[first % KEPT_POSES, channel] - base)
            + newer * (poses[(first - 1) % KEPT_POSES, channel] - base)
            + oldest * (poses[(first - 3) % KEPT_POSES, channel] - base)
        )
    heading = carriage.heading = pose[row.TURN]
    carriage.cycle, carriage.swing = pose[row.CYCLE], pose[row.SWING]
    carriage.moving = within(pose[row.MOVING], 0.0, 1.0)
    carriage.knees, carriage.alone = CLIP_KNEES * pose[row.ALONE], pose[row.ALONE]
    for index in range(len(row.BONES)):
        for axis in range(3):
            carriage.angles[row.BONES[index], axis] = pose[row.ANGLES + 3 * index + axis]

    pelvis = to_rotation(HIPS, pose[row.ANGLES], pose[row.ANGLES + 1], pose[row.ANGLES + 2])
    pelvis = quat.mul((0.0, math.sin(0.5 * heading), 0.0, math.cos(0.5 * heading)), pelvis)
    to_hips = quat.rotate(pelvis, (0.0, body.hips_above, body.hips_ahead))
    for axis in range(3):
        carriage.hips[axis] = pose[row.X + axis] + to_hips[axis]

    for side in range(2):
        foot = pose[row.FEET + side * row.FOOT_CHANNELS :]
        for axis in range(3):
            carriage.ankles[side, axis] = foot[axis]
        yaw, roll, pitch = 0.5 * foot[row.YAW], 0.5 * foot[row.ROLL], 0.5 * foot[row.PITCH]
        turned = (0.0, math.sin(yaw), 0.0, math.cos(yaw))
        turned = quat.mul(turned, (0.0, 0.0, math.sin(roll), math.cos(roll)))
        turned = quat.mul(turned, (math.sin(pitch), 0.0, 0.0, math.cos(pitch)))
        quat.store(carriage.feet, side, turned)
        carriage.toes[side], carriage.planted[side] = foot[row.TOE_BEND], foot[row.CONTACT] > 0.5
