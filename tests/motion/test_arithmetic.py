import itertools
import math

import numpy as np
import pytest

from shosa.ik.limits import LIMITS
from shosa.motion.angles import to_rotation, to_rotations
from shosa.motion.intrinsics import LANES, add_rows, flattened, prefetch, sum_rows
from shosa.motion.jit import kernel, record_type, records
from shosa.motion.skeleton import BONE_COUNT, SHOULDER, SPINE
from shosa.motion.trig import atan2, sin_cos, sinc_cos


@pytest.mark.parametrize("reach", [1e-8, 1.6, 7.0, 1e3, 1e6])
def test_the_series_agree_with_the_c_library(reach):
    for x in np.random.default_rng(0).uniform(-reach, reach, 500).tolist():
        assert sin_cos(x) == pytest.approx((math.sin(x), math.cos(x)), abs=1e-15, rel=0)
        assert sinc_cos(x * x) == pytest.approx((math.sin(x) / x, math.cos(x)), abs=1e-15, rel=0)


def test_the_arc_tangent_agrees_with_the_c_library():
    points = np.random.default_rng(0).normal(size=(2000, 2)).tolist()
    for y, x in [*points, *itertools.product((-2.0, 0.0, 1e-9, 2.0), repeat=2)]:
        assert atan2(y, x) == pytest.approx(math.atan2(y, x), abs=1e-15, rel=0)


def test_a_kernel_indexes_and_calculates_as_python_does():
    def work(rows, grid, out, back, z):
        row = rows[back]
        grid[1, back], grid[0, -2] = row.cells[1, 2], row.cells[0][back]
        out[0], out[1] = (z * row.place - 2) * 0.5, 3 * z - complex(grid[2][1], back) + row.count
        out[2] = complex(min(z.real, row.count, 9), max(z.imag, grid[-1, 0]))

    rows = records(3, record_type(count=np.int32, place=np.complex128, cells=(np.float32, (2, 3))))
    rows["count"], rows["place"], rows["cells"][2] = (5, 6, -7), 2 - 1j, [[1, 2, 3], [4, 5, 6]]
    results = []
    for function in (work, kernel(work)):
        results.append((np.arange(12.0).reshape(3, 4), np.zeros(3, complex)))
        function(rows, *results[-1], -1, 1.5 + 4j)
    assert results[0][0][1, 3] == 6 and results[0][1][2] == -7 + 8j
    assert all(map(np.array_equal, *results))


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_compiled_rows_sum_as_plain_ones_do(kind):
    rows, shares = np.random.default_rng(0).normal(size=80).astype(kind), np.array([0.5, -2.0, 1.0])
    out = np.ones(3 * LANES)
    kernel(lambda out, rows, shares: sum_rows(out, rows, 3, shares))(out[:16], rows, shares)
    assert out[:16] == pytest.approx(shares @ rows[3:51].reshape(3, 16), abs=1e-14)
    assert (out[16:] == 1).all()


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
