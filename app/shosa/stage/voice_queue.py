"""Brings a voice to the speech that waits for one. What it brings enters as a command."""

import itertools
from collections.abc import Iterator
from concurrent.futures import Future
from typing import TYPE_CHECKING

from shosa import commands
from shosa.simulation import Simulation
from shosa.speech.timings import MOST_SPOKEN

if TYPE_CHECKING:
    from shosa.speech.worker import Result, SpeechWorker


class VoiceQueue:
    """With no worker, as on a branch of a voiced recording, timings are guessed at once."""

    def __init__(self, speech_worker: "SpeechWorker | None" = None, *, waits: bool = False) -> None:
        self.speech_worker, self._waits = speech_worker, waits
        self._order: tuple[str, str, Future[Result]] | None = None

    def holds_up(self, simulation: Simulation) -> bool:
        """Whether someone would be speaking, if their voice were ready."""
        return bool(self._order) and any(
            line not in simulation.timings.spoken for line in _urgent(simulation)
        )

    def delivery(self, simulation: Simulation) -> commands.Deliver | None:
        """The next that is ready. Meanwhile it has the next line spoken."""
        if self._order is None and (line := self._next_line(simulation)):
            if self.speech_worker is None or line[1] in simulation.timings.withheld:
                return commands.Deliver(*line)
            agent, text = line
            character = simulation.cast.members[agent].character.name
            self._order = agent, text, self.speech_worker.order(agent, character, text)
        if self._order is None or not (self._waits or self._order[2].done()):
            return None
        (agent, text, future), self._order = self._order, None
        if isinstance(result := future.result(), str):
            return commands.Deliver(agent, text, problem=result)
        return commands.Deliver(agent, text, result)

    def _next_line(self, simulation: Simulation) -> tuple[str, str] | None:
        realizer, lines = simulation.realizer, _urgent(simulation)
        if self.speech_worker and not self._waits:
            ahead = itertools.islice(realizer.lines(urgent=False), MOST_SPOKEN // 2)
            lines = itertools.chain(lines, ahead)
        return next((line for line in lines if line not in simulation.timings.spoken), None)


def _urgent(simulation: Simulation) -> Iterator[tuple[str, str]]:
    yield from ((body.name, say.text) for body, say in simulation.speeches() if not say.utterance)
    yield from simulation.realizer.lines(urgent=True)
