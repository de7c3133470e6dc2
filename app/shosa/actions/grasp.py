"""Fetches things and puts them down. An errand is a walk, and then a list of timed moves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from shosa import commands, vocabulary
from shosa.actions.attention import Look
from shosa.actions.reach import LETTING_GO, THERE, look_toward
from shosa.cast.cast import Member
from shosa.errors import BadValueError
from shosa.hands.arms import Aim
from shosa.hands.grips import solid_of
from shosa.hands.holding import Following, Hold
from shosa.hands.spots import Approach, Spot, resting_place
from shosa.hands.things import Placement, Thing, yawed
from shosa.motion import vec
from shosa.motion.skeleton import SIDES
from shosa.routines.keyed import Keyed
from shosa.routines.tracks import RoutineCurve
from shosa.scenes.routines import Routine, RoutineTable

if TYPE_CHECKING:
    from shosa.simulation import Simulation

GRASP, RELEASE = "grasp", "release"  # the `name` of their events
LOOK_AGAIN = 1 / 15  # s, while an agent walks there
IN_FRONT = (0.9, 1.15)  # arms' lengths to the usual place for a thing; and clear of bent knees
ABOVE = 0.07  # m over its place, by which a thing leaves and comes down
LOOK_ABOVE = 0.1  # m over a thing that the head aims, since the trunk will bend it further

Moves = tuple[tuple[str, float, float], ...]  # each: the seconds that it takes, and until the next
TAKING: Moves = (
    *(("hover", 1.2, 0.85), ("open", 0.55, 0.55), ("check", 0, 0), ("close", 0.35, 0.35)),
    ("take", 0, 0),
)
LIFTING: Moves = (("raise", 0.45, 0.2), ("carry", 1.2, 1.2))
LOWERING: Moves = (("raise", 1.2, 0.9), ("lower", 0.55, 0.55), ("check", 0, 0))
LEAVING: Moves = (("leave", 0, 0), ("open", 0.3, 0.3), ("hover", 0.45, 0.25), ("rest", 1.1, 1.1))
LEADING = 0.3  # s in which keys take a thing from where it lies


@dataclass
class Errand:
    name: str
    action: int
    hold: Hold
    place: vec.Vec3  # where the thing is taken from, or put
    moves: Moves
    keyed: Keyed | None = None  # what it is to do with the thing
    walk: int | None = None  # the action that takes the agent there
    due: float = 0.0
    move: int = 0  # the next
    look: Look | None = None
    goes_on: bool = False  # to the routine that it is named after


class Handling:
    def __init__(self, simulation: "Simulation") -> None:
        self.errands: dict[str, Errand] = {}  # by the agent's name
        self.due = math.inf
        self._simulation = simulation

    def carry_out(self, member: Member, command: commands.HandCommand) -> int | None:
        simulation = self._simulation
        match command:
            case commands.Reach():
                x, y, z = command.point
                return simulation.reaching.reach(member, SIDES.index(command.hand), (x, y, z))
            case commands.Grasp():
                return self.grasp(member, command.prop, SIDES.index(command.hand))
            case commands.Release():
                return self.release(member, command.at)
            case commands.SetReachTasks():
                simulation.cast.arms.switch(member.row, command.tasks, simulation.time)
        return None

    def grasp(self, member: Member, name: str, side: int) -> int:
        hold = Hold.of(self._free_thing(member, name), member.character, side)
        place = hold.thing.home.place
        spot = self._spot_for(member, hold.approach(member.character, *place[::2], lying=True))
        return self._begin(member, Errand(GRASP, 0, hold, place, TAKING + LIFTING), spot)

    def work(self, member: Member, routine: Routine, track: RoutineCurve, action: int) -> int:
        """Take the routine's thing, bring it to its place if it is elsewhere, and follow it."""
        table, prop, character = routine.table, routine.prop, member.character
        assert isinstance(table, RoutineTable) and prop
        held = self._simulation.cast.arms.holds.get(member.row)
        side = SIDES.index(table.hand)
        hold = held or Hold.of(self._free_thing(member, table.thing), character, side)
        self._check_room(hold, prop.place)
        if not held and math.dist(lies := hold.thing.home.place, prop.place) > THERE:
            spot = self._spot_for(member, hold.approach(character, *lies[::2], lying=True))
            fetching = Errand(routine.name, action, hold, lies, TAKING + LIFTING, goes_on=True)
            return self._begin(member, fetching, spot)
        approach = hold.approach(character, *prop.place[::2], lying=False)
        spot = self._spot_for(member, approach._replace(square=prop.facing, period=math.tau))
        held_for = track.seconds if table.let_go is None else table.let_go
        left = max(track.seconds - held_for - sum(wait for *_, wait in LEAVING), 0)
        moves = (*(LOWERING if held else TAKING), ("lead", LEADING, held_for), *LEAVING)
        errand = Errand(routine.name, action, hold, prop.place, (*moves, ("wait", 0, left)))
        errand.keyed = Keyed(prop, track)
        return self._begin(member, errand, spot)

    def put_back(self, member: Member, routine: str, action: int) -> int:
        """Leave what it holds where that last lay, and then go on with a routine."""
        hold = self._simulation.cast.arms.holds[member.row]
        place = hold.thing.home.place
        self._check_room(hold, place)
        approach = hold.approach(member.character, *place[::2], lying=True)
        errand = Errand(routine, action, hold, place, LOWERING + LEAVING[:-1], goes_on=True)
        errand.moves += (("rest", LETTING_GO, 0.3),)
        return self._begin(member, errand, self._spot_for(member, approach))

    def release(self, member: Member, at: Sequence[float] | None) -> int:
        cast = self._simulation.posed_cast()
        if not (hold := cast.arms.holds.get(member.row)):
            raise BadValueError(f"{member.name} holds nothing")
        if at is None:
            here, near = self._spot(member), hold.approach(member.character, 0, 0, lying=False)
            feet = Placement((here.x, 0.0, here.z), yawed(here.facing))
            at = feet.moved(
                (
                    near.aside,
                    0.0,
                    IN_FRONT[member.name in self._simulation.postures.by_name] * near.arm,
                )
            )[::2]
        place = resting_place(at, cast.arms.props)
        self._check_room(hold, place)
        spot = self._spot_for(member, hold.approach(member.character, *place[::2], lying=False))
        return self._begin(member, Errand(RELEASE, 0, hold, place, LOWERING + LEAVING), spot)

    def check_free(self, member: Member, side: int) -> None:
        if (hold := self._simulation.cast.arms.holds.get(member.row)) and side in hold.grips:
            raise BadValueError(f"{member.name}'s {SIDES[side]} hand holds the {hold.thing.name}")

    def break_off(self, member: Member) -> None:
        """What is in the hands stays there, and what is not is left."""
        if not (errand := self.errands.pop(member.name, None)):
            return
        simulation = self._simulation
        simulation.tell("interrupted", member, errand.name, errand.action)
        if errand.walk is not None and member.walk == errand.walk:
            simulation.walks.halt(member)
        holds = member.row in simulation.cast.arms.holds
        self._look_back(member, errand)
        if errand.move:
            self._make(member, errand, "carry" if holds else "rest", LETTING_GO)
        if not holds and errand.hold.thing.user == member.name:
            errand.hold.thing.user = None

    def wake(self) -> None:
        simulation = self._simulation
        if self.due > simulation.time:
            return
        for name, errand in list(self.errands.items()):
            member = simulation.cast.members[name]
            while self.errands.get(name) is errand and errand.due <= simulation.time:
                self._go_on(member, errand)
        self.due = min((errand.due for errand in self.errands.values()), default=math.inf)

    def _spot(self, member: Member) -> Spot:
        base_pose = self._simulation.posed_cast().base_poses[member.row]
        return Spot(float(base_pose.hips[0]), float(base_pose.hips[2]), float(base_pose.heading))

    def _free_thing(self, member: Member, name: str) -> Thing:
        arms = self._simulation.posed_cast().arms
        if not arms.things:
            raise BadValueError("this scene has nothing to pick up; the room has")
        name = vocabulary.choice("thing to pick up", name, arms.things)
        thing = arms.things[name]
        if held := arms.holds.get(member.row):
            raise BadValueError(f"{member.name} holds the {held.thing.name}; release that first")
        if thing.user not in (None, member.name):
            raise BadValueError(f"{thing.user} has the {name}, or is fetching it")
        if name in arms.loose:
            raise BadValueError(f"the {name} is still moving")
        return thing

    def _check_room(self, hold: Hold, place: vec.Vec3) -> None:
        arms = self._simulation.cast.arms
        aloft = [hold.thing, *(each.thing for each in arms.holds.values())]
        for other in arms.things.values():
            room = sum(solid_of(each.prop).half[2] for each in (other, hold.thing))
            if other not in aloft and math.dist(other.home.place, place) < room:
                raise BadValueError(f"the {other.name} is there; choose a free place")

    def _spot_for(self, member: Member, approach: Approach) -> Spot | None:
        """None, if it need not walk."""
        cast, here = self._simulation.cast, self._spot(member)
        stands = member.walk is None and not cast.base_poses[member.row].alone
        if stands and approach.is_at_hand(here):
            return None
        others = [self._spot(each) for each in cast.members.values() if each is not member]
        if not (spot := approach.spot(here, cast.sources.ground, others)):
            place = f"({approach.x:.2f}, {approach.z:.2f})"
            raise BadValueError(f"there is nowhere to stand within reach of {place}")
        return spot

    def _begin(self, member: Member, errand: Errand, spot: Spot | None) -> int:
        simulation = self._simulation
        self.break_off(member)
        simulation.cut_solo(member)
        simulation.reaching.stop(member, cut=True)
        if not errand.action:
            errand.action = simulation.act()
            simulation.tell("started", member, errand.name, errand.action, errand.hold.thing.name)
        if spot:
            errand.walk = simulation.walks.go_to(member, commands.GoTo(member.name, *spot))
        self.errands[member.name], errand.hold.thing.user = errand, member.name
        self.due = errand.due = simulation.time
        return errand.action

    def _go_on(self, member: Member, errand: Errand) -> None:
        simulation = self._simulation
        settling = simulation.postures.by_name.get(member.name)
        if errand.move == 0 and (member.walk is not None or (settling and settling.action)):
            errand.due = simulation.time + LOOK_AGAIN
        elif errand.move == len(errand.moves):
            del self.errands[member.name]
            self._look_back(member, errand)
            if errand.goes_on:
                simulation.demonstrations.go_on(member, errand.name, errand.action)
            else:
                thing = errand.hold.thing.name
                simulation.tell("finished", member, errand.name, errand.action, thing)
        else:
            if errand.move == 0:
                simulation.reaching.free(member, errand.hold.grips)
                if errand.moves[0] == TAKING[0]:
                    errand.hold.face(self._spot(member).facing)
                above = errand.hold.thing.prop.size[1] + LOOK_ABOVE
                errand.look = look_toward(
                    simulation, member, vec.add(errand.place, (0.0, above, 0.0))
                )
                simulation.attention.glance(member, errand.look)
            move, seconds, wait = errand.moves[errand.move]
            errand.move, errand.due = errand.move + 1, simulation.time + wait
            self._make(member, errand, move, seconds)

    def _look_back(self, member: Member, errand: Errand) -> None:
        if errand.look:
            self._simulation.attention.look_back(member, errand.look)

    def _make(self, member: Member, errand: Errand, move: str, seconds: float) -> None:
        simulation, cast, hold = self._simulation, self._simulation.cast, errand.hold
        thing, when = hold.thing, (simulation.time, seconds)
        if move in ("carry", "rest"):
            self._look_back(member, errand)
        match move:
            case "hover" | "open" | "close" | "rest":
                for side in hold.grips:
                    aim: Aim | None = None if move == "rest" else Following(hold, side)
                    if move in ("hover", "open"):
                        aim = hold.hovering(side, float(move == "hover"))
                    cast.arms.lead(cast, member.row, side, aim, *when)
            case "raise" | "lower":
                turn = thing.home.turn
                if errand.keyed:
                    turn = yawed(errand.keyed.prop.facing - hold.facing)
                elif errand.name == RELEASE and not errand.goes_on:
                    turn = yawed(self._spot(member).facing - hold.facing)
                place = vec.add(errand.place, (0.0, ABOVE * (move == "raise"), 0.0))
                thing.stations.go(Placement(place, turn), *when)
            case "carry":
                thing.stations.go(hold.carried(member.character, member.row), *when)
            case "lead":
                assert errand.keyed
                thing.home = thing.stations.latest.placement(cast, simulation.time)
                facing = 2 * math.atan2(*thing.home.turn[1::2]) - errand.keyed.prop.facing
                errand.keyed = errand.keyed._replace(began=simulation.time, facing=facing)
                thing.stations.go(errand.keyed, *when)
            case "take":
                cast.arms.holds[member.row] = hold
            case "leave":
                del cast.arms.holds[member.row]
                ends = errand.keyed.began + errand.keyed.track.seconds if errand.keyed else 0.0
                if ends > simulation.time:
                    cast.arms.loose[thing.name], thing.home = ends, thing.led
                else:
                    thing.lay(thing.led)
                thing.user = None
            case "check":
                misses = cast.arms.misses(cast, member.row, hold)
                if (miss := float(np.linalg.norm(misses, axis=1).max())) > THERE:
                    remark = f"{member.name}'s hand stops {miss:.2f} m short"
                    simulation.tell("unreachable", member, errand.name, errand.action, remark)
                    self.break_off(member)
