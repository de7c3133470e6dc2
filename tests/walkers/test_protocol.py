import math

import numpy as np
import pytest

from shosa.errors import BadValueError
from shosa.motion.gait import Gait
from shosa.motion.jit import records
from shosa.motion.skeleton import REFERENCE
from shosa.walkers.protocol import CARRIAGE
from walkers.floor import ROOM, Floor


def test_a_new_body_stands_exactly_where_it_was_put():
    floor = Floor((1.0, -2.0, 0.7))
    assert floor.places[0] == pytest.approx([1, -2])
    assert floor.carriages[0].heading == 0.7
    assert floor.carriages[0].planted.all()


def test_a_standing_body_is_constant_from_its_arrival_whatever_its_gait():
    floor = Floor()
    floor.walker.go_to(0, 1.0, 2.0)
    floor.until_arrivals()
    before = floor.carriages.copy()
    floor.walker.set_gait(0, Gait(0.9, 80, 2, 0.4, 0.25, 0.6))
    assert (floor.film(1.0, rate=47) == before[0]).all()
    assert before[0].moving == before[0].swing == 0
    assert not before[0].angles.any()


@pytest.mark.parametrize("dt", [1e-4, 1 / 33, 0.5])
def test_poses_and_arrival_times_do_not_depend_on_the_step(dt):
    def walk(step):
        floor = Floor((0, 0, 0), (0, 3, 3), ground=ROOM)
        floor.walker.go_to(0, 0.0, 2.5)
        floor.walker.go_to(1, 0.0, -1.0)
        for _ in range(round(1 / step)):
            floor.step(step)
        floor.walker.go_to(0, 2.5, 2.0, 1.0)
        middle, times, step = floor.carriages.copy(), [], max(step, 0.002)
        for frame in range(round(10 / step)):
            times += [frame * step + seconds for _, seconds in floor.step(step)]
        return middle["hips"], middle["ankles"], floor.carriages["hips"], np.array(times)

    results = walk(dt)
    assert len(results[-1]) == 2
    for found, expected in zip(results, walk(1.0), strict=True):
        assert found == pytest.approx(expected, abs=1e-7)


def test_a_goal_where_it_stands_is_reported_with_no_movement():
    floor = Floor()
    floor.walker.go_to(0, 0.0, 0.0)
    assert [slot for slot, _ in floor.step(0.2)] == [0]
    assert floor.places[0] == pytest.approx([0, 0])
    assert not floor.step(10.0)


def test_halt_stops_within_a_stride_and_drops_the_route():
    floor = Floor()
    floor.walker.go_to(0, 0.0, 9.0)
    floor.step(3.0)
    assert floor.walker.route(0) == pytest.approx(np.array([floor.places[0], (0, 9)]), abs=0.05)
    floor.walker.halt(0)
    assert floor.walker.route(0).shape == (0, 2)
    track = floor.until_arrivals(most_seconds=2)
    assert 0.1 < track[-1, 0, 1] - track[0, 0, 1] < 0.7


def test_a_goal_that_moves_every_frame_is_followed():
    floor = Floor(ground=ROOM)
    for angle in np.linspace(0, 3, 700):
        goal = floor.walker.go_to(0, 2.5 * math.sin(angle), 2.5 * math.cos(angle))
        floor.step(1 / 60)
    assert math.dist(floor.places[0], goal) < 1.0
    assert floor.until_arrivals()[-1, 0] == pytest.approx(goal, abs=0.03)


def test_slots_may_be_sparse_and_reused_and_other_rows_are_left_alone():
    walker, carriages = Floor().walker, records(40, CARRIAGE)
    walker.go_to(0, 5.0, 5.0)
    walker.add(37, REFERENCE, (9.0, 0.0), 0.0, Gait())
    walker.advance(1.0, carriages)
    walker.remove(0)
    walker.add(0, REFERENCE, (-3.0, 0.0), 0.0, Gait())
    assert not walker.advance(10.0, carriages)
    assert carriages["hips"][[0, 37], 0] == pytest.approx([-3, 9])
    assert not carriages["hips"][1:37].any()


@pytest.mark.parametrize(
    "call",
    [
        lambda walker: walker.go_to(0, math.nan, 0.0),
        lambda walker: walker.go_to(0, 1e300, 0.0),
        lambda walker: walker.go_to(0, 1.0, 0.0, math.inf),
        lambda walker: walker.halt(1),
        lambda walker: walker.set_gait(0, Gait(stride=math.nan)),
        lambda walker: walker.add(-1, REFERENCE, (0.0, 0.0), 0.0, Gait()),
        lambda walker: walker.advance(-1.0, records(1, CARRIAGE)),
        lambda walker: walker.advance(1.0, records(0, CARRIAGE)),
    ],
)
def test_bad_values_are_refused_and_change_nothing(call):
    floor = Floor()
    before = floor.carriages.copy()
    with pytest.raises(BadValueError):
        call(floor.walker)
    assert not floor.step(1.0)
    assert floor.carriages == before
