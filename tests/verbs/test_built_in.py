"""What each gesture must look like, whoever makes it and however they feel."""

import itertools

import numpy as np
import pytest

import shosa
from shosa.motion.kinematics import FACE
from shosa.motion.skeleton import BONE, REFERENCE
from shosa.verbs.library import built_in
from verbs.performing import WRISTS, alone, degrees_between, film, orientation

CAST = list(itertools.product(("hana", "ren"), shosa.EMOTIONS))
PALM_THICKNESS = {"hana": 0.032, "ren": 0.038}  # m, of the drawn hand at its heel
CHIN = np.array([0.0, 1.412, 0.066]) - REFERENCE.rest[BONE["head"]]


def feeling(character, emotion):
    return alone(character, idle=0, **shosa.EMOTIONS[emotion])


def test_every_gesture_has_its_own_key_and_examples_that_differ_in_pose_and_timing():
    verbs = [built_in().gesture(name) for name in built_in().gestures]
    keys = [verb.shortcut for verb in verbs if not verb.conversational]
    assert len(set(keys) - {""}) == len(keys) == 14 <= len(verbs) - 12
    for verb in verbs:
        assert np.ptp(verb.poses, axis=0).max() > 0.1, verb.name
        assert np.ptp(verb.log_rates - verb.log_rates[:, :1], axis=0).max() > 0.1, verb.name


def test_every_gesture_moves_the_body_keeps_the_feet_planted_and_returns_to_rest():
    stage, agent = alone(idle=0)
    rest = agent.positions
    for verb in stage.gestures:
        agent.play(verb)
        moved = np.linalg.norm(film(stage, agent, 4.5, 20) - rest, axis=-1)
        assert moved.max() > 0.02, verb
        assert moved[:, [BONE["leftToes"], BONE["rightToes"]]].max() < 1e-6, verb
        assert moved[-1].max() < 1e-9, verb


@pytest.mark.parametrize("character", ["hana", "ren"])
def test_size_spreads_the_hands_of_a_held_width(character):
    stage, agent = alone(character)
    agent.play("show-width", hold=True)
    widths = []
    for size in np.linspace(-1, 1, 5):
        agent.set_adverbs(size=size)
        stage.step(3)
        widths.append(np.linalg.norm(np.subtract(*agent.positions[WRISTS])))
    assert widths[0] == pytest.approx(0.25, abs=0.04)
    assert widths[-1] > 0.8
    assert np.diff(widths).min() > 0.08


@pytest.mark.parametrize(("character", "emotion"), CAST)
def test_clapping_palms_meet_and_fingers_do_not_cross(character, emotion):
    stage, agent = feeling(character, emotion)
    agent.play("clap")
    frames = film(stage, agent, 1.6, 120)
    palms, tips = (
        (frames[:, BONE[f"left{bone}"], 0] - frames[:, BONE[f"right{bone}"], 0]).min()
        for bone in ("Hand", "MiddleDistal")
    )
    assert palms == pytest.approx(PALM_THICKNESS[character], abs=0.009)
    assert tips > 0.004


@pytest.mark.parametrize(("character", "emotion"), CAST)
def test_a_thinking_hand_is_at_the_chin(character, emotion):
    stage, agent = feeling(character, emotion)
    agent.play("think", hold=True)
    stage.step(6)
    chin = agent.positions[BONE["head"]] + orientation(agent, "head").apply(CHIN)
    finger = agent.positions[[BONE["rightIndexIntermediate"], BONE["rightIndexDistal"]]]
    assert np.linalg.norm(finger - chin, axis=1).min() < 0.04


@pytest.mark.parametrize(("character", "emotion"), CAST)
def test_bowing_hands_rest_on_the_thighs(character, emotion):
    stage, agent = feeling(character, emotion)
    agent.play("bow", hold=True)
    stage.step(6)
    hip, knee, tip = (
        agent.positions[BONE[f"left{bone}"]] for bone in ("UpperLeg", "LowerLeg", "MiddleDistal")
    )
    from_bone = np.linalg.norm(np.cross(tip - hip, knee - hip)) / np.linalg.norm(knee - hip)
    assert 0.11 < from_bone < 0.18  # the hakama stands 11 to 13 cm off it


def test_each_emotion_has_a_face_of_its_own():
    faces = {name: feeling("hana", name)[0].bodies()[0][1].face for name in shosa.EMOTIONS}
    for a, b in itertools.combinations(faces, 2):
        assert np.abs(faces[a] - faces[b]).max() > 0.25, (a, b)
    smile, sorrow = FACE.index("smile"), FACE.index("sorrow")
    assert faces["happy"][smile] > 0.5 > -0.5 > faces["sad"][smile]
    assert faces["sad"][sorrow] > 0.5 > -0.5 > faces["angry"][sorrow]


def test_a_happy_walk_swings_from_the_shoulder_and_a_sad_one_hangs_its_head():
    swings, gazes = {}, {}
    for emotion in ("happy", "neutral", "sad"):
        stage, agent = feeling("hana", emotion)
        agent.go_to(0, 50)
        stage.step(4)
        frames = film(stage, agent, 1.5)
        _, down, ahead = (frames[:, BONE["leftLowerArm"]] - frames[:, BONE["leftUpperArm"]]).T
        swings[emotion] = np.degrees(np.ptp(np.arctan2(ahead, -down)))
        gazes[emotion] = degrees_between(orientation(agent, "head").apply((0, 0, 1)), (0, 1, 0))
    assert swings["happy"] > 1.25 * swings["neutral"] > 2.5 * swings["sad"] > 15
    assert gazes["sad"] > gazes["happy"] + 25
