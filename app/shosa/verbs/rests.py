"""Ways to rest the arms while standing. They lie under the gestures, and give way to any."""

import functools
import math

import numpy as np

from shosa.motion import channels, splines
from shosa.motion.jit import Array, kernel, record_type
from shosa.motion.smooth import ease
from shosa.paths import ASSETS
from shosa.verbs.files import read_verb
from shosa.verbs.verb import END, HOLD

RESTS = ("joined", "behind", "folded")
TAKING_UP, CALLED_AWAY = 1.9, 0.9  # s to go into one or out; and out, when there is work to do

REST = record_type(kind=np.int64, began=np.float64, ends=np.float64, leaving=np.float64)
"""From `ends` on, the arms go back the way that they came, in `leaving` seconds."""
NO_REST = (0, -math.inf, -math.inf, 1.0)


@functools.cache
def paths() -> tuple[Array, Array]:
    """(rests, control points, channels) of their verbs, and the span at which each is held."""
    verbs = [read_verb(ASSETS / "rests" / f"{name}.toml") for name in RESTS]
    points = np.array([verb.poses[0] for verb in verbs], float)
    points[:, :3] = points[..., channels.ATTENTION] = 0.0  # the eyes go on roaming
    return points, np.array([v.marks[HOLD] / v.marks[END] for v in verbs]) * (points.shape[1] - 3)


@kernel
def lay(rests: Array, points: Array, held_at: Array, time: float, gestures: Array) -> None:
    for agent in range(len(rests)):
        rest, row = rests[agent], gestures[agent]
        if time >= rest.ends + rest.leaving:
            continue
        share = ease(time - rest.began, 0.0, TAKING_UP) * ease(time - rest.ends, rest.leaving, 0.0)
        for c in range(channels.COUNT):  # a gesture waits for the hands to come round the body
            row[c] *= (1 - share) ** 2 if channels.PART[c] >= channels.LEFT_ARM_PART else 1.0
        first, weights = splines.basis(share * held_at[rest.kind], points.shape[1] - 3)
        for k in range(4):
            for c in range(channels.COUNT):
                row[c] += weights[k] * points[rest.kind, first + k, c]
