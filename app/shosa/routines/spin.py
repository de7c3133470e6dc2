"""Carries one body round on the ball of one foot, with a head that spots."""

import copy
import math

import numpy as np

from shosa.anim.base_pose import PoseSource
from shosa.hands.things import yawed
from shosa.motion import quat
from shosa.motion.jit import Array, Record
from shosa.motion.skeleton import (
    EYE,
    HEAD,
    NECK,
    REFERENCE,
    SIDES,
    TOES,
    UPPER_CHEST,
    UPPER_LEG,
    Skeleton,
)
from shosa.motion.smooth import ease
from shosa.routines.tracks import RoutineCurve
from shosa.scenes.routines import SpinTable

FURTHEST_LOOK = 1.75  # radians from the body's front, that the look never quite reaches
WHIP = 1.9  # how much faster than the body the head comes round, as the back is to the front
LOOK_SHARES = {UPPER_CHEST: 0.1, NECK: 0.36, HEAD: 0.4, EYE[0]: 0.14, EYE[1]: 0.14}
OFF_THE_FLOOR = 0.04  # m, by which a foot's toes no longer bend
POINTED = -0.45  # radians of toes in the air


def spotting(turned: float) -> float:
    """The look's turn from the body. It stays on the front as long as it can, and is back first."""
    wanted = math.sin(turned) * (1 + (WHIP - 1) * (1 - math.cos(turned)) / 2)
    return -FURTHEST_LOOK * math.tanh(wanted / FURTHEST_LOOK)


class Spin(PoseSource):
    """It begins on the feet that `standing` has."""

    def __init__(
        self,
        table: SpinTable,
        track: RoutineCurve,
        skeleton: Skeleton,
        slot: int,
        standing: Record,
        began: float,
    ) -> None:
        self.began, self.track = began, track
        self._slot, self.standing, self._spots = slot, standing.copy(), table.spot
        self._side, self._toes = SIDES.index(table.leg), skeleton.offsets[list(TOES)]
        self._stature = skeleton.leg_length / REFERENCE.leg_length
        self._balls = np.add(standing.ankles, [*map(quat.rotate, standing.feet, self._toes)])

    def advance(self, time: float, base_poses: Array) -> list[tuple[int, float]]:
        base_poses[self._slot] = self.standing
        self.write(self.track.at(time - self.began), base_poses[self._slot])
        return []

    def write(self, row: Array, base_pose: Record) -> None:
        turned, over, sink, x, y, z, heel, point, knee = row[:9].tolist()
        standing, own, free = self.standing, self._side, 1 - self._side
        turn, pivot, out = yawed(turned), self._balls[own], 1 - 2 * free
        moved = quat.rotate(yawed(standing.heading), (out * x, y, z))
        balls = {own: pivot, free: self._balls[free] + np.multiply(moved, self._stature)}
        for side, pitch, splay in ((own, heel, 0.0), (free, point, out * knee)):
            level = quat.mul(yawed(turned + splay), standing.feet[side])
            base_pose.feet[side] = foot = quat.mul(level, quat.exp((pitch, 0.0, 0.0)))
            ball = pivot + quat.rotate(turn, balls[side] - pivot)
            base_pose.ankles[side] = ball - quat.rotate(foot, self._toes[side])
        aloft = ease(y, 0.0, OFF_THE_FLOOR)
        base_pose.toes[own], base_pose.toes[free] = heel, point * (1 - aloft) + POINTED * aloft
        base_pose.planted[own], base_pose.planted[free] = 1, aloft < 0.1

        hips = (standing.hips - pivot) * (1 - over, 1, 1 - over)
        hips[1] += base_pose.ankles[own, 1] - standing.ankles[own, 1] - sink * self._stature
        base_pose.hips, base_pose.heading = (
            pivot + quat.rotate(turn, hips),
            standing.heading + turned,
        )
        base_pose.angles = row[9:].reshape(-1, 3)
        base_pose.angles[UPPER_LEG[free], 1] = out * knee
        look = spotting(turned) * self._spots
        for bone, share in LOOK_SHARES.items():
            base_pose.angles[bone, 1] += share * look
        base_pose.overrides = 1.0

    def __deepcopy__(self, memo: dict[int, object]) -> "Spin":
        return copy.copy(self)  # nothing in it changes
