import copy
import itertools

import numpy as np
import pytest
import shapely
from shapely import affinity

import shosa
from shosa.actions.graph.repertoire import graph_of
from shosa.graphs import search
from shosa.motion.skeleton import HAND, HEAD, HIPS, TOES


def run(stage, seconds, dt=1 / 30):
    """The first agent's joints after each step, and the events."""
    agent, joints, events = next(iter(stage.agents.values())), [], []
    for _ in range(round(seconds / dt)):
        events += stage.step(dt)
        joints.append(agent.positions)
    return np.array(joints), events


def offering(scene="floor", motions=None, **place):
    stage = shosa.Stage(scene)
    hana = stage.add_agent("hana", **place)
    hana.offer_choices(motions)
    return stage, hana


def names(agent):
    return [choice.name for choice in agent.choices]


def find(agent, name, motions=None):
    for _ in range(12):
        if name in names(agent):
            return agent.choices[names(agent).index(name)]
        agent.offer_choices(motions)
    pytest.fail(f"{name} is never offered")


def test_left_alone_it_stands_where_it_is_with_the_same_four_choices():
    stage, hana = offering()
    first, (joints, events) = names(hana), run(stage, 30, 0.25)
    assert len(set(first)) == 4 and names(hana) == first
    assert [event.message for event in events if event.kind == "offered"] == [", ".join(first)]
    assert joints[:, HIPS, 1].min() > 0.88
    assert np.ptp(joints[4:, list(TOES)], axis=0).max() < 0.01


@pytest.mark.parametrize(
    ("name", "shows"),
    [
        ("sit", lambda joints: joints[-1, HIPS, 1] < 0.35),
        ("cheer", lambda joints: (joints[:, list(HAND), 1].min(1) > joints[:, HEAD, 1]).any()),
        ("walk", lambda joints: joints[-1, HIPS, 2] > 1),
        ("turn left", lambda joints: (joints[:, 1, 2] - joints[:, 5, 2]).min() < -0.12),
    ],
)
def test_a_choice_does_what_it_is_named_and_ends_where_its_trail_did(name, shows):
    stage, hana = offering()
    choice = find(hana, name)
    action = hana.choose(name)
    joints, events = run(stage, choice.seconds + 1)
    assert shows(joints)
    assert np.linalg.norm(joints[-1, HIPS, ::2] - choice.trail[-1]) < 0.3
    assert [e.kind for e in events if e.action == action] == ["started", "finished"]
    assert len(hana.choices) == 4 and ("stand" in names(hana)) == (name == "sit")


@pytest.mark.parametrize("scene", ["room", "maze", "terrain"])
def test_random_choices_keep_clear_of_things_and_hold_the_feet(scene):
    stage, random = shosa.Stage(scene), np.random.default_rng(3)
    ground = stage.scene.ground
    start = stage.scene.cast[0].at
    hana = stage.add_agent("hana", at=start)
    hana.offer_choices()
    joints, planted = [], []
    for _ in range(30):
        moving = [n for n, choice in enumerate(hana.choices) if choice.name[:4] in ("walk", "turn")]
        hana.choose(random.choice(moving)) if moving else hana.offer_choices()
        for _ in range(random.integers(20, 110)):
            stage.step(1 / 30)
            joints.append(hana.positions)
            planted.append(stage._simulation.cast.base_poses[0].planted > 0)
    joints, planted = np.array(joints), np.array(planted)
    things = shapely.union_all(
        [
            affinity.rotate(shapely.box(x - w, z - d, x + w, z + d), -facing, use_radians=True)
            for x, z, w, d, facing in ground.obstacles
        ]
    )
    x, z = joints[..., 0], joints[..., 2]
    assert np.linalg.norm(np.diff(joints[:, HIPS], axis=0), axis=1).sum() > 5
    assert not shapely.contains_xy(things, x, z).any()
    assert not ground.bounds or shapely.contains_xy(shapely.box(*ground.bounds), x, z).all()
    balls = joints[:, list(TOES)]
    assert (balls[..., 1] - ground.heights(balls[..., ::2])).min() > 0
    slips = 30 * np.linalg.norm(np.diff(balls[..., ::2], axis=0), axis=2)
    assert slips[planted[1:] & planted[:-1]].mean() < 0.03


def test_no_tick_tries_more_routes_than_its_budget(monkeypatch):
    stage, hana = offering("room", at=(0, 2.7))  # facing a wall, most do not fit
    tried, attempt = [], search.attempt
    monkeypatch.setattr(search, "attempt", lambda *a: tried.append(stage.time) or attempt(*a))
    for _ in range(6):
        hana.choose(0)
        tried.pop()  # the choice's own
        run(stage, 1)
    hana.offer_choices(wait=False)
    assert not hana.choices
    run(stage, 0.4)
    assert hana.choices
    assert np.unique(tried, return_counts=True)[1].max() == search.TRIALS


