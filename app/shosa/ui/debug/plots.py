"""Plots in the overlay's one style."""

import contextlib
from collections.abc import Iterator

import numpy as np
from imgui_bundle import ImVec2, ImVec4, imgui, implot
from numpy.typing import ArrayLike

from shosa.ui.theme import em

X, Y = implot.ImAxis_.x1, implot.ImAxis_.y1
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
        line_color=colour, fill_color=colour, marker=implot.Marker_.circle, marker_size=em(ems)
    )
    implot.plot_scatter(label, column(xs), column(ys), spec)


def band(xs: ArrayLike, lows: ArrayLike, highs: ArrayLike, colour: ImVec4, opacity: float) -> None:
    spec = implot.Spec(fill_color=ImVec4(colour.x, colour.y, colour.z, opacity))
    implot.plot_shaded("##band", column(xs), column(lows), column(highs), spec)
