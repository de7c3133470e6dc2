"""Finds a log's pauses, lost rows, teleports and changes of goal."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import median_filter

from shosa.measures.rcc import ARRIVED, MOVING
from shosa.motion.jit import Array

GAP = 5.0  # times the usual interval between rows, past which rows are missing
SHORTEST_GAP = 0.25  # s
BRIDGED = 1.0  # s of missing rows, across which a moving body is still interpolated
SHORTEST_FREEZE = 2.0  # s
LEAP = 1.0  # m from one row to the next, below which nothing is taken for a teleport
TOO_FAST = 10.0  # times a body's usual top speed, or m/s of a goal
SUDDEN = 4.0  # times its move in the rows on either side, from which a goal has jumped


class Timeline(NamedTuple):
    """A log's rows without its pauses. The last three fields are of the steps between rows."""

    rows: Array  # time starts at 0
    paused: float  # s that were taken out
    is_new_goal: Array
    is_unseen: Array  # the log does not show how the body got from one row to the next
    is_untimed: Array  # rows were lost here, so its goal's length is not known


def timeline(rows: Array) -> Timeline:
    """`rows` are at least two of time, x, z, heading, goal_x and goal_z."""
    rows = rows[~_frozen(rows)]
    intervals, moves = np.diff(rows[:, 0]), _moves(rows[:, 1:3])
    is_new_goal = _new_goals(rows)
    usual = median_filter(intervals, 9, mode="mirror")
    speeds = moves / intervals
    top_speed = np.quantile(speeds[speeds > MOVING], 0.9) if (speeds > MOVING).any() else MOVING
    is_gap = intervals > np.maximum(GAP * usual, SHORTEST_GAP)
    went_on = moves > 2 * top_speed * usual + 0.01
    # Some engines write nothing while an agent waits at its goal. That time did pass.
    is_waiting = is_new_goal & (np.hypot(*(rows[:-1, 4:] - rows[:-1, 1:3]).T) < ARRIVED)
    is_lost = is_gap & went_on & (intervals > BRIDGED)
    is_cut = is_lost | (is_gap & ~went_on & ~is_waiting)
    is_teleport = (moves > LEAP) & (speeds > TOO_FAST * top_speed)
    cuts = np.append(0, np.cumsum(np.where(is_cut, intervals - usual, 0)))
    rows[:, 0] -= rows[0, 0] + cuts
    return Timeline(rows, float(cuts[-1]), is_new_goal, is_cut | is_teleport, is_lost)


def _moves(points: Array) -> Array:
    return np.asarray(np.hypot(*np.diff(points, axis=0).T))


def _new_goals(rows: Array) -> Array:
    """Which steps bring another goal, or none. A goal that creeps or jitters is the same goal."""
    has_goal = ~np.isnan(rows[:, 4:]).any(axis=1)
    moves = np.nan_to_num(_moves(rows[:, 4:]))
    beside = np.maximum(np.append(0, moves[:-1]), np.append(moves[1:], 0))
    is_jump = (moves > ARRIVED) & (moves > SUDDEN * beside)
    is_jump |= (moves > LEAP) & (moves > TOO_FAST * np.diff(rows[:, 0]))
    if np.count_nonzero(moves) <= 1.25 * is_jump.sum():  # goals hold still, so any move is a change
        is_jump = moves > 0
    return np.asarray(is_jump | (has_goal[1:] != has_goal[:-1]))


def _frozen(rows: Array) -> Array:
    """Rows that a paused game went on writing, with only the clock running.

    They are told from an agent that stands still by two signs: the body stops dead and goes on
    at its former speed, and it is still for longer than goals last.
    """
    is_frozen = np.zeros(len(rows), bool)
    times, moves = rows[:, 0], _moves(rows[:, 1:3])
    is_same = (rows[1:, 1:] == rows[:-1, 1:]).all(axis=1)
    edges = np.flatnonzero(np.diff(is_same, prepend=False, append=False)).reshape(-1, 2)
    starts = times[1:][_new_goals(rows)]
    if len(starts) < 3:
        return is_frozen
    shortest = max(SHORTEST_FREEZE, 1.5 * np.quantile(np.diff(starts), 0.9, method="lower"))
    for first, last in edges[times[edges[:, 1]] - times[edges[:, 0]] > shortest]:
        if first and last < len(moves):
            slower, faster = sorted((moves[first - 1], moves[last]))
            is_frozen[first + 1 : last + 1] = slower > faster / 2
    return is_frozen
