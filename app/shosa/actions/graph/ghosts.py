"""The pose that a directed body would have at some tick of a route."""

import numpy as np

from shosa.anim.base_pose import BASE_POSE
from shosa.cast.cast import Cast
from shosa.graphs.player import GraphPlayer, in_world
from shosa.graphs.routes import Route
from shosa.ik import posing
from shosa.motion import channels
from shosa.motion.jit import records
from shosa.motion.kinematics import FACE, Pose
from shosa.motion.skeleton import BONE_COUNT
from shosa.verbs.key_poses import rest_row


def pose_at(cast: Cast, row: int, player: GraphPlayer, route: Route, tick: int) -> Pose:
    frame, turn, shift = (each[tick] for each in route)
    base_poses, rows = (
        records(1, BASE_POSE),
        np.zeros((1, channels.COUNT), cast.gesture_layer.rows.dtype),
    )
    builds = cast.builds[row : row + 1]
    player.fitting.write(in_world(player.graph.database.rows[frame], turn, shift), base_poses[0])
    rotations, positions, orientations = (np.zeros((1, BONE_COUNT, n)) for n in (4, 3, 4))
    posing.fit(builds, rest_row(), rows, base_poses, rotations, positions, orientations)
    posing.place_arms(builds, rows, rotations, positions, orientations)
    return Pose(positions[0], orientations[0], np.zeros(len(FACE)))
