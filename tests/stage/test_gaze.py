"""Looking at points, agents and the camera."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import shosa
from shosa.measures import continuity_ratio
from shosa.motion.skeleton import EYE, HAND, HEAD, HIPS, NECK, SPINE, UPPER_CHEST


@pytest.fixture
def stage():
    stage = shosa.Stage()
    stage.add_agent("hana").set_idle(0)
    stage.step(3.0)
    return stage


def ahead(stage, bone):
    return Rotation.from_quat(stage.bodies()[0][1].orientations[bone]).apply((0, 0, 1))


def yaw(stage, bone):
    return np.degrees(np.arctan2(*ahead(stage, bone)[::2]))


def miss(stage, target):
    way = np.subtract(target, stage.agents["hana"].positions[list(EYE)].mean(axis=0))
    return np.degrees(np.arccos(ahead(stage, EYE[0]) @ way / np.linalg.norm(way)))


@pytest.mark.parametrize(
    "target", [(0, 1.5, 2), (2, 1, 1), (-3, 2.5, 0), (0.5, 0, 1.5), (0, 1, -3)]
)
def test_the_eyes_come_to_rest_on_a_point_anywhere(stage, target):
    stage.agents["hana"].look_at(target)
    stage.step(5.0)
    assert miss(stage, target) < 5


def test_the_eyes_go_first_then_the_head_and_then_the_trunk(stage):
    stage.agents["hana"].look_at((3, 1.5, 1))
    frames = []
    for _ in range(90):
        stage.step(1 / 60)
        eyes, head, trunk = (yaw(stage, bone) for bone in (EYE[0], HEAD, UPPER_CHEST))
        frames.append((eyes - head, head - trunk, trunk))
    half_way = np.argmax(frames > np.max(frames, axis=0) / 2, axis=0)
    assert half_way[0] < half_way[1] < half_way[2] and half_way[0] < 6
    assert all(np.max(frames, axis=0) < (35, 75, 45)) and frames[-1][2] > 15


@pytest.mark.parametrize(("influence", "still"), [("eyes", HEAD), ("head", UPPER_CHEST)])
def test_the_influence_is_the_last_part_that_turns(stage, influence, still):
    before = yaw(stage, still)
    stage.agents["hana"].look_at((1, 1.5, 3), influence=influence)
    stage.step(2.0)
    assert yaw(stage, still) == pytest.approx(before, abs=0.1) and miss(stage, (1, 1.5, 3)) < 4


def test_it_follows_an_agent_and_the_camera_and_lets_go_of_one_who_leaves(stage):
    hana, ren = stage.agents["hana"], stage.add_agent("ren", at=(-2, 2))
    hana.look_at(ren)
    ren.go_to(3, 2)
    for _ in range(4):
        stage.step(1.0)
        assert miss(stage, ren.positions[EYE[0]]) < 5
    stage.remove_agent("ren")
    stage.step(2.0)
    assert abs(yaw(stage, HEAD)) < 1
    hana.look_at("camera")
    stage.move_viewer((-2, 3, 3))
    stage.step(2.0)
    assert miss(stage, (-2, 3, 3)) < 5
    with pytest.raises(shosa.ShosaError, match="choose from: camera"):
        hana.look_at("ren")


def test_quick_shifts_and_a_target_that_passes_behind_stay_c2():
    def perform(rate):
        stage, frames = shosa.Stage(), []
        hana, ren = stage.add_agent("hana"), stage.add_agent("ren", at=(-1, -1.5), facing=1.6)
        ren.go_to(3, -1.5)
        for target, seconds in (((2, 1, 1), 0.1), ("camera", 0.3), (None, 0.05), (ren, 2.5)):
            hana.look_at(target, influence="head" if target is ren else "trunk")
            stage.move_viewer((seconds * 9, 1, 3))
            for _ in range(round(seconds * rate)):
                stage.step(1 / rate)
                frames.append(hana.rotations[[HIPS, SPINE, NECK, HEAD]])
        return frames

    assert continuity_ratio(perform, floor=4) < 0.5


def test_an_agent_that_is_turning_points_with_the_hand_that_will_be_nearer(stage):
    hana = stage.agents["hana"]
    hana.look_at((0.3, 1.5, -5))
    stage.step(0.1)
    hana.play("point", target=(4, 1.3, -3), hold=True)  # on her left now, and then on her right
    stage.step(4.0)
    left, right = hana.positions[list(HAND), 1]
    assert right > 1.1 > left
