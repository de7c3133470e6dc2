"""What differs between two pictures in a row: how the camera moved, and how things in view did."""

from typing import NamedTuple

import numpy as np

from shosa.graphs.vision.libraries import cv2
from shosa.graphs.vision.pixels import Still
from shosa.motion.jit import Array

SIDE = 200  # pixels along the longer side, at which pictures are compared
SPACING, WINDOW = 14, 15  # pixels between the points that are followed, and round each
AGREEING, SLIP = 0.4, 0.4  # the share of them that must move as one, to within so many pixels
MOVED, NEAR = 10, 7  # levels that a pixel changes by; and pixels across which such pixels join
FEWEST_MOVED = 25  # pixels
FADING = 0.002  # the share of the camera's turn and zoom that is let go, or errors would add up


class Flow(NamedTuple):
    """The background at z, as x + iy, has gone to `zoom * z + shift`."""

    zoom: complex = 1
    shift: complex = 0
    moving: Array = np.zeros(0, complex)  # the places of the largest thing that moved otherwise


class View(NamedTuple):
    picture: Array  # (height, width, 3) bytes
    still: Still
    moving: Array  # as in a flow from the picture before


def view_of(picture: Array, time: float, before: View | None) -> View:
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    if before is None:
        return View(picture, Still(grey, time=time), Flow().moving)
    (zoom, shift, moving), last = flow_between(before.picture, picture), before.still
    zoom *= last.zoom**-FADING
    return View(picture, Still(grey, last.zoom * zoom, last.shift * zoom + shift, time), moving)


def flow_between(before: Array, picture: Array) -> Flow:
    scale = max(picture.shape) / SIDE
    old, new = (_grey(each, scale) for each in (before, picture))
    old = cv2.convertScaleAbs(old, alpha=new.mean() / (old.mean() + 1e-9))  # the exposure
    moved = _camera(old, new)
    old = cv2.warpAffine(old, moved, old.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    square = np.ones((2, 2), np.uint8)
    change = np.maximum(
        cv2.subtract(new, cv2.dilate(old, square)), cv2.subtract(cv2.erode(old, square), new)
    )
    changed = (cv2.blur(change, (3, 3)) > MOVED).astype(np.uint8)
    labels = cv2.connectedComponents(cv2.dilate(changed, np.ones((NEAR, NEAR), np.uint8)))[1]
    rows, columns = np.nonzero(changed)
    own = labels[rows, columns]
    moving = (columns + 1j * rows)[own == np.bincount(own, minlength=1).argmax()] * scale
    zoom, _, shift = (1, 1j) @ moved
    return Flow(zoom, shift * scale, moving if len(moving) >= FEWEST_MOVED else moving[:0])


def _grey(picture: Array, scale: float) -> Array:
    size = [max(round(side / scale), SPACING) for side in picture.shape[1::-1]]
    grey = cv2.resize(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), size, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.GaussianBlur(grey, (0, 0), 0.7))


def _camera(old: Array, new: Array) -> Array:
    """(2, 3). The points are on a grid, since a bare wall's only corners are on the person."""
    axes = (np.arange(SPACING // 2, side, SPACING, dtype=np.float32) for side in old.shape[::-1])
    points = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    ends, found, _ = cv2.calcOpticalFlowPyrLK(old, new, points, None, winSize=(WINDOW, WINDOW))
    found, enough = found.ravel() > 0, AGREEING * len(points)
    if found.sum() > enough:
        moved, agreeing = cv2.estimateAffinePartial2D(
            points[found], ends[found], None, cv2.RANSAC, SLIP
        )
        if moved is not None and agreeing.sum() > enough:
            return np.asarray(moved)
    return np.eye(2, 3)
