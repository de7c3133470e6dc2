"""Grasping, releasing, and a scene's routines."""

from shosa.errors import BadValueError
from shosa.scripts.schedule import Pace
from shosa.stage.acts.act import Act, Times
from shosa.stage.acts.body_and_room import QUICKEST

ERRAND = 5.0  # s, guessed for walking to a thing and taking or leaving it


class Handling(Act):
    awaited = ("end",)
    needs = frozenset({"legs", "left-arm", "right-arm"})

    def prepare(self) -> Pace:
        kind, words, director = self.behaviour.kind, self.behaviour.words, self.director
        self._action, self._name, seconds = 0, "", ERRAND
        self._place = self.target() if kind == "shosa:release" and "target" in words else None
        if kind == "shosa:routine":
            routines = director.demonstrations.routines
            self._name = self.lexeme(words["name"], "routine", routines)
            self.needs |= {"trunk", "head"}
            seconds += routines[self._name].seconds
        elif kind == "shosa:grasp":
            self._name = self.lexeme(words["target"], "thing", director.cast.arms.things)
        return self.paced((0.0, seconds), QUICKEST)

    def reach(self, point: str, times: Times) -> None:
        if point != "start":
            return
        director, member, behaviour = self.director, self.member, self.behaviour
        try:
            if behaviour.kind == "shosa:routine":
                self._action = director.demonstrations.begin(member, self._name)
            elif behaviour.kind == "shosa:grasp":
                side = int(behaviour.words.get("mode") != "LEFT_HAND")
                self._action = director.handling.grasp(member, self._name, side)
            else:
                place = self.point_of(self._place)[::2] if self._place else None
                self._action = director.handling.release(member, place)
        except BadValueError as refusal:  # which depends on what has happened by now
            director.warn("script", f"line {behaviour.line}: {refusal}", member)

    def is_there(self) -> bool:
        return self.director.demonstrations.under_way(self.member) != self._action

    def stop(self) -> None:
        if not self.is_there():
            self.director.demonstrations.cut(self.member)
            self.director.handling.break_off(self.member)
