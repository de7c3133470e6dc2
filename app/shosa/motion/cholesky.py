"""Solves small systems inside kernels, which cannot call a library that allocates."""

import math

from shosa.motion.jit import Array, jitable


@jitable
def solve_in_place(matrix: Array, vector: Array) -> None:
    """From the lower triangle of a symmetric, positive definite matrix."""
    count = len(vector)
    for i in range(count):
        for j in range(i + 1):
            rest = matrix[i, j]
            for k in range(j):
                rest -= matrix[i, k] * matrix[j, k]
            matrix[i, j] = math.sqrt(rest) if i == j else rest / matrix[j, j]
        for k in range(i):
            vector[i] -= matrix[i, k] * vector[k]
        vector[i] /= matrix[i, i]
    for i in range(count - 1, -1, -1):
        for k in range(i + 1, count):
            vector[i] -= matrix[k, i] * vector[k]
        vector[i] /= matrix[i, i]
