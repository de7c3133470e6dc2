"""Whole arrays of `xyzw` quaternions (..., 4) and vectors (..., 3), for baking.

`quat`'s formulas work on rows of components too, several times faster than scipy's `Rotation`.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from shosa.motion import quat
from shosa.motion.jit import Array

X, Y, Z = np.eye(3)
IDENTITY = np.array(quat.IDENTITY)


def mul(first: Array, *others: Array) -> Array:
    """The last is applied first."""
    product = _components(first)
    for other in others:
        product = quat.mul(product, _components(other))
    return rows(product)


def inverse(turns: Array) -> Array:
    return np.asarray(turns * (-1.0, -1.0, -1.0, 1.0))


def rotate(turns: Array, vectors: Array) -> Array:
    return rows(quat.rotate(_components(turns), _components(vectors)))


def unit(vectors: Array) -> Array:
    """Zero stays zero."""
    return np.asarray(vectors / np.sqrt(np.vecdot(vectors, vectors) + 1e-60)[..., None])


def about(axes: Array, angles: Array | float) -> Array:
    half = np.asarray(angles)[..., None] / 2
    return rows([*_components(axes * np.sin(half)), np.cos(half[..., 0])])


def between(start: Array, end: Array) -> Array:
    """The shortest rotation from one direction to another; for opposites, some half turn."""
    start, end = np.broadcast_arrays(unit(start), unit(end))
    axes, w = np.cross(start, end), 1 + np.vecdot(start, end)
    if (opposite := w < 1e-12).any():
        square = np.cross(start, np.eye(3)[np.abs(start).argmin(axis=-1)])
        axes = np.where(opposite[..., None], square, axes)
    return unit(np.concatenate([axes, w[..., None]], axis=-1))


def twist(turns: Array, axis: Array) -> Array:
    """The angle of the part that is about `axis`, within ±π."""
    angles = 2 * np.arctan2(np.vecdot(turns[..., :3], axis), turns[..., 3])
    return np.asarray((angles + np.pi) % (2 * np.pi) - np.pi)


def aligning(axis: Array, to: Array, second: Array, toward: Array) -> Array:
    """Takes `axis` exactly along `to`, and `second` as near to `toward` as it can then go."""
    swing, to = between(axis, to), unit(to)
    square = np.cross(to, rotate(swing, second))
    roll = np.arctan2(np.vecdot(toward, square), np.vecdot(toward, np.cross(square, to)))
    return mul(about(to, roll), swing)


def aimed(turns: Array, axis: Array, to: Array) -> Array:
    """Swung by as little as takes their own `axis` along `to`."""
    return mul(between(rotate(turns, axis), to), turns)


def angle(vectors: Array, others: Array) -> Array:
    return np.asarray(np.arccos(np.vecdot(unit(vectors), unit(others)).clip(-1, 1)))


def mean(turns: Array) -> Array:
    """Of (count, 4), whatever their signs."""
    return np.asarray(np.linalg.eigh(turns.T @ turns)[1][:, -1])


def rows(components: Sequence[Any]) -> Array:
    return np.stack(np.broadcast_arrays(*components), axis=-1)


def _components(values: Array) -> Any:
    return tuple(np.moveaxis(np.asarray(values, float), -1, 0).copy())
