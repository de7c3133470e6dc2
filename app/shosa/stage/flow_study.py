"""The three pure motions that a FLOW mixes, to be shown beside it."""

from itertools import pairwise

import numpy as np

from shosa.cast.cast import Cast, Member
from shosa.hands.things import Placement, yawed
from shosa.ik import posing
from shosa.motion import channels, quat, splines
from shosa.motion.jit import Array
from shosa.motion.kinematics import BLANK_FACE, Pose
from shosa.motion.skeleton import ARM_BONES, BONE_COUNT, HAND, SHOULDER
from shosa.routines.keyed import Keyed
from shosa.routines.spin import Spin
from shosa.routines.tracks import track_of
from shosa.scenes.routines import Routine, RoutineTable, SpinTable
from shosa.verbs.flow.gestures import shaped
from shosa.verbs.flow.timeline import ALL_KEYS, KEYS, PURE, Shaping, weights_at
from shosa.verbs.key_poses import rest_row
from shosa.verbs.verb import END, STROKE, Verb

BESIDE = (-0.85, 0.85, 1.7)  # m to an agent's left, at which each pure body stands
PLOTTED = 200  # samples


class Study:
    """Dynamics and the constraint set out where the flow first leaves the keys.

    If it never does, they set out from a gesture's stroke, or from a routine's highest key.
    """

    def __init__(self, motion: Routine | Verb, shaping: Shaping) -> None:
        self.motion, self.shaping = motion, shaping
        flow, since = shaping.flow, _leaving(motion, shaping)
        before = (*(entry for entry in flow if entry[0] < since), (since, *PURE[KEYS]))
        flows = [ALL_KEYS, *((*before, (since, *weights)) for weights in PURE[1:]), flow]
        shapings = [shaping._replace(flow=each) for each in flows]
        if isinstance(motion, Verb):
            self._verbs = [shaped(motion, each) for each in shapings]
            self.seconds = float(motion.marks[END])
        else:
            self._tracks = [track_of(motion, each) for each in shapings]
            self.seconds = motion.seconds
        self.times = np.linspace(0, self.seconds, PLOTTED)
        rows = np.array([[self._row(which, t, {}) for t in self.times] for which in range(4)])
        if isinstance(motion, Verb):
            self.plotted, column = "the busiest joint (degrees)", _widest(rows[KEYS])
        elif isinstance(motion.table, SpinTable):
            self.plotted, column = "turn (degrees)", 0
        else:
            self.plotted, column = "height (cm)", 1
        self.curves = rows[..., column] * (100 if "cm" in self.plotted else np.degrees(1))

    def placements(self, time: float) -> list[tuple[str, Placement]]:
        """Of its thing, if it has one."""
        motion = self.motion
        if isinstance(motion, Verb) or not (isinstance(motion.table, RoutineTable) and motion.prop):
            return []
        return [(motion.table.thing, Keyed(motion.prop, t).at(time)) for t in self._tracks[:3]]

    def poses(self, cast: Cast, member: Member, time: float, spin: Spin | None) -> list[Pose]:
        """Beside an agent. `spin` is the one that it is making."""
        motion, own = self.motion, slice(member.row, member.row + 1)
        if not isinstance(motion, Verb) and not isinstance(motion.table, SpinTable):
            return []
        base_poses, rows = cast.base_poses[own].repeat(3), np.zeros((3, channels.COUNT))
        standing = spin.standing if spin else base_poses[0].copy()
        for which, base_pose in enumerate(base_poses):
            row = self._row(which, time, cast.adverbs(member.row))
            if isinstance(motion, Verb):
                rows[which] = row
                rows[which, list(channels.AIM)] = 0.0
            elif isinstance(table := motion.table, SpinTable):
                body = member.character.skeleton, 0, standing
                Spin(table, self._tracks[which], *body, 0.0).write(row, base_pose)
            shift = quat.rotate(yawed(standing.heading), (BESIDE[which], 0.0, 0.0))
            base_pose.hips += shift
            base_pose.ankles += shift
        return _posed(cast.builds[own].repeat(3), rows, base_poses)

    def _row(self, which: int, time: float, adverbs: dict[str, float]) -> Array:
        if not isinstance(self.motion, Verb):
            return self._tracks[which].at(time)
        verb = self._verbs[which]
        spans = verb.poses.shape[1] - 3
        first, shares = splines.basis(time / self.seconds * spans, spans)
        return np.asarray(verb.weights(adverbs) @ np.dot(shares, verb.poses[:, first : first + 4]))


def _leaving(motion: Routine | Verb, shaping: Shaping) -> float:
    flow = shaping.flow
    if weights_at(flow, -1.0)[KEYS] < 1:
        return 0.0
    for before, entry in pairwise(flow):
        if entry[1 + KEYS] < 1:
            return before[0]
    if isinstance(motion, Verb):
        return float(motion.marks[STROKE])
    if isinstance(motion.table, SpinTable):
        return motion.table.keys[0].time
    return max(motion.table.keys, key=lambda key: key.at[1]).time


def _widest(rows: Array) -> int:
    limbs = np.ptp(rows[:, : channels.ANGLES], axis=0).reshape(BONE_COUNT, 3)
    for side in range(2):
        limbs[HAND[side] + 1 : SHOULDER[side] + ARM_BONES] = 0.0
    return int(limbs.argmax())


def _posed(builds: Array, rows: Array, base_poses: Array) -> list[Pose]:
    positions, orientations = posing.posed(builds, base_poses, rows, rest_row())
    return [Pose(*each, BLANK_FACE) for each in zip(positions, orientations, strict=True)]
