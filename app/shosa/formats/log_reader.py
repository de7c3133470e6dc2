"""Reads another engine's log of a character and its goals, as a spreadsheet or a game saved it."""

import array
import csv
import io
import itertools
import math
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from shosa.errors import BadValueError, FileError, unknown
from shosa.formats.text import read_text
from shosa.motion.jit import Array

MOST_BYTES = 300_000_000
MOST_TITLE_ROWS = 200
MOST_SECONDS = 100 * 3600.0
MOST_METRES = 1e7
COLUMNS = ("time", "x", "z", "heading", "goal_x", "goal_z")
Z_UP_COLUMNS = ("time", "y", "x", "heading", "goal_y", "goal_x")  # ours, in the same order
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
SEPARATORS = (",", ";", "\t", "|", " ")
NO_GOAL = ("", "nan", "none", "null", "na", "n/a", "-")

_UNIT = re.compile(r"\s*[(\[]([^)\]]*)[)\]]\s*$")
_HEADING_UNITS = {"rad": 1.0, "radians": 1.0} | dict.fromkeys(
    ("deg", "degrees", "°"), math.pi / 180
)


@dataclass(frozen=True)
class LogFormat:
    degrees: bool = False
    z_up: bool = False  # the floor is x and y, and the heading goes from +x toward +y
    unit: str = "m"
    columns: Mapping[str, str] = field(default_factory=dict)  # the file's name for each of ours


def read_log(path: Path, form: LogFormat) -> Array:
    """(rows, 6) of COLUMNS, in seconds, metres and radians. A row with no goal has NaN for it."""
    if form.unit not in METRES:
        raise BadValueError(unknown("unit", form.unit, METRES))
    ours = Z_UP_COLUMNS if form.z_up else COLUMNS
    for name in form.columns.keys() - set(ours):
        raise BadValueError(unknown("column", name, sorted(ours)))
    text = read_text(path, MOST_BYTES)
    try:
        separator, line, places, units = _find_header(
            path, text, [form.columns.get(n, n) for n in ours]
        )
        lines, values = _read_rows(path, _rows(text, separator), line, places, ours, units)
    except csv.Error as error:
        raise FileError(f"{path}: this is not a table: {error}") from None
    if len(values) < 2:
        raise FileError(f"{path}: it has {len(values)} rows of figures, and a log needs at least 2")
    values *= (
        0.001 if units[0] == "ms" else 1.0,
        *(METRES.get(unit, METRES[form.unit]) for unit in units[1:3]),
        _HEADING_UNITS.get(units[3], _HEADING_UNITS["deg" if form.degrees else "rad"]),
        *(METRES.get(unit, METRES.get(units[1], METRES[form.unit])) for unit in units[4:]),
    )
    for faulty, cause in (
        (np.diff(values[:, 0], prepend=-np.inf) < 0, "time goes backward here"),
        (values[:, 0] - values[0, 0] > MOST_SECONDS, "this is over 100 hours after the first row"),
        ((np.abs(values[:, 1:]) > MOST_METRES).any(axis=1), f"a figure is over {MOST_METRES:g}"),
    ):
        if faulty.any():
            raise FileError(f"{path}, line {lines[faulty.argmax()]}: {cause}")
    return np.asarray(values[np.append(np.diff(values[:, 0]) > 0, True)])


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return ((reader.line_num, row) for row in reader)


def _plain(name: str) -> str:
    """`Goal X (m)`, `goalX` and `goal_x` are one name."""
    return re.sub(r"[\W_]", "", _UNIT.sub("", name)).casefold()


def _find_header(path: Path, text: str, names: list[str]) -> tuple[str, int, list[int], list[str]]:
    """The separator, the header's line, and the place and any stated unit of each column."""
    wanted = [_plain(name) for name in names]
    top = list(itertools.islice(io.StringIO(text), MOST_TITLE_ROWS))
    nearest: tuple[int, int, list[str]] = 0, 0, []
    for (line, row), separator in itertools.product(enumerate(top, 1), SEPARATORS):
        cells = next(_rows(row, separator), (0, []))[1]
        found = [_plain(cell) for cell in cells]
        if set(wanted) <= set(found):
            places = [found.index(name) for name in wanted]
            units = [_UNIT.search(cells[place]) for place in places]
            return separator, line, places, [u[1].strip().lower() if u else "" for u in units]
        nearest = max(nearest, (len(set(wanted) & set(found)), -line, cells))
    count, line, cells = nearest
    if not count:
        raise FileError(f"{path}: no line names the columns; begin it with {','.join(names)}")
    missing = [name for name in names if _plain(name) not in map(_plain, cells)]
    raise FileError(
        f"{path}, line {-line}: no column is named {', '.join(missing)}; it has "
        f"{', '.join(cells):.200}. Name them as in --column time=t, or give --z-up for x and y"
    )


def _read_rows(
    path: Path,
    rows: Iterator[tuple[int, list[str]]],
    header: int,
    places: list[int],
    names: tuple[str, ...],
    units: list[str],
) -> tuple["array.array[int]", Array]:
    """A row of units under the header fills in `units`."""
    lines, values, fault = array.array("q"), array.array("d"), None
    for line, cells in rows:
        if line <= header or not "".join(cells).strip():
            continue
        remark = cells[0].lstrip().startswith("#") and not _has_figures(cells)  # unlike #N/A
        if remark or (line == header + 1 and not any(map(math.isfinite, map(_number, cells)))):
            if not remark and len(cells) > max(places):
                units[:] = [
                    unit or _plain_unit(cells[at]) for unit, at in zip(units, places, strict=True)
                ]
            continue
        if fault:
            raise fault
        if len(cells) <= max(places):  # forgiven on the last line, of an engine that was killed
            fault = FileError(f"{path}, line {line}: the row has only {len(cells)} columns")
            continue
        for name, place in zip(names, places, strict=True):
            cell = cells[place].strip()
            value = _number(cell)
            if not (math.isfinite(value) or (name.startswith("goal") and cell.lower() in NO_GOAL)):
                raise FileError(f"{path}, line {line}, {name}: {cell!r:.40} is not a number")
            values.append(value)
        lines.append(line)
    return lines, np.array(values).reshape(-1, len(names))


def _has_figures(cells: list[str]) -> bool:
    return len(cells) > 2 and all(math.isfinite(_number(cell)) for cell in cells[1:3])


def _plain_unit(cell: str) -> str:
    return cell.strip(" ()[]").lower()


def _number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        cell = re.sub(r"[\s']", "", unicodedata.normalize("NFKC", cell)).replace("−", "-")
    grouping = "." if cell.rfind(",") > cell.rfind(".") else ","  # the later is the decimal mark
    try:
        return float(cell.replace(grouping, "").replace(",", "."))
    except ValueError:
        return math.nan
