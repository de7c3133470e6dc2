"""What goes with the words: the mouth, the head, the hands' beats, and a listener's nods.

A track is the control points of a uniform cubic B-spline. Its first and last three are zero, so
it sets off from rest and comes back to it C2.
"""

import bisect
import math
from collections.abc import Iterable

import numpy as np

from shosa.motion.jit import Array
from shosa.speech import words
from shosa.speech.utterance import VOWELS, Rhythm, Utterance
from shosa.verbs.noise import draw

MOUTH_STEP, HEAD_STEP = 0.03, 0.1  # s between control points
ANTICIPATION = 0.02  # s by which the lips lead the sound
OPENINGS = {"a": 1.0, "e": 0.62, "i": 0.36, "o": 0.75, "u": 0.34, "m": 0.0, "f": 0.06, "s": 0.22}
SPREADS = {"a": 0.1, "e": 0.55, "i": 0.95, "o": -0.7, "u": -1.0, "m": 0.0, "f": 0.3, "s": 0.15}
WHISPER = 0.35  # of the opening that is left at no loudness

WEIGHTY = 5  # columns of a word that can take a stress in mid-phrase
STRESSES_APART, BEATS_APART, NODS_APART = 0.65, 2.6, 2.2  # s at the least
DIP, DIP_SECONDS = 0.06, 0.13  # radians and half-width, of the head on a stress
TURN, TILT = 0.06, 0.05  # radians at the most, held for a phrase
BROWS = 0.45
DIP_LANE, TURN_LANE, TILT_LANE = 200, 201, 202


def mouth_track(utterance: Utterance) -> Array:
    """(points, 2) the opening and the spread."""
    times = _knots(utterance.seconds, MOUTH_STEP) + ANTICIPATION
    track = np.zeros((len(times), 2))
    for phone in utterance.phones:
        near = slice(*np.searchsorted(times, (phone.start - MOUTH_STEP, phone.end + MOUTH_STEP)))
        within = np.minimum(times[near] + MOUTH_STEP / 2, phone.end)
        within -= np.maximum(times[near] - MOUTH_STEP / 2, phone.start)
        opening = OPENINGS[phone.shape] * (WHISPER + (1 - WHISPER) * phone.loudness)
        track[near] += np.outer(within.clip(min=0) / MOUTH_STEP, (opening, SPREADS[phone.shape]))
    track[1:-1, 1] = (track[:-2, 1] + 2 * track[1:-1, 1] + track[2:, 1]) / 4  # lips are slower
    return _at_rest(track)


def head_track(rhythm: Rhythm, seconds: float, seed: int) -> Array:
    """(points, 4) the head's bend, turn and tilt, and the brows."""
    times = _knots(seconds + 0.4, HEAD_STEP)
    track = np.zeros((len(times), 4))
    for count, time in enumerate(spaced(rhythm.stresses, STRESSES_APART)):
        depth = DIP * (1 + 0.4 * draw(seed, DIP_LANE, count))
        track[:, 0] += depth * (_bell(times, time + 0.05) - 0.5 * _bell(times, time - 0.2))
    start = 0.0
    for count, (end, is_emphatic) in enumerate(rhythm.phrases):
        held = np.sin(np.pi * np.clip((times - start) / (end + 0.4 - start), 0, 1)) ** 2
        held *= min(end - start, 1.0)
        track[:, 1] += TURN * draw(seed, TURN_LANE, count) * held
        track[:, 2] += TILT * draw(seed, TILT_LANE, count) * held
        if is_emphatic:
            track[:, 3] += BROWS * _bell(times, end - 0.25, 2.5 * DIP_SECONDS)
        start = end
    return _at_rest(track)


def rhythm_of(text: str, utterance: Utterance) -> Rhythm:
    """A stress is the strongest vowel of each word that carries weight."""
    if utterance.rhythm:
        return utterance.rhythm
    vowels = [phone for phone in utterance.phones if phone.shape in VOWELS]
    starts, stresses, phrases = [phone.start for phone in vowels], [], []
    for count, word in enumerate(utterance.words, 1):
        letters = text[word.first : word.last]
        own = vowels[bisect.bisect_left(starts, word.start) : bisect.bisect_left(starts, word.end)]
        if own and (words.columns(letters) >= WEIGHTY or words.pause_after(letters)):
            stresses.append(
                max(own, key=lambda each: each.loudness * (each.end - each.start)).start
            )
        if words.pause_after(letters) or count == len(utterance.words):
            phrases.append((word.end, not set(letters).isdisjoint("?!？！")))
    return Rhythm(tuple(stresses), tuple(phrases))


def nods(rhythm: Rhythm) -> list[float]:
    """A listener nods as a phrase ends, if there has been something to take in."""
    return spaced([end for end, _ in rhythm.phrases], NODS_APART, NODS_APART / 2)


def spaced(times: Iterable[float], apart: float, first: float = 0.0) -> list[float]:
    """Keep those times, from `first` on, that are at least so many seconds `apart`."""
    kept: list[float] = []
    for time in times:
        if time >= (kept[-1] + apart if kept else first):
            kept.append(time)
    return kept


def _knots(seconds: float, step: float) -> Array:
    """The time at which each control point weighs most."""
    return (np.arange(math.ceil(seconds / step) + 5) - 1) * step


def _bell(times: Array, middle: float, width: float = DIP_SECONDS) -> Array:
    return np.asarray(np.exp(-0.5 * np.minimum(((times - middle) / width) ** 2, 100)))


def _at_rest(track: Array) -> Array:
    track[:3] = track[-3:] = 0.0
    return track
