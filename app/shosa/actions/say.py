"""Speaks: words on time, the motion that goes with them, and being cut off."""

from typing import NamedTuple

from shosa.actions import accompaniment, attention
from shosa.actions.body import Action, Body
from shosa.actions.events import INTERRUPTED, SPEECH, Event
from shosa.anim.additive import mixing, spline
from shosa.anim.parts import Part
from shosa.speech import prosody, words
from shosa.speech.utterance import Utterance, Word

MOUTH_SHUTS, HEAD_SETTLES = 0.09, 0.45  # s after an interruption
LISTENERS_STAY = 1.0  # s after the last word
WORD, BEAT, NOD, END = range(4)

_MOUTH, _HEAD = mixing("mouth", "spread"), mixing("bend", "turn", "tilt", "brows")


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
        self._cues: list[tuple[float, int, float]] = []  # the next one last
        self._tracks: list[tuple[int, float]] = []  # their ids, and how soon each can end
        self._groups: list[tuple[Word, ...]] = []  # of words that are shown together

    def begin(self, body: Body) -> None:
        if self.utterance:
            self.speak(body, self.utterance)

    def speak(self, body: Body, timing: Utterance) -> None:
        now, rhythm = body.time, prosody.rhythm_of(self.text, timing)
        shown = () if timing.rhythm else timing.words  # none, where they are withheld
        self.utterance, self.start, self._groups = timing, now, words.subtitles(self.text, shown)
        curves = [
            (spline(now, prosody.MOUTH_STEP, prosody.mouth_track(timing), _MOUTH), MOUTH_SHUTS)
        ]
        cues = [(word.start, WORD, float(index)) for index, word in enumerate(shown)]
        cues += [(time - accompaniment.NOD_LEAD, NOD, 0) for time in prosody.nods(rhythm)]
        if self._beats:
            head = prosody.head_track(rhythm, timing.seconds, accompaniment.seed_of(body, self.id))
            curves.append((spline(now, prosody.HEAD_STEP, head, _HEAD), HEAD_SETTLES))
            cues += [(start, BEAT, now + at) for start, at in accompaniment.beats(rhythm)]
        cues.append((timing.seconds, END, 0))
        self._tracks = [(body.cast.additive_tracks.add(body.row, c), fade) for c, fade in curves]
        self._cues = sorted(((now + time, cue, value) for time, cue, value in cues), reverse=True)
        body.announce(self)
        if not (audience := body.find(Audience)):
            body.start(audience := Audience())
        audience.gather(body)
        body.wake_at(self, self._cues[-1][0])

    def wake(self, body: Body) -> None:
        assert self.utterance
        _, cue, value = self._cues.pop()
        if cue == END:
            body.end(self)
            return
        body.wake_at(self, self._cues[-1][0])
        if cue == WORD:
            word = self.utterance.words[int(value)]
            letters = self.text[word.first : word.last]
            body.clock.events.append(Event("word", body.time, body.name, letters, self.id))
        elif cue == BEAT:
            accompaniment.beat(body, value)
        elif audience := body.find(Audience):
            for listener in audience.listeners(body):
                if listener.is_free(Part.VOICE):
                    accompaniment.nod(listener)

    def release(self, body: Body, taken: Part) -> None:
        for track, seconds in self._tracks if self._cues else ():
            body.cast.additive_tracks.fade(track, body.time, seconds)
        if audience := body.find(Audience):
            body.wake_at(audience, body.time + LISTENERS_STAY)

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


class Audience(Action):
    """Keeps a speaker's listeners looking at it, until a moment after its last speech."""

    silent = outlasts_stop = True

    def __init__(self) -> None:
        self._names: list[str] = []

    def gather(self, body: Body) -> None:
        gathered = [*self.listeners(body), *attention.gather_listeners(body)]
        self._names = list(dict.fromkeys(each.name for each in gathered))
        body.wake_at(self, float("inf"))

    def listeners(self, body: Body) -> list[Body]:
        present = filter(None, map(body.everyone.get, self._names))
        return [each for each in present if each.interests.speaker == body.name]

    def wake(self, body: Body) -> None:
        body.end(self)

    def release(self, body: Body, taken: Part) -> None:
        for listener in self.listeners(body):
            attention.dismiss(listener)
