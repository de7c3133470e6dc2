"""Running. Bounds are the ranges of captured runs, for a 0.8 m leg."""

import math

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import shosa
from locomotion.floor import ROOM, Floor, clearance
from locomotion.test_steps import balls, chase, knee_bends, landings, steady
from locomotion.test_upper_body import cruising, elbows, lean
from shosa.measures import continuity_ratio
from shosa.motion.gait import Gait
from shosa.motion.skeleton import HAND, HEAD, HIPS, SHOULDER
from shosa.paths import ASSETS

RUN = Gait(run=1)
GESTURE = """format = 1
parts = ["head"]
keys = [
  { pose = "tilt", seconds = 0.3, phase = "ready" },
  { pose = "tilt", seconds = 0.1, phase = "stroke" },
  { pose = "tilt", seconds = 0.1, phase = "hold" },
  { pose = "rest", seconds = 0.3 },
]
pose.tilt.head = { tilt = 1 }
example = [{ at = { run = -1 }, pose.tilt.head = { tilt = 20 } }]
"""


def speed(hips, rate=60):
    return math.dist(hips[0, ::2], hips[-1, ::2]) * rate / (len(hips) - 1)


def flight(frames):
    return 1 - frames["planted"].any(axis=1).mean()


def test_a_run_has_its_gait_flies_and_is_lowest_on_the_ground():
    frames = steady(gait=RUN)
    strikes = landings(frames, 0)
    assert np.diff(frames["ankles"][strikes, 0, 2]).mean() == pytest.approx(2.42, rel=0.03)
    assert 2 * 60 * 60 / np.diff(strikes).mean() == pytest.approx(168, rel=0.03)
    assert 0.3 < flight(frames) < 0.6 and 90 < knee_bends(frames).max() < 136
    heights, down = frames["hips"][:, 1], frames["planted"].any(axis=1)
    assert 0.04 < np.ptp(heights) < 0.12 and heights[down].mean() < heights[~down].mean() - 0.03


def test_the_adverb_leads_from_a_walk_through_a_jog_to_a_sprint():
    takes = [steady(gait=Gait(run=run)) for run in (0, 0.15, 0.4, 0.7, 1, 1.5)]
    speeds = [speed(each["hips"]) for each in takes]
    assert speeds == pytest.approx([1.25, 1.57, 2.1, 2.75, 3.39, 4.46], abs=0.03)
    flights = [flight(each) for each in takes]
    assert flights[0] == 0 and (np.diff(flights[1:]) > 0).all()


@pytest.mark.parametrize("run", [0.15, 0.4, 1])
def test_changes_of_mind_at_a_run_stay_within_human_limits(run):
    floor, frames = chase(Gait(run=run), goals=60)
    moves = np.linalg.norm(np.diff(balls(frames)[..., ::2], axis=0), axis=-1)
    settled = frames["planted"][:-2] & frames["planted"][1:-1] & frames["planted"][2:] > 0
    assert moves[1:][settled].mean() * 33 < 0.01
    assert np.abs(np.diff(frames["hips"][:, 1], 2)).max() * 33**2 < 25
    assert np.abs(np.diff(knee_bends(frames), axis=0)).max() * 33 < 1007
    assert np.linalg.norm(np.diff(frames["ankles"], axis=1), axis=-1).min() > 0.1
    assert balls(frames)[..., 1].min() > 0.017
    floor.walker.go_to(0, 9.0, 9.0)
    assert floor.until_arrivals()[-1, 0] == pytest.approx([9, 9], abs=0.03)


def test_a_runner_halts_within_two_metres_and_banks_in_a_turn():
    floor = Floor(gait=RUN)
    floor.walker.go_to(0, 0.0, 50.0)
    floor.step(3.0)
    floor.walker.go_to(0, 30.0, 30.0)
    turning = floor.film(1.0)[20:]
    assert speed(turning["hips"]) > 2.4 and np.degrees(turning["angles"][:, HIPS, 2].mean()) < -2
    floor.step(2.0)
    floor.walker.halt(0)
    track = floor.until_arrivals(most_seconds=3)[:, 0]
    assert 1 < math.dist(track[0], track[-1]) < 2


def test_runners_keep_clear_of_furniture_and_of_each_other():
    floor = Floor(ground=ROOM, gait=RUN)
    for goal in np.random.default_rng(0).uniform(-3, 3, (8, 2)):
        floor.walker.go_to(0, *goal)
        track = floor.until_arrivals()[:, 0]
        assert min(clearance(track, each).min() for each in ROOM.obstacles) > 0.2
    angles = np.arange(6) * math.tau / 6
    places = 9 * np.column_stack([np.sin(angles), np.cos(angles)])
    floor = Floor(*np.column_stack([places, angles + math.pi]), gait=RUN)
    for slot, place in enumerate(places):
        floor.walker.go_to(slot, *-place)
    track = floor.until_arrivals(6, most_seconds=14)
    assert min(pdist(each).min() for each in track) > 0.45
    assert track[-1] == pytest.approx(-places, abs=0.05)


