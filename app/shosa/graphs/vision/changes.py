"""Maps of what has changed round a person. They say little of looks, and need no exact joints."""

from collections.abc import Sequence

import numpy as np

from shosa.graphs.vision import looks, pixels
from shosa.graphs.vision.libraries import cv2
from shosa.graphs.vision.looks import Change
from shosa.graphs.vision.pixels import Still
from shosa.motion.jit import Array

PATCH, CELLS, RADII = 64, 32, 5.2  # pixels, cells and radii across a map
LAGS = 1, 2, 5, 12  # looks over which a change is taken
MAPS = len(LAGS) + 3  # also the flow across and down, and the edges
NOISE, SLIP = 0.06, 0.5  # changes that mean little: a share of the light, and a shift in pixels
EDGE = 0.08  # the share of the light by which a plain edge rises in a pixel
DIMMEST = 60  # levels of light, below which the noise gets no smaller
SLOW = 1.0  # radii a second, above which a speed counts for less
BORDER = 2  # pixels at the picture's edge, which often flicker
RISING, FALLING = 0.4, 0.12  # shares of a change of size that a map follows; a bend is no change
ABOVE, INSTANT = 0.35, 0.001  # radii from the core's middle to a map's; and s
RATES = 3  # across, down and of growing


class Changes:
    """Of one person, look by look."""

    def __init__(self) -> None:
        self._flow = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow.setFinestScale(0)
        self._radius, self._course = 0.0, 0j
        self._last: tuple[Still, Array] | None = None

    def round(self, joints: Array, stills: Sequence[Still]) -> Change:
        """The joints are steadied, and are those in the last of the stills."""
        now, radius, rates = stills[-1], pixels.radius_of(joints), np.zeros(RATES)
        if self._last is None:
            self._radius = radius
        else:
            before, known = self._last
            self._radius += (radius - self._radius) * (RISING if radius > self._radius else FALLING)
            step = pixels.step(known, before, now, looks.upper_body(joints - known).mean())
            self._course, step = self._course + step, step / self._radius
            growth = np.log(radius / pixels.radius_of(known))
            rates = np.array([step.real, step.imag, growth]) / (now.time - before.time)
        self._last = now, joints
        olds = [stills[max(len(stills) - 1 - lag, 0)] for lag in LAGS]
        maps = self._maps(now, olds, joints[looks.CORE].mean() - 1j * ABOVE * self._radius)
        return Change(maps, _eased(rates).astype(np.float32), self._course)

    def _maps(self, now: Still, olds: list[Still], middle: complex) -> Array:
        scale = RADII * self._radius / PATCH
        corner = middle - scale * PATCH * (0.5 + 0.5j)
        places = corner + scale * np.add.outer(1j * np.arange(PATCH), np.arange(PATCH))

        def patch(still: Still) -> Array:
            fine = still.patch(corner, scale / 2, (2 * PATCH, 2 * PATCH))
            small = cv2.resize(fine, (PATCH, PATCH), interpolation=cv2.INTER_AREA)
            return np.asarray(cv2.GaussianBlur(small.astype(np.float32) + 1, (3, 3), 0.6))

        new, *befores = map(patch, (now, *olds))
        light, slope = max(new.mean(), DIMMEST), _slope(new)
        maps = []
        for old in befores:
            old *= np.median((new / old)[::4, ::4])  # the exposure
            change = abs(new - old) / (NOISE * light + SLIP * np.minimum(slope, _slope(old)))
            maps.append(change / (1 + change))
        pair = (cv2.convertScaleAbs(each, alpha=110 / light) for each in (new, befores[0]))
        seconds = max(now.time - olds[0].time, INSTANT)
        speeds = _eased(self._flow.calc(*pair, None) * (-RADII / PATCH / seconds))
        weights = cv2.GaussianBlur(maps[0], (5, 5), 1) * 2
        maps += [speeds[..., 0] * weights, speeds[..., 1] * weights, slope / (slope + EDGE * light)]
        shown = np.stack(maps, axis=-1) * now.has(now.placed(places), BORDER)[..., None]
        small = cv2.resize(shown, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
        return np.asarray(small.clip(-1, 1))


def _slope(patch: Array) -> Array:
    return np.asarray(cv2.magnitude(cv2.Sobel(patch, -1, 1, 0), cv2.Sobel(patch, -1, 0, 1)) / 8)


def _eased(speeds: Array) -> Array:
    return np.asarray(np.arcsinh(speeds / SLOW) / 2)
