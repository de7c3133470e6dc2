"""A speech is a series of lines: clauses of text for a voice, or pieces of a sound."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import msgspec
import numpy as np

from shosa.errors import BadValueError
from shosa.motion.jit import Array
from shosa.speech import spelling, words
from shosa.speech.markup import Cue
from shosa.speech.utterance import Rhythm, Utterance

FIRST_LINE = 40  # columns, which a voice speaks in a moment
GROWTH = 3  # how many times longer than all before it a line may be, and still be ready in time
LONGEST_LINE = 200  # columns


class Line(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """With no `timing`, the text takes a voice's, or one that is guessed from its spelling.

    A line may also be only its cues.
    """

    text: str = ""
    timing: Utterance | None = None
    cues: tuple[Cue, ...] = ()

    def check(self) -> None:
        if not all(0 <= each.place <= len(self.text) for each in self.cues):
            raise BadValueError("a cue is outside its text")
        if self.text:
            words.speakable(self.text)
        if self.timing:
            self.timing.check(self.text)

    def __deepcopy__(self, memo: object) -> Self:
        return self


class Piece(NamedTuple):
    """A line's timing and sound, at its place in a speech."""

    start: float  # on the stage's clock
    timing: Utterance
    run: int  # which changes where the speech had starved, or its sample rate changes


def sound_of(pieces: Sequence[Piece], origin: float, done: int = 0) -> Array:
    """The samples of pieces of one run, with the pauses between them.

    They are counted from the time `origin`, and the first `done` are left out.
    """
    rate, sounds = pieces[0].timing.rate, [np.zeros(0, np.float32)]
    for start, timing, _ in (each for each in pieces if each.timing.sound):
        ahead = round((start - origin) * rate) - done
        sounds += [np.zeros(max(ahead, 0), np.float32), timing.samples()[max(-ahead, 0) :]]
        done += len(sounds[-2]) + len(sounds[-1])
    return np.concatenate(sounds)


def length_of(timing: Utterance, rhythm: Rhythm) -> float:
    """The seconds from a line's start to the next one's, with the pause between them."""
    if timing.is_part:
        return timing.seconds
    pause = words.FULL_STOP if all(e.ends_sentence for e in rhythm.phrases[-1:]) else words.COMMA
    return max(timing.seconds, timing.words[-1].end + pause - spelling.LEAD)


def cuts_for_a_voice(text: str, said: int = 0) -> list[int]:
    """Where each line of a text ends. `said` characters of the speech came before it.

    A line is a sentence, unless a voice would not have that ready in time. Then it is a clause.
    """
    spans, cuts, first, cut = words.spans(text), [], 0, 0
    afters = [start for start, _ in spans[1:]] + [len(text)]
    pauses = [words.pause_after(text[slice(*span)]) for span in spans[:-1]] + [words.FULL_STOP]
    while first < len(spans):
        room, last = min(FIRST_LINE + GROWTH * (said + cut), LONGEST_LINE), None
        for index in range(first, len(spans)):
            width = words.columns(text[cut : afters[index]])
            if width > (LONGEST_LINE if last is None else room):
                last = (first + index) // 2 if last is None else last
                break
            last = index if pauses[index] else last
            if pauses[index] == words.FULL_STOP:
                break
        assert last is not None
        first, cut = last + 1, afters[last]
        cuts.append(cut)
    return cuts


def split(text: str, cues: Sequence[Cue], cuts: Sequence[int]) -> list[Line]:
    """The lines that end at `cuts`, each with its cues."""
    lines = []
    for first, last in pairwise([0, *cuts]):
        own = (each for each in cues if first <= each.place < last + (last == len(text)))
        lines.append(Line(text[first:last], None, tuple(Cue(at - first, name) for at, name in own)))
    return lines


def joined(before: str, after: str) -> str:
    """`after`, with a space before it if one is needed. Japanese and Chinese need none."""
    ends = before[-1:] + after[:1]
    is_spaced = len(ends.strip()) == 2 and words.columns(ends) < 4
    return " " * is_spaced + after
