import itertools

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import shosa
from shosa.anim import masks
from shosa.ik import limits
from shosa.ik.arm import ArmGoal, solve_arm
from shosa.motion.angles import to_rotation
from shosa.motion.skeleton import BONE, HAND, LOWER_ARM, REFERENCE, SHOULDER, UPPER_ARM
from shosa.verbs.adverbs import ADVERBS
from verbs.performing import WRISTS, alone, degrees_between, film, orientation

REACHABLE = [(3, 1.3, 3), (-3, 1.3, 0.6), (0, 4, 2), (0.2, 5, 0.1), (0.8, 0, 1.5), (-3, 1, -1.5)]


def solved(goal):
    """The elbow, the wrist and the hand's rotation, placed by scipy."""
    places, turned = [REFERENCE.rest[SHOULDER[0]]], Rotation.identity()
    for bone, angles in enumerate(solve_arm(REFERENCE, goal), SHOULDER[0]):
        turned *= Rotation.from_quat(to_rotation(bone, *angles))
        places.append(places[-1] + turned.apply(REFERENCE.offsets[bone + 1]))
    return places[2], places[3], turned


def test_a_wrist_within_reach_lands_on_its_goal_wherever_the_elbow_is():
    for wrist, elbow in itertools.product(
        [(0.3, 1.1, 0.3), (0, 1.3, 0.2), (0.3, 1.7, 0.1)], (0, 1)
    ):
        assert solved(ArmGoal(wrist, elbow=elbow))[1] == pytest.approx(wrist)


def test_the_palm_and_fingers_face_as_asked():
    hand = solved(ArmGoal((0.2, 1.1, 0.3), palm=(0.0, 1.0, 0.0), fingers=(0.0, 0.0, 1.0)))[2]
    assert hand.apply([(0, -1, 0), (1, 0, 0)]) == pytest.approx(np.eye(3)[1:], abs=1e-6)


def test_the_elbow_does_not_flip_as_a_goal_passes_out_of_reach():
    elbows = [solved(ArmGoal((0.2, 1.3, z)))[0] for z in np.arange(0.3, 0.8, 0.002)]
    assert np.linalg.norm(np.diff(elbows, axis=0), axis=1).max() < 0.015


def test_a_goal_at_the_shoulder_itself_has_an_answer():
    assert np.isfinite(solve_arm(REFERENCE, ArmGoal(tuple(REFERENCE.rest[UPPER_ARM[0]])))).all()


def miss(agent, target):
    """Degrees by which the forearm nearer to the target points off it."""
    elbows = agent.positions[list(LOWER_ARM)]
    knuckles = agent.positions[[BONE["leftIndexProximal"], BONE["rightIndexProximal"]]]
    return degrees_between(knuckles - elbows, target - elbows)


@pytest.mark.parametrize("verb", ["point", "present"])
@pytest.mark.parametrize("target", [*REACHABLE, (0.1, 1.3, -3)])
def test_a_standing_agent_aims_at_a_target_on_any_side(verb, target):
    stage, agent = alone("ren", mood=-0.5, size=0.4)
    agent.play(verb, hold=True, target=target)
    stage.step(5)
    assert miss(agent, np.array(target)).min() < 3


@pytest.mark.parametrize("verb", ["point", "present"])
@pytest.mark.parametrize("offset", REACHABLE)
def test_a_walking_agent_aims_at_a_target_without_turning_aside(verb, offset):
    stage, agent = alone()
    agent.go_to(0, 50)
    stage.step(3)
    target = np.add(offset, (0, 0, agent.positions[0, 2] + 1.8))
    agent.play(verb, hold=True, target=target)
    stage.step(1.5)
    assert miss(agent, target).min() < 3
    assert abs(agent.positions[0, 0]) < 0.06


def test_a_walking_agent_points_back_at_what_it_has_passed():
    stage, agent = alone()
    agent.go_to(0, 50)
    target = np.array([0.3, 1.3, -2])
    agent.play("point", hold=True, target=target)
    stage.step(4)
    assert miss(agent, target)[0] < 35


@pytest.mark.parametrize(("x", "side"), [(2, 0), (-2, 1)])
def test_the_nearer_hand_points_and_the_head_turns_that_way(x, side):
    stage, agent = alone(idle=0)
    agent.play("point", hold=True, target=(x, 1.4, 2))
    stage.step(3)
    assert miss(agent, np.array([x, 1.4, 2])).argmin() == side
    assert degrees_between(orientation(agent, "head").apply((0, 0, 1)), (x, 0, 2)) < 15


def test_limits_hold_any_angles_and_leave_easy_ones_alone():
    low, high = limits.LIMITS.T
    for wild in (low - 3, high + 3):
        limits.keep_within(wild, np.zeros(masks.SIZE))
        assert (low - 1e-9 <= wild).all()
        assert (wild <= high + 1e-9).all()
    easy = (low + high) / 2
    limits.keep_within(easy, np.zeros(masks.SIZE))
    assert np.array_equal(easy, (low + high) / 2)


@pytest.mark.parametrize("character", ["hana", "ren"])
def test_exaggerated_interruptions_keep_hands_out_of_the_body_and_elbows_the_right_way(character):
    rng = np.random.default_rng(0)
    stage, agent = alone(character)
    for _ in range(150):
        agent.set_adverbs(**dict(zip(ADVERBS, rng.choice([-1.5, 0, 1.5], 4), strict=True)))
        agent.play(str(rng.choice(stage.gestures)))
        joints = film(stage, agent, rng.choice([0.1, 0.4, 0.9]), 30)
        hands = joints[:, [*WRISTS, HAND[0] + 7, HAND[1] + 7]]
        hips, neck, head = (joints[:, [BONE[name]]] for name in ("hips", "neck", "head"))
        spine = hips + np.linspace(0, 0.8, 9)[:, None] * (neck - hips)
        assert np.linalg.norm(hands[:, :, None] - spine[:, None], axis=-1).min() > 0.10
        skull = head[-1] + orientation(agent, "head").apply((0, 0.085, 0))
        assert np.linalg.norm(hands[-1] - skull, axis=-1).min() > 0.10
        bends = Rotation.from_quat(agent.rotations[list(LOWER_ARM)]).as_rotvec()[:, 1] * (-1, 1)
        assert np.degrees(bends).min() > -8


@pytest.mark.parametrize("verb", ["think", "bow"])
def test_a_squatting_agents_hand_does_not_jump_round_its_thigh(verb):
    stage = shosa.Stage(seed=2)
    agent = stage.add_agent("ren")
    agent.set_adverbs(mood=-0.6, energy=-0.9, size=-0.45)
    agent.assume("squat")
    stage.step(4.0)
    agent.play(verb)
    wrists = [(stage.step(1 / 60), agent.positions[list(HAND)])[1] for _ in range(300)]
    assert np.linalg.norm(np.diff(wrists, 2, axis=0), axis=-1).max() * 60**2 < 60  # m/s²
