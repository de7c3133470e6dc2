"""What props are made of. A texture is painted once, then kept in the cache."""

import functools
from collections.abc import Callable

import numpy as np

from shosa.cache import baked
from shosa.figures import paintings
from shosa.figures.brush import Canvas, disc, leaf, stroke
from shosa.figures.shapes import ramp
from shosa.motion.mesh import Material

PLAIN = Material()
LIT = Material(glow=1.0)
PAPER = "#fff8e4"
LATTICE = "#9b7850"


def _straw() -> np.ndarray:
    """One mat, to be tinted: woven rows, and a cloth border down each long side."""
    canvas = Canvas(512, 256, "#f6f6f6", seed=1)
    rows = 0.016 * np.cos(canvas.y * 2 * np.pi * 32)
    canvas.shade(1 + rows + 0.013 * canvas.noise(200, 6) + 0.008 * canvas.noise(5, 3))
    canvas.shade(1 - 0.3 * ramp(np.abs(canvas.x - 1), 0.988, 1.0))
    canvas.shade(1 - 0.05 * ramp(np.abs(canvas.y - 0.5), 0.36, 0.47))
    canvas.wash("#566a72", ramp(np.abs(canvas.y - 0.5), 0.464, 0.469))
    return canvas.finished()


def _grain() -> np.ndarray:
    canvas = Canvas(256, 128, "#ececec", seed=2)
    canvas.shade(1 + 0.035 * canvas.noise(3, 40) + 0.025 * canvas.noise(2, 8))
    return canvas.finished()


def _courses(canvas: Canvas, rows: int, columns: int, joint: float) -> np.ndarray:
    """Stones in staggered courses, each of its own shade."""
    row = np.floor(canvas.y * rows).astype(int)
    along = canvas.x + canvas.random.uniform(0, 1, rows)[row]
    shades = canvas.random.normal(0, 0.025, (rows, columns))
    canvas.shade(1 + shades[row, np.floor(along * columns).astype(int) % columns])
    canvas.shade(1 + 0.012 * canvas.noise(90, 90) + 0.012 * canvas.noise(8, 8))
    pixel = 1 / len(canvas.pixels)
    joints = _bars(along, 1 / columns, pixel, pixel), _bars(canvas.y, 1 / rows, pixel, pixel)
    canvas.shade(1 - joint * np.maximum(*joints))
    return canvas.finished()


def _gravel() -> np.ndarray:
    canvas = Canvas(256, 256, "#f0f0f0", seed=5)
    furrows = 0.022 * np.cos(canvas.y * 2 * np.pi * 16 + 0.4 * canvas.noise(3, 3))
    canvas.shade(1 + furrows + 0.02 * canvas.noise(128, 128) + 0.008 * canvas.noise(4, 4))
    return canvas.finished()


def _foliage() -> np.ndarray:
    canvas = Canvas(256, 256, "#d8d8d8", seed=6)
    canvas.shade(1 + 0.04 * canvas.noise(7, 7) + 0.05 * canvas.noise(48, 48))
    canvas.wash("#fffbd0", 0.5 * ramp(canvas.noise(56, 56), 0.7, 1.3))
    canvas.wash("#70808a", 0.5 * ramp(canvas.noise(40, 40), 0.9, 1.5))
    return canvas.finished()


def _bamboo_shadow(canvas: Canvas, stems: tuple[float, ...]) -> None:
    """The shadow that bamboo in the garden throws on the paper."""
    random = canvas.random
    for blur, opacity, chosen in ((3.5, 0.16, stems[1::2]), (1.4, 0.26, stems[::2])):
        shapes = []
        for x in chosen:
            lean = random.uniform(-0.08, 0.08)
            shapes.append(stroke((x, x + lean * 0.35 + 0.5j, x + lean + 1j), (0.022, 0.014)))
            for height in random.uniform(0.45, 1.0, 6):
                node = x + lean * height**1.5 + 1j * height
                side = random.choice((-1, 1))
                tip = node + side * random.uniform(0.06, 0.17) + 0.03j
                shapes.append(stroke((node, (node + tip) / 2 + 0.012j, tip), (0.004, 0.002)))
                droops = random.uniform(-1.5, 0.3, 5)
                reaches = 0.1 * (side * np.cos(droops) + 1j * np.sin(droops))
                shapes += [leaf(tip + (node - tip) * random.uniform(0, 0.5), r) for r in reaches]
        canvas.fill("#8f9a72", shapes, opacity, blur)


def _bars(along: np.ndarray, spacing: float, half_width: float, pixel: float) -> np.ndarray:
    from_bar = np.abs((along + spacing / 2) % spacing - spacing / 2)
    return np.clip((half_width - from_bar) / pixel + 0.5, 0, 1)


def _shoji() -> np.ndarray:
    """Four doors side by side."""
    canvas = Canvas(1024, 512, PAPER, seed=4)
    canvas.wash("#f3dcae", 0.55 * ramp(canvas.y, 0.75, -0.1))
    _bamboo_shadow(canvas, (0.2, 0.36, 0.62, 1.3, 1.72, 1.86))
    bars = np.maximum(
        _bars(canvas.x, 1 / 6, 0.0032, 1 / 512), _bars(canvas.y, 1 / 7, 0.0032, 1 / 512)
    )
    canvas.wash(LATTICE, bars)
    canvas.wash("#7d5a39", _bars(canvas.x, 1 / 2, 0.015, 1 / 512))
    return canvas.finished()


def _transom() -> np.ndarray:
    """A diamond lattice over paper."""
    canvas = Canvas(256, 128, "#fbeecb")
    rising, falling = (_bars(canvas.x + way * canvas.y, 0.5, 0.022, 0.012) for way in (1, -1))
    canvas.wash(LATTICE, np.maximum(rising, falling))
    return canvas.finished()


def _round_window() -> np.ndarray:
    canvas = Canvas(384, 384, PAPER, seed=9)
    _bamboo_shadow(canvas, (0.7, 0.85, 0.52))
    uprights = [stroke((x, x + 1j), (0.011, 0.011)) for x in (0.24, 0.3, 0.36, 0.76)]
    rails = [stroke((1j * y, 1 + 1j * y), (0.011, 0.011)) for y in (0.26, 0.32, 0.7)]
    canvas.fill(LATTICE, uprights + rails)
    canvas.fill("#54392a", [np.concatenate([disc(0.5 + 0.5j, 0.8), disc(0.5 + 0.5j, 0.465)])])
    return canvas.finished()


_RECIPES: dict[str, tuple[Callable[[], np.ndarray], float]] = {  # the painter, and the glow
    "straw": (_straw, 0.0),
    "timber": (_grain, 0.0),
    "paving": (lambda: _courses(Canvas(512, 512, "#f0f0f0", seed=7), 4, 3, 0.14), 0.0),
    "masonry": (lambda: _courses(Canvas(256, 256, "#ececec", seed=8), 6, 3, 0.26), 0.0),
    "gravel": (_gravel, 0.0),
    "foliage": (_foliage, 0.0),
    "shoji": (_shoji, 1.0),
    "transom": (_transom, 1.0),
    "round-window": (_round_window, 1.0),
    "screen": (paintings.screen_painting, 0.35),
    "scroll": (paintings.scroll_painting, 0.2),
    "doors": (paintings.door_painting, 0.45),
}


@functools.cache
def material(name: str) -> Material:
    paint, glow = _RECIPES[name]
    return Material(baked(name, b"", __name__, lambda: {"pixels": paint()})["pixels"], glow=glow)
