"""Writes a looping GIF a frame at a time, with one palette throughout so that nothing flickers."""

from collections.abc import Iterable
from typing import IO

import numpy as np
from PIL import GifImagePlugin, Image
from scipy.spatial import KDTree

from shosa.motion.jit import Array

CLEAR = 255  # the index that leaves a pixel as it was; those below it are colours
LEVELS, CELL = 64, 4  # colours are counted and looked up in LEVELS³ cells, CELL wide
CHANNEL_WEIGHTS = np.array([0.9, 1.2, 0.75])  # how much the eye minds an error in each
REFINEMENTS = 8  # rounds of k-means
UNNOTICED = 5  # of 255: a pixel that has changed no more than this is not written again
LEAVE_IN_PLACE = 1  # GIF's disposal method
TICKS = 100  # a second, in which delays are counted


class Palette:
    """Fitted to sample pictures. It does not dither: that would crawl, and compress badly."""

    def __init__(self, samples: Iterable[Image.Image]) -> None:
        counts, sums = np.zeros(LEVELS**3), np.zeros((LEVELS**3, 3))
        for sample in samples:
            pixels = np.asarray(sample).reshape(-1, 3)
            cells = _cells(pixels)
            counts += np.bincount(cells, minlength=len(counts))
            sums += _sums(cells, pixels, len(counts))
        grid = np.indices((LEVELS,) * 3).reshape(3, -1).T * CELL + (CELL - 1) / 2
        seen = counts > 0
        grid[seen] = sums[seen] / counts[seen, None]
        grid *= CHANNEL_WEIGHTS
        # The root keeps a wide wall from taking the colours that a small face needs.
        centres = _cluster(grid[seen], np.sqrt(counts[seen]))
        self.colours = np.zeros((CLEAR + 1, 3), np.uint8)
        self.colours[: len(centres)] = (centres / CHANNEL_WEIGHTS).round()
        self._nearest = KDTree(centres).query(grid)[1].astype(np.uint8)

    def indices(self, pixels: Array) -> Array:
        return np.asarray(self._nearest[_cells(pixels)])


def write_gif(
    file: IO[bytes], pictures: Iterable[Image.Image], palette: Palette, fps: float
) -> None:
    """Each frame after the first holds only the pixels that changed."""
    shown: Array = np.zeros(0)  # the indices on the screen
    written: Array = np.zeros(0)  # the pixels that they were made from
    for frame, picture in enumerate(pictures):
        pixels = np.asarray(picture, np.int16)
        indices = palette.indices(pixels)
        if frame == 0:
            shown, written, changed = indices, pixels, np.ones(indices.shape, bool)
            first = Image.fromarray(indices)
            first.putpalette(palette.colours.tobytes())
            file.writelines(GifImagePlugin.getheader(first, info={"loop": 0})[0])
        else:
            changed = (indices != shown) & (np.abs(pixels - written).max(axis=2) > UNNOTICED)
            shown[changed], written[changed] = indices[changed], pixels[changed]
        box = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
        patch = Image.fromarray(np.where(changed, indices, np.uint8(CLEAR))).crop(box)
        ticks = round((frame + 1) * TICKS / fps) - round(frame * TICKS / fps)
        blocks = GifImagePlugin.getdata(
            patch,
            box[:2],
            duration=1000 * ticks // TICKS,
            transparency=CLEAR,
            disposal=LEAVE_IN_PLACE,
        )
        file.writelines(blocks)
    file.write(b";")


def _cells(pixels: Array) -> Array:
    red, green, blue = np.moveaxis(pixels.astype(np.int32) // CELL, -1, 0)
    return np.asarray((red * LEVELS + green) * LEVELS + blue)


def _sums(groups: Array, values: Array, count: int) -> Array:
    return np.column_stack([np.bincount(groups, column, count) for column in values.T])


def _cluster(points: Array, weights: Array) -> Array:
    """Weighted k-means, begun by taking again and again the point that is worst served."""
    chosen, errors = [], np.full(len(points), 3 * 255.0**2)
    for _ in range(min(CLEAR, len(points))):
        chosen.append(int((errors * weights).argmax()))
        errors = np.minimum(errors, ((points - points[chosen[-1]]) ** 2).sum(axis=1))
    centres = points[chosen]
    for _ in range(REFINEMENTS):
        groups = KDTree(centres).query(points)[1]
        mass = np.bincount(groups, weights, len(centres))[:, None]
        sums = _sums(groups, points * weights[:, None], len(centres))
        np.divide(sums, mass, out=centres, where=mass > 0)
    return np.asarray(centres)
