import copy
import functools
import math

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from locomotion.floor import ROOM, Floor, clearance
from shosa.anim.base_pose import BASE_POSE
from shosa.errors import BadValueError
from shosa.locomotion.kinds import WALKERS
from shosa.motion.gait import Gait
from shosa.motion.jit import records
from shosa.motion.skeleton import REFERENCE, Skeleton


@pytest.fixture(params=WALKERS)
def new_floor(request):
    return functools.partial(Floor, walker=request.param)


def test_a_new_body_stands_exactly_where_it_was_put(new_floor):
    floor = new_floor((1.0, -2.0, 0.7))
    assert floor.places[0] == pytest.approx([1, -2])
    assert floor.base_poses[0].heading == 0.7
    assert floor.base_poses[0].planted.all()


def test_a_standing_body_is_constant_from_its_arrival_whatever_its_gait(new_floor):
    floor = new_floor()
    floor.walker.go_to(0, 1.0, 2.0)
    floor.until_arrivals()
    before = floor.base_poses.copy()
    floor.walker.set_gait(0, Gait(0.9, 80, 2, 0.4, 0.25, 0.6))
    assert (floor.film(1.0, rate=47) == before[0]).all()
    assert before[0].moving == before[0].swing == 0
    assert not before[0].angles.any()


@pytest.mark.parametrize("dt", [1e-4, 1 / 33, 0.5])
def test_poses_and_arrival_times_do_not_depend_on_the_step(new_floor, dt):
    def walk(step):
        floor = new_floor((0, 0, 0), (0, 3, 3), ground=ROOM)
        floor.walker.go_to(0, 0.0, 2.5)
        floor.walker.go_to(1, 0.0, -1.0)
        for _ in range(round(1 / step)):
            floor.step(step)
        floor.walker.go_to(0, 2.5, 2.0, 1.0)
        middle, times, step = floor.base_poses.copy(), [], max(step, 0.002)
        for frame in range(round(10 / step)):
            times += [frame * step + seconds for _, seconds in floor.step(step)]
        return middle["hips"], middle["ankles"], floor.base_poses["hips"], np.array(times)

    results = walk(dt)
    assert len(results[-1]) == 2
    for found, expected in zip(results, walk(1.0), strict=True):
        assert found == pytest.approx(expected, abs=1e-7)


def test_a_goal_where_it_stands_is_reported_with_no_movement(new_floor):
    floor = new_floor()
    floor.walker.go_to(0, 0.0, 0.0)
    assert [slot for slot, _ in floor.step(0.2)] == [0]
    assert floor.places[0] == pytest.approx([0, 0])
    assert not floor.step(10.0)


def test_halt_stops_within_a_stride_and_drops_the_route(new_floor):
    floor = new_floor()
    floor.walker.go_to(0, 0.0, 9.0)
    floor.step(3.0)
    assert floor.walker.route(0) == pytest.approx(np.array([floor.places[0], (0, 9)]), abs=0.05)
    floor.walker.halt(0)
    assert floor.walker.route(0).shape == (0, 2)
    track = floor.until_arrivals(most_seconds=2.5)
    assert 0 < track[-1, 0, 1] - track[0, 0, 1] < 0.75


def test_a_goal_that_moves_every_frame_is_followed(new_floor):
    floor = new_floor(ground=ROOM)
    for angle in np.linspace(0, 3, 700):
        goal = floor.walker.go_to(0, 2.5 * math.sin(angle), 2.5 * math.cos(angle))
        floor.step(1 / 60)
    assert math.dist(floor.places[0], goal) < 1.0
    assert floor.until_arrivals()[-1, 0] == pytest.approx(goal, abs=0.03)


def test_slots_may_be_sparse_and_reused_and_other_rows_are_left_alone(new_floor):
    walker, base_poses = new_floor().walker, records(40, BASE_POSE)
    walker.go_to(0, 5.0, 5.0)
    walker.add(37, REFERENCE, (9.0, 0.0), 0.0, Gait())
    walker.advance(1.0, base_poses)
    walker.remove(0)
    walker.add(0, REFERENCE, (-3.0, 0.0), 0.0, Gait())
    assert not walker.advance(10.0, base_poses)
    assert base_poses["hips"][[0, 37], 0] == pytest.approx([-3, 9])
    assert not base_poses["hips"][1:37].any()


