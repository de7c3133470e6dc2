"""The responsiveness characteristic curve of Srinivasan and Metoyer (2005)."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import convolve1d

from shosa.errors import BadValueError
from shosa.measures import footwork
from shosa.measures.arguments import finite_array, positive
from shosa.motion.gait import Gait
from shosa.motion.jit import Array
from shosa.motion.skeleton import BONE_COUNT
from shosa.vocabulary import choice

RATE = 33  # frames a second
TAUS = (0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0)  # s between goals
DEGREES_PER_METRE = 17.0
ARRIVED = 0.25  # m from the goal, within which its direction means nothing
FACINGS = ("stride", "pelvis")
STRIDE_TIME = 120 / Gait().cadence  # s
NO_MOVEMENT = 1e-6  # of D in all; less is rounding
MOVING = 0.05  # m/s
RESAMPLES, CONFIDENCE = 400, 0.95

# The columns of a tally, which has a row for each goal: sums over the frames before arrival.
COLUMNS = 5
DECREASE, CHANGE, SECONDS, SLIDE, SECONDS_DOWN = range(COLUMNS)


class Responsiveness(NamedTuple):
    """One point of the curve. A figure that is undefined is NaN."""

    tau: float  # s between goals
    rho: float  # the share of all change in D that was decrease
    low: float  # 95% interval of rho, by resampling goals
    high: float
    progress: float  # net decrease of D a second, while under way
    slip: float  # m/s of the stillest ankle or toe, while under way with a foot down
    facing: str  # "stride" or "pelvis"
    goals: int  # how many were counted
    acceleration: float = math.nan  # RMS m/s² of the pelvis over the floor: lower is smoother
    spin: float = math.nan  # RMS rad/s² of its heading


def goal_distance(place: ArrayLike, heading: ArrayLike, goal: ArrayLike) -> Array:
    """D = 17 d + θ: metres to the goal, and degrees from the heading to its direction.

    Places and goals are (..., 2) as (x, z), and headings are radians.
    """
    offset = np.subtract(goal, place)
    x, z = offset[..., 0], offset[..., 1]
    deviation = np.abs((np.arctan2(x, z) - np.asarray(heading) + math.pi) % math.tau - math.pi)
    return np.asarray(DEGREES_PER_METRE * np.hypot(x, z) + np.degrees(deviation))


def facing_window(facing: str, stride_time: float) -> Array:
    """The weights, centred on a frame, by which the pelvis's headings make its facing."""
    facing = choice("facing", facing, FACINGS)
    frames = positive("stride_time", stride_time) * RATE if facing == "stride" else 1.0
    half = math.ceil((frames - 1) / 2)
    weights = np.clip((frames + 1) / 2 - np.abs(np.arange(-half, half + 1)), 0, 1)
    return np.asarray(weights / weights.sum())


def facings(marks: Array, window: Array, goals: Array) -> Array:
    """The pelvis's heading, averaged within each goal. `goals` change where the goal does.

    An average across a change would have the body turn to a goal before it was given, and rank the
    quickest turner last. So each goal's headings are continued by reflection through their ends.
    """
    headings, half = footwork.pelvis_heading(marks), len(window) // 2
    changes = np.flatnonzero((goals[1:] != goals[:-1]).any(axis=tuple(range(1, goals.ndim)))) + 1
    edges, margins = [0, *changes, len(goals)], [(0, 0)] * (headings.ndim - 1) + [(half, half)]
    for first, last in pairwise(edges if half else ()):
        own = np.pad(headings[..., first : last + 1], margins, "reflect", reflect_type="odd")
        headings[..., first + 1 : last] = convolve1d(own, window)[..., half + 1 : -half - 1]
    return headings


