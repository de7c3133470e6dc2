"""Takes agents to postures, and gets them up again when they are sent somewhere."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from shosa import vocabulary
from shosa.cast.cast import Member
from shosa.hands.spots import level_place
from shosa.verbs.posture_graph import STAND, posture_graph
from shosa.verbs.posture_motion import PostureMotion

if TYPE_CHECKING:
    from shosa.simulation import Simulation

LOOK_AGAIN = 1 / 30  # s, while an agent comes to a stop


@dataclass
class Settling:
    """Of an agent that is not simply standing or walking."""

    goal: str
    action: int = 0  # of the `assume` that is under way, if any
    due: float = math.inf
    seeks_room: bool = False  # it has set off for level ground


class Postures:
    def __init__(self, simulation: "Simulation") -> None:
        self.by_name: dict[str, Settling] = {}
        self._simulation = simulation

    @property
    def due(self) -> float:
        if not self.by_name:
            return math.inf
        return min(each.due for each in self.by_name.values())

    def goal(self, member: Member) -> str:
        return self.by_name[member.name].goal if member.name in self.by_name else STAND

    def is_moving(self, member: Member) -> bool:
        return member.name in self.by_name and self.by_name[member.name].due < math.inf

    def assume(self, member: Member, posture: str, action: int) -> None:
        simulation = self._simulation
        posture = vocabulary.choice("posture", posture, posture_graph().posture)
        simulation.cut_solo(member)
        simulation.handling.break_off(member)
        simulation.walks.end(member, "interrupted", simulation.time)
        moves = simulation.cast.sources.carried[member.row].moving or self._makes_room(member)
        if moves and simulation.cast.walks(member):
            member.walker.halt(member.row)
        self._head_for(member, posture, action)
        simulation.tell("started", member, posture, action)

    def get_up(self, member: Member) -> bool:
        """Returns whether it has to. It then walks to its `errand` once it stands."""
        if self._motion(member):
            self._head_for(member, STAND, 0)
        else:
            self.forget(member)
        return member.name in self.by_name

    def forget(self, member: Member) -> None:
        if (settling := self.by_name.pop(member.name, None)) and settling.action:
            self._simulation.tell("interrupted", member, settling.goal, settling.action)

    def wake(self) -> None:
        simulation, cast = self._simulation, self._simulation.cast
        for name, settling in list(self.by_name.items()):
            if settling.due > simulation.time:
                continue
            member = cast.members[name]
            motion, base_pose = self._motion(member), cast.sources.carried[member.row].copy()
            x, _, z = base_pose.hips.tolist()
            if not motion and (base_pose.moving or self._seek_room(member, settling, x, z)):
                settling.due = simulation.time + LOOK_AGAIN
            elif not motion and settling.goal != STAND:
                skeleton, floor = member.character.skeleton, cast.sources.ground.height(x, z)
                motion = PostureMotion(skeleton, member.row, base_pose, simulation.time, floor)
                motion.head_for(settling.goal, simulation.time)
                cast.carry(member, lambda _: motion, simulation.time)  # noqa: B023  (it is called at once)
                simulation.walks.mingle()
                settling.due = motion.ends
            else:
                self._arrive(member, settling)

    def _seek_room(self, member: Member, settling: Settling, x: float, z: float) -> bool:
        """Returns whether it is on its way off steps or a slope, where nobody could kneel."""
        ground = self._simulation.cast.sources.ground
        if ground.is_rough and settling.goal != STAND and not settling.seeks_room:
            settling.seeks_room = True
            if (place := level_place(ground, x, z)) != (x, z):
                member.walker.go_to(member.row, *place)
        return self._makes_room(member)

    def _makes_room(self, member: Member) -> bool:
        settling = self.by_name.get(member.name)
        return bool(settling and settling.seeks_room and len(self._simulation.cast.route(member)))

    def _arrive(self, member: Member, settling: Settling) -> None:
        simulation = self._simulation
        if settling.action:
            simulation.tell("finished", member, settling.goal, settling.action)
        settling.action, settling.due = 0, math.inf
        if settling.goal == STAND:
            del self.by_name[member.name]
            if self._motion(member):
                simulation.cast.return_to_walker(member, simulation.time)
            simulation.walks.set_off(member)

    def _head_for(self, member: Member, posture: str, action: int) -> None:
        self.forget(member)
        time = self._simulation.time
        if motion := self._motion(member):
            if motion.goal != posture:
                motion.head_for(posture, time)
            time = max(motion.ends, time)
        self.by_name[member.name] = Settling(posture, action, time)

    def _motion(self, member: Member) -> PostureMotion | None:
        source = self._simulation.cast.sources.others.get(member.row)
        return source if isinstance(source, PostureMotion) else None
