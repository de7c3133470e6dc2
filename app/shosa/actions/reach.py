"""Takes a wrist to a point and keeps it there, and says whether it got there."""

import math

from shosa.actions import attention
from shosa.actions.body import Action, Body
from shosa.actions.events import UNREACHABLE
from shosa.anim import parts
from shosa.errors import BadValueError
from shosa.hands.aims import Point
from shosa.motion.skeleton import HAND, SIDES
from shosa.motion.vec import Vec3

THERE = 0.005  # m
SECONDS = (0.55, 1.7)  # the least and the most that a reach takes
PACE = 0.75  # s more, for the root of each metre
LETTING_GO = 1.0  # s


class Reach(Action):
    name = "reach"

    def __init__(self, body: Body, side: int, point: Vec3) -> None:
        if (hold := body.cast.arms.holds.get(body.row)) and side in hold.grips:
            raise BadValueError(f"{body.name}'s {SIDES[side]} hand holds the {hold.thing.name}")
        self.side, self.point, self.has_settled = side, point, False
        self.claims = parts.ARM[side] | parts.HAND[side]
        self._look = attention.look_toward(body, point)
        self._seconds = min(SECONDS[0] + PACE * math.sqrt(self.miss(body)), SECONDS[1])

    def miss(self, body: Body) -> float:
        return math.dist(body.positions[HAND[self.side]], self.point)

    def begin(self, body: Body) -> None:
        body.cast.lead_hand(body.row, self.side, Point(self.point, self.side), self._seconds)
        if body.interests.chosen.target is None:
            attention.glance(body, self._look)
        body.wake_at(self, body.time + self._seconds)

    def wake(self, body: Body) -> None:
        self.has_settled = True
        if (miss := self.miss(body)) <= THERE:
            body.tell(self, "reached")
        else:
            remark = f"the {SIDES[self.side]} wrist is {miss:.3f} m from its target"
            body.tell(self, UNREACHABLE, remark)

    def release(self, body: Body, taken: parts.Part) -> None:
        attention.look_back(body, self._look)
        body.cast.lead_hand(body.row, self.side, None, LETTING_GO)

    def stop(self, body: Body) -> None:
        (body.end if self.has_settled else body.interrupt)(self)

    def make_way(self, body: Body) -> bool:
        return self.has_settled
