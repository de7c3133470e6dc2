import math

import numpy as np
import pytest

from shosa.ik.limits import LIMITS
from shosa.motion.angles import to_rotation, to_rotations
from shosa.motion.intrinsics import LANES, add_rows, flattened, prefetch
from shosa.motion.jit import kernel
from shosa.motion.skeleton import BONE_COUNT, SHOULDER, SPINE
from shosa.motion.trig import sin_cos, sinc_cos


@pytest.mark.parametrize("reach", [1e-8, 1.6, 7.0, 1e3, 1e6])
def test_the_series_agree_with_the_c_library(reach):
    for x in np.random.default_rng(0).uniform(-reach, reach, 500).tolist():
        assert sin_cos(x) == pytest.approx((math.sin(x), math.cos(x)), abs=1e-15, rel=0)
        assert sinc_cos(x * x) == pytest.approx((math.sin(x) / x, math.cos(x)), abs=1e-15, rel=0)


def test_compiled_rows_add_as_plain_ones_do():
    def work(out, rows):
        prefetch(rows[5:])
        prefetch(rows[:0])
        add_rows(out[: 2 * LANES], rows, 3, 20, (0.5, -2.0, 1.0))

    rows = np.random.default_rng(0).normal(size=80).astype(np.float32)
    plain, compiled = np.ones((2, 3 * LANES))
    work(plain, rows)
    kernel(work)(compiled, rows)
    assert plain[0] == pytest.approx(1 + 0.5 * rows[3] - 2 * rows[23] + rows[43])
    assert compiled == pytest.approx(plain, abs=1e-14)
    assert (compiled[2 * LANES :] == 1).all()


def test_many_rotations_at_once_are_the_single_ones_up_to_the_joints_limits():
    @kernel
    def work(of_arms, angles, rotations):
        to_rotations(of_arms, angles, flattened(rotations))

    limits, luck = LIMITS.reshape(-1, 3, 2), np.random.default_rng(0)
    for first, end in ((SPINE, SHOULDER[0]), (SHOULDER[0], BONE_COUNT)):
        for angles in (
            *luck.uniform(*limits.T[..., first:end], (5, 3, end - first)),
            *limits.T[..., first:end],
        ):
            rotations = np.zeros((end - first, 4))
            work(first != SPINE, angles.T.flatten(), rotations)
            singly = [to_rotation(first + at, *each) for at, each in enumerate(angles.T)]
            assert rotations == pytest.approx(np.array(singly), abs=1e-12)
