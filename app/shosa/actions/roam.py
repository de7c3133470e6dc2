"""Agents who find their own things to do: they stroll, visit one another, and gesture."""

import math
import random
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from shosa import commands
from shosa.actions.events import UNASKED
from shosa.cast.cast import Member
from shosa.motion.jit import Array

if TYPE_CHECKING:
    from shosa.simulation import Simulation

BEAT = 0.25  # s; all decide on the same beats, since each costs the stage a frame
STROLL = (2.5, 8.0)  # m
REST = (3.0, 9.0)  # s
BETWEEN_GESTURES = (2.0, 3.5)  # s at rest; on the way it is four times that
LONGEST_WALK = 25.0  # s, after which it thinks again
TRIES = 6  # places of which the emptiest is taken
ALONE = 1.8  # m from anyone else, which a host must be
CLEAR = 0.75  # m from those at rest that a straight way keeps, if it can
VISITING, TALKING_GAP = 0.7, 1.3  # the chance that it looks for a host, and m to them

# Those that need no target, and those among them that suit walking.
GLAD = ("wave", "cheer", "clap", "bow", "beckon", "nod", "present")
PLAIN = ("bow", "nod", "think", "present", "show-width", "show-height", "beat")
GLUM = ("shrug", "shake-head", "think", "bow", "beat")
ON_THE_WAY = ("wave", "nod", "think", "shake-head", "shrug")
MOODY = 0.3  # of mood, beyond which one is glad or glum

# A roamer takes these in its stride. Any other command ends its roaming.
ASIDES = (
    *(commands.SetAdverbs, commands.SetIdle, commands.SetTransition, commands.SetWalker),
    *(commands.Play, commands.Say, commands.LookAt, commands.SetListening),
)


@dataclass
class Roamer:
    area: commands.Roam
    leaves: float  # when it sets off again
    gestures: float  # when it next does
    place: tuple[float, float]  # where it is, or is going
    walks: bool = False


class Roaming:
    def __init__(self, simulation: "Simulation") -> None:
        self.due = math.inf
        self.by_name: dict[str, Roamer] = {}
        self._simulation = simulation

    def begin(self, member: Member, area: commands.Roam) -> None:
        simulation = self._simulation
        x, _, z = simulation.posed_cast().base_poses["hips"][member.row].tolist()
        luck, now = self._luck(member), simulation.time
        soon = now + luck.uniform(0, REST[0]), now + luck.uniform(0, BETWEEN_GESTURES[0])
        self.by_name[member.name] = Roamer(area, *soon, (x, z))
        self.due = min(self.due, (math.floor(now / BEAT) + 1) * BEAT)

    def notice(self, command: commands.AgentCommand) -> None:
        if not isinstance(command, (*ASIDES, commands.Roam)):
            self.by_name.pop(command.agent, None)

    def wake(self) -> None:
        simulation, now = self._simulation, self._simulation.time
        if self.due > now:
            return
        self.due = self.due + BEAT if self.by_name else math.inf
        scripted = set(simulation.talk.speaking).union(
            *(r.agents for r in simulation.realizer.runs)
        )
        for name, roamer in self.by_name.items():
            member = simulation.cast.members[name]
            if name in scripted or not simulation.cast.walks(member):
                continue
            if roamer.walks and member.walk is None:
                roamer.walks, roamer.gestures = False, now
                roamer.leaves = now + self._luck(member).uniform(*REST)
            if roamer.leaves <= now:
                self._set_off(member, roamer)
            elif roamer.gestures <= now:
                self._gesture(member, roamer)

    def _luck(self, member: Member) -> random.Random:
        return random.Random(f"{self._simulation.seed} {member.name} {self._simulation.time!r}")

    def _set_off(self, member: Member, roamer: Roamer) -> None:
        luck, now, area = self._luck(member), self._simulation.time, roamer.area
        others = [each for each in self.by_name.values() if each is not roamer]
        places = np.array([complex(*each.place) for each in others], complex)
        here, facing = complex(*roamer.place), None
        ways = [
            luck.uniform(*STROLL) * np.exp(1j * luck.uniform(0, math.tau)) for _ in range(TRIES)
        ]
        goals = [_inside(area, here + way) for way in ways]
        resting = places[np.array([not each.walks for each in others], bool)]
        goal = max(goals, key=lambda each: _room(here, each, places, resting))
        if others and luck.random() < VISITING:
            host = others[int(abs(places - goal).argmin())]
            there = complex(*host.place)
            alone = (abs(places - there) < ALONE).sum() == 1 and not host.walks
            if alone and TALKING_GAP < (apart := abs(here - there)) < STROLL[1]:
                goal = _inside(area, there + (here - there) * TALKING_GAP / apart)
                facing = math.atan2((there - goal).real, (there - goal).imag)
                self._await(host, goal, now + apart + REST[1])
        self._walk(member, roamer, goal, facing)
        roamer.leaves = now + LONGEST_WALK
        roamer.gestures = now + 4 * luck.uniform(0, BETWEEN_GESTURES[1])

    def _await(self, host: Roamer, guest: complex, until: float) -> None:
        member = self._simulation.cast.members[host.area.agent]
        toward, until = guest - complex(*host.place), max(host.leaves, until)
        if self._simulation.cast.walks(member) and member.walk is None:
            turn = commands.GoTo(member.name, *host.place, math.atan2(toward.real, toward.imag))
            self._simulation.walks.go_to(member, turn)
            host.leaves = until

    def _walk(self, member: Member, roamer: Roamer, goal: complex, facing: float | None) -> None:
        roamer.place, roamer.walks = (goal.real, goal.imag), True
        self._simulation.walks.go_to(member, commands.GoTo(member.name, *roamer.place, facing))

    def _gesture(self, member: Member, roamer: Roamer) -> None:
        simulation, luck = self._simulation, self._luck(member)
        mood = simulation.cast.adverbs(member.row)["mood"]
        fitting = GLAD if mood > MOODY else GLUM if mood < -MOODY else PLAIN
        verb = luck.choice([each for each in fitting if each in ON_THE_WAY or not roamer.walks])
        if not simulation.cast.gesture_layer.busy(member.row):
            simulation.gesture(member, commands.Play(member.name, verb), UNASKED)
        roamer.gestures = simulation.time + luck.uniform(*BETWEEN_GESTURES) * (1 + 3 * roamer.walks)


def _room(here: complex, goal: complex, places: Array, resting: Array) -> tuple[bool, float]:
    """Whether the straight way is clear, and how far the goal is from anyone's place."""
    along = (resting - here) / (goal - here or 1.0)
    aside = abs(along - np.clip(along.real, 0, 1)) * abs(goal - here)
    return bool((aside > CLEAR).all()), abs(places - goal).min(initial=math.inf)


def _inside(area: commands.Roam, place: complex) -> complex:
    """Mirrored at the edges, so that they do not gather there."""

    def folded(value: float, low: float, high: float) -> float:
        span = high - low
        return low + span - abs((value - low) % (2 * span) - span)

    return complex(folded(place.real, *area.x), folded(place.imag, *area.z))
