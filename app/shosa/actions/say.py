"""Who is saying what: words on time, the motion that goes with them, and being cut off."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from shosa.actions import accompaniment
from shosa.actions.events import SPEECH
from shosa.anim.additive import AdditiveTrack, Spline, mixing
from shosa.cast.cast import Member
from shosa.speech import prosody, spelling, words
from shosa.speech.utterance import Utterance, Word

if TYPE_CHECKING:
    from shosa.simulation import Simulation

MOUTH_SHUTS, HEAD_SETTLES = 0.09, 0.45  # s after an interruption
LISTENERS_STAY = 1.0  # s after the last word
MOST_SPOKEN = 256  # voiced utterances that are kept to be said, or said again
WORD, BEAT, NOD, END = range(4)

_MOUTH, _HEAD = mixing("mouth", "spread"), mixing("bend", "turn", "tilt", "brows")


class Subtitle(NamedTuple):
    agent: str
    text: str
    said: int  # how many of its characters, with the word under way


@dataclass(eq=False)
class Speech:
    action: int
    text: str
    beats: bool
    utterance: Utterance | None = None  # None while it waits for its voice
    start: float = 0.0
    cut_off: bool = False
    cues: list[tuple[float, int, float]] = field(default_factory=list)  # the next one last
    additive_tracks: list[tuple[AdditiveTrack, float]] = field(
        default_factory=list
    )  # and how soon each can end
    groups: list[tuple[Word, ...]] = field(default_factory=list)


class Talk:
    def __init__(self, simulation: "Simulation") -> None:
        self.speaking: dict[str, Speech] = {}
        self.voiced = False  # whether speech waits for a voice's timing
        self.spoken: dict[tuple[str, str], Utterance] = {}  # by agent and text
        self.withheld: dict[str, Utterance] = {}  # by the text that stands in for the words
        self.due = math.inf
        self._simulation = simulation
        self._fell_silent: dict[str, float] = {}  # when each one's listeners look away

    def timing(self, agent: str, text: str) -> Utterance | None:
        return self.spoken.get((agent, text)) if self.voiced else self.guess(text)

    def guess(self, text: str) -> Utterance:
        """The timing that a text has with no voice."""
        return self.withheld.get(text) or spelling.guess(text)

    def say(
        self, member: Member, text: str, beats: bool, action: int, timing: Utterance | None = None
    ) -> Speech:
        self.cut(member)
        speech = self.speaking[member.name] = Speech(action, text, beats)
        if timing := timing or self.timing(member.name, text):
            self._begin(member, speech, timing)
        return speech

    def deliver(self, agent: str, text: str, timing: Utterance | None) -> None:
        self.spoken[agent, text] = timing or self.guess(text)
        self.go_on()
        if len(self.spoken) > MOST_SPOKEN:
            del self.spoken[next(iter(self.spoken))]

    def go_on(self) -> None:
        """Begin the speech that need wait no longer."""
        for name, speech in self.speaking.items():
            if speech.utterance is None and (timing := self.timing(name, speech.text)):
                self._begin(self._simulation.cast.members[name], speech, timing)

    def cut(self, member: Member) -> None:
        if (speech := self.speaking.get(member.name)) is None:
            return
        now, timing = self._simulation.time, speech.utterance
        said = timing.said_by(now - speech.start) if timing else 0
        speech.cut_off = timing is None or said < timing.words[-1].last
        for additive, seconds in speech.additive_tracks:
            additive.fade(now, seconds)
        self._end(member, speech, speech.text[:said] if speech.cut_off else speech.text)

    def forget(self, member: Member) -> None:
        self._fell_silent.pop(member.name, None)
        self.spoken = {key: each for key, each in self.spoken.items() if key[0] != member.name}

    def wake(self) -> None:
        simulation = self._simulation
        if self.due > simulation.time:
            return
        for name, speech in list(self.speaking.items()):
            while speech.cues and speech.cues[-1][0] <= simulation.time:
                self._follow(simulation.cast.members[name], speech, *speech.cues.pop()[1:])
        for name, time in list(self._fell_silent.items()):
            if time <= simulation.time:
                del self._fell_silent[name]
                simulation.attention.dismiss(name)
        self._plan()

    def subtitles(self) -> list[Subtitle]:
        shown = []
        for name, speech in self.speaking.items():
            seconds = self._simulation.time - speech.start
            begun = [group for group in speech.groups[1:] if group[0].start <= seconds]
            for group in begun[-1:] or speech.groups[:1]:
                first = group[0].first
                said = max((word.last for word in group if word.start <= seconds), default=first)
                text = "".join(
                    " " if each.isspace() and each != "\u3000" else each
                    for each in speech.text[first : group[-1].last]
                )
                shown.append(Subtitle(name, text, said - first))
        return shown

    def _begin(self, member: Member, speech: Speech, timing: Utterance) -> None:
        simulation, text, now = self._simulation, speech.text, self._simulation.time
        speech.utterance, speech.start = timing, now
        rhythm, shown = prosody.rhythm_of(text, timing), () if timing.rhythm else timing.words
        speech.groups = words.subtitles(text, shown)
        tracks = [
            (Spline(now, prosody.MOUTH_STEP, prosody.mouth_track(timing), _MOUTH), MOUTH_SHUTS)
        ]
        cues = [(word.start, WORD, float(index)) for index, word in enumerate(shown)]
        cues += [(time - accompaniment.NOD_LEAD, NOD, 0) for time in prosody.nods(rhythm)]
        if speech.beats:
            seed = accompaniment.seed_of(simulation, member, speech.action)
            head = prosody.head_track(rhythm, timing.seconds, seed)
            tracks.append((Spline(now, prosody.HEAD_STEP, head, _HEAD), HEAD_SETTLES))
            cues += [(start, BEAT, now + at) for start, at in accompaniment.beats(rhythm)]
        speech.additive_tracks = [
            (simulation.cast.additive_tracks.add(member.row, t), fade) for t, fade in tracks
        ]
        cues.append((timing.seconds, END, 0))
        speech.cues = sorted(((now + time, *rest) for time, *rest in cues), reverse=True)  # type: ignore[misc]
        self._fell_silent.pop(member.name, None)
        simulation.tell("started", member, SPEECH, speech.action, text)
        simulation.attention.gather(member)
        self._plan()

    def _follow(self, member: Member, speech: Speech, cue: int, value: float) -> None:
        simulation = self._simulation
        assert speech.utterance
        if cue == WORD:
            word = speech.utterance.words[int(value)]
            simulation.tell("word", member, speech.text[word.first : word.last], speech.action)
        elif cue == BEAT:
            accompaniment.beat(simulation, member, value)
        elif cue == NOD:
            for listener in simulation.attention.listeners(member.name):
                if listener.name not in self.speaking:
                    accompaniment.nod(simulation, listener)
        else:
            self._end(member, speech, speech.text)

    def _end(self, member: Member, speech: Speech, said: str) -> None:
        del self.speaking[member.name]
        speech.cues = []
        self._fell_silent[member.name] = self._simulation.time + LISTENERS_STAY
        kind = "interrupted" if speech.cut_off else "finished"
        self._simulation.tell(kind, member, SPEECH, speech.action, said)
        self._plan()

    def _plan(self) -> None:
        times = (speech.cues[-1][0] for speech in self.speaking.values() if speech.cues)
        self.due = min((*times, *self._fell_silent.values()), default=math.inf)
