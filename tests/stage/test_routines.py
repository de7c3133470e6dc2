import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import shosa
from formats.characters.mannequin import Mannequin, skinned
from shosa.bml import script_files
from shosa.motion.skeleton import HAND, HEAD, HIPS, TOES
from shosa.routines.tracks import track_of
from shosa.scenes.files import FOLDER, load_scene

WORKSHOP = load_scene("workshop")
TIMES = np.arange(0, 6, 0.005)


def in_workshop(character="hana", **options):
    stage = shosa.Stage("workshop", **options)
    return stage, stage.add_agent("a", character=character, at=(0, -1.2))


def begin(stage, agent, routine):
    action = agent.demonstrate(routine)
    while not stage.probe.agent("a").routine_progress(routine):
        assert stage.time < 60
        stage.step(0.1)
    return action


def kinds(events, action):
    return [event.kind for event in events if event.action == action]


def curve(name, column):
    routine = WORKSHOP.routines[name]
    return np.array([track_of(routine, routine.shaping).at(time)[column] for time in TIMES])


def at_home(stage):
    return all(
        thing.place == pytest.approx(WORKSHOP.named_props[name].place, abs=1e-6)
        for name, thing in stage.things.items()
    )


def test_the_glass_falls_faster_when_mixed_and_sinks_until_the_constraint_is_added():
    keys, dropped, mixed, stopped = (
        curve(f"glass-{each}", 1) for each in ("keys", "dynamics", "mixed", "constrained")
    )
    falling = (TIMES > 1.55) & (TIMES < 1.9)
    assert dropped[falling] == pytest.approx(0.34 - 4.905 * (TIMES[falling] - 1.5) ** 2, abs=1e-3)
    assert (dropped[falling] < mixed[falling]).all() and (mixed[falling] < keys[falling]).all()
    assert mixed.min() < -0.03 and min(stopped.min(), keys.min()) > -1e-4


def test_the_heavy_wheel_hangs_by_its_weight_and_swings_further():
    for name, mass in (("wheel-light", 1), ("wheel-heavy", 14)):
        assert curve(name, 1)[760] == pytest.approx(0.24 - mass * 9.81 / 1250, abs=0.002)
    assert np.ptp(curve("wheel-heavy", 5)) > 1.15 * np.ptp(curve("wheel-light", 5))


def handle_gaps(stage, name):
    """Of each vertex of the drawn skin from the shaft or the rim, and the bone that it follows."""
    [(character, pose)] = stage.bodies()
    parts, (place, turn) = character.load_skin().parts, stage.things[name]
    points = skinned(character, pose.positions, pose.orientations)
    x, y, z = Rotation.from_quat(turn).inv().apply(points - place).T
    gaps = {
        "hammer": np.hypot(x, y - 0.065) - 0.015,
        "flywheel": np.hypot(np.hypot(x, y - 0.22) - 0.2, z) - 0.02,
        "glass": np.maximum(np.hypot(x, z) - 0.031, np.abs(y - 0.065) - 0.065),
    }
    bones = [part.bones[np.arange(len(part.bones)), part.weights.argmax(1)] for part in parts]
    return gaps[name], np.concatenate(bones)


