import copy

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import shosa
from shosa.cast import batches, frame
from shosa.journal import journal
from shosa.locomotion.spec import WalkerSpec
from shosa.scenes.files import load_scene
from shosa.stage.casting import add_cast

AREA = {"x": (-4, 4), "z": (-4, 4)}


def party(**options):
    stage = shosa.Stage(**options)
    for at in range(9):
        stage.add_agent(f"guest {at}", at=(at % 3 * 2 - 2, at // 3 * 2 - 2)).roam(**AREA)
    return stage


def places(stage):
    return np.array([agent.positions[0, ::2] for agent in stage.agents.values()])


def test_two_hundred_walk_and_gesture_in_their_own_moods_and_keep_apart():
    stage = shosa.Stage("crowd", seed=3)
    add_cast(stage, None, WalkerSpec())
    start, gestured = places(stage), np.zeros(200, bool)
    for _ in range(100):
        stage.step(0.1)
        assert pdist(places(stage)).min() > 0.42  # the broader trunk is 0.36 m across
        gestured |= (stage._simulation.cast.gesture_layer.plays["verb"][:200, :4] >= 0).any(axis=1)
    assert len({agent.adverbs["mood"] for agent in stage.agents.values()}) == 199
    assert (np.linalg.norm(places(stage) - start, axis=1) > 1).sum() > 170
    assert gestured.sum() > 170


def test_roaming_stays_in_its_area_however_time_is_cut_and_in_a_copy():
    whole, cut = party(), party()
    whole.step(5.0)
    twin = copy.deepcopy(whole._simulation)
    whole.step(15.0)
    twin.advance_to(20.0)
    for _ in range(160):
        cut.step(0.125)
        assert abs(places(cut)).max() < 4.7
    assert np.array_equal(places(whole), places(cut))
    assert np.array_equal(twin.cast.positions, whole._simulation.cast.positions)


def test_a_walk_ends_the_roaming_and_a_gesture_or_a_refusal_does_not():
    stage = party()
    sent, waving = stage.agents["guest 0"], stage.agents["guest 1"]
    sent.go_to(-7, -7)
    waving.play("wave")
    with pytest.raises(shosa.ShosaError):
        waving.assume("flying")
    stage.remove_agent("guest 2")
    walkers = {event.agent for event in stage.step(12.0) + stage.step(20.0) if event.time > 12}
    assert sent.positions[0, ::2] == pytest.approx((-7, -7), abs=0.1)
    assert "guest 1" in walkers and "guest 0" not in walkers


def test_a_crowd_is_recorded_in_short_chunks_and_replays_exactly(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "CHUNK_POSES", 45)
    with party(record=tmp_path / "party.shosa") as stage:
        stage.step(4.0)
    assert max(len(chunk.times) for chunk in stage.journal._tape.chunks) == 6
    recording = shosa.open_recording(tmp_path / "party.shosa")
    recording.seek(4.0)
    assert np.array_equal(places(recording.stage), places(stage))


def test_the_poses_that_are_kept_are_bounded_in_bytes(monkeypatch):
    monkeypatch.setattr(journal, "KEPT_BYTES", 50_000)
    stage = shosa.Stage()
    chunks = stage.keep_journal()._tape.chunks
    stage.add_agent("hana").roam(**AREA)
    stage.step(30.0)
    assert 30_000 < sum(len(chunk.poses) for chunk in chunks) <= 50_000


@pytest.mark.parametrize("x", [(0, 0.5), (3, 1), (0, float("nan")), 4, "ab", (0, 1, 2)])
def test_a_bad_area_is_refused(x):
    with pytest.raises(shosa.ShosaError, match=r"x must be \(low, high\)"):
        shosa.Stage().add_agent("hana").roam(x, (0, 5))


def test_a_crowd_that_cannot_fit_is_refused_by_its_line(tmp_path):
    path = tmp_path / "full.toml"
    path.write_text("format = 1\n[crowd]\nx = [0, 3]\nz = [0, 3]\ncount = 10\n")
    with pytest.raises(shosa.ShosaError, match=r"5.*room for only 9"):
        load_scene(path)


def test_one_agents_timers_and_change_of_source_work_out_no_other_body(monkeypatch):
    stage = party()
    stage.step(1.0)
    cast, body = stage._simulation.cast, stage._simulation.bodies["guest 4"]
    cast.move_to(1.001)  # as before a timer fires
    others = np.arange(len(cast.builds)) != body.row
    before = cast.sources.poses[others], cast.positions[others]
    monkeypatch.setattr(type(body.member.walker), "advance", None)
    hips = body.positions[0].copy()
    cast.return_to_walker(body.member)
    assert body.base_pose.hips == pytest.approx(hips, abs=0.05)
    assert np.array_equal(cast.sources.poses[others], before[0])
    assert np.array_equal(cast.positions[others], before[1])


def test_a_crowd_moves_the_same_to_the_bit_in_batches_and_on_threads(monkeypatch):
    def poses():
        stage = shosa.Stage("room")
        agents = [stage.add_agent(f"a{at}", at=(at % 4 - 1.5, at // 4 - 1)) for at in range(12)]
        for at, agent in enumerate(agents):
            agent.set_adverbs(flow=0.5 * (at == 3))
            agent.play(("nod", "wave", "shrug")[at % 3])
        agents[1].go_to(2, 2), agents[4].grasp("bowl"), agents[7].reach("left", (1.6, 1.2, 0.4))
        agents[9].say("Good morning to you all."), agents[10].look_at("a1")
        events = [event for _ in range(40) for event in stage.step(0.2)]
        return events, np.array([agent.positions for agent in agents])

    events, together = poses()
    for module, name, value in (
        (frame, "SHARED_FROM", 4),
        (batches, "BATCH", 2),
        (batches, "ROWS_PER_THREAD", 2),
        (batches, "cores", lambda: 3),
    ):
        monkeypatch.setattr(module, name, value)
    shared_events, shared = poses()
    assert shared_events == events and len(events) > 30 and np.array_equal(shared, together)
