"""What the drawn body does above the legs. Bounds are the ranges of captured people."""

import numpy as np
import pytest

import shosa
from shosa.motion.skeleton import HAND, HIPS, LOWER_ARM, NECK, UPPER_ARM, UPPER_LEG

RATE = 30


def cruising(seconds=2.2, verbs=(), **adverbs):
    """Positions (frames, 55, 3) on the way along +Z."""
    stage = shosa.Stage()
    for path in verbs:
        stage.load_verb(path)
    hana, frames = stage.add_agent("hana"), []
    hana.set_idle(0)
    hana.set_adverbs(**adverbs)
    hana.go_to(0, 90)
    stage.step(4)
    for _ in range(round(seconds * RATE)):
        stage.step(1 / RATE)
        frames.append(hana.positions)
    return np.array(frames)


def bend(frames, first, middle, last):
    a, b = frames[:, middle] - frames[:, first], frames[:, last] - frames[:, middle]
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), np.vecdot(a, b)))


def elbows(frames):
    return bend(frames, list(UPPER_ARM), list(LOWER_ARM), list(HAND))


def roll(frames, pair):
    across = frames[:, pair[0]] - frames[:, pair[1]]
    return np.degrees(np.arcsin(across[:, 1] / np.linalg.norm(across, axis=1)))


def lean(frames):
    _, up, ahead = (frames[:, NECK] - frames[:, HIPS]).T
    return np.degrees(np.arctan2(ahead, up))


def test_the_pelvis_rolls_against_the_shoulders_and_the_elbows_swing():
    frames = cruising()
    pelvis, shoulders = roll(frames, UPPER_LEG), roll(frames, UPPER_ARM)
    assert 7 < np.ptp(pelvis) < 14 and 3.2 < np.ptp(shoulders) < 8
    assert np.corrcoef(pelvis, shoulders)[0, 1] < -0.7
    assert elbows(frames).min(axis=0).max() < 20 and np.ptp(elbows(frames), axis=0).min() > 16
    left, right = np.ptp((frames[:, list(HAND)] - frames[:, list(UPPER_ARM)])[..., 2], axis=0)
    assert 1.035 < left / right < 1.44


@pytest.mark.parametrize("side", [0, 1])
def test_the_fastest_walk_leans_forward_and_keeps_its_hands_curled(side):
    frames = cruising(1.0, mood=1.5, energy=1.5, speed=1.5)
    assert 0 < lean(frames).mean() < 12
    knuckle = HAND[side] + 7
    assert bend(frames, knuckle, knuckle + 1, knuckle + 2).min() > 20


def test_the_trunk_comes_over_each_step_of_a_climb():
    stage = shosa.Stage("terrain")
    hana, frames = stage.add_agent("hana", at=(-6.4, 0.9), facing=np.pi / 2), []
    hana.set_idle(0)
    hana.go_to(-1.0, 0.9)
    while hana.positions[HIPS, 0] < -3.6:
        stage.step(1 / RATE)
        if hana.positions[HIPS, 0] > -4.8:
            frames.append(hana.positions[:, ::-1])
    assert lean(np.array(frames)).mean() > 8 and np.ptp(lean(np.array(frames))) > 4
