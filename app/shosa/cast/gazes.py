"""What each agent looks at, and where the camera is."""

import numpy as np

from shosa.ik import gaze
from shosa.motion.jit import Array, records
from shosa.motion.skeleton import EYE, HEAD, HIPS, Skeleton
from shosa.motion.vec import Vec3
from shosa.verbs import adverbs

USUAL_VIEWER = (0.0, 1.5, 5.0)
SHIFT_FIELDS = ("starts", "targets", "influences", "points")


class Gazes:
    def __init__(self) -> None:
        self.rows = records(0, gaze.GAZE)
        self.viewer: tuple[float, ...] = USUAL_VIEWER  # as it was last set
        self._in_use = False
        self._parameters = np.zeros(
            (adverbs.PARAMETER_COUNT, 4)
        )  # the first three follow the viewer
        self._parameters[:3, 0], self._parameters_set = USUAL_VIEWER, -adverbs.SETTLED

    @property
    def watch_viewer(self) -> bool:
        return self._in_use and any(
            self.target(row) == gaze.VIEWER for row in range(len(self.rows))
        )

    def target(self, row: int) -> int:
        own = self.rows[row]
        return int(own.targets[own.count - 1]) if own.count else gaze.NOTHING

    def watched_by(self, row: int) -> list[int]:
        """The rows of the agents that this one's gaze depends on."""
        own = self.rows[row]
        return [target for target in own["targets"][: own["count"]].tolist() if target >= 0]

    def add(self, row: int, skeleton: Skeleton) -> None:
        self.rows[row] = np.zeros((), gaze.GAZE)
        self.rows[row].height = skeleton.rest[[HEAD, *EYE], 1].max() - skeleton.rest[HIPS, 1]

    def remove(self, row: int, base_poses: Array, time: float) -> None:
        """Those who looked at it look where it was, and then away."""
        self.rows[row].count = 0
        kept = np.arange(gaze.SHIFTS) < self.rows["count"][:, None]
        at_it = kept & (self.rows["targets"] == row)
        watchers = [o for o in np.flatnonzero(at_it.any(axis=1)).tolist() if self.target(o) == row]
        self.rows["points"][at_it] = gaze.eyes_of(self.rows[row], base_poses[row])
        self.rows["targets"][at_it] = gaze.POINT
        for other in watchers:
            self.shift(other, gaze.NOTHING, (0.0, 0.0, 0.0), 0, time)

    def shift(self, row: int, target: int, point: Vec3, influence: int, time: float) -> None:
        own, self._in_use = self.rows[row], True
        over = np.flatnonzero(time - own.starts[: own.count] >= gaze.TRUNK_TURNS[1])
        first = max(
            int(over.max(initial=0)), own.count - gaze.SHIFTS + 1
        )  # earlier ones are hidden
        count = own.count - first
        for field, value in zip(SHIFT_FIELDS, (time, target, influence, point), strict=True):
            own[field][:count] = own[field][first : own.count].copy()
            own[field][count] = value
        own.count = count + 1

    def move_viewer(self, place: tuple[float, ...], time: float) -> None:
        goals = np.zeros(adverbs.PARAMETER_COUNT)
        goals[:3] = self.viewer = place
        adverbs.set_goals(self._parameters, time - self._parameters_set, goals)
        self._parameters_set = time

    def turn(self, time: float, rows: slice, base_poses: Array, gestures: Array) -> None:
        if self._in_use:
            since = time - self._parameters_set
            x, y, z = (
                adverbs.read_smoothed(self._parameters, k, since, adverbs.decay(since))
                for k in range(3)
            )
            first, end, _ = rows.indices(len(self.rows))
            gaze.turn_gazes(self.rows, base_poses, (x, y, z), time, first, end, gestures)
