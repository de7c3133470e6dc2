"""Painting with soft masks, for the pictures and surfaces of the props."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFilter

from shosa.figures import shapes
from shosa.motion.mesh import rgb

OVERSAMPLING = 2


class Canvas:
    """A picture one unit high. A place on it is a complex number: x from the left, y up."""

    def __init__(self, width: int, height: int, ground: str, seed: int = 0) -> None:
        self.random = np.random.default_rng(seed)
        self.pixels = np.tile(np.array(rgb(ground), np.float32), (height, width, 1))
        self.width = width / height
        self.x = (np.arange(width, dtype=np.float32)[None, :] + 0.5) / height
        self.y = 1 - (np.arange(height, dtype=np.float32)[:, None] + 0.5) / height

    def noise(self, across: int, down: int) -> np.ndarray:
        """Smooth noise of about unit size that repeats, with so many bumps each way."""
        height, width, _ = self.pixels.shape
        bumps = np.pad(self.random.normal(size=(down, across)), 2, mode="wrap")
        image = Image.fromarray(bumps.astype(np.float32))
        inner = (2, 2, across + 2, down + 2)
        return np.asarray(image.resize((width, height), Image.Resampling.BICUBIC, inner))

    def wash(self, colour: str, mask: np.ndarray) -> None:
        """Lay on colour as thickly as `mask` says, from 0 to 1."""
        self.pixels += (np.array(rgb(colour), np.float32) - self.pixels) * mask[..., None]

    def shade(self, factor: np.ndarray) -> None:
        self.pixels *= factor[..., None]

    def fill(
        self, colour: str, outlines: Iterable[np.ndarray], opacity: float = 1.0, blur: float = 0.0
    ) -> None:
        """Paint shapes, each an array of places. `blur` is in pixels."""
        height, width, _ = self.pixels.shape
        mask = Image.new("L", (width * OVERSAMPLING, height * OVERSAMPLING))
        draw = ImageDraw.Draw(mask)
        for outline in outlines:
            corners = np.column_stack([outline.real, 1 - outline.imag]) * mask.height
            draw.polygon(corners.ravel().tolist(), fill=255)
        soft = mask.reduce(OVERSAMPLING).filter(ImageFilter.GaussianBlur(blur))
        self.wash(colour, np.asarray(soft, np.float32) * (opacity / 255))

    def finished(self) -> np.ndarray:
        return np.round(np.clip(self.pixels, 0, 1) * 255).astype(np.uint8)


def line(through: ArrayLike, count: int = 40) -> np.ndarray:
    """A smooth line through some places."""
    places = np.asarray(through, complex)
    return shapes.curve(np.column_stack([places.real, places.imag]), count) @ np.array([1, 1j])


def stroke(through: ArrayLike, widths: Sequence[float]) -> np.ndarray:
    """The outline of a brush stroke whose width passes through `widths` on its way."""
    path = line(through)
    half = np.interp(np.linspace(0, 1, len(path)), np.linspace(0, 1, len(widths)), widths) / 2
    heading = np.gradient(path)
    aside = 1j * heading / np.abs(heading) * half
    return np.concatenate([path + aside, (path - aside)[::-1]])


def disc(centre: complex, radius: float, squash: float = 1.0) -> np.ndarray:
    turn = np.linspace(0, 2 * np.pi, 40)
    return centre + radius * (np.cos(turn) + 1j * squash * np.sin(turn))


def leaf(root: complex, reach: complex) -> np.ndarray:
    t = np.linspace(0, 1, 10)
    aside = 0.1j * np.sin(np.pi * t**0.7)
    return root + reach * np.concatenate([t + aside, (t - aside)[::-1]])
