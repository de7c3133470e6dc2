import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import fields

import shosa
from shosa.motion.skeleton import BONE, MIRRORED, REFERENCE, SPINE
from shosa.paths import ASSETS
from shosa.verbs import schema
from shosa.verbs.files import read_verb
from shosa.verbs.key_poses import body_file
from shosa.verbs.library import built_in
from verbs.performing import WRISTS, alone, film, orientation

FROZEN = Path(__file__).with_name("verb_format_1.toml")
SALUTE = FROZEN.read_text(encoding="utf-8")
DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "verbs.md").read_text(encoding="utf-8")


@pytest.fixture
def save(tmp_path, monkeypatch):
    built_in()
    monkeypatch.setenv("SHOSA_CACHE", str(tmp_path / "cache"))

    def write(text, encoding="utf-8"):
        path = tmp_path / "mine.toml"
        path.write_bytes(text.encode(encoding, "replace"))
        return path

    return write


def held(path, **adverbs):
    stage, agent = alone(idle=0)
    agent.play(stage.load_verb(path), hold=True)
    agent.set_adverbs(**adverbs)
    stage.step(8)
    return agent


def test_a_format_1_file_keeps_its_flow_attack_and_decay():
    stage = shosa.Stage()
    shaping = stage.flow(stage.load_verb(FROZEN.with_name("flow_verb_format_1.toml")))
    assert shaping == (((0.8, 1, 0, 0), (0.8, 0, 0.75, 0.25)), 0.5, -0.25)


def upright_wrist(agent, side):
    """Where a wrist would be if the chest had not moved."""
    wrist = agent.positions[WRISTS[side]] - agent.positions[BONE["upperChest"]]
    return orientation(agent, "upperChest").inv().apply(wrist) + REFERENCE.rest[BONE["upperChest"]]


def test_a_format_1_file_puts_the_wrist_where_it_says():
    assert upright_wrist(held(FROZEN), 1) == pytest.approx((-0.32, 1.45, 0.22), abs=0.012)


def test_a_verb_brings_its_own_adverb():
    half, full = (upright_wrist(held(FROZEN, formality=value), 1)[1] for value in (0.5, 1))
    assert (half, full) == pytest.approx((1.50, 1.55), abs=0.012)
    with pytest.raises(shosa.ShosaError, match="unknown adverb 'formality'"):
        alone(formality=1)


def test_an_example_stretches_the_phases_that_it_names():
    stage, agent = alone(idle=0)
    stage.load_verb(FROZEN)
    agent.set_adverbs(formality=1)
    stage.step(4)
    agent.play("salute")
    started, finished = stage.step(10)
    assert finished.time - started.time == pytest.approx(0.4 + 0.15 + 1.6 + 0.4 + 0.5, abs=0.02)


def test_an_example_moves_an_arm_that_its_pose_left_alone_from_rest():
    out, height, _ = upright_wrist(held(FROZEN, size=-1), 0)
    assert out > 0.2
    assert 0.84 < height < 0.96  # the support bends its elbow a little further


def test_mirror_gives_the_gesture_to_the_other_arm(save):
    path = save(SALUTE.replace("entry", "mirror = true\nentry"))
    assert read_verb(path).parts == ("left-arm",)
    expected = held(FROZEN).positions[MIRRORED] * (-1, 1, 1)
    assert held(path).positions[SPINE:] == pytest.approx(expected[SPINE:], abs=3e-3)


def test_a_verb_with_no_examples_is_named_after_its_file_and_ignores_the_sliders(save):
    path = save(SALUTE.partition("[[example]]")[0].replace('name = "salute"', ""))
    assert read_verb(path).name == "mine"
    arm = slice(BONE["rightShoulder"], None)
    assert held(path, mood=1).rotations[arm] == pytest.approx(held(path).rotations[arm], abs=1e-4)


