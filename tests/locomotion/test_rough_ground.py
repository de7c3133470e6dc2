"""The maze, and steps, slopes and holes."""

import math

import numpy as np
import pytest

import shosa
from acted import act
from benchmarked import benchmark
from shosa.locomotion.kinds import WALKERS
from shosa.locomotion.routes import RouteFinder
from shosa.motion.ground import Ground, Slab, cliffs
from shosa.motion.skeleton import FOOT, HIPS, TOES
from shosa.scenes.files import load_scene

BENCH = benchmark("terrain")
TERRACE, ON_TERRACE, ON_STEPS, ON_SLOPE = 0.56, (0.5, 0), (-4.1, 0.2), (3.6, 0.2)


def staged(at, scene="terrain", **options):
    stage = shosa.Stage(scene)
    return stage, stage.add_agent("hana", at=at, facing=math.pi / 2, **options)


def soles_above_ground(stage):
    cast = stage._simulation.cast.posed()
    skeleton = cast.members["hana"].character.skeleton
    points = BENCH.soles(cast.positions[:1], cast.orientations[:1], skeleton)[0]
    return points[..., 1] - stage.scene.ground.heights(points[..., ::2])


def test_the_ground_is_as_high_as_the_scene_file_says():
    ground = load_scene("terrain").ground
    along = [(x, 0.2) for x in (-5.1, -4.9, -4.4, -3.9, -3.4, 0, 3.6, 5.3)]
    assert ground.heights(along) == pytest.approx([0, 0.14, 0.28, 0.42, 0.56, 0.56, 0.28, 0])


def test_only_edges_that_are_too_high_to_step_are_cliffs():
    low, high = Slab(0, 0, 1, 1, 0, 0.2, 0.2), Slab(2, 0, 1, 1, 0, 0.4, 0.4)
    assert list(cliffs([low])) == []
    middles = sorted((round(each.x, 6), round(each.z, 6)) for each in cliffs([low, high]))
    assert middles == [(2, -1), (2, 1), (3, 0)]
    way = RouteFinder(Ground(obstacles=tuple(cliffs([low, high])))).find((4, 0), (2, 0))
    assert way[-1] == (2, 0) and min(x for x, _ in way) < 1


def test_every_cell_of_the_maze_can_be_reached():
    scene = load_scene("maze")
    finder = RouteFinder(scene.ground)
    for cell in (np.indices((7, 7)).reshape(2, -1).T - 3) * 1.8:
        assert math.dist(finder.find(scene.cast[0].at, tuple(cell))[-1], cell) < 0.3


@pytest.mark.parametrize("walker", WALKERS)
def test_every_walker_finds_its_way_through_the_maze(walker):
    figures = BENCH.measure("maze", walker, walks=2, seed=3)
    assert figures["minutes"] > 0.4 and figures["miss m"] < 0.1
    assert figures["nearest obstacle m"] > 0.15


@pytest.mark.parametrize("walker", WALKERS)
def test_feet_keep_to_the_terrain_and_the_pelvis_is_smooth(walker):
    figures = BENCH.measure("terrain", walker, walks=8, seed=2)
    assert figures["miss m"] < 0.26 and figures["in a hole %"] == figures["astride %"] == 0
    assert figures["frames sunk %"] < 0.3 and figures["afloat cm"] < 3
    assert figures["pelvis m/s²"] < 16
    assert walker == "arcade" or (figures["stance: sunk cm"] < 1.5 and figures["slip cm/s"] < 1)


@pytest.mark.parametrize("walker", ["steps", "graph"])
@pytest.mark.parametrize("at", [ON_TERRACE, ON_STEPS, (-4.05, 0.5), ON_SLOPE])
def test_a_newcomer_stands_with_both_soles_on_the_surface(walker, at):
    stage, hana = staged(at, walker=walker)
    assert abs(soles_above_ground(stage)).max() < 0.003
    feet = hana.positions[[*FOOT, *TOES]]
    stage.step(2.0)
    assert hana.positions[[*FOOT, *TOES]] == pytest.approx(feet, abs=1e-6)


