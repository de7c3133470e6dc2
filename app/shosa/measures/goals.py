"""The random goals of a trial. One seed gives every walker and controller the same ones."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shosa.errors import BadValueError
from shosa.measures.arguments import finite_array, positive
from shosa.measures.rcc import RATE
from shosa.motion.jit import Array
from shosa.vocabulary import choice

FRAMES = 100_000  # for each τ
MOST_FRAMES = 10_000_000  # for all of them together: about 1 GB of marks
BODIES = 15  # for each τ, sharing its frames
FIELD = 10.0  # m: the side of the square that a body's goals lie in
SIDES = {"left": (0.0, math.pi), "right": (-math.pi, 0.0), "both": (-math.pi, math.pi)}
SIDE_DISTANCES = (3.0, 5.0)  # m


@dataclass(frozen=True)
class Goals:
    """For one τ. With a `side`, each goal is placed from where the body then is and faces."""

    tau: float
    count: int  # for each body
    seed: int
    side: str | None = None

    @cached_property
    def draws(self) -> Array:
        """(count, bodies, 2) x and z from the body's home; or with a side, bearing and distance."""
        rng = np.random.default_rng([self.seed, round(1000 * self.tau)])
        if self.side is None:
            return rng.uniform(-FIELD / 2, FIELD / 2, (self.count, BODIES, 2))
        low, high = zip(SIDES[self.side], SIDE_DISTANCES, strict=True)
        return rng.uniform(low, high, (self.count, BODIES, 2))

    @cached_property
    def changes(self) -> Array:
        """The frame at which each goal is given, and then the last frame."""
        return np.round(np.arange(self.count + 1) * self.tau * RATE).astype(int)

    @cached_property
    def in_force(self) -> Array:
        """Which goal, from each frame to the next."""
        return np.repeat(np.arange(self.count), np.diff(self.changes))

    def place(self, index: int, homes: Array, places: Array, headings: Array) -> Array:
        """(bodies, 2) one goal for each body."""
        if self.side is None:
            return np.asarray(homes + self.draws[index])
        bearings, distances = self.draws[index].T
        ways = np.column_stack([np.sin(headings + bearings), np.cos(headings + bearings)])
        return np.asarray(places + distances[:, None] * ways)


def plan_goals(
    taus: Sequence[float], frames: int, seed: int, side: str | None = None
) -> list[Goals]:
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise BadValueError(f"seed must be a whole number from 0 up, not {seed!r:.60}")
    side = None if side is None else choice("side", side, SIDES)
    times: list[float] = finite_array("taus", taus, None).tolist()
    if not times or min(times) < 1 / RATE:
        raise BadValueError(f"taus must be one or more times of at least 1/{RATE} s")
    if len({round(tau * RATE) for tau in times}) < len(times):
        raise BadValueError(f"taus must differ by at least a frame, which is 1/{RATE} s")
    seconds = positive("frames", frames) / BODIES / RATE
    if max(seconds, *times) * RATE * BODIES * len(times) > MOST_FRAMES:
        raise BadValueError(f"these taus and frames come to more than {MOST_FRAMES} frames")
    return [Goals(tau, max(1, round(seconds / tau)), int(seed), side) for tau in times]
