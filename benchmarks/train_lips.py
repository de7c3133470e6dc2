"""Trains the network of `shosa.speech.hearing` on synthetic speech, and writes assets/lips.npz.

It needs `shosa fetch voices` and espeak-ng's library. The labels are the synthesisers' own phoneme
times. Each sound is heard at several pitches, through random filters, echoes and noise.
"""

import argparse
import ctypes
import ctypes.util
import itertools
import re
from pathlib import Path

import numpy as np
from scipy import signal

from shosa.speech import hearing, speaker, voices
from shosa.speech.hearing import CONTEXT, FRAME_RATE, SHAPES, SILENCE
from shosa.speech.worker import Job

LANGUAGES = ["en", "en-us", "en", "de", "es", "fr", "it", "pt", "tr", "id", "fi", "pl"]
VARIANTS = ["", "", "+m1", "+m3", "+m7", "+f2", "+f4", "+f5", "+klatt", "+klatt3"]
LABIAL = "maybe people problem remember bamboo promise baby number summer paper above simple family"
WIDTHS = (192, 128)
BALANCE = 0.35  # of each class's log share, that is taken off its odds, so that rare ones are found
CAUTION = 0.8  # taken off the log odds of shut lips; chosen on the voice en_US-lessac-medium
BATCH = 512


def sentences(rng):
    """Endless nonsense, from the manual's words."""
    manual = " ".join(map(Path.read_text, sorted(Path(__file__).parents[1].glob("docs/*.md"))))
    common = re.findall(r"\b[a-z]{2,11}\b", re.sub(r"`[^`]*`", "", manual))
    pools = common, sorted(set(common)), sorted(set(common)), LABIAL.split()
    while True:
        chosen = (
            pools[rng.choice(4, p=(0.35, 0.3, 0.3, 0.05))] for _ in range(rng.integers(3, 12))
        )
        words = [pool[rng.integers(len(pool))] + "," * (rng.random() < 0.06) for pool in chosen]
        yield " ".join(words).rstrip(",") + rng.choice([*"...?!"])


def by_piper(model, text):
    said = speaker.speak(Job(str(model), text, {}))
    return said.samples(), said.rate, [(each.shape, each.start, each.end) for each in said.phones]


class Event(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int) for name in ("kind", "id", "place", "length", "ms", "sample")),
        ("user", ctypes.c_void_p),
        ("phoneme", ctypes.c_char * 8),
    )


class Espeak:
    RETRIEVAL, PHONEME_EVENTS_IN_IPA, PHONEME, UTF8, SPEED, PITCH = 2, 3, 7, 1, 1, 3

    def __init__(self):
        self.library = ctypes.CDLL(ctypes.util.find_library("espeak-ng"))
        options = self.RETRIEVAL, 0, None, self.PHONEME_EVENTS_IN_IPA
        self.rate = self.library.espeak_Initialize(*options)
        arguments = ctypes.POINTER(ctypes.c_short), ctypes.c_int, ctypes.POINTER(Event)
        self.callback = ctypes.CFUNCTYPE(ctypes.c_int, *arguments)(self.take)
        self.library.espeak_SetSynthCallback(self.callback)

    def take(self, samples, count, events):
        self.sound += samples[:count] if count else []
        for event in events:
            if not event.kind:
                return 0
            if event.kind == self.PHONEME:
                self.marks.append((event.phoneme.decode(errors="ignore"), event.ms / 1000))

    def __call__(self, text, rng):
        self.sound, self.marks, data = [], [], text.encode() + b"\0"
        self.library.espeak_SetVoiceByName((rng.choice(LANGUAGES) + rng.choice(VARIANTS)).encode())
        self.library.espeak_SetParameter(self.SPEED, int(rng.integers(125, 200)), 0)
        self.library.espeak_SetParameter(self.PITCH, int(rng.integers(30, 70)), 0)
        self.library.espeak_Synth(data, len(data), 0, 1, 0, self.UTF8, None, None)
        ends = [time for _, time in self.marks[1:]] + [len(self.sound) / self.rate]
        phones = [
            (speaker.shape_of(name), start, end)
            for (name, start), end in zip(self.marks, ends, strict=True)
            if name[:1].isalpha()
        ]
        return np.array(self.sound) / 2**15, self.rate, phones


def labels(phones, count):
    classes = np.full(count, SILENCE)
    for shape, start, end in phones:
        classes[round(start * FRAME_RATE) : round(end * FRAME_RATE)] = SHAPES.index(shape)
    return classes


