"""Scores a log from any engine."""

import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shosa.errors import FileError
from shosa.formats.logs.reader import LogFormat, read_log
from shosa.measures import rcc
from shosa.measures.controllers import AS_GIVEN
from shosa.measures.log_timeline import Timeline, timeline
from shosa.measures.rcc import RATE
from shosa.measures.scores import Curve, Score, scored
from shosa.motion.jit import Array

NEW_TAU = 1.2  # times as long as the next shorter goal, at which another τ begins
SPREAD = 2.0  # times as long as its shortest goal, past which one τ is cut up
LEAST_GOALS = 3  # for a τ of its own; fewer join the nearest
WALKING = 0.3  # m/s
CRABWISE = math.radians(50)
MOST_AGENTS = 40


class ScoredLog(NamedTuple):
    """One agent's part of a log."""

    name: str  # the file's, and the agent's if there are several
    scores: list[Score]
    note: str  # what was left out, or looks wrong

    @property
    def curve(self) -> Curve:
        return tuple(score.point for score in self.scores)


def score_log(
    path: str | os.PathLike[str],
    *,
    degrees: bool = False,
    z_up: bool = False,
    unit: str = "m",
    columns: Mapping[str, str] | None = None,
    agent: str | None = None,
) -> Curve:
    """One point for each τ in a CSV file of `time,x,z,heading,goal_x,goal_z`.

    If the log holds several agents, `agent` names the one to score.
    """
    agents = read_log(Path(path), LogFormat(degrees, z_up, unit, columns or {}, agent))
    if len(agents) > 1:
        raise FileError(
            f"{path}: it holds {len(agents)} agents ({', '.join(agents):.200}); "
            "choose one with agent=NAME"
        )
    return _score_agents(Path(path), agents)[0].curve


def score_agents(path: Path, form: LogFormat) -> list[ScoredLog]:
    """Score each agent of a log. One that never has a goal gets a note and no scores."""
    agents = read_log(path, form)
    if len(agents) > MOST_AGENTS:
        raise FileError(
            f"{path}: it holds {len(agents)} agents ({', '.join(agents):.60}...), and at most "
            f"{MOST_AGENTS} are compared; choose one with --agent NAME"
        )
    return _score_agents(path, agents)


def _score_agents(path: Path, agents: dict[str, Array]) -> list[ScoredLog]:
    logs = [
        _score(f"{path.stem}: {agent}" if len(agents) > 1 else path.stem, rows)
        for agent, rows in agents.items()
    ]
    if not any(log.scores for log in logs):
        raise FileError(f"{path}: no goal in it lasts as long as a frame, which is 1/{RATE} s")
    return logs


def _score(name: str, rows: Array) -> ScoredLog:
    if len(rows) < 2:
        return ScoredLog(name, [], "It has only one row.")
    line = timeline(rows)
    notes = [f"{line.paused:.1f} s of pauses and missing rows are left out."] * (line.paused > 0)
    in_degrees = line.rows * (1, 1, 1, math.pi / 180, 1, 1)
    if np.ptp(rows[:, 3]) > 90 and _off_course(line.rows) > CRABWISE > 2 * _off_course(in_degrees):
        line = line._replace(rows=in_degrees)
        notes.append("Its heading follows its travel only in degrees, and is read so.")
    scores = _scores(line)
    notes.append(_doubt(line.rows) if scores else "It has no goal to be scored on.")
    return ScoredLog(name, scores, " ".join(notes).strip())


