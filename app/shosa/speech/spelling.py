"""Guesses the timing and mouth shapes of speech from its spelling, where there is no voice."""

import functools
import itertools
import re
import unicodedata
from collections.abc import Iterator
from typing import cast

from shosa.speech import words
from shosa.speech.utterance import VOWELS, Phone, Shape, Utterance, Word

VOWEL, CONSONANT = 0.125, 0.062  # s; together about 160 English words a minute
MORA = 0.135  # s, of a kana
LEAD, TAIL = 0.08, 0.2  # s of silence before and after
UNSTRESSED = 0.7  # of the first vowel's loudness

_PAIRS = {"oo": "u", "ee": "i", "ea": "i", "ou": "o", "ow": "o", "ew": "u", "ph": "f"}
_PAIRS |= {"th": "th", "tch": "ch", "sh": "ch", "ch": "ch", "ti(?=on)": "ch", "c(?=[eiy])": "s"}
_PAIRS |= {"ng": "k", "ck": "k", "igh": "a", "oe": "u", "wh": "u", "wr": "r", "mb$": "m"}
_SOUNDS = {"m": "mbp", "f": "fv", "d": "dt", "ch": "j", "s": "szx", "n": "nl", "r": "r"}
_SOUNDS |= {"u": "uw", "i": "iy", "a": "a", "e": "e", "o": "o"}
_LETTERS = {letter: shape for shape, letters in _SOUNDS.items() for letter in letters}
_LATIN = re.compile("|".join([*map("({})".format, _PAIRS), "[aeiou]+y?", r"(?P<one>.)(?P=one)?"]))


@functools.lru_cache(maxsize=256)
def guess(text: str, known: tuple[tuple[tuple[str, float], ...], ...] = ()) -> Utterance:
    """`text` must be `words.speakable`. `known` may have each word's shapes, with their seconds."""
    timed: list[Word] = []
    phones: list[Phone] = []
    now = LEAD
    for (first, last), own in itertools.zip_longest(words.spans(text), known):
        start, loudness = now, 1.0
        for shape, seconds in own or _phones(text[first:last]):
            phones.append(Phone(cast(Shape, shape), now, now + seconds, loudness))
            now, loudness = now + seconds, UNSTRESSED if shape in VOWELS else loudness
        timed.append(Word(first, last, start, now))
        now += words.pause_after(text[first:last])
    return Utterance(timed[-1].end + TAIL, tuple(timed), tuple(phones))


def _phones(word: str) -> Iterator[tuple[str, float]]:
    for run in re.findall(r"[a-z]+|\w", _unaccented(word.lower())):
        if run.isdigit():
            yield from (("s", CONSONANT), (VOWELS[ord(run) % 5], 1.5 * VOWEL), ("s", CONSONANT))
        elif run.isascii():
            yield from _latin(run)
        else:
            yield from _foreign(run)


def _unaccented(word: str) -> str:
    letters = (unicodedata.normalize("NFKD", letter)[0] for letter in word)
    return "".join(
        plain if plain.isascii() else own for plain, own in zip(letters, word, strict=True)
    )


def _latin(word: str) -> Iterator[tuple[str, float]]:
    voiced = re.sub(r"(?<=[aeiouy][^aeiouy])e$", "", word)  # the e of "wide"
    for found in _LATIN.finditer(voiced):
        letters = found[0]
        paired = (shape for shape, own in zip(_PAIRS.values(), found.groups(), strict=False) if own)
        shape = next(paired, None) or _LETTERS.get(letters[0], "k")
        is_vowel = shape in VOWELS and letters[0] != "w"
        yield shape, VOWEL if is_vowel else CONSONANT


def _foreign(letter: str) -> Iterator[tuple[str, float]]:
    """Unicode names a kana or a Hangul syllable by its sound. A kanji gets two of any vowels."""
    name = unicodedata.name(letter, "").lower()
    sound = name.rpartition(" ")[2]
    if letter.islower():  # an alphabet
        is_vowel = set(sound) <= set("aeiouy") or sound in ("alpha", "omicron", "iota")
        yield from _latin(sound[-1] if is_vowel and len(sound) < 3 else "a" if is_vowel else "s")
    elif "ideograph" in name:
        for vowel in (ord(letter) % 5, ord(letter) // 5 % 5):
            yield from (("s", 0.35 * MORA), (VOWELS[vowel], 0.65 * MORA))
    elif "small" not in name:
        yield _LETTERS.get(sound[:1], "k"), 0.35 * MORA
        yield next((each for each in sound if each in VOWELS), "m"), 0.65 * MORA
