import math

import numpy as np
import pytest

import shosa
from shosa.motion.skeleton import EYE, FOOT, JAW, TOES
from shosa.view.camera import OrbitCamera
from shosa.view.tracking import Tracker

DT = 1 / 30


@pytest.fixture(scope="module")
def frames():
    """Four seconds of idling, then a slump, a bow, sitting down, and a walk that turns round."""
    stage, frames = shosa.Stage(), []
    ren = stage.add_agent("ren", facing=3.0)
    for act, seconds in (
        (lambda: None, 4),
        (lambda: ren.set_adverbs(mood=-1, energy=-1), 2),
        (lambda: (ren.set_adverbs(mood=0, energy=1, size=1), ren.play("bow")), 3),
        (lambda: ren.assume("sit"), 4),
        (lambda: ren.go_to(2, 1, facing=-1.0), 16),
    ):
        act()
        for _ in range(round(seconds / DT)):
            stage.step(DT)
            character, pose = stage.body_of("ren")
            frames.append((character, type(pose)(*map(np.copy, pose))))
    return frames


@pytest.mark.parametrize(
    ("size", "pixels"),
    [("full", (1280, 720)), ("waist", (1280, 720)), ("head", (1280, 720)), ("head", (400, 900))],
)
def test_a_shot_keeps_the_face_in_frame_and_is_still_while_the_agent_idles(frames, size, pixels):
    camera, shots = OrbitCamera(pixels), []
    tracker = Tracker(size, camera)
    for character, pose in frames:
        target, yaw, pitch, distance = tracker.shot(character, pose, DT)
        camera.look(target, yaw=yaw, pitch=pitch, distance=distance)
        face = camera.project(pose.positions[[*EYE, JAW]]) / pixels
        assert ((face > 0.03) & (face < 0.97)).all()
        shots.append((*target, yaw))
    assert np.ptp(shots[:120], axis=0).max() < 1e-6
    assert np.abs(np.diff(shots, 2, axis=0)).max() < 0.03  # no cut, even where the yaw wraps
    assert abs(math.remainder(camera.yaw + 1.0, math.tau)) < 0.2
    assert (camera.project(pose.positions[FOOT[0]])[1] < pixels[1]) == (size == "full")


def test_a_full_shot_keeps_the_feet_of_one_who_runs_at_the_camera():
    stage, camera = shosa.Stage(), OrbitCamera((300, 400))
    tracker, hana, lowest = Tracker("full", camera), stage.add_agent("hana"), 0.0
    hana.go_to(0, 12, run=True)
    for _ in range(150):
        stage.step(DT)
        target, yaw, pitch, distance = tracker.shot(*stage.body_of("hana"), DT)
        camera.look(target, yaw=yaw, pitch=pitch, distance=distance)
        lowest = max(lowest, camera.project(hana.positions[list(TOES)])[:, 1].max())
    assert 360 < lowest < 396
