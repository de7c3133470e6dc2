"""Fetches things and puts them down. An errand is a walk, and then a list of timed moves."""

import math
from collections.abc import Sequence

import numpy as np

from shosa import vocabulary
from shosa.actions import attention
from shosa.actions.body import Action, Body
from shosa.actions.events import INTERRUPTED, UNREACHABLE
from shosa.actions.hands import lead_hand
from shosa.actions.interests import Look
from shosa.actions.posture import is_changing_posture, posture_of
from shosa.actions.reach import LETTING_GO, THERE
from shosa.actions.walk import Walk
from shosa.anim import masks
from shosa.anim.parts import ARM, HANDS, Part
from shosa.errors import BadValueError
from shosa.hands.aims import Aim
from shosa.hands.grips import solid_of
from shosa.hands.holding import Following, Hold
from shosa.hands.spots import Approach, Spot, resting_place
from shosa.hands.things import Placement, Thing, yawed
from shosa.motion import vec
from shosa.routines.keyed import Keyed
from shosa.verbs.posture_graph import STAND

LOOK_AGAIN = 1 / 15  # s, while an agent walks there
IN_FRONT = (0.9, 1.15)  # arms' lengths to the usual place for a thing; and clear of bent knees
ABOVE = 0.07  # m over its place, by which a thing leaves and comes down
LOOK_ABOVE = 0.1  # m over a thing that the head aims, since the trunk will bend it further
UNDERFOOT = 0.25  # m above the ground, below which a thing cannot be put where someone is

Moves = tuple[tuple[str, float, float], ...]  # each: the seconds that it takes, and until the next
TAKING: Moves = (
    *(("hover", 1.2, 0.85), ("open", 0.55, 0.55), ("check", 0, 0), ("close", 0.35, 0.35)),
    ("take", 0, 0),
)
LIFTING: Moves = (("raise", 0.45, 0.2), ("carry", 1.2, 1.2))
LOWERING: Moves = (("raise", 1.2, 0.9), ("lower", 0.55, 0.55), ("check", 0, 0))
LEAVING: Moves = (("leave", 0, 0), ("open", 0.3, 0.3), ("hover", 0.45, 0.25), ("rest", 1.1, 1.1))


class Errand(Action):
    """It claims the hands and not the arms, so a gesture plays on beneath it."""

    claims = Part.ROOT | HANDS
    keyed: Keyed | None = None  # what it is to do with the thing
    squares_up = False  # whether it puts the thing down square to the agent

    def __init__(
        self, body: Body, hold: Hold, place: vec.Vec3, approach: Approach, moves: Moves
    ) -> None:
        """`place` is where the thing is taken from, or put."""
        self.hold, self.place, self._moves = hold, place, moves
        self._spot = _spot_for(body, approach)
        self._next = 0  # of the moves
        self._look: Look | None = None

    def begin(self, body: Body) -> None:
        thing = self.hold.thing
        thing.user, thing.bound_for = body.name, self.place
        if self._spot:
            body.start(Walk(*self._spot), parent=self)
        body.wake_at(self, body.time)

    def wake(self, body: Body) -> None:
        if not self._next and (body.find(Walk) or is_changing_posture(body)):
            body.wake_at(self, body.time + LOOK_AGAIN)
            return
        if self._next == len(self._moves):
            body.end(self)
            return
        if not self._next:
            self._get_ready(body)
        move, seconds, wait = self._moves[self._next]
        self._next += 1
        body.wake_at(self, body.time + wait)
        self._make(body, move, seconds)

    def release(self, body: Body, taken: Part) -> None:
        """What is in the hands stays there, and what is not is left."""
        thing, holds = self.hold.thing, body.row in body.cast.arms.holds
        attention.look_back(body, self._look)
        if self._next and self.outcome == INTERRUPTED:
            self._make(body, "carry" if holds else "rest", LETTING_GO)
        if thing.user == body.name:
            thing.user, thing.bound_for = body.name if holds else None, None

    def message(self, body: Body, kind: str) -> str:
        return "" if kind == INTERRUPTED else self.hold.thing.name

    def _get_ready(self, body: Body) -> None:
        for side in self.hold.grips:
            body.clear(ARM[side], self)
        if self._moves[0] == TAKING[0]:
            self.hold.face(spot_of(body).facing)
        above = self.hold.thing.prop.size[1] + LOOK_ABOVE
        self._look = attention.look_toward(body, vec.add(self.place, (0.0, above, 0.0)))
        attention.glance(body, self._look)

    def _make(self, body: Body, move: str, seconds: float) -> None:
        cast, hold, thing = body.cast, self.hold, self.hold.thing
        when = body.time, seconds
        cast.pose_one(body.row)  # which leads the thing to where it is now
        if move in ("carry", "rest"):
            attention.look_back(body, self._look)
        match move:
            case "hover" | "open" | "close" | "rest":
                for side in hold.grips:
                    aim: Aim | None = None if move == "rest" else Following(hold, side)
                    if move in ("hover", "open"):
                        aim = hold.hovering(side, float(move == "hover"))
                    lead_hand(body, side, aim, seconds)
            case "raise" | "lower":
                turn = thing.home.turn
                if self.keyed:
                    turn = yawed(self.keyed.prop.facing - hold.facing)
                elif self.squares_up:
                    turn = yawed(spot_of(body).facing - hold.facing)
                place = vec.add(self.place, (0.0, ABOVE * (move == "raise"), 0.0))
                thing.stations.go(Placement(place, turn), *when)
            case "carry":
                thing.stations.go(hold.carried(body.member.character, body.row), *when)
            case "lead":
                assert self.keyed
                thing.home = thing.stations.latest.placement(cast.bodies, body.time)
                facing = 2 * math.atan2(*thing.home.turn[1::2]) - self.keyed.prop.facing
                self.keyed = self.keyed._replace(began=body.time, facing=facing)
                thing.stations.go(self.keyed, *when)
            case "take":
                cast.arms.holds[body.row] = hold
            case "leave":
                del cast.arms.holds[body.row]
                ends = self.keyed.began + self.keyed.track.seconds if self.keyed else 0.0
                if ends > body.time:
                    cast.arms.loose[thing.name], thing.home = ends, thing.led
                else:
                    thing.lay(thing.led)
                thing.user = thing.bound_for = None
            case "check":
                misses = hold.misses(body.positions)
                if (miss := float(np.linalg.norm(misses, axis=1).max())) > THERE:
                    body.tell(self, UNREACHABLE, f"{body.name}'s hand stops {miss:.2f} m short")
                    body.interrupt(self)


