"""What leads a hand."""

import functools
import math
from typing import NamedTuple, Protocol

import numpy as np

from shosa.motion import quat, vec
from shosa.motion.angles import MIRROR_SIGNS
from shosa.motion.jit import Array, Record
from shosa.motion.quat import Quat
from shosa.motion.smooth import ease
from shosa.motion.vec import Vec3
from shosa.verbs.key_poses import body_file, finger_angles

OPEN_HAND = "soft"
CATCHING_UP = 0.3  # s in which a goal that is let go of starts to move with the body
DRAWN_IN = 0.15  # of the way to the hips, so that a stretched elbow bends and cannot lock


class HandGoal(NamedTuple):
    wrist: Vec3
    fingers: Array  # (15, 3) joint angles
    turn: Quat | None = None  # of the hand in the world; without one it follows the forearm
    load: float = 0.0  # as a share of the body's mass


class Aim(Protocol):
    def goal(self, base_pose: Record, time: float) -> HandGoal:
        """Where the hand is to be in this frame. It must be C2 in time."""


class Point(NamedTuple):
    """A place in the world, for an open hand."""

    place: Vec3
    side: int

    def goal(self, base_pose: Record, time: float) -> HandGoal:
        return HandGoal(self.place, _open_hand(self.side))


class Abandoned(NamedTuple):
    """An aim that is fading out. It goes along with the body, which might else walk through it."""

    aim: Aim
    hips: Vec3  # where the body was when it let go
    heading: float
    since: float

    def goal(self, base_pose: Record, time: float) -> HandGoal:
        goal, share = self.aim.goal(base_pose, time), ease(time - self.since, 0.0, CATCHING_UP)
        turn = quat.about_y(share * math.remainder(base_pose.heading - self.heading, math.tau))
        x, _, z = vec.scale(vec.sub(base_pose.hips.tolist(), self.hips), share)
        kept = 1 - DRAWN_IN * ease(time - self.since, 0.0, 2 * CATCHING_UP)
        way = quat.rotate(turn, vec.scale(vec.sub(goal.wrist, self.hips), kept))
        wrist = vec.add(self.hips, way)
        turned = goal.turn and quat.mul(turn, goal.turn)
        return goal._replace(wrist=vec.add(wrist, (x, 0.0, z)), turn=turned or None)


@functools.cache
def _open_hand(side: int) -> Array:
    fingers = finger_angles(body_file().value.hand[OPEN_HAND])
    return np.asarray(fingers * MIRROR_SIGNS if side else fingers)
