"""Finds a log's header among its title rows, and its rows among its remarks."""

import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from shosa.errors import FileError
from shosa.formats.logs.numbers import is_number
from shosa.formats.logs.units import Quantity

MOST_TITLE_ROWS = 200
SEPARATORS = (",", ";", "\t", "|", " ")

_BRACKETED = re.compile(r"[(\[{](?!\d+\W|[xyzXYZ]\W)([^()\[\]{}]*)[)\]}]\W*$")  # not pos[0]
_LAST_WORD = re.compile(r"(?:(?:[\s_]in)?[\s_/,.:-]+|(?<=[a-zXYZ])(?=[A-Z]))([^\W_]+|°)$")

Row = tuple[int, list[str]]  # its line, and its cells


class Column(NamedTuple):
    place: int
    unit: str  # as the file spells it, or empty


@dataclass(frozen=True)
class Table:
    path: Path
    text: str
    separator: str
    line: int  # of the header, or of the row of units under it
    header: list[str]
    columns: list[Column]  # those that were asked for

    def rows(self) -> Iterator[Row]:
        """A short last row, as from an engine that was killed, is left out."""
        last, fault = max(column.place for column in self.columns), None
        for line, cells in _split(self.text, self.separator):
            if line <= self.line or _is_remark(cells) or cells == self.header:
                continue
            if fault:
                raise fault
            if len(cells) <= last:
                fault = FileError(
                    f"{self.path}, line {line}: the row has only {len(cells)} columns"
                )
                continue
            if len(cells) > len(self.header) and self._is_shifted(cells, last):
                raise FileError(
                    f"{self.path}, line {line}: the row has {len(cells)} columns and the header "
                    f"{len(self.header)}. Name each column, and put in quotes any number that has "
                    f"{self.separator!r} in it"
                )
            yield line, cells

    def _is_shifted(self, cells: list[str], last: int) -> bool:
        """Whether a separator within a number, as in 1,234, may have moved the later cells."""
        is_spare = not "".join(self.header[last + 1 :]).strip()
        return is_number(cells[last + 1]) and (is_spare or any(cells[len(self.header) :]))


def plain(name: str) -> str:
    """`Goal X`, `goalX` and `goal_x` are one name."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name)).casefold()


def find_table(path: Path, text: str, wanted: Sequence[tuple[str, Quantity]]) -> Table:
    """`wanted` has the name of each column, and what it measures."""
    names = [name for name, _ in wanted]
    nearest: tuple[int, int, list[str], list[str]] = 0, 0, [], []
    top = itertools.islice(io.StringIO(text), MOST_TITLE_ROWS)
    for (line, row), separator in itertools.product(enumerate(top, 1), SEPARATORS):
        if not any(plain(name)[:1] in plain(row) for name in names):
            continue
        header = _header_cells(row, separator)
        found = [_columns_named(header, *each) for each in wanted]
        if all(found):
            for name in (name for name, each in zip(names, found, strict=True) if len(each) > 1):
                raise FileError(
                    f"{path}, line {line}: more than one column is named {name}. Rename the "
                    "others, or give each agent rows of its own, with its name in an agent column"
                )
            return _with_units_row(
                Table(path, text, separator, line, header, [f[0] for f in found])
            )
        missing = [name for name, each in zip(names, found, strict=True) if not each]
        nearest = max(nearest, (len(names) - len(missing), -line, header, missing))
    count, line, header, missing = nearest
    if not count:
        raise FileError(f"{path}: no line names the columns; begin it with {','.join(names)}")
    raise FileError(
        f"{path}, line {-line}: no column is named {', '.join(missing)}; it has "
        f"{', '.join(header):.200}. Name them as in --column time=t, or give --z-up for x and y"
    )


def _split(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return ((reader.line_num, row) for row in reader)


def _header_cells(row: str, separator: str) -> list[str]:
    if separator == " ":  # neither numpy's leading # nor the unit of `x (cm)` is a column
        row = re.sub(r" +(?=[(\[])", "", row.lstrip("#% "))
    return next(_split(row, separator), (0, []))[1]


def _columns_named(header: list[str], name: str, quantity: Quantity) -> list[Column]:
    """Those with just this name, or else those with a unit after it."""
    exact, with_unit, wanted = [], [], plain(name)
    for place, cell in enumerate(header):
        stem, unit = _split_unit(cell, quantity)
        if plain(cell) == wanted:
            exact.append(Column(place, unit))
        elif plain(stem) == wanted:
            with_unit.append(Column(place, unit))
    return exact or with_unit


def _split_unit(cell: str, quantity: Quantity) -> tuple[str, str]:
    """Part `x (cm)`, `x_cm`, `x in cm` or `timeMs` into a name and a unit."""
    cell = unicodedata.normalize("NFKC", cell[:200].replace("º", "°")).strip()
    found = _BRACKETED.search(cell)
    if found or ((found := _LAST_WORD.search(cell)) and quantity.is_unit(found[1])):
        return cell[: found.start()], found[1].strip()
    return (cell[:-1], "°") if cell.endswith("°") else (cell, "")


def _is_remark(cells: list[str]) -> bool:
    """An empty row or a comment, but not a row of figures that begins with #N/A."""
    if not "".join(cells).strip():
        return True
    is_comment = cells[0].lstrip().startswith(("#", "//"))
    return is_comment and not (len(cells) > 2 and all(map(is_number, cells[1:3])))


def _with_units_row(table: Table) -> Table:
    """Take in the first row under the header, if it has no number."""
    rows = (row for row in _split(table.text, table.separator) if row[0] > table.line)
    line, cells = next((row for row in rows if not _is_remark(row[1])), (0, []))
    if not cells or any(map(is_number, cells)) or cells == table.header:
        return table
    cells += [""] * len(table.header)
    columns = [Column(place, unit or cells[place].strip(" ()[]-")) for place, unit in table.columns]
    return replace(table, line=line, columns=columns)
