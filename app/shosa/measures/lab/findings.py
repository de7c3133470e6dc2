"""What an experiment found, as a table and a few sentences."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from shosa.measures import rcc
from shosa.measures.goals import SIDES
from shosa.measures.lab.runner import Outcome, Result
from shosa.measures.rcc import Responsiveness
from shosa.measures.scores import FIGURES, Score, figures, is_within_noise, mean_rho

SECTOR = 30  # degrees of bearing
SLOWER = 0.9  # of the best progress, under which a high ρ may only be slowness
TITLES = {
    "compare": "Techniques compared",
    "gaits": "Walking and running compared",
    "sweep": "A parameter swept",
    "drop": "What each group of clips is worth",
    "sides": "Responsiveness by the bearing of the goal",
    "gestures": "The responsiveness of gestures, by kind of transition",
}


class Table(NamedTuple):
    heads: tuple[str, ...]
    rows: list[tuple[str, ...]]


def sectors(outcome: Outcome, result: Result) -> dict[int, Responsiveness]:
    """By the middle bearing of each, in degrees to the left."""
    plan, score = outcome.plans[0], result.scores[0]
    low, high = (round(math.degrees(edge)) for edge in SIDES[outcome.request.side])
    bearings = np.degrees(plan.draws[..., 0].ravel())
    return {
        start + SECTOR // 2: rcc.summarise(
            score.tallies[(bearings >= start) & (bearings < start + SECTOR)],
            plan.tau,
            score.point.facing,
        )
        for start in range(low, high, SECTOR)
    }


def _bearing(degrees: int) -> str:
    return f"{abs(degrees)}° {'left' if degrees > 0 else 'right'}"


def table(outcome: Outcome) -> Table:
    experiment, results = outcome.request.experiment, outcome.results
    if experiment == "sides":
        rows = [
            (result.name, _bearing(bearing), *figures(point)[:-1])
            for result in results
            for bearing, point in sectors(outcome, result).items()
        ]
        return Table(("", "goal", *FIGURES[:-1]), rows)
    if experiment == "gestures":
        rows = [
            (result.name, f"{score.point.tau:g}", *_of_gestures(score))
            for result in results
            for score in result.scores
        ]
        return Table(("", "τ, s", *FIGURES[:3], FIGURES[-1], "jerk, m/s³", "continuity"), rows)
    extra = {"sweep": ("transitions",), "drop": ("clips dropped", "change in ρ")}.get(
        experiment, ()
    )
    if experiment == "sweep" and not any("transitions" in result.facts for result in results):
        extra = ()
    rows = []
    for result in results:
        for index, score in enumerate(result.scores):
            more: tuple[str, ...] = (f"{result.facts.get('transitions', '-')}",)
            if experiment == "drop" and result.subject:
                change = _change(results[0], result, index)
                more = str(result.subject.dropped), change
            rows.append(
                (result.name, f"{score.point.tau:g}", *figures(score.point), *more[: len(extra)])
            )
        if not result.scores:
            rows.append((result.name, *"-" * (1 + len(FIGURES) + len(extra))))
    return Table(("", "τ, s", *FIGURES, *extra), rows)


def _of_gestures(score: Score) -> tuple[str, ...]:
    *responsiveness, _, acceleration = figures(score.point)
    return *responsiveness, acceleration, f"{score.jerk:.0f}", f"{score.continuity:.2f}"


def _change(whole: Result, result: Result, index: int) -> str:
    if result is whole or not whole.scores:
        return "-"
    before, after = whole.scores[index], result.scores[index]
    noise = " (noise)" if is_within_noise([before], [after]) else ""
    return f"{after.point.rho - before.point.rho:+z.3f}{noise}"


def sentences(outcome: Outcome) -> list[str]:
    tried = [r for r in outcome.results if r.subject and r.scores and mean_rho(r.scores) >= 0]
    ranked = sorted(tried, key=lambda result: -mean_rho(result.scores))
    experiment, results, said = outcome.request.experiment, outcome.results, []
    if experiment == "sides":
        said = [_sides(outcome, result) for result in tried]
    elif experiment == "gaits":
        said = [_running(*pair) for pair in zip(results[::2], results[1::2], strict=True)]
    elif experiment == "drop":
        said = _worth(outcome.results[0], ranked)
    elif len(ranked) > 1:
        taus = ", ".join(f"{plan.tau:g}" for plan in outcome.plans)
        said = [f"By mean ρ over τ = {taus} s: {_order(ranked)}."]
        said += ["≈ marks a gap within noise."] * ("≈" in said[0])
        said += _best(ranked) if experiment == "sweep" else []
        said += [_roughness(ranked)] * (experiment == "gestures")
    if tried and outcome.request.logs:
        said.append("A log chased goals of its own, so it is plotted but not ranked.")
    if synthetic := [
        r.name for r in tried if r.subject and r.subject.choice and r.subject.choice.synthetic
    ]:
        said.append(f"These play synthetic takes, as no clips were given: {', '.join(synthetic)}.")
    return said + [f"{r.name}: {r.warning}" for r in outcome.results if r.warning]


def _order(ranked: list[Result]) -> str:
    text = f"{ranked[0].name} {mean_rho(ranked[0].scores):.3f}"
    for above, below in pairwise(ranked):
        sign = "≈" if is_within_noise(above.scores, below.scores) else ">"
        text += f" {sign} {below.name} {mean_rho(below.scores):.3f}"
    return text


def _roughness(ranked: list[Result]) -> str:
    peaks = (f"{r.name} {max(score.jerk for score in r.scores):,.0f}" for r in ranked)
    return f"But a jump raises ρ too. The wrists' peak jerk in m/s³ is: {'; '.join(peaks)}."


def _progress(result: Result) -> float:
    return float(np.mean([score.point.progress for score in result.scores]))


def _best(ranked: list[Result]) -> list[str]:
    best, quickest = ranked[0], max(ranked, key=_progress)
    ties = [other.name for other in ranked[1:] if is_within_noise(best.scores, other.scores)]
    said = [f"The best is {best.name}" + (f", within noise of {', '.join(ties)}." if ties else ".")]
    if _progress(best) < SLOWER * _progress(quickest):
        said.append(
            f"But it makes only {_progress(best) / _progress(quickest):.0%} of the progress of "
            f"{quickest.name}, and slowness alone can raise ρ."
        )
    return said


def _running(walking: Result, running: Result) -> str:
    change = mean_rho(running.scores) - mean_rho(walking.scores)
    noise = ", which is within noise" * is_within_noise(walking.scores, running.scores)
    pace = _progress(running) / _progress(walking) - 1
    name = walking.facts["walker"]
    return f"{name}: running changes mean ρ by {change:+z.3f}{noise}; progress by {pace:+z.0%}."


def _worth(whole: Result, ranked: list[Result]) -> list[str]:
    said = []
    for result in reversed(ranked if whole in ranked else []):
        if result is not whole:
            change = mean_rho(result.scores) - mean_rho(whole.scores)
            noise = ", which is within noise" * is_within_noise(whole.scores, result.scores)
            pace = _progress(result) / _progress(whole) - 1
            said.append(
                f"{result.name.capitalize()}, ρ changes by {change:+z.3f}{noise}; "
                f"progress by {pace:+z.0%}."
            )
    return said


def _sides(outcome: Outcome, result: Result) -> str:
    points = {b: point for b, point in sectors(outcome, result).items() if point.rho >= 0}
    if all(point.rho > 0.9995 for point in points.values()):
        return f"{result.name}: no bearing has ρ below 1."
    worst = min(points, key=lambda bearing: points[bearing].rho)
    said = f"{result.name}: ρ is lowest, at {points[worst].rho:.3f}, for goals {_bearing(worst)}."
    lacking = [
        _bearing(bearing)
        for bearing, point in points.items()
        if -bearing in points and point.high < points[-bearing].low
    ]
    return (
        said
        + f" It is lower than on the other side, beyond noise, at {', '.join(lacking)}."
        * bool(lacking)
    )
