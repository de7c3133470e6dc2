"""The kinds of action, and a small network that tells them from the maps round a person.

`benchmarks/train_kinds.py` trains it.
"""

from collections import deque
from typing import Any

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import softmax

from shosa.graphs import tracks
from shosa.graphs.tracks import RATE
from shosa.graphs.vision import networks
from shosa.graphs.vision.looks import Change
from shosa.motion.jit import Array
from shosa.motion.skeleton import HEAD, REFERENCE
from shosa.paths import ASSETS

KINDS = "stand", "walk", "run", "hop", "bend", "wave"
STAND, WALK, RUN, HOP, BEND, WAVE = range(len(KINDS))
BLUR = 0.25  # s, of the traits
WALKING, RUNNING, HOPPING = 0.35, 2.2, 0.42  # m/s: along the floor, and up and down
LOW, LEANING, RAISED = 0.8, 0.5, -0.1  # of the head's height; rad; m of a wrist over its shoulder

WEIGHTS = ASSETS / "kinds.npz"
STRIDES = 2, 2, 1, 2, 1, 2  # of the layers that read the maps, before one that sums them up
TAPS = (-1, 0, 1), (-2, 0, 2), (-3, 0, 3), (-8, -4, 0, 6), (-16, -8, 0)  # looks, of each later one
MEMORY, DELAY = -sum(map(min, TAPS)), sum(map(max, TAPS))  # looks before and after the one judged


def traits_of(joints: Array) -> Array:
    """Speed, bounce, stature, lift and lean, of one take's (frames, joints, 3)."""
    velocity = np.gradient(joints[:, tracks.HIPS], 1 / RATE, axis=0)
    trunk, heights = joints[:, tracks.SKULL] - joints[:, tracks.HIPS], joints[..., 1]
    traits = [
        *(np.hypot(*velocity[:, ::2].T), abs(velocity[:, 1])),
        (heights[:, tracks.SKULL] - tracks.TO_SKULL[1]) / REFERENCE.rest[HEAD, 1],
        (heights[:, tracks.WRISTS] - heights[:, tracks.SHOULDERS]).max(axis=1),
        np.arctan2(np.hypot(*trunk[:, ::2].T), trunk[:, 1]),
    ]
    return np.asarray(gaussian_filter1d(traits, BLUR * RATE, mode="nearest").T)


def kinds_of(traits: Array) -> Array:
    speed, bounce, stature, lift, lean = traits.T
    bends = (stature < LOW) | ((lean > LEANING) & (speed < WALKING))
    rules = [bends, speed > RUNNING, bounce > HOPPING, speed > WALKING, lift > RAISED]
    return np.select(rules, [BEND, RUN, HOP, WALK, WAVE], STAND)


class Judge:
    """Says how likely each kind was, DELAY looks ago."""

    def __init__(self) -> None:
        layers = networks.layers_in(WEIGHTS)
        self._reading, (self._summing, *self._later) = layers, layers[len(STRIDES) :]
        self._nobody = np.zeros(len(self._later[0][0]), np.float32)
        self._gists = deque([self._nobody] * (MEMORY + 1 + DELAY), MEMORY + 1 + DELAY)

    def see(self, change: Change | None) -> Array:
        self._gists.append(self._gist(change) if change else self._nobody)
        scores = over_time(np.array(self._gists), self._later)
        return np.asarray(softmax(scores[MEMORY, : len(KINDS)]))

    def _gist(self, change: Change) -> Array:
        maps = networks.convolved(change.maps, self._reading, STRIDES)
        weights, biases = self._summing
        return np.r_[(maps.ravel() @ weights + biases).clip(0), change.rates, np.float32(1)]


def over_time(gists: Any, layers: Any) -> Any:
    """(..., looks, n) to the scores of the kinds, and the traits. The looks wrap round."""
    (weights, biases), *middle, last = layers
    values, looks = gists @ weights + biases, np.arange(gists.shape[-2])
    for taps, (weights, biases) in zip(TAPS, middle, strict=True):
        near = values[..., (looks[:, None] + taps) % len(looks), :]
        values = values + (near.reshape(*values.shape[:-1], -1) @ weights + biases).clip(0)
    return values @ last[0] + last[1]
