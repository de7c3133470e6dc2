"""Reads and speaks Japanese with Open JTalk, from the japanese extra.

Its voice is "Mei", © 2009-2013 Nagoya Institute of Technology (MMDAgent), under CC BY 3.0.
"""

import contextlib
import functools
import importlib.util
import io
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from shosa.motion.jit import Array
from shosa.speech import alphabets, spelling, telemetry, words
from shosa.speech.utterance import VOWELS, Utterance

PAUSES = ("sil", "pau")
MORAE = ("N", "cl")  # consonants that last as long as a syllable
_SHAPES = {"sh": "ch", "ch": "ch", "j": "ch", "ts": "s", "N": "n"} | dict.fromkeys(PAUSES, "k")
_BY_LETTER = {"m": "mbp", "f": "v", "d": "tdr", "s": "sz", "n": "n", "u": "uwf", "i": "iy"}
_INITIALS = {letter: shape for shape, letters in _BY_LETTER.items() for letter in letters}
_INITIALS |= {vowel: vowel for vowel in VOWELS}

Timed = tuple[str, float, float]  # a shape of the mouth, its start and its end


def has_extra() -> bool:
    return importlib.util.find_spec("pyopenjtalk") is not None


@functools.cache
def _open_jtalk() -> Any:
    telemetry.turn_off()
    with contextlib.redirect_stdout(io.StringIO()):  # it advertises its own extras
        import pyopenjtalk

    return pyopenjtalk


def speak(said: Sequence[str]) -> tuple[Array, int, list[list[Timed]]] | None:
    """The sound of some words, its rate, and each word's shapes. None, if they have no reading."""
    engine = _open_jtalk()
    if not (labels := engine.extract_fullcontext("".join(said))):
        return None
    sound, rate = engine.synthesize(labels)
    # The engine gives no times. But a label holds its own context, so it lasts as long alone.
    edges = np.cumsum([0, *(len(engine.synthesize([label])[0]) for label in labels)])
    edges = edges / edges[-1] * len(sound) / rate
    names = [label.partition("-")[2].partition("+")[0] for label in labels]
    timed = zip(_shapes(names), edges[:-1].tolist(), edges[1:].tolist(), strict=True)
    sounded = [each for each, name in zip(timed, names, strict=True) if name not in PAUSES]
    cuts = _cuts(said, [name for name in names if name not in PAUSES])
    return sound / max(np.abs(sound).max(), 1.0), rate, [sounded[cut] for cut in cuts]


def guess(text: str) -> Utterance | None:
    """A timing with no sound, by the true readings. None, without the extra or any Japanese."""
    if text.isascii():
        return None
    said = [text[first:last] for first, last in words.spans(text)]
    readers = alphabets.readers(said, "")
    if alphabets.JAPANESE not in readers or not has_extra():
        return None
    known: list[tuple[tuple[str, float], ...]] = []
    for reader, run in alphabets.runs(readers):
        names = _phonemes("".join(said[run])) if reader == alphabets.JAPANESE else []
        sounds = tuple(zip(_shapes(names), map(_seconds, names), strict=True))
        known += [sounds[cut] for cut in _cuts(said[run], names)]
    return spelling.guess(text, tuple(known))


def _phonemes(text: str) -> list[str]:
    names = _open_jtalk().g2p(text, join=False) if any(map(str.isalnum, text)) else []
    return [name for name in names if name and name not in PAUSES]


def _cuts(said: Sequence[str], names: Sequence[str]) -> list[slice]:
    """Each word's share of the phonemes."""
    return words.shares([_phonemes(word) if names else [] for word in said], names)


def _seconds(name: str) -> float:
    return spelling.MORA * (1.0 if name in MORAE else 0.65 if name.lower() in VOWELS else 0.35)


def _shapes(names: Sequence[str]) -> list[str]:
    """The sound of っ is the next consonant's, and ん shuts the lips before m, b and p."""
    own = [_SHAPES.get(name) or _INITIALS.get(name[0].lower(), "k") for name in names]
    return [
        after if (name, after) == ("N", "m") or (name == "cl" and after not in VOWELS) else shape
        for name, (shape, after) in zip(names, itertools.pairwise([*own, "k"]), strict=True)
    ]
