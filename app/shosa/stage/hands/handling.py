"""Fetches things and puts them down. An errand is a walk, and then a list of timed moves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from shosa.errors import BadValueError
from shosa.motion import vec
from shosa.motion.skeleton import SIDES
from shosa.stage import commands, values
from shosa.stage.cast import Member
from shosa.stage.hands.arms import Aim
from shosa.stage.hands.grips import solid_of
from shosa.stage.hands.holding import Following, Hold
from shosa.stage.hands.reaching import LETTING_GO, THERE
from shosa.stage.hands.spots import Approach, Spot, resting_place
from shosa.stage.hands.things import Placement, yawed

if TYPE_CHECKING:
    from shosa.stage.director import Director

GRASP, RELEASE = "grasp", "release"  # the `name` of their events
LOOK_AGAIN = 1 / 15  # s, while an agent walks there
IN_FRONT = (0.9, 1.15)  # arms' lengths to the usual place for a thing; and clear of bent knees
ABOVE = 0.07  # m over its place, by which a thing leaves and comes down
# Each move, the seconds that it takes, and the seconds until the next begins.
MOVES = {
    GRASP: (
        *(("hover", 1.2, 0.85), ("open", 0.55, 0.55), ("check", 0, 0), ("close", 0.35, 0.35)),
        *(("take", 0, 0), ("raise", 0.45, 0.2), ("carry", 1.2, 1.2)),
    ),
    RELEASE: (
        *(("raise", 1.2, 0.9), ("lower", 0.55, 0.55), ("check", 0, 0), ("leave", 0, 0)),
        *(("open", 0.3, 0.3), ("hover", 0.45, 0.25), ("rest", 1.1, 1.1)),
    ),
}


@dataclass
class Errand:
    name: str
    action: int
    hold: Hold
    place: vec.Vec3  # where the thing is taken from, or put
    walk: int | None  # the action that takes the agent there
    due: float
    move: int = 0  # the next


class Handling:
    def __init__(self, director: "Director") -> None:
        self.errands: dict[str, Errand] = {}  # by the agent's name
        self.due = math.inf
        self._director = director

    def carry_out(self, member: Member, command: commands.HandCommand) -> int | None:
        director = self._director
        match command:
            case commands.Reach():
                x, y, z = command.point
                return director.reaching.reach(member, SIDES.index(command.hand), (x, y, z))
            case commands.Grasp():
                return self.grasp(member, command.prop, SIDES.index(command.hand))
            case commands.Release():
                return self.release(member, command.at)
            case commands.SetReachTasks():
                director.cast.arms.switch(member.row, command.tasks, director.time)
        return None

    def grasp(self, member: Member, name: str, side: int) -> int:
        arms = self._director.cast.arms
        if not arms.things:
            raise BadValueError("this scene has nothing to pick up; the room has")
        thing = arms.things[values.choice("thing to pick up", name, arms.things)]
        if held := arms.holds.get(member.row):
            raise BadValueError(f"{member.name} holds the {held.thing.name}; release that first")
        if thing.user not in (None, member.name):
            raise BadValueError(f"{thing.user} has the {name}, or is fetching it")
        hold, place = Hold.of(thing, member.character, side), thing.home.place
        approach = hold.approach(member.character, *place[::2], lying=True)
        action = self._begin(member, GRASP, hold, place, approach)
        thing.user = member.name
        return action

    def release(self, member: Member, at: Sequence[float] | None) -> int:
        cast = self._director.posed_cast()
        if not (hold := cast.arms.holds.get(member.row)):
            raise BadValueError(f"{member.name} holds nothing")
        if at is None:
            here, near = self._spot(member), hold.approach(member.character, 0, 0, lying=False)
            feet = Placement((here.x, 0.0, here.z), yawed(here.facing))
            at = feet.moved(
                (
                    near.aside,
                    0.0,
                    IN_FRONT[member.name in self._director.postures.by_name] * near.arm,
                )
            )[::2]
        place = resting_place(at, cast.arms.props)
        for other in cast.arms.things.values():
            room = sum(solid_of(each.prop).half[2] for each in (other, hold.thing))
            lies = other is not hold.thing and all(
                h.thing is not other for h in cast.arms.holds.values()
            )
            if lies and math.dist(other.home.place, place) < room:
                raise BadValueError(f"the {other.name} is there; choose a free place")
        approach = hold.approach(member.character, *place[::2], lying=False)
        return self._begin(member, RELEASE, hold, place, approach)

    def check_free(self, member: Member, side: int) -> None:
        if (hold := self._director.cast.arms.holds.get(member.row)) and side in hold.grips:
            raise BadValueError(f"{member.name}'s {SIDES[side]} hand holds the {hold.thing.name}")

    def break_off(self, member: Member) -> None:
        """What is in the hands stays there, and what is not is left."""
        if not (errand := self.errands.pop(member.name, None)):
            return
        director = self._director
        director.tell("interrupted", member, errand.name, errand.action)
        if errand.walk is not None and member.walk == errand.walk:
            director.walks.halt(member)
        holds = member.row in director.cast.arms.holds
        if errand.move:
            self._make(member, errand, "carry" if holds else "rest", LETTING_GO)
        if not holds and errand.hold.thing.user == member.name:
            errand.hold.thing.user = None

    def wake(self) -> None:
        director = self._director
        if self.due > director.time:
            return
        for name, errand in list(self.errands.items()):
            member = director.cast.members[name]
            while self.errands.get(name) is errand and errand.due <= director.time:
                self._go_on(member, errand)
        self.due = min((errand.due for errand in self.errands.values()), default=math.inf)

    def _spot(self, member: Member) -> Spot:
        carriage = self._director.posed_cast().carriages[member.row]
        return Spot(float(carriage.hips[0]), float(carriage.hips[2]), float(carriage.heading))

    def _begin(
        self, member: Member, name: str, hold: Hold, place: vec.Vec3, approach: Approach
    ) -> int:
        director, here, spot = self._director, self._spot(member), None
        if member.walk is not None or not approach.is_at_hand(here):
            others = [self._spot(m) for m in director.cast.members.values() if m is not member]
            if not (spot := approach.spot(here, director.cast.carriers.ground, others)):
                x, _, z = place
                raise BadValueError(f"there is nowhere to stand within reach of ({x:.2f}, {z:.2f})")
        self.break_off(member)
        director.cut_solo(member)
        director.reaching.stop(member, cut=True)
        action = director.act()
        director.tell("started", member, name, action, hold.thing.name)
        walk = director.walks.go_to(member, commands.GoTo(member.name, *spot)) if spot else None
        self.errands[member.name] = Errand(name, action, hold, place, walk, director.time)
        self.due = director.time
        return action

    def _go_on(self, member: Member, errand: Errand) -> None:
        director, moves = self._director, MOVES[errand.name]
        settling = director.postures.by_name.get(member.name)
        if errand.move == 0 and (member.walk is not None or (settling and settling.action)):
            errand.due = director.time + LOOK_AGAIN
        elif errand.move == len(moves):
            del self.errands[member.name]
            director.tell("finished", member, errand.name, errand.action, errand.hold.thing.name)
        else:
            if errand.move == 0:
                director.reaching.free(member, errand.hold.grips)
                if errand.name == GRASP:
                    errand.hold.face(self._spot(member).facing)
            move, seconds, wait = moves[errand.move]
            errand.move, errand.due = errand.move + 1, director.time + wait
            self._make(member, errand, move, seconds)

    def _make(self, member: Member, errand: Errand, move: str, seconds: float) -> None:
        director, cast, hold = self._director, self._director.cast, errand.hold
        thing, when = hold.thing, (director.time, seconds)
        match move:
            case "hover" | "open" | "close" | "rest":
                for side in hold.grips:
                    aim: Aim | None = None if move == "rest" else Following(hold, side)
                    if move in ("hover", "open"):
                        aim = hold.hovering(side, float(move == "hover"))
                    cast.arms.lead(cast, member.row, side, aim, *when)
            case "raise" | "lower":
                turn = thing.home.turn
                if errand.name == RELEASE:
                    turn = yawed(self._spot(member).facing - hold.facing)
                place = vec.add(errand.place, (0.0, ABOVE * (move == "raise"), 0.0))
                thing.stations.go(Placement(place, turn), *when)
            case "carry":
                thing.stations.go(hold.carried(member.character, member.row), *when)
            case "take":
                cast.arms.holds[member.row] = hold
            case "leave":
                del cast.arms.holds[member.row]
                thing.lay(thing.led)
                thing.user = None
            case "check":
                misses = cast.arms.misses(cast, member.row, hold)
                if (miss := float(np.linalg.norm(misses, axis=1).max())) > THERE:
                    remark = f"{member.name}'s hand stops {miss:.2f} m short"
                    director.tell("unreachable", member, errand.name, errand.action, remark)
                    self.break_off(member)
