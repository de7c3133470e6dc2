"""A VRM animation's expressions and gaze, as they are played."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import shosa
from importing.gltf_files import animated
from importing.performer import perform
from importing.rigs import PLAIN, bones_of
from shosa.anim.clip_player import LATE
from shosa.formats.clips import load_clip
from shosa.journal.poses import capture
from shosa.motion.skeleton import EYE
from shosa.stage.inside import cast_of

TIMES = (0, 1, 2)  # s
WEIGHTS = {"happy": (0, 0.7, 0.4), "oh": (0.5, 0, 0.5), "blush": (1, 1, 1)}
WEIGHTS |= {"blinkLeft": (0.2, 0.2, 0.2), "blinkRight": (1, 1, 1)}


@pytest.fixture(scope="module")
def vrma(tmp_path_factory):
    gltf, names = animated(PLAIN, perform(frames=61)), [j.name for j in PLAIN]
    bones = {bone: {"node": names.index(name)} for bone, name in bones_of(PLAIN).items()}
    keyed = {name: {"node": gltf.add("nodes")} for name in (*WEIGHTS, "gaze")}
    for name, weights in WEIGHTS.items():
        gltf.key(keyed[name]["node"], "translation", TIMES, np.outer(weights, (1, 0, 0)))
    turns = Rotation.from_euler("YXZ", [(0, 0, 0), (20, 10, 30), (20, 10, 30)], degrees=True)
    gltf.key(keyed["gaze"]["node"], "rotation", TIMES, turns.as_quat())
    own = {"humanoid": {"humanBones": bones}, "lookAt": keyed.pop("gaze")}
    own["expressions"] = {"custom": {"blush": keyed.pop("blush")}, "preset": keyed}
    gltf.root["extensions"] = {"VRMC_vrm_animation": own}
    return gltf.save(tmp_path_factory.mktemp("vrma") / "face.vrma")


def playing(vrma, **how):
    stage = shosa.Stage(scene="floor")
    agent = stage.add_agent("hana")
    stage.step(0.1)
    usual = agent.face["smile"]
    agent.play(stage.load_clip(vrma), **how)
    stage.step(LATE)
    return stage, agent, lambda: agent.face["smile"] - usual


def test_an_expression_that_no_face_has_is_named(vrma):
    assert any("'blush'" in each for each in load_clip(vrma).warnings)


def test_the_face_and_the_eyes_follow_their_tracks_and_let_go_at_the_end(vrma):
    stage, agent, smile = playing(vrma)
    stage.step(0.5)
    assert (smile(), agent.face["viseme_O"]) == pytest.approx((0.35, 0.25), abs=0.03)
    stage.step(1.0)
    eyes = Rotation.from_quat(agent.rotations[list(EYE)]).as_euler("YXZ", degrees=True)
    assert eyes == pytest.approx(np.tile((20, 10, 0), (2, 1)), abs=3)
    stage.step(1.0)
    assert (smile(), agent.face["viseme_O"]) == pytest.approx((0, 0), abs=0.03)


def test_a_wink_shuts_one_eye_and_is_in_the_stored_pose(vrma):
    with shosa.Stage(scene="floor") as stage:
        agent = stage.add_agent("hana")
        agent.set_idle(0)
        agent.play(stage.load_clip(vrma))
        stage.step(1.5)
        assert (agent.face["blink"], agent.face["wink"]) == pytest.approx((0.2, -0.8), abs=0.02)
        stored = capture(cast_of(stage))[0]
    assert stored[-1] == pytest.approx(-0.8, abs=0.02)


def test_a_held_clip_keeps_its_last_face_and_one_without_the_head_has_none(vrma):
    for how, last in (({}, 0.4), ({"parts": "left-arm"}, 0.0)):
        stage, _, smile = playing(vrma, hold=True, **how)
        stage.step(4.0)
        assert smile() == pytest.approx(last, abs=0.03)


def test_a_loop_repeats_its_face_with_no_jump(vrma):
    stage, _, smile = playing(vrma, loop=True)
    smiles = np.array([(stage.step(1 / 30), smile())[1] for _ in range(180)])
    assert smiles[120:].max() == pytest.approx(0.7, abs=0.05) and smiles[120:].min() < 0.5
    assert np.abs(np.diff(smiles)).max() < 0.15
