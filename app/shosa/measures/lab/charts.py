"""The report's plots."""

import io
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from shosa.measures.lab import findings
from shosa.measures.lab.runner import Outcome, Result
from shosa.measures.rcc import Responsiveness

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333")
MARKERS = "osD^vP"
STYLE: Any = {
    "text.parse_math": False,  # a user's names are text
    "svg.fonttype": "none",
    "svg.hashsalt": "shosa",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
}
CONVERGENCE_TAU = 5.0  # s; the nearest that was run is shown

Measure = Callable[[Responsiveness], float]


def draw(outcome: Outcome, kind: str, *, whole: bool) -> bytes:
    """ρ, progress and slip, as "png" or "svg"; if `whole`, roughness and convergence too."""
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Data has no positive")
        figure = Figure((11, 8.4 if whole else 5.6), layout="constrained")
        figure.suptitle(findings.TITLES[outcome.request.experiment])
        results = [result for result in outcome.results if result.scores]
        (_polar if outcome.request.experiment == "sides" else _curves)(
            figure, outcome, results, whole
        )
        lines = figure.axes[0].get_lines()[-len(results) :]
        names = [f" {result.name:.40}" for result in results]
        figure.legend(lines, names, loc="outside lower center", ncols=min(len(names), 5))
        picture = io.BytesIO()
        figure.savefig(
            picture, format=kind, dpi=120, metadata={"Date": None} if kind == "svg" else {}
        )
    return picture.getvalue()


def _line(axes: Axes, index: int, xs: object, ys: object, *, marked: bool = True) -> None:
    marker = MARKERS[index % len(MARKERS)] if marked else ""
    axes.plot(np.array(xs), np.array(ys), marker=marker, ms=4, c=COLOURS[index % len(COLOURS)])


def _band(axes: Axes, index: int, xs: object, points: list[Responsiveness]) -> None:
    lows, highs = [point.low for point in points], [point.high for point in points]
    colour = COLOURS[index % len(COLOURS)]
    if len(points) > 1:
        axes.fill_between(np.array(xs), lows, highs, color=colour, alpha=0.15, lw=0)
    else:
        axes.vlines(np.array(xs), lows, highs, colour)


def _curves(figure: Figure, outcome: Outcome, results: list[Result], whole: bool) -> None:
    gestures = outcome.request.experiment == "gestures"
    facings = ", ".join(dict.fromkeys(result.scores[0].point.facing for result in results))
    smooth = "Roughness: RMS m/s² of the " + ("hands" if gestures else "pelvis")
    panels: dict[str, tuple[str, Measure]] = {
        "rho": (
            "ρ, with its 95% interval" + f" (facing: {facings})" * (not gestures),
            lambda p: p.rho,
        ),
        "progress": ("Progress: net decrease of D a second", lambda p: p.progress),
        "slip": ("Foot slip, cm/s", lambda p: 100 * p.slip),
        "smooth": (smooth, lambda p: p.acceleration),
    }
    layout = [["rho", "progress"], ["rho", "smooth" if gestures else "slip"]]
    layout += [["settling", "settling" if gestures else "smooth"]] * whole
    grid = figure.subplot_mosaic(layout, width_ratios=(3, 2))  # type: ignore[arg-type]
    taus = sorted({score.point.tau for result in results for score in result.scores})
    for key, (title, measure) in panels.items():
        if key not in grid:
            continue
        axes = grid[key]
        axes.set_title(title, loc="left", fontsize=10)
        for index, result in enumerate(results):
            points = [score.point for score in result.scores]
            xs = [point.tau for point in points] if len(taus) > 1 else [index]
            _line(axes, index, xs, [measure(point) for point in points])
            if key == "rho":
                _band(axes, index, xs, points)
        if len(taus) > 1:
            axes.set(xscale="log", xlabel="τ: seconds between goals")
            ticks = [t for t, before in zip(taus, [0, *taus], strict=False) if t > 1.3 * before]
            axes.set_xticks(ticks, [f"{tau:g}" for tau in ticks])
            axes.minorticks_off()
        else:
            axes.set(xticks=[], xlim=(-0.5, len(results) - 0.5), xlabel=f"At τ = {taus[0]:g} s")
        if key != "rho":
            axes.set_ylim(bottom=min(0, axes.get_ylim()[0]))
    if whole:
        _settling(grid["settling"], results)


def _settling(axes: Axes, results: list[Result]) -> None:
    shown = set()
    for index, result in enumerate(results):
        score = min(result.scores, key=lambda each: abs(each.point.tau - CONVERGENCE_TAU))
        _line(axes, index, *score.convergence(), marked=False)
        shown.add(score.point.tau)
    taus = ", ".join(f"{tau:g}" for tau in sorted(shown))
    axes.set_title(f"Convergence: ρ so far, at τ = {taus} s", loc="left", fontsize=10)
    axes.set_xlabel("frames")


def _polar(figure: Figure, outcome: Outcome, results: list[Result], whole: bool) -> None:
    grid = figure.add_gridspec(1 + whole, 2, height_ratios=(2, 1)[: 1 + whole])
    facing = results[0].scores[0].point.facing
    panels: dict[str, Measure] = {f"ρ (facing: {facing})": lambda p: p.rho}
    panels["Progress: net decrease of D a second"] = lambda p: p.progress
    for column, (title, measure) in enumerate(panels.items()):
        axes = figure.add_subplot(grid[0, column], projection="polar", theta_offset=np.pi / 2)
        axes.set_title(title, fontsize=10)
        axes.set_xticks(np.radians((0, 90, 180, 270)), ("ahead", "left", "behind", "right"))
        for index, result in enumerate(results):
            sectors = list(findings.sectors(outcome, result).items())
            sectors += sectors[: outcome.request.side == "both"]
            bearings, points = (
                np.unwrap(np.radians([b for b, _ in sectors])),
                [p for _, p in sectors],
            )
            _line(axes, index, bearings, [measure(point) for point in points])
            if column == 0:
                _band(axes, index, bearings, points)
        low, high = axes.dataLim.intervaly
        if np.isfinite(high):
            axes.set_ylim(
                (max(low - 0.1, 0), 1) if column == 0 else (min(low, 0), 1.05 * high + 0.1)
            )
    if whole:
        _settling(figure.add_subplot(grid[1, :]), results)
