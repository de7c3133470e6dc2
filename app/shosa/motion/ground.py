"""Where a body can walk."""

from dataclasses import dataclass
from typing import NamedTuple


class Obstacle(NamedTuple):
    """A rectangle on the floor that cannot be walked through. Metres and radians."""

    x: float
    z: float
    half_width: float  # along its own X
    half_depth: float  # along its own Z
    facing: float = 0.0


class Bounds(NamedTuple):
    """The walls around a floor."""

    low_x: float
    low_z: float
    high_x: float
    high_z: float


@dataclass(frozen=True)
class Ground:
    """A level floor at y = 0. With no bounds it goes on for ever."""

    bounds: Bounds | None = None
    obstacles: tuple[Obstacle, ...] = ()
