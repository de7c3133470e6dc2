"""Speech and scripts."""

import msgspec

from shosa import values, vocabulary
from shosa.actions import attention, say
from shosa.actions.attitude import set_attitude
from shosa.actions.body import Body, Policy
from shosa.commands.base import AgentCommand, StageCommand
from shosa.errors import BadValueError
from shosa.simulation import Simulation
from shosa.speech.bearing import ATTITUDES
from shosa.speech.lines import Line
from shosa.speech.timings import Wish
from shosa.speech.utterance import Utterance
from shosa.speech.words import speakable


class Say(AgentCommand, omit_defaults=True):
    """Starts a speech. A `text` is short for one line. Unless it `ends`, `SayMore` goes on."""

    text: str = ""
    beats: bool = True  # whether the hands and head go along
    queue: bool = False
    voice: str = ""  # or else the agent's own
    lines: tuple[Line, ...] = ()
    ends: bool = True

    is_aside = True

    def __post_init__(self) -> None:
        self.beats, self.queue = values.flag("beats", self.beats), values.flag("queue", self.queue)
        if self.text:
            self.text, self.lines = "", (Line(self.text), *self.lines)
        for line in self.lines:
            line.check()

    def direct(self, body: Body, simulation: Simulation) -> int:
        speech = say.Say(simulation.timings, beats=self.beats, voice=self.voice)
        speech.add(body, self.lines, ends=self.ends)
        return body.start(speech, Policy.QUEUE if self.queue else Policy.INTERRUPT)


class SayMore(AgentCommand, omit_defaults=True):
    """Adds to a speech, unless that is over."""

    action: int
    lines: tuple[Line, ...] = ()
    ends: bool = False

    is_aside = True

    def __post_init__(self) -> None:
        for line in self.lines:
            line.check()

    def direct(self, body: Body, simulation: Simulation) -> None:
        for speech in say.speeches_of(body):
            if speech.id == self.action and speech.is_open:
                speech.add(body, self.lines, ends=self.ends)


class SetListening(AgentCommand):
    listening: bool

    is_aside = True

    def __post_init__(self) -> None:
        self.listening = values.flag("listening", self.listening)

    def direct(self, body: Body, simulation: Simulation) -> None:
        attention.set_listening(body, self.listening)


class SetAttitude(AgentCommand):
    attitude: str

    is_aside = True

    def __post_init__(self) -> None:
        self.attitude = vocabulary.choice("attitude", self.attitude, ATTITUDES)

    def direct(self, body: Body, simulation: Simulation) -> None:
        set_attitude(body, self.attitude)


class Perform(StageCommand, omit_defaults=True):
    bml: str
    agent: str | None = None  # for blocks that name none; by default the first
    sounds: dict[int, Utterance | str] = msgspec.field(default_factory=dict)  # of its speeches

    def __post_init__(self) -> None:
        if not isinstance(self.bml, str):
            raise BadValueError(f"bml must be the text of a script, not {self.bml!r:.60}")

    def carry_out(self, simulation: Simulation) -> int:
        return simulation.realizer.perform(self.bml, self.agent, self.sounds)


class PerformOverlapping(Perform):
    """A `perform` in a recording of format 1, where a merged block cut off earlier ones."""

    def carry_out(self, simulation: Simulation) -> int:
        return simulation.realizer.perform(self.bml, self.agent, takes_turns=False)


class Ask(StageCommand):
    topic: str

    def carry_out(self, simulation: Simulation) -> int:
        return simulation.realizer.ask(self.topic)


class UseVoices(StageCommand):
    """While it is on, speech waits for a `Deliver`."""

    on: bool = True

    def carry_out(self, simulation: Simulation) -> None:
        simulation.timings.voiced, simulation.timings.spoken = self.on, {}
        _speak_what_waits(simulation)


class Withhold(StageCommand):
    """Gives the timing of a text that stands in for words that a recording leaves out."""

    text: str
    timing: Utterance

    def __post_init__(self) -> None:
        self.timing.check(speakable(self.text))

    def carry_out(self, simulation: Simulation) -> None:
        simulation.timings.withheld[self.text] = self.timing


class Deliver(StageCommand):
    """How a voice has spoken a text. With no `timing`, that is guessed from the spelling."""

    agent: str
    text: str
    timing: Utterance | None = None
    problem: str = ""  # why there is none, or why some words are silent
    voice: str = ""  # that was asked for

    def __post_init__(self) -> None:
        self.text = speakable(self.text)
        if self.timing:
            self.timing.check(self.text)

    def carry_out(self, simulation: Simulation) -> None:
        if self.problem:
            simulation.clock.warn("voice", self.problem)
        simulation.timings.deliver(Wish(self.agent, self.text, self.voice), self.timing)
        _speak_what_waits(simulation)


def _speak_what_waits(simulation: Simulation) -> None:
    for body in simulation.bodies.values():
        for speech in (each for each in say.speeches_of(body) if each.unvoiced):
            speech.go_on(body)
    simulation.realizer.go_on()
