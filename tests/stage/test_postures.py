"""Postures: their routes, their contacts, and interruptions on the way."""

import numpy as np
import pytest

import shosa
from shosa.measures import continuity_ratio, foot_slip
from shosa.motion.skeleton import FOOT, HAND, HIPS, LOWER_LEG, SPINE, TOES, UPPER_LEG

POSTURES = ("stand", "squat", "kneel-one", "kneel", "sit")
LEGS = [*UPPER_LEG, *LOWER_LEG, *FOOT]


def standing(name="hana"):
    stage = shosa.Stage()
    agent = stage.add_agent(name, at=(1, -2), facing=0.7)
    stage.step(0.5)
    return stage, agent


def film(stage, agent, seconds):
    frames, events = [agent.positions], []
    for _ in range(round(60 * seconds)):
        events += stage.step(1 / 60)
        frames.append(agent.positions)
    return np.array(frames), [(event.kind, event.name) for event in events]


def from_thighs(frames):
    """Each wrist's distance from the line of its thigh."""
    hips = frames[:, list(UPPER_LEG)]
    bones = frames[:, list(LOWER_LEG)] - hips
    areas = np.linalg.norm(np.cross(frames[:, list(HAND)] - hips, bones), axis=2)
    return areas / np.linalg.norm(bones, axis=2)


@pytest.mark.parametrize("name", ["hana", "ren"])
def test_each_posture_is_reached_with_a_planted_contact_and_nothing_under_the_floor(name):
    stage, agent = standing(name)
    heights = {}
    for posture in ("sit", "squat", "kneel-one", "stand", "squat", "kneel", "stand"):
        agent.assume(posture)
        frames, events = film(stage, agent, 4.0)
        assert events == [("started", posture), ("finished", posture)]
        assert frames[..., 1].min() > 0
        contacts = frames[:, [*TOES, *LOWER_LEG]]
        moves = np.linalg.norm(np.diff(contacts, axis=0), axis=2) * 60
        assert np.where(contacts[1:, :, 1] < 0.08, moves, np.inf).min(axis=1).max() < 0.03
        heights[posture] = frames[-1, [HIPS, *LOWER_LEG], 1]
    assert heights["sit"][0] < 0.36 < heights["kneel"][0] < 0.62 < heights["stand"][0]
    assert max(heights["sit"][1:]) < 0.08 and heights["kneel-one"][1] < 0.08
    assert heights["kneel-one"][2] > 0.35 and min(heights["squat"][1:]) > 0.25


def test_an_agent_that_is_called_back_on_the_way_down_stays_c2_and_returns_to_its_place():
    def perform(rate):
        stage, agent = standing()
        frames = []
        for posture, seconds in (
            ("sit", 1.9),
            ("squat", 0.3),
            ("stand", 0.2),
            ("sit", 0.4),
            ("stand", 2.6),
        ):
            agent.assume(posture)
            for _ in range(round(seconds * rate)):
                stage.step(1 / rate)
                frames.append(agent.rotations[[HIPS, SPINE, *LEGS]])
        assert agent.positions[HIPS] == pytest.approx((1, 0.92, -2), abs=0.04)
        return frames

    assert continuity_ratio(perform, floor=4) < 0.5


def test_a_seated_agent_makes_every_gesture_without_moving_its_legs_or_reaching_through_the_floor():
    stage, agent = standing()
    agent.assume("sit")
    stage.step(5.0)
    for gesture in stage.gestures:
        agent.play(gesture)
        frames, events = film(stage, agent, 4.5)
        assert ("finished", gesture) in events
        assert np.ptp(frames[:, [*LEGS, *TOES]], axis=0).max() < 0.002, gesture
        assert frames[:, HAND[0] :, 1].min() > 0, gesture
        assert from_thighs(frames).min() > 0.09, gesture


@pytest.mark.parametrize("name", ["hana", "ren"])
def test_resting_hands_stay_on_the_thighs_through_leans_and_turns_of_the_trunk(name):
    stage, agent = standing(name)
    agent.assume("kneel-one")
    stage.step(2.0)
    thigh = stage.bodies()[0][0].girth.thigh[0]
    agent.look_at((-2, 1, -1))
    for posture in ("sit", "squat"):
        agent.assume(posture)
        frames, _ = film(stage, agent, 2.6)
        apart = from_thighs(frames)
        assert thigh < apart.min() and apart.max() < thigh + 0.055  # a wrist is 22 mm thick


