"""The repeating textures of the clothes."""

import numpy as np
from PIL import Image, ImageDraw

from shosa.figures.shapes import ramp
from shosa.motion.mesh import Colour

CANVAS = 1024  # pixels, painted at twice the texture's size to smooth the edges

_BLOSSOMS = (  # x, y and radius, as shares of the repeat
    (0.14, 0.16, 0.070),
    (0.27, 0.27, 0.042),
    (0.66, 0.10, 0.050),
    (0.82, 0.44, 0.072),
    (0.42, 0.60, 0.066),
    (0.11, 0.62, 0.038),
    (0.70, 0.80, 0.040),
    (0.22, 0.88, 0.052),
    (0.90, 0.86, 0.058),
)


def kimono_print(pattern: str, ground: Colour) -> np.ndarray:
    image = Image.new("RGB", (CANVAS, CANVAS), _bytes(np.array(ground)))
    paint = _blossoms if pattern == "blossom" else _kasuri
    paint(ImageDraw.Draw(image), np.array(ground))
    return np.asarray(image.reduce(2))


def pleat(*, striped: bool) -> np.ndarray:
    """The shading across one pleat, which darkens as it goes under the next."""
    across = (np.arange(128) + 0.5) / 128
    shade = 1 - 0.13 * ramp(across, 0.5, 0.0) - 0.30 * ramp(np.abs(across - 0.95), 0.06, 0.02)
    if striped:
        shade *= 0.94 + 0.06 * np.cos(across * 2 * np.pi * 5)
    return np.tile((shade * 255).astype(np.uint8)[None, :, None], (4, 1, 3))


def _bytes(colour: np.ndarray) -> tuple[int, ...]:
    return tuple(int(channel) for channel in np.clip(colour, 0, 1) * 255)


def _blossoms(draw: ImageDraw.ImageDraw, ground: np.ndarray) -> None:
    """Cherry flowers with notched petals, and loose petals between them."""
    turn = np.linspace(0, 2 * np.pi, 160)
    from_tip = np.abs((turn * 5 / (2 * np.pi)) % 1 - 0.5) * 2
    reach = (1 - 0.55 * from_tip**2.6) * (1 - 0.16 * ramp(from_tip, 0.22, 0))
    white, deep = (255, 248, 242), _bytes(ground * (0.93, 0.66, 0.72))
    for index, (x, y, radius) in enumerate(np.array(_BLOSSOMS) * CANVAS):
        petals = radius * reach * np.exp(1j * (turn + index)) + complex(x, y)
        small = radius < 0.045 * CANVAS
        draw.polygon([(p.real, p.imag) for p in petals], fill=deep if small else white)
        draw.circle((x, y), radius * 0.17, fill=white if small else deep)
        drift = np.array([x + 0.23 * CANVAS, y + 0.13 * CANVAS]) % (0.92 * CANVAS) + 0.04 * CANVAS
        loose = (16 * np.cos(turn) + 8j * np.sin(turn)) * np.exp(2j * index) + complex(*drift)
        draw.polygon([(p.real, p.imag) for p in loose], fill=white)


def _kasuri(draw: ImageDraw.ImageDraw, ground: np.ndarray) -> None:
    """Small well-frame crosses, as are woven into indigo cloth."""
    pale, step = _bytes(ground * 0.75 + 0.22), CANVAS // 4
    for row in range(4):
        for column in range(4):
            x, y = (column + 0.25 + 0.5 * (row % 2)) * step, (row + 0.5) * step
            for gap in (-13, 13):
                draw.line((x - 32, y + gap, x + 32, y + gap), fill=pale, width=8)
                draw.line((x + gap, y - 32, x + gap, y + 32), fill=pale, width=8)
