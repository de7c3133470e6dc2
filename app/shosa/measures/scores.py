"""One τ's result with the tallies behind it, and what else can be read from those."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shosa.measures import rcc
from shosa.measures.goals import Goals
from shosa.measures.rcc import CHANGE, CONFIDENCE, DECREASE, RATE, RESAMPLES, Responsiveness
from shosa.motion.jit import Array

Curve = tuple[Responsiveness, ...]

CONVERGENCE_POINTS = 200
FIGURES = ("ρ", "95% interval", "progress/s", "slip, cm/s", "m/s²")


class Score(NamedTuple):
    point: Responsiveness
    tallies: Array  # a row for each goal, in the order that they were given
    jerk: float = math.nan  # of gestures: the wrists' peak, in m/s³ at 240 Hz
    continuity: float = math.nan  # and the ratio of `continuity_ratio`

    def convergence(self) -> tuple[Array, Array]:
        """Frames run so far, and ρ over those."""
        sums = np.cumsum(self.tallies, axis=0)
        kept = np.unique(np.linspace(0, len(sums) - 1, CONVERGENCE_POINTS).astype(int))
        kept = kept[sums[kept, CHANGE] > rcc.NO_MOVEMENT]
        return (kept + 1) * self.point.tau * RATE, sums[kept, DECREASE] / sums[kept, CHANGE]


class Trajectory(NamedTuple):
    """What the bodies of one τ did. The first two axes are bodies and frames."""

    places: Array
    headings: Array  # raw and unwrapped
    facings: Array
    slides: Array  # NaN where there are no feet, or none is down
    goals: Array  # (goals, bodies, 2)


def score_track(track: Trajectory, plan: Goals, facing: str) -> Score:
    in_force = plan.in_force[: track.places.shape[1] - 1]
    tallies = [
        rcc.tally_path(places, facings, goals[in_force], slides)
        for places, facings, slides, goals in zip(
            track.places, track.facings, track.slides, track.goals.swapaxes(0, 1), strict=True
        )
    ]
    by_goal = np.stack(tallies, axis=1).reshape(-1, rcc.COLUMNS)
    return scored(by_goal, plan.tau, facing, plan.seed, rcc.roughness(track.places, track.headings))


def scored(
    tallies: Array, tau: float, facing: str, seed: int, roughness: tuple[float, float]
) -> Score:
    point = rcc.summarise(tallies, tau, facing, seed)
    return Score(point._replace(acceleration=roughness[0], spin=roughness[1]), tallies)


def figures(point: Responsiveness) -> tuple[str, ...]:
    """Under FIGURES."""
    cells = (
        f"{point.rho:.3f}",
        f"{point.low:.3f} to {point.high:.3f}",
        f"{point.progress:.0f}",
        f"{100 * point.slip:.1f}",
        f"{point.acceleration:.1f}",
    )
    return tuple("-" if "nan" in cell else cell for cell in cells)


def mean_rho(scores: Sequence[Score]) -> float:
    return float(np.mean([score.point.rho for score in scores]))


def is_within_noise(first: Sequence[Score], second: Sequence[Score]) -> bool:
    """Whether the 95% interval of the gap in mean ρ takes in zero.

    Both chased the same goals, so the same resamplings are made of both.
    """
    rng, gaps = np.random.default_rng(0), np.zeros(RESAMPLES)
    for one, other in zip(first, second, strict=True):
        both = np.hstack([each.tallies[:, [DECREASE, CHANGE]] for each in (one, other)])
        for draw in range(RESAMPLES):
            a, b, c, d = (
                np.bincount(rng.integers(len(both), size=len(both)), None, len(both)) @ both
            )
            gaps[draw] += a / b - c / d if b and d else math.nan
    low, high = np.quantile(gaps, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return not (low > 0 or high < 0)