class Grasp(Errand):
    name = "grasp"

    def __init__(self, body: Body, thing: str, side: int) -> None:
        hold = Hold.of(free_thing(body, thing), body.member.character, side)
        place = hold.thing.home.place
        approach = hold.approach(body.member.character, *place[::2], lying=True)
        super().__init__(body, hold, place, approach, TAKING + LIFTING)


class Release(Errand):
    name, squares_up = "release", True

    def __init__(self, body: Body, at: Sequence[float] | None) -> None:
        arms, character = body.cast.arms, body.member.character
        if not (hold := arms.holds.get(body.row)):
            raise BadValueError(f"{body.name} holds nothing")
        if at is None:
            here, near = spot_of(body), hold.approach(character, 0, 0, lying=False)
            ahead = IN_FRONT[posture_of(body) != STAND] * near.arm
            feet = Placement((here.x, 0.0, here.z), yawed(here.facing))
            at = feet.moved((near.aside, 0.0, ahead))[::2]
        place = resting_place(at, arms.props)
        check_room(body, hold.thing, place)
        approach = hold.approach(character, *place[::2], lying=False)
        super().__init__(body, hold, place, approach, LOWERING + LEAVING)


def spot_of(body: Body) -> Spot:
    pose = body.base_pose
    return Spot(float(pose.hips[0]), float(pose.hips[2]), float(pose.heading))


def free_thing(body: Body, name: str) -> Thing:
    """The thing of this name, if the agent can go and take it."""
    arms = body.cast.arms
    if not arms.things:
        raise BadValueError("this scene has nothing to pick up; the room has")
    thing = arms.things[vocabulary.choice("thing to pick up", name, arms.things)]
    body.cast.pose_one(body.row)  # which lays down the things that have come to rest
    if held := arms.holds.get(body.row):
        raise BadValueError(f"{body.name} holds the {held.thing.name}; release that first")
    if thing.user not in (None, body.name):
        raise BadValueError(f"{thing.user} has the {thing.name}, or is fetching it")
    if thing.name in arms.loose:
        raise BadValueError(f"the {thing.name} is still moving")
    return thing


def check_room(body: Body, thing: Thing, place: vec.Vec3) -> None:
    """Refuse a place where another thing lies or is being put, or where another agent is."""
    cast, radius = body.cast, solid_of(thing.prop).half[2]
    aloft = [each.thing for each in cast.arms.holds.values()]
    for other in (each for each in cast.arms.things.values() if each is not thing):
        room = radius + solid_of(other.prop).half[2]
        if other not in aloft and math.dist(other.home.place, place) < room:
            raise BadValueError(f"the {other.name} is there; choose a free place")
        if other.bound_for and math.dist(other.bound_for, place) < room:
            raise BadValueError(f"{other.user} is putting the {other.name} there; choose elsewhere")
    taken = cast.floor_taken(body.row)
    is_low = place[1] - cast.ground.height(*place[::2]) < UNDERFOOT
    if is_low and (np.hypot(*(taken[:, :2] - place[::2]).T) < taken[:, 2] + radius).any():
        raise BadValueError("someone is there; choose a free place")


def _spot_for(body: Body, approach: Approach) -> Spot | None:
    """Where to stand, or None if the thing is at hand."""
    here = spot_of(body)
    if not (body.find(Walk) or body.base_pose.overrides[masks.PELVIS]) and approach.is_at_hand(
        here
    ):
        return None
    others = [spot_of(each) for each in body.everyone.values() if each is not body]
    if not (spot := approach.spot(here, body.cast.ground, others)):
        place = f"({approach.x:.2f}, {approach.z:.2f})"
        raise BadValueError(f"there is nowhere to stand within reach of {place}")
    return spot