def test_a_loaded_verb_replaces_its_namesake_on_that_stage_only(save):
    path = save(SALUTE.replace('"salute"', '"wave"'))
    stage, agent = alone(idle=0)
    agent.play("wave")
    stage.step(0.5)
    before = stage.gestures
    assert stage.load_verb(path) == "wave"
    assert stage.gestures == before
    assert [event.kind for event in stage.step(5)] == ["finished"]
    assert held(path).positions == pytest.approx(held(FROZEN).positions)
    assert built_in().gesture("wave").repeats


def test_a_walk_file_replaces_the_gait(save):
    text = (ASSETS / "verbs" / "walk.toml").read_text().partition("[[example]]")[0]
    stage, agent = alone()
    stage.load_verb(save(text.replace("1.36", "0.9").replace("cadence = 110", "cadence = 100")))
    agent.go_to(0, 50)
    stage.step(4)
    hips = film(stage, agent, 2.4)[:, 0, 2]
    assert np.diff(hips).mean() * 60 == pytest.approx(0.9 * 100 / 120, rel=0.05)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252", "cp932"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_and_line_ends_do_not_change_a_verb(save, encoding, line_end):
    verb = read_verb(save(SALUTE.replace("\n", line_end), encoding))
    assert np.array_equal(verb.poses, read_verb(FROZEN).poses)


FAULTS = [  # what is replaced, by what, how the faulty line begins, and the cause
    ("format = 1", "format = 2", "format", "format 2 is from a later Shosa"),
    ('"salute"', '""', "name", "1 to 64 printable"),
    ('"z"', '"zz"', "shortcut", "length <= 1"),
    ('["right-arm"]', '["right-leg"]', "parts", "did you mean 'right-arm'"),
    ('["right-arm"]', "[]", "parts", "needs `parts`"),
    ('hold = "still"', 'hodl = "still"', "hodl", "unknown key 'hodl'"),
    ("entry = 0.25", "entry = 2", "entry", "<= 1"),
    ("seconds = 0.8", "seconds = 0", '  { pose = "settled"', ">= 0.05"),
    ("seconds = 0.8", "seconds = nan", '  { pose = "settled"', "finite"),
    ("seconds = 0.8", 'seconds = "long"', '  { pose = "settled"', "expected `number`"),
    ("seconds = 0.8, ", "", '  { pose = "settled"', "lacks the key `seconds`"),
    ("seconds = 0.8", "seconds = 29.5", "keys", "the limit is 30 s"),
    ('pose = "settled"', 'pose = "setled"', '  { pose = "setled"', "unknown pose 'setled'"),
    (', phase = "hold"', "", "keys", "ready, stroke, hold"),
    ('"rest", seconds', '"up", seconds', '  { pose = "up", seconds = 0.5', "ends on a key"),
    ("[pose.settled]", "[pose.rest]", "[pose.rest]", "`rest` is built in"),
    ('like = "up"', 'like = "settled"', "like", "unknown earlier pose"),
    ('like = "up"', 'like = "up"\nmirror = "up"', "mirror", "not both"),
    ('"flat"', '"claw"', "right = { wrist = [0.32", "unknown hand shape 'claw'"),
    ("[0.32, 1.45, 0.22]", "[0.32, 145, 0.22]", "right = { wrist = [0.32", "<= 2.5"),
    ("[0.32, 1.45, 0.22]", "[0.32, 1.45]", "right = { wrist = [0.32", "length 3"),
    ("[0, -1, 0.3]", "[0, 0, 0]", "right = { wrist = [0.32", "all zeros"),
    ('palm = "down"', 'palm = "dwon"', "right = { wrist = [0.3,", "did you mean 'down'"),
    ("bend = -3", "bend = -300", "head", ">= -180"),
    ("formality = 1", "formality = 2", "at = { formality", "<= 1.5"),
    ("formality = 1", "formality = 0", "at = { formality", "the neutral example is at this point"),
    ("formality = 1", "size = -1.0", "at = { size = -1 }", "example 1 is at this point"),
    ("formality = 1", '"two words" = 1', 'at = { "two', "cannot name an adverb"),
    ("hold = 2", "hold = 0", "stretch", ">= 0.2"),
    ("pose.up.left", "pose.top.left", "pose.top", "unknown pose 'top'"),
    ("[0, 0.1, 0.1]", "[0, true, 0.1]", "pose.up.left", "expected `number`"),
    ('hold = "still"', 'kind = "sway"', "stretch", "only a gesture has phases"),
    ('like = "up"', "like = up", "like", "not valid TOML"),
]


