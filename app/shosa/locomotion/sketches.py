"""Makes a drawn stroke fit to walk, and finds the way along it a stretch at a time."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from shosa.locomotion.routes import Point, RouteFinder
from shosa.motion.jit import Array

FINE, SPACING = 0.04, 0.2  # m between points, as they are smoothed and as they are walked
SAME_POINT = 0.02  # m; two may lie so close on either side of a hairpin
BLURS = (0.1, 0.1, 0.1)  # m; shaking lengthens a line, so it takes several passes to go
STRETCH, LEAST_AHEAD = 60, 25  # points that are routed at once, and that must be left of those
MOST_DETOURS = 6  # in one stretch
EASY_BEND, MOST_EASING = 0.8, 0.6  # rad/m that are taken at full speed; and of that speed
BEND_AHEAD = 3  # points before a bend at which a body slows
JOINING, JOINED = 5, 0.6  # the first points, which a body that is within so many metres may skip
NO_PATH = np.zeros((0, 2))


class Leg(NamedTuple):
    """A route along part of a path."""

    way: list[Point]
    marks: list[int]  # for each place of the way, the point of the path that is still to come
    end: int  # the first point that it leaves for later


def length_of(points: Array) -> Array:
    """From the first point to each."""
    return np.r_[0.0, np.cumsum(np.hypot(*np.diff(points, axis=0).T))]


def evenly(points: Array, spacing: float) -> Array:
    """The same line from end to end, with points at most so far apart."""
    lengths = length_of(points)
    marks = np.linspace(0.0, lengths[-1], math.ceil(lengths[-1] / spacing) + 1)
    return np.column_stack([np.interp(marks, lengths, axis) for axis in points.T])


def path_of(stroke: ArrayLike) -> Array:
    """(n, 2) the stroke without its shaking. Its ends stay where they are."""
    points = np.asarray(stroke, float)
    for blur in BLURS:
        points, margin = evenly(points, FINE), math.ceil(4 * blur / FINE)
        padded = np.pad(points, ((margin, margin), (0, 0)), mode="reflect", reflect_type="odd")
        bell = np.exp(-0.5 * (np.arange(-margin, margin + 1) * FINE / blur) ** 2)
        points[1:-1] = (sliding_window_view(padded, len(bell), axis=0) @ (bell / bell.sum()))[1:-1]
    points = evenly(points, SPACING)
    return points[np.r_[np.diff(length_of(points)) > SAME_POINT, True]]


def joined(path: Array, start: Point) -> Array:
    """Without its first points, if a body has passed them already."""
    gaps = np.hypot(*(path[:JOINING] - start).T)
    return path[min(int(gaps.argmin()) + 1, len(path) - 1) :] if gaps.min() < JOINED else path


def easings(pieces: Array) -> Array:
    """The share of its speed that a body gives up for bends, on each complex piece of a way."""
    turns = abs(np.angle(pieces[1:] * pieces[:-1].conj()))
    bends = turns / np.maximum((abs(pieces[1:]) + abs(pieces[:-1])) / 2, 1e-6)
    sharpest = sliding_window_view(np.pad(bends, (1, BEND_AHEAD + 1)), BEND_AHEAD + 2).max(axis=1)
    return np.asarray(np.minimum(1 - EASY_BEND / np.maximum(sharpest, EASY_BEND), MOST_EASING))


def leg_along(finder: RouteFinder, start: Point, path: Array, people: Sequence[Point]) -> Leg:
    """Where the path cannot be walked, the way goes round to the next point that can."""
    region = finder.region(start, path)
    if region is None:
        return Leg([start], [len(path) - 1], len(path))
    leg, here, detours, before = Leg([], [], len(path)), start, 0, -2
    for index in np.flatnonzero(region.holds(path, people)).tolist():
        if len(leg.way) > LEAST_AHEAD + 5 and (len(leg.way) >= STRETCH or detours >= MOST_DETOURS):
            return leg._replace(end=before + 1)
        point = float(path[index, 0]), float(path[index, 1])
        way = [point] if index == before + 1 else region.way(here, point, people)
        if way[-1] != point:  # people cut it off
            break
        leg.way.extend(way)
        leg.marks.extend([index] * len(way))
        here, detours, before = point, detours + (index != before + 1), index
    if before != len(path) - 1:
        way = region.way(here, (float(path[-1, 0]), float(path[-1, 1])), people)
        leg.way.extend(way)
        leg.marks.extend([len(path) - 1] * len(way))
    return leg
