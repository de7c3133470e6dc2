"""Draws the RCC overlay: running figures, the clicks on the trial curve, and D(t).

The layout is in units of a pixel of a 1280 × 720 picture, and is scaled to suit any other.
"""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from shosa.export.lettering import lay_over
from shosa.export.rcc_meters import HISTORY, Reading
from shosa.measures import TAUS
from shosa.motion.jit import Array
from shosa.view import fonts

WIDTH, HEIGHT, MARGIN, PADDING = 390, 600, 16, 18
WIDEST = 0.42  # the share of the picture's width that the panel may take
LARGE, MEDIUM, SMALL = 32, 21, 18  # sizes of type
PLOT_LEFT, PLOT_RIGHT = 56, WIDTH - PADDING
FINE_SCALE = 2.0  # pixels to a unit at least, drawn and then reduced, to smooth the lines
TAU_SPAN = (0.35, 70.0)  # s
CLICK_RADII = (10, 60), (5.5, 2.5)  # how many clicks there are, and how large each then is
D_STEP = 100  # the top of the D axis is a multiple of this

Ink = tuple[int, int, int]
BACK, WELL, RULE = (34, 32, 33), (19, 18, 19), (60, 56, 57)
PAPER, FAINT = (242, 237, 224), (173, 166, 156)
GOLD, SKY, HAZE = (237, 189, 84), (115, 179, 237), (48, 68, 88)


class _Axes(NamedTuple):
    top: float
    bottom: float
    x_span: tuple[float, float]
    y_span: tuple[float, float]

    def place(self, xs: ArrayLike, ys: ArrayLike) -> Array:
        """(n, 2) units. What is out of range goes on the edge."""
        across = np.interp(np.ravel(xs), self.x_span, (PLOT_LEFT, PLOT_RIGHT))
        down = np.interp(np.ravel(ys), self.y_span, (self.bottom, self.top))
        return np.column_stack([across, down])


class _Pen:
    def __init__(self, scale: float) -> None:
        self.image = Image.new("RGBA", (round(WIDTH * scale), round(HEIGHT * scale)))
        self._draw, self._scale = ImageDraw.Draw(self.image), scale
        self._draw.rounded_rectangle((0, 0, *np.subtract(self.image.size, 1)), 12 * scale, BACK)

    def text(self, x: float, y: float, text: str, size: int, ink: Ink, anchor: str = "ls") -> None:
        font = _font(size * self._scale)
        self._draw.text((x * self._scale, y * self._scale), text, ink, font, anchor)

    def line(self, points: Array, ink: Ink, width: float) -> None:
        self._draw.line(self._pixels(points), ink, round(width * self._scale))

    def fill(self, points: Array, ink: Ink) -> None:
        self._draw.polygon(self._pixels(points), ink)

    def dots(self, points: Array, ink: Ink, radius: float) -> None:
        for point in (points * self._scale).tolist():
            self._draw.circle(point, radius * self._scale, ink)

    def grid(self, axes: _Axes, xs: dict[float, str], ys: dict[float, str]) -> None:
        (left, right), (low, high) = axes.x_span, axes.y_span
        self.fill(axes.place((left, right, right, left), (low, low, high, high)), WELL)
        for x, label in xs.items():
            self.line(rule := axes.place((x, x), axes.y_span), RULE, 1)
            self.text(rule[0, 0], axes.bottom + SMALL + 2, label, SMALL, FAINT, "ms")
        for y, label in ys.items():
            self.line(rule := axes.place(axes.x_span, (y, y)), RULE, 1)
            self.text(PLOT_LEFT - 7, rule[0, 1], label, SMALL, FAINT, "rm")

    def _pixels(self, points: Array) -> list[float]:
        return list((points * self._scale).ravel().tolist())


def _scale(size: tuple[int, int]) -> float:
    return min(size[1] / 720, WIDEST * size[0] / (WIDTH + MARGIN))


def covered_width(size: tuple[int, int]) -> float:
    """The pixels at the right of a picture that the panel takes."""
    return (WIDTH + MARGIN) * _scale(size)


