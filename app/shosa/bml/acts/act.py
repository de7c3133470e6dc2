"""What all acts share: their agent, their targets, and the adverbs that they set."""

from collections.abc import Iterable, Mapping, Sequence

from shosa.actions.body import Action, Body
from shosa.actions.world import World
from shosa.anim.parts import NO_PART
from shosa.bml.attributes import coordinates
from shosa.bml.model import Behaviour
from shosa.bml.schedule import Pace
from shosa.errors import unknown
from shosa.ik.gaze import CAMERA
from shosa.motion.skeleton import HEAD
from shosa.vocabulary import spelt

Places = Mapping[str, tuple[float, ...]]
Times = Mapping[str, float]  # of its sync points, on the stage's clock


class Unplayable(Exception):
    def __init__(self, cause: str, kind: str = "CANNOT_CREATE_BEHAVIOR") -> None:
        self.cause, self.kind = cause, kind


class Act:
    """Making one changes nothing, and raises `Unplayable` if it cannot be done."""

    fixed = False  # whether its times are settled once it has begun
    awaited: tuple[str, ...] = ()  # the points that come when the body gets there
    needs = NO_PART  # what no other behaviour of its agent can have meanwhile
    lets_go = "end"  # the point from which another can

    def __init__(self, behaviour: Behaviour, body: Body, world: World, places: Places) -> None:
        self.behaviour, self.body, self.world, self.places = behaviour, body, world, places
        self.action: Action | None = None  # that it has started
        self.done = 0  # of its points
        axes = world.cast.gesture_layer.library.axes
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
        if self.action:
            self.body.interrupt(self.action)

    def start(self, action: Action) -> None:
        self.action = action
        self.body.start(action)

    def is_there(self) -> bool:
        """At the point that is awaited."""
        return self.action is None or bool(self.action.outcome)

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
            self._before = self.world.cast.adverbs(self.body.row)
            self.body.set_adverbs(self.adverbs)

    def return_adverbs(self) -> None:
        """Those that nothing has set since. A shift keeps them."""
        if self.adverbs and not self.behaviour.kind.endswith("Shift"):
            now = self.world.cast.adverbs(self.body.row)
            ours = [axis for axis, value in self.adverbs.items() if now[axis] == value]
            self.body.set_adverbs({axis: self._before[axis] for axis in ours})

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
        name, bodies = self.behaviour.words[key], self.world.bodies
        if name in bodies or (name.lower() == CAMERA and name not in self.places):
            return name if name in bodies else CAMERA
        places = {**self.world.landmarks, **self.places}
        if point := places.get(spelt(name, places)) or coordinates(name):
            return point
        raise Unplayable(unknown("target", name, [CAMERA, *bodies, *places]), "NO_SUCH_TARGET")

    def point_of(self, target: str | tuple[float, ...]) -> tuple[float, ...]:
        """Where it is now. For an agent that has left, the camera stands in."""
        if not isinstance(target, str):
            return target
        if body := self.world.bodies.get(target):
            return tuple(body.positions[HEAD].tolist())
        return self.world.cast.gazes.viewer
