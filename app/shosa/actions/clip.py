"""Plays a whole-body clip, from where the agent stands."""

from shosa.actions.body import Action, Body
from shosa.anim.parts import WHOLE_BODY, Part
from shosa.locomotion.playback import Playback


class PlayClip(Action):
    """With `hold` it stays on its last frame."""

    claims = WHOLE_BODY

    def __init__(self, name: str, *, hold: bool = False) -> None:
        self.name, self._hold = name, hold
        self._began = self._ends = 0.0

    def begin(self, body: Body) -> None:
        cast, skeleton = body.cast, body.member.character.skeleton
        clip, self._began = cast.clips[self.name], body.time
        self._playback = cast.carry(
            body.member, lambda at: Playback(clip, skeleton, body.row, at, body.time, cast.ground)
        )
        self._ends = self._playback.ends
        body.wake_at(self, self._ends)

    def wake(self, body: Body) -> None:
        if not self._hold or any(each.waits_for(self) for each in body.queue[:1]):
            body.end(self)
            return
        with body.cast.sources.changing_source(body.row):
            self._playback.stop()  # at whatever speed it reached its last frame

    def release(self, body: Body, taken: Part) -> None:
        body.cast.return_to_walker(body.member)

    def make_way(self, body: Body) -> bool:
        return body.time >= self._ends

    def progress(self, body: Body) -> float:
        """The share of it that has been played."""
        return min((body.time - self._began) / max(self._ends - self._began, 1e-9), 1.0)
