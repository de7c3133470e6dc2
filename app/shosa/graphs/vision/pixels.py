"""What a person's own pixels say. The network marks each picture afresh, and so it slips."""

from typing import NamedTuple

import numpy as np

from shosa.graphs.vision import looks
from shosa.graphs.vision.libraries import cv2
from shosa.graphs.vision.looks import Person
from shosa.motion.jit import Array

PATCH, PATCH_RADII, WINDOW = 128, 6, 19  # pixels and radii across a patch; and pixels round a point
STRAYING = 2.0  # of its pixels, by which a point may miss its start when it is followed back
TOP = 5  # points of `looks.upper_body` that are on the head and the shoulders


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

    def patch(self, corner: complex, scale: float, size: tuple[int, int]) -> Array:
        """From a steadied corner, with so many steadied pixels to each of its own."""
        unit, start = scale * self.zoom, self.placed(np.array(corner))
        matrix = np.array([(unit.real, -unit.imag, start.real), (unit.imag, unit.real, start.imag)])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        patch = cv2.warpAffine(self.grey, matrix, size, None, flags, cv2.BORDER_REPLICATE)
        return np.asarray(patch)


def step(joints: Array, before: Still, now: Still, guess: complex) -> complex:
    """How far the upper body has gone from these steadied joints, if about as far as the guess."""
    return _common(_steps(before, now, joints, looks.upper_body(joints), guess), guess)


def carried(known: Person, before: Still, now: Still, guess: complex, *, stays: bool) -> Person:
    """Moved as their pixels have. One who stays may bend, and one who travels goes as a whole."""
    points = looks.upper_body(known.steadied)
    steps = _steps(before, now, known.steadied, np.r_[points, known.steadied], guess)
    upper, own = np.split(steps, [len(points)])
    whole = _common(upper, guess)
    moves, top = np.full(len(own), whole), _common(upper[:TOP], whole)
    if stays:
        moves[: looks.THIGHS[0]] = top
        moves[looks.THIGHS] = _common(own[looks.THIGHS], 0j)
        moves[looks.KNEES[0] :] = _common(own[looks.SHINS], 0j)
    joints = now.placed(known.steadied + moves)
    shift = (joints - known.joints)[looks.THIGHS].mean()
    slid = np.array([(1, 0, shift.real), (0, 1, shift.imag)])
    return known._replace(
        joints=joints,
        steadied=known.steadied + moves,
        silhouette=cv2.warpAffine(known.silhouette, slid, now.grey.shape[::-1]),
        is_new=False,
        is_marked=False,
    )


def radius_of(joints: Array) -> float:
    return max(float(joints[looks.CORE].std()), 1.0)


def _steps(before: Still, now: Still, joints: Array, points: Array, guess: complex) -> Array:
    """How far each steadied point has gone, or NaN if it is lost."""
    scale = PATCH_RADII * radius_of(joints) / PATCH
    corner, size = points.mean() - scale * PATCH * (0.5 + 0.5j), (PATCH, PATCH)
    old, new = before.patch(corner, scale, size), now.patch(corner + guess, scale, size)
    light = before.grey[::4, ::4].mean() / (now.grey[::4, ::4].mean() + 1e-9)
    new = cv2.convertScaleAbs(new, alpha=light)
    starts = ((points - corner) / scale).astype(np.complex64).view(np.float32).reshape(-1, 2)
    window = WINDOW, WINDOW
    ends, found, _ = cv2.calcOpticalFlowPyrLK(old, new, starts, None, winSize=window, maxLevel=1)
    backs = cv2.calcOpticalFlowPyrLK(new, old, ends, None, winSize=window, maxLevel=1)[0]
    kept = (found.ravel() > 0) & (np.linalg.norm(backs - starts, axis=1) < STRAYING)
    return np.where(kept, guess + scale * ((ends - starts) @ (1, 1j)), np.nan)


def _common(steps: Array, otherwise: complex) -> complex:
    kept = steps[~np.isnan(steps)]
    if 3 * len(kept) < len(steps):
        return otherwise
    return complex(np.median(kept.real), np.median(kept.imag))
