import numpy as np
import pytest

import shosa
from shosa.measures import continuity_ratio
from shosa.motion.skeleton import BONE, HIPS
from shosa.stage.inside import cast_of
from shosa.verbs.rests import RESTS
from verbs.performing import WRISTS, alone, film

TOES = [BONE["leftToes"], BONE["rightToes"]]


def test_the_weight_changes_legs_and_a_foot_moves_only_in_the_air_after_ten_seconds():
    stage = shosa.Stage(scene="floor", seed=3)
    frames = film(stage, stage.add_agent("hana"), 150, 20)
    toes = frames[:, TOES]
    moved = np.linalg.norm(np.diff(toes[..., ::2], axis=0), axis=-1)
    assert abs(toes[0, 0, 2] - toes[0, 1, 2]) > 0.02
    assert not (moved[:200] > 1e-9).any()
    assert 0.04 < moved.sum() < 1.0
    assert not (moved > 1e-9).all(axis=1).any()
    raised = np.maximum(toes[1:, :, 1], toes[:-1, :, 1]) - toes[0, :, 1]
    assert raised[moved > 0.002].min() > 0.002
    aside = frames[:, HIPS, 0] - toes[..., 0].mean(axis=1)
    assert aside.min() < -0.025 < 0.025 < aside.max()
    assert np.mean(np.abs(aside) > 0.02) > 0.7


def test_with_no_idle_motion_nothing_moves():
    stage, agent = alone(idle=0)
    assert np.ptp(film(stage, agent, 120, 1), axis=0).max() < 1e-6


def test_standing_does_not_depend_on_the_size_of_a_step():
    ends = []
    for steps in (1, 700):
        stage, agent = alone()
        for index in range(steps):
            stage.step(4 + 70 * (index + 1) / steps - stage.time)
        ends.append(agent.positions)
    assert ends[0] == pytest.approx(ends[1], abs=1e-9)


def rests_taken(character, **adverbs):
    stage = shosa.Stage(scene="floor")
    for index in range(40):
        stage.add_agent(f"a{index}", character=character, at=(2 * index, 0)).set_adverbs(**adverbs)
    stage.step(60)
    rests = cast_of(stage).gesture_layer.rests[:40]
    return np.bincount(rests["kind"][rests["began"] > 0], minlength=len(RESTS))


def test_a_rest_suits_the_character_and_the_mood():
    assert RESTS[rests_taken("hana").argmax()] == "joined"
    assert RESTS[rests_taken("ren", **shosa.EMOTIONS["angry"]).argmax()] == "folded"


def test_a_new_feeling_ends_a_rest():
    stage, agent = alone()
    cast_of(stage).gesture_layer.rest(0, "joined", stage.time, 20)
    stage.step(2)
    agent.set_adverbs(**shosa.EMOTIONS["angry"])
    stage.step(1.2)
    assert np.linalg.norm(np.subtract(*agent.positions[WRISTS])) > 0.4


@pytest.mark.parametrize("rest", RESTS)
def test_a_gesture_takes_the_arms_out_of_a_rest_smoothly_and_they_stay_out(rest):
    wrists = []

    def perform(rate):
        stage, agent = alone()
        wrists[:] = [agent.positions[WRISTS]]
        cast_of(stage).gesture_layer.rest(0, rest, stage.time, 20)
        stage.step(2.5)
        wrists.append(agent.positions[WRISTS])
        agent.play("wave")
        rotations = film(stage, agent, 0.6, rate, "rotations")
        stage.step(2.5)
        wrists.append(agent.positions[WRISTS])
        return rotations

    assert continuity_ratio(perform, floor=4) < 0.45
    hanging, resting, after = (np.linalg.norm(left - right) for left, right in wrists)
    assert resting < hanging / 2
    assert after == pytest.approx(hanging, abs=0.05)