def _scores(line: Timeline) -> list[Score]:
    rows, times = line.rows, line.rows[:, 0]
    frames = np.arange(math.floor(times[-1] * RATE + 1e-3) + 1) / RATE
    x, z, headings = (np.interp(frames, times, t) for t in (*rows[:, 1:3].T, np.unwrap(rows[:, 3])))
    places = np.column_stack([x, z])
    # Times that were rounded for the file must not put a change of goal a frame late.
    row = np.searchsorted(times, frames[:-1] + 0.1 / RATE, side="right") - 1
    has_goal = ~np.isnan(rows[row, 4:]).any(axis=1)
    is_seen = ~_touches(frames, times, line.is_unseen)
    # Engines write a row before or after its step, so between two rows either goal may have held.
    known = has_goal & is_seen & ~_touches(frames, times, line.is_new_goal)
    if not known.any():
        return []
    goal_of_row = np.append(0, np.cumsum(line.is_new_goal))
    is_new = np.diff(goal_of_row[row], prepend=-1) > 0
    tallies = rcc.tally_path(
        places, headings, np.nan_to_num(rows[row, 4:]), math.nan, known, is_new
    )
    tallies, goals = tallies[has_goal[is_new]], goal_of_row[row][is_new & has_goal]

    lasted = np.diff([0, *times[1:][line.is_new_goal], times[-1]])[goals]
    untimed = [*goal_of_row[:-1][line.is_untimed], *goal_of_row[1:][line.is_untimed]]
    is_whole = ~np.isin(goals, [*untimed, goal_of_row[-1]])  # the end of the log cuts the last off
    if is_whole.any():  # the others are taken to be as long as the whole one before them
        whole = np.flatnonzero(is_whole)
        before = np.searchsorted(whole, np.arange(len(goals)), side="right") - 1
        lasted = lasted[whole[np.maximum(before, 0)]]
    taus = _taus(lasted[is_whole] if is_whole.any() else lasted)
    nearest = np.abs(np.log(lasted[:, None] / taus)).argmin(axis=1)
    places[np.append(~is_seen, False) | np.append(False, ~is_seen)] = math.nan
    roughness = rcc.roughness(places, headings)
    return [
        scored(tallies[nearest == index], tau, AS_GIVEN, 0, roughness)
        for index, tau in enumerate(taus.tolist())
        if (nearest == index).any()
    ]


def _touches(frames: Array, times: Array, is_marked: Array) -> Array:
    """Which intervals between frames overlap a marked step between rows."""
    begun = np.searchsorted(times[:-1][is_marked], frames[1:] - 0.1 / RATE)
    ended = np.searchsorted(times[1:][is_marked], frames[:-1] + 0.1 / RATE, side="right")
    return np.asarray(begun != ended)


def _taus(durations: Array) -> Array:
    """The usual length of each group of goals that last about as long."""
    ordered, groups = np.sort(durations), []
    for group in np.split(ordered, np.flatnonzero(ordered[1:] > NEW_TAU * ordered[:-1] + 0.05) + 1):
        octaves = np.floor(np.log(group / group[0]) / math.log(SPREAD))
        groups += np.split(group, np.flatnonzero(np.diff(octaves)) + 1)
    common = [group for group in groups if len(group) >= LEAST_GOALS] or [ordered]
    return np.array([float(f"{group.mean():.3g}") for group in common])


def _velocities(rows: Array) -> Array:
    return np.asarray(np.diff(rows[:, 1:3], axis=0) / np.diff(rows[:, :1], axis=0))


def _off_course(rows: Array) -> float:
    """The usual angle between the heading and the direction of travel, while walking."""
    velocities = _velocities(rows)
    off = np.abs(np.angle(np.exp(1j * (np.arctan2(*velocities.T) - rows[1:, 3]))))
    off = off[np.hypot(*velocities.T) > WALKING]
    return float(np.median(off)) if len(off) else 0.0


def _doubt(rows: Array) -> str:
    if (off := _off_course(rows)) > CRABWISE:
        return (
            f"Its heading is usually {math.degrees(off):.0f}° off its direction of "
            "travel. Is it in degrees, or Z up? A heading of 0 faces +z, and turns toward +x."
        )
    speeds = np.hypot(*_velocities(rows).T)
    if (speeds > WALKING).any() and np.median(speeds[speeds > WALKING]) > 20:
        return "It usually moves at over 20 m/s. Are its lengths in another unit than metres?"
    return ""
