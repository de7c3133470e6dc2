"""The walker that plays clips chosen by a graph or by motion matching."""

import copy

import numpy as np

from shosa.anim.foot_lock import LOCK
from shosa.locomotion.clips import rows as row
from shosa.locomotion.clips.landings import foresee
from shosa.locomotion.clips.state import PLAYER, ClipTables
from shosa.locomotion.clips.ticks import run_ticks, stand
from shosa.locomotion.routed import ALL, RoutedWalker
from shosa.locomotion.steps.state import grown_to
from shosa.motion.ground import Ground
from shosa.motion.jit import Array, records

PATIENCE = 5.0  # s; a clip may take a wide arc to turn round


class ClipWalker(RoutedWalker):
    def __init__(self, tables: ClipTables, ground: Ground) -> None:
        super().__init__(ground)
        self._tables = tables
        self._players: Array = records(0, PLAYER)
        self._locks: Array = np.zeros((0, 2), LOCK)
        self._room = np.zeros((4, row.CHANNELS))
        self._query = np.zeros(tables.features.shape[1], np.float32)

    def _stand(self, slot: int) -> None:
        if (count := len(self._crowd.bodies)) > len(self._players):
            self._players = grown_to(self._players, count)
            self._locks = grown_to(self._locks, count)
        self._players[slot], self._locks[slot] = np.zeros((), PLAYER), np.zeros((), LOCK)
        crowd, pose = self._crowd, self._room[0]
        stand(self._tables, crowd.bodies, crowd.steerings, self._players, self._locks, slot, pose)
        self._players["poses"][slot], crowd.bodies["patience"][slot] = pose, PATIENCE

    def _foresee(self, treads: Array) -> None:
        crowd = self._crowd
        foresee(self._tables, crowd.bodies, crowd.steerings, self._players, self._locks, treads)

    def _run_ticks(self, base_poses: Array, last: int, share: float, slots: slice = ALL) -> int:
        crowd = self._crowd
        rows = crowd.bodies[slots], crowd.steerings[slots], self._players[slots], self._locks[slots]
        routes, poses = crowd.routes[slots], base_poses[slots]
        around, room = (self._blocks, self._navigator.strangers), (self._room, self._query)
        return run_ticks(
            self._tables, *rows, routes, *around, *room, poses, self._tick, last, share
        )

    def __deepcopy__(self, memo: dict[int, object]) -> "ClipWalker":
        memo[id(self._tables)] = self._tables
        twin = memo[id(self)] = copy.copy(self)
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin
