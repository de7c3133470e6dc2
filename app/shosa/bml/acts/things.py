"""Grasping, releasing, and a scene's routines."""

from shosa.bml.acts.act import Act, Times
from shosa.bml.acts.body_and_room import QUICKEST
from shosa.bml.schedule import Pace
from shosa.errors import BadValueError

ERRAND = 5.0  # s, guessed for walking to a thing and taking or leaving it


class Fetching(Act):
    awaited = ("end",)
    needs = frozenset({"legs", "left-arm", "right-arm"})

    def prepare(self) -> Pace:
        kind, words, simulation = self.behaviour.kind, self.behaviour.words, self.simulation
        self._action, self._name, seconds = 0, "", ERRAND
        self._place = self.target() if kind == "shosa:release" and "target" in words else None
        if kind == "shosa:routine":
            routines = simulation.demonstrations.routines
            self._name = self.lexeme(words["name"], "routine", routines)
            self.needs |= {"trunk", "head"}
            seconds += routines[self._name].seconds
        elif kind == "shosa:grasp":
            self._name = self.lexeme(words["target"], "thing", simulation.cast.arms.things)
        return self.paced((0.0, seconds), QUICKEST)

    def reach(self, point: str, times: Times) -> None:
        if point != "start":
            return
        simulation, member, behaviour = self.simulation, self.member, self.behaviour
        try:
            if behaviour.kind == "shosa:routine":
                self._action = simulation.demonstrations.begin(member, self._name)
            elif behaviour.kind == "shosa:grasp":
                side = int(behaviour.words.get("mode") != "LEFT_HAND")
                self._action = simulation.handling.grasp(member, self._name, side)
            else:
                place = self.point_of(self._place)[::2] if self._place else None
                self._action = simulation.handling.release(member, place)
        except BadValueError as refusal:  # which depends on what has happened by now
            simulation.warn("script", f"line {behaviour.line}: {refusal}", member)

    def is_there(self) -> bool:
        return self.simulation.demonstrations.under_way(self.member) != self._action

    def stop(self) -> None:
        if not self.is_there():
            self.simulation.demonstrations.cut(self.member)
            self.simulation.handling.break_off(self.member)
