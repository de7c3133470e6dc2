"""Solves small systems inside kernels, which cannot call a library that allocates."""

from shosa.motion.jit import Array, jitable


@jitable
def solve_in_place(matrix: Array, vector: Array) -> None:
    """From the lower triangle of a symmetric, positive definite matrix, by L D Lᵀ.

    Each column is taken out of all that follow, so that no sum waits for the one before.
    """
    count = len(vector)
    for k in range(count):
        matrix[k, k] = inverse = 1 / matrix[k, k]
        for i in range(k + 1, count):
            factor = matrix[i, k] * inverse
            if factor != 0:
                vector[i] -= factor * vector[k]
                for j in range(k + 1, i + 1):
                    matrix[i, j] -= factor * matrix[j, k]
    for i in range(count - 1, -1, -1):
        vector[i] *= matrix[i, i]
        for k in range(i):
            vector[k] -= matrix[i, k] * vector[i]
