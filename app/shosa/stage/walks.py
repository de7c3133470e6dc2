"""Begins and ends walks, and tells each walker of the bodies that are not its own."""

import math
from typing import TYPE_CHECKING

from shosa.stage import commands
from shosa.stage.cast import Member
from shosa.stage.events import WALK, Event
from shosa.walkers.choice import choose

if TYPE_CHECKING:
    from shosa.stage.director import Director

INTRODUCE_EVERY = 0.25  # s


class Walks:
    def __init__(self, director: "Director") -> None:
        self.due = math.inf  # when walkers next hear of bodies that are not theirs
        self._director = director

    def carry_out(self, member: Member, command: commands.WalkCommand) -> int | None:
        director = self._director
        match command:
            case commands.GoTo():
                return self.go_to(member, command)
            case commands.Follow():
                x, z = command.points[-1]
                return self.go_to(member, commands.GoTo(member.name, x, z))
            case commands.SetWalker():
                choice = choose(command.walker, command.motions)
                director.cast.change_walker(member, choice, director.time)
                self.note_walker(member)
            case commands.Halt():
                self.halt(member)
        return None

    def wake(self) -> None:
        director = self._director
        if self.due <= director.time:
            self.due = director.time + INTRODUCE_EVERY if director.cast.introduce() else math.inf

    def note_walker(self, member: Member) -> None:
        carriers = self._director.cast.carriers
        if warning := carriers.warnings[member.choice]:
            self._director.warn(member.choice.walker, warning)
        if len(carriers.walkers) > 1:
            self.mingle()

    def mingle(self) -> None:
        """Bodies that different things carry are now about, and must not walk into each other."""
        self.due = self._director.time

    def go_to(self, member: Member, command: commands.GoTo) -> int:
        director = self._director
        director.handling.break_off(member)
        director.cut_solo(member)
        if self.due <= director.time:
            director.frame(director.time)
            self.wake()
        self.end(member, "interrupted", director.time)
        if director.postures.get_up(member):
            member.errand = command.x, command.z
        else:
            member.walker.go_to(member.row, command.x, command.z, command.facing)
        member.walk, member.facing = director.act(), command.facing
        director.tell("started", member, WALK, member.walk)
        return member.walk

    def halt(self, member: Member) -> None:
        self.end(member, "interrupted", self._director.time)
        if self._director.cast.walks(member):
            member.walker.halt(member.row)

    def end(self, member: Member, kind: str, time: float) -> None:
        if member.walk is not None:
            self._director.tell_of(Event(kind, time, member.name, WALK, member.walk))
        member.walk = member.errand = None
