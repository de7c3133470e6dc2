import numpy as np
import pytest

import shosa
from shosa.anim import masks
from shosa.anim.base_pose import PoseSource
from shosa.anim.parts import LOWER_BODY, Part
from shosa.motion.skeleton import HAND, HEAD, LOWER_ARM, SPINE


class Frozen(PoseSource):
    """A source that overrides some parts with the pose at rest, and bends an elbow backward."""

    def __init__(self, standing, parts):
        self.pose = standing.copy()
        self.pose.overrides = self.pose.unlimited = masks.weights_of(parts)
        self.pose.angles[list(LOWER_ARM), 1] = 1.2, -1.2

    def advance(self, time, base_poses):
        base_poses[0] = self.pose
        return []


def rotations_under(parts):
    stage = shosa.Stage()
    agent = stage.add_agent("hana")
    agent.look_at((2, 1.5, 1))
    cast = stage._simulation.cast
    source = Frozen(cast.base_poses[0], parts)
    cast.carry(cast.members["hana"], lambda _: source)
    stage.step(2)
    frames = []
    for _ in range(10):
        stage.step(0.3)
        frames.append(agent.rotations.copy())
    return np.array(frames)


@pytest.mark.parametrize(
    ("parts", "still"),
    [(LOWER_BODY, 0), (Part.TRUNK, SPINE), (Part.HEAD, HEAD), (Part.LEFT_ARM, HAND[0] + 8)],
)
def test_idle_motion_and_gaze_go_on_where_the_base_pose_does_not_override(parts, still):
    moved = np.ptp(rotations_under(parts), axis=0).max(axis=-1)
    for bone in (0, SPINE, HEAD, HAND[0] + 8, HAND[1] + 8):
        assert moved[bone] < 1e-9 if bone == still else moved[bone] > 1e-5


def test_limits_spare_only_the_unlimited_parts():
    left, right = rotations_under(Part.LEFT_ARM)[0, list(LOWER_ARM), 1]
    assert left > 0.3
    assert abs(right) < 0.1
