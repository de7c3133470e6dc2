"""Brings a voice to the speech that waits for one. What it brings enters as a command."""

import itertools
from collections.abc import Iterator
from concurrent.futures import Future
from typing import TYPE_CHECKING

from shosa.stage import commands
from shosa.stage.director import Director
from shosa.stage.talk import MOST_SPOKEN

if TYPE_CHECKING:
    from shosa.scripts.studio import Result, Studio


class Dubbing:
    """With no `studio`, as on a branch of a voiced recording, timings are guessed at once."""

    def __init__(self, studio: "Studio | None" = None, *, waits: bool = False) -> None:
        self.studio, self._waits = studio, waits
        self._order: tuple[str, str, Future[Result]] | None = None

    def holds_up(self, director: Director) -> bool:
        """Whether someone would be speaking, if their voice were ready."""
        return bool(self._order) and any(
            line not in director.talk.spoken for line in _urgent(director)
        )

    def delivery(self, director: Director) -> commands.Deliver | None:
        """The next that is ready. Meanwhile it has the next line spoken."""
        if self._order is None and (line := self._next_line(director)):
            if self.studio is None or line[1] in director.talk.withheld:
                return commands.Deliver(*line)
            agent, text = line
            character = director.cast.members[agent].character.name
            self._order = agent, text, self.studio.order(agent, character, text)
        if self._order is None or not (self._waits or self._order[2].done()):
            return None
        (agent, text, future), self._order = self._order, None
        if isinstance(result := future.result(), str):
            return commands.Deliver(agent, text, problem=result)
        return commands.Deliver(agent, text, result)

    def _next_line(self, director: Director) -> tuple[str, str] | None:
        talk, realizer = director.talk, director.realizer
        if not (talk.speaking or realizer.runs or realizer.host):
            return None
        lines = _urgent(director)
        if self.studio and not self._waits:
            ahead = itertools.islice(realizer.lines(urgent=False), MOST_SPOKEN // 2)
            lines = itertools.chain(lines, ahead)
        return next((line for line in lines if line not in talk.spoken), None)


def _urgent(director: Director) -> Iterator[tuple[str, str]]:
    speaking = director.talk.speaking.items()
    yield from ((name, speech.text) for name, speech in speaking if not speech.utterance)
    yield from director.realizer.lines(urgent=True)
