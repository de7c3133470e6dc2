import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import shosa
from formats.characters.mannequin import Mannequin, skinned
from shosa.figures.characters import CHARACTERS
from shosa.figures.props import KINDS, Prop
from shosa.hands.grips import choose_grip, solid_of
from shosa.motion.skeleton import HAND, HIPS

ON_TABLE = (-2.2, -2.2)


def in_room(character="hana", **options):
    stage = shosa.Stage("room", **options)
    return stage, stage.add_agent("a", character=character, at=(-1.0, -0.6))


def with_props(tmp_path, *tables):
    path = tmp_path / "scene.toml"
    path.write_text("format = 1\n" + "".join(f"[[prop]]\n{table}\n" for table in tables))
    stage = shosa.Stage(path)
    return stage, stage.add_agent("a")


def kinds(events, action):
    return [event.kind for event in events if event.action == action]


def do(stage, action):
    assert kinds(stage.step(14), action) == ["started", "finished"]


def skin_gaps(stage, name):
    """Of each vertex of the drawn skin from the thing, and the bone that it mostly follows."""
    [(character, pose)] = stage.bodies()
    skin, (place, turn) = character.load_skin(), stage.things[name]
    points = skinned(character, pose.positions, pose.orientations)
    bones = [part.bones[np.arange(len(part.bones)), part.weights.argmax(1)] for part in skin.parts]
    inside = Rotation.from_quat(turn).inv().apply(points - place)
    return solid_of(stage.scene.named_props[name]).distance(inside), np.concatenate(bones)


@pytest.mark.parametrize(
    ("kind", "size", "grip"),
    [
        ("fan", None, "pinch"),
        ("bowl", None, "one hand"),
        ("tray", None, "two hands"),
        ("bowl", (0.03, 0.03, 0.03), "pinch"),
        ("bowl", (0.2, 0.1, 0.2), "two hands"),
        ("fan", (0.6, 0.02, 0.03), "two hands"),
    ],
)
def test_the_grip_suits_the_shape_and_size(kind, size, grip):
    prop = Prop(kind, (0, 0, 0), 0.0, size or KINDS[kind].size, (1, 1, 1))
    assert choose_grip(prop, CHARACTERS["hana"].skeleton) == grip


