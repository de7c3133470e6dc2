"""Where a body can walk, and how high the ground is there."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

HIGHEST_STEP = 0.22  # m; a higher edge is a cliff
HIGHEST_SIDE = 0.03  # m; nor does anyone step on or off the side of a slope or a flight
SEAM = 0.002  # m by which a slab overhangs, so that two which meet leave no crack
ASTRIDE = 0.02  # m to each side of an edge, at which its heights are compared
EDGE_SPACING, MOST_EDGE_PIECES = 0.05, 100  # m between those comparisons, and on one edge
CLIFF_THICKNESS = 0.01  # m
LEVEL = 0.01  # m of unevenness that nobody would notice


class Obstacle(NamedTuple):
    """A rectangle on the floor that cannot be walked through. Metres and radians."""

    x: float
    z: float
    half_width: float  # along its own X
    half_depth: float  # along its own Z
    facing: float = 0.0


class Slab(NamedTuple):
    """A rectangle of raised ground. It rises from its front, at its own +Z, to its back."""

    x: float
    z: float
    half_width: float
    half_depth: float
    facing: float
    front: float  # the height that it rises from
    back: float
    treads: int = 0  # of a flight of steps, whose last is as high as its back; none on a slope

    def heights(self, points: np.ndarray) -> np.ndarray:
        """(...) at (..., 2) points; 0 off the slab."""
        x, z = points[..., 0] - self.x, points[..., 1] - self.z
        sine, cosine = math.sin(self.facing), math.cos(self.facing)
        across, along = x * cosine - z * sine, x * sine + z * cosine
        inside = (abs(across) <= self.half_width + SEAM) & (abs(along) <= self.half_depth + SEAM)
        share = np.clip(0.5 - 0.5 * along / self.half_depth, 0.0, 1.0)
        if self.treads:
            share = np.maximum(np.ceil(share * self.treads), 1) / self.treads
        return np.where(inside, self.front + share * (self.back - self.front), 0.0)


class Bounds(NamedTuple):
    """The walls around a floor."""

    low_x: float
    low_z: float
    high_x: float
    high_z: float


@dataclass(frozen=True)
class Ground:
    """A floor at y = 0, and the slabs on it. With no bounds it goes on for ever."""

    bounds: Bounds | None = None
    obstacles: tuple[Obstacle, ...] = ()  # with the holes, and the slabs' `cliffs`
    slabs: tuple[Slab, ...] = ()
    holes: tuple[Obstacle, ...] = ()

    def __deepcopy__(self, _: object) -> "Ground":
        return self

    @property
    def is_rough(self) -> bool:
        """Whether feet must be placed with care."""
        return bool(self.slabs or self.holes)

    def heights(self, points: ArrayLike) -> np.ndarray:
        """(...) of the highest surface at (..., 2) points. A hole has that of its rim."""
        places = np.asarray(points, float)
        heights = np.zeros(places.shape[:-1])
        if self.slabs and places.size:
            flat = places.reshape(-1, 2)
            (low_x, low_z), (high_x, high_z) = flat.min(axis=0).tolist(), flat.max(axis=0).tolist()
            for slab in self.slabs:
                far = math.hypot(slab.half_width, slab.half_depth) + 2 * SEAM
                if low_x - far <= slab.x <= high_x + far and low_z - far <= slab.z <= high_z + far:
                    heights = np.maximum(heights, slab.heights(places))
        return heights

    def height(self, x: float, z: float) -> float:
        return float(self.heights((x, z))) if self.slabs else 0.0

    def is_level(self, points: ArrayLike, radius: float) -> np.ndarray:
        """(...) whether the ground is so within `radius` of (..., 2) points."""
        rings = np.outer((0.0, radius / 2, radius), np.exp(1j * np.arange(12) * math.tau / 12))
        around = np.column_stack([rings.real.ravel(), rings.imag.ravel()])
        heights = self.heights(np.asarray(points, float)[..., None, :] + around)
        return np.asarray(np.ptp(heights, axis=-1) < LEVEL)


def cliffs(slabs: Sequence[Slab]) -> Iterator[Obstacle]:
    """Thin obstacles along the edges that are too high to step up or down."""
    ground = Ground(slabs=tuple(slabs))
    for slab in slabs:
        for quarter in range(4):
            facing, is_side = slab.facing + quarter * math.pi / 2, quarter % 2
            half, away = (slab.half_width, slab.half_depth)[:: -1 if is_side else 1]
            outward = np.array([math.sin(facing), math.cos(facing)])
            along, middle = outward[::-1] * (1, -1), (slab.x, slab.z) + away * outward
            count = min(math.ceil(2 * half / EDGE_SPACING), MOST_EDGE_PIECES)
            cuts = np.linspace(-half, half, count + 1)
            points = middle + np.outer((cuts[1:] + cuts[:-1]) / 2, along)
            inner, outer = points - ASTRIDE * outward, points + ASTRIDE * outward
            drops = slab.heights(inner) - ground.heights(outer)
            most = HIGHEST_SIDE if is_side and slab.front != slab.back else HIGHEST_STEP
            changes = np.diff(np.r_[False, drops > most + 1e-9, False]).nonzero()[0]
            for first, last in cuts[changes].reshape(-1, 2).tolist():
                x, z = (middle + along * (first + last) / 2).tolist()
                yield Obstacle(x, z, (last - first) / 2, CLIFF_THICKNESS / 2, facing)
