"""What all acts share: their agent, their targets, and the adverbs that they set."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from shosa.bml.attributes import coordinates
from shosa.bml.model import Behaviour
from shosa.bml.schedule import Pace
from shosa.cast.cast import Member
from shosa.cast.gazes import CAMERA
from shosa.errors import unknown
from shosa.motion.skeleton import HEAD
from shosa.vocabulary import spelt

if TYPE_CHECKING:
    from shosa.simulation import Simulation

Places = Mapping[str, tuple[float, ...]]
Times = Mapping[str, float]  # of its sync points, on the stage's clock


class Unplayable(Exception):
    def __init__(self, cause: str, kind: str = "CANNOT_CREATE_BEHAVIOR") -> None:
        self.cause, self.kind = cause, kind


class Act:
    """Making one changes nothing, and raises `Unplayable` if it cannot be done."""

    fixed = False  # whether its times are settled once it has begun
    awaited: tuple[str, ...] = ()  # the points that come when the body gets there
    needs: frozenset[str] = frozenset()  # what no other behaviour of its agent can have meanwhile
    lets_go = "end"  # the point from which another can

    def __init__(
        self, behaviour: Behaviour, member: Member, simulation: "Simulation", places: Places
    ) -> None:
        self.behaviour, self.member, self.simulation, self.places = (
            behaviour,
            member,
            simulation,
            places,
        )
        self.done = 0  # of its points
        axes = simulation.cast.gesture_layer.library.axes
        self.adverbs = {spelt(axis, axes): value for axis, value in behaviour.adverbs.items()}
        self.warnings: list[str] = []  # what it will do otherwise than was asked
        self._before: dict[str, float] = {}
        self.pace = self.prepare()

    def prepare(self) -> Pace:
        raise NotImplementedError

    def reach(self, point: str, times: Times) -> None:
        """Do what is to be done at this point."""

    def stop(self) -> None:
        """Break off, after its start and before its end."""

    def is_there(self) -> bool:
        """At the point that is awaited."""
        return True

    def was_cut_off(self) -> bool:
        """By something else, so that it will not reach its other points."""
        return False

    @property
    def next_point(self) -> str | None:
        return self.pace.points[self.done] if self.done < len(self.pace.points) else None

    @property
    def under_way(self) -> bool:
        return 0 < self.done < len(self.pace.points)

    def take_adverbs(self) -> None:
        if self.adverbs:
            self._before = self.simulation.cast.adverbs(self.member.row)
            self.simulation.set_adverbs(self.member, self.adverbs)

    def return_adverbs(self) -> None:
        """Those that nothing has set since. A shift keeps them."""
        if self.adverbs and not self.behaviour.kind.endswith("Shift"):
            now = self.simulation.cast.adverbs(self.member.row)
            ours = [axis for axis, value in self.adverbs.items() if now[axis] == value]
            self.simulation.set_adverbs(self.member, {axis: self._before[axis] for axis in ours})

    def paced(self, times: Sequence[float], quickest: float, holds: tuple[int, ...] = ()) -> Pace:
        return Pace(self.behaviour.points, tuple(times), quickest, holds, self.behaviour.given)

    def lexeme(self, name: str, kind: str, known: Iterable[str]) -> str:
        """In any case, and with underscores for dashes."""
        forms = {each.lower().replace("_", "-"): each for each in known}
        if name not in known and name.lower().replace("_", "-") not in forms:
            raise Unplayable(unknown(kind, name, known))
        return name if name in known else forms[name.lower().replace("_", "-")]

    def target(self, key: str = "target") -> str | tuple[float, ...]:
        """An agent's name, "camera", or a point."""
        name, members = self.behaviour.words[key], self.simulation.cast.members
        if name in members or (name.lower() == CAMERA and name not in self.places):
            return name if name in members else CAMERA
        places = {**self.simulation.landmarks, **self.places}
        if point := places.get(spelt(name, places)) or coordinates(name):
            return point
        raise Unplayable(unknown("target", name, [CAMERA, *members, *places]), "NO_SUCH_TARGET")

    def point_of(self, target: str | tuple[float, ...]) -> tuple[float, ...]:
        """Where it is now. For an agent that has left, the camera stands in."""
        if not isinstance(target, str):
            return target
        cast = self.simulation.posed_cast()
        if member := cast.members.get(target):
            return tuple(cast.positions[member.row, HEAD].tolist())
        return cast.gazes.viewer
