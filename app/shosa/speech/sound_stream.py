"""Turns a caller's sound into lines, with the mouth's shapes, the words' times and the rhythm."""

from collections.abc import Sequence

import numpy as np

from shosa.motion.jit import Array
from shosa.speech import hearing, words
from shosa.speech.accents import AccentFinder
from shosa.speech.alignment import align
from shosa.speech.hearing import FRAME_RATE, SILENCE
from shosa.speech.lines import Line, joined
from shosa.speech.markup import Cleaned, Cue
from shosa.speech.rhythm import rhythm_of
from shosa.speech.sounds import TimedWord
from shosa.speech.utterance import MOST_TEXT, Ending, Phone, Rhythm, Utterance, Word, packed

SHORTEST_PIECE = 0.01  # s; less waits for more
ALIGN_EVERY = 0.25  # s of sound
UNSURE = 0.4  # s before the end of the sound so far, in which a word's time may yet change
REVIEWED = 3.0  # s that are aligned again, so that one mistake does not shift all that follows
LONGEST_WAIT = 30.0  # s for which sound is kept for text that has yet to come
FASTEST_TALK = 40  # characters a second
DIGITS = 4  # of a time in seconds


def whole_line(cleaned: Cleaned, samples: Array, rate: int) -> Line:
    """A whole sound, with the text that is said in it, if any."""
    if not cleaned.text:
        stream = SoundStream(rate)
        stream.add_text(cleaned)
        stream.add_audio(samples, ())
        return stream.take(ends=True) or Line()
    scores, loudness = hearing.hear(samples, rate)
    seconds = len(samples) / rate
    found, scores = align(cleaned.text, scores)
    timed = tuple(Word(w.first, w.last, min(w.start, seconds), min(w.end, seconds)) for w in found)
    phones = tuple(
        Phone(each.shape, min(each.start, seconds), min(each.end, seconds), each.loudness)
        for each in hearing.phones_of(scores, loudness)
    )
    return Line(
        cleaned.text, Utterance(seconds, timed, phones, rate, packed(samples)), cleaned.cues
    )


