"""Reads another engine's log of its agents and their goals, as a spreadsheet or a game saved it."""

import array
import csv
import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from shosa.errors import BadValueError, FileError, unknown
from shosa.formats.logs import numbers
from shosa.formats.logs.agents import split_agents
from shosa.formats.logs.table import Table, find_table, plain
from shosa.formats.logs.units import ANGLE, LENGTH, TIME, Quantity
from shosa.formats.text import read_text
from shosa.motion.jit import Array

MOST_BYTES = 300_000_000
MOST_SECONDS = 100 * 3600.0
MOST_METRES = 1e7
LONGEST_FRAME = 3.0  # s between most rows, above which their unit cannot be the second
SAMPLE = 5000  # rows from which the decimal marks are learnt
COLUMNS = ("time", "x", "z", "heading", "goal_x", "goal_z")
Z_UP_COLUMNS = ("time", "y", "x", "heading", "goal_y", "goal_x")  # ours, in the same order
QUANTITIES = (TIME, LENGTH, LENGTH, ANGLE, LENGTH, LENGTH)
NO_GOAL = (
    "",
    "nan",
    "-nan",
    "-nan(ind)",
    "none",
    "null",
    "nil",
    "na",
    "n/a",
    "#n/a",
    "-",
    "–",
    "—",
)


@dataclass(frozen=True)
class LogFormat:
    degrees: bool = False
    z_up: bool = False  # the floor is x and y, and the heading goes from +x toward +y
    unit: str = "m"
    columns: Mapping[str, str] = field(default_factory=dict)  # the file's name for each of ours
    agent: str | None = None  # the only one to read


@dataclass(frozen=True)
class _Cells:
    """How to read the cells of one column."""

    name: str
    place: int
    quantity: Quantity
    size: float  # of its unit
    mark: str | None  # its decimal mark

    def read(self, cell: str) -> float:
        if self.mark != ",":
            try:
                if math.isfinite(value := float(cell) * self.size):
                    return value
            except ValueError:
                pass
        cell = cell.strip()
        if self.name.startswith("goal") and cell.lower() in NO_GOAL:
            return math.nan
        if self.quantity is TIME and (seconds := numbers.read_clock(cell)) is not None:
            value = seconds
        elif parts := numbers.split_number(cell):
            digits, exponent, unit = parts
            size = self.quantity.size(unit) if unit else self.size
            value = numbers.read_digits(digits, self.mark) * float(f"1{exponent}") * size
        else:
            value = math.nan
        if not math.isfinite(value):
            raise BadValueError(f"{cell!r:.40} is not a number")
        return value


def read_log(path: Path, form: LogFormat) -> dict[str, Array]:
    """Each agent's (rows, 6) of COLUMNS, in seconds, metres and radians, with time rising.

    A row with no goal has NaN for it. A log that names no agent has one, whose name is empty.
    """
    LENGTH.size(form.unit)
    ours = Z_UP_COLUMNS if form.z_up else COLUMNS
    theirs = {name.lower(): its for name, its in form.columns.items()}
    for name in theirs.keys() - {*ours, "agent"}:
        raise BadValueError(unknown("column", name, sorted([*ours, "agent"])))
    wanted = [(theirs.get(name, name), each) for name, each in zip(ours, QUANTITIES, strict=True)]
    try:
        table = find_table(path, read_text(path, MOST_BYTES), wanted)
        sample = [cells for _, cells in itertools.islice(table.rows(), SAMPLE)]
        lines, rows = _read_rows(table, _cell_readers(table, ours, form, sample))
        if len(rows) < 2:
            raise FileError(
                f"{path}: it has {len(rows)} rows of figures, and a log needs at least 2"
            )
        _refuse(
            path, lines, (np.abs(rows[:, 1:]) > MOST_METRES).any(axis=1), "a figure is over 1e7"
        )
        agents = split_agents(table, rows, theirs.get("agent"))
    except csv.Error as error:
        raise FileError(f"{path}: this is not a table: {error}") from None
    if not (form.z_up or "z" in theirs):
        _check_y_is_up(table, sample)
    if form.agent is not None and list(agents) != [""]:
        if form.agent not in agents:
            raise FileError(f"{path}: {unknown('agent', form.agent, agents):.400}")
        agents = {form.agent: agents[form.agent]}
    is_bare = not table.columns[0].unit and sample[0][table.columns[0].place].strip()[-1].isdigit()
    return {name: _in_time(path, lines[own], rows[own], is_bare) for name, own in agents.items()}


def _cell_readers(
    table: Table, names: tuple[str, ...], form: LogFormat, sample: list[list[str]]
) -> list[_Cells]:
    """A length with no unit has that of the other lengths, and likewise for the decimal mark."""
    units = [column.unit for column in table.columns]
    length = units[1] or units[2] or units[4] or units[5] or form.unit
    goal = units[4] or units[5] or length
    usual = "s", length, length, "deg" if form.degrees else "rad", goal, goal
    marks = [numbers.decimal_mark(row[column.place] for row in sample) for column in table.columns]
    evident = set(marks) - {None}
    common = evident.pop() if len(evident) == 1 else None
    readers = []
    for index, (column, quantity) in enumerate(zip(table.columns, QUANTITIES, strict=True)):
        try:
            size = quantity.size(column.unit or usual[index])
        except BadValueError as error:
            raise FileError(f"{table.path}, line {table.line}: {error}") from None
        readers.append(_Cells(names[index], column.place, quantity, size, marks[index] or common))
    return readers


def _read_rows(table: Table, readers: list[_Cells]) -> tuple[Array, Array]:
    """The line of each row, and its values."""
    lines, values = array.array("q"), array.array("d")
    for line, cells in table.rows():
        for reader in readers:
            try:
                values.append(reader.read(cells[reader.place]))
            except BadValueError as error:
                raise FileError(f"{table.path}, line {line}, {reader.name}: {error}") from None
        lines.append(line)
    return np.array(lines), np.array(values).reshape(-1, len(readers))


def _check_y_is_up(table: Table, sample: list[list[str]]) -> None:
    """A log with all three axes would otherwise be scored on its heights, if Z is up in it."""
    for place, name in enumerate(table.header):
        if plain(name.partition("(")[0].partition("[")[0]) == "goaly":
            y, z = (
                {tuple(row[at : at + 1]) for row in sample} for at in (place, table.columns[5][0])
            )
            if len(z) == 1 and len(y) > 2:
                raise FileError(
                    f"{table.path}: its goals differ in y and never in z, so Z seems to be up. "
                    "Give --z-up, or --column z=z if the floor is x and z"
                )


def _in_time(path: Path, lines: Array, rows: Array, is_bare: bool) -> Array:
    """One agent's rows, with only the last of each instant. `is_bare` if time has no unit."""
    times = rows[:, 0]
    _refuse(path, lines[1:], np.diff(times) < 0, "time goes backward here")
    is_last = np.append(np.diff(times) > 0, True)
    if (
        is_bare
        and is_last.sum() > 2
        and (step := np.median(np.diff(times[is_last]))) > LONGEST_FRAME
    ):
        raise FileError(
            f"{path}: its rows are {step:g} apart in time, which is a lot for seconds. "
            "Give the unit in the header, as in time (ms) or time (s)"
        )
    _refuse(
        path, lines, times - times[0] > MOST_SECONDS, "this is over 100 hours after the first row"
    )
    return np.asarray(rows[is_last])


def _refuse(path: Path, lines: Array, is_faulty: Array, cause: str) -> None:
    if is_faulty.any():
        raise FileError(f"{path}, line {lines[is_faulty.argmax()]}: {cause}")
