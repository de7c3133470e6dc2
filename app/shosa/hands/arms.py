"""Says each frame where the hands in use should be, and has the solver take them there."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from shosa.figures.props import Prop
from shosa.hands.aims import Abandoned, Aim, HandGoal
from shosa.hands.fades import Fades
from shosa.hands.grips import solid_of
from shosa.hands.holding import Hold
from shosa.hands.support import add_support
from shosa.hands.things import Bodies, things_among
from shosa.ik.reach import pose
from shosa.ik.reach.chain import CHAIN
from shosa.ik.reach.tasks import LESSER_TASKS
from shosa.motion import quat
from shosa.motion.jit import Array, records

SWITCHING = 0.8  # s over which a lesser task comes or goes
CHANGING_FOOTING = 1.0  # s
ALL_ON = (True,) * len(LESSER_TASKS)


class Footing(Enum):
    """What the legs are doing. The solver shifts the hips only while an agent stands."""

    STANDS = auto()
    WALKS = auto()
    KNEELS = auto()


@dataclass
class Pair:
    """One agent's arms."""

    build: Array  # one row
    aims: tuple[Fades[Aim | None], ...] = field(default_factory=lambda: (Fades(None), Fades(None)))
    footing: Fades[Footing] = field(default_factory=lambda: Fades(Footing.STANDS))
    chain: Array = field(default_factory=lambda: records(1, CHAIN))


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

    def lead(
        self, bodies: Bodies, row: int, side: int, aim: Aim | None, time: float, seconds: float
    ) -> None:
        """Hand an arm over to an aim, or back, in so many seconds."""
        if row not in self.by_row:
            build = bodies.builds[row : row + 1].copy()
            build["long_armed"] = False  # a hand that is sent to the floor may go there
            self.by_row[row] = Pair(build)
        aims, pose = self.by_row[row].aims[side], bodies.base_poses[row]
        if aim is None:
            here = tuple(pose.hips.tolist()), float(pose.heading), time
            aims.change_each(
                lambda old: Abandoned(old, *here) if old and not isinstance(old, Abandoned) else old
            )
        aims.go(aim, time, seconds)

    def are_in_use(self, row: int, time: float) -> bool:
        aims = self.by_row[row].aims if row in self.by_row else ()
        return any(each.latest is not None or not each.settled(time) for each in aims)

    def set_footing(
        self, row: int, footing: Footing, time: float, *, at_once: bool = False
    ) -> None:
        """Arms that are only being let down keep the footing that they had."""
        pair = self.by_row[row]
        if at_once:
            pair.footing = Fades(footing)
        elif footing is not pair.footing.latest and any(aims.latest for aims in pair.aims):
            pair.footing.go(footing, time, CHANGING_FOOTING)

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
            hold.thing.user = hold.thing.bound_for = None
        self.by_row.pop(row, None)
        self._switches.pop(row, None)

    def floor_taken(self) -> Array:
        """(n, 3) the x, z and radius of each thing that lies somewhere, or is being put there."""
        aloft = [hold.thing for hold in self.holds.values()]
        circles = [
            (*place[::2], solid_of(thing.prop).half[2])
            for thing in self.things.values()
            if (place := thing.bound_for if thing in aloft else thing.home.place)
        ]
        return np.reshape(circles, (-1, 3))

    def support(self, bodies: Bodies, gestures: Array, rows: slice, time: float) -> None:
        """Let the rest of each body in `rows` answer what its hands are led to do."""
        for row, pair in self.by_row.items():
            if row in range(len(gestures))[rows] and self.are_in_use(row, time):
                add_support(bodies, row, pair.aims, gestures[row], time)

    def pose(self, bodies: Bodies, rows: slice, time: float) -> None:
        """Move the things, and the hands of the agents in `rows`."""
        posed = range(len(bodies.builds))[rows]
        for name, until in list(self.loose.items()):
            thing = self.things[name]
            thing.move(bodies, min(time, until))
            if time >= until:
                del self.loose[name]
                thing.lay(thing.led)
        for row, hold in self.holds.items():
            if row in posed:
                hold.thing.move(bodies, time)
        for row, pair in [each for each in self.by_row.items() if each[0] in posed]:
            if not self.are_in_use(row, time):
                continue
            shares = list(pair.footing.shares(time))
            pair.chain["walking"] = sum(s for s, f in shares if f is Footing.WALKS)
            pair.chain["afoot"] = sum(s for s, f in shares if f is Footing.STANDS)
            for side, aims in enumerate(pair.aims):
                base_pose = bodies.base_poses[row]
                shown = [(share, aim) for share, aim in aims.shares(time) if aim and share > 0]
                _ask(pair.chain, side, [(s, aim.goal(base_pose, time)) for s, aim in shown])
            switches = self._switches.get(row) or Fades(ALL_ON)
            pair.chain["tasks"] = sum(s * np.array(on) for s, on in switches.shares(time))
            if pair.chain["weights"].any():
                body = bodies.rotations[row], bodies.positions[row], bodies.orientations[row]
                base_pose, channels = bodies.base_poses[row : row + 1], bodies.channels[row]
                pose.reach(pair.chain, pair.build, self.blocks, base_pose, channels, *body)

    def carry(self, positions: Array, rows: slice) -> None:
        """Keep each thing in its hands, where those fall short of it."""
        for row, hold in self.holds.items():
            if row in range(len(positions))[rows]:
                x, y, z = (hold.thing.led.place + hold.misses(positions[row]).mean(axis=0)).tolist()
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
