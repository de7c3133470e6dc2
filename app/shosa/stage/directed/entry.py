"""Finds the frame at which a graph takes a body over, whatever that is doing."""

from typing import TYPE_CHECKING

import numpy as np

from shosa.directing import routes, tracks
from shosa.directing.graph import Graph
from shosa.directing.player import Fitting, Player
from shosa.directing.reel import VELOCITY_TIME, WEIGHTS, on_floor, seen_from_hips
from shosa.directing.routes import Room
from shosa.errors import BadValueError
from shosa.motion.jit import Array
from shosa.stage.cast import Member, Place
from shosa.verbs import state
from shosa.walkers.carriers import COASTING

if TYPE_CHECKING:
    from shosa.stage.director import Director

TRIED = 6  # frames, before the nearest one at rest is taken
UNREST_COST = 0.03  # m of difference in pose, for each second from rest
FOOTING = 0.25  # m around the body that must be level


def people_near(director: "Director", member: Member) -> Array:
    rows = [
        each.row for each in director.cast.members.values() if not (each is member or each.ghost)
    ]
    return on_floor(director.cast.carriages["hips"][rows if not member.ghost else []])


def take_over(director: "Director", member: Member, graph: Graph) -> tuple[Player, Room]:
    director.frame(director.time)
    cast, row, skeleton = director.cast, member.row, member.character.skeleton
    hips, ground = cast.carriages[row].hips.copy(), cast.carriers.ground
    if not ground.is_level(hips[::2], FOOTING):
        raise BadValueError(f"{member.name} is on a slope or a step; walk to level ground first")
    level = ground.height(*hips[::2])
    fitting, here = Fitting(skeleton, level), complex(hips[2], hips[0])
    room, people = Room(ground, fitting.scale, level), people_near(director, member)
    joints = tracks.joints_of(cast.positions[row] - (0, level, 0), cast.orientations[row], skeleton)

    def make(place: Place) -> Player:
        reel, (x, z, facing) = graph.reel, place
        coasted = complex(z, x) - here
        velocity = coasted / COASTING * np.exp(-1j * facing) / fitting.scale
        gaps = (reel.shapes - seen_from_hips(joints, facing)) * WEIGHTS[:, None]
        gaps = np.linalg.norm(gaps, axis=(1, 2)) + UNREST_COST * graph.seconds[-1]
        gaps += VELOCITY_TIME * abs(on_floor(reel.motions[:, tracks.HIPS]) - velocity)
        gaps[~reel.playable(0)] = np.inf
        resting = np.where(graph.seconds[-1] == 0, gaps, np.inf).argmin()
        for frame in map(int, [*np.argsort(gaps, kind="stable")[:TRIED], resting]):
            own = on_floor(reel.motions[frame, tracks.HIPS]) * np.exp(1j * facing) * fitting.scale
            at = here + (coasted - own * COASTING) / 2
            route = routes.beginning(reel, frame, at, facing, fitting.scale)
            route = route.then(routes.lay(reel, route, graph.way(frame)))
            if room.fits(reel, route, people):
                break
        return Player(graph, fitting, row, route, director.time)

    director.cut_solo(member)
    director.reaching.stop(member, cut=True)
    director.handling.break_off(member)
    director.order(member, state.STOP)
    director.walks.end(member, "interrupted", director.time)
    director.postures.forget(member)
    director.walks.mingle()
    return cast.carry(member, make, director.time), room
