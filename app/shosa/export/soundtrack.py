"""Mixes the voices of a recording."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from shosa.actions.events import SPEECH
from shosa.motion.jit import Array
from shosa.recording import Recording
from shosa.speech.lines import Piece, sound_of

RATE = 48_000  # samples a second, which both AAC and Opus take
FADE = 0.02  # s, of a voice that is cut off, so that it does not click
INSTANT = 1e-6  # s before a speech ends, when it has all its pieces


class Voice(NamedTuple):
    start: float  # in the recording's time
    end: float
    pieces: list[Piece]  # of one run


def voices_of(recording: Recording) -> list[Voice]:
    """In the order in which they begin."""
    events = [event for event in recording.events if event.name == SPEECH]
    ends = {e.action: e.time for e in events if e.kind in ("finished", "interrupted")}
    voices = []
    for event in (each for each in events if each.kind == "started"):
        start, end = event.time, min(ends.get(event.action, math.inf), recording.end)
        if (first := max(start, recording.start)) < end:
            recording.seek(max(end - INSTANT, (first + end) / 2) - recording.start)
            speech = recording.stage.probe.speeches.get(event.agent)
            sounding = (each for each in speech.pieces if each.timing.sound) if speech else ()
            for _, run in itertools.groupby(sounding, lambda each: each.run):
                if pieces := [each for each in run if each.start < end]:
                    span = pieces[0].start - recording.start, end - recording.start
                    voices.append(Voice(*span, pieces))
    return sorted(voices, key=lambda each: each.start)


def seconds_of(voices: list[Voice], duration: float) -> Iterator[Array]:
    """The mix, a second at a time, so that memory does not grow with its length."""
    waiting, total = voices[::-1], round(duration * RATE)
    sounding: list[tuple[int, Array]] = []
    for first in range(0, total, RATE):
        mix = np.zeros(min(RATE, total - first), np.float32)
        while waiting and waiting[-1].start * RATE < first + RATE:
            sounding.append((round(waiting[-1].start * RATE), _samples(waiting.pop())))
        for start, samples in sounding:
            lead = max(start - first, 0)
            part = samples[max(first - start, 0) :][: max(len(mix) - lead, 0)]
            mix[lead : lead + len(part)] += part
        sounding = [each for each in sounding if each[0] + len(each[1]) > first + RATE]
        yield mix.clip(-1, 1)


def _samples(voice: Voice) -> Array:
    from scipy.signal import resample_poly  # slow to import

    if not len(samples := sound_of(voice.pieces, voice.pieces[0].start)):
        return samples
    samples = resample_poly(samples, RATE, voice.pieces[0].timing.rate)
    left = voice.end - voice.start + FADE - np.arange(len(samples)) / RATE
    return np.asarray(samples * np.clip(left / FADE, 0, 1), np.float32)[left > 0]
