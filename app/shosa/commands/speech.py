"""Speech and scripts."""

from shosa import values
from shosa.commands.base import Tagged
from shosa.errors import BadValueError
from shosa.speech.utterance import Utterance
from shosa.speech.words import speakable


class Say(Tagged):
    agent: str
    text: str
    beats: bool = True  # whether the hands and head go along

    def __post_init__(self) -> None:
        self.text, self.beats = speakable(self.text), values.flag("beats", self.beats)


class SetListening(Tagged):
    agent: str
    listening: bool

    def __post_init__(self) -> None:
        self.listening = values.flag("listening", self.listening)


class Perform(Tagged):
    bml: str
    agent: str | None = None  # for blocks that name none; by default the first

    def __post_init__(self) -> None:
        if not isinstance(self.bml, str):
            raise BadValueError(f"bml must be the text of a script, not {self.bml!r:.60}")


class PerformOverlapping(Perform):
    """A `perform` in a recording of format 1, where a merged block cut off earlier ones."""


class Ask(Tagged):
    topic: str


class UseVoices(Tagged):
    """While it is on, speech waits for a `Deliver`."""

    on: bool = True


class Withhold(Tagged):
    """Gives the timing of a text that stands in for words that a recording leaves out."""

    text: str
    timing: Utterance

    def __post_init__(self) -> None:
        self.timing.check(speakable(self.text))


class Deliver(Tagged):
    """How a voice has spoken a text. With no `timing`, that is guessed from the spelling."""

    agent: str
    text: str
    timing: Utterance | None = None
    problem: str = ""  # why there is none

    def __post_init__(self) -> None:
        self.text = speakable(self.text)
        if self.timing:
            self.timing.check(self.text)
