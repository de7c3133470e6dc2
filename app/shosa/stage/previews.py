"""Plays whole-body clips. A clip owns every part, so anything else that is asked cuts it off."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from shosa.errors import BadValueError
from shosa.stage.cast import Member
from shosa.stage.commands import Play
from shosa.verbs import state
from shosa.walkers.playback import Playback

if TYPE_CHECKING:
    from shosa.stage.director import Director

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
    def __init__(self, director: "Director") -> None:
        self.by_name: dict[str, Preview] = {}  # of the agents that have one
        self._director = director

    @property
    def due(self) -> float:
        if not self.by_name:
            return math.inf
        return min(preview.due for preview in self.by_name.values())

    def start(self, member: Member, command: Play, action: int) -> None:
        director = self._director
        director.order(member, state.STOP)
        director.walks.end(member, "interrupted", director.time)
        director.postures.forget(member)
        clip, skeleton, time = (
            director.cast.clips[command.verb],
            member.character.skeleton,
            director.time,
        )
        ground = director.cast.carriers.ground
        ends = director.cast.carry(
            member, lambda at: Playback(clip, skeleton, member.row, at, time, ground), time
        ).ends
        preview = self.by_name.setdefault(member.name, Preview())
        preview.name, preview.action, preview.holds = command.verb, action, command.hold
        preview.began, preview.ends, preview.due = director.time, ends, ends
        director.walks.mingle()
        director.tell("started", member, command.verb, action)

    def queue(self, member: Member, command: Play, action: int) -> None:
        preview = self.by_name.setdefault(member.name, Preview())
        if len(preview.waiting) >= state.MOST_QUEUED:
            raise BadValueError(f"{member.name} has {state.MOST_QUEUED} gestures queued already")
        preview.waiting.append((command, action))
        preview.due = max(preview.ends if preview.name else 0.0, self._director.time)

    def cut(self, member: Member) -> None:
        """Break off the clip, drop what waits, and give the body back to its walker."""
        if preview := self.by_name.pop(member.name, None):
            self._end(member, preview, "interrupted")
            for command, action in preview.waiting:
                self._director.tell("interrupted", member, command.verb, action)

    def wake(self) -> None:
        """End the clips that are due, and start what waited for them."""
        director = self._director
        for name, preview in list(self.by_name.items()):
            if preview.due > director.time:
                continue
            member, preview.due = director.cast.members[name], math.inf
            if preview.name and preview.holds and not preview.waiting:
                self._hold(member)
                continue
            self._end(member, preview, "finished")
            while preview.waiting and not preview.name and preview.due == math.inf:
                if preview.waiting[0][0].verb not in director.cast.clips:
                    director.gesture(member, *preview.waiting.pop(0))
                elif director.cast.troupe.busy(member.row):
                    preview.due = director.time + LOOK_AGAIN
                else:
                    self.start(member, *preview.waiting.pop(0))
            if not preview.name and not preview.waiting:
                del self.by_name[name]

    def _hold(self, member: Member) -> None:
        """Come to rest on the last frame, at whatever speed it was reached."""
        cast = self._director.cast
        playback = cast.carriers.others[member.row]
        assert isinstance(playback, Playback)
        with cast.carriers.handing_over(member.row, member.walker, self._director.time):
            playback.stop()

    def _end(self, member: Member, preview: Preview, kind: str) -> None:
        if preview.name:
            self._director.cast.return_to_walker(member, self._director.time)
            self._director.tell(kind, member, preview.name, preview.action)
            preview.name = ""
