"""Parts the rows of a log that holds more than one agent."""

import re

import numpy as np

from shosa.errors import BadValueError, FileError, unknown
from shosa.formats.logs.table import Table, plain
from shosa.motion.jit import Array

AGENT_COLUMN = re.compile(r"(agent|actor|bot|character|entity|npc|pawn|player)(id|index|name|no)?")
MOST_COLUMNS = 64  # that are tried as the one with the agents' names
APART = 0.1  # m between rows, from which they may be of two agents
AT_ONCE = 0.25  # s, too short for one body to go that far and come back
SAMPLES, LOOKAHEAD = 2000, 256  # rows
INTERLEAVED = 0.02  # the share of rows that leap away and back, above which it is not one body


def split_agents(table: Table, rows: Array, column: str | None) -> dict[str, Array]:
    """The indices of each agent's rows. A log that names no agent has one, whose name is empty.

    The names are in `column`, or in one with a name such as `agent`. Failing that, if the rows
    cannot be one body's, they are in the column that parts them into paths that can.
    """
    names = [plain(cell) for cell in table.header]
    if column is not None:
        if plain(column) not in names:
            raise BadValueError(f"{table.path}: {unknown('column', column, table.header):.400}")
        return _groups(_labels(table, names.index(plain(column))))
    taken = {each.place for each in table.columns}
    others = [place for place in range(len(names)) if place not in taken][:MOST_COLUMNS]
    alone = {"": np.arange(len(rows))}
    for place in others:
        if AGENT_COLUMN.fullmatch(names[place]):
            groups = _groups(_labels(table, place))
            if len(groups) == 1:
                alone = groups
            elif not any(_is_interleaved(rows[own]) for own in groups.values()):
                return groups
    if _is_one_path(rows):
        return alone
    is_break = (np.diff(rows[:, 0]) <= 0) | (_steps(rows) > APART)
    for place in others:
        labels = _labels(table, place)
        changes = labels[1:] != labels[:-1]
        if not changes.any() or is_break[changes].mean() < 0.5:  # such as the clip that plays
            continue
        if len(set(labels)) <= min(len(rows) / 10, LOOKAHEAD):  # unlike a frame's number
            groups = _groups(labels)
            if all(_is_one_path(rows[own]) for own in groups.values()):
                return groups
    if _is_interleaved(rows):
        raise FileError(
            f"{table.path}: its rows leap back and forth, as if they were of more than one agent. "
            "Give each row its agent's name in a column named agent, or use --column agent=NAME"
        )
    return alone


def _labels(table: Table, place: int) -> Array:
    return np.array(
        ["".join(cells[place : place + 1]).strip() for _, cells in table.rows()], object
    )


def _groups(labels: Array) -> dict[str, Array]:
    groups: dict[str, list[int]] = {}
    for index, label in enumerate(labels):
        groups.setdefault(label, []).append(index)
    return {label: np.array(indices) for label, indices in groups.items()}


def _steps(rows: Array) -> Array:
    return np.asarray(np.hypot(*np.diff(rows[:, 1:3], axis=0).T))


def _is_one_path(rows: Array) -> bool:
    return bool((np.diff(rows[:, 0]) >= 0).all()) and not _is_interleaved(rows)


def _is_interleaved(rows: Array) -> bool:
    """Whether the place often leaps away from one row to the next, and is back at once."""
    if len(rows) < 3:
        return False
    times, places = rows[:, 0], rows[:, 1:3]
    intervals = np.diff(np.unique(times))
    soon = max(AT_ONCE, 1.5 * np.median(intervals)) if len(intervals) else AT_ONCE
    tried = np.unique(np.linspace(0, len(rows) - 3, SAMPLES).astype(int))
    later = np.minimum(tried[:, None] + np.arange(2, LOOKAHEAD + 2), len(rows) - 1)
    distances = np.linalg.norm(places[later] - places[tried, None], axis=-1)
    leaps = _steps(rows)[tried]
    is_back = (distances < leaps[:, None] / 4) & (np.abs(times[later] - times[tried, None]) <= soon)
    return bool((is_back.any(axis=1) & (leaps > APART)).mean() > INTERLEAVED)
