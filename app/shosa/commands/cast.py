"""Who is on the stage, and what they can play."""

from shosa import values
from shosa.commands.base import Tagged
from shosa.errors import BadValueError
from shosa.figures.characters import CHARACTERS
from shosa.locomotion.kinds import WALKERS
from shosa.vocabulary import spelt


class AddAgent(Tagged):
    name: str
    character: str | None = None
    at: tuple[float, ...] = (0.0, 0.0)
    facing: float = 0.0
    walker: str = "steps"
    motions: tuple[str, ...] = ()
    ghost: bool = False  # it and the bodies of other walkers pass through each other

    def __post_init__(self) -> None:
        self.name = values.label("an agent's name", self.name)
        self.character, self.walker = spelt(self.character, CHARACTERS), spelt(self.walker, WALKERS)
        self.at = values.point("at", self.at, 2)
        self.facing = values.radians("facing", self.facing)


class RemoveAgent(Tagged):
    agent: str


class LoadVerb(Tagged):
    path: str


class LoadClip(Tagged):
    path: str
    take: str | None = None  # one of the file's animations; by default the first

    def __post_init__(self) -> None:
        if not isinstance(self.take, str | None):
            raise BadValueError(f"take must be an animation's name, not {self.take!r:.60}")


class MoveViewer(Tagged):
    """Says where the camera is, for those who look at it."""

    place: tuple[float, ...]

    def __post_init__(self) -> None:
        self.place = values.point("place", self.place, 3)
