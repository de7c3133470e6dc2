"""Changes what an agent is interested in, and sends its gaze to the strongest interest."""

import math

import numpy as np

from shosa.actions.aiming import look_at
from shosa.actions.body import Body
from shosa.actions.interests import Look
from shosa.anim.parts import Part
from shosa.motion.vec import Vec3

EARSHOT = 5.0  # m
MOST_LISTENERS = 8  # of one speaker
LOOK_ABOVE = 0.6  # m over the hips that the head aims, for each metre that a point is under them


def choose(body: Body, look: Look) -> None:
    look_at(body, *look)  # which refuses a bad target
    own = body.interests
    own.glances, own.chosen, own.shown = [], look, look
    _show(body)


def glance(body: Body, look: Look) -> None:
    body.interests.glances.append(look)
    _show(body)


def look_back(body: Body, look: Look | None) -> None:
    """End a glance."""
    own = body.interests
    own.glances = [each for each in own.glances if each is not look]
    _show(body)


def look_toward(body: Body, point: Vec3) -> Look:
    """A look at a hand's goal. The head aims before the trunk bends, so above what is low."""
    (x, y, z), hips = point, float(body.base_pose.hips[1])
    return Look((x, max(y, hips + LOOK_ABOVE * (hips - y)), z), "head", math.inf)


def set_listening(body: Body, listens: bool) -> None:
    own = body.interests
    own.listens, own.speaker = listens, own.speaker if listens else None
    _show(body)


def attend_to_viewer(body: Body, *, attends: bool) -> None:
    body.interests.attends = attends
    _show(body)


def gather_listeners(speaker: Body) -> list[Body]:
    """Turn the nearest agents to one who begins to speak, and return them."""
    cast, gathered = speaker.cast, []
    places = cast.base_poses["hips"]
    apart = np.linalg.norm(places - places[speaker.row], axis=1)
    near = np.flatnonzero((apart <= EARSHOT) & cast.builds["present"])
    near = near[near != speaker.row]
    for row in near[np.argsort(apart[near], kind="stable")][:MOST_LISTENERS].tolist():
        body = speaker.everyone[cast.by_row[row].name]
        if body.interests.listens and body.is_free(Part.VOICE):
            body.interests.speaker = speaker.name
            gathered.append(body)
            _show(body)
    return gathered


def dismiss(listener: Body) -> None:
    listener.interests.speaker = None
    _show(listener)


def forget(leaver: Body) -> None:
    """Take an agent out of the others' interests, while it is still on the stage."""
    for body in leaver.everyone.values():
        own = body.interests
        own.glances = [look for look in own.glances if look.target != leaver.name]
        own.chosen = Look() if own.chosen.target == leaver.name else own.chosen
        own.speaker = None if own.speaker == leaver.name else own.speaker
        _show(body)


def _show(body: Body) -> None:
    if (look := body.interests.strongest) != body.interests.shown:
        body.interests.shown = look
        look_at(body, *look)
