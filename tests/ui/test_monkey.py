"""A short run of `benchmarks/monkey.py`, and what the long ones have found."""

import pytest

from benchmarked import benchmark

MONKEY = benchmark("monkey")


@pytest.mark.parametrize("size", [(800, 500), (60, 40), (1, 1)])
def test_the_window_outlasts_a_monkey(tmp_path, size):
    assert MONKEY.play(tmp_path, 2, 30, size)
