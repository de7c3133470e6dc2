"""Works out how the camera shakes and zooms.

Each picture is laid over a key picture rather than over the one before, or errors would add up.
"""

import numpy as np

from shosa.graphs.vision.libraries import cv2
from shosa.graphs.vision.pixels import Still
from shosa.motion.jit import Array

SIDE = 200  # pixels along the longer side, at which pictures are compared
CORNERS, FAINTEST = 200, 0.004  # that are followed; and their least strength, beside the best's
SPACING, WINDOW, SLIP = 8, 15, 0.9  # pixels: between them, round each, and by which one may miss
FEWEST, WIDE = 8, 0.17  # that must agree; and their least spread, as a share of the width
KEPT = 0.45  # the share of a key's corners that must agree, for it to stay the key
PATIENCE = 3  # pictures in a row that may not fit a key at all, as when someone passes close by
FADING = 0.002  # the share of the turn and zoom that each new key lets go, lest errors add up


class Steadier:
    """Of one video, picture by picture."""

    def __init__(self) -> None:
        self._last = self._key = Still(np.zeros((1, 1), np.uint8))  # both small
        self._corners = np.zeros(0, complex)  # of the key, steadied
        self._unfit = PATIENCE

    def steadied(self, grey: Array, time: float) -> Still:
        scale = max(grey.shape) / SIDE
        size = [max(round(side / scale), WINDOW) for side in grey.shape[::-1]]
        small = cv2.GaussianBlur(cv2.resize(grey, size, interpolation=cv2.INTER_AREA), (0, 0), 0.7)
        still, agreeing = self._aligned(self._last._replace(grey=small))
        self._unfit = 0 if agreeing else self._unfit + 1
        if self._unfit > PATIENCE or 0 < agreeing < KEPT * len(self._corners):
            still = still._replace(zoom=still.zoom ** (1 - FADING))
            corners = cv2.goodFeaturesToTrack(small, CORNERS, FAINTEST, SPACING, blockSize=5)
            places = np.zeros(0) if corners is None else corners.reshape(-1, 2) @ (1, 1j)
            self._key, self._corners, self._unfit = still, still.steadied(places), 0
        self._last = still
        return Still(grey, still.zoom, still.shift * scale, time)

    def _aligned(self, guess: Still) -> tuple[Still, int]:
        """Also how many corners agree. They must lie wide: a bare wall's are all on the person."""
        places = guess.placed(self._corners)
        starts = places[guess.has(places, SPACING / 2)].astype(np.complex64)
        if len(starts) < FEWEST:
            return guess, 0
        starts = starts.view(np.float32).reshape(-1, 2)
        key = self._key.laid_over(guess)
        key = cv2.convertScaleAbs(key, alpha=guess.grey.mean() / (key.mean() + 1e-9))
        ends, found, _ = cv2.calcOpticalFlowPyrLK(
            key, guess.grey, starts, None, winSize=(WINDOW, WINDOW), maxLevel=1
        )
        starts, ends = starts[found.ravel() > 0], ends[found.ravel() > 0]
        if len(starts) < FEWEST:
            return guess, 0
        moved, agree = cv2.estimateAffinePartial2D(starts, ends, None, cv2.RANSAC, SLIP)
        across = starts[agree.ravel() > 0, 0]
        if moved is None or len(across) < FEWEST or across.std() < WIDE * guess.grey.shape[1]:
            return guess, 0
        zoom, _, shift = (1, 1j) @ moved
        return Still(guess.grey, guess.zoom * zoom, guess.shift * zoom + shift), len(across)
