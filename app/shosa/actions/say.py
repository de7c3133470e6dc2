"""Speaks a series of lines: words on time, the motion that goes with them, and being cut off."""

import bisect
import heapq
import math
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from shosa.actions import cues
from shosa.actions.attitude import Thinking
from shosa.actions.body import Action, Body
from shosa.actions.events import INTERRUPTED, SPEECH, STARTED, Event
from shosa.actions.listening import Audience
from shosa.actions.talk import FORESIGHT, Talk, luck_of
from shosa.anim.additive import spoken
from shosa.anim.parts import Part
from shosa.speech import prosody, words
from shosa.speech.accents import ClauseBuffer
from shosa.speech.lines import Line, Piece, length_of
from shosa.speech.rhythm import Clause, clauses_of, rhythm_of
from shosa.speech.timings import Timings
from shosa.speech.utterance import Utterance, Word

MOUTH_SHUTS = 0.09  # s after an interruption
BUFFERING = 0.15  # s from a stream's first sound to its start, in which more can come
MOUTH_AHEAD = 0.3  # s before a piece at which its mouth's track is laid
START, MOUTH, CUE, WORD = range(4)  # what is on a speech's agenda


class Subtitle(NamedTuple):
    agent: str
    text: str
    said: int  # how many of its characters, with the word under way


class _Entry(NamedTuple):
    line: Line
    first: int  # its place in the speech's text
    came: float  # on the stage's clock


