"""Plays whole-body clips. A clip owns every part, so anything else that is asked cuts it off."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from shosa.cast.cast import Member
from shosa.commands import Play
from shosa.errors import BadValueError
from shosa.locomotion.playback import Playback
from shosa.verbs import state

if TYPE_CHECKING:
    from shosa.simulation import Simulation

LOOK_AGAIN = 1 / 30  # s, while a clip waits for gestures to end


@dataclass
class Preview:
    """The clip that one agent is playing, if any, and what is queued with it."""

    name: str = ""
    action: int = 0
    began: float = 0.0
    ends: float = 0.0
    holds: bool = False
    waiting: list[tuple[Play, int]] = field(default_factory=list)
    due: float = math.inf  # when `wake` is next needed


class Previews:
    def __init__(self, simulation: "Simulation") -> None:
        self.by_name: dict[str, Preview] = {}  # of the agents that have one
        self._simulation = simulation

    @property
    def due(self) -> float:
        if not self.by_name:
            return math.inf
        return min(preview.due for preview in self.by_name.values())

    def start(self, member: Member, command: Play, action: int) -> None:
        simulation = self._simulation
        simulation.order(member, state.STOP)
        simulation.walks.end(member, "interrupted", simulation.time)
        simulation.postures.forget(member)
        clip, skeleton, time = (
            simulation.cast.clips[command.verb],
            member.character.skeleton,
            simulation.time,
        )
        ground = simulation.cast.sources.ground
        ends = simulation.cast.carry(
            member, lambda at: Playback(clip, skeleton, member.row, at, time, ground), time
        ).ends
        preview = self.by_name.setdefault(member.name, Preview())
        preview.name, preview.action, preview.holds = command.verb, action, command.hold
        preview.began, preview.ends, preview.due = simulation.time, ends, ends
        simulation.walks.mingle()
        simulation.tell("started", member, command.verb, action)

    def queue(self, member: Member, command: Play, action: int) -> None:
        preview = self.by_name.setdefault(member.name, Preview())
        if len(preview.waiting) >= state.MOST_QUEUED:
            raise BadValueError(f"{member.name} has {state.MOST_QUEUED} gestures queued already")
        preview.waiting.append((command, action))
        preview.due = max(preview.ends if preview.name else 0.0, self._simulation.time)

    def cut(self, member: Member) -> None:
        """Break off the clip, drop what waits, and give the body back to its walker."""
        if preview := self.by_name.pop(member.name, None):
            self._end(member, preview, "interrupted")
            for command, action in preview.waiting:
                self._simulation.tell("interrupted", member, command.verb, action)

    def wake(self) -> None:
        """End the clips that are due, and start what waited for them."""
        simulation = self._simulation
        for name, preview in list(self.by_name.items()):
            if preview.due > simulation.time:
                continue
            member, preview.due = simulation.cast.members[name], math.inf
            if preview.name and preview.holds and not preview.waiting:
                self._hold(member)
                continue
            self._end(member, preview, "finished")
            while preview.waiting and not preview.name and preview.due == math.inf:
                if preview.waiting[0][0].verb not in simulation.cast.clips:
                    simulation.gesture(member, *preview.waiting.pop(0))
                elif simulation.cast.gesture_layer.busy(member.row):
                    preview.due = simulation.time + LOOK_AGAIN
                else:
                    self.start(member, *preview.waiting.pop(0))
            if not preview.name and not preview.waiting:
                del self.by_name[name]

    def _hold(self, member: Member) -> None:
        """Come to rest on the last frame, at whatever speed it was reached."""
        cast = self._simulation.cast
        playback = cast.sources.others[member.row]
        assert isinstance(playback, Playback)
        with cast.sources.changing_source(member.row, member.walker, self._simulation.time):
            playback.stop()

    def _end(self, member: Member, preview: Preview, kind: str) -> None:
        if preview.name:
            self._simulation.cast.return_to_walker(member, self._simulation.time)
            self._simulation.tell(kind, member, preview.name, preview.action)
            preview.name = ""
