"""Finds the clauses and the stressed syllables in words that have times.

A clause depends only on its own words, so a text can be taken a piece at a time.
"""

import bisect
import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shosa.speech import meanings, words
from shosa.speech.utterance import VOWELS, Ending, Phone, Rhythm, Utterance, Word

SILENCE = 0.3  # s between two words that ends a clause, with or without a comma
LONGEST_CLAUSE = 4.5  # s, after which one is ended at the next word
LONGEST_FOOT = 0.9  # s; a longer word has several stresses
WEIGHTIEST = 9  # columns of a word that is stressed most for its length
BY_LENGTH, BY_LOUDNESS, BY_PLACE, BY_MEANING = 0.4, 0.2, 0.25, 0.25  # shares of a stress's strength


class Stress(NamedTuple):
    time: float
    strength: float  # 0 to 1
    meaning: str  # the verb that its word suggests, if any


class Clause(NamedTuple):
    start: float
    end: float
    stresses: tuple[Stress, ...]
    is_emphatic: bool  # it asks or exclaims
    ends_sentence: bool


def rhythm_of(text: str, utterance: Utterance) -> Rhythm:
    if utterance.rhythm:
        return utterance.rhythm
    vowels = [phone for phone in utterance.phones if phone.shape in VOWELS]
    starts, timed = [phone.start for phone in vowels], utterance.words
    stresses: list[Stress] = []
    endings: list[Ending] = []
    began = timed[0].start
    for word, following in itertools.zip_longest(timed, timed[1:]):
        letters = text[word.first : word.last]
        pause = words.pause_after(letters) or (0.0 if following else words.FULL_STOP)
        is_last = bool(pause) or following.start - word.end > SILENCE
        is_last = is_last or word.end - began > LONGEST_CLAUSE
        own = vowels[bisect.bisect_left(starts, word.start) : bisect.bisect_left(starts, word.end)]
        stresses += _stresses(letters, word, own, is_last)
        if is_last:
            is_emphatic = not set(letters).isdisjoint("?!？！")
            endings.append(Ending(word.end, is_emphatic, pause == words.FULL_STOP, began))
            began = following.start if following else word.end
    times, strengths, verbs = zip(*stresses, strict=True) if stresses else ((), (), ())
    return Rhythm(times, tuple(endings), strengths, verbs)


@functools.lru_cache(maxsize=4096)
def _weight(letters: str) -> tuple[float, str]:
    """How strong a word's stress is by its spelling, from 0 for none; and the verb it suggests."""
    word = meanings.bare(letters)
    if meanings.is_weak(word):
        return 0.0, ""
    verb = meanings.verb_for(word)
    return BY_LENGTH * min(words.columns(word) / WEIGHTIEST, 1) + BY_MEANING * bool(verb), verb


def _stresses(letters: str, word: Word, vowels: Sequence[Phone], is_last: bool) -> Iterator[Stress]:
    """A stress is on the strongest vowel, or where no vowels are known, at the word's start."""
    weight, verb = _weight(letters)
    if not (weight or is_last):
        return
    feet = 1 + int((word.end - word.start) / LONGEST_FOOT)
    seconds = (word.end - word.start) / feet
    for foot in range(feet):
        start = word.start + foot * seconds
        own = [each for each in vowels if start <= each.start < start + seconds]
        vowel = max(own, key=lambda each: each.loudness * (each.end - each.start), default=None)
        strength = weight + BY_LOUDNESS * (vowel.loudness if vowel else 1.0)
        strength += BY_PLACE * (is_last and foot == feet - 1)
        time = vowel.start if vowel else start
        yield Stress(time, round(min(strength, 1.0), 1), "" if foot else verb)


def clauses_of(rhythm: Rhythm, origin: float) -> list[Clause]:
    """With times on the stage's clock, for speech that began at `origin`."""
    strengths = itertools.chain(rhythm.strengths, itertools.repeat(0.5))
    verbs = itertools.chain(rhythm.meanings, itertools.repeat(""))
    stresses = list(map(Stress, (origin + time for time in rhythm.stresses), strengths, verbs))
    clauses, first, ended = [], 0, 0.0
    for ending in rhythm.phrases:
        last = bisect.bisect_right(rhythm.stresses, ending.time)
        span = origin + max(ending.began, ended), origin + ending.time
        own = tuple(stresses[first:last])
        clauses.append(Clause(*span, own, ending.is_emphatic, ending.ends_sentence))
        first, ended = last, ending.time
    return clauses
