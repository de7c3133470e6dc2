"""Unit quaternions as `xyzw` tuples, for kernels."""

import math

from shosa.motion import trig, vec
from shosa.motion.jit import Array, jitable
from shosa.motion.vec import Vec3

Quat = tuple[float, float, float, float]

IDENTITY = (0.0, 0.0, 0.0, 1.0)


@jitable
def load(rows: Array, index: int) -> Quat:
    return rows[index, 0], rows[index, 1], rows[index, 2], rows[index, 3]


@jitable
def store(rows: Array, index: int, q: Quat) -> None:
    rows[index, 0], rows[index, 1], rows[index, 2], rows[index, 3] = q


@jitable
def mul(a: Quat, b: Quat) -> Quat:
    """The rotation `b` followed by `a`."""
    ax, ay, az, aw = a
    bx, by, bz, bw = b
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by + ay * bw + az * bx - ax * bz,
        aw * bz + az * bw + ax * by - ay * bx,
        aw * bw - ax * bx - ay * by - az * bz,
    )


@jitable
def inverse(q: Quat) -> Quat:
    return -q[0], -q[1], -q[2], q[3]


@jitable
def rotate(q: Quat, v: Vec3) -> Vec3:
    x, y, z, w = q
    tx, ty, tz = 2 * (y * v[2] - z * v[1]), 2 * (z * v[0] - x * v[2]), 2 * (x * v[1] - y * v[0])
    return (
        v[0] + w * tx + y * tz - z * ty,
        v[1] + w * ty + z * tx - x * tz,
        v[2] + w * tz + x * ty - y * tx,
    )


@jitable
def exp(v: Vec3) -> Quat:
    """The rotation about `v` by its length in radians."""
    sinc, cosine = trig.sinc_cos(0.25 * (v[0] * v[0] + v[1] * v[1] + v[2] * v[2]))
    return 0.5 * sinc * v[0], 0.5 * sinc * v[1], 0.5 * sinc * v[2], cosine


@jitable
def log(q: Quat) -> Vec3:
    """The rotation vector that `exp` turns into `q`, by the shorter way."""
    sine = math.sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2]) + 1e-30
    factor = math.copysign(2 * math.atan2(sine, abs(q[3])) / sine, q[3])
    return factor * q[0], factor * q[1], factor * q[2]


@jitable
def about_y(angle: float) -> Quat:
    """The turn to a heading, however many times it has gone round."""
    sine, cosine = trig.sin_cos(0.5 * angle)
    return 0.0, sine, 0.0, cosine


@jitable
def between(start: Vec3, end: Vec3) -> Quat:
    """The shortest rotation from one unit vector to another; the identity for opposites."""
    x, y, z = vec.cross(start, end)
    w = 1.0 + vec.dot(start, end) + 1e-12
    factor = 1.0 / math.sqrt(x * x + y * y + z * z + w * w)
    return x * factor, y * factor, z * factor, w * factor
