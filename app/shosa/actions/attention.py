"""Decides among the things that an agent has reason to look at."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from shosa.actions.aiming import look_at
from shosa.cast.cast import Member

if TYPE_CHECKING:
    from shosa.simulation import Simulation

EARSHOT = 5.0  # m
WIDEST_GAZE = math.radians(105)
MOST_LISTENERS = 8  # of one speaker


class Look(NamedTuple):
    target: str | tuple[float, ...] | None = None
    influence: str = "trunk"
    widest: float = WIDEST_GAZE  # the bearing past which a standing agent turns its feet


@dataclass
class Interests:
    """The latest glance comes first, then what it was told to look at, then who is speaking."""

    glances: list[Look] = field(default_factory=list)
    chosen: Look = field(default_factory=Look)
    speaker: str | None = None
    shown: Look = field(default_factory=Look)
    listens: bool = True


class Attention:
    def __init__(self, simulation: "Simulation") -> None:
        self._simulation = simulation
        self._by_name: dict[str, Interests] = {}

    def choose(self, member: Member, look: Look) -> None:
        look_at(self._simulation, member, *look)  # which refuses a bad target
        own = self._of(member)
        own.glances, own.chosen, own.shown = [], look, look
        self._show(member)

    def has_chosen(self, member: Member) -> bool:
        return self._of(member).chosen.target is not None

    def glance(self, member: Member, look: Look) -> None:
        self._of(member).glances.append(look)
        self._show(member)

    def look_back(self, member: Member, look: Look) -> None:
        own = self._of(member)
        own.glances = [each for each in own.glances if each is not look]
        self._show(member)

    def set_listening(self, member: Member, listens: bool) -> None:
        own = self._of(member)
        own.listens, own.speaker = listens, own.speaker if listens else None
        self._show(member)

    def gather(self, speaker: Member) -> None:
        """Those nearest turn to one who begins to speak."""
        cast = self._simulation.posed_cast()
        others = [member for member in cast.members.values() if member is not speaker]
        places = cast.base_poses["hips"]
        apart = np.linalg.norm(places[[m.row for m in others]] - places[speaker.row], axis=1)
        for index in np.argsort(apart, kind="stable")[:MOST_LISTENERS].tolist():
            member = others[index]
            is_free = member.name not in self._simulation.talk.speaking and self._of(member).listens
            if is_free and apart[index] <= EARSHOT:
                self._of(member).speaker = speaker.name
                self._show(member)

    def listeners(self, speaker: str) -> list[Member]:
        members = self._simulation.cast.members
        return [members[name] for name, own in self._by_name.items() if own.speaker == speaker]

    def dismiss(self, speaker: str) -> None:
        for member in self.listeners(speaker):
            self._of(member).speaker = None
            self._show(member)

    def forget(self, member: Member) -> None:
        """Call while it is still on the stage."""
        self._by_name.pop(member.name, None)
        for name, own in self._by_name.items():
            own.glances = [look for look in own.glances if look.target != member.name]
            own.chosen = Look() if own.chosen.target == member.name else own.chosen
            own.speaker = None if own.speaker == member.name else own.speaker
            self._show(self._simulation.cast.members[name])

    def _of(self, member: Member) -> Interests:
        return self._by_name.setdefault(member.name, Interests())

    def _show(self, member: Member) -> None:
        own = self._of(member)
        look = own.glances[-1] if own.glances else own.chosen
        if look.target is None and own.speaker:
            look = Look(own.speaker, widest=math.inf)
        if look != own.shown:
            own.shown = look
            look_at(self._simulation, member, *look)
