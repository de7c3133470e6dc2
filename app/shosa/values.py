"""Checks values at the border, since kernels trust what they are given."""

import math
import numbers
import os
from collections.abc import Collection

import numpy as np

from shosa.errors import BadValueError, unknown

MOST_METRES = 100_000.0  # from the origin
MOST_RADIANS = 1e6
MOST_NAME = 64
MOST_STEP = 3600.0  # s


def number(name: str, value: object, low: float, high: float) -> float:
    if type(value) is float and low <= value <= high:
        return value
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        try:
            result = float(value)
        except OverflowError:
            result = math.inf
        if low <= result <= high:
            return result
        value = result
    raise BadValueError(f"{name} must be a number from {low:g} to {high:g}, not {value!r:.60}")


def metres(name: str, value: object) -> float:
    return number(name, value, -MOST_METRES, MOST_METRES)


def radians(name: str, value: object) -> float:
    return number(name, value, -MOST_RADIANS, MOST_RADIANS)


def step(dt: object) -> float:
    if type(dt) is not float or not 0 < dt <= MOST_STEP:
        dt = number("dt", dt, 0, MOST_STEP)
        if dt == 0:
            raise BadValueError(f"dt must be above 0 and at most {MOST_STEP:g} seconds")
    return dt


def path(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise BadValueError(f"{name} must be text or a path, not {value!r:.60}")
    return os.fsdecode(value)


def point(name: str, value: object, *sizes: int) -> tuple[float, ...]:
    """Any sequence or array of one of the `sizes`."""
    try:
        fits = not isinstance(value, str | bytes | dict | set) and len(value) in sizes  # type: ignore[arg-type]
    except TypeError:
        fits = False
    if not fits:
        forms = " or ".join({2: "(x, z)", 3: "(x, y, z)"}[size] for size in sizes)
        raise BadValueError(f"{name} must be a point {forms}, not {value!r:.60}")
    return tuple(metres(f"each coordinate of {name}", each) for each in value)  # type: ignore[attr-defined]


def flag(name: str, value: object) -> bool:
    if type(value) is bool:
        return value
    if not (isinstance(value, np.bool_ | numbers.Integral) and value in (0, 1)):
        raise BadValueError(f"{name} must be True or False, not {value!r:.60}")
    return bool(value)


def label(name: str, value: object) -> str:
    if not (isinstance(value, str) and 0 < len(value) <= MOST_NAME and value.isprintable()):
        raise BadValueError(
            f"{name} must be 1 to {MOST_NAME} characters of text, not {value!r:.60}"
        )
    return str(value)


def agent(name: object, present: Collection[str]) -> str:
    """Agents' names are the user's own, so their letter case counts."""
    if not (isinstance(name, str) and name in present):
        raise BadValueError(unknown("agent", name, present))
    return str(name)
