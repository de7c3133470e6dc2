"""Finds the frame at which a graph takes a body over, whatever that is doing."""

from typing import TYPE_CHECKING

import numpy as np

from shosa.cast.cast import Member, Place
from shosa.cast.sources import COASTING
from shosa.errors import BadValueError
from shosa.graphs import routes, tracks
from shosa.graphs.database import VELOCITY_TIME, WEIGHTS, on_floor, seen_from_hips
from shosa.graphs.graph import Graph
from shosa.graphs.player import Fitting, GraphPlayer
from shosa.graphs.routes import Room
from shosa.motion.jit import Array
from shosa.verbs import state

if TYPE_CHECKING:
    from shosa.simulation import Simulation

TRIED = 6  # frames, before the nearest one at rest is taken
UNREST_COST = 0.03  # m of difference in pose, for each second from rest
FOOTING = 0.25  # m around the body that must be level


def people_near(simulation: "Simulation", member: Member) -> Array:
    rows = [
        each.row for each in simulation.cast.members.values() if not (each is member or each.ghost)
    ]
    return on_floor(simulation.cast.base_poses["hips"][rows if not member.ghost else []])


def take_over(simulation: "Simulation", member: Member, graph: Graph) -> tuple[GraphPlayer, Room]:
    simulation.frame(simulation.time)
    cast, row, skeleton = simulation.cast, member.row, member.character.skeleton
    hips, ground = cast.base_poses[row].hips.copy(), cast.sources.ground
    if not ground.is_level(hips[::2], FOOTING):
        raise BadValueError(f"{member.name} is on a slope or a step; walk to level ground first")
    level = ground.height(*hips[::2])
    fitting, here = Fitting(skeleton, level), complex(hips[2], hips[0])
    room, people = Room(ground, fitting.scale, level), people_near(simulation, member)
    joints = tracks.joints_of(cast.positions[row] - (0, level, 0), cast.orientations[row], skeleton)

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
        return GraphPlayer(graph, fitting, row, route, simulation.time)

    simulation.cut_solo(member)
    simulation.reaching.stop(member, cut=True)
    simulation.handling.break_off(member)
    simulation.order(member, state.STOP)
    simulation.walks.end(member, "interrupted", simulation.time)
    simulation.postures.forget(member)
    simulation.walks.mingle()
    return cast.carry(member, make, simulation.time), room
