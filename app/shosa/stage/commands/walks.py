"""Walking."""

from shosa.stage import values
from shosa.stage.commands.base import Tagged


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
        self.points = tuple(values.point("each of points", each, 2) for each in self.points)


class Halt(Tagged):
    agent: str


WalkCommand = SetWalker | GoTo | Follow | Halt
