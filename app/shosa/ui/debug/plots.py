"""Plots in the overlay's one style."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from imgui_bundle import ImVec2, ImVec4, imgui, implot
from numpy.typing import ArrayLike

from shosa.measures import TAUS, Responsiveness
from shosa.ui import theme
from shosa.ui.theme import em
from shosa.ui.widgets import literal

X, Y = implot.ImAxis_.x1, implot.ImAxis_.y1
TAU_SPAN = (0.35, 70.0)  # s
MOST_TICKS = 10
_STILL = implot.Flags_.no_inputs | implot.Flags_.no_menus | implot.Flags_.no_mouse_text


@contextlib.contextmanager
def plot(
    title: str, height: float, x: tuple[float, float], y: tuple[float, float], x_label: str = ""
) -> Iterator[bool]:
    """Yields whether it is to be drawn. `x` and `y` are its limits."""
    imgui.text_unformatted(title)
    shown = implot.begin_plot(f"##{title}", ImVec2(-1, max(height, em(4))), _STILL)
    if shown:
        implot.setup_axes(x_label, "")
        implot.setup_axes_limits(*x, *y, implot.Cond_.always)
    try:
        yield shown
    finally:
        if shown:
            implot.end_plot()


def column(values: ArrayLike) -> np.ndarray:
    """ImPlot reads only contiguous arrays of one type."""
    return np.array(values, np.float64, order="C")


def line(label: str, xs: ArrayLike, ys: ArrayLike, colour: ImVec4, ems: float = 0.13) -> None:
    implot.plot_line(
        label, column(xs), column(ys), implot.Spec(line_color=colour, line_weight=em(ems))
    )


def dots(label: str, xs: ArrayLike, ys: ArrayLike, colour: ImVec4, ems: float = 0.22) -> None:
    spec = implot.Spec(
        line_color=colour,
        fill_color=colour,
        marker_fill_color=colour,
        marker_line_color=colour,
        marker=implot.Marker_.circle,
        marker_size=em(ems),
    )
    implot.plot_scatter(label, column(xs), column(ys), spec)


def band(xs: ArrayLike, lows: ArrayLike, highs: ArrayLike, colour: ImVec4, opacity: float) -> None:
    spec = implot.Spec(fill_color=ImVec4(colour.x, colour.y, colour.z, opacity))
    implot.plot_shaded("##band", column(xs), column(lows), column(highs), spec)


def rho_curves(
    curves: Mapping[str, Sequence[Responsiveness]],
    height: float,
    clicks: Sequence[Responsiveness] | None = None,
) -> None:
    """With their intervals. The user's `clicks` are gold."""
    points = [point for curve in (*curves.values(), clicks or ()) for point in curve]
    lowest = min((point.rho for point in points if point.rho >= 0), default=1.0)
    taus = sorted({point.tau for curve in curves.values() for point in curve})
    span = TAU_SPAN if clicks is not None or not taus else (taus[0] / 1.3, taus[-1] * 1.3)
    margin = max(0.1 * (1 - lowest), 0.005)
    heights = (lowest - margin, 1 + margin) if clicks is None else (min(0.6, lowest - 0.1), 1.02)
    title = "ρ: the share of change that is toward the goal"
    with plot(title, height, span, heights, "τ: seconds between goals") as shown:
        if not shown:
            return
        implot.setup_axis_scale(X, implot.Scale_.log10)
        ticks = taus if clicks is None and len(taus) <= MOST_TICKS else list(TAUS)
        implot.setup_axis_ticks(X, ticks, [f"{tau:g}" for tau in ticks], False)
        implot.setup_legend(
            implot.Location_.south_east, implot.LegendFlags_.outside * (clicks is None)
        )
        for index, (name, curve) in enumerate(curves.items()):
            colour = theme.series(index + (clicks is not None and index > 0))
            xs, rhos, lows, highs = np.array([point[:4] for point in curve]).reshape(-1, 4).T
            band(xs, lows, highs, colour, 0.35)
            line(literal(name), xs, rhos, colour)
            dots(literal(name), xs, rhos, colour, 0.17)
        if clicks:
            xs = np.clip([point.tau for point in clicks], *TAU_SPAN)
            dots("your clicks", xs, [point.rho for point in clicks], theme.GOLD)
