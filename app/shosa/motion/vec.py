"""Three-vectors as tuples, for kernels."""

import math

from shosa.motion.jit import Array, jitable

Vec3 = tuple[float, float, float]


@jitable
def load(rows: Array, index: int) -> Vec3:
    return rows[index, 0], rows[index, 1], rows[index, 2]


@jitable
def store(rows: Array, index: int, v: Vec3) -> None:
    rows[index, 0], rows[index, 1], rows[index, 2] = v


@jitable
def add(a: Vec3, b: Vec3) -> Vec3:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@jitable
def sub(a: Vec3, b: Vec3) -> Vec3:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@jitable
def scale(a: Vec3, factor: float) -> Vec3:
    return a[0] * factor, a[1] * factor, a[2] * factor


@jitable
def dot(a: Vec3, b: Vec3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@jitable
def cross(a: Vec3, b: Vec3) -> Vec3:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@jitable
def length(a: Vec3) -> float:
    return math.sqrt(dot(a, a))


@jitable
def unit(a: Vec3) -> Vec3:
    """The direction of `a`; zero stays zero."""
    return scale(a, 1.0 / math.sqrt(dot(a, a) + 1e-30))
