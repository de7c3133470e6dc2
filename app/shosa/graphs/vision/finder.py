"""A small network that finds people by how they move, where the pose model may see only clutter.

`benchmarks/train_finder.py` trains it, to pass over statues and over moving things of other shapes.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from shosa.graphs.vision import networks, pixels
from shosa.graphs.vision.libraries import cv2
from shosa.graphs.vision.looks import CORE
from shosa.graphs.vision.pixels import Still
from shosa.motion.jit import Array
from shosa.paths import ASSETS

WEIGHTS = ASSETS / "finder.npz"
STRIDES, STEP = (2, 2, 1, 2, 1, 1), 8  # of the layers; and pixels between the cells that come out
LAGS = -25, -8, -2, 2, 8, 25  # looks from now, of the pictures that this one is compared with
SIDE, SMALLEST = 320, 16  # pixels along the largest map's longer side, and the least's shorter
RADIUS = 6.5  # pixels of a person in the map that suits them; each map is half the last
LEAST, MOST = 0.15, 4  # the least chance of a sighting, and the most sightings
DOUBT = 1.5  # log odds against those in the largest map, whose noise is not averaged away
BODY = 2.0  # radii from a body's middle to the top of its head


class Sighting(NamedTuple):
    chance: float
    joints: Array  # (15,) rough, and with no telling of left from right


def sightings(stills: Sequence[Still], now: int) -> list[Sighting]:
    """In one of some stills that are no larger than SIDE. The likeliest comes first."""
    (*layers, (weights, biases)), found = networks.layers_in(WEIGHTS), []
    maps, scale = maps_of(stills, now), 1
    while min(maps.shape[:2]) >= SMALLEST:
        cells = networks.convolved(shaded(maps), layers, STRIDES) @ weights + biases
        chances = expit(cells[..., 0] - DOUBT * (scale == 1))
        is_peak = (chances > LEAST) & (chances == cv2.dilate(chances, None))
        for row, column in np.argwhere(is_peak):
            offsets = cells[row, column, 1:].reshape(-1, 2) @ (1, 1j)
            joints = scale * (STEP * complex(column, row) + RADIUS * offsets)
            found.append(Sighting(float(chances[row, column]), joints))
        maps, scale = shrunk(maps, 2), 2 * scale
    found = sorted(found, key=lambda each: -each.chance)[: MOST**2]
    return [each for each in found if not any(_hides(other, each) for other in found)][:MOST]


def _hides(one: Sighting, other: Sighting) -> bool:
    """Whether the other is a worse sighting of the same body, or is of a part such as its head."""
    if apart(one.joints, other.joints) < 1:
        return one.chance > other.chance
    radius, offset = pixels.radius_of(one.joints), (one.joints - other.joints)[CORE].mean()
    is_within = abs(offset) < BODY * radius and 2 * pixels.radius_of(other.joints) < radius
    return bool(is_within and 2 * one.chance > other.chance)


def apart(joints: Array, others: Array) -> float:
    """How unlike two bodies are in place and size. Under 1, they are much the same."""
    radius, other = pixels.radius_of(joints), pixels.radius_of(others)
    offset = (joints - others)[CORE].mean() / max(radius, other)
    return float(np.hypot(abs(offset), np.log(radius / other)))


def maps_of(stills: Sequence[Still], now: int) -> Array:
    """What differs from each of the other pictures, the edges, and the light."""
    still = stills[now]
    new = pixels.softened(still.grey)
    light, slope = pixels.light_of(new), pixels.slope_of(new)
    maps = []
    for lag in LAGS:
        old = pixels.softened(stills[np.clip(now + lag, 0, len(stills) - 1)].laid_over(still))
        old = pixels.exposed_as(new, old)
        maps.append(pixels.change(new, old, np.minimum(slope, pixels.slope_of(old)), light))
    return np.asarray(cv2.merge([*maps, pixels.edges(slope, light), new / light]))


def shrunk(maps: Array, times: float) -> Array:
    quarters = (maps[..., :4], maps[..., 4:])  # OpenCV shrinks four at a time
    each = (cv2.resize(part, None, None, 1 / times, 1 / times, cv2.INTER_AREA) for part in quarters)
    return np.dstack(list(each))


def shaded(maps: Array) -> Array:
    """With shades in place of the light."""
    return np.dstack([maps[..., :-1], pixels.shades(maps[..., -1])])
