"""The mouth's track, from the phones of an utterance.

A track is the control points of a uniform cubic B-spline. Its first and last three are zero, so
it sets off from rest and comes back to it C2.
"""

import math

import numpy as np

from shosa.motion.jit import Array
from shosa.speech.utterance import Utterance

MOUTH_STEP = 0.03  # s between control points
ANTICIPATION = 0.02  # s by which the lips lead the sound
OPENINGS = {"a": 1.0, "e": 0.62, "i": 0.36, "o": 0.75, "u": 0.34, "m": 0.0, "f": 0.06, "s": 0.22}
SPREADS = {"a": 0.1, "e": 0.55, "i": 0.95, "o": -0.7, "u": -1.0, "m": 0.0, "f": 0.3, "s": 0.15}
WHISPER = 0.35  # of the opening that is left at no loudness


def mouth_track(utterance: Utterance) -> Array:
    """(points, 2) the opening and the spread."""
    times = knots(utterance.seconds, MOUTH_STEP) + ANTICIPATION
    track = np.zeros((len(times), 2))
    for phone in utterance.phones:
        near = slice(*np.searchsorted(times, (phone.start - MOUTH_STEP, phone.end + MOUTH_STEP)))
        within = np.minimum(times[near] + MOUTH_STEP / 2, phone.end)
        within -= np.maximum(times[near] - MOUTH_STEP / 2, phone.start)
        opening = OPENINGS[phone.shape] * (WHISPER + (1 - WHISPER) * phone.loudness)
        track[near] += np.outer(within.clip(min=0) / MOUTH_STEP, (opening, SPREADS[phone.shape]))
    track[1:-1, 1] = (track[:-2, 1] + 2 * track[1:-1, 1] + track[2:, 1]) / 4  # lips are slower
    return at_rest(track)


def knots(seconds: float, step: float) -> Array:
    """The time at which each control point weighs most."""
    return (np.arange(math.ceil(seconds / step) + 5) - 1) * step


def at_rest(track: Array) -> Array:
    track[:3] = track[-3:] = 0.0
    return track