def test_a_free_hand_stays_on_its_thigh_while_the_other_reaches_far_and_low():
    stage, agent = standing()
    agent.assume("sit")
    stage.step(5.0)
    agent.reach("right", tuple(agent.positions[HIPS] * (1, 0, 1) + (-0.4, 0.08, 0.46)))
    assert from_thighs(film(stage, agent, 2.5)[0])[:, 0].min() > 0.088  # its radius


def test_a_kneeling_bow_takes_the_hips_back_and_leaves_the_knees():
    stage, agent = standing()
    agent.assume("kneel")
    stage.step(4.0)
    agent.play("bow")
    frames, _ = film(stage, agent, 1.3)
    assert np.ptp(frames[:, list(LOWER_LEG)], axis=0).max() < 0.005
    assert (frames[-1] - frames[0])[UPPER_LEG[0]] @ (np.sin(0.7), 0, np.cos(0.7)) < -0.08


@pytest.mark.parametrize("delay", [0.5, 1.1, 1.7])
def test_a_bow_on_the_way_down_flings_no_arm(delay):
    stage, agent = standing()
    agent.assume("sit")
    stage.step(delay)
    agent.play("bow")
    turns = np.array([(stage.step(1 / 120), agent.rotations)[1] for _ in range(240)])
    halves = np.arccos(np.abs(np.vecdot(turns[1:], turns[:-1])).clip(max=1))
    assert np.degrees(2 * halves[:, SPINE:].max()) * 120 < 900


def test_in_seiza_the_toes_are_together():
    stage, agent = standing()
    agent.assume("sit")
    stage.step(5.0)
    toes, ankles = (
        np.linalg.norm(np.subtract(*agent.positions[list(pair)])) for pair in (TOES, FOOT)
    )
    assert toes < 0.6 * ankles


def test_a_seated_agent_gets_up_when_sent_somewhere_and_a_walking_one_stops_to_sit():
    stage, agent = standing()
    agent.go_to(9, 9)
    stage.step(2.0)
    agent.assume("sit")
    _, events = film(stage, agent, 7.0)
    assert events == [("interrupted", "walk"), ("started", "sit"), ("finished", "sit")]
    agent.go_to(0, 0)
    assert agent.posture == "stand"
    frames, events = film(stage, agent, 10.0)
    assert events == [("started", "walk"), ("arrived", "walk")]
    assert frames[-1, HIPS, ::2] == pytest.approx((0, 0), abs=0.1) and foot_slip(frames, 60) < 0.02


def test_others_walk_around_someone_who_sits():
    stage, agent = standing()
    agent.assume("sit")
    other = stage.add_agent("ren", at=(-2, -2.2))
    stage.step(5.0)
    other.go_to(4, -2.2)
    frames, _ = film(stage, other, 8.0)
    assert np.linalg.norm((frames[:, HIPS] - agent.positions[HIPS])[:, ::2], axis=1).min() > 0.45


def test_postures_and_gazes_replay_exactly_and_do_not_depend_on_the_step(tmp_path):
    ends = []
    for steps in (1, 50):
        with shosa.Stage(record=tmp_path / f"{steps}.shosa") as stage:
            hana, ren = stage.add_agent("hana"), stage.add_agent("ren", at=(1, 1))
            hana.look_at(ren)
            for order in (lambda: hana.assume("sit"), lambda: hana.go_to(-1, 2), ren.halt):  # noqa: B023
                order()
                end = stage.time + 2
                for _ in range(steps - 1):
                    stage.step(1 / 32)
                stage.step(end - stage.time)
            ends.append(hana.positions)
    assert np.array_equal(*ends) and shosa.open_recording(tmp_path / "50.shosa").exact


def test_an_unknown_posture_lists_the_known_ones():
    stage, agent = standing()
    with pytest.raises(shosa.ShosaError, match=", ".join(POSTURES)):
        agent.assume("lie")
    assert stage.step(0.1) == []
