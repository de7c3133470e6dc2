"""Numbers and times as spreadsheets write them: grouped, with decimal commas, or with a unit."""

import contextlib
import math
import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime

from shosa.errors import BadValueError

_NUMBER = re.compile(r"([+-]?[.,]?\d[\d.,]*)(e[+-]?\d+)?([^\d+-]*)", re.IGNORECASE)
_SPACER = re.compile(r"\s|(?<=\d)['’_](?=\d)")
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?:([.,])(?:\d{2,3}\1)*\d{3})")
_OTHER_MARK = {".": ",", ",": "."}


def split_number(cell: str) -> tuple[str, str, str] | None:
    """The digits with their sign and marks, the exponent, and any unit after them."""
    text = unicodedata.normalize("NFKC", cell.replace("º", "°")).replace("−", "-")
    text = _SPACER.sub("", text).lstrip("'")
    if text.startswith("(") and text.endswith(")"):  # the accountant's minus
        text = "-" + text[1:-1]
    found = _NUMBER.fullmatch(text)
    return (found[1], found[2] or "", found[3]) if found else None


def is_number(cell: str) -> bool:
    return split_number(cell) is not None or read_clock(cell) is not None


def _evident_mark(digits: str) -> str | None:
    """The decimal mark, if these digits show it. Neither 1234 nor 1,234 does."""
    marks = re.findall("[.,]", digits)
    if grouped := _GROUPED.fullmatch(digits):
        return _OTHER_MARK[grouped[1]] if len(marks) > 1 else None
    return marks[-1] if marks else None


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark of a column, if its cells agree on one."""
    numbers = [parts[0] for cell in set(cells) if (parts := split_number(cell))]
    marks = set(map(_evident_mark, numbers)) - {None}
    if not marks and any(digits.lstrip("+-0").isdigit() for digits in numbers):
        # A format that writes 980 without decimals would not pad 1.020 with a zero.
        padded = (_GROUPED.fullmatch(digits) for digits in numbers if digits.endswith("0"))
        marks = {_OTHER_MARK[grouped[1]] for grouped in padded if grouped}
    return marks.pop() if len(marks) == 1 else None


def read_digits(digits: str, mark: str | None) -> float:
    """`mark` is the column's decimal mark. With none, 1.234 is read as programs write it."""
    mark = _evident_mark(digits) or mark
    if mark is None and "," in digits:
        raise BadValueError(
            f"the comma in {digits!r} may mark thousands or decimals; save the log with decimal "
            "points and no thousands separators"
        )
    whole, _, fraction = digits.partition(mark := mark or ".")
    if _GROUPED.fullmatch(whole):
        whole = whole.replace(_OTHER_MARK[mark], "")
    try:
        return float(f"{whole}.{fraction}")
    except ValueError:
        return math.nan


def read_clock(cell: str) -> float | None:
    """The seconds in 1:02:03.5, 02:03.5, or an ISO date and time."""
    if clock := _CLOCK.fullmatch(cell):
        return (
            3600 * float(clock[1] or 0) + 60 * float(clock[2]) + float(clock[3].replace(",", "."))
        )
    if ":" in cell:
        with contextlib.suppress(ValueError):
            moment = datetime.fromisoformat(cell.replace("/", "-"))
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None