@pytest.mark.parametrize("character", ["hana", "ren"])
@pytest.mark.parametrize("routine", ["hammer", "wheel-heavy", "glass-constrained"])
def test_the_hands_follow_the_keys_and_their_fingers_do_not_sink_in(character, routine):
    stage, agent = in_workshop(character)
    action, events = begin(stage, agent, routine), []
    hold = stage._simulation.cast.arms.holds[0]
    for frame in range(50):
        events += stage.step(0.05)
        misses = hold.misses(stage.agents["a"].positions)
        assert np.linalg.norm(misses, axis=1).max() < 0.005
        if frame % 25 == 24:
            gaps, bones = handle_gaps(stage, agent.holding)
            for wrist in HAND if "wheel" in routine else HAND[1:]:
                assert gaps[(wrist <= bones) & (bones <= wrist + 15)].min() > -0.003
                assert max(gaps[(bones - wrist - 1) // 3 == k].min() for k in range(1, 4)) < 0.005
    assert kinds(events + stage.step(8), action) == ["finished"]
    assert agent.holding is None and at_home(stage)


def test_the_pirouette_turns_twice_on_one_spot_and_its_head_stays_to_the_front():
    stage, agent = in_workshop()
    begin(stage, agent, "pirouette")
    stage.step(0.5)
    toes, yaws = [], []
    for _ in range(300):
        stage.step(1 / 60)
        ahead = Rotation.from_quat(stage.bodies()[0][1].orientations[[HIPS, HEAD]]).apply((0, 0, 1))
        toes.append(agent.positions[TOES[0]])
        yaws.append(np.arctan2(ahead[:, 0], ahead[:, 2]))
    body, head = np.unwrap(yaws, axis=0).T
    turning = np.abs(np.gradient(body)) > 0.03
    assert np.ptp(toes, axis=0).max() < 0.001
    assert body[-1] - body[0] == pytest.approx(-4 * np.pi, abs=0.1)
    assert (np.abs(np.gradient(body[turning])).argmax()) < turning.sum() / 4  # friction slows it
    assert (np.cos(head[turning]) > 0.87).mean() > 1.8 * (np.cos(body[turning]) > 0.87).mean()


def test_an_imported_character_does_them_all(tmp_path):
    stage, agent = in_workshop(Mannequin().save(tmp_path / "figure.glb"))
    for routine in ("glass-dynamics", "hammer", "wheel-light", "pirouette"):
        action = agent.demonstrate(routine)
        assert kinds(stage.step(20), action) == ["started", "finished"]
    assert at_home(stage)


def test_a_thing_is_fetched_back_and_another_is_put_away_first():
    stage, agent = in_workshop()
    agent.grasp("glass")
    stage.step(12)
    agent.release((0, 1))
    stage.step(12)
    first = begin(stage, agent, "glass-keys")
    stage.step(1)
    second = agent.demonstrate("hammer")
    events = stage.step(25)
    assert kinds(events, first) == ["interrupted"]
    assert kinds(events, second) == ["started", "finished"]
    assert stage.things["glass"].place == pytest.approx(
        WORKSHOP.named_props["glass"].place, abs=0.01
    )


@pytest.mark.parametrize("routine", ["pirouette", "hammer", "glass-dynamics"])
def test_a_routine_is_broken_off_without_a_jump(routine):
    stage, agent = in_workshop()
    action = begin(stage, agent, routine)
    stage.step(2.2)
    frames = []
    for frame in range(120):
        if frame == 3:
            agent.stop()
        events = stage.step(1 / 240)
        assert kinds(events, action) == ["interrupted"] * (frame == 3)
        frames.append(agent.positions)
    assert np.abs(np.diff(frames, 2, axis=0)).max() < 0.004
    stage.step(4)
    assert routine == "hammer" or at_home(stage)


def test_routines_and_changes_of_flow_replay_exactly(tmp_path):
    stage, agent = in_workshop(record=tmp_path / "r.shosa")
    with stage:
        stage.set_flow("pirouette", [(2, 1, 0, 0), (3, 0.2, 0.5, 0.3)], attack=0.5)
        stage.set_flow("wave", [(1, 0.5, 0.5, 0)])
        agent.set_adverbs(flow=1)
        for act in (agent.demonstrate, "glass-dynamics"), (agent.demonstrate, "pirouette"):
            act[0](act[1])
            for _ in range(40):
                stage.step(0.19)
        agent.play("wave")
        stage.step(1.5)
    assert shosa.open_recording(tmp_path / "r.shosa").exact


def test_the_workshops_script_shows_every_routine():
    stage = shosa.Stage("workshop")
    stage.add_agent("hana", at=(0, -1.2))
    stage.perform((script_files.FOLDER / "workshop.bml").read_text())
    events = stage.step(120)
    assert {e.name for e in events if e.kind == "finished"} >= {*stage.routines, "bow"}
    assert not [e for e in events if e.kind in ("warning", "interrupted", "unreachable")]


def test_a_script_grasps_and_releases_and_is_told_what_cannot_be():
    stage, agent = in_workshop()
    stage.perform(
        """<bml xmlns:shosa="urn:shosa:bml"><shosa:grasp id="g" target="glass" mode="LEFT_HAND"/>
        <shosa:release id="r" target="0.5 0.5" start="g:end"/>
        <shosa:release start="r:end"/></bml>"""
    )
    [warning] = [event.message for event in stage.step(30) if event.kind == "warning"]
    assert stage.things["glass"].place == pytest.approx((0.5, 0, 0.5))
    assert "line 3" in warning and "holds nothing" in warning and agent.holding is None


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('thing = "hammer"', 'thing = "bench"', r"routine\[7\].thing: unknown thing"),
        ("{ time = 0.85,", "{ time = 0.5,", r"keys\[2\]: each key comes"),
        ("{ time = 4.35 }", "{ time = 4.35, at = [0, 1, 0] }", "puts the thing back"),
        ('name = "hammer"', 'name = "pirouette"', "name of its own"),
        ('pose = "third"', 'pose = "fifth"', "unknown pose"),
        ("let_go = 1.3", "let_go = 9", "before this"),
        ("[2.4, 0, 0, 1]", "[2.4, 0, 0, 2]", "add up to 1"),
    ],
)
def test_a_faulty_routine_is_refused_by_line(tmp_path, old, new, cause):
    (tmp_path / "s.toml").write_text((FOLDER / "workshop.toml").read_text().replace(old, new))
    with pytest.raises(shosa.ShosaError, match=rf"line \d+, .*{cause}"):
        shosa.Stage(tmp_path / "s.toml")
