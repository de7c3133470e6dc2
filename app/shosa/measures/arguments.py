"""Checks on what callers hand to the measures."""

import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from shosa.errors import BadValueError
from shosa.motion.jit import Array


def finite_array(name: str, value: ArrayLike, *shape: int | None) -> Array:
    """`value` as floats of this shape, in which None stands for any length."""
    lengths = ", ".join("n" if length is None else str(length) for length in shape)
    wanted = f"{name} must be finite numbers in the shape ({lengths})"
    try:
        array = np.asarray(value, float)
    except (TypeError, ValueError):
        raise BadValueError(f"{wanted}, not {value!r:.60}") from None
    if array.ndim != len(shape) or any(
        length not in (None, found) for length, found in zip(shape, array.shape, strict=True)
    ):
        raise BadValueError(f"{wanted}, not in the shape {array.shape}")
    if not np.isfinite(array).all():
        raise BadValueError(f"{wanted}, with no NaN or infinity")
    return array


def positive(name: str, value: object) -> float:
    if not (isinstance(value, Real) and 0 < float(value) < math.inf):
        raise BadValueError(f"{name} must be a finite number above 0, not {value!r:.60}")
    return float(value)
