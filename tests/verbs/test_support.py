import numpy as np
import pytest

import shosa
from shosa.motion.skeleton import BONE, HIPS
from verbs.performing import alone, film

LIFT = """
format = 1
parts = ["right-arm"]
{top}
keys = [
  {{ pose = "rest", seconds = 0.5, phase = "ready" }},
  {{ pose = "up", seconds = 0.6, phase = "stroke" }},
  {{ pose = "up", seconds = 1.5, phase = "hold" }},
  {{ pose = "rest", seconds = 0.6 }},
  {{ pose = "rest", seconds = 0.6 }},
]
[pose.up]
right = {{ wrist = [0.3, {height}, 0.3] }}
{pose}
"""


def lifted(tmp_path, *, top="", pose="", height=1.3, character="hana", **adverbs):
    """Each joint's way from where it stood, in a user's verb that keys one wrist."""
    path = tmp_path / "lift.toml"
    path.write_text(LIFT.format(top=top, pose=pose, height=height))
    stage, agent = alone(character, idle=0, **adverbs)
    stage.load_verb(path)
    before = agent.positions
    agent.play("lift")
    return film(stage, agent, 5) - before


def half_way(values):
    """The first frame at which they have gone half as far as they go."""
    return int(np.argmax(np.abs(values) > np.abs(values).max() / 2))


@pytest.mark.parametrize("character", ["hana", "ren"])
def test_a_users_verb_moves_the_weight_first_and_the_free_arm_after(tmp_path, character):
    way = lifted(tmp_path, character=character)
    weight, wrist = way[:, HIPS, 0], way[:, BONE["rightHand"], 1]
    free_wrist = way[:, BONE["leftHand"]] - way[:, BONE["leftUpperArm"]]
    assert weight.max() > 0.02  # to the left leg
    assert np.linalg.norm(free_wrist, axis=1).max() > 0.03
    assert half_way(weight) < half_way(wrist) < half_way(free_wrist[:, 2])
    assert np.abs(way[:, [BONE["leftToes"], BONE["rightToes"]]]).max() < 1e-4
    assert np.abs(way[-1]).max() < 1e-4


def test_support_is_in_proportion_to_the_gesture_and_to_the_files_scale(tmp_path):
    def shift(**how):
        return lifted(tmp_path, **how)[:, HIPS, 0].max()

    usual = shift()
    assert shift(height=0.9) < 0.8 * usual
    assert shift(top="support = 0.5") == pytest.approx(usual / 2, rel=0.1)
    assert shift(top="support = 0") < 1e-4


def test_a_keyed_knee_bends_and_lowers_its_own_hip(tmp_path):
    way = lifted(tmp_path, top="support = 0", pose="knees = { left = 25 }")[100]
    assert way[BONE["leftLowerLeg"], 2] > 0.05
    assert way[BONE["leftUpperLeg"], 1] < way[BONE["rightUpperLeg"], 1] - 0.01


@pytest.mark.parametrize("busy", [lambda a: a.go_to(0, 20), lambda a: a.assume("kneel")])
def test_a_walk_or_a_posture_keeps_the_pelvis(busy):
    hips = []
    for waves in (False, True):
        stage = shosa.Stage(scene="floor")
        agent = stage.add_agent("hana")
        busy(agent)
        stage.step(5)
        if waves:
            agent.play("wave")
        hips.append(film(stage, agent, 2)[:, HIPS])
    assert np.abs(hips[1] - hips[0]).max() < 1e-3


def test_a_reach_that_the_arm_could_make_alone_moves_the_weight_and_the_free_arm():
    stage, agent = alone(idle=0)
    before = agent.positions
    agent.reach("right", before[BONE["rightUpperArm"]] + (-0.1, -0.1, 0.3))
    way = film(stage, agent, 2.5)[-1] - before
    assert way[HIPS, 0] > 0.01
    assert np.linalg.norm(way[BONE["leftHand"]] - way[BONE["leftUpperArm"]]) > 0.02
