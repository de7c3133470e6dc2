"""Where a stage gets the timing of a text: from its spelling, or from a voice."""

from dataclasses import dataclass, field
from typing import NamedTuple

from shosa.speech import spelling
from shosa.speech.utterance import Utterance

MOST_SPOKEN = 256  # voiced utterances that are kept to be said, or said again


class Wish(NamedTuple):
    """A line for a voice to speak."""

    agent: str
    text: str
    voice: str = ""  # or else the agent's own


@dataclass
class Timings:
    voiced: bool = False  # whether speech waits for a voice's timing
    spoken: dict[Wish, Utterance] = field(default_factory=dict)
    withheld: dict[str, Utterance] = field(default_factory=dict)  # by the stand-in for the words

    def of(self, agent: str, text: str, voice: str = "") -> Utterance | None:
        """None, while a voice has yet to speak it."""
        return self.spoken.get(Wish(agent, text, voice)) if self.voiced else self.guess(text)

    def guess(self, text: str) -> Utterance:
        return self.withheld.get(text) or spelling.guess(text)

    def deliver(self, wish: Wish, timing: Utterance | None) -> None:
        self.spoken.pop(wish, None)
        self.spoken[wish] = timing or self.guess(wish.text)
        if len(self.spoken) > MOST_SPOKEN:
            del self.spoken[next(iter(self.spoken))]

    def forget(self, agent: str) -> None:
        self.spoken = {key: each for key, each in self.spoken.items() if key.agent != agent}
