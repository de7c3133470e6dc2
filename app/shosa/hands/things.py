"""Where the things that can be picked up are. A thing leads, and the hands that hold it follow."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

import numpy as np

from shosa.figures.props import Prop
from shosa.hands.fades import Fades
from shosa.motion import quat, vec
from shosa.motion.jit import Array
from shosa.motion.quat import Quat
from shosa.motion.skeleton import UPPER_CHEST
from shosa.motion.vec import Vec3


class Bodies(NamedTuple):
    """The arrays of a cast that hands and things read, with a row for each agent."""

    builds: Array
    base_poses: Array
    channels: Array
    rotations: Array
    positions: Array
    orientations: Array


def yawed(angle: float) -> Quat:
    return quat.exp((0.0, angle, 0.0))


class Placement(NamedTuple):
    """Of a thing's base. It is also the station of a thing that lies still."""

    place: Vec3
    turn: Quat

    def placement(self, bodies: Bodies, time: float) -> "Placement":
        return self

    def moved(self, point: Vec3) -> Vec3:
        return vec.add(self.place, quat.rotate(self.turn, point))

    def turned(self, angle: float) -> "Placement":
        return Placement(self.place, quat.mul(self.turn, yawed(angle)))


class Station(Protocol):
    """Whatever leads a thing. It must be C2 in time."""

    def placement(self, bodies: Bodies, time: float) -> Placement: ...


class Carried(NamedTuple):
    """Before an agent's chest, and level whatever that does."""

    row: int
    offset: Vec3  # left, up and ahead
    facing: float  # from the agent's
    tilt: Quat = quat.IDENTITY  # of a thing that need not stay level

    def placement(self, bodies: Bodies, time: float) -> Placement:
        x, y, z = bodies.positions[self.row, UPPER_CHEST].tolist()
        chest = Placement((x, y, z), yawed(float(bodies.base_poses["heading"][self.row])))
        return Placement(chest.moved(self.offset), quat.mul(chest.turn, self.tilt)).turned(
            self.facing
        )


class Thing:
    def __init__(self, name: str, prop: Prop) -> None:
        self.name, self.prop = name, prop
        self.home = Placement(prop.place, yawed(prop.facing))  # where it last lay
        self.user: str | None = None  # the agent that has it, or is fetching it
        self.bound_for: Vec3 | None = None  # where that agent is taking it from, or to
        self.stations: Fades[Station]
        self.lay(self.home)

    def lay(self, placement: Placement) -> None:
        self.stations = Fades(placement)
        self.home = self.led = self.shown = placement  # shown: as far as the hands got it

    def move(self, bodies: Bodies, time: float) -> None:
        """Call before the hands are posed."""
        shares, stations = zip(*self.stations.shares(time), strict=True)
        places, turns = map(
            np.array, zip(*(s.placement(bodies, time) for s in stations), strict=True)
        )
        turn = (shares * np.sign(turns @ turns[0])) @ turns
        place, turn = (shares @ places).tolist(), (turn / np.linalg.norm(turn)).tolist()
        self.led = self.shown = Placement(tuple(place), tuple(turn))


def things_among(props: Mapping[str, Prop]) -> dict[str, Thing]:
    return {name: Thing(name, prop) for name, prop in props.items() if prop.role == "thing"}