class SoundStream:
    """A line has the sound that came since the last, and all that has been learnt meanwhile.

    Shapes, stresses and words are known a little after their sound, so their times in a line may
    be negative.
    """

    def __init__(self, rate: int) -> None:
        self.rate, self._ear, self._accents = rate, hearing.Ear(rate), AccentFinder()
        self._sound: list[Array] = []  # that no line has yet
        self._taken = self._held = self._frames = 0  # samples in lines and not; frames heard
        self._words: list[TimedWord] = []
        self._has_times, self._last_word = False, TimedWord("", 0.0, 0.0)
        self._text, self._timed = "", 0  # for these scores; and its characters that have times
        self._cues: list[Cue] = []  # in that text
        self._due: list[Cue] = []  # whose place is the index of one of the words with times
        self._scores, self._aligned = np.zeros((0, SILENCE + 1)), 0

    def add_text(self, cleaned: Cleaned) -> None:
        self._text, self._aligned = self._text + joined(self._text, cleaned.text), 0
        first = len(self._text) - len(cleaned.text)
        self._cues += (Cue(first + place, name) for place, name in cleaned.cues)

    def add_audio(self, samples: Array, timed: Sequence[TimedWord]) -> None:
        self._sound.append(samples)
        self._held += len(samples)
        self._words += timed
        self._has_times |= bool(timed)

    def take(self, *, ends: bool, hurries: bool = False) -> Line | None:
        """The next line, if there is anything new. One that `hurries` has even the latest words."""
        origin, samples = self._taken / self.rate, np.zeros(0)
        if ends or self._held >= SHORTEST_PIECE * self.rate:
            samples = np.concatenate([samples, *self._sound])
            self._sound, self._taken, self._held = [], self._taken + self._held, 0
        heard = [self._ear.feed(samples), *([self._ear.finish()] if ends else [])]
        scores, loudness = map(np.concatenate, zip(*heard, strict=True))

        def since(time: float) -> float:
            return round(time - origin, DIGITS)

        phones = tuple(
            Phone(each.shape, since(each.start), since(each.end), each.loudness)
            for each in hearing.phones_of(scores, loudness, self._frames)
        )
        self._frames += len(scores)
        self._align(scores, ends=ends, hurries=hurries)
        if not (len(samples) or (self._taken and (ends or self._words))):
            return None
        text, timed = self._take_words(origin)
        if ends or self._has_times:
            self._due, self._cues = self._due + [Cue(len(timed), c.name) for c in self._cues], []
        places = [*(each.first for each in timed), len(text)]
        cues, self._due = tuple(Cue(places[index], name) for index, name in self._due), []
        stresses, endings = self._accents.feed(scores, loudness, ends=ends)
        marked = [(since(each.time), each.strength, "") for each in stresses]
        if timed:
            said = rhythm_of(text, Utterance(timed[-1].end, timed, ()))
            pairs = zip(said.stresses, said.meanings, strict=True)
            marked += [(time, 1.0, verb) for time, verb in pairs if verb]
        times, strengths, verbs = zip(*sorted(marked), strict=True) if marked else ((), (), ())
        phrases = (Ending(since(e.time), False, e.ends_sentence, since(e.began)) for e in endings)
        rhythm = Rhythm(times, tuple(phrases), strengths, verbs)
        sound, seconds = packed(samples) if len(samples) else b"", len(samples) / self.rate
        return Line(text, Utterance(seconds, timed, phones, self.rate, sound, rhythm, True), cues)

    def _take_words(self, origin: float) -> tuple[str, tuple[Word, ...]]:
        """Words are put in order where their times overlap."""
        text, timed = "", []
        for word in self._words:
            start = max(word.start, self._last_word.end)
            text += joined(self._last_word.text, word.text)
            self._last_word = word = TimedWord(word.text, start, max(word.end, start))
            times = (round(time - origin, DIGITS) for time in word[1:])
            timed.append(Word(len(text) - len(word.text), len(text), *times))
        self._words = []
        return text, tuple(timed)

    def _align(self, scores: Array, *, ends: bool, hurries: bool) -> None:
        """Give times to the words of the text that the sound so far has surely passed."""
        if self._has_times:
            return
        self._scores = np.vstack([self._scores[-round(LONGEST_WAIT * FRAME_RATE) :], scores])
        seconds, is_due = len(self._scores) / FRAME_RATE, self._frames - self._aligned
        if not (
            self._text[self._timed :].strip()
            and seconds
            and (ends or hurries or is_due >= ALIGN_EVERY * FRAME_RATE)
        ):
            return
        self._aligned, origin = self._frames, self._frames / FRAME_RATE - seconds
        reach = MOST_TEXT // 2 if ends else FASTEST_TALK * (seconds + 1)
        lasts = [last for _, last in words.spans(self._text)]
        text = self._text[: max((each for each in lasts if each <= reach), default=lasts[0])]
        timed, _ = align(text, self._scores, is_whole=ends)
        sure = len(text) if ends else _said_by(timed, seconds - UNSURE * (not hurries))
        for word in (each for each in timed if self._timed < each.last <= sure):
            while self._cues and self._cues[0].place < word.last:
                self._due.append(Cue(len(self._words), self._cues.pop(0).name))
            letters, self._timed = text[word.first : word.last], word.last
            self._words.append(TimedWord(letters, origin + word.start, origin + word.end))
        if old := min(_said_by(timed, seconds - REVIEWED), self._timed):
            end = max(each.end for each in timed if each.last <= old)
            self._scores = self._scores[round(end * FRAME_RATE) :]
            self._text, self._timed = self._text[old:], self._timed - old
            self._cues = [Cue(place - old, name) for place, name in self._cues]


def _said_by(timed: Sequence[Word], seconds: float) -> int:
    """The characters up to the end of the last word that has been heard to end by then."""
    return max((each.last for each in timed if each.start < each.end < seconds), default=0)