def draw_panel(picture: Image.Image, reading: Reading) -> None:
    scale = _scale(picture.size)
    factor = math.ceil(FINE_SCALE / scale)
    pen = _Pen(scale * factor)
    _figures(pen, reading)
    _curve(pen, reading)
    _distance(pen, reading)
    panel, margin = pen.image.reduce(factor), round(MARGIN * scale)
    lay_over(picture, panel, (picture.width - panel.width - margin, margin))


def _figures(pen: _Pen, reading: Reading) -> None:
    running, name = reading.running, " ".join(reading.agent.split())
    while _font(MEDIUM).getlength(name) > WIDTH / 2:
        name = name[:-2] + "…"
    pen.text(PADDING, 36, name, MEDIUM, PAPER)
    pen.text(PLOT_RIGHT, 36, f"facing: {running.facing}", SMALL, FAINT, "rs")
    for x, label, value, digits in (
        (PADDING, "running ρ", running.rho, 3),
        (145, "progress/s", running.progress, 0),
        (272, "slip, cm/s", 100 * running.slip, 2),
    ):
        pen.text(x, 82, "–" if math.isnan(value) else f"{value:.{digits}f}", LARGE, GOLD)
        pen.text(x, 106, label, SMALL, FAINT)


def _curve(pen: _Pen, reading: Reading) -> None:
    pen.text(PADDING, 148, "ρ: the share of change toward the goal", SMALL, PAPER)
    lowest = np.nanmin([0.6, *(point.rho for point in (*reading.trials, *reading.clicks))])
    bottom = math.floor(lowest * 5 + 1e-9) / 5
    axes = _Axes(162, 338, (math.log(TAU_SPAN[0]), math.log(TAU_SPAN[1])), (bottom, 1.03))
    levels = {level: f"{level:.1f}" for level in (bottom, (bottom + 1) / 2, 1.0)}
    pen.grid(axes, {math.log(tau): f"{tau:g}" for tau in TAUS}, levels)
    pen.text((PLOT_LEFT + PLOT_RIGHT) / 2, 380, "τ: seconds between goals", SMALL, FAINT, "ms")

    taus, rhos, lows, highs = np.array([point[:4] for point in reading.trials]).T
    xs = np.log(taus)
    pen.fill(np.vstack([axes.place(xs, lows), axes.place(xs, highs)[::-1]]), HAZE)
    clicks = np.array([point[:2] for point in reading.clicks]).reshape(-1, 2)
    radius = float(np.interp(len(clicks), *CLICK_RADII))
    pen.dots(axes.place(np.log(clicks[:, 0]), clicks[:, 1]), GOLD, radius)
    pen.line(axes.place(xs, rhos), SKY, 2)
    pen.dots(axes.place(xs, rhos), SKY, 2.5)
    for y, label, ink in ((304, "trials, neutral gait", SKY), (327, "recorded clicks", GOLD)):
        pen.text(PLOT_RIGHT - 8, y, label, SMALL, ink, "rs")


def _distance(pen: _Pen, reading: Reading) -> None:
    pen.text(PADDING, 420, "D(t) = 17 × metres + degrees to the goal", SMALL, PAPER)
    times, distances = reading.history[reading.history[:, 0] >= -HISTORY].T
    top = D_STEP * math.ceil(np.nanmax([2 * D_STEP, *distances]) / D_STEP)
    axes = _Axes(440, 564, (-HISTORY, 0), (0, top))
    ticks = {-share * HISTORY: f"−{share * HISTORY:g} s" for share in (0.8, 0.6, 0.4, 0.2)}
    pen.grid(axes, ticks, {level: f"{level:g}" for level in (0, top / 2, top)})
    known = np.flatnonzero(~np.isnan(distances))
    for stretch in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
        if len(stretch) > 1:
            pen.line(axes.place(times[stretch], distances[stretch]), GOLD, 2.5)


@functools.lru_cache(maxsize=16)
def _font(pixels: float) -> ImageFont.FreeTypeFont:
    """The window's own type, which has Greek letters as Pillow's does not."""
    return fonts.sized(fonts.bundled(), pixels)
