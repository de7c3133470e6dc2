"""Tells a person from the still background behind them. Pictures are (height, width, 3) bytes."""

from collections.abc import Sequence

import numpy as np

from shosa.graphs.vision.opencv import cv2
from shosa.motion.jit import Array

LEAST_CHANGE, NOISES = 14.0, 3.2  # levels, and medians of the change, that make a pixel foreground
SHADE, SHADE_TINT = (0.45, 0.97), 0.07  # a shadow's share of the light, and its change of colour
THIGHS = 0.5, 0.6  # of a body's height, from its top; shadows are looked for below them
UPRIGHT = 3.0  # the square of a standing body's height is more than so many times its area
USUAL_SHADE = 0.72  # cloth that is lighter cannot be told from a shadow by its light
FOLDS = 0.08  # by which the light varies over a piece of cloth
LEAST_AREA, MOST_AREA = 0.002, 0.6  # of the picture, for a person
NEAR = 0.02  # of its width, across which the pieces of one body are joined
ADAPTING = 0.02  # the share of each picture that the background takes in
CANDIDATES = 6  # pictures in which a clearer background is looked for


def plate_of(pictures: Sequence[Array]) -> Array:
    """The background: the median, mended where someone stood in it for most of the time.

    Where a picture differs from it, the person is in whichever has edges around that place.
    """
    smooth = [_smoothed(each) for each in pictures]
    plate = np.median(smooth, axis=0)
    for index in np.unique(np.linspace(0, len(smooth) - 1, CANDIDATES).astype(int)):
        picture = _lit_like(smooth[index], plate)
        changed = cv2.morphologyEx(_changed(picture, plate), cv2.MORPH_CLOSE, _disc(2))
        count, labels = cv2.connectedComponents(changed)
        rims = labels * (changed > cv2.erode(changed, _disc(1)))
        ours, theirs = (
            np.bincount(rims.ravel(), _edges(p).ravel(), count) for p in (plate, picture)
        )
        clearer = (theirs < ours) & (np.arange(count) > 0)
        mended = cv2.dilate(clearer[labels].astype(np.uint8), _disc(2)) > 0
        plate[mended] = picture[mended]
    return np.asarray(plate)


class Foreground:
    def __init__(self, plate: Array) -> None:
        self._plate, self._darkest = plate.copy(), 0.0

    def of(self, picture: Array) -> Array | None:
        """255 where the largest thing that is not background is, or None if there is none."""
        plate = self._plate
        seen = _lit_like(_smoothed(picture), plate)
        changed = _changed(seen, plate)
        if changed.mean() > MOST_AREA:
            return None
        clear = cv2.dilate(changed, _disc(4)) == 0
        cv2.accumulateWeighted(seen, plate, ADAPTING, clear.astype(np.uint8))
        if (body := _largest(changed)) is None:
            return None
        rows = np.flatnonzero(body.any(axis=1))
        hips, low = (int(rows[0] + share * (rows[-1] - rows[0])) for share in THIGHS)
        near = slice(hips, rows[-1] + 1)
        light = _shade(seen[near], plate[near])
        if (rows[-1] - rows[0]) ** 2 > UPRIGHT * body.sum():  # else the thighs are elsewhere
            self._darkest = _darkest_shadow(light[: low - hips][body[hips:low] > 0])
        body[low : near.stop] &= light[low - hips :] <= self._darkest
        body = _largest(cv2.morphologyEx(body, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)))
        return None if body is None else cv2.morphologyEx(body, cv2.MORPH_CLOSE, _disc(1)) * 255


def _smoothed(picture: Array) -> Array:
    return np.asarray(cv2.GaussianBlur(picture.astype(np.float32), (0, 0), 0.7))


def _lit_like(picture: Array, plate: Array) -> Array:
    """Undo a change of the camera's exposure or white balance."""
    return np.asarray(picture * np.median((plate[::6, ::6] + 4) / (picture[::6, ::6] + 4), (0, 1)))


def _changed(picture: Array, plate: Array) -> Array:
    change = np.sqrt(np.einsum("ijk,ijk->ij", picture - plate, picture - plate))
    changed = change > max(LEAST_CHANGE, NOISES * float(np.median(change[::3, ::3])))
    return np.asarray(cv2.medianBlur(changed.astype(np.uint8), 3))


def _shade(picture: Array, plate: Array) -> Array:
    """The share of the light that is left where it may be a shadow, and elsewhere 0."""
    light = np.vecdot(picture, plate) / (np.vecdot(plate, plate) + 1)
    tint = np.linalg.norm(picture - light[..., None] * plate, axis=2)
    alike = tint < SHADE_TINT * np.linalg.norm(picture, axis=2) + LEAST_CHANGE / 3
    return np.asarray(light * (alike & (light > SHADE[0]) & (light < SHADE[1])))


def _darkest_shadow(thighs: Array) -> float:
    """Where the thighs' own cloth would pass for shade, only what is lighter can be a shadow."""
    cloth = thighs[thighs > 0]
    darkest = float(np.median(cloth)) + FOLDS if len(cloth) > len(thighs) / 2 else 0.0
    return darkest if darkest < USUAL_SHADE else 0.0


def _largest(mask: Array) -> Array | None:
    _, labels = cv2.connectedComponents(cv2.dilate(mask, _disc(round(NEAR * mask.shape[1] / 2))))
    areas = np.bincount(labels[mask > 0], minlength=1)
    enough = areas.max() > LEAST_AREA * mask.size
    return np.asarray(mask & (labels == areas.argmax())) if enough else None


def _edges(picture: Array) -> Array:
    return np.asarray(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _disc(1)).sum(axis=2))


def _disc(radius: int) -> Array:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2))
