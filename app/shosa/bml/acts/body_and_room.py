"""Walking, postures, waiting, and the camera."""

import math
import re

from shosa.actions.posture import Assume, is_changing_posture, posture_of
from shosa.actions.walk import Walk
from shosa.anim.parts import LOWER_BODY
from shosa.bml.acts.act import Act, Times, Unplayable
from shosa.bml.schedule import Pace
from shosa.scenes.camera import CameraMove
from shosa.verbs.posture_graph import STAND, posture_graph

QUICKEST = 0.1  # of the guessed time, which is only a guess
WALKING_SPEED, RUNNING_SPEED, SETTING_OFF = 0.9, 2.2, 1.5  # m/s and s, for that guess
STANDING_OFF = 1.0  # m from an agent or a prop that is walked to
SETTLING, STAYING = 3.0, 2.0  # s, guessed for a change of posture; and in one with no end given
STANCES = {"STANDING": STAND, "SITTING": "sit", "CROUCHING": "squat"}
CAMERA_MOVE = 2.0  # s


class Walking(Act):
    awaited = ("end",)
    needs = LOWER_BODY

    def prepare(self) -> Pace:
        names = self.behaviour.words
        self._target = self.target()
        self._facing: float | str | tuple[float, ...] | None = None
        if re.fullmatch(r"[-+]?\d{1,3}(\.\d*)?", facing := names.get("shosa:facing", "")):
            self._facing = math.radians(float(facing))
        elif facing:
            self._facing = self.target("shosa:facing")
        if (manner := names.get("manner", "WALK")).upper() not in ("WALK", "RUN"):
            self.warnings.append(f"the manners are WALK and RUN, not {manner!r:.40}; use adverbs")
        self._runs = manner.upper() == "RUN"
        speed = RUNNING_SPEED if self._runs else WALKING_SPEED
        here, there = self.point_of(self.body.name), self.point_of(self._target)
        seconds = SETTING_OFF + math.dist(here[::2], there[::2]) / speed
        return self.paced((0.0, seconds), QUICKEST)

    def reach(self, point: str, times: Times) -> None:
        if point != "start":
            return
        (here_x, _, here_z), (x, _, z) = map(self.point_of, (self.body.name, self._target))
        facing, name = self._facing, self.behaviour.words["target"]
        is_thing = name.lower() in self.world.landmarks and name not in self.places
        if is_thing or isinstance(self._target, str):
            heading = math.atan2(x - here_x, z - here_z)
            short = min(STANDING_OFF, math.hypot(x - here_x, z - here_z))
            facing = (x, 0.0, z) if facing is None else facing
            x, z = x - short * math.sin(heading), z - short * math.cos(heading)
        if isinstance(facing, str | tuple):
            far_x, _, far_z = self.point_of(facing)
            facing = math.atan2(far_x - x, far_z - z)
        self.start(Walk(x, z, facing, run=self._runs))


class Posing(Act):
    awaited = ("ready", "end")
    needs = LOWER_BODY

    def prepare(self) -> Pace:
        if not (stance := self.behaviour.words.get("stance")):
            raise Unplayable('it needs a stance, such as <stance type="SITTING"/>')
        stance = self.lexeme(stance, "stance", [*STANCES, *posture_graph().posture])
        self._posture, self._former = STANCES.get(stance, stance), STAND
        if self.behaviour.kind == "postureShift":
            return self.paced((0.0, SETTLING), QUICKEST)
        times = 0.0, SETTLING, SETTLING + STAYING, 2 * SETTLING + STAYING
        return self.paced(times, QUICKEST, (1,))

    def reach(self, point: str, times: Times) -> None:
        if point == "start":
            self._former = posture_of(self.body)
            self.start(Assume(self._posture))
        elif point == "relax":
            self.stop()

    def is_there(self) -> bool:
        return not is_changing_posture(self.body)

    def stop(self) -> None:
        if self.behaviour.kind == "posture" and posture_of(self.body) == self._posture:
            self.start(Assume(self._former))


class Waiting(Act):
    def prepare(self) -> Pace:
        numbers = self.behaviour.numbers
        seconds = numbers.get("duration", numbers.get("max-wait"))
        if seconds is None or self.behaviour.given >= {"start", "end"}:
            return self.paced((0.0, 0.0), 1.0, (0,))
        return self.paced((0.0, seconds), 1.0)


class Filming(Act):
    fixed = True

    def prepare(self) -> Pace:
        self._target = self.target()
        return self.paced((0.0, CAMERA_MOVE), 0.0)

    def reach(self, point: str, times: Times) -> None:
        if point == "start":
            numbers = self.behaviour.numbers
            yaw, pitch = (
                math.radians(numbers[k]) if k in numbers else None for k in ("yaw", "pitch")
            )
            aim = self.point_of(self._target), yaw, pitch, numbers.get("distance")
            self.world.camera = CameraMove(times["start"], times["end"], *aim)

    def stop(self) -> None:
        self.world.camera = None