@pytest.mark.parametrize("walker", ["matching", "graph", "coarse-graph", "arcade"])
def test_a_walker_that_plays_clips_chooses_its_gait_by_the_adverb(walker):
    floor = Floor(walker=walker)
    floor.walker.go_to(0, 0.0, 45.0)
    for run, low, high in (
        (0, 1.1, 1.5),
        (1, 3.1, 3.6),
        (0.4, 1.8, 2.5),
        (0, 1.1, 1.5),
        (1, 3.1, 3.6),
    ):
        floor.walker.set_gait(0, Gait(run=run))
        floor.step(2.0)
        frames = floor.film(1.2)
        assert low < speed(frames["hips"]) < high
        assert (flight(frames) > 0.1) == (frames["running"].mean() > 0.8) == (run > 0)
    moves = np.linalg.norm(np.diff(balls(frames)[..., ::2], axis=0), axis=-1)
    assert walker == "arcade" or np.median(moves[frames["planted"][1:] > 0]) * 60 < 0.14
    track = floor.until_arrivals()[:, 0]
    assert track[-1] == pytest.approx([0, 45], abs=0.04) and track[:, 1].max() < 45.3


def test_a_runner_slows_for_steps_and_runs_on_above_them():
    stage = shosa.Stage("terrain")
    hana, hips = stage.add_agent("hana", at=(-7.6, 0.9), facing=math.pi / 2), []
    hana.go_to(4.5, 0.9, run=True)
    while not any(event.kind == "arrived" for event in stage.step(0.1)):
        hips.append(hana.positions[HIPS])
    x, speeds = np.array(hips)[1:, 0], np.diff(hips, axis=0)[:, 0] * 10
    assert speeds[(x > -4.9) & (x < -3.2)].max() < 1.4 and speeds[x > -2].max() > 3


def test_a_runner_leans_bends_its_elbows_and_is_styled_by_the_other_adverbs():
    frames = cruising(run=1)
    assert 5 < lean(frames).mean() < 20 and 70 < elbows(frames).mean() < 115
    sad, excited = (cruising(run=1, **shosa.EMOTIONS[name]) for name in ("sad", "excited"))
    sad, usual, excited = (speed(each[:, HIPS], 30) for each in (sad, frames, excited))
    assert 1.5 < sad < 0.8 * usual and excited > 1.15 * usual


def test_a_change_of_gait_in_mid_stride_and_a_wave_are_c2():
    def perform(rate):
        stage = shosa.Stage()
        hana, rotations = stage.add_agent("hana"), []
        hana.go_to(0, 50)
        stage.step(1.3)
        for run, verb in ((1.0, "wave"), (0.0, "nod")):
            hana.set_adverbs(run=run)
            hana.play(verb)
            for _ in range(rate):
                stage.step(1 / rate)
                rotations.append(hana.rotations[: SHOULDER[0] + 4])
        return rotations

    assert continuity_ratio(perform, floor=8.0) < 0.6


def test_go_to_runs_for_one_errand_with_a_free_hand_to_wave():
    stage = shosa.Stage()
    hana = stage.add_agent("hana")
    hana.set_adverbs(run=0.2)
    hana.go_to(0, 12, run=True)
    stage.step(1.2)
    hana.play("wave", hold=True)
    stage.step(1.3)
    assert hana.adverbs["run"] == 1 and hana.positions[HIPS, 2] > 5.5
    assert hana.positions[HAND[1], 1] > hana.positions[HEAD, 1] - 0.25
    assert any(event.kind == "arrived" for event in stage.step(5))
    assert hana.adverbs["run"] == 0.2


def test_a_script_may_ask_for_a_run():
    stage = shosa.Stage()
    hana = stage.add_agent("hana")
    stage.perform('<bml characterId="hana"><locomotion target="0,0,20" manner="RUN"/></bml>')
    stage.step(3)
    assert hana.positions[HIPS, 2] > 6


def test_a_users_walk_verb_runs_unless_it_has_its_own_run_adverb(tmp_path):
    plain, own = tmp_path / "plain.toml", tmp_path / "own.toml"
    plain.write_text((ASSETS / "verbs" / "walk.toml").read_text().partition("[[example]]")[0])
    own.write_text(plain.read_text() + "[[example]]\nat = { run = 1 }\ngait = { stride = 1.5 }\n")
    plain, own = (speed(cruising(1.0, [path], run=1)[:, HIPS], 30) for path in (plain, own))
    assert plain > 3 and own == pytest.approx(1.5 * 110 / 120, abs=0.1)


def test_a_users_gesture_may_have_examples_along_run(tmp_path):
    (path := tmp_path / "tilt.toml").write_text(GESTURE)
    stage = shosa.Stage()
    hana = stage.add_agent("hana")
    hana.set_idle(0)
    hana.set_adverbs(run=-1)
    hana.play(stage.load_verb(path), hold=True)
    stage.step(3)
    assert np.degrees(2 * abs(hana.rotations[HEAD, 2])) > 9


@pytest.mark.parametrize(("run_up", "widest"), [(0.0, 0.35), (2.5, 0.9)])
def test_a_runner_turns_back_tightly_and_then_speeds_up(run_up, widest):
    floor = Floor(gait=RUN)
    floor.walker.go_to(0, 0.0, 30.0)
    floor.step(run_up)
    floor.walker.go_to(0, 0.0, -30.0)
    hips = floor.film(5.0)["hips"]
    assert abs(hips[:, 0]).max() < widest and speed(hips[-30:]) > 3.2
