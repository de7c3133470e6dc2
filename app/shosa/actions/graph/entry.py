"""Finds the frame at which a graph takes a body over, whatever that is doing."""

import numpy as np

from shosa.actions.body import Body
from shosa.anim.clip_player import ClipPlayer, scale_of
from shosa.cast.cast import Place
from shosa.cast.sources import COASTING
from shosa.errors import BadValueError
from shosa.graphs import routes, tracks
from shosa.graphs.database import VELOCITY_TIME, WEIGHTS, on_floor, seen_from_hips
from shosa.graphs.follower import RouteFollower
from shosa.graphs.graph import Graph
from shosa.graphs.routes import Room
from shosa.motion.jit import Array

TRIED = 6  # frames, before the nearest one at rest is taken
UNREST_COST = 0.03  # m of difference in pose, for each second from rest
FOOTING = 0.25  # m around the body that must be level


def people_near(body: Body) -> Array:
    others = () if body.member.ghost else body.cast.members.values()
    rows = [each.row for each in others if not (each is body.member or each.ghost)]
    return on_floor(body.cast.base_poses["hips"][rows])


def check_footing(body: Body) -> None:
    if not body.cast.ground.is_level(body.base_pose.hips[::2], FOOTING):
        raise BadValueError(f"{body.name} is on a slope or a step; walk to level ground first")


def take_over(body: Body, graph: Graph) -> tuple[RouteFollower, Room]:
    cast, row, skeleton = body.cast, body.row, body.member.character.skeleton
    hips = body.base_pose.hips.copy()
    level = cast.ground.height(*hips[::2])
    scale, here = scale_of(skeleton), complex(hips[2], hips[0])
    room, people = Room(cast.ground, scale, level), people_near(body)
    joints = tracks.joints_of(body.positions - (0, level, 0), cast.orientations[row], skeleton)

    clip_player, made = cast.sources.clip_player, []

    def make(place: Place) -> ClipPlayer:
        database, (x, z, facing) = graph.database, place
        coasted = complex(z, x) - here
        velocity = coasted / COASTING * np.exp(-1j * facing) / scale
        gaps = (database.shapes - seen_from_hips(joints, facing)) * WEIGHTS[:, None]
        gaps = np.linalg.norm(gaps, axis=(1, 2)) + UNREST_COST * graph.seconds[-1]
        gaps += VELOCITY_TIME * abs(on_floor(database.motions[:, tracks.HIPS]) - velocity)
        gaps[~database.playable(0)] = np.inf
        resting = np.where(graph.seconds[-1] == 0, gaps, np.inf).argmin()
        for frame in map(int, [*np.argsort(gaps, kind="stable")[:TRIED], resting]):
            own = on_floor(database.motions[frame, tracks.HIPS]) * np.exp(1j * facing) * scale
            at = here + (coasted - own * COASTING) / 2
            route = routes.beginning(database, frame, at, facing, scale)
            route = route.then(routes.lay(database, route, graph.way(frame)))
            if room.fits(database, route, people):
                break
        made.append(RouteFollower(graph, route, clip_player, row, skeleton, level, body.time))
        return clip_player

    cast.carry(body.member, make)
    return made[0], room
