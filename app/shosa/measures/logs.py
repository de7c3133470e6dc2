"""Scores a log from any engine."""

import math
import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from shosa.errors import FileError
from shosa.formats.log_reader import LogFormat, read_log
from shosa.measures import rcc
from shosa.measures.controllers import AS_GIVEN
from shosa.measures.rcc import RATE
from shosa.measures.scores import Curve, Score, scored
from shosa.motion.jit import Array

NEW_TAU = 1.2  # times as long as the next shorter goal, at which another τ begins
SPREAD = 2.0  # times as long as its shortest goal, past which one τ is cut up
LEAST_GOALS = 3  # for a τ of its own; fewer join the nearest
WALKING = 0.3  # m/s
CRABWISE = math.radians(50)


def score_log(
    path: str | os.PathLike[str],
    *,
    degrees: bool = False,
    z_up: bool = False,
    unit: str = "m",
    columns: Mapping[str, str] | None = None,
) -> Curve:
    """One point for each τ in a CSV file of `time,x,z,heading,goal_x,goal_z`."""
    scores, _ = log_scores(Path(path), LogFormat(degrees, z_up, unit, columns or {}))
    return tuple(score.point for score in scores)


def log_scores(path: Path, form: LogFormat) -> tuple[list[Score], str]:
    """The scores, and a doubt about the log, if there is one."""
    rows = read_log(path, form)
    times, has_goal = rows[:, 0] - rows[0, 0], ~np.isnan(rows[:, 4:]).any(axis=1)
    goals = np.where(has_goal[:, None], rows[:, 4:], np.inf)
    is_new = np.append(True, (goals[1:] != goals[:-1]).any(axis=1))
    lasted = np.diff(np.append(times[is_new], times[-1]))

    frames = np.arange(math.floor(times[-1] * RATE + 1e-3) + 1) / RATE
    x, z, headings = (np.interp(frames, times, t) for t in (*rows[:, 1:3].T, np.unwrap(rows[:, 3])))
    places = np.column_stack([x, z])
    # Times that were rounded for the file must not put a change of goal a frame late.
    row = np.searchsorted(times, frames[:-1] + 0.1 / RATE, side="right") - 1
    if not has_goal[row].any():
        raise FileError(f"{path}: no goal in it lasts as long as a frame, which is 1/{RATE} s")
    # Where there is no goal, one is put under the body, where it does not count.
    in_force = np.where(has_goal[row, None], goals[row], places[:-1])
    # Engines write a row before or after its step, so between two rows either goal may have held.
    changes = np.flatnonzero(is_new)[1:]
    begun = np.searchsorted(times[changes - 1], frames[1:] - 0.1 / RATE)
    ended = np.searchsorted(times[changes], frames[:-1] + 0.1 / RATE, side="right")
    tallies = rcc.tally_path(places, headings, in_force, math.nan, begun == ended)
    firsts = row[np.append(True, (in_force[1:] != in_force[:-1]).any(axis=1))]
    tallies, errands = tallies[has_goal[firsts]], (np.cumsum(is_new) - 1)[firsts[has_goal[firsts]]]

    whole = errands < len(lasted) - 1  # the last was cut off by the end of the log
    taus = _taus(lasted[errands[whole]] if whole.any() else lasted[errands])
    nearest = np.abs(np.log(lasted[errands, None] / taus)).argmin(axis=1)
    if whole.any() and not whole[-1]:
        nearest[-1] = nearest[-2]
    roughness = rcc.roughness(places, headings)
    scores = [
        scored(tallies[nearest == index], tau, AS_GIVEN, 0, roughness)
        for index, tau in enumerate(taus.tolist())
        if (nearest == index).any()
    ]
    return scores, _doubt(places, headings)


def _taus(durations: Array) -> Array:
    """The usual length of each group of goals that last about as long."""
    ordered, groups = np.sort(durations), []
    for group in np.split(ordered, np.flatnonzero(ordered[1:] > NEW_TAU * ordered[:-1] + 0.05) + 1):
        octaves = np.floor(np.log(group / group[0]) / math.log(SPREAD))
        groups += np.split(group, np.flatnonzero(np.diff(octaves)) + 1)
    common = [group for group in groups if len(group) >= LEAST_GOALS] or [ordered]
    return np.array([float(f"{group.mean():.3g}") for group in common])


def _doubt(places: Array, headings: Array) -> str:
    moves = np.diff(places, axis=0)
    walking = np.hypot(*moves.T) * RATE > WALKING
    off = np.abs(np.angle(np.exp(1j * (np.arctan2(*moves.T) - headings[1:]))))[walking]
    if len(off) and np.median(off) > CRABWISE:
        return (
            f"Its heading is usually {math.degrees(np.median(off)):.0f}° off its direction of "
            "travel. Is it in degrees, or Z up? A heading of 0 faces +z, and turns toward +x."
        )
    if walking.any() and np.median(np.hypot(*moves[walking].T)) * RATE > 20:
        return "It usually moves at over 20 m/s. Are its lengths in another unit than metres?"
    return ""
