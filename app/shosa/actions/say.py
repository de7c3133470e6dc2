"""Speaks: words on time, the motion that goes with them, and being cut off."""

from typing import NamedTuple

from shosa.actions.body import Action, Body
from shosa.actions.events import INTERRUPTED, SPEECH, Event
from shosa.actions.listening import Audience
from shosa.actions.talk import Talk, luck_of
from shosa.anim.additive import spoken
from shosa.anim.parts import Part
from shosa.speech import prosody, words
from shosa.speech.rhythm import clauses_of, rhythm_of
from shosa.speech.utterance import Utterance, Word

MOUTH_SHUTS = 0.09  # s after an interruption


class Subtitle(NamedTuple):
    agent: str
    text: str
    said: int  # how many of its characters, with the word under way


class Say(Action):
    """With no `utterance`, it is silent until a voice's is given to `speak`."""

    name, claims, starts_late = SPEECH, Part.VOICE, True

    def __init__(self, text: str, beats: bool, utterance: Utterance | None) -> None:
        self.text, self.utterance, self.start = text, utterance, 0.0
        self._beats = beats
        self._to_come: list[Word] = []  # the next one last
        self._mouth = 0  # the id of its track, until it has been played out
        self._groups: list[tuple[Word, ...]] = []  # of words that are shown together

    def begin(self, body: Body) -> None:
        if self.utterance:
            self.speak(body, self.utterance)

    def speak(self, body: Body, timing: Utterance) -> None:
        shown = () if timing.rhythm else timing.words  # none, where they are withheld
        self.utterance, self.start, self._to_come = timing, body.time, list(shown[::-1])
        self._groups = words.subtitles(self.text, shown)
        mouth = spoken(self.start, prosody.MOUTH_STEP, prosody.mouth_track(timing.phones))
        self._mouth = body.cast.additive_tracks.add(body.row, mouth)
        body.announce(self)
        clauses = clauses_of(rhythm_of(self.text, timing), self.start)
        if not (audience := body.find(Audience)):
            body.start(audience := Audience())
        audience.gather(body)
        audience.hear(body, clauses)
        if self._beats:
            body.start(talk := Talk(luck_of(body, self.id)), parent=self)
            talk.add(body, clauses)
        self._set_timer(body, timing)

    def wake(self, body: Body) -> None:
        assert self.utterance
        if not self._to_come:
            self._mouth = 0
            body.end(self)
            return
        word = self._to_come.pop()
        letters = self.text[word.first : word.last]
        body.clock.events.append(Event("word", body.time, body.name, letters, self.id))
        self._set_timer(body, self.utterance)

    def _set_timer(self, body: Body, timing: Utterance) -> None:
        due = self._to_come[-1].start if self._to_come else timing.seconds
        body.wake_at(self, self.start + due)

    def release(self, body: Body, taken: Part) -> None:
        if self._mouth:
            body.cast.additive_tracks.fade(self._mouth, body.time, MOUTH_SHUTS)
        if audience := body.find(Audience):
            audience.dismiss(body)

    def has_succeeded(self, body: Body) -> bool:
        return self.utterance is not None and body.time - self.start >= self.utterance.words[-1].end

    def message(self, body: Body, kind: str) -> str:
        """The text, or as much of it as had been said."""
        if kind != INTERRUPTED:
            return self.text
        return self.text[: self.utterance.said_by(body.time - self.start)] if self.utterance else ""

    def subtitle(self, body: Body) -> Subtitle | None:
        if not self._groups:
            return None
        seconds = body.time - self.start
        group = [self._groups[0], *(each for each in self._groups if each[0].start <= seconds)][-1]
        first = group[0].first
        said = max((word.last for word in group if word.start <= seconds), default=first)
        letters = self.text[first : group[-1].last]
        text = "".join(" " if each.isspace() and each != "\u3000" else each for each in letters)
        return Subtitle(body.name, text, said - first)