@pytest.mark.parametrize(("character", "hand"), [("hana", "right"), ("ren", "left")])
@pytest.mark.parametrize("name", ["bowl", "fan", "tray"])
def test_the_fingers_touch_and_do_not_sink_in_while_it_is_carried(character, hand, name):
    stage, agent = in_room(character)
    do(stage, agent.grasp(name, hand=hand))
    assert agent.holding == name
    agent.go_to(1, 1)
    for _ in range(4):
        stage.step(0.8)
        gaps, bones = skin_gaps(stage, name)
        for wrist in HAND if name == "tray" else [HAND[hand == "right"]]:
            assert gaps[(wrist <= bones) & (bones <= wrist + 15)].min() > -0.003
            digits = [gaps[(bones - wrist - 1) // 3 == digit].min() for digit in range(5)]
            assert max(digits[:4]) < 0.005  # the little finger may be too short
    assert stage.things[name].place[1] > 0.9
    do(stage, agent.release(ON_TABLE))
    assert agent.holding is None
    assert stage.things[name].place == pytest.approx((-2.2, 0.33, -2.2))
    assert Rotation.from_quat(stage.things[name].turn).apply((0, 1, 0)) == pytest.approx((0, 1, 0))


def test_an_imported_character_fetches_a_thing_and_puts_it_on_the_floor(tmp_path):
    stage, agent = in_room(Mannequin().save(tmp_path / "figure.glb"))
    do(stage, agent.grasp("bowl"))
    do(stage, agent.release((0.5, 0.5)))
    assert stage.things["bowl"].place == pytest.approx((0.5, 0, 0.5))


def test_a_seated_agent_takes_what_is_at_hand_and_puts_it_back_without_rising(tmp_path):
    stage, agent = with_props(tmp_path, 'kind = "bowl"\nat = [-0.15, 0.05]')
    agent.assume("sit")
    stage.step(5)
    do(stage, agent.grasp("bowl"))
    assert agent.posture == "sit" and stage.things["bowl"].place[1] > 0.25
    do(stage, agent.release())
    assert agent.posture == "sit" and stage.things["bowl"].place[1] == 0


def test_a_seated_agent_gets_up_for_what_is_not():
    stage, agent = in_room()
    agent.assume("sit")
    stage.step(1)
    do(stage, agent.grasp("bowl"))
    assert (agent.posture, agent.holding) == ("stand", "bowl")


def test_balance_leans_against_a_load(tmp_path):
    margins = []
    for on in (True, False):
        stage, agent = with_props(tmp_path, 'kind = "tray"\nat = [0, 0.5]\nsize = [0.5, 0.3, 0.5]')
        do(stage, agent.grasp("tray"))
        agent.set_reach_tasks(balance=on)
        stage.step(1)
        centre = stage.probe.agent(next(iter(stage.agents))).reach_readings.centre
        margins.append((centre[2], agent.positions[HIPS, 2], agent.positions[HAND[0]]))
    (centre, hips, hand), (loose_centre, loose_hips, loose_hand) = margins
    assert centre < loose_centre - 0.015 and hips < loose_hips
    assert hand == pytest.approx(loose_hand, abs=1e-4)


@pytest.mark.parametrize("seconds", np.arange(0.3, 7, 0.45).round(2))
def test_a_stop_at_any_instant_leaves_the_thing_at_rest_or_in_the_hand(tmp_path, seconds):
    stage, agent = with_props(tmp_path, 'kind = "bowl"\nat = [-0.15, 0.45]')
    actions, events, track = [agent.grasp("bowl")], [], []
    for frame in range(round(30 * (seconds + 2))):
        if frame == 100 and seconds > 3.4:
            actions.append(agent.release())
        if frame == round(30 * seconds):
            agent.stop()
        events += stage.step(1 / 30)
        track.append([stage.things["bowl"].place, *agent.positions])
    assert np.abs(np.diff(track, 2, axis=0)).max() < 0.03
    assert all(len(kinds(events, action)) == 2 for action in actions)
    assert (stage.things["bowl"].place[1] > 0.9) == (agent.holding == "bowl")
    do(stage, agent.release() if agent.holding else agent.grasp("bowl"))


def test_a_thing_out_of_reach_stays_where_it_is(tmp_path):
    stage, agent = with_props(tmp_path, 'kind = "fan"\nat = [0, 1]\nlift = 2.5')
    action = agent.grasp("fan")
    assert kinds(stage.step(9), action) == ["started", "unreachable", "interrupted"]
    assert agent.holding is None and stage.things["fan"].place == (0, 2.5, 1)


def test_bad_requests_are_refused_and_change_nothing():
    stage, agent = in_room()
    other = stage.add_agent("ren", at=(1, 1))
    do(stage, agent.grasp("bowl"))
    for call, words in (
        (lambda: other.grasp("table"), "bowl"),
        (lambda: other.grasp("bowl"), "a has the bowl"),
        (other.release, "holds nothing"),
        (lambda: agent.grasp("fan"), "release that first"),
        (lambda: agent.reach("right", (0, 1, 0)), "holds the bowl"),
        (lambda: agent.release((0.05, -3.25)), "on the lantern"),
        (lambda: agent.release((-2.47, -1.34)), "tray is there"),
        (lambda: agent.release((20, 0)), "nowhere to stand"),
        (lambda: agent.release("table"), "a point"),
    ):
        with pytest.raises(shosa.ShosaError, match=words):
            call()
    assert stage.step(1) == [] and agent.holding == "bowl"
    stage.remove_agent("a")
    assert stage.things["bowl"].place == (-2.12, 0.33, -1.31)
    do(stage, other.grasp("bowl"))


def test_a_recording_replays_and_seeks_to_the_bit(tmp_path):
    stage, agent = in_room(record=tmp_path / "tea.shosa")
    seen = []
    for act in (lambda: agent.grasp("tray"), lambda: agent.release((-1, 0))):
        act()
        for _ in range(5):
            stage.step(1.37)
            seen.append((stage.time, stage.things, agent.positions))
    stage.close()
    recording = shosa.open_recording(tmp_path / "tea.shosa")
    assert recording.exact and seen[0][1] != seen[-1][1]
    for time, things, positions in seen[::-1]:
        recording.seek(time)
        assert recording.stage.things == things
        assert np.array_equal(recording.agents["a"].positions, positions)
