"""Carries one body through a clip, from where it stands."""

import copy
import math

import numpy as np

from shosa.anim.base_pose import PoseSource
from shosa.motion import quat, splines
from shosa.motion.angles import from_rotation
from shosa.motion.clip import Clip
from shosa.motion.ground import Ground
from shosa.motion.jit import Array
from shosa.motion.skeleton import BONE_COUNT, HIPS, Skeleton
from shosa.motion.smooth import ramp

LATE, GATHERING = 0.4, 0.3  # s: while the body goes to the first pose, it slowly gets up to speed
RUN_ON = 3  # frames made up after the last; a single pose then has enough for a spline
LEVEL = Ground()
_WIDTHS = (3, 1, 4, 3 * BONE_COUNT, 6, 8, 2)
_ENDS = np.cumsum(_WIDTHS)[:-1]


class Playback(PoseSource):
    def __init__(
        self,
        clip: Clip,
        skeleton: Skeleton,
        slot: int,
        place: tuple[float, ...],
        time: float,
        ground: Ground = LEVEL,
    ) -> None:
        from shosa.locomotion.rough.draping import draped  # these import scipy
        from shosa.locomotion.takes import take_of

        take = take_of(clip, skeleton)
        x, z, facing = place
        self._turn = facing - float(take.heading[0])
        cos, sin = math.cos(self._turn), math.sin(self._turn)
        self._turning = np.array([(cos, 0, -sin), (0, 1, 0), (sin, 0, cos)])
        self._shift = ((x, 0, z) - take.hips[0] @ self._turning) * (1, 0, 1)
        if ground.slabs:
            take = draped(take, skeleton, lambda at: ground.heights(self._placed(at)[..., ::2]))
        tracks = take.hips, take.heading, take.pelvis, take.angles, take.ankles, take.feet
        rows = np.hstack([track.reshape(len(track), -1) for track in (*tracks, take.toes)])
        self.ends = time + LATE + (len(rows) - 1) * take.frame_time
        rows = np.pad(rows, ((0, RUN_ON), (0, 0)), mode="reflect", reflect_type="odd")
        self._points, self._planted = splines.fit(rows, loop=False), take.planted
        self._slot, self._began, self._frame_time = slot, time, take.frame_time
        self._stopped = False

    def _placed(self, points: Array) -> Array:
        return np.asarray(points @ self._turning + self._shift)

    def stop(self) -> None:
        self._stopped = True

    def advance(self, time: float, base_poses: Array) -> list[tuple[int, float]]:
        """Until it is stopped it runs on past `ends`, so a transition can read its velocity."""
        seconds = (self.ends if self._stopped else time) - self._began
        frame = ramp(seconds - LATE, GATHERING) / self._frame_time
        first, shares = splines.basis(frame, len(self._points) - 3)
        row = np.dot(shares, self._points[first : first + 4])
        hips, heading, pelvis, angles, ankles, feet, toes = np.split(row, _ENDS)

        base_pose, turn = base_poses[self._slot], quat.exp((0.0, self._turn, 0.0))
        base_pose.hips = self._placed(hips)
        base_pose.ankles = self._placed(ankles.reshape(2, 3))
        base_pose.heading, base_pose.angles = heading[0] + self._turn, angles.reshape(-1, 3)
        upright = quat.mul(quat.exp((0.0, -heading[0], 0.0)), _unit(pelvis))
        base_pose.angles[HIPS] = from_rotation(HIPS, upright)
        base_pose.feet = [quat.mul(turn, _unit(foot)) for foot in feet.reshape(2, 4)]
        base_pose.toes, base_pose.planted = (
            toes,
            self._planted[min(round(frame), len(self._planted) - 1)],
        )
        base_pose.overrides = base_pose.unlimited = 1.0
        return []

    def __deepcopy__(self, memo: dict[int, object]) -> "Playback":
        return copy.copy(self)  # its arrays never change


def _unit(rotation: Array) -> quat.Quat:
    x, y, z, w = (rotation / np.linalg.norm(rotation)).tolist()
    return x, y, z, w
