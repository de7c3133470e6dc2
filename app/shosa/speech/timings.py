"""Where a stage gets the timing of a text: from its spelling, or from a voice."""

from dataclasses import dataclass, field

from shosa.speech import spelling
from shosa.speech.utterance import Utterance

MOST_SPOKEN = 256  # voiced utterances that are kept to be said, or said again


@dataclass
class Timings:
    voiced: bool = False  # whether speech waits for a voice's timing
    spoken: dict[tuple[str, str], Utterance] = field(default_factory=dict)  # by agent and text
    withheld: dict[str, Utterance] = field(default_factory=dict)  # by the stand-in for the words

    def of(self, agent: str, text: str) -> Utterance | None:
        """None, while a voice has yet to speak it."""
        return self.spoken.get((agent, text)) if self.voiced else self.guess(text)

    def guess(self, text: str) -> Utterance:
        return self.withheld.get(text) or spelling.guess(text)

    def deliver(self, agent: str, text: str, timing: Utterance | None) -> None:
        self.spoken.pop((agent, text), None)
        self.spoken[agent, text] = timing or self.guess(text)
        if len(self.spoken) > MOST_SPOKEN:
            del self.spoken[next(iter(self.spoken))]

    def forget(self, agent: str) -> None:
        self.spoken = {key: each for key, each in self.spoken.items() if key[0] != agent}