def altered(sound, rate, phones, rng):
    """Its spectra and labels, as another throat, room and microphone would have it."""
    pad, speed = rng.uniform(0.15, 0.4), np.exp(rng.uniform(-0.2, 0.2))
    sound = np.pad(sound, round(pad * rate))
    if rng.random() < 0.25:
        echo = rng.normal(size=rate // 4) * np.exp(
            -np.arange(rate // 4) / rate * rng.uniform(20, 60)
        )
        echo[0] = rng.uniform(20, 60)
        sound = signal.fftconvolve(sound, echo)[: len(sound)]
    size = 1 << len(sound).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / rate) * speed
    gains = np.exp(np.interp(np.log1p(hertz / 700), np.linspace(0, 2.6, 7), rng.normal(0, 0.55, 7)))
    gains *= hertz < rng.choice([3900, 5500, 20_000], p=(0.15, 0.05, 0.8))
    sound = np.fft.irfft(np.fft.rfft(sound, size) * gains)[: len(sound)]
    noise = signal.lfilter([1], [1, -rng.uniform(0, 0.95)], rng.normal(size=len(sound)))
    sound = sound / sound.std() + noise / noise.std() * 10 ** -rng.uniform(1.1, 4)
    sound *= 10 ** -rng.uniform(0.8, 1.8)
    spectra, count = hearing.Spectra(round(rate * speed)), len(sound)
    if rng.random() < 0.7:  # it is not the first sentence, so the peak is known
        spectra.feed(sound[: count - count % round(rate * speed)])
    frames = spectra.feed(sound)
    moved = [(shape, (pad + a) / speed, (pad + b) / speed) for shape, a, b in phones]
    return frames.astype(np.float32), labels(moved, len(frames))


def trained(spectra, classes, epochs, rng):
    """By Adam, on the cross-entropy, with dropout."""
    sizes = (len(CONTEXT) * spectra.shape[1], *WIDTHS, SILENCE + 1)
    shapes = itertools.pairwise(sizes)
    arrays = [each for n, m in shapes for each in (rng.normal(0, n**-0.5, (n, m)), np.zeros(m))]
    arrays = [each.astype(np.float32) for each in arrays]
    means, squares = ([0 * each for each in arrays] for _ in range(2))
    steps = epochs * len(classes) // BATCH
    for step in range(steps):
        frames = rng.integers(-CONTEXT[0], len(classes) - CONTEXT[-1], BATCH)
        inputs = [4 * hearing.in_context(spectra, frames) - 1]
        for weights, biases in zip(arrays[:-2:2], arrays[1:-2:2], strict=True):
            kept = rng.random((BATCH, len(biases)), np.float32) > 0.1
            inputs.append(np.maximum(inputs[-1] @ weights + biases, 0) * kept / np.float32(0.9))
        logits = inputs[-1] @ arrays[-2] + arrays[-1]
        error = np.exp(logits - logits.max(axis=1, keepdims=True))
        error /= error.sum(axis=1, keepdims=True)
        error[np.arange(BATCH), classes[frames]] -= 1
        gradients = []
        for weights, heard in zip(arrays[-2::-2], inputs[::-1], strict=True):
            gradients[:0] = heard.T @ error, error.sum(axis=0)
            error = error @ weights.T * (heard > 0) if heard is not inputs[0] else None
        pace = 3e-3 * min(step / 200, 1 - step / steps)
        for array, gradient, mean, square in zip(arrays, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            array -= pace * (mean / (np.sqrt(square) + 1e-6) + 0.03 * array)
    arrays[:2] = 4 * arrays[0], arrays[1] - arrays[0].sum(axis=0)
    arrays[-1] -= BALANCE * np.log(np.bincount(classes) / len(classes))
    arrays[-1][SHAPES.index("m")] -= CAUTION
    return arrays


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=180, help="for each voice")
    parser.add_argument("--epochs", type=int, default=16)
    options, rng, espeak = parser.parse_args(), np.random.default_rng(0), Espeak()
    texts, heard = sentences(rng), []
    for _ in range(options.sentences):
        for model in voices.find(None).values():
            said = by_piper(model, next(texts))
            heard += [altered(*said, rng) for _ in range(5)]
        heard += [altered(*espeak(next(texts), rng), rng) for _ in range(4)]
    spectra, classes = map(np.concatenate, zip(*heard, strict=True))
    print(f"{len(classes):,} frames", flush=True)
    arrays = trained(spectra, classes, options.epochs, rng)
    np.savez_compressed(hearing.WEIGHTS, *(each.astype(np.float16) for each in arrays))


if __name__ == "__main__":
    main()