@pytest.mark.parametrize(("old", "new", "start", "cause"), FAULTS)
def test_a_fault_is_reported_with_its_file_line_and_cause(save, old, new, start, cause):
    text = SALUTE.replace(old, new, 1)
    line = next(n for n, each in enumerate(text.split("\n"), 1) if each.startswith(start))
    path, stage = save(text), shosa.Stage()
    with pytest.raises(shosa.ShosaError) as caught:
        stage.load_verb(path)
    assert str(path) in str(caught.value)
    assert f"line {line}," in str(caught.value)
    assert cause in str(caught.value)
    assert stage.gestures == shosa.Stage().gestures


def with_axes(names):
    return SALUTE + "".join(f"[[example]]\nat = {{ {name} = 1 }}\n" for name in names)


def test_too_many_adverbs_are_refused_and_leave_the_stage_as_it_was(save):
    stage, agent = alone()
    with pytest.raises(shosa.ShosaError, match="9 adverbs; the limit is 8"):
        stage.load_verb(save(with_axes("abcdefg")))
    stage.load_verb(save(with_axes("abcdef")))
    before = agent.adverbs
    with pytest.raises(shosa.ShosaError, match="past 18 adverbs"):
        stage.load_verb(save(with_axes("ghijkl")))
    assert agent.adverbs == before


def test_any_numbers_that_a_file_may_give_make_a_finite_motion(save):
    point = st.lists(st.sampled_from([-2.5, 0, 0.152, 1.3, 2.5]), min_size=3, max_size=3)
    factor, seconds = st.sampled_from([0.2, 1, 5]), st.sampled_from([0.05, 0.3, 2])

    @settings(derandomize=True, max_examples=20, deadline=None, database=None)
    @given(point, factor, factor, seconds, st.sampled_from(["still", "repeat"]))
    def check(wrist, stroke, hold, length, holding):
        text = re.sub(r"seconds = 0.[38]", f"seconds = {length}", SALUTE).replace("still", holding)
        text = text.replace("[0.32, 1.45, 0.22]", str(wrist))
        text = text.replace("stroke = 0.5, hold = 2", f"stroke = {stroke}, hold = {hold}")
        stage, agent = alone()
        stage.load_verb(save(text))
        agent.set_adverbs(formality=1.5, size=1.5)
        agent.play("salute", hold=True)
        rotations = film(stage, agent, 3, 20, "rotations")
        assert np.linalg.norm(rotations, axis=-1) == pytest.approx(1)
        agent.stop()
        assert stage.step(60)[-1].kind in ("finished", "interrupted")

    check()


def test_the_example_in_the_manual_loads_and_answers_its_adverb(save):
    path = save(re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1])
    mild, firm = (held(path, firmness=value).positions[WRISTS[1], 2] for value in (0, 1))
    assert firm > mild + 0.08


def test_the_manual_names_every_key_gesture_and_hand_shape():
    tables = [
        t for t in vars(schema).values() if isinstance(t, type) and issubclass(t, schema.Table)
    ]
    keys = {field.name for table in tables for field in fields(table)}
    names = keys | set(shosa.Stage().gestures) | set(body_file().value.hand)
    manual = MANUAL + (DOCS / "walking.md").read_text(encoding="utf-8")  # which has the gait
    assert {name for name in names if f"`{name}`" not in manual} == set()
