"""The timing of one piece of speech, with its sound if a voice has spoken it."""

import itertools
import zlib
from typing import Literal, Self, get_args

import msgspec
import numpy as np

from shosa.errors import BadValueError

MOST_TEXT = 2000  # characters in one utterance
MOST_SECONDS = 1200.0
MOST_PHONES = 120_000
RATES = (8000, 96_000)  # samples a second, the least and the most
LEVELS = 4095  # each side of silence; the rounding is 77 dB below the peak

Shape = Literal["m", "f", "th", "d", "k", "ch", "s", "n", "r", "a", "e", "i", "o", "u"]
"""A sound that stands for each viseme but silence, in the order of `visemes.VISEMES`."""

SHAPES: tuple[Shape, ...] = get_args(Shape)
VOWELS = ("a", "e", "i", "o", "u")


class Word(msgspec.Struct, frozen=True, array_like=True):
    first: int  # characters of the text, as a slice
    last: int
    start: float  # s
    end: float


class Phone(msgspec.Struct, frozen=True, array_like=True):
    shape: Shape
    start: float  # s
    end: float
    loudness: float = 1.0  # 0 to 1


class Ending(msgspec.Struct, frozen=True, array_like=True):
    """Of a clause."""

    time: float  # s
    is_emphatic: bool  # it asks or exclaims
    ends_sentence: bool = True
    began: float = 0.0  # s


class Rhythm(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """All that the head, the hands and the listeners take from a speech. It has no words."""

    stresses: tuple[float, ...]  # s
    phrases: tuple[Ending, ...]
    strengths: tuple[float, ...] = ()  # of each stress, from 0 to 1
    meanings: tuple[str, ...] = ()  # the verb that each suggests, or ""


class Utterance(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    seconds: float
    words: tuple[Word, ...]
    phones: tuple[Phone, ...]
    rate: int = RATES[0]
    sound: bytes = b""  # from `packed`; empty for speech that is only seen
    rhythm: Rhythm | None = None  # given for a part, and where the words are withheld
    is_part: bool = False  # of a stream of sound; its times may lie in the parts before and after

    @property
    def is_withheld(self) -> bool:
        return self.rhythm is not None and not self.is_part

    def check(self, text: str) -> None:
        """It may come from a file or a socket."""
        span = (-2 * MOST_SECONDS, 2 * MOST_SECONDS) if self.is_part else (0, self.seconds)
        fits = (
            0 <= self.seconds <= MOST_SECONDS
            and RATES[0] <= self.rate <= RATES[1]
            and (self.rhythm is not None if self.is_part else self.seconds > 0 < len(self.words))
            and len(self.phones) <= MOST_PHONES
            and _in_order([t for w in self.words for t in (w.start, w.end)], *span)
            and _in_order([t for p in self.phones for t in (p.start, p.end)], *span)
            and _in_order([at for w in self.words for at in (w.first, w.last)], 0, len(text))
            and all(w.first < w.last for w in self.words)
            and all(0 <= p.loudness <= 1 for p in self.phones)
        )
        if rhythm := self.rhythm:
            for times in (list(rhythm.stresses), [each.time for each in rhythm.phrases]):
                fits &= len(times) <= MOST_PHONES and _in_order(times, *span)
            fits &= all(span[0] <= each.began <= each.time for each in rhythm.phrases)
            fits &= all(0 <= strength <= 1 for strength in rhythm.strengths)
        if not fits:
            raise BadValueError("this timing does not fit its text")

    def time_of(self, place: int) -> float:
        """When the text from that character on begins to be said."""
        for word in self.words:
            if place < word.last:
                share = max(place - word.first, 0) / (word.last - word.first)
                return word.start + share * (word.end - word.start)
        return self.words[-1].end

    def samples(self) -> np.ndarray:
        """Mono, from -1 to 1. A damaged sound is silence."""
        most = 2 * (round(self.seconds * self.rate) + 1)
        try:
            data = zlib.decompressobj().decompress(self.sound, most)
            folded = np.frombuffer(data, np.uint8).reshape(2, -1).T.copy().view("<u2").ravel()
        except (zlib.error, ValueError):
            return np.zeros(0, np.float32)
        changes = (folded >> 1).astype(np.int64) ^ -(folded & 1).astype(np.int64)
        return np.asarray(np.clip(np.cumsum(changes) / LEVELS, -1, 1), np.float32)

    def __deepcopy__(self, memo: object) -> Self:
        return self


def packed(samples: np.ndarray) -> bytes:
    """As changes from sample to sample, with like bytes side by side."""
    changes = np.diff(np.rint(np.clip(samples, -1, 1) * LEVELS).astype(np.int32), prepend=0)
    folded = ((changes << 1) ^ (changes >> 31)).astype("<u2")
    return zlib.compress(folded.view(np.uint8).reshape(-1, 2).T.tobytes())


def _in_order(values: list[float], least: float, most: float) -> bool:
    return all(a <= b for a, b in itertools.pairwise([least, *values, most]))
