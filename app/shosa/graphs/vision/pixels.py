"""Steadied grey pictures, and the plain measures that are taken of their pixels."""

from typing import NamedTuple

import numpy as np

from shosa.graphs.vision import looks
from shosa.graphs.vision.libraries import cv2
from shosa.motion.jit import Array

PATCH, PATCH_RADII, WINDOW = 128, 6, 19  # pixels and radii across a patch; and pixels round a point
STRAYING = 2.0  # of its pixels, by which a point may miss its start when it is followed back
NOISE, SLIP = 0.06, 0.3  # changes that mean little: a share of the light, and a shift in pixels
EDGE = 0.05  # the share of the light by which a plain edge rises in a pixel
DIMMEST = 60  # levels of light, below which the noise gets no smaller


class Still(NamedTuple):
    """A picture, in which what was first at z has gone to `zoom * z + shift` with the camera."""

    grey: Array
    zoom: complex = 1
    shift: complex = 0
    time: float = 0.0  # s

    def steadied(self, places: Array) -> Array:
        return (places - self.shift) / self.zoom

    def placed(self, steadied: Array) -> Array:
        return steadied * self.zoom + self.shift

    def has(self, places: Array, margin: float = 0) -> Array:
        (height, width), x, y = self.grey.shape, places.real, places.imag
        return np.asarray(np.minimum.reduce([x, y, width - x, height - y]) > margin)

    def patch(self, corner: complex, scale: complex, size: tuple[int, int]) -> Array:
        """From a steadied corner, with so many steadied pixels to each of its own."""
        unit, start = scale * self.zoom, self.placed(np.array(corner))
        matrix = np.array([(unit.real, -unit.imag, start.real), (unit.imag, unit.real, start.imag)])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        patch = cv2.warpAffine(self.grey, matrix, size, None, flags, cv2.BORDER_REPLICATE)
        return np.asarray(patch)

    def laid_over(self, other: "Still") -> Array:
        """As it would be with the other's camera."""
        return self.patch(-other.shift / other.zoom, 1 / other.zoom, other.grey.shape[::-1])

    def within(self, side: int) -> "Still":
        """Shrunk, if it is longer than so many pixels."""
        share = min(side / max(self.grey.shape), 1)
        grey = cv2.resize(self.grey, None, None, share, share, cv2.INTER_AREA)
        return self._replace(grey=grey, shift=share * self.shift)


def softened(grey: Array) -> Array:
    return np.asarray(cv2.GaussianBlur(grey.astype(np.float32) + 1, (3, 3), 0.7))


def light_of(soft: Array) -> float:
    return max(float(soft.mean()), DIMMEST)


def slope_of(soft: Array) -> Array:
    return np.asarray(cv2.magnitude(cv2.Sobel(soft, -1, 1, 0), cv2.Sobel(soft, -1, 0, 1)) / 8)


def exposed_as(new: Array, old: Array) -> Array:
    return np.asarray(old * np.median(new[::4, ::4] / old[::4, ::4]))


def change(new: Array, old: Array, slope: Array, light: float) -> Array:
    """From 0 to 1. It counts for less on a slope, where a slight shift makes one."""
    size = abs(new - old) / (NOISE * light + SLIP * slope)
    return np.asarray(size / (1 + size))


def edges(slope: Array, light: float) -> Array:
    return np.asarray(slope / (slope + EDGE * light))


def shades(light: Array) -> Array:
    """From -1 to 1: how much lighter than its surroundings each place is."""
    return np.asarray(np.tanh(2.5 * (light - cv2.blur(light, (13, 13)))))


def radius_of(joints: Array) -> float:
    return max(float(joints[looks.CORE].std()), 1.0)


def step(joints: Array, before: Still, now: Still, guess: complex) -> complex:
    """How far the upper body has gone from these steadied joints, if about as far as the guess."""
    points, scale = looks.upper_body(joints), PATCH_RADII * radius_of(joints) / PATCH
    corner, size = points.mean() - scale * PATCH * (0.5 + 0.5j), (PATCH, PATCH)
    old, new = before.patch(corner, scale, size), now.patch(corner + guess, scale, size)
    light = before.grey[::4, ::4].mean() / (now.grey[::4, ::4].mean() + 1e-9)
    new = cv2.convertScaleAbs(new, alpha=light)
    starts = ((points - corner) / scale).astype(np.complex64).view(np.float32).reshape(-1, 2)
    window = WINDOW, WINDOW
    ends, found, _ = cv2.calcOpticalFlowPyrLK(old, new, starts, None, winSize=window, maxLevel=1)
    backs = cv2.calcOpticalFlowPyrLK(new, old, ends, None, winSize=window, maxLevel=1)[0]
    kept = (found.ravel() > 0) & (np.linalg.norm(backs - starts, axis=1) < STRAYING)
    if 3 * kept.sum() < len(kept):
        return guess
    return guess + scale * complex(*np.median((ends - starts)[kept], axis=0))
