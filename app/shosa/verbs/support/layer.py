"""Adds the support channels to a pose, on the parts that nothing else has."""

from shosa.anim import masks
from shosa.motion import channels
from shosa.motion.channels import SUPPORT
from shosa.motion.jit import Array, Record, jitable, kernel
from shosa.motion.skeleton import CHEST, EYE, HEAD, HIPS, LOWER_ARM, NECK, SPINE, UPPER_ARM

SPINE_SHARES = (0.3, 0.35, 0.35)
STEADY_HEAD = (0.55, 0.75, 0.45)  # of the chest's bend, turn and tilt, which the neck takes back
NECK_SHARE = 0.45
AFOOT = 0.55  # of the trunk's share, that is given up in a walk or on the knees
SWING_AHEAD = 1.35  # radians of an upper arm's angle that swing a hanging arm one radian forward


@jitable
def _free(base_pose: Record, part: int) -> float:
    return float((1 - base_pose.overrides[part]) * (1 - base_pose.locks[part]))


@jitable
def add_support(gesture: Array, base_pose: Record, row: Array) -> None:
    """`gesture` has the support channels, and says which arms are at work."""
    largest = 0.0
    for c in range(SUPPORT, channels.COUNT):
        largest = max(largest, abs(gesture[c]))
    if largest == 0:
        return
    stands = _free(base_pose, masks.ROOT)
    upright = _free(base_pose, masks.TRUNK) * (1 - AFOOT * (1 - stands))
    for axis in range(3):
        pelvis, trunk = stands * gesture[SUPPORT + 3 + axis], upright * gesture[SUPPORT + 6 + axis]
        if axis == 2:  # the spine's tilt is there to answer the pelvis's roll
            trunk *= stands
        row[channels.SHIFT + axis] += stands * gesture[SUPPORT + axis]
        row[3 * HIPS + axis] += pelvis
        for bone in range(SPINE, CHEST + 2):
            row[3 * bone + axis] += SPINE_SHARES[bone - SPINE] * trunk
        chest = _free(base_pose, masks.HEAD) * (pelvis + trunk)
        row[3 * NECK + axis] -= NECK_SHARE * STEADY_HEAD[axis] * chest
        row[3 * HEAD + axis] -= (1 - NECK_SHARE) * STEADY_HEAD[axis] * chest
        for eye in EYE:
            row[3 * eye + axis] -= (axis < 2) * (1 - STEADY_HEAD[axis]) * chest
    for side in range(2):
        free = stands * _free(base_pose, masks.LEFT_ARM + side)
        free *= (1 - 2 * side) * (1 - gesture[channels.ENGAGED[side]])
        first = SUPPORT + 9 + 3 * side
        row[3 * UPPER_ARM[side] + 1] -= free * SWING_AHEAD * gesture[first]
        row[3 * UPPER_ARM[side] + 2] += free * gesture[first + 1]
        row[3 * LOWER_ARM[side] + 1] -= free * gesture[first + 2]


@kernel
def add_to_one(gesture: Array, base_poses: Array, agent: int, row: Array) -> None:
    add_support(gesture, base_poses[agent], row)
