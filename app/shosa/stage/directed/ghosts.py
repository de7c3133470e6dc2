"""The pose that a directed body would have at some tick of a route."""

import numpy as np

from shosa.directing.player import in_world
from shosa.directing.routes import Route
from shosa.ik import posing
from shosa.motion import channels
from shosa.motion.jit import records
from shosa.motion.kinematics import FACE, Pose
from shosa.motion.skeleton import BONE_COUNT
from shosa.stage.cast import Cast
from shosa.stage.directed.roles import Role
from shosa.verbs.key_poses import rest_row
from shosa.walkers.protocol import CARRIAGE


def pose_at(cast: Cast, role: Role, route: Route, tick: int) -> Pose:
    frame, turn, shift = (each[tick] for each in route)
    carriages, rows = records(1, CARRIAGE), np.zeros((1, channels.COUNT), cast.troupe.rows.dtype)
    player, builds = role.player, cast.builds[role.member.row : role.member.row + 1]
    player.fitting.write(in_world(player.graph.reel.rows[frame], turn, shift), carriages[0])
    rotations, positions, orientations = (np.zeros((1, BONE_COUNT, n)) for n in (4, 3, 4))
    posing.fit(builds, rest_row(), rows, carriages, rotations, positions, orientations)
    posing.place_arms(builds, rows, rotations, positions, orientations)
    return Pose(positions[0], orientations[0], np.zeros(len(FACE)))
