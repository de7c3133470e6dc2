import math
import subprocess
import sys

import numpy as np
import pytest

import shosa
from verbs.performing import alone

REFUSED = [
    (lambda s, a: a.play("wav"), "did you mean 'wave'.*choose from: beat"),
    (lambda s, a: a.play(None), "verb"),
    (lambda s, a: a.play(["wave"]), "verb"),
    (lambda s, a: a.play("wave", hold="yes"), "True or False"),
    (lambda s, a: a.play("wave", target=(1, 1, 1)), "these verbs do: point, present"),
    (lambda s, a: a.play("point", target=(1, math.nan, 1)), "must be a number"),
    (lambda s, a: a.play("point", target="left"), "must be a point"),
    (lambda s, a: a.play("point", target=np.zeros((3, 3))), "must be a number"),
    (lambda s, a: a.set_adverbs(mood=1, enrgy=1), "did you mean 'energy'"),
    (lambda s, a: a.set_adverbs(size=1, mood=math.nan), "mood must be a number from -1.5 to 1.5"),
    (lambda s, a: a.set_adverbs(mood=2), "from -1.5 to 1.5"),
    (lambda s, a: a.set_adverbs(mood="happy"), "must be a number"),
    (lambda s, a: a.set_adverbs(mood=10**400), "must be a number"),
    (lambda s, a: a.set_idle(-1), "from 0 to 2"),
    (lambda s, a: a.set_transition("morph"), "splice, cut, crossfade, spring"),
    (lambda s, a: a.go_to(math.inf, 0), "x must be a number"),
    (lambda s, a: a.go_to(1, 1, facing="north"), "facing must be a number"),
    (lambda s, a: s.step(0), "dt must be"),
    (lambda s, a: s.step(-1), "dt must be"),
    (lambda s, a: s.step(math.nan), "dt must be"),
    (lambda s, a: s.add_agent("hana"), "already"),
    (lambda s, a: s.add_agent(""), "name"),
    (lambda s, a: s.add_agent("b", character="bob"), "hana, ren"),
    (lambda s, a: s.add_agent("b", walker="hop"), "steps"),
    (lambda s, a: s.add_agent("b", at=(1, 2, 3)), r"\(x, z\)"),
    (lambda s, a: s.remove_agent("nobody"), "choose from: hana"),
    (lambda s, a: s.load_verb(3), "path"),
    (lambda s, a: s.load_verb("no such folder/verb.toml"), "verb.toml"),
]


@pytest.mark.parametrize(("call", "message"), REFUSED)
def test_bad_input_says_what_is_allowed_and_leaves_the_stage_as_it_was(call, message):
    (stage, agent), (untouched, twin) = alone(), alone()
    assert agent.play("wave") == twin.play("wave")
    with pytest.raises(shosa.ShosaError, match=message) as caught:
        call(stage, agent)
    assert isinstance(caught.value, ValueError)
    assert agent.play("nod") == twin.play("nod")
    assert stage.step(0.7) == untouched.step(0.7)
    assert np.array_equal(agent.positions, twin.positions)
    assert list(stage.agents) == ["hana"]


def test_a_new_agent_has_a_pose_before_the_first_step():
    agent = shosa.Stage().add_agent("ren", at=np.array([2, -1]), facing=math.pi / 2)
    joints = dict(zip(shosa.BONES, agent.positions, strict=True))
    assert joints["hips"][[0, 2]] == pytest.approx((2, -1), abs=0.05)
    assert joints["leftToes"][0] > joints["leftFoot"][0] + 0.1
    assert np.linalg.norm(agent.rotations, axis=1) == pytest.approx(np.ones(55))


def test_returned_arrays_are_copies():
    _, agent = alone()
    agent.positions[:] = agent.rotations[:] = np.nan
    assert np.isfinite(agent.positions).all()
    assert np.isfinite(agent.rotations).all()


def test_adverbs_that_are_left_out_keep_their_values():
    _, agent = alone(mood=np.float32(0.5))
    agent.set_adverbs(size=-1)
    assert agent.adverbs == {"mood": 0.5, "energy": 0, "size": -1, "speed": 0, "flow": 0, "run": 0}
    agent.set_adverbs(flow=0.5)
    assert agent.adverbs["flow"] == 0.5


@pytest.mark.parametrize("target", [(0, 1.2, 0), (0, 0), (0, 1e5, 0), (1e5, 0, -1e5)])
def test_a_target_inside_the_body_or_far_away_gives_a_finite_pose(target):
    stage, agent = alone()
    agent.play("point", target=target)
    for _ in range(30):
        stage.step(0.1)
        assert np.abs(agent.positions).max() < 2.3


def test_a_removed_agent_refuses_commands_and_a_newcomer_inherits_nothing():
    stage, agent = alone(mood=1)
    agent.play("cheer", hold=True)
    stage.step(2)
    stage.remove_agent("hana")
    fresh = shosa.Stage()
    fresh.step(6)
    assert stage.add_agent("hana").positions == pytest.approx(fresh.add_agent("hana").positions)
    with pytest.raises(shosa.ShosaError, match="removed"):
        agent.play("wave")


def test_a_closed_stage_refuses_commands_and_steps():
    with shosa.Stage() as stage:
        agent = stage.add_agent("hana")
    for call in (agent.stop, lambda: stage.step(1)):
        with pytest.raises(shosa.ShosaError, match="closed"):
            call()


def test_a_headless_stage_loads_no_graphics():
    program = (
        "import sys, shosa; stage = shosa.Stage('room'); stage.add_agent('hana').play('wave');"
        "stage.step(1); print([m for m in ('panda3d', 'imgui_bundle') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
