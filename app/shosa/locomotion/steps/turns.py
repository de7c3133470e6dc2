"""A body's turn at a narrow place: whom it must wait for, and where it can stand meanwhile.

Places are complex, as in `state`.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from shosa.locomotion.routes import PERSONAL_SPACE
from shosa.motion.jit import Array

SPACING = 0.15  # m between the points of a lane
SHORTEST_BAY = 1.5  # m; two narrow places with less room than this between them count as one
MOUTH = 3  # points before and after a narrow place that count as part of it
BEYOND = 16  # points after a narrow place that are kept clear for the one who comes out
HEADWAY, LEAST_HEADWAY = 0.9, 0.4  # m behind another: to set off, and to keep going
OPPOSED = -0.3  # the cosine between two directions, below which they meet head on
GIVING_WAY = 0.8  # m from the lane of someone who is let through
OFF_THE_MOUTH = 0.75  # m from the mouth of a narrow place, within which nobody waits by choice
QUEUE_PULL = 0.6  # m further that a body walks, to wait a metre nearer to the narrow place

_STEPS = np.arange(-10, 11) * 0.25
_GRID = (_STEPS[:, None] + 1j * _STEPS).ravel()  # m round a place, where a body might wait


@dataclass
class Turn:
    """A body's claim on the next narrow place of its route."""

    slot: int
    lane: Array  # its way, evenly spaced, from where it is to a little beyond the narrow place
    enters: int  # the first of those points that is narrow
    leaves: int  # one after the last
    is_idle: bool  # it has no goal of its own, and only returns to where it stood
    ticket: tuple[float, float] = (0.0, 0.0)  # s: when its group came to the place, and it did
    spot: complex | None = None  # where it waits; None while it goes
    facing: float = math.nan  # that it is to end its walk with, kept while it waits
    is_cornered: bool = False  # it found no way out of another's lane

    @property
    def rank(self) -> tuple[bool, bool, bool, tuple[float, float], int]:
        """The least goes first."""
        return self.is_idle, not self.is_cornered, self.enters > 1, self.ticket, self.slot

    @property
    def first(self) -> int:
        return max(self.enters - MOUTH, 0)

    @property
    def passage(self) -> Array:
        """The narrow part of its lane, with both mouths."""
        return self.lane[self.first : self.leaves + MOUTH]


class Notice(NamedTuple):
    """What one walker tells the others, so that their bodies take turns with its own."""

    turns: list[Turn]
    idle: Array  # the places of those who would step aside
    walking: Array  # and of those who are on their way, even if held up


def lane_along(way: Array) -> Array:
    """Points `SPACING` apart along the places of a way, and its end."""
    along = np.r_[0.0, np.cumsum(abs(np.diff(way)))]
    return np.asarray(np.interp(np.arange(0.0, along[-1] + SPACING + 1e-9, SPACING), along, way))


def first_stretch(is_narrow: Array) -> tuple[int, int] | None:
    """The start and the end of the first narrow place of a lane."""
    narrow = np.flatnonzero(is_narrow)
    if not len(narrow):
        return None
    ends = narrow[np.diff(narrow, append=math.inf) * SPACING > SHORTEST_BAY]
    return int(narrow[0]), int(ends[0]) + 1


def gaps(places: Array, others: Array) -> Array:
    """The distance from each place to the nearest of the others."""
    return np.asarray(abs(places[:, None] - others).min(axis=1, initial=math.inf))


def lead(turn: Turn, other: Turn) -> float | None:
    """Metres by which `other` is ahead in a passage that they share. NaN if they would meet."""
    own, theirs = turn.passage, other.passage
    if abs(own[0] - theirs[0]) > (len(own) + len(theirs)) * SPACING + PERSONAL_SPACE:
        return None
    apart = abs(own[:, None] - theirs)
    rows, columns = np.nonzero(apart < PERSONAL_SPACE)
    if not len(rows):
        return None
    cosines = (np.gradient(own)[rows] * np.gradient(theirs)[columns].conj()).real / SPACING**2
    if cosines.mean() < OPPOSED or (cosines < 3 * OPPOSED).any():
        return math.nan
    row, column = np.unravel_index(apart.argmin(), apart.shape)
    return float(turn.first + row - other.first - column) * SPACING


def must_wait(turn: Turn, earlier: Turn, *, is_under_way: bool) -> bool:
    """Whether a turn is held up by one of a lower rank."""
    if turn.is_idle and not earlier.is_idle:
        return bool(gaps(turn.lane, earlier.lane).min() < GIVING_WAY)
    if (ahead := lead(turn, earlier)) is None:
        return False
    if earlier.spot is not None or math.isnan(ahead):
        return True
    return (ahead if turn.is_idle else abs(ahead)) < (LEAST_HEADWAY if is_under_way else HEADWAY)


def spots_around(turn: Turn, stop: complex, others: list[Turn]) -> Array:
    """Places to wait at, the best first, for a body that could `stop` at some place."""
    centres = [stop, *(end for each in others for end in each.passage[[0, -1]])]
    spots = np.unique(np.round(4 * np.array(centres)[:, None]) / 4 + _GRID)
    spots = np.r_[stop, spots]
    pull = 0.0 if turn.is_idle else QUEUE_PULL
    costs = abs(spots - stop) + pull * abs(spots - turn.passage[0])
    return np.asarray(spots[np.argsort(costs, kind="stable")])
