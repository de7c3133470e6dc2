"""Finds where a text's words are in its sound, and lets their spelling guide the mouth."""

import bisect
from collections.abc import Sequence

import numpy as np

from shosa.motion.jit import Array
from shosa.speech import spelling
from shosa.speech.hearing import FRAME_RATE, SILENCE
from shosa.speech.utterance import SHAPES, VOWELS, Word

STRIDE = 2  # frames that are aligned as one
LEAST_SCORE = -5.0  # spelling is a poor guide, so no one frame may count for more
OTHER_VOWEL = 0.5  # the odds that a vowel is sounded as another than it is spelt
SKIPPING = -3.0  # the log odds of a letter that is not sounded
MOVING_ON = -1.0  # those of the next letter, where the end is free and the path would race ahead
HINT, UNSPELT = 1.5, -4.0  # log odds added to the spelt shape, and to a closure that is not spelt
CLOSURES = [SHAPES.index("m"), SHAPES.index("f")]
_VOWELS = [*map(SHAPES.index, VOWELS)]


def align(text: str, scores: Array, *, is_whole: bool = True) -> tuple[tuple[Word, ...], Array]:
    """The words' times in a sound with these `scores`, and the scores in the light of the text.

    Where the text cannot fit the sound, its words are spread evenly and the scores are kept.
    A sound that is not whole may end anywhere in the text, and the words after that take no time.
    """
    guess = spelling.guess(text)
    starts = [word.start for word in guess.words]
    kinds, owners = [SILENCE], [-1]  # a pause may come before and after each word
    for phone in guess.phones:
        owner = bisect.bisect_right(starts, phone.start) - 1
        if owners[-1] not in (owner, -1):
            kinds.append(SILENCE)
            owners.append(-1)
        kinds.append(SHAPES.index(phone.shape))
        owners.append(owner)
    path = _likeliest_path(scores, np.array([*kinds, SILENCE]), is_whole)
    if path is None:
        return _spread(guess.words, len(scores) / FRAME_RATE / guess.seconds), scores
    said, spelt = np.array([*owners, -1])[path], np.array([*kinds, SILENCE])[path]
    guided = scores.copy()
    guided[np.arange(len(spelt)), spelt] += np.where(np.isin(spelt, _VOWELS), HINT / 3, HINT)
    if text.isascii():  # the spelling of other scripts is only guessed
        for closure in CLOSURES:
            near = np.convolve(spelt == closure, np.ones(9), "full")[4:-4] > 0
            guided[:, closure] += np.where(near, HINT, UNSPELT)
    return _timed(guess.words, said), guided


def _likeliest_path(scores: Array, kinds: Array, is_whole: bool) -> Array | None:
    """The state of each frame, by Viterbi's method. A state may be held, left or passed over."""
    odds = scores.clip(min=LEAST_SCORE)
    any_vowel = np.logaddexp.reduce(odds[:, _VOWELS], axis=1, keepdims=True) + np.log(OTHER_VOWEL)
    odds[:, _VOWELS] = np.maximum(odds[:, _VOWELS], any_vowel)
    odds = np.add.reduceat(odds, np.arange(0, len(odds), STRIDE)) if len(odds) else odds
    moving = 0.0 if is_whole else MOVING_ON
    passing = np.where(kinds[1:-1] == SILENCE, 0.0, SKIPPING)
    ways, moves = np.full((3, len(kinds)), -np.inf), np.zeros((len(odds), len(kinds)), np.int8)
    ways[0, 0] = 0.0
    for frame, row in enumerate(odds):
        ways[1, 1:], ways[2, 2:] = ways[0, :-1] + moving, ways[0, :-2] + passing + moving
        moves[frame] = ways.argmax(axis=0)
        ways[0] = ways.max(axis=0) + row[kinds]
    first = len(kinds) - 2 if is_whole else 0
    state = first + int(ways[0, first:].argmax())
    if ways[0, state] == -np.inf or not len(odds):
        return None
    path = np.zeros(len(odds), int)
    for frame in reversed(range(len(odds))):
        path[frame], state = state, state - int(moves[frame, state])
    return np.repeat(path, STRIDE)[: len(scores)]


def _timed(words: Sequence[Word], said: Array) -> tuple[Word, ...]:
    """`said` has the number of each frame's word, or -1."""
    frames = np.flatnonzero(said >= 0)
    edges = np.searchsorted(said[frames], np.arange(len(words) + 1)).tolist()
    timed, now = [], 0.0
    for word, first, last in zip(words, edges, edges[1:], strict=False):
        span = frames[[first, last - 1]] + (0, 1) if last > first else None
        start, now = (now, now) if span is None else (span / FRAME_RATE).tolist()
        timed.append(Word(word.first, word.last, start, now))
    return tuple(timed)


def _spread(words: Sequence[Word], factor: float) -> tuple[Word, ...]:
    return tuple(Word(w.first, w.last, w.start * factor, w.end * factor) for w in words)
