"""The rows of one walker's bodies on rough ground."""

import copy
import math

import numpy as np

from shosa.anim.base_pose import BASE_POSE
from shosa.locomotion.rough.state import CHANNELS, CLIMB, TREAD
from shosa.locomotion.rough.ticks import add_ground, run_tick
from shosa.locomotion.steps.state import Crowd, grown_to
from shosa.motion.ground import Ground
from shosa.motion.jit import Array, records
from shosa.motion.surface import patches_of

FOOT_ROOM = 0.4  # m round a standing body's middle, that its soles are within


class Climbers:
    """After each of its ticks, a walker writes `levels` and `feet`, and calls `tick`."""

    def __init__(self, ground: Ground, crowd: Crowd) -> None:
        self.levels, self.feet = records(0, BASE_POSE), np.zeros((0, 2), TREAD)
        self.are_moving = False  # until they do, no tick is needed
        self._crowd, self._climbs = crowd, records(0, CLIMB)
        self._ground, self._has_ticked = ground, False
        self._patches = patches_of(ground)
        self._near, self._pose = copy.copy(self._patches), np.zeros(CHANNELS)

    def add(self, slot: int, at: tuple[float, float]) -> bool:
        """It is fitted to the ground by the next `tick`. Returns whether that is needed at once.

        On the bare floor it is not, so a scene can open before the kernels are compiled.
        """
        if (count := len(self._crowd.bodies)) > len(self._climbs):
            rows = self.levels, self.feet, self._climbs
            self.levels, self.feet, self._climbs = (grown_to(each, count) for each in rows)
        self.feet[slot], self._climbs[slot] = np.zeros((), TREAD), np.zeros((), CLIMB)
        self._climbs["fresh"][slot] = True
        ground, room = self._ground, FOOT_ROOM * self._crowd.bodies["size"][slot]
        near_hole = any(math.dist(at, h[:2]) < math.hypot(*h[2:4]) + room for h in ground.holes)
        return near_hole or ground.height(*at) > 0 or not ground.is_level(at, room)

    def tick(self, *, only_fresh: bool = False) -> None:
        rows = self._crowd.bodies, self._crowd.steerings, self._climbs, self.feet, self.levels
        moves = run_tick(self._patches, self._near, *rows, only_fresh)
        self._has_ticked = True
        if not only_fresh:
            self.are_moving = moves

    def put_on_ground(self, base_poses: Array, share: float, slots: slice) -> None:
        if self._has_ticked:
            rows = self._crowd.bodies[slots], self._climbs[slots]
            add_ground(*rows, share, self._pose, base_poses[slots])
