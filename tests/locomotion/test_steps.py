"""The look of the walk. Bounds are the ranges of captured human walks, for a 0.8 m leg."""

import itertools

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from locomotion.floor import Floor
from shosa.motion.gait import Gait
from shosa.motion.skeleton import (
    CHEST,
    EYE,
    HEAD,
    HIPS,
    NECK,
    REFERENCE,
    SPINE,
    UPPER_CHEST,
    Skeleton,
)

SAD = Gait(stride=0.9, cadence=88, bounce=0.5, lift=0.55, briskness=0.7)
HAPPY = Gait(stride=1.45, cadence=120, bounce=1.6, lift=1.25)


def steady(**options):
    floor = Floor(**options)
    floor.walker.go_to(0, 0.0, 50.0)
    floor.step(4.0)
    return floor.film(6.0)


def spans(frames):
    """(frames, 2) metres from each hip joint to its ankle."""
    turned = Rotation.from_rotvec(frames["heading"][:, None] * (0, 1, 0))
    pelvis = turned * Rotation.from_rotvec(frames["angles"][:, HIPS])
    hips = [frames["hips"] + pelvis.apply((side * 0.085, -0.05, 0)) for side in (1, -1)]
    return np.linalg.norm(frames["ankles"] - np.stack(hips, axis=1), axis=-1)


def knee_bends(frames):
    return np.degrees(2 * np.arccos(np.minimum(spans(frames) / 0.8, 1)))


def balls(frames):
    feet = Rotation.from_quat(frames["feet"].reshape(-1, 4))
    return frames["ankles"] + feet.apply((0, -0.05, 0.115)).reshape(-1, 2, 3)


def landings(frames, side):
    return np.flatnonzero(np.diff(frames["planted"][:, side].astype(int)) > 0) + 1


def chase(gait, goals):
    floor, rng, takes = Floor(gait=gait), np.random.default_rng(0), []
    for _ in range(goals):
        floor.walker.go_to(0, *rng.uniform(-3, 3, 2), rng.choice([None, rng.uniform(-3, 3)]))
        takes.append(floor.film(rng.choice([0.3, 0.5, 1, 2, 6]), rate=33))
    return floor, np.concatenate(takes)


@pytest.mark.parametrize("gait", [Gait(), SAD, HAPPY])
def test_a_steady_walk_has_its_gaits_stride_and_cadence(gait):
    frames = steady(gait=gait)
    strikes = landings(frames, 0)
    assert np.diff(frames["ankles"][strikes, 0, 2]).mean() == pytest.approx(gait.stride, rel=0.03)
    assert 2 * 60 * 60 / np.diff(strikes).mean() == pytest.approx(gait.cadence, rel=0.03)


def test_longer_legs_take_longer_and_slower_strides():
    frames = steady(skeleton=Skeleton(REFERENCE.rest * 1.21))
    strikes = landings(frames, 0)
    assert np.diff(frames["ankles"][strikes, 0, 2]).mean() == pytest.approx(1.36 * 1.21, rel=0.03)
    assert 2 * 60 * 60 / np.diff(strikes).mean() == pytest.approx(110 / 1.1, rel=0.03)


def test_a_happy_walk_bounces_far_more_than_a_sad_one():
    sad, usual, happy = (np.ptp(steady(gait=g)["hips"][:, 1]) for g in (SAD, Gait(), HAPPY))
    assert 2 * sad < usual < happy / 1.5
    assert 0.016 < usual < 0.054


def test_a_steady_walk_lands_on_a_straight_leg_at_whole_cycles_and_rides_smoothly():
    frames = steady(gait=Gait(unevenness=0))
    strikes = landings(frames, 0)
    assert (knee_bends(frames)[strikes, 0] < 16).all()
    assert 58 < knee_bends(frames).max() < 77
    assert (frames["cycle"][strikes] + 0.5) % 1 == pytest.approx(0.5, abs=0.03)
    assert frames["swing"] == pytest.approx(1, abs=0.05)
    assert np.abs(np.diff(frames["hips"][::2, 1], 2)).max() * 30**2 < 5


def test_steps_differ_a_little_unless_the_gait_is_even():
    def spread(gait):
        frames = steady(gait=gait)
        places = np.sort([frames["ankles"][at, s, 2] for s in (0, 1) for at in landings(frames, s)])
        return np.diff(places).std() / np.diff(places).mean()

    assert spread(Gait(unevenness=0)) < 0.008 < spread(Gait()) < 0.046


