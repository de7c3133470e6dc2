"""Marks on the floor, which bodies and furniture hide. Points are (x, z); angles are radians."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from panda3d import core as p3d

from shosa.view import gpu

Paint = tuple[float, float, float, float]  # sRGB and opacity, each from 0 to 1

ORDER = 40  # after all that is solid
VERMILION: Paint = (0.85, 0.27, 0.18, 0.9)
INDIGO: Paint = (0.16, 0.27, 0.52, 0.7)
_RING, _GOAL, _ARROW, _LINE, _LEFT_FOOT, _RIGHT_FOOT = range(6)  # as in mark.frag


class Ring(NamedTuple):
    """Goes round the selected agent."""

    at: ArrayLike
    radius: float = 0.38
    colour: Paint = VERMILION


class Goal(NamedTuple):
    """Where an agent is going; an arrow shows the way that it will face."""

    at: ArrayLike
    facing: float | None = None
    radius: float = 0.2
    colour: Paint = VERMILION


class Trail(NamedTuple):
    points: ArrayLike  # (n, 2)
    width: float = 0.03
    colour: Paint = INDIGO
    fade: bool = False  # to nothing at the first point


class Footprint(NamedTuple):
    at: ArrayLike  # the middle of the sole
    facing: float
    left: bool = True
    colour: Paint = INDIGO


Mark = Ring | Goal | Trail | Footprint


def _rows(mark: Mark) -> np.ndarray:
    """(n, 12): x, z, facing, shape; half width, half length, two spare; colour."""
    if isinstance(mark, Trail):
        return _trail_rows(mark)
    if isinstance(mark, Ring):
        facing, shape, size = 0.0, _RING, (mark.radius, mark.radius)
    elif isinstance(mark, Goal):
        facing, size = mark.facing or 0.0, (mark.radius, mark.radius)
        shape = _GOAL if mark.facing is None else _ARROW
    else:
        facing, shape, size = mark.facing, _LEFT_FOOT if mark.left else _RIGHT_FOOT, (0.045, 0.115)
    x, z = np.asarray(mark.at, float)
    return np.array([(x, z, facing, shape, *size, 0, 0, *mark.colour)])


def _trail_rows(trail: Trail) -> np.ndarray:
    points = np.asarray(trail.points, float).reshape(-1, 2)
    steps = np.diff(points, axis=0)
    rows = np.zeros((len(steps), 12))
    rows[:, :2] = points[:-1] + steps / 2
    rows[:, 2] = np.arctan2(steps[:, 0], steps[:, 1])
    rows[:, 3:5] = _LINE, trail.width / 2
    rows[:, 5] = np.hypot(steps[:, 0], steps[:, 1]) / 2
    rows[:, 8:] = trail.colour
    if trail.fade:
        rows[:, 11] *= np.linspace(0, 1, len(points))[1:]
    return rows


class Marks:
    def __init__(self, parent: p3d.NodePath) -> None:
        self._squares = gpu.Instances(parent, gpu.shader("mark.vert", "mark.frag"), ORDER)
        self._squares.node.set_transparency(p3d.TransparencyAttrib.M_alpha)
        self._squares.node.set_depth_write(False)

    def draw(self, marks: Sequence[Mark]) -> None:
        self._squares.draw(np.concatenate([np.empty((0, 12)), *map(_rows, marks)]))
