"""A short run of `benchmarks/monkey.py`, and what the long ones have found."""

from collections import Counter

import pytest

from benchmarked import benchmark

MONKEY = benchmark("monkey")


@pytest.mark.parametrize("size", [(800, 500), (60, 40), (1, 1)])
def test_the_window_outlasts_a_monkey(tmp_path, size):
    MONKEY.play(tmp_path, 2, 30, size, clicked := Counter(), guests=0)
    assert clicked


def test_an_agent_that_is_removed_leaves_no_trail_or_meter_to_its_namesake(user):
    stage, window = user.session.stage, user.window
    stage.add_agent("guest").go_to(2, 2)
    user.wait(1.5)
    walked = len(window._traces.marks())
    stage.remove_agent("guest")
    user.wait()
    stage.add_agent("guest")
    assert len(window.overlay.responsiveness.meter_of("guest").history) == 0
    assert len(window._traces.marks()) == walked - 3  # its trail, its route and its goal


def test_a_window_opens_after_one_that_could_not_be_drawn_in_as_it_closed(start):
    with start(size=(60, 40)) as user:
        user.window.view.window.set_active(False)  # as it is in the middle of a resize
    with start(size=(60, 40)) as user:
        assert user.session.stage.time > 0
