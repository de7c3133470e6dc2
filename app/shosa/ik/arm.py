"""Joint angles for an arm that is described in the body's own terms. Used in baking, not per frame.

It solves the left arm, in the chest's frame; the right is its mirror image.
"""

import math
from typing import NamedTuple

from shosa.motion import quat, vec
from shosa.motion.angles import from_rotation, to_rotation
from shosa.motion.quat import Quat
from shosa.motion.skeleton import HAND, LOWER_ARM, SHOULDER, UPPER_ARM, Skeleton
from shosa.motion.vec import Vec3

X, Y, Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
EASY_REACH = vec.unit((0.45, 0.0, 0.9))  # reaching this way, an elbow hangs straight down
ELBOW_BEND = (math.radians(6), math.radians(148))
MOST_TWIST = math.radians(115)
MOST_FLEX = math.radians(70)
MOST_DEVIATION = math.radians(32)
COLLARBONE_LIFT = math.radians(26)  # with the hand at its highest
COLLARBONE_REACH = math.radians(12)  # with the hand at its furthest forward


class ArmGoal(NamedTuple):
    wrist: Vec3  # in the T-pose's space
    palm: Vec3 | None = None  # where it faces; by default the forearm is not twisted
    fingers: Vec3 | None = None  # where the hand points; by default along the forearm
    elbow: float = 0.0  # radians swung out from where it would hang
    flex: float = 0.0  # radians of extra bend at the wrist, toward the palm
    shoulder: tuple[float, float] = (0.0, 0.0)  # radians of extra lift and forward reach


def solve_arm(skeleton: Skeleton, goal: ArmGoal) -> tuple[Vec3, Vec3, Vec3, Vec3]:
    """Angles of the shoulder, upper arm, lower arm and hand. Out of reach, the arm points there."""
    collarbone = _collarbone(skeleton, goal)
    carried = to_rotation(SHOULDER[0], *collarbone)
    socket = vec.add(
        vec.load(skeleton.rest, SHOULDER[0]),
        quat.rotate(carried, vec.load(skeleton.offsets, UPPER_ARM[0])),
    )
    upper, bend = _reach(skeleton, vec.sub(goal.wrist, socket), goal.elbow)
    twist, hand = _hand(quat.mul(upper, quat.exp((0.0, -bend, 0.0))), goal)
    upper_angles = from_rotation(UPPER_ARM[0], quat.mul(quat.inverse(carried), upper))
    return collarbone, upper_angles, (twist, -bend, 0.0), hand


def _collarbone(skeleton: Skeleton, goal: ArmGoal) -> Vec3:
    """It follows a raised or reaching arm, or the shoulder would pinch."""
    reach = vec.sub(goal.wrist, vec.load(skeleton.rest, UPPER_ARM[0]))
    _, up, forward = vec.scale(reach, 1 / skeleton.arm_length)
    raised = _within((up + 0.6) / 1.6, 0, 1) ** 2
    ahead = _within(forward, 0, 1) ** 2
    return (
        0.0,
        -(COLLARBONE_REACH * ahead + goal.shoulder[1]),
        COLLARBONE_LIFT * raised + goal.shoulder[0],
    )


def _reach(skeleton: Skeleton, reach: Vec3, swivel: float) -> tuple[Quat, float]:
    """The upper arm's rotation, and the bend of the elbow."""
    upper, lower = (vec.length(vec.load(skeleton.offsets, b[0])) for b in (LOWER_ARM, HAND))
    cosine = (vec.dot(reach, reach) - upper**2 - lower**2) / (2 * upper * lower)
    bend = _within(math.acos(_within(cosine, -1, 1)), *ELBOW_BEND)
    toward = vec.unit(reach) if vec.length(reach) > 1e-6 else EASY_REACH
    hanging = quat.rotate(quat.between(EASY_REACH, toward), vec.scale(Y, -1))
    elbow = quat.rotate(quat.exp(vec.scale(toward, swivel)), hanging)
    off_line = math.atan2(lower * math.sin(bend), upper + lower * math.cos(bend))
    hinge = vec.cross(toward, elbow)
    return _frame(quat.rotate(quat.exp(vec.scale(hinge, off_line)), toward), hinge), bend


def _hand(forearm: Quat, goal: ArmGoal) -> tuple[float, Vec3]:
    """The forearm's half of the twist, and the hand's angles with the other half."""
    local = quat.inverse(forearm)
    along = vec.unit(quat.rotate(local, goal.fingers)) if goal.fingers else X
    twist = 0.0
    if goal.palm:
        back = quat.rotate(local, vec.scale(goal.palm, -1))
        back = quat.rotate(quat.between(along, X), back)
        twist = _within(math.atan2(back[2], back[1]), -MOST_TWIST, MOST_TWIST)
    # Flexion and deviation are limited in the frame of the twisted wrist.
    untwisted = quat.rotate(quat.exp((-twist, 0.0, 0.0)), along)
    _, deviation, extension = from_rotation(HAND[0], quat.between(X, untwisted))
    deviation = _within(deviation, -MOST_DEVIATION, MOST_DEVIATION)
    extension = _within(extension - goal.flex, -MOST_FLEX, MOST_FLEX)
    rotation = quat.mul(quat.exp((twist / 2, 0.0, 0.0)), quat.exp((0.0, deviation, extension)))
    return twist / 2, from_rotation(HAND[0], rotation)


def _frame(x: Vec3, y: Vec3) -> Quat:
    """The rotation that takes X and Y to these two perpendicular directions."""
    swing = quat.between(X, x)
    _, cosine, sine = quat.rotate(quat.inverse(swing), y)
    return quat.mul(swing, quat.exp((math.atan2(sine, cosine), 0.0, 0.0)))


def _within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
