"""Finds the frame at which a graph takes a body over, whatever that is doing."""

import numpy as np

from shosa.actions.body import Body
from shosa.cast.cast import Place
from shosa.cast.sources import COASTING
from shosa.errors import BadValueError
from shosa.graphs import routes, tracks
from shosa.graphs.database import VELOCITY_TIME, WEIGHTS, on_floor, seen_from_hips
from shosa.graphs.graph import Graph
from shosa.graphs.player import Fitting, GraphPlayer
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


def take_over(body: Body, graph: Graph) -> tuple[GraphPlayer, Room]:
    cast, row, skeleton = body.cast, body.row, body.member.character.skeleton
    hips = body.base_pose.hips.copy()
    level = cast.ground.height(*hips[::2])
    fitting, here = Fitting(skeleton, level), complex(hips[2], hips[0])
    room, people = Room(cast.ground, fitting.scale, level), people_near(body)
    joints = tracks.joints_of(body.positions - (0, level, 0), cast.orientations[row], skeleton)

    def make(place: Place) -> GraphPlayer:
        database, (x, z, facing) = graph.database, place
        coasted = complex(z, x) - here
        velocity = coasted / COASTING * np.exp(-1j * facing) / fitting.scale
        gaps = (database.shapes - seen_from_hips(joints, facing)) * WEIGHTS[:, None]
        gaps = np.linalg.norm(gaps, axis=(1, 2)) + UNREST_COST * graph.seconds[-1]
        gaps += VELOCITY_TIME * abs(on_floor(database.motions[:, tracks.HIPS]) - velocity)
        gaps[~database.playable(0)] = np.inf
        resting = np.where(graph.seconds[-1] == 0, gaps, np.inf).argmin()
        for frame in map(int, [*np.argsort(gaps, kind="stable")[:TRIED], resting]):
            own = (
                on_floor(database.motions[frame, tracks.HIPS]) * np.exp(1j * facing) * fitting.scale
            )
            at = here + (coasted - own * COASTING) / 2
            route = routes.beginning(database, frame, at, facing, fitting.scale)
            route = route.then(routes.lay(database, route, graph.way(frame)))
            if room.fits(database, route, people):
                break
        return GraphPlayer(graph, fitting, row, route, body.time)

    return cast.carry(body.member, make), room
