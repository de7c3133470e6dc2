"""Random commands of many kinds at once, which must leave sound poses and replay exactly."""

import contextlib

import numpy as np
import pytest

import shosa
from acted import act
from shosa.motion.skeleton import HIPS

WALKERS = ("steps", "arcade", "matching")
POSTURES = ("stand", "squat", "kneel-one", "kneel", "sit")


def orders(stage, agent, clip, rng):
    def pick(choices):
        return choices[rng.integers(len(choices))]

    def handle():
        with contextlib.suppress(shosa.ShosaError):  # as when another has it
            agent.release(point[::2]) if agent.holding else agent.grasp(pick(list(stage.things)))

    def reach():
        with contextlib.suppress(shosa.ShosaError):  # as when that hand is full
            agent.reach(pick(("left", "right")), agent.positions[HIPS] + point / 3)

    point, others = rng.uniform(-3, 3, 3), [name for name in stage.agents if name != agent.name]
    manner = {"hold": pick((True, False)), "queue": pick((True, False))}
    return (
        lambda: agent.go_to(*point[::2]),
        lambda: agent.play(pick((clip, pick(stage.gestures))), **manner),
        lambda: agent.play("point", target=point, **manner),
        lambda: agent.assume(pick(POSTURES)),
        lambda: agent.set_walker(pick(WALKERS)),
        lambda: agent.look_at(pick((None, "camera", point, *others))),
        lambda: agent.set_adverbs(mood=point[0] / 2, speed=point[1] / 3),
        handle,
        reach,
        lambda: agent.say("Well, that is a long story."),
        lambda: pick((agent.halt, agent.stop))(),
        lambda: pick((agent.halt, agent.stop, lambda: stage.remove_agent(agent.name)))(),
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_storm_of_commands(tmp_path, seed):
    rng = np.random.default_rng(seed)
    with shosa.Stage("room", record=tmp_path / "storm.shosa") as stage:
        clip = stage.load_clip(act(tmp_path / "stroll.bvh", "walk"))
        for _ in range(300):
            name = ("hana", "ren", "guest")[rng.integers(3)]
            agent = stage.agents.get(name) or stage.add_agent(name, at=rng.uniform(-2, 2, 2))
            choices = orders(stage, agent, clip, rng)
            choices[rng.integers(len(choices))]()
            if rng.random() < 0.6:
                stage.step(10 ** rng.uniform(-4, 0.6))
                for each in stage.agents.values():
                    assert np.abs(each.positions).max() < 40 and 0.2 < each.positions[HIPS, 1] < 1.2
        stage.step(0.1)
    assert shosa.open_recording(tmp_path / "storm.shosa").exact
