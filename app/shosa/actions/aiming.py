"""Aims an agent's arm or gaze, and turns it on the spot where they would not reach round."""

import math
from typing import TYPE_CHECKING

from shosa import vocabulary
from shosa.cast.cast import Member
from shosa.cast.gazes import CAMERA
from shosa.ik import gaze
from shosa.motion.skeleton import HIPS, UPPER_CHEST

if TYPE_CHECKING:
    from shosa.simulation import Simulation

NEAREST_TARGET = 0.3  # m; a target's distance is taken as no less, to scale it by
WIDEST_AIM = math.radians(80)  # for a target further round than this, a standing agent turns
WIDEST_SCRIPTED_AIM = math.radians(120)  # a presenter would rather keep facing the audience
EASY_AIM = math.radians(30)  # until the target is this far round
SIDEWAYS = math.radians(85)  # or for a presenter, this far


def take_aim(
    simulation: "Simulation", member: Member, point: tuple[float, ...], widest: float
) -> tuple[tuple[float, ...], float]:
    """The target as a homogeneous point, and its bearing, which is positive on the left."""
    x, y, z = _in_space(simulation, point)
    bearing = _turn_toward(simulation, member, x, z, widest)
    here_x, height, here_z = simulation.cast.base_poses[member.row].hips.tolist()
    rest = member.character.skeleton.rest
    chest = here_x, height + rest[UPPER_CHEST, 1] - rest[HIPS, 1], here_z
    distance = max(math.dist((x, y, z), chest), NEAREST_TARGET)
    return (x / distance, y / distance, z / distance, 1 / distance), bearing


def _in_space(simulation: "Simulation", point: tuple[float, ...]) -> tuple[float, ...]:
    """A point (x, z) is on the ground."""
    ground = simulation.cast.sources.ground
    return point if len(point) == 3 else (point[0], ground.height(*point), point[1])


def _turn_toward(
    simulation: "Simulation", member: Member, x: float, z: float, widest: float
) -> float:
    """Returns a place's bearing. An agent that only stands turns, if that is past `widest`.

    For one that is turning already, the bearing is from where it will face.
    """
    base_pose = simulation.posed_cast().base_poses[member.row]
    here_x, _, here_z = base_pose.hips.tolist()
    heading = math.atan2(x - here_x, z - here_z)
    free = member.walk is None and simulation.cast.walks(member)
    is_turning = free and len(simulation.cast.route(member))
    facing = member.facing if is_turning and member.facing is not None else base_pose.heading
    bearing = math.remainder(heading - facing, math.tau)
    if free and member.name not in simulation.postures.by_name and abs(bearing) > widest:
        easy = SIDEWAYS if widest == WIDEST_SCRIPTED_AIM else EASY_AIM
        member.facing = heading - math.copysign(easy, bearing)
        member.walker.go_to(member.row, here_x, here_z, member.facing)
    return bearing


def look_at(
    simulation: "Simulation",
    member: Member,
    target: str | tuple[float, ...] | None,
    influence: str,
    widest: float,
) -> None:
    cast, what = simulation.posed_cast(), gaze.NOTHING
    point: tuple[float, ...] = (0.0, 0.0)
    if isinstance(target, tuple):
        what, point = gaze.POINT, target
    elif target is not None and target.lower() == CAMERA and target not in cast.members:
        what, point = gaze.VIEWER, cast.gazes.viewer
    elif target is not None:
        others = [CAMERA, *(name for name in cast.members if name != member.name)]
        what = cast.members[vocabulary.choice("thing to look at", target, others)].row
        point = tuple(cast.base_poses[what].hips.tolist())
    x, y, z = _in_space(simulation, point)
    cast.gazes.shift(member.row, what, (x, y, z), gaze.INFLUENCES.index(influence), simulation.time)
    if target is not None and influence == gaze.INFLUENCES[-1]:
        _turn_toward(simulation, member, x, z, widest)
