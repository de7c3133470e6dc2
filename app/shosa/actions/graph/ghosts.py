"""The pose that a directed body would have at some tick of a route."""

import numpy as np

from shosa.anim.base_pose import BASE_POSE
from shosa.anim.clip_player import ClipPlayer
from shosa.cast.cast import Cast
from shosa.graphs.follower import RouteFollower
from shosa.graphs.routes import Route
from shosa.ik import posing
from shosa.motion import channels
from shosa.motion.ground import Ground
from shosa.motion.jit import records
from shosa.motion.kinematics import BLANK_FACE, Pose
from shosa.verbs.key_poses import rest_row


def pose_at(cast: Cast, row: int, follower: RouteFollower, route: Route, tick: int) -> Pose:
    base_poses, rows = (
        records(1, BASE_POSE),
        np.zeros((1, channels.COUNT), cast.gesture_layer.rows.dtype),
    )
    builds = cast.builds[row : row + 1]
    ghost, skeleton = ClipPlayer(Ground()), cast.by_row[row].character.skeleton
    RouteFollower(follower.graph, route.part(tick), ghost, 0, skeleton, follower.level, 0.0)
    ghost.advance(0.0, base_poses)
    positions, orientations = posing.posed(builds, base_poses, rows, rest_row())
    return Pose(positions[0], orientations[0], BLANK_FACE)
