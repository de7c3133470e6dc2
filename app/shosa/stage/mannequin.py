"""A character who stands at the origin, and takes any pose that it is given. It is on no stage."""

import numpy as np

from shosa.cast.cast import Cast
from shosa.ik import posing
from shosa.locomotion.spec import WalkerSpec
from shosa.motion import channels
from shosa.motion.character import Character
from shosa.motion.face_weights import LEAST_FACE
from shosa.motion.ground import Ground
from shosa.motion.jit import Array
from shosa.motion.kinematics import BLANK_FACE, FACE, Pose
from shosa.motion.skeleton import ARM_BONES, SHOULDER
from shosa.verbs.key_poses import rest_row
from shosa.verbs.library import built_in
from shosa.verbs.support.layer import add_to_one
from shosa.verbs.verb import Verb


class Mannequin:
    def __init__(self, character: Character) -> None:
        self.character, cast = character, Cast(Ground(), built_in(), {})
        row = cast.add("mannequin", character, WalkerSpec(), (0.0, 0.0, 0.0), 0).row
        cast.frame(0.0)
        self._build, self._base_pose = cast.builds[[row]], cast.base_poses[[row]]

    def poses(self, gestures: Array, stance: Verb | None, adverbs: dict[str, float]) -> list[Pose]:
        """For each row of channels, laid over the stance as an agent with no idle motion has it."""
        count, rows = len(gestures), np.zeros(gestures.shape)
        if stance:
            rows += stance.weights(adverbs) @ stance.poses[:, :-3].mean(axis=1)
        for first, engaged in zip(SHOULDER, channels.ENGAGED, strict=True):
            rows[:, 3 * first : 3 * (first + ARM_BONES)] *= 1 - gestures[:, [engaged]]
        rows += gestures
        rows[:, list(channels.AIM)] = 0.0  # there is no target
        builds, base_poses = self._build.repeat(count), self._base_pose.repeat(count)
        for gesture, row in zip(np.ascontiguousarray(gestures, float), rows, strict=True):
            add_to_one(gesture, base_poses, 0, row)
        positions, orientations = posing.posed(builds, base_poses, rows, rest_row())
        faces = np.tile(BLANK_FACE, (count, 1))
        faces[:, : len(FACE)] = np.clip(rows[:, channels.FACE : channels.ATTENTION], LEAST_FACE, 1)
        return list(map(Pose, positions, orientations, faces))
