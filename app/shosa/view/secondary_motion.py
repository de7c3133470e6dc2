"""Cloth and hair for the bodies of a stage or a recording. Nothing here changes the stage."""

import math
from collections.abc import Collection
from dataclasses import replace

from shosa.anim.spring_solver import TICK
from shosa.anim.springs import ROUNDING, Springs
from shosa.motion.posed_bodies import PosedBodies
from shosa.recording import Recording
from shosa.stage.stage import Stage
from shosa.view import detail
from shosa.view.camera import OrbitCamera

WARM_UP = 2.0  # s of motion before a seek's end. After one, a sleeve may still be caught on a leg.


class SecondaryMotion:
    """It is for these agents, or else for those that a camera sees from near, or else for all."""

    def __init__(
        self, camera: OrbitCamera | None = None, names: Collection[str] | None = None
    ) -> None:
        self._camera, self._names = camera, names
        self._springs: dict[str, Springs] = {}
        self._time = -math.inf  # of a recording

    def follow(self, stage: Stage) -> None:
        """Call it after each step, which should be no longer than a tick."""
        for name, springs in list(self._springs.items()):
            body = stage.body_of(name)
            if body and body[0].load_skin().springs is springs.rig:
                springs.follow(stage.time, body[1])
            else:
                del self._springs[name]

    def step(self, stage: Stage, seconds: float) -> None:
        """Move a live stage on, and follow it."""
        self.bodies(stage)
        for _ in range(count := math.ceil(seconds / TICK)):
            stage.step(seconds / count)
            self.follow(stage)

    def bodies(self, stage: Stage) -> PosedBodies:
        """As `Stage.bodies`, with the extra joints of those that it is for.

        Those for a camera are to be drawn at once: the stage's next step changes them.
        """
        bodies = stage.bodies(copy=self._camera is None)
        chosen = self._chosen(stage, bodies)
        before, self._springs, extras = self._springs, {}, {}
        for name, index in chosen.items():
            character, pose = bodies[index]
            if rig := character.load_skin().springs:
                if (springs := before.get(name)) and springs.rig is rig:
                    springs.follow(stage.time, pose)
                else:  # it begins hanging still
                    springs = Springs(rig, stage.time, pose)
                self._springs[name], extras[index] = springs, springs.pose().extra
        return replace(bodies, extras=extras)

    def seek(self, recording: Recording, time: float) -> None:
        """Take a recording to `time`: tick by tick from the last seek, or from a little before."""
        if not 0 <= time - self._time <= WARM_UP:
            recording.seek(time)
            chosen = self._chosen(recording.stage, recording.bodies())
            self._time, self._springs = max(time - WARM_UP, 0.0), {}
            recording.seek(self._time)
            for name in chosen:
                if (body := recording.stage.body_of(name)) and (rig := body[0].load_skin().springs):
                    self._springs[name] = Springs(rig, recording.stage.time, body[1])
        first, last = ((recording.start + each) / TICK for each in (self._time, time))
        ticks = range(math.floor(first + ROUNDING) + 1, math.ceil(last - ROUNDING))
        for tick in ticks if self._springs else ():
            recording.seek(tick * TICK - recording.start)
            self.follow(recording.stage)
        recording.seek(time)
        self.follow(recording.stage)
        self._time = time

    def _chosen(self, stage: Stage, bodies: PosedBodies) -> dict[str, int]:
        """The index of each, by its name."""
        names = list(stage.agents)
        if self._camera:
            distances = detail.distances(bodies, self._camera)
            near = detail.ranked(distances, self._camera.pixel_size, 1.0, detail.SWINGING)
            return {names[index]: index for level in near for index in level.tolist()}
        wanted = names if self._names is None else self._names
        return {name: index for index, name in enumerate(names) if name in wanted}
