"""Aims an agent's arm or gaze, and turns it on the spot where they would not reach round."""

import math

from shosa import vocabulary
from shosa.actions.body import Body
from shosa.anim.parts import LOWER_BODY
from shosa.ik import gaze
from shosa.ik.gaze import CAMERA
from shosa.motion.skeleton import HIPS, UPPER_CHEST
from shosa.motion.vec import Vec3

NEAREST_TARGET = 0.3  # m; a target's distance is taken as no less, to scale it by
WIDEST_AIM = math.radians(80)  # for a target further round than this, a standing agent turns
WIDEST_SCRIPTED_AIM = math.radians(120)  # a presenter would rather keep facing the audience
EASY_AIM = math.radians(30)  # until the target is this far round
SIDEWAYS = math.radians(85)  # or for a presenter, this far


def in_space(body: Body, point: tuple[float, ...]) -> Vec3:
    """A point (x, z) is on the ground."""
    x, z = point[0], point[-1]
    return x, point[1] if len(point) == 3 else body.cast.ground.height(x, z), z


def arm_target(body: Body, point: Vec3) -> tuple[float, ...]:
    """The point in homogeneous form, scaled by its distance from the chest."""
    here_x, height, here_z = body.base_pose.hips.tolist()
    rest = body.member.character.skeleton.rest
    chest = here_x, height + rest[UPPER_CHEST, 1] - rest[HIPS, 1], here_z
    distance = max(math.dist(point, chest), NEAREST_TARGET)
    return *(each / distance for each in point), 1 / distance


def bearing_of(body: Body, point: Vec3) -> float:
    """The angle to a point, positive on the left. During a turn, it is from where that ends."""
    (x, _, z), facing = body.base_pose.hips.tolist(), body.base_pose.heading
    if body.turning_to is not None and _only_stands(body) and len(body.cast.route(body.member)):
        facing = body.turning_to
    return math.remainder(math.atan2(point[0] - x, point[2] - z) - facing, math.tau)


def turn_toward(body: Body, point: Vec3, widest: float) -> None:
    """Turn an agent that only stands, if the point's bearing is past `widest`."""
    if abs(bearing := bearing_of(body, point)) > widest and _only_stands(body):
        x, _, z = body.base_pose.hips.tolist()
        easy = SIDEWAYS if widest == WIDEST_SCRIPTED_AIM else EASY_AIM
        body.turning_to = math.atan2(point[0] - x, point[2] - z) - math.copysign(easy, bearing)
        body.member.walker.go_to(body.row, x, z, body.turning_to)


def _only_stands(body: Body) -> bool:
    return body.cast.walks(body.member) and body.is_free(LOWER_BODY)


def look_at(
    body: Body, target: str | tuple[float, ...] | None, influence: str, widest: float
) -> None:
    cast, what = body.cast, gaze.NOTHING
    point: tuple[float, ...] = (0.0, 0.0, 0.0)
    if isinstance(target, tuple):
        what, point = gaze.POINT, target
    elif target is not None:
        if target == body.name or target not in cast.members:
            others = [CAMERA, *(name for name in cast.members if name != body.name)]
            target = vocabulary.choice("thing to look at", target, others)
        if member := cast.members.get(target):
            what, point = member.row, tuple(cast.sources.pose(member.row).hips.tolist())
        else:
            what, point = gaze.VIEWER, cast.gazes.viewer
    place = in_space(body, point)
    cast.gazes.shift(body.row, what, place, gaze.INFLUENCES.index(influence), body.time)
    if target is not None and influence == gaze.INFLUENCES[-1]:
        turn_toward(body, place, widest)