def tally_path(
    places: Array,
    headings: Array,
    goals: Array,
    slides: Array | float,
    known: Array | bool = True,
    is_new: Array | None = None,
) -> Array:
    """Sum up each goal of one run.

    `goals` (frames - 1, 2) has the goal in force from each frame to the next. Both ends of that
    interval are measured against it, which leaves out the jump at a change of goal. An interval
    whose goal is not `known` is not counted. Where goals may move, `is_new` marks the first
    interval of each, and one that was reached counts again once it has moved off.
    """
    frames = np.arange(len(goals))
    change = goal_distance(places[1:], headings[1:], goals)
    change -= goal_distance(places[:-1], headings[:-1], goals)
    if is_new is None:
        is_new = np.append(True, (goals[1:] != goals[:-1]).any(axis=1))
    is_near = np.hypot(*(goals - places[:-1]).T) < ARRIVED
    last_near, last_new = (
        np.maximum.accumulate(np.where(m, frames, -1)) for m in (is_near, is_new)
    )
    columns: tuple[Array | float, ...] = np.maximum(-change, 0), np.abs(change), 1 / RATE
    columns += np.nan_to_num(slides), np.isfinite(slides) / RATE
    under_way = (last_near < last_new) | (np.hypot(*(goals - goals[last_near]).T) > ARRIVED)
    counted = np.stack([column * (under_way & known) for column in columns], axis=1)
    return np.add.reduceat(counted, frames[is_new])


def roughness(places: Array, headings: Array) -> tuple[float, float]:
    """`acceleration` and `spin`, of (..., frames, 2) and (..., frames), where the body moves."""
    moves = np.linalg.norm(places[..., 2:, :] - places[..., :-2, :], axis=-1) * RATE / 2 > MOVING
    if not moves.any():
        return math.nan, math.nan
    lurches = np.linalg.norm(np.diff(places, 2, axis=-2), axis=-1), np.diff(headings, 2)
    acceleration, spin = (math.sqrt(np.mean(each[moves] ** 2)) * RATE**2 for each in lurches)
    return acceleration, spin


def _ratio(above: Array, below: Array, least: float) -> Array:
    return np.divide(above, below, out=np.full(np.shape(above), np.nan), where=below > least)


def summarise(tallies: Array, tau: float, facing: str, seed: int = 0) -> Responsiveness:
    counted = tallies[tallies[:, SECONDS] > 0]
    decrease, change, seconds, slide, down = counted.sum(axis=0)
    moved = counted[counted[:, CHANGE] > NO_MOVEMENT]
    low = high = math.nan
    if len(moved) > 1:
        rng, (decreases, changes) = np.random.default_rng(seed), moved.T[[DECREASE, CHANGE]]
        draws = (rng.integers(len(moved), size=(RESAMPLES // 10, len(moved))) for _ in range(10))
        ratios = [decreases[drawn].sum(axis=1) / changes[drawn].sum(axis=1) for drawn in draws]
        low, high = np.quantile(ratios, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
    rho = float(_ratio(decrease, change, NO_MOVEMENT))
    progress, slip = float(_ratio(2 * decrease - change, seconds, 0)), float(_ratio(slide, down, 0))
    return Responsiveness(tau, rho, low, high, progress, slip, facing, len(counted))


def responsiveness(
    positions: ArrayLike,
    goals: ArrayLike,
    *,
    facing: str = "stride",
    stride_time: float = STRIDE_TIME,
) -> Responsiveness:
    """Score one run, sampled at 33 Hz.

    `positions` is (frames, 55, 3). `goals` (frames - 1, 2) has the (x, z) in force from each frame
    to the next, and τ is the mean time for which one lasts.
    """
    window = facing_window(facing, stride_time)
    marks = footwork.marks_of(finite_array("positions", positions, None, BONE_COUNT, 3))
    if len(marks) < 2:
        raise BadValueError("responsiveness needs at least 2 frames")
    in_force = finite_array("goals", goals, len(marks) - 1, 2)
    places, headings = footwork.pelvis_place(marks), facings(marks, window, in_force)
    tallies = tally_path(places, headings, in_force, footwork.slides(marks, RATE))
    return summarise(tallies, (len(marks) - 1) / RATE / len(tallies), facing)
