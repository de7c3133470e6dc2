import numpy as np
import pytest

import shosa
from export.demo import SECONDS, record_demo, record_walk
from shosa.export.rcc_meters import Meters


def meters(path, agent=None):
    return Meters(shosa.open_recording(path), agent, lambda task, share: None)


def test_a_straight_walk_scores_one_and_d_is_17_times_the_metres_left(tmp_path):
    path = record_walk(tmp_path / "a.shosa", 4)
    reading = meters(path).read(4.0)
    assert reading.running.rho > 0.97
    assert reading.running.facing == "stride"
    ago, distance = reading.history[-1]
    (recording := shosa.open_recording(path)).seek(4.0 + ago)
    assert distance == pytest.approx(17 * (200 - recording.agents["hana"].positions[0, 0]), abs=2)


def test_the_figures_do_not_depend_on_the_frames_drawn_before(tmp_path):
    record_demo(path := tmp_path / "a.shosa")
    direct, wandering = meters(path).read(SECONDS), meters(path)
    for time in (2.0, 0.3, 1.234, SECONDS):
        reading = wandering.read(time)
    assert reading.running.rho == direct.running.rho
    np.testing.assert_array_equal(reading.history, direct.history)
    assert reading.clicks[0].tau == pytest.approx(1.55, abs=0.07)


def test_it_reads_the_agent_last_sent_walking_unless_one_is_chosen(tmp_path):
    with shosa.Stage(record=(path := tmp_path / "a.shosa")) as stage:
        hana, ren = stage.add_agent("hana"), stage.add_agent("ren", at=(2, 0))
        for command in (
            lambda: ren.play("bow"),
            lambda: hana.go_to(0, 5),
            lambda: ren.play("wave"),
            lambda: ren.go_to(2, 5),
            lambda: stage.remove_agent("ren"),
        ):
            command()
            stage.step(1.0)
    follower = meters(path)
    read = [follower.read(second + 0.5).agent for second in range(5)]
    assert read == ["ren", "hana", "hana", "ren", "hana"]
    absent = meters(path, "ren").read(4.5)
    assert (absent.agent, absent.clicks, len(absent.history)) == ("ren", [], 0)
