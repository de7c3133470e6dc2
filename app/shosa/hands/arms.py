"""Says each frame where the hands in use should be, and has the solver take them there."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from shosa.figures.props import Prop
from shosa.hands.fades import Fades
from shosa.hands.things import things_among
from shosa.ik.build import BUILD
from shosa.ik.reach import pose
from shosa.ik.reach.chain import CHAIN
from shosa.ik.reach.tasks import LESSER_TASKS
from shosa.locomotion.protocol import BASE_POSE
from shosa.motion import quat
from shosa.motion.angles import MIRROR_SIGNS
from shosa.motion.channels import ANGLES
from shosa.motion.jit import Array, records
from shosa.motion.quat import Quat
from shosa.motion.skeleton import BONE_COUNT, HAND
from shosa.motion.vec import Vec3
from shosa.verbs.key_poses import body_file, finger_angles

if TYPE_CHECKING:
    from shosa.cast.cast import Cast
    from shosa.hands.holding import Hold

OPEN_HAND = "soft"
SWITCHING = 0.8  # s over which a lesser task comes or goes
ALL_ON = (True,) * len(LESSER_TASKS)


class HandGoal(NamedTuple):
    wrist: Vec3
    fingers: Array  # (15, 3) joint angles
    turn: Quat | None = None  # of the hand in the world; without one it follows the forearm
    load: float = 0.0  # as a share of the body's mass


class Aim(Protocol):
    """Whatever leads a hand. It must be C2 in time."""

    def goal(self, cast: "Cast", time: float) -> HandGoal: ...


class Point(NamedTuple):
    """A place in the world, for an open hand."""

    place: Vec3
    side: int

    def goal(self, cast: "Cast", time: float) -> HandGoal:
        fingers = finger_angles(body_file().value.hand[OPEN_HAND])
        return HandGoal(self.place, fingers * MIRROR_SIGNS if self.side else fingers)


@dataclass
class Pair:
    """One agent's arms."""

    build: Array  # one row
    aims: tuple[Fades[Aim | None], ...] = field(default_factory=lambda: (Fades(None), Fades(None)))
    chain: Array = field(default_factory=lambda: records(1, CHAIN))


def prepare() -> None:
    """Compile the solver, which is otherwise done when it is first needed."""
    chain, build, base_pose = (records(1, row) for row in (CHAIN, BUILD, BASE_POSE))
    body = np.zeros((BONE_COUNT, 4)), np.zeros((BONE_COUNT, 3)), np.zeros((BONE_COUNT, 4))
    pose.reach(chain, build, np.zeros((0, 7)), base_pose, np.zeros(ANGLES), *body)


def block_of(prop: Prop) -> tuple[float, ...] | None:
    """Its centre, half sizes and facing, if it is in the way."""
    if (under := prop.footprint()) is None:
        return None
    half = prop.size[1] / 2
    middle = under.x, prop.place[1] + half, under.z
    return *middle, under.half_width, half, under.half_depth, under.facing


class Arms:
    def __init__(self, props: Mapping[str, Prop]) -> None:
        self.props, self.things = tuple(props.values()), things_among(props)
        self.holds: dict[int, Hold] = {}  # by row, while a thing is in the hands
        self.loose: dict[str, float] = {}  # things that go on by themselves, and until when
        self.by_row: dict[int, Pair] = {}  # of those whose hands are in use
        self.blocks = np.array([b for b in map(block_of, self.props) if b]).reshape(-1, 7)
        self._switches: dict[int, Fades[tuple[bool, ...]]] = {}

    def lead(self, cast: "Cast", row: int, side: int, aim: Aim | None, *when: float) -> None:
        """Hand an arm over to an aim, or back. `when` is the time and the seconds that it takes."""
        if row not in self.by_row:
            build = cast.builds[row : row + 1].copy()
            build["long_armed"] = False  # a hand that is sent to the floor may go there
            self.by_row[row] = Pair(build)
        self.by_row[row].aims[side].go(aim, *when)

    def tasks(self, row: int) -> dict[str, bool]:
        switches = self._switches[row].latest if row in self._switches else ALL_ON
        return dict(zip(LESSER_TASKS, switches, strict=True))

    def switch(self, row: int, tasks: dict[str, bool], time: float) -> None:
        switches = tuple((self.tasks(row) | tasks).values())
        self._switches.setdefault(row, Fades(ALL_ON)).go(switches, time, SWITCHING)

    def remove(self, row: int) -> None:
        """What it held is back where it last lay."""
        if hold := self.holds.pop(row, None):
            hold.thing.lay(hold.thing.home)
            hold.thing.user = None
        self.by_row.pop(row, None)
        self._switches.pop(row, None)

    def misses(self, cast: "Cast", row: int, hold: "Hold") -> Array:
        """(hands, 3) how far each wrist is from its grip."""
        return np.array([cast.positions[row, HAND[s]] - hold.closed(s).wrist for s in hold.grips])

    def pose(self, cast: "Cast", time: float) -> None:
        for name, until in list(self.loose.items()):
            thing = self.things[name]
            thing.move(cast, min(time, until))
            if time >= until:
                del self.loose[name]
                thing.lay(thing.led)
        for hold in self.holds.values():
            hold.thing.move(cast, time)
        for row, pair in list(self.by_row.items()):
            if all(aims.latest is None and aims.settled(time) for aims in pair.aims):
                del self.by_row[row]
                continue
            for side, aims in enumerate(pair.aims):
                goals = [(s, aim.goal(cast, time)) for s, aim in aims.shares(time) if aim and s > 0]
                _ask(pair.chain, side, goals)
            switches = self._switches.get(row) or Fades(ALL_ON)
            pair.chain["tasks"] = sum(s * np.array(on) for s, on in switches.shares(time))
            if pair.chain["weights"].any():
                body = cast.rotations[row], cast.positions[row], cast.orientations[row]
                base_pose, channels = cast.base_poses[row : row + 1], cast.gesture_layer.rows[row]
                pose.reach(pair.chain, pair.build, self.blocks, base_pose, channels, *body)

    def carry(self, cast: "Cast") -> None:
        """A thing stays in hands that fall short."""
        for row, hold in self.holds.items():
            x, y, z = (hold.thing.led.place + self.misses(cast, row, hold).mean(axis=0)).tolist()
            hold.thing.shown = hold.thing.led._replace(place=(x, y, z))


def _ask(chain: Array, side: int, goals: list[tuple[float, HandGoal]]) -> None:
    """Write the blend of these goals into the solver's record."""
    weight = sum(share for share, _ in goals)
    chain["weights"][0, side] = min(weight, 1.0)
    chain["loads"][0, side] = sum(share * goal.load for share, goal in goals)
    if not goals:
        return
    shares = np.array([share for share, _ in goals]) / weight
    chain["goals"][0, side] = shares @ np.array([goal.wrist for _, goal in goals])
    chain["fingers"][0, side] = np.tensordot(shares, [goal.fingers for _, goal in goals], 1)
    holding = [goal.turn is not None for _, goal in goals]
    turns = np.array([goal.turn for _, goal in goals if goal.turn] or [quat.IDENTITY])
    turn = (shares[holding] * np.sign(turns @ turns[0])) @ turns if any(holding) else turns[0]
    chain["turns"][0, side] = turn / np.linalg.norm(turn)
    chain["holds"][0, side] = shares[holding].sum()
