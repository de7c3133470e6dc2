"""Hands bodies to a motion graph, and takes them back."""

import math
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from shosa import commands
from shosa.cast.cast import Member
from shosa.errors import BadValueError
from shosa.motion.jit import Array

if TYPE_CHECKING:
    from shosa.actions.graph.roles import Leaver, Role
    from shosa.simulation import Simulation

PERFORMANCE = "performance"  # the `name` of its events

Kind = TypeVar("Kind", bound="Role")


class Choice(NamedTuple):
    """Something that an agent can do next."""

    name: str
    trail: Array  # (n, 2) the x and z of its hips, from now until it is at rest again
    seconds: float  # until then


class Directing:
    def __init__(self, simulation: "Simulation") -> None:
        self.by_name: dict[str, Role] = {}  # of the agents that a graph has
        self._simulation = simulation

    @property
    def due(self) -> float:
        return min((role.due for role in self.by_name.values()), default=math.inf)

    def wake(self) -> None:
        for role in list(self.by_name.values()):
            if role.due <= self._simulation.time:
                role.wake()

    def choices(self, member: Member) -> tuple[Choice, ...]:
        role = self.by_name.get(member.name)
        return tuple(Choice(*each) for each in role.choices()) if role else ()

    def cut(self, member: Member) -> None:
        if role := self.by_name.pop(member.name, None):
            role.end("interrupted")
            self._simulation.cast.return_to_walker(member, self._simulation.time)

    def ease_off(self, member: Member) -> "Leaver | None":
        """Like `cut`, but a body that is running or low is first brought to its feet."""
        if not (role := self.by_name.get(member.name)):
            return None
        from shosa.actions.graph.roles import Leaver

        if isinstance(role, Leaver):
            return role
        leaver = self._cast(Leaver(self._simulation, member, role.player, role.room))
        if leaver.is_ready:
            self.cut(member)
        return None if leaver.is_ready else leaver

    def carry_out(self, member: Member, command: commands.DirectingCommand) -> int | None:
        from shosa.actions.graph import roles  # the graph's imports are slow
        from shosa.actions.graph.entry import take_over
        from shosa.actions.graph.repertoire import graph_of

        role = self.by_name.get(member.name)
        if isinstance(command, commands.Choose):
            if not isinstance(role, roles.Chooser):
                raise BadValueError(f"{member.name} is not offering choices; ask for them first")
            return role.choose(command.choice)

        if isinstance(command, commands.Enact):
            if not (isinstance(role, roles.Mimic) and role.doing):
                raise BadValueError(f"{member.name} is not following a performance")
            role.enact(command.frames, command.more)
            return None

        graph = graph_of(command.motions)
        if role and role.player.graph is graph:
            player, room = role.player, role.room
        else:
            player, room = take_over(self._simulation, member, graph)
        if isinstance(command, commands.OfferChoices):
            if not (isinstance(role, roles.Chooser) and role.player is player):
                role = self._cast(roles.Chooser(self._simulation, member, player, room))
            role.offer(command.wait)
            return None
        return self._cast(roles.Mimic(self._simulation, member, player, room)).begin(PERFORMANCE)

    def _cast(self, role: Kind) -> Kind:
        if before := self.by_name.get(role.member.name):
            before.end("interrupted")
        self.by_name[role.member.name] = role
        return role
