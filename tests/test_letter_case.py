"""Shosa's own words are the same in any letter case: in calls, files and scripts."""

import re

import numpy as np
import pytest

import shosa
from shosa.paths import ASSETS
from shosa.scenes.files import load_scene
from shosa.verbs.files import read_verb

SCRIPT = '<bml><gesture lexeme="nod" shosa:{}="1"/><gaze target="{}"/></bml>'


def acted(case):
    stage = shosa.Stage(case("workshop"))
    agent = stage.add_agent("a", character=case("ren"), walker=case("steps"))
    agent.set_adverbs(**{case("mood"): 0.7})
    agent.set_transition(case("spring"))
    agent.look_at(case("camera"), influence=case("head"))
    stage.set_flow(case("pirouette"), attack=0.5)
    events = []
    for command in (
        lambda: agent.play(case("wave")),
        lambda: agent.assume(case("squat")),
        lambda: agent.reach(case("left"), (0.3, 1.0, 0.3)),
        lambda: agent.grasp(case("hammer"), hand=case("right")),
        lambda: agent.demonstrate(case("pirouette")),
        lambda: stage.perform(SCRIPT.format(case("size"), case("hammer"))),
    ):
        command()
        events += stage.step(0.6)
    return events, agent.adverbs, agent.rotations.tolist()


def test_calls_give_the_same_events_and_pose():
    assert acted(str.upper) == acted(str.lower)


def test_a_verb_file_is_the_same(tmp_path):
    clean = ASSETS / "verbs" / "wave.toml"
    text = re.sub(r'(hand|palm|phase|hold) = "[\w-]+"', lambda m: m[0].upper(), clean.read_text())
    text = re.sub(r'\b(mood|energy|right-arm|format)\b|"rest"', lambda m: m[0].title(), text)
    (tmp_path / "wave.toml").write_text(text)
    one, other = read_verb(clean), read_verb(tmp_path / "wave.toml")
    assert (one.axes, one.parts) == (other.axes, other.parts)
    assert np.array_equal(one.poses, other.poses)


def test_a_scene_file_is_the_same_and_its_faults_keep_their_lines(tmp_path):
    path = tmp_path / "porch.toml"
    path.write_text('format = 1\n[[Cast]]\nname = "REN"\nat = [2, 2]\n[[prop]]\nKind = "TABLE"\n')
    scene = load_scene(path)
    assert (scene.props[0].kind, scene.cast[0][:2]) == ("table", ("REN", "ren"))
    path.write_text(path.read_text() + 'Colour = "red"\n')
    with pytest.raises(shosa.ShosaError, match="line 7"):
        load_scene(path)
    path.write_text(path.read_text() + 'kind = "box"\n')
    with pytest.raises(shosa.ShosaError, match="'kind' is given twice"):
        load_scene(path)


def test_agents_names_are_the_users_own_and_keep_their_case():
    stage = shosa.Stage()
    stage.add_agent("bo"), stage.add_agent("Bo", at=(2, 0))
    stage.remove_agent("Bo")
    with pytest.raises(shosa.ShosaError, match="unknown agent 'Bo'"):
        stage.remove_agent("Bo")
    assert list(stage.agents) == ["bo"]