def test_it_is_the_same_to_the_bit_at_any_step_in_a_copy_and_in_a_replay(tmp_path):
    ends = []
    for dt in (1 / 64, 1 / 2):
        with shosa.Stage("room", record=tmp_path / f"{dt}.shosa") as stage:
            hana = stage.add_agent("hana")
            hana.go_to(0, 2)
            run(stage, 1, dt)
            hana.offer_choices()
            for index in (2, 0, 3):
                hana.choose(index)
                run(stage, 1.5, dt)
            twin = copy.deepcopy(stage._simulation)
            ends.append(run(stage, 2, dt)[0][-1])
    twin.advance_to(stage.time)
    recording = shosa.open_recording(tmp_path / "0.5.shosa")
    recording.seek(stage.time)
    assert not recording.notice
    for other in (ends[1], twin.cast.positions[0], recording.stage.agents["hana"].positions):
        assert (other == ends[0]).all()


@pytest.mark.parametrize("doing", ["walk", "sit"])
@pytest.mark.parametrize(
    ("tell", "last"),
    [
        (lambda hana: hana.go_to(-1, 0), "arrived"),
        (lambda hana: hana.follow([(0, 0), (-1, 0)]), "arrived"),
        (lambda hana: hana.assume("squat"), "finished"),
        (lambda hana: hana.play("wave"), "finished"),
        (lambda hana: hana.stop(), None),
    ],
)
def test_any_other_command_takes_the_body_back_without_a_jolt(doing, tell, last):
    stage, hana = offering()
    find(hana, doing)
    hana.choose(doing)
    before = run(stage, 4.5 if doing == "sit" else 1.8, 1 / 60)[0]
    action = tell(hana)
    after, events = run(stage, 9, 1 / 60)
    assert not hana.choices and not stage.probe.agent("hana").graph
    assert not last or [e.kind for e in events if e.action == action] == ["started", last]
    assert abs(np.diff(np.r_[before[-3:], after][:, HIPS], 2, axis=0)).max() * 60**2 < 15


def test_a_bad_choice_is_refused_and_changes_nothing(tmp_path):
    stage = shosa.Stage()
    hana = stage.add_agent("hana")
    with pytest.raises(shosa.ShosaError, match="not offering"):
        hana.choose(0)
    hana.offer_choices()
    offered = names(hana)
    for bad in (4, -1, "fly", None, 1.0):
        with pytest.raises(shosa.ShosaError, match="choice"):
            hana.choose(bad)
    (tmp_path / "broken.bvh").write_text("HIERARCHY\nROOT")
    with pytest.raises(shosa.ShosaError, match=r"broken\.bvh"):
        hana.offer_choices([tmp_path])
    assert names(hana) == offered


def test_every_way_follows_the_links_and_the_rules_account_for_every_pair():
    graph = graph_of(())
    database, links = graph.database, set(zip(*graph.links[:2], strict=True))
    for frame in np.flatnonzero(graph.live)[::400].tolist():
        for cluster in graph.reachable(frame)[::5]:
            way = [frame, *graph.way(frame, cluster)]
            assert set(itertools.pairwise(way)) <= links and graph.clusters[way[-1]] == cluster
    jumps = graph.links.where(graph.links.jumps)
    assert (database.contacts[jumps.sources] == database.contacts[jumps.targets - 1]).all()
    pairs = len(database.frames) * database.playable(6).sum()
    assert 0 < pairs - graph.removed.sum() <= len(jumps.sources)

    def leaves(branches):
        return {n for each in branches for n in (each.cluster, *leaves(each.onward))}

    assert leaves(graph.tree(30)) >= set(graph.reachable(30)) - {graph.clusters[30]}


def test_captured_clips_offer_crouching_hopping_running_and_turning(captures):
    clips = [captures / "mocap" / "styles-accad"]
    for name in ("crouch", "hop", "run", "turn right"):
        stage, hana = offering(motions=clips)
        seconds = find(hana, name, clips).seconds
        hana.choose(name)
        joints = run(stage, seconds)[0]
        across = joints[-1, 1] - joints[-1, 5]  # from the right hip to the left
        assert {
            "crouch": joints[:, HIPS, 1].min() < 0.5,
            "hop": joints[:, list(TOES), 1].min(axis=1).max() > 0.12,
            "run": 30 * np.linalg.norm(np.diff(joints[:, HIPS], axis=0), axis=1).max() > 3,
            "turn right": across[0] < 0.7 * np.linalg.norm(across),
        }[name]
