"""Solves small systems inside kernels, which cannot call a library that allocates."""

from shosa.motion.intrinsics import add_rows
from shosa.motion.jit import Array, inlined


@inlined
def solve_in_place(matrix: Array, vector: Array) -> None:
    """From the lower triangle of a symmetric, positive definite matrix, by L D Lᵀ.

    Its rows are `padded`, so that each is taken out of those that follow a few lanes at a time.
    """
    count = len(vector)
    for i in range(count):
        for k in range(i):
            matrix[k, i] = matrix[i, k]
    for k in range(count):
        matrix[k, k] = inverse = 1 / matrix[k, k]
        for i in range(k + 1, count):
            factor = matrix[k, i] * inverse
            if factor != 0:
                vector[i] -= factor * vector[k]
                add_rows(matrix[i], matrix[k], 0, 0, (-factor,))
    for i in range(count - 1, -1, -1):
        vector[i] *= matrix[i, i]
        for k in range(i):
            vector[k] -= matrix[k, i] * vector[i]
