"""Maps of the pixels round a person, and of how they have changed. These need no exact joints."""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from shosa.graphs.vision import looks, pixels
from shosa.graphs.vision.libraries import cv2
from shosa.graphs.vision.looks import Change
from shosa.graphs.vision.pixels import Still
from shosa.motion.jit import Array

CELLS, RADII = (40, 48), 5.2  # across and down a map; and radii down it
PATCH = 2 * CELLS[0], 2 * CELLS[1]  # pixels, from which a map is made
LAGS = 1, 3, 8, 20  # looks over which a change is taken
FOLLOWED = 2  # and over which it is taken on the move, which leaves only the limbs' own
MAPS = 2 * len(LAGS) + 4  # five changes, three gains of edges, the flow, the edges and the shades
ACROSS, EDGES, SHADES = MAPS - 4, MAPS - 2, MAPS - 1  # the flow down comes after that across
SLOW = 0.7  # radii a second, above which a speed counts for less
BORDER = 2  # pixels at the picture's edge, which often flicker
RISING, FALLING = 0.4, 0.12  # shares of a change of size that a map follows; a bend is no change
ABOVE, INSTANT = 0.35, 0.001  # radii from the core's middle to a map's; and s
RATES = 3  # across, down and of growing
GRID = np.add.outer(2j * np.arange(CELLS[1]), 2 * np.arange(CELLS[0])) + (0.5 + 0.5j)


class Changes:
    """Of one person, look by look."""

    def __init__(self) -> None:
        self._flow = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow.setFinestScale(1)
        self._radius, self._joints = 0.0, np.zeros(0, complex)
        self._trail: deque[tuple[Still, complex]] = deque(maxlen=FOLLOWED + 1)  # with the courses

    def round(self, joints: Array, stills: Sequence[Still]) -> Change:
        """The joints are steadied, and are those in the last of the stills."""
        now, radius, rates, course = stills[-1], pixels.radius_of(joints), np.zeros(RATES), 0j
        if self._trail:
            (before, course), known = self._trail[-1], self._joints
            self._radius += (radius - self._radius) * (RISING if radius > self._radius else FALLING)
            step = pixels.step(known, before, now, looks.upper_body(joints - known).mean())
            course, step = course + step, step / self._radius
            growth = np.log(radius / pixels.radius_of(known))
            rates = np.array([step.real, step.imag, growth]) / (now.time - before.time)
        else:
            self._radius = radius
        self._joints = joints
        self._trail.append((now, course))
        olds = [stills[max(len(stills) - 1 - lag, 0)] for lag in LAGS]
        return Change(self._maps(olds), _eased(rates).astype(np.float32), course)

    def framing(self) -> tuple[complex, float]:
        """The latest patch's corner, and the steadied pixels to each of its own."""
        scale = RADII * self._radius / PATCH[1]
        middle = self._joints[looks.CORE].mean() - 1j * ABOVE * self._radius
        return middle - scale * complex(*PATCH) / 2, scale

    def _maps(self, olds: list[Still]) -> Array:
        (earlier, then), (now, course) = self._trail[0], self._trail[-1]
        corner, scale = self.framing()
        new = _patch(now, corner, scale)
        befores = [_patch(each, corner, scale) for each in olds]
        befores.append(_patch(earlier, corner + then - course, scale))
        light, slope = pixels.light_of(new), pixels.slope_of(new)
        befores = [pixels.exposed_as(new, each) for each in befores]
        edges, changed, gained = pixels.edges(slope, light), [], []
        for old in befores:
            was = pixels.slope_of(old)
            changed.append(pixels.change(new, old, np.minimum(slope, was) / min(scale, 1), light))
            gained.append(edges - pixels.edges(was, light))
        pair = (cv2.convertScaleAbs(each, alpha=110 / light) for each in (new, befores[0]))
        seconds = max(now.time - olds[0].time, INSTANT)
        speeds = _eased(_halved(self._flow.calc(*pair, None)) * (-RADII / PATCH[1] / seconds))
        maps = [_halved(each) for each in (*changed, *gained[1:-1])]
        maps += list(np.moveaxis(speeds, -1, 0) * cv2.GaussianBlur(maps[0], (3, 3), 1) * 2)
        maps += [_halved(edges), pixels.shades(_halved(new) / light)]
        shown = now.has(now.placed(corner + scale * GRID), BORDER)
        return np.asarray((np.stack(maps, axis=-1) * shown[..., None]).clip(-1, 1), np.float32)


def _patch(still: Still, corner: complex, scale: float) -> Array:
    fine = min(math.ceil(scale / 1.5), 4)
    patch = still.patch(corner, scale / fine, (fine * PATCH[0], fine * PATCH[1]))
    return pixels.softened(cv2.resize(patch, PATCH, interpolation=cv2.INTER_AREA))


def _halved(patch: Array) -> Array:
    return np.asarray(cv2.resize(patch, CELLS, interpolation=cv2.INTER_AREA))


def _eased(speeds: Array) -> Array:
    return np.asarray(np.arcsinh(speeds / SLOW) / 2)
