"""Walking."""

import math
from collections.abc import Sequence

import numpy as np

from shosa import values
from shosa.commands.base import Tagged
from shosa.errors import BadValueError

MOST_POINTS, LONGEST_PATH = 20_000, 2000.0  # of one path, and in metres
NARROWEST = 1.0  # m, of an area to roam


class SetWalker(Tagged):
    agent: str
    walker: str
    motions: tuple[str, ...] = ()


class GoTo(Tagged):
    agent: str
    x: float
    z: float
    facing: float | None = None

    def __post_init__(self) -> None:
        self.x, self.z = values.metres("x", self.x), values.metres("z", self.z)
        if self.facing is not None:
            self.facing = values.radians("facing", self.facing)


class Follow(Tagged):
    agent: str
    points: tuple[tuple[float, ...], ...]  # each (x, z)

    def __post_init__(self) -> None:
        given = self.points
        if not isinstance(given, Sequence | np.ndarray) or isinstance(given, str | bytes):
            raise BadValueError(f"points must be a list of (x, z), not {given!r:.60}")
        count = len(given) if getattr(given, "ndim", 1) else 0
        if not 0 < count <= MOST_POINTS:
            raise BadValueError(f"a path has 1 to {MOST_POINTS:,} points, not {count:,}")
        self.points = tuple(values.point(f"points[{at}]", p, 2) for at, p in enumerate(given))
        if (metres := sum(map(math.dist, self.points, self.points[1:]))) > LONGEST_PATH:
            raise BadValueError(f"a path is at most {LONGEST_PATH:,g} m long, not {metres:,.0f} m")


class Roam(Tagged):
    agent: str
    x: tuple[float, ...]  # low and high
    z: tuple[float, ...]

    def __post_init__(self) -> None:
        self.x, self.z = _span("x", self.x), _span("z", self.z)


def _span(name: str, given: object) -> tuple[float, ...]:
    try:
        low, high = values.point(name, given, 2)
    except BadValueError:
        low = high = 0.0
    if high - low < NARROWEST:
        raise BadValueError(
            f"{name} must be (low, high), at least {NARROWEST:g} m apart and within "
            f"{values.MOST_METRES:g} m, not {given!r:.60}"
        )
    return low, high


class Halt(Tagged):
    agent: str


WalkCommand = SetWalker | GoTo | Follow | Halt