@pytest.mark.parametrize(
    "call",
    [
        lambda walker: walker.go_to(0, math.nan, 0.0),
        lambda walker: walker.go_to(0, 1e300, 0.0),
        lambda walker: walker.go_to(0, 1.0, 0.0, math.inf),
        lambda walker: walker.halt(1),
        lambda walker: walker.set_gait(0, Gait(stride=math.nan)),
        lambda walker: walker.add(-1, REFERENCE, (0.0, 0.0), 0.0, Gait()),
        lambda walker: walker.advance(-1.0, records(1, BASE_POSE)),
        lambda walker: walker.advance(1.0, records(0, BASE_POSE)),
    ],
)
def test_bad_values_are_refused_and_change_nothing(new_floor, call):
    floor = new_floor()
    before = floor.base_poses.copy()
    with pytest.raises(BadValueError):
        call(floor.walker)
    assert not floor.step(1.0)
    assert floor.base_poses == before


def test_it_ends_on_its_goal_with_the_facing_asked_for(new_floor):
    floor = new_floor()
    for x, z, facing in [(2.0, 1.0, 3.0), (2.0, 1.0, -1.0), (2.3, 0.8, 0.0), (1.6, 0.2, 0.5)]:
        floor.walker.go_to(0, x, z, facing)
        assert floor.until_arrivals(most_seconds=12)[-1, 0] == pytest.approx([x, z], abs=0.03)
        assert math.cos(floor.base_poses[0].heading - facing) > math.cos(0.06)
        assert floor.base_poses[0].planted.all()


def test_a_copy_and_a_body_far_from_others_move_the_same_to_the_bit(new_floor):
    alone, crowd = new_floor(), new_floor((0, 0, 0), (50, 0, 0), (50, 1, 0))
    crowd.walker.go_to(1, 50.0, 4.0)
    for floor in (alone, crowd):
        floor.walker.go_to(0, -3.0, 1.0)
    alone.step(1.5)
    for _ in range(12):
        crowd.step(0.125)
    twin = copy.deepcopy(alone)
    films = [floor.film(4.0, rate=8).tobytes() for floor in (alone, crowd, twin)]
    assert films[0] == films[1] == films[2]


def test_the_gait_sets_the_pace(new_floor):
    metres = []
    for gait in (Gait(0.9, 85), Gait(), Gait(1.5, 130)):
        floor = new_floor(gait=gait)
        floor.walker.go_to(0, 0.0, 20.0)
        floor.step(6.0)
        metres.append(floor.places[0, 1])
    assert 1.2 * metres[0] < metres[1] < metres[2] / 1.08


@pytest.mark.parametrize("size", [0.5, 1.3])
def test_a_body_of_any_size_stands_upright_and_walks_within_its_legs(new_floor, size):
    floor = new_floor(skeleton=Skeleton(REFERENCE.rest * size))
    standing = pytest.approx(REFERENCE.rest[0, 1] * size, abs=0.004)
    assert floor.base_poses[0].hips[1] == standing
    floor.walker.go_to(0, 2.0, 2.0)
    frames = floor.film(10.0)
    legs = np.linalg.norm(frames["hips"][:, None] - frames["ankles"], axis=-1) / size
    assert legs.min() > 0.6 and legs.max() < 0.89
    assert frames["hips"][-1, 1] == standing


def test_every_goal_in_a_room_is_reached_clear_of_the_furniture(new_floor):
    floor = new_floor(ground=ROOM)
    for wish in np.random.default_rng(1).uniform(-4, 4, (25, 2)):
        goal = floor.walker.go_to(0, *wish)
        track = floor.until_arrivals(most_seconds=20)[:, 0]
        assert track[-1] == pytest.approx(goal, abs=0.04)
        assert min(clearance(track, each).min() for each in ROOM.obstacles) > 0.17
        assert np.abs(track).max() < 3.5 - 0.17


def test_bodies_that_cross_a_circle_keep_apart(new_floor):
    angles = np.arange(6) * math.tau / 6
    floor = new_floor(*zip(3 * np.sin(angles), 3 * np.cos(angles), angles + math.pi, strict=True))
    goals = -floor.places
    for slot, goal in enumerate(goals):
        floor.walker.go_to(slot, *goal)
    track = floor.until_arrivals(6)
    assert track[-1] == pytest.approx(goals, abs=0.04)
    assert min(pdist(places).min() for places in track) > 0.42