def test_the_trunk_leans_into_a_start_banks_in_a_turn_and_gives_at_a_stop():
    def trunk(frames):
        return np.degrees(frames["angles"][:, [HIPS, SPINE, CHEST, UPPER_CHEST]].sum(axis=1))

    floor = Floor()
    floor.walker.go_to(0, 0.0, 50.0)
    start, cruising = trunk(floor.film(2.0)), trunk(floor.film(2.0))
    assert start[:, 0].max() > cruising[:, 0].max() + 3
    floor.walker.go_to(0, 4.0, floor.places[0, 1] + 3.0)
    assert trunk(floor.film(1.0))[:, 2].mean() < -1.5  # to the left
    stop = floor.film(7.0)
    settling = stop[max(landings(stop, side)[-1] for side in (0, 1)) :]
    assert trunk(settling)[:, 0].max() > 1 and trunk(settling)[-1] == pytest.approx(0)
    assert settling["hips"][:, 1].min() < settling["hips"][-1, 1] - 0.003


def test_a_start_shifts_the_weight_off_the_foot_before_lifting_it():
    floor = Floor()
    floor.walker.go_to(0, 0.0, 5.0)
    frames = floor.film(0.6)
    lift, side = np.argwhere(frames["planted"] == 0)[0]
    assert frames["hips"][lift, 0] * frames["ankles"][0, side, 0] < -0.01 * 0.085
    assert frames["hips"][-1, 2] < 0.25


def test_a_turn_runs_from_the_eyes_down_to_the_pelvis_and_is_made_with_steps():
    floor = Floor()
    floor.walker.go_to(0, 0.0, 0.0, 2.5)
    frames = floor.film(3.5)
    twists = frames["angles"][:, [HIPS, SPINE, CHEST, UPPER_CHEST, NECK, HEAD, EYE[0]], 1]
    yaws = (frames["heading"][:, None] + twists.cumsum(axis=1))[:, [6, 5, 3, 0]]
    assert (np.diff((yaws > 0.4).argmax(axis=0)) > 0).all()
    assert yaws[-1] == pytest.approx(2.5, abs=0.02)
    assert 3 <= len(landings(frames, 0)) + len(landings(frames, 1)) <= 4
    assert np.abs(frames["hips"][:, ::2]).max() < 0.06
    assert frames["swing"].max() < 0.3


def test_a_change_of_gait_acts_within_the_step():
    floor, twin = Floor(), Floor()
    for each in (floor, twin):
        each.walker.go_to(0, 0.0, 50.0)
        each.step(3.0)
    floor.walker.set_gait(0, SAD)
    behind = twin.film(0.4)["hips"][:, 2] - floor.film(0.4)["hips"][:, 2]
    assert behind[0] < 1e-4 and behind[-1] > 0.02


def test_changes_of_mind_stay_within_human_limits():
    _, frames = chase(Gait(), goals=120)
    points = np.concatenate([balls(frames), frames["ankles"]], axis=1)[..., ::2]
    assert np.linalg.norm(np.diff(points, axis=0), axis=-1).min(axis=1).mean() * 33 < 0.01
    assert np.abs(np.diff(frames["hips"][:, 1], 2)).max() * 33**2 < 12.3
    assert np.abs(np.diff(knee_bends(frames), axis=0)).max() * 33 < 631
    assert knee_bends(frames).min(axis=1).max() < 40
    assert np.linalg.norm(np.diff(frames["ankles"], axis=1), axis=-1).min() > 0.1
    assert frames["planted"].any(axis=1).all()
    assert np.diff(frames["cycle"]).min() > -0.005 and np.diff(frames["cycle"]).max() < 0.2
    assert max(np.abs(np.diff(frames[name])).max() for name in ("swing", "moving")) < 0.12


@pytest.mark.parametrize("extremes", list(itertools.product([-9.0, 999.0], repeat=3)))
def test_exaggerated_gaits_still_reach_the_floor_and_the_goal(extremes):
    stride, cadence, rest = extremes
    floor, frames = chase(Gait(stride, cadence, rest, rest, rest, rest), goals=20)
    assert spans(frames).max() < 0.8
    assert frames["hips"][:, 1].min() > 0.8
    assert balls(frames)[..., 1].min() > 0.017
    floor.walker.go_to(0, 1.0, 1.0)
    assert floor.until_arrivals()[-1, 0] == pytest.approx([1, 1], abs=0.03)
