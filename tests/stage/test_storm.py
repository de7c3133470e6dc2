"""A short run of `benchmarks/storm.py`, and what the long ones have found."""

import contextlib
import random

import pytest

import shosa
from benchmarked import benchmark
from shosa.scenes.files import scene_names

STORM = benchmark("storm")


@pytest.fixture(scope="module")
def storm(tmp_path_factory):
    return STORM.Storm(tmp_path_factory.mktemp("storm"))


def test_a_storm_of_every_kind_of_command_on_every_scene(storm):
    for scene in scene_names():
        storm.blow(scene, 0, 150)
    assert set(storm.done + storm.refused) == set(STORM.KINDS)
    assert storm.overshoot.max() <= STORM.ROUNDING


def test_junk_in_any_argument_is_refused_or_else_replayed(storm, tmp_path):
    with shosa.Stage("room", record=tmp_path / "junk.shosa") as stage:
        orders = STORM.Orders(stage, random.Random(0), storm.clip)
        for kind in STORM.KINDS:
            for name in ("hana", "guest"):
                if name not in stage.agents:
                    stage.add_agent(name)
            call, sound = orders.sound(kind)
            for name in sound:
                for junk in STORM.JUNK:
                    with contextlib.suppress(shosa.ShosaError):
                        call(**{**sound, name: junk})
        stage.step(0.1)
    assert shosa.open_recording(tmp_path / "junk.shosa").exact


def test_an_arm_that_points_or_reaches_behind_keeps_within_its_limits():
    stage, luck = shosa.Stage(), random.Random(0)
    agent = stage.add_agent("hana")
    agent.assume("sit")  # so that it cannot turn
    for _ in range(30):
        target = luck.uniform(-1, 1), luck.uniform(0, 2), luck.uniform(-1, 0)
        agent.play("point", target=target) if luck.random() < 0.6 else agent.reach("left", target)
        for _ in range(8):
            stage.step(0.1)
            assert STORM.overshoot(agent.rotations).max() <= STORM.ROUNDING
