"""What interrupts, joins or waits for what. The table in the manual is the specification."""

import re
from pathlib import Path

import numpy as np
import pytest

import shosa
from acted import act
from shosa.actions.body import Action, Policy
from shosa.anim.parts import Part
from shosa.ik import posing

MANUAL = (Path(__file__).parents[2] / "docs" / "actions.md").read_text("utf-8")
ENDS = ("finished", "arrived", "interrupted")
LINE = "Please come in and sit down, and I will tell you about every single thing in this old room."

ABILITIES = {
    "nod": lambda a, **how: a.play("nod", hold=True, **how),
    "wave": lambda a, **how: a.play("wave", hold=True, **how),
    "clip": lambda a, **how: a.play("stroll.bvh", **how),
    "walk": lambda a: a.go_to(0, 2.5),
    "sit": lambda a: a.assume("sit"),
    "reach": lambda a: a.reach("right", a.positions[0] + (-0.2, 0.3, 0.3)),
    "grasp": lambda a: a.grasp("hammer"),
    "spin": lambda a: a.demonstrate("pirouette"),
    "say": lambda a: a.say(LINE),
    "stop()": lambda a: a.stop(),
    "halt()": lambda a: a.halt(),
}


def cells():
    rows = [re.findall(r"\| ([^|]*?) ?(?=\|)", line) for line in MANUAL.splitlines()]
    header = next(row for row in rows if row[:1] == ["Under way"])
    for row in rows[rows.index(header) + 2 :]:
        if not row:
            return
        yield from ((row[0], *each) for each in zip(header[1:], row[1:], strict=True))


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    act(path := tmp_path_factory.mktemp("clips") / "stroll.bvh", "walk")
    return path


def begun(clip, first):
    stage = shosa.Stage("workshop")
    agent = stage.add_agent("hana")
    stage.load_clip(clip)
    action = ABILITIES[first](agent)
    stage.step(0.2)
    return stage, agent, action


def test_the_table_has_every_pair():
    assert len(list(cells())) == 9 * 14


@pytest.mark.parametrize(("first", "second", "expected"), list(cells()))
def test_a_second_action_does_what_the_manual_says(clip, first, second, expected):
    stage, agent, action = begun(clip, first)
    name = second.removeprefix("queued ")
    new = ABILITIES[name](agent) if name == second else ABILITIES[name](agent, queue=True)
    events = stage.step(0.01)
    was_cut = any(each.action == action and each.kind in ENDS for each in events)
    waits = new and not any(each.action == new and each.kind == "started" for each in events)
    assert ("cuts" if was_cut else "waits" if waits else "") == expected


@pytest.mark.parametrize("first", ["wave", "clip", "walk", "sit", "reach", "grasp", "spin"])
def test_a_queued_clip_lets_any_action_end_well_and_then_plays(clip, first):
    stage, agent, action = begun(clip, first)
    queued = agent.play("stroll.bvh", queue=True)
    events = stage.step(40.0)
    (end,) = (each for each in events if each.action == action and each.kind in ENDS)
    started, finished = (each for each in events if each.action == queued)
    assert end.kind != "interrupted" and finished.kind == "finished"
    assert 0 <= started.time - end.time < 0.02


def test_cutting_what_the_queue_waits_for_drops_it_and_cutting_anything_else_does_not(clip):
    stage, agent, _ = begun(clip, "walk")
    agent.play("wave")
    bow = agent.play("bow", queue=True)
    agent.go_to(1, 1)
    assert bow not in [each.action for each in stage.step(0.1)]
    agent.play("clap")
    assert [each.kind for each in stage.step(0.1) if each.action == bow] == ["interrupted"]


def test_speech_makes_no_beats_with_arms_that_another_action_has(clip):
    (quiet, a, _), (talking, b, _) = begun(clip, "reach"), begun(clip, "reach")
    b.say(LINE)
    wrist = shosa.BONES.index("leftHand")
    for _ in range(40):
        quiet.step(0.1), talking.step(0.1)
        assert np.abs(a.positions[wrist] - b.positions[wrist]).max() < 0.03


def test_an_action_that_only_runs_if_free_leaves_the_others_alone(clip):
    stage, *_ = begun(clip, "wave")
    body, ids = stage._simulation.bodies["hana"], []
    for parts in (Part.RIGHT_ARM, Part.LEFT_ARM):
        (action := Action()).claims = parts
        ids.append(body.start(action, Policy.IF_FREE))
    assert ids[0] == 0 < ids[1] and [each.kind for each in stage.step(0.1)] == ["started"]


def test_one_agents_timers_pose_nobody_else(monkeypatch):
    stage, posed = shosa.Stage(), []
    agents = [stage.add_agent(f"a{count}", at=(8 * count, 0)) for count in range(8)]
    stage.step(0.1)
    agents[0].say(LINE), agents[1].reach("left", (8.3, 1.2, 0.4)), agents[2].assume("squat")
    pose = posing.pose

    def counted(*arguments):
        *_, first, end, stages = arguments
        posed.extend([end - first] if stages & posing.PLACING else [])
        pose(*arguments)

    monkeypatch.setattr(posing, "pose", counted)
    assert len(stage.step(6.0)) > 20
    assert posed == [1, 8]  # the one that checks its reach, and then the step's own frame
