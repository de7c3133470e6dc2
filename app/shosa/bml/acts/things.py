"""Grasping, releasing, and a scene's routines."""

from shosa.actions.grasp import Grasp, Release
from shosa.actions.routine import routine_named
from shosa.anim.parts import ARMS, HANDS, LOWER_BODY, WHOLE_BODY
from shosa.bml.acts.act import Act, Times
from shosa.bml.acts.body_and_room import QUICKEST
from shosa.bml.schedule import Pace
from shosa.errors import BadValueError

ERRAND = 5.0  # s, guessed for walking to a thing and taking or leaving it


class Fetching(Act):
    awaited = ("end",)
    needs = LOWER_BODY | ARMS | HANDS

    def prepare(self) -> Pace:
        kind, words, world = self.behaviour.kind, self.behaviour.words, self.world
        self._name, seconds = "", ERRAND
        self._place = self.target() if kind == "shosa:release" and "target" in words else None
        if kind == "shosa:routine":
            self._name, self.needs = (
                self.lexeme(words["name"], "routine", world.routines),
                WHOLE_BODY,
            )
            seconds += world.routines[self._name].seconds
        elif kind == "shosa:grasp":
            self._name = self.lexeme(words["target"], "thing", world.cast.arms.things)
        return self.paced((0.0, seconds), QUICKEST)

    def reach(self, point: str, times: Times) -> None:
        if point != "start":
            return
        body, behaviour = self.body, self.behaviour
        try:
            if behaviour.kind == "shosa:routine":
                self.start(routine_named(self.world, body, self._name))
            elif behaviour.kind == "shosa:grasp":
                self.start(Grasp(body, self._name, int(behaviour.words.get("mode") != "LEFT_HAND")))
            else:
                self.start(Release(body, self.point_of(self._place)[::2] if self._place else None))
        except BadValueError as refusal:  # which depends on what has happened by now
            body.clock.warn("script", f"line {behaviour.line}: {refusal}", body.name)
