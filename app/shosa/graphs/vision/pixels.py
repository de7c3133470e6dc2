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

CELLS = 12  # to a radius, in a map of change
REACH, ABOVE, BELOW = 1.5, 1.5, 2.5  # radii that the map covers, from the neck
CHEST, WAIST = 0.25, 0.9  # radii below the neck
HEAD = 0.27  # radii round the skull, where a change is a turn of the head
NOISE, SLIP = 0.025, 0.35  # changes that mean nothing: a share of the light, and a shift in cells
DIMMEST = 80  # levels of light, below which the noise gets no smaller
BLUR, HAND = 0.7, 1.3  # cells over which the pictures are pooled, and their change
BORDER = 2  # pixels at the picture's edge, which often flicker


class Still(NamedTuple):
    """A picture, in which what was first at z has gone to `zoom * z + shift` with the camera."""

    grey: Array
    zoom: complex = 1
    shift: complex = 0

    def steadied(self, places: Array) -> Array:
        return (places - self.shift) / self.zoom

    def placed(self, steadied: Array) -> Array:
        return steadied * self.zoom + self.shift

    def has(self, places: Array, margin: float = 0) -> Array:
        (height, width), x, y = self.grey.shape, places.real, places.imag
        return np.asarray(np.minimum.reduce([x, y, width - x, height - y]) > margin)


def followed(person: Person, known: Person, before: Still, now: Still, guess: complex) -> Person:
    """With the course and the nod since they were known, if they went about as far as the guess."""
    steps = _steps(before, now, known, looks.upper_body(known.steadied), guess)
    return person._replace(
        course=known.course + _common(steps, guess),
        nod=_common(steps[:TOP], _common(steps, 0j)).imag,
    )


def carried(known: Person, before: Still, now: Still, guess: complex, *, stays: bool) -> Person:
    """Moved as their pixels have. One who stays may bend, and one who travels goes as a whole."""
    points = looks.upper_body(known.steadied)
    steps = _steps(before, now, known, np.r_[points, known.steadied], guess)
    upper, own = np.split(steps, [len(points)])
    step = _common(upper, guess)
    moves, top = np.full(len(own), step), _common(upper[:TOP], step)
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
        course=known.course + step,
        silhouette=cv2.warpAffine(known.silhouette, slid, now.grey.shape[::-1]),
        is_new=False,
        is_marked=False,
        nod=top.imag,
    )


def stirred(person: Person, before: Still, now: Still) -> Person:
    """With how much their pixels have changed."""
    joints, cell = person.steadied, _radius(person) / CELLS
    corner = joints[looks.SHOULDERS].mean() - CELLS * cell * complex(REACH, ABOVE)
    columns, rows = round(2 * REACH * CELLS), round((ABOVE + BELOW) * CELLS)

    def cells(still: Still) -> Array:
        patch = _patch(still, corner, cell / 2, (2 * columns, 2 * rows)).astype(np.float32)
        return np.asarray(cv2.GaussianBlur(patch, (0, 0), 2 * BLUR))[::2, ::2] + 1

    old, new = cells(before), cells(now)
    old *= np.median(new / old)  # the exposure
    slope = np.minimum(np.hypot(*np.gradient(old)), np.hypot(*np.gradient(new)))
    change = abs(new - old) / (NOISE * max(new.mean(), DIMMEST) + SLIP * slope)
    places = corner + cell * np.add.outer(1j * np.arange(rows), np.arange(columns))
    change *= abs(places - joints[looks.SKULL]) > HEAD * CELLS * cell
    change *= before.has(before.placed(places), BORDER) & now.has(now.placed(places), BORDER)
    change = cv2.GaussianBlur(change, (0, 0), HAND)
    chest, waist = (round((ABOVE + each) * CELLS) for each in (CHEST, WAIST))
    return person._replace(stir=looks.Stir(change[:chest].max(), change[waist:].max()))


def _radius(person: Person) -> float:
    return max(float(person.steadied[looks.CORE].std()), 1.0)


def _steps(before: Still, now: Still, known: Person, points: Array, guess: complex) -> Array:
    """How far each steadied point has gone, or NaN if it is lost."""
    scale = PATCH_RADII * _radius(known) / PATCH
    corner, size = points.mean() - scale * PATCH * (0.5 + 0.5j), (PATCH, PATCH)
    old, new = _patch(before, corner, scale, size), _patch(now, corner + guess, scale, size)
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


def _patch(still: Still, corner: complex, scale: float, size: tuple[int, int]) -> Array:
    step, start = scale * still.zoom, corner * still.zoom + still.shift
    to_picture = np.array([(step.real, -step.imag, start.real), (step.imag, step.real, start.imag)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpAffine(still.grey, to_picture, size, None, flags, cv2.BORDER_REPLICATE)
    return np.asarray(patch)
