"""Begins and ends walks, and tells each walker of the bodies that are not its own."""

import math
from typing import TYPE_CHECKING

from shosa import commands
from shosa.actions.events import WALK, Event
from shosa.cast.cast import Member
from shosa.locomotion.sketches import NO_PATH, path_of
from shosa.locomotion.spec import choose
from shosa.motion.jit import Array

if TYPE_CHECKING:
    from shosa.simulation import Simulation

INTRODUCE_EVERY = 0.25  # s


class Walks:
    def __init__(self, simulation: "Simulation") -> None:
        self.due = math.inf  # when walkers next hear of bodies that are not theirs
        self._simulation = simulation
        self._waiting: dict[str, Array] = {}  # the paths of those who have an errand

    def carry_out(self, member: Member, command: commands.WalkCommand) -> int | None:
        simulation = self._simulation
        match command:
            case commands.GoTo():
                return self.go_to(member, command)
            case commands.Follow():
                x, z = command.points[-1]
                return self.go_to(member, commands.GoTo(member.name, x, z), path_of(command.points))
            case commands.SetWalker():
                choice = choose(command.walker, command.motions)
                path, before = self.path(member), member.walker
                simulation.cast.change_walker(member, choice, simulation.time)
                if len(path) and member.walker is not before and not member.errand:
                    member.walker.follow(member.row, path)
                self.note_walker(member)
            case commands.Halt():
                self.halt(member)
        return None

    def wake(self) -> None:
        simulation = self._simulation
        if self.due <= simulation.time:
            self.due = (
                simulation.time + INTRODUCE_EVERY if simulation.cast.introduce() else math.inf
            )

    def note_walker(self, member: Member) -> None:
        sources = self._simulation.cast.sources
        if warning := sources.warnings[member.choice]:
            self._simulation.warn(member.choice.walker, warning)
        if len(sources.walkers) > 1:
            self.mingle()

    def mingle(self) -> None:
        """Bodies that different things carry are now about, and must not walk into each other."""
        self.due = self._simulation.time

    def go_to(self, member: Member, command: commands.GoTo, path: Array = NO_PATH) -> int:
        """By the shortest way, or else along a `path` that ends there."""
        simulation = self._simulation
        simulation.handling.break_off(member)
        simulation.cut_solo(member)
        if self.due <= simulation.time:
            simulation.frame(simulation.time)
            self.wake()
        self.end(member, "interrupted", simulation.time)
        member.errand, member.facing = (command.x, command.z), command.facing
        self._waiting[member.name] = path
        if not simulation.postures.get_up(member):
            self.set_off(member)
        member.walk = simulation.act()
        simulation.tell("started", member, WALK, member.walk)
        return member.walk

    def set_off(self, member: Member) -> None:
        """On its errand, if it has one, now that it stands."""
        if errand := member.errand:
            member.errand, path = None, self._waiting.pop(member.name)
            if len(path):
                member.walker.follow(member.row, path)
            else:
                member.walker.go_to(member.row, *errand, member.facing)

    def path(self, member: Member) -> Array:
        """(n, 2) what is left of the path that it follows, or will once it has got up."""
        if member.errand:
            return self._waiting[member.name]
        return NO_PATH if member.walk is None else member.walker.path(member.row)

    def halt(self, member: Member) -> None:
        self.end(member, "interrupted", self._simulation.time)
        if self._simulation.cast.walks(member):
            member.walker.halt(member.row)

    def end(self, member: Member, kind: str, time: float) -> None:
        if member.walk is not None:
            self._simulation.tell_of(Event(kind, time, member.name, WALK, member.walk))
        member.walk = member.errand = None
        self._waiting.pop(member.name, None)