def test_a_gesture_on_a_terrace_is_the_same_as_on_the_floor():
    (high, above), (low, below) = staged(ON_TERRACE), staged(ON_TERRACE, "floor")
    for stage, agent in ((high, above), (low, below)):
        agent.look_at((1.5, 1))
        agent.play("point", target=(1.5, 1), hold=True)
        stage.step(2.5)
    assert above.positions - (0, TERRACE, 0) == pytest.approx(below.positions, abs=0.003)


@pytest.mark.parametrize("at", [ON_TERRACE, ON_STEPS, ON_SLOPE])
def test_a_posture_is_taken_on_level_ground(at):
    stage, hana = staged(at)
    hana.assume("kneel")
    assert [event.kind for event in stage.step(12.0)] == ["started", "finished"]
    under = stage.scene.ground.heights(hana.positions[:, ::2])
    assert np.ptp(under) == 0 and 0 < (hana.positions[:, 1] - under).min() < 0.06
    assert hana.positions[HIPS, 1] - under[0] < 0.6
    assert math.dist(hana.positions[HIPS, ::2], at) < (0.5 if at == ON_TERRACE else 2.8)


@pytest.mark.parametrize("at", [(-2.5, 0), (2.2, 0.2)])
def test_a_clip_keeps_to_the_ground(at, tmp_path):
    stage, hana = staged(at)
    hana.play(stage.load_verb(act(tmp_path / "stroll.bvh", "walk")))
    for _ in range(80):
        stage.step(0.05)
        assert -0.02 < soles_above_ground(stage).min() < 0.05
    assert hana.positions[HIPS, 0] > at[0] + 1


def test_a_change_of_walker_on_the_steps_is_continuous():
    stage, hana = staged((-6, 0.2))
    hana.go_to(0, 0.2)
    stage.step(2.0)
    frames = [hana.positions]
    hana.set_walker("matching")
    for _ in range(240):
        stage.step(1 / 240)
        frames.append(hana.positions)
    assert 0.2 < frames[0][list(FOOT), 1].min() < TERRACE
    assert np.abs(np.diff(frames, axis=0)).max() * 240 < 5  # m/s


def test_a_sketch_over_the_terrain_does_not_depend_on_the_steps_and_replays(tmp_path):
    def act_out(dt, record=None):
        with shosa.Stage("terrain", record=record) as stage:
            for name, walker, z in (("hana", "steps", 0.7), ("ren", "graph", -0.3)):
                agent = stage.add_agent(name, at=(-6, z), walker=walker)
                agent.follow([(-6, z), (-1, z), (0, 1 - z), (4, z)])
            for _ in range(round(12 / dt)):
                stage.step(dt)
            return np.array([agent.positions for agent in stage.agents.values()])

    poses = act_out(1 / 32, tmp_path / "sketch.shosa")
    assert np.array_equal(poses, act_out(4.0))
    recording = shosa.open_recording(tmp_path / "sketch.shosa")
    for time in (9.0, 3.0, 12.0):
        recording.seek(time)
    assert recording.exact
    assert np.array_equal(poses, [agent.positions for agent in recording.agents.values()])


def test_a_thing_is_fetched_and_put_down_on_raised_ground(tmp_path):
    path = tmp_path / "deck.toml"
    path.write_text(
        'format = 1\n[[prop]]\nkind = "platform"\nsize = [4, 0.2, 4]\n'
        '[[prop]]\nkind = "box"\n[[prop]]\nkind = "bowl"\nlift = 0.5\n'
    )
    stage, hana = staged((-3, 0), path)
    assert stage.things["bowl"].place[1] == pytest.approx(0.7)
    hana.grasp("bowl")
    stage.step(12.0)
    assert hana.holding == "bowl"
    hana.release(at=(1, 1))
    stage.step(12.0)
    assert stage.things["bowl"].place == pytest.approx((1, 0.2, 1), abs=0.02)