class Say(Action):
    """Takes lines until it is closed. Each is said as soon as it has a timing, and its turn."""

    name, claims, starts_late = SPEECH, Part.VOICE, True

    def __init__(self, timings: Timings, *, beats: bool, voice: str = "") -> None:
        self.text, self.voice, self.is_open = "", voice, True
        self.pieces: list[Piece] = []
        self.sound_given = 0.0  # s of the caller's own
        self._timings, self._beats = timings, beats
        self._waiting: deque[_Entry] = deque()  # for a voice
        self._timed: list[tuple[_Entry, Utterance | None]] = []  # that wait for the speech's turn
        self._has_turn = self._has_started = False
        self._next = -math.inf  # when a line that has come by then will start
        self._starved: list[tuple[float, float]] = []  # from when to when
        self._agenda: list[tuple[float, int, int]] = []  # a heap of when, what, and its index
        self._mouths: list[tuple[int, float]] = []  # the ids of its tracks, and when each ends
        self._words: list[Word] = []  # in the whole text, and on the stage's clock
        self._groups: list[tuple[Word, ...]] = []  # of words that are shown together
        self._cues: list[str] = []
        self._clauses: list[Clause] = []  # that wait for the start
        self._accents = ClauseBuffer()
        self._talk: Talk | None = None

    @property
    def start(self) -> float:
        return self.pieces[0].start if self.pieces else math.inf

    @property
    def unvoiced(self) -> str | None:
        """The text that it waits for a voice to speak."""
        return self._waiting[0].line.text if self._waiting else None

    @property
    def runs_out(self) -> float:
        """When it will have nothing to say, unless more is voiced."""
        return self._next if self._has_turn else math.inf

    def add(self, body: Body, lines: Iterable[Line], *, ends: bool) -> None:
        for line in lines:
            self._waiting.append(_Entry(line, len(self.text), body.time))
            self.text += line.text
            self.sound_given += line.timing.seconds if line.timing else 0.0
        self.is_open = not ends
        self.go_on(body)

    def begin(self, body: Body) -> None:
        self._has_turn = True
        self.go_on(body)

    def go_on(self, body: Body) -> None:
        """Take up the lines whose timing is known by now."""
        while self._waiting:
            line = self._waiting[0].line
            timing = line.timing
            if line.text and not (
                timing := timing or self._timings.of(body.name, line.text, self.voice)
            ):
                break
            self._timed.append((self._waiting.popleft(), timing))
        if not self._has_turn:
            return
        timed, self._timed = self._timed, []
        for entry, timing in timed:
            if timing:
                self._place(body.time, entry, timing)
            start = self.pieces[-1].start if timing else self._said_until
            for time, name in cues.timed(body, entry.line.cues, timing, start):
                heapq.heappush(self._agenda, (time, CUE, len(self._cues)))
                self._cues.append(name)
        self._do_what_is_due(body)
        self._set_timer(body)

    def wake(self, body: Body) -> None:
        self._do_what_is_due(body)
        while self._has_started and self._accents.next_start - FORESIGHT <= body.time:
            self._clauses.append(self._accents.take(body.time))
        self._hand_on_clauses(body)
        if body.time < self._end:
            self._set_timer(body)
            return
        if not self._has_started:
            body.announce(self)
        self._mouths = []
        body.end(self)

    def release(self, body: Body, taken: Part) -> None:
        for track, _ in self._mouths:
            body.cast.additive_tracks.fade(track, body.time, MOUTH_SHUTS)
        if audience := body.find(Audience):
            audience.dismiss(body)

    def has_succeeded(self, body: Body) -> bool:
        if not (self._has_started and self._end < math.inf):
            return False
        start, timing, _ = self.pieces[-1]
        return body.time - start >= (timing.seconds if timing.is_part else timing.words[-1].end)

    def message(self, body: Body, kind: str) -> str:
        """The text, or as much of it as had been said."""
        if kind != INTERRUPTED:
            return self.text
        return self.text[: max((w.last for w in self._words if w.end <= body.time), default=0)]

    def seconds(self, body: Body, kind: str) -> float:
        return 0.0 if kind == STARTED else self.heard(body.time)

    def heard(self, now: float) -> float:
        """The seconds that have been said, without those in which it starved."""
        if now <= self.start:
            return 0.0
        now = min(now, self._next)
        return now - self.start - sum(min(b, now) - a for a, b in self._starved if a < now)

    def subtitle(self, body: Body) -> Subtitle | None:
        if not (self._groups and self._has_started):
            return None
        begun = bisect.bisect_right(self._groups, body.time, key=lambda each: each[0].start)
        group = self._groups[max(begun - 1, 0)]
        first = group[0].first
        said = max((word.last for word in group if word.start <= body.time), default=first)
        letters = self.text[first : group[-1].last]
        text = "".join(" " if each.isspace() and each != "\u3000" else each for each in letters)
        return Subtitle(body.name, text, said - first)

    @property
    def _end(self) -> float:
        if self.is_open or self._waiting or not self._has_turn:
            return math.inf
        return self._said_until

    @property
    def _said_until(self) -> float:
        return self.pieces[-1].start + self.pieces[-1].timing.seconds if self.pieces else 0.0

    def _place(self, now: float, entry: _Entry, timing: Utterance) -> None:
        """Give a line its time: straight after the last, or afresh if the speech has starved."""
        start, before = self._next, self.pieces[-1] if self.pieces else None
        run = before.run + (start < now or before.timing.rate != timing.rate) if before else 0
        if start < now:
            start = max(now, entry.came + BUFFERING * (timing.is_part and self.is_open))
            if before:
                self._starved.append((self._next, start))
            else:
                heapq.heappush(self._agenda, (start, START, 0))
        rhythm = rhythm_of(entry.line.text, timing)
        heapq.heappush(self._agenda, (start - MOUTH_AHEAD, MOUTH, len(self.pieces)))
        self.pieces.append(Piece(start, timing, run))
        self._next = start + length_of(timing, rhythm)
        if timing.is_part:
            self._accents.add(rhythm, start)
        else:
            self._clauses += clauses_of(rhythm, start)
        if timing.words and not timing.is_withheld:
            self._place_words(entry.first, start, timing.words)

    def _place_words(self, first: int, start: float, timed: Iterable[Word]) -> None:
        count = len(self._words)
        for word in timed:
            begins = max(start + word.start, self._words[-1].start if self._words else self.start)
            heapq.heappush(self._agenda, (begins, WORD, len(self._words)))
            self._words.append(
                Word(first + word.first, first + word.last, begins, start + word.end)
            )
        regrouped = (*(self._groups.pop() if self._groups else ()), *self._words[count:])
        self._groups += words.subtitles(self.text, regrouped)

    def _do_what_is_due(self, body: Body) -> None:
        while self._agenda and self._agenda[0][0] <= body.time:
            _, what, index = heapq.heappop(self._agenda)
            if what == START:
                self._start(body)
            elif what == MOUTH:
                self._move_mouth(body, index)
            elif what == CUE:
                cues.carry_out(body, self._cues[index], beats=self._beats)
            else:
                letters = self.text[self._words[index].first : self._words[index].last]
                body.clock.events.append(Event("word", body.time, body.name, letters, self.id))
        self._hand_on_clauses(body)

    def _start(self, body: Body) -> None:
        self._has_started = True
        body.announce(self)
        if thinking := body.find(Thinking):
            body.end(thinking)
        if not (audience := body.find(Audience)):
            body.start(audience := Audience())
        audience.gather(body)
        if self._beats:
            self._talk = Talk(luck_of(body, self.id))
            body.start(self._talk, parent=self)

    def _move_mouth(self, body: Body, index: int) -> None:
        """A piece may have the last shapes of the one before. After starving they are too late."""
        (start, timing, run), now = self.pieces[index], body.time
        since = now - start if self.pieces[max(index - 1, 0)].run == run else 0.0
        if phones := [each for each in timing.phones if each.end > since]:
            curves = spoken(now, prosody.MOUTH_STEP, prosody.mouth_track(phones, now - start))
            self._mouths = [each for each in self._mouths if each[1] > now]
            self._mouths.append((body.cast.additive_tracks.add(body.row, curves), curves.end))

    def _hand_on_clauses(self, body: Body) -> None:
        if self._has_started and self._clauses:
            clauses, self._clauses = self._clauses, []
            if audience := body.find(Audience):
                audience.hear(body, [each for each in clauses if each.end > body.time])
            if self._talk:
                self._talk.add(body, clauses)

    def _set_timer(self, body: Body) -> None:
        accents = self._accents.next_start - FORESIGHT if self._has_started else math.inf
        due = min(self._agenda[0][0] if self._agenda else math.inf, accents, self._end)
        body.wake_at(self, max(due, body.time))


def speeches_of(body: Body) -> list[Say]:
    """The one that has the voice, and those that are queued for it."""
    return [each for each in (*body.running, *body.voice_queue) if isinstance(each, Say)]
