"""Begins and ends reaches, and says whether they got there."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from shosa.actions.attention import Look
from shosa.cast.cast import Member
from shosa.hands.arms import Point
from shosa.motion.skeleton import HAND, SIDES
from shosa.motion.vec import Vec3
from shosa.verbs import state

if TYPE_CHECKING:
    from shosa.simulation import Simulation

REACH = "reach"  # the `name` of its events
ARMS = ("left-arm", "right-arm")
THERE = 0.005  # m
SECONDS = (0.55, 1.7)  # the least and the most that a reach takes
PACE = 0.75  # s more, for the root of each metre
LETTING_GO = 1.0  # s
LOOK_ABOVE = 0.6  # m over the hips that the head aims, for each that a point is under them


@dataclass
class Reach:
    point: Vec3
    action: int
    due: float  # when it will be there; infinite once it is
    look: Look


def look_toward(simulation: "Simulation", member: Member, point: Vec3) -> Look:
    """The head aims before the trunk bends, so it aims above what is low."""
    (x, y, z), hips = point, float(simulation.posed_cast().base_poses["hips"][member.row, 1])
    return Look((x, max(y, hips + LOOK_ABOVE * (hips - y)), z), "head", math.inf)


class Reaching:
    def __init__(self, simulation: "Simulation") -> None:
        self.by_hand: dict[tuple[str, int], Reach] = {}  # by the agent's name and the side
        self.due = math.inf
        self._simulation = simulation

    def reach(self, member: Member, side: int, point: Vec3) -> int:
        simulation, cast = self._simulation, self._simulation.posed_cast()
        simulation.handling.check_free(member, side)
        simulation.handling.break_off(member)
        distance = math.dist(cast.positions[member.row, HAND[side]], point)
        seconds = min(SECONDS[0] + PACE * math.sqrt(distance), SECONDS[1])
        self.free(member, [side])
        cast.arms.lead(cast, member.row, side, Point(point, side), simulation.time, seconds)
        look = look_toward(simulation, member, point)
        if not simulation.attention.has_chosen(member):
            simulation.attention.glance(member, look)
        reach = Reach(point, simulation.act(), simulation.time + seconds, look)
        self.by_hand[member.name, side], self.due = reach, min(self.due, reach.due)
        simulation.tell("started", member, REACH, reach.action)
        return reach.action

    def free(self, member: Member, sides: Iterable[int]) -> None:
        """Take these arms from whatever reach, clip or gesture has them."""
        simulation, gesture_layer = self._simulation, self._simulation.cast.gesture_layer
        simulation.cut_solo(member)
        playing = gesture_layer.plays["verb"][member.row, : state.GESTURE_SLOTS].tolist()
        parts = {
            p
            for at in playing
            if at != state.NO_VERB
            for p in gesture_layer.library.verbs[at].parts
        }
        for side in sides:
            self._end(member, side, "interrupted")
            if ARMS[side] in parts:
                simulation.order(member, state.STOP)

    def stop(self, member: Member, parts: Iterable[str] = ARMS, *, cut: bool = False) -> None:
        """Let the arms among these parts go. A reach that has settled ends well, unless `cut`."""
        cast = self._simulation.cast
        for side in (side for side, arm in enumerate(ARMS) if arm in parts):
            if reach := self.by_hand.get((member.name, side)):
                self._end(
                    member, side, "interrupted" if cut or reach.due < math.inf else "finished"
                )
                cast.arms.lead(cast, member.row, side, None, self._simulation.time, LETTING_GO)

    def wake(self) -> None:
        simulation = self._simulation
        if self.due > simulation.time:
            return
        for (name, side), reach in self.by_hand.items():
            if reach.due <= simulation.time:
                member, reach.due = simulation.cast.members[name], math.inf
                miss = math.dist(simulation.cast.positions[member.row, HAND[side]], reach.point)
                if miss <= THERE:
                    simulation.tell("reached", member, REACH, reach.action)
                else:
                    remark = f"the {SIDES[side]} wrist is {miss:.3f} m from its target"
                    simulation.tell("unreachable", member, REACH, reach.action, remark)
        self.due = min((reach.due for reach in self.by_hand.values()), default=math.inf)

    def _end(self, member: Member, side: int, kind: str) -> None:
        if reach := self.by_hand.pop((member.name, side), None):
            self._simulation.attention.look_back(member, reach.look)
            self._simulation.tell(kind, member, REACH, reach.action)
