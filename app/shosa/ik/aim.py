"""Turns an arm, and with it the trunk and the gaze, toward the target of a pointing verb.

The target arrives in spliced channels, as a homogeneous point scaled by the aim's weight, so a
change of target in mid-gesture is as smooth as any other interruption.
"""

import math

from shosa.motion import channels, quat, smooth, vec
from shosa.motion.jit import Array, jitable
from shosa.motion.skeleton import EYE, HAND, HEAD, LOWER_ARM, NECK, SPINE, UPPER_CHEST
from shosa.motion.vec import Vec3

# Radians that each bone turns for a target straight to the side, and for one straight above.
FOLLOWERS = (
    (float(SPINE), 0.10, 0.0),
    (SPINE + 1.0, 0.14, 0.03),
    (float(UPPER_CHEST), 0.14, 0.05),
    (float(NECK), 0.25, 0.2),
    (float(HEAD), 0.40, 0.35),
    (float(EYE[0]), 0.22, 0.3),
    (float(EYE[1]), 0.22, 0.3),
)
STRAIGHTENING = 0.7  # of the elbow's bend, for a target straight up or down
KNUCKLE = 4  # bones from the hand to the index finger's first
FURTHEST_BACK = -0.5  # the forward part of an arm's direction, in the chest's frame
GIVING_WAY = (0.8, -0.3, 0.5)  # out, up and ahead, for each unit that a target is further back
SOFTNESS = 0.25


@jitable
def _toward(row: Array, side: int, origin: Vec3) -> Vec3:
    """The direction from `origin` to the target, about as long as the aim's weight."""
    at = channels.TARGET[side]
    way = vec.sub((row[at], row[at + 1], row[at + 2]), vec.scale(origin, row[at + 3]))
    slack = 1 - row[channels.AIM[side]]
    return vec.scale(way, 1 / math.sqrt(vec.dot(way, way) + slack * slack + 1e-3))


@jitable
def follow_with_gaze(row: Array, chest: Vec3, heading: quat.Quat) -> None:
    """Add to the angles in `row`. A target behind is looked at over the aiming arm's shoulder."""
    left = up = 0.0
    for side in range(2):
        x, y, z = quat.rotate(quat.inverse(heading), _toward(row, side, chest))
        left += x + (1 - 2 * side) * smooth.ramp(-z - SOFTNESS, SOFTNESS)
        up += y
        row[3 * LOWER_ARM[side] + 1] *= 1 - STRAIGHTENING * y * y
    for bone, turn, lift in FOLLOWERS:
        row[3 * int(bone)] -= lift * up
        row[3 * int(bone) + 1] += turn * left


@jitable
def aiming_turn(row: Array, side: int, positions: Array, orientations: Array) -> quat.Quat:
    """The turn about the shoulder that lays the line from elbow to knuckle on the target."""
    socket, elbow = vec.load(positions, LOWER_ARM[side] - 1), vec.load(positions, LOWER_ARM[side])
    along = vec.unit(vec.sub(vec.load(positions, HAND[side] + KNUCKLE), elbow))
    chest = quat.load(orientations, UPPER_CHEST)
    ahead = quat.rotate(chest, (0.0, 0.0, 1.0))
    giving = quat.rotate(chest, (GIVING_WAY[0] * (1 - 2 * side), GIVING_WAY[1], GIVING_WAY[2]))
    aim, turn = row[channels.AIM[side]], quat.IDENTITY
    for _ in range(3):  # the turn moves the elbow, from which the target is seen
        way = _toward(row, side, vec.add(socket, quat.rotate(turn, vec.sub(elbow, socket))))
        behind = smooth.ramp(FURTHEST_BACK - vec.dot(way, ahead), SOFTNESS)
        way = vec.add(way, vec.scale(giving, behind))
        turn = quat.between(along, vec.unit(vec.add(way, vec.scale(along, 1 - aim))))
    return turn
