"""Following a drawn path."""

import math

import numpy as np
import pytest
import shapely

import shosa
from benchmarked import benchmark
from shosa.commands.walks import LONGEST_PATH, MOST_POINTS
from shosa.locomotion import sketches
from shosa.locomotion.kinds import WALKERS
from shosa.locomotion.routes import Region

BENCH, TERRAIN = benchmark("sketches"), benchmark("terrain")
SQUARE = [(0, 0), (0, 3), (3, 3), (3, 0), (0, 0)]


def staged(scene="floor", **options):
    stage = shosa.Stage(scene)
    return stage, stage.add_agent("hana", **options)


def passes_in_order(track, points, within=0.35):
    for point in points:
        near = np.flatnonzero(np.hypot(*(track - point).T) < within)
        if not len(near):
            return False
        track = track[near[0] :]
    return True


@pytest.mark.parametrize("walker", WALKERS)
def test_shaky_strokes_are_walked_closely_and_wholly(walker):
    rng = np.random.default_rng(5)
    means, missed, _ = np.transpose([BENCH.follow(walker, shape, rng) for shape in BENCH.SHAPES])
    assert means.max() < (0.1 if walker == "steps" else 0.3)
    assert missed.max() < 0.5


@pytest.mark.parametrize("walker", ["steps", "graph", "matching"])
def test_a_stroke_that_goes_round_twice_is_walked_twice(walker):
    stage, hana = staged(walker=walker)
    hana.follow(SQUARE + SQUARE[1:])
    assert passes_in_order(BENCH.walk(stage, hana), SQUARE + SQUARE[1:])


@pytest.mark.parametrize("walker", WALKERS)
def test_a_stroke_that_doubles_back_is_walked_to_its_tip(walker):
    stage, hana = staged(walker=walker)
    hana.follow([(0, 0), (0, 3), (0, 0)])
    assert passes_in_order(BENCH.walk(stage, hana), [(0, 3), (0, 0)], within=0.45)


def test_smoothing_keeps_the_ends_and_takes_out_the_shaking():
    line = np.linspace((0, 0), (5, 0), 200)
    stroke = line + np.random.default_rng(0).normal(0, 0.05, line.shape)
    path = sketches.path_of(stroke)
    assert np.array_equal(path[[0, -1]], stroke[[0, -1]])
    assert sketches.length_of(stroke)[-1] > 15 and sketches.length_of(path)[-1] < 5.2


@pytest.mark.parametrize(
    ("scene", "stroke", "passed"),
    [
        ("maze", [(0, 5.4), (0, 3.6), (1.8, 3.6)], [(0, 3.9), (1.8, 3.6)]),
        ("terrain", [(-5.4, 3.9), (-2.2, 3.9), (-2.2, 5.4)], [(-4.7, 3.9), (-2.5, 3.9)]),
    ],
)
def test_a_stroke_through_a_wall_or_a_hole_goes_round_and_rejoins(scene, stroke, passed):
    stage, hana = staged(scene, at=stroke[0])
    assert TERRAIN.depth_in(stage.scene.ground.obstacles, sketches.path_of(stroke)).max() > 0
    hana.follow(stroke)
    track = BENCH.walk(stage, hana)
    assert TERRAIN.depth_in(stage.scene.ground.obstacles, track).max() < -0.15
    assert passes_in_order(track, [*passed, stroke[-1]])


def test_it_goes_round_someone_who_stands_on_the_path():
    stage, hana = staged()
    stage.add_agent("ren", at=(1.5, 3))
    hana.follow(SQUARE)
    track = BENCH.walk(stage, hana)
    assert np.hypot(*(track - (1.5, 3)).T).min() > 0.5 and passes_in_order(track, SQUARE)


def test_a_new_stroke_interrupts_the_old():
    stage, hana = staged()
    first = hana.follow(SQUARE)
    stage.step(1.5)
    here = hana.positions[0, ::2]
    second = hana.follow(here + np.array([(0, 0), (0, 1), (-2, 1)]))
    told = [(event.kind, event.action) for event in stage.step(8.0)]
    assert told == [("interrupted", first), ("started", second), ("arrived", second)]
    assert hana.positions[0, ::2] == pytest.approx(np.add(here, (-2, 1)), abs=0.06)


@pytest.mark.parametrize("stroke", [[(1, 2)], [(1, 2)] * 3, [(1, 2), (1, 2.001)]])
def test_a_single_point_is_a_goal(stroke):
    stage, hana = staged()
    hana.follow(stroke)
    assert BENCH.walk(stage, hana)[-1] == pytest.approx((1, 2), abs=0.06)


def test_the_path_outlasts_getting_up_and_changes_of_walker():
    stage, hana = staged()
    hana.assume("kneel")
    stage.step(5.0)
    hana.follow(SQUARE)
    track = []
    for walker in ("graph", "matching", "arcade", "steps"):
        hana.set_walker(walker)
        for _ in range(30):
            stage.step(0.1)
            track.append(hana.positions[0, ::2])
    assert passes_in_order(np.r_[track, BENCH.walk(stage, hana)], SQUARE, within=0.45)


def test_a_long_path_is_routed_a_stretch_at_a_time(monkeypatch):
    searches, way = [], Region.way
    monkeypatch.setattr(Region, "way", lambda *given: searches.append(given) or way(*given))
    stage, hana = staged("maze", at=(0, 7.3))
    hana.follow(np.random.default_rng(0).uniform(-6, 6, (250, 2)))
    counts = []
    for _ in range(200):
        counts.append(len(searches))
        stage.step(1.0)
    assert np.diff([0, *counts]).max() <= sketches.MOST_DETOURS + 1 < len(searches)


def test_the_stretches_of_a_long_path_are_walked_without_a_pause():
    stage, hana = staged()
    line = np.column_stack([np.sin(np.arange(0, 40, 0.1) / 3), np.arange(0, 40, 0.1)])
    hana.follow(line)
    track = BENCH.walk(stage, hana)
    assert shapely.distance(shapely.points(track), shapely.LineString(line)).max() < 0.1
    assert np.hypot(*np.diff(track[60:-75], axis=0).T).min() * BENCH.RATE > 1.0


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ([], "1 to 20,000 points, not 0"),
        (np.zeros((MOST_POINTS + 1, 2)), "not 20,001"),
        ([(0, 0), (LONGEST_PATH + 1, 0)], "at most 2,000 m long, not 2,001"),
        ([(0, 0), (1, math.nan)], r"points\[1\]"),
        ([(0, 0, 0)], r"points\[0\] must be a point \(x, z\)"),
        ((1, 2), r"points\[0\]"),
        (None, "list of"),
        ("line", "list of"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_path_is_refused_and_the_walk_goes_on(points, message):
    stage, hana = staged()
    hana.go_to(0, 1)
    with pytest.raises(shosa.ShosaError, match=message):
        hana.follow(points)
    assert [event.kind for event in stage.step(4.0)] == ["started", "arrived"]
