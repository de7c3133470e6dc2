"""Hears the shapes of the mouth in sound, a piece at a time, by a small network.

`docs/speech.md` has the method and its scores, and `benchmarks/train_lips.py` makes the weights.
"""

import functools
import itertools
import math

import numpy as np

from shosa.motion.jit import Array
from shosa.paths import ASSETS
from shosa.speech.utterance import SHAPES, Phone

SILENCE = len(SHAPES)  # the last class
FRAME_RATE = 100
WINDOW = 0.025  # s
BANDS, LOWEST, HIGHEST = 24, 80.0, 7600.0  # Hz, on the mel scale
CONTEXT = np.array([-12, -8, -5, -3, -1, 0, 1, 3, 5, 7])  # frames that are heard for each
LOOK_AHEAD = CONTEXT[-1] / FRAME_RATE + WINDOW / 2  # s of sound that a frame waits for
LEAST_PEAK, FORGETTING = math.log(1e-4), 0.004  # the log of power; what it loses in a frame
RANGE = 12.0  # of the log of power, below the peak, that is heard: 52 dB
CARRIED_OVER = 0.4  # of each frame's scores to the next, so that shapes do not flicker
FULL_VOWEL = 0.55  # of the peak's amplitude
LONGEST_PHONE = 6  # frames, so that the mouth follows the loudness of a long one
WEIGHTS = ASSETS / "lips.npz"


@functools.lru_cache(maxsize=4)
def _filters(rate: int) -> tuple[Array, Array]:
    """The window, and the (frequencies, BANDS) triangles that sum its spectrum."""
    window = np.hanning(round(WINDOW * rate))
    mels = np.log1p(np.fft.rfftfreq(len(window), 1 / rate) / 700)
    low, high = math.log1p(LOWEST / 700), math.log1p(HIGHEST / 700)
    middles, step = np.linspace(low, high, BANDS, retstep=True)
    return window / window.sum(), 2 * (1 - np.abs(mels[:, None] - middles) / step).clip(min=0)


class Spectra:
    """Cuts sound into frames, whose bands are measured against its recent peak."""

    def __init__(self, rate: int) -> None:
        self._rate, self._count, self._peak = rate, 0, LEAST_PEAK
        self._sound, self._dropped = np.zeros(round(WINDOW * rate) // 2), 0

    def feed(self, samples: Array) -> Array:
        """(frames, BANDS + 1) from 0 to 1. The last is the frame's whole power."""
        window, filters = _filters(self._rate)
        self._sound = sound = np.concatenate([self._sound, samples])
        room = (self._dropped + len(sound) - len(window)) * FRAME_RATE
        frames = np.arange(self._count, room // self._rate + 1)
        if not len(frames):
            return np.zeros((0, BANDS + 1))
        firsts = frames * self._rate // FRAME_RATE - self._dropped
        cut = sound[firsts[:, None] + np.arange(len(window))]
        power = np.abs(np.fft.rfft(cut * window)) ** 2 @ filters
        levels = np.log(np.column_stack([power, power.sum(axis=1)]) + 1e-14)
        lost = FORGETTING * np.arange(1, len(frames) + 1)
        peaks = np.maximum.accumulate(np.maximum(levels[:, -1] + lost, self._peak)) - lost
        peaks = peaks.clip(min=LEAST_PEAK)
        self._count, self._peak = self._count + len(frames), float(peaks[-1])
        self._sound, self._dropped = sound[firsts[-1] :], self._dropped + int(firsts[-1])
        return np.asarray((1 + (levels - peaks[:, None]) / RANGE).clip(min=0))


def in_context(spectra: Array, frames: Array) -> Array:
    return np.asarray(spectra[frames[:, None] + CONTEXT].reshape(len(frames), -1), np.float32)


@functools.cache
def _layers() -> list[tuple[Array, Array]]:
    with np.load(WEIGHTS) as file:
        arrays = [file[name].astype(np.float32) for name in file.files]
    return list(zip(arrays[::2], arrays[1::2], strict=True))


def _scores(heard: Array) -> Array:
    for weights, biases in _layers()[:-1]:
        heard = np.maximum(heard @ weights + biases, 0)
    logits = heard @ _layers()[-1][0] + _layers()[-1][1]
    return np.asarray(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))


class Ear:
    """Hears one sound, whose samples are mono, from -1 to 1, in pieces of any size."""

    def __init__(self, rate: int) -> None:
        self._rate, self._spectra = rate, Spectra(rate)
        self._frames = np.zeros((-CONTEXT[0], BANDS + 1))
        self._smoothed = np.zeros(SILENCE + 1)

    def feed(self, samples: Array) -> tuple[Array, Array]:
        """For each frame that can now be judged: its classes' log odds, and its loudness."""
        seconds = np.array_split(samples, len(samples) // self._rate + 1)
        self._frames = frames = np.vstack([self._frames, *map(self._spectra.feed, seconds)])
        ready = np.arange(-CONTEXT[0], len(frames) - CONTEXT[-1])
        if not len(ready):
            return np.zeros((0, SILENCE + 1)), np.zeros(0)
        self._frames = frames[len(ready) :]
        scores = _scores(in_context(frames, ready)).astype(float)
        for row in scores:
            row[:] = self._smoothed = (1 - CARRIED_OVER) * row + CARRIED_OVER * self._smoothed
        loudness = np.exp(RANGE * (frames[ready, -1] - 1) / 2) / FULL_VOWEL
        return scores, loudness.clip(max=1.0)

    def finish(self) -> tuple[Array, Array]:
        """The frames that were waiting for more sound."""
        return self.feed(np.zeros(round(LOOK_AHEAD * self._rate)))


def hear(samples: Array, rate: int) -> tuple[Array, Array]:
    """As `Ear.feed`, for a whole sound."""
    ear = Ear(rate)
    scores, loudness = zip(ear.feed(samples), ear.finish(), strict=True)
    return np.concatenate(scores), np.concatenate(loudness)


def phones_of(scores: Array, loudness: Array, first: int = 0) -> list[Phone]:
    """The likeliest shape of each frame, in runs. `first` frames came before these."""
    phones, frame = [], first
    keys = zip(
        scores.argmax(axis=1), (first + np.arange(len(scores))) // LONGEST_PHONE, strict=True
    )
    for (kind, _), run in itertools.groupby(keys):
        start, frame = frame, frame + len([*run])
        if kind != SILENCE:
            level = round(float(loudness[start - first : frame - first].mean()), 2)
            phones.append(Phone(SHAPES[kind], start / FRAME_RATE, frame / FRAME_RATE, level))
    return phones
