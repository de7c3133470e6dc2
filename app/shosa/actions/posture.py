"""Takes an agent to a posture, where it stays until something else takes its legs."""

import numpy as np

from shosa import vocabulary
from shosa.actions.body import Action, Body
from shosa.anim.parts import LOWER_BODY, Part
from shosa.hands.spots import Spot, room_for_posture
from shosa.motion.skeleton import REFERENCE
from shosa.verbs.posture_graph import STAND, posture_graph
from shosa.verbs.posture_player import Goal

LOOK_AGAIN = 1 / 30  # s, while an agent comes to a stop


class Assume(Action):
    claims, outlasts_stop = LOWER_BODY, True

    def __init__(self, posture: str) -> None:
        self.name = vocabulary.choice("posture", posture, posture_graph().posture)
        self._has_sought_room = False

    def begin(self, body: Body) -> None:
        self.claims = Part.PELVIS | Part.LEGS  # so halting, or reaching for a thing, leaves it be
        if _goal(body):
            body.wake_at(self, body.cast.sources.postures.head_for(body.row, self.name, body.time))
        else:
            if body.cast.sources.source_pose(body.row).moving or len(body.cast.route(body.member)):
                body.cast.halt(body.member)
            body.wake_at(self, body.time)

    def wake(self, body: Body) -> None:
        cast = body.cast
        if _goal(body):
            body.end(self)
            if self.name == STAND:
                cast.return_to_walker(body.member)
        elif (
            not cast.walks(body.member)
            or cast.sources.source_pose(body.row).moving
            or self._seeks_room(body)
        ):
            body.wake_at(self, body.time + LOOK_AGAIN)
        elif self.name == STAND:
            body.end(self)
        else:
            standing, character = cast.sources.source_pose(body.row), body.member.character
            floor = cast.ground.height(*standing.hips[::2])
            player = cast.sources.postures
            cast.carry(
                body.member,
                lambda _: player.add(body.row, character, standing, floor, self.name, body.time),
            )
            body.wake_at(self, player.goals[body.row].ends)

    def _seeks_room(self, body: Body) -> bool:
        """Whether it is on its way to level floor with nothing where its legs will go."""
        if self.name == STAND:
            return False
        if not self._has_sought_room:
            self._has_sought_room, cast, pose = True, body.cast, body.base_pose
            here = Spot(float(pose.hips[0]), float(pose.hips[2]), float(pose.heading))
            size = body.member.character.skeleton.leg_length / REFERENCE.leg_length
            behind, ahead = np.multiply(posture_graph().posture[self.name].room, size).tolist()
            taken = np.vstack([cast.floor_taken(body.row), cast.arms.floor_taken()])
            if (spot := room_for_posture(cast.ground, here, behind, ahead, taken)) != here:
                body.member.walker.go_to(body.row, *spot)
        return len(body.cast.route(body.member)) > 0


class GetUp(Action):
    """Gives a body back to its walker once it stands, even if the walk is halted meanwhile."""

    silent = outlasts_stop = True

    def wake(self, body: Body) -> None:
        body.end(self)
        goal = _goal(body)
        if goal and goal.posture == STAND and goal.ends <= body.time and not body.find(Assume):
            body.cast.return_to_walker(body.member)


def get_up(body: Body) -> float:
    """Bring a body that its walker does not have to its feet. Return when to look again."""
    if not _goal(body):
        return body.time + LOOK_AGAIN  # a motion graph is giving it back by itself
    ends = body.cast.sources.postures.head_for(body.row, STAND, body.time)
    rising = body.find(GetUp) or GetUp()
    if not rising.id:
        body.start(rising)
    body.wake_at(rising, ends)
    return ends


def posture_of(body: Body) -> str:
    """The posture that it is in, or on its way to."""
    if assuming := body.find(Assume):
        return assuming.name
    return goal.posture if (goal := _goal(body)) else STAND


def is_down(body: Body) -> bool:
    """Whether it is in a posture other than standing, or on its way into or out of one."""
    return _goal(body) is not None


def is_changing_posture(body: Body) -> bool:
    return bool(body.find(Assume) or body.find(GetUp))


def _goal(body: Body) -> Goal | None:
    """None, unless the posture player has the body."""
    return body.cast.sources.postures.goals.get(body.row)
