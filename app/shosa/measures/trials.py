"""Measures a walker's curve, by sending a batch of bodies after random goals."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from shosa.anim.base_pose import BASE_POSE
from shosa.locomotion.spec import Motions, WalkerSpec, choose, prepare
from shosa.locomotion.steps.gaits import JOG
from shosa.measures import footwork, rcc
from shosa.measures.arguments import finite_array, positive
from shosa.measures.drawn_legs import draw_marks
from shosa.measures.footwork import MARKED_BONES
from shosa.measures.goals import BODIES, FRAMES, Goals, plan_goals
from shosa.measures.rcc import RATE, TAUS
from shosa.measures.scores import Curve, Score, Trajectory, score_track
from shosa.motion.gait import Gait
from shosa.motion.ground import Ground
from shosa.motion.jit import Array
from shosa.motion.skeleton import BONE_COUNT, REFERENCE, Skeleton

SPACING = 50.0  # m between the bodies' homes, so that none ever sees another
ROAMING_SPACING = 2000.0  # m, where goals lead them away from home
CHUNK = 11  # frames between chances to stop
FIRST_ESTIMATE = 4 * RATE  # frames; each later one has twice as many
USUAL_GAIT = Gait()


class Trials:
    """All τ run side by side in one walker, so a frame is one kernel call whatever the batch.

    A body's home depends only on its τ, so each τ comes out the same if it is run alone.
    """

    def __init__(
        self,
        choice: WalkerSpec,
        plans: Sequence[Goals],
        facing: str,
        skeleton: Skeleton = REFERENCE,
        gait: Gait = USUAL_GAIT,
    ) -> None:
        gait = Gait(*finite_array("gait", gait, len(USUAL_GAIT)).tolist())
        self._gait = gait._replace(**{k: v for k, v in choice.settings if k in Gait._fields})
        positive("run_cadence", self._gait.run_cadence)
        rcc.facing_window(facing, 120 / positive("cadence", self._gait.cadence))
        self._choice, self._plans, self._facing, self._skeleton = choice, plans, facing, skeleton

    def run(self, *, estimating: bool = False) -> Iterator[tuple[float, list[Score]]]:
        """Yield the share that is done, and the latest scores. The last are the whole result."""
        way, plans = prepare(self._choice), self._plans
        stride_time = float(way.facts.get("stride_time", 120 / self._gait.cadence))
        if self._gait.run >= JOG:
            stride_time = 120 / self._gait.run_cadence
        window, walker = rcc.facing_window(self._facing, stride_time), way.walker(Ground())
        count, end = BODIES * len(plans), max(plan.changes[-1] for plan in plans) + 1
        homes = np.array([_homes(plan) for plan in plans])
        for slot, (x, z) in enumerate(homes.reshape(-1, 2).tolist()):
            walker.add(slot, self._skeleton, (x, z), 0.0, self._gait)
        goals = [np.zeros((plan.count, BODIES, 2)) for plan in plans]
        due = defaultdict(list)
        for group, plan in enumerate(plans):
            for index, frame in enumerate(plan.changes[:-1].tolist()):
                due[frame].append((group, index))

        base_poses = np.zeros((CHUNK, count), BASE_POSE)
        room = [np.zeros((BONE_COUNT, width)) for width in (4, 3, 4)]
        marks = np.zeros((len(plans), BODIES, end, len(MARKED_BONES), 3))
        drawn = np.zeros((count, CHUNK, len(MARKED_BONES), 3))
        scores: list[Score] = []
        estimate_at = FIRST_ESTIMATE if estimating else end
        for first in range(0, end, CHUNK):
            done = min(first + CHUNK, end)
            for frame in range(first, done):
                walker.advance(frame / RATE, base_poses[frame - first])
                for group, index in due.get(frame, ()):
                    now = base_poses[frame - first, group * BODIES : (group + 1) * BODIES]
                    where = homes[group], now["hips"][:, ::2], now["heading"]
                    goals[group][index] = plans[group].place(index, *where)
                    for body, (x, z) in enumerate(goals[group][index].tolist()):
                        walker.go_to(group * BODIES + body, x, z)
            draw_marks(self._skeleton.offsets, base_poses, room[0], room[1], room[2], drawn)
            marks.reshape(count, end, -1, 3)[:, first:done] = drawn[:, : done - first]
            if done >= min(estimate_at, end):
                scores = [
                    self._score(own[:, : min(done, plan.changes[-1] + 1)], given, plan, window)
                    for own, given, plan in zip(marks, goals, plans, strict=True)
                ]
                estimate_at *= 2
            yield done / end, scores

    def scores(self) -> list[Score]:
        *_, (_, scores) = self.run()
        return scores

    def _score(self, marks: Array, goals: Array, plan: Goals, window: Array) -> Score:
        places, headings = footwork.pelvis_place(marks), footwork.pelvis_heading(marks)
        facings = rcc.facings(marks, window, plan.in_force[: marks.shape[1] - 1])
        track = Trajectory(places, headings, facings, footwork.slides(marks, RATE), goals)
        return score_track(track, plan, self._facing)


def _homes(plan: Goals) -> Array:
    spacing = ROAMING_SPACING if plan.side else SPACING
    return spacing * np.column_stack([np.arange(BODIES), np.full(BODIES, round(plan.tau * RATE))])


def responsiveness_curve(
    walker: str = "steps",
    *,
    motions: Motions = None,
    settings: Mapping[str, float] | None = None,
    skeleton: Skeleton = REFERENCE,
    gait: Gait = USUAL_GAIT,
    taus: Sequence[float] = TAUS,
    facing: str = "stride",
    frames: int = FRAMES,
    seed: int = 0,
) -> Curve:
    """Measure a walker at each τ, over about `frames` frames. One seed gives all the same goals."""
    choice, plans = choose(walker, motions, settings), plan_goals(taus, frames, seed)
    return tuple(score.point for score in Trials(choice, plans, facing, skeleton, gait).scores())
