"""The walkers that play clips, as an agent shows them."""

import itertools
import math

import numpy as np
import pytest

import acted
import shosa
from locomotion.floor import ROOM, Floor
from shosa.motion.ground import Ground, Obstacle
from shosa.motion.skeleton import FOOT, HAND, HEAD, HIPS, TOES

WALKERS = ["graph", "coarse-graph", "matching", "arcade"]
RATE = 60


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """A file of synthetic motion, which plays as a capture does: arms and all."""
    return acted.act(tmp_path_factory.mktemp("clips") / "walk.bvh", "walk")


def film(stage, seconds, rate=RATE):
    """Positions (frames, agents, 55, 3), and the events."""
    frames, events = [], []
    for _ in range(round(seconds * rate)):
        events += stage.step(1 / rate)
        frames.append([agent.positions for agent in stage.agents.values()])
    return np.array(frames), events


def arrivals(events):
    return [event.action for event in events if event.kind == "arrived"]


@pytest.mark.parametrize("walker", WALKERS)
def test_a_walker_takes_over_in_mid_stride_and_hands_back(walker):
    stage = shosa.Stage()
    hana = stage.add_agent("hana")
    walk, films, events = hana.go_to(1.0, 8.0), [], []
    for name, seconds in (("steps", 2.1), (walker, 2.6), ("steps", 7.0)):
        hana.set_walker(name)
        frames, more = film(stage, seconds)
        films.append(frames[:, 0])
        events += more
    frames = np.concatenate(films)
    assert arrivals(events) == [walk]
    assert frames[-1, HIPS, ::2] == pytest.approx([1, 8], abs=0.06)
    accelerations = np.linalg.norm(np.diff(frames, 2, axis=0), axis=-1) * RATE**2
    assert accelerations[:, HIPS].max() < (60 if walker == "arcade" else 30)
    assert accelerations[:, list(FOOT)].max() < 200


@pytest.mark.parametrize(
    ("walker", "from_file"), [*((name, False) for name in WALKERS), ("graph", True)]
)
def test_a_wave_takes_an_arm_and_leaves_the_legs_to_the_walk(walker, from_file, clip):
    def walk(verb):
        stage = shosa.Stage()
        hana = stage.add_agent("hana", walker=walker, motions=[clip] if from_file else None)
        hana.go_to(0.0, 9.0)
        stage.step(1.5)
        if verb:
            hana.play(verb)
        return film(stage, 2.0, rate=20)[0][:, 0]

    plain, waving = walk(None), walk("wave")
    assert waving[:, list(TOES)] == pytest.approx(plain[:, list(TOES)], abs=1e-9)
    assert plain[:, list(HAND), 1].max() < 1.1
    assert waving[:, list(HAND), 1].max() > waving[:, HEAD, 1].mean() - 0.2


@pytest.mark.parametrize(
    "pair", list(itertools.combinations(["steps", "graph", "matching", "arcade"], 2))
)
def test_agents_of_different_walkers_pass_each_other(pair):
    stage = shosa.Stage()
    hana = stage.add_agent("hana", at=(0, -3), walker=pair[0])
    ren = stage.add_agent("ren", at=(0, 3), facing=math.pi, walker=pair[1])
    walks = [hana.go_to(0.0, 4.0), ren.go_to(0.0, -4.0)]
    frames, events = film(stage, 12.0, rate=15)
    assert sorted(arrivals(events)) == walks
    assert np.linalg.norm(frames[:, 0, HIPS, ::2] - frames[:, 1, HIPS, ::2], axis=1).min() > 0.45


def test_a_recording_of_every_walker_replays_exactly(tmp_path, clip):
    poses = []
    with shosa.Stage(scene="room", record=tmp_path / "walks.shosa") as stage:
        hana = stage.add_agent("hana", walker="matching", motions=[clip])
        stage.add_agent("ren", at=(1, 1), walker="graph").go_to(-1.5, -1.0)
        for index, walker in enumerate(WALKERS):
            hana.go_to((-1) ** index * 2.0, 1.5)
            film(stage, 1.3, rate=23)
            poses.append((stage.time, hana.positions))
            hana.set_walker(walker)
        stage.step(0.5)
    with shosa.open_recording(tmp_path / "walks.shosa") as recording:
        assert recording.exact
        for time, positions in reversed(poses):
            recording.seek(time)
            assert recording.agents["hana"].positions == pytest.approx(positions, abs=1e-9)


@pytest.mark.parametrize("walker", ["graph", "matching"])
def test_jumps_and_stops_are_c2(walker):
    """The largest step in acceleration falls with the step of time, as it would not at C1."""

    def largest_step(rate):
        stage = shosa.Stage()
        hana = stage.add_agent("hana", walker=walker)
        hana.go_to(1.0, 0.6)
        joints = film(stage, 4.0, rate)[0][:, 0, [HIPS, *FOOT]]
        return np.abs(np.diff(joints, 3, axis=0)).max() * rate**2

    assert largest_step(960) < 0.4 * largest_step(240)


@pytest.mark.parametrize("walker", ["steps", *WALKERS])
@pytest.mark.parametrize("start", [(0, 6.5), (5.5, -5.5), (2.9, 0), (-2.5, 3.9)])
def test_a_body_comes_back_from_beyond_the_walls_or_inside_a_thing(walker, start):
    """The last start is nearest to a nook that a screen closes off."""
    cupboards = Obstacle(3, 0, 0.5, 2), Obstacle(2.2, 0, 0.25, 2)
    ground = Ground(ROOM.bounds, (*cupboards, Obstacle(-2.5, 2.5, 1.5, 0.05, -math.pi / 4)))
    floor = Floor((*start, 0.0), ground=ground, walker=walker)
    floor.walker.go_to(0, 0.0, 0.0)
    assert floor.until_arrivals(most_seconds=20)[-1, 0] == pytest.approx([0, 0], abs=0.1)
