"""The errors that bad input causes."""

import difflib
import re
from collections.abc import Iterable

_LONG_WORD = re.compile(
    r"(?<!\S)(\S{200})\S{100,}(\S{200})"
)  # as a damaged file may be quoted with


class ShosaError(Exception):
    """Base of every error that bad input causes. Its message is written for the user."""

    def __str__(self) -> str:
        return _LONG_WORD.sub(r"\1...\2", super().__str__())


class BadValueError(ShosaError, ValueError):
    """An argument is of the wrong kind, out of range, or names something unknown."""


class FileError(ShosaError, ValueError):
    """A file cannot be read or written. The message names the file, the place and the cause."""


class GraphicsError(ShosaError):
    """This machine cannot draw. The message says what to install."""


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that there is no such `kind` of thing, guess what was meant, and list what there is."""
    names = list(known)
    close = difflib.get_close_matches(str(name)[:80].lower(), names, n=1)
    guess = f" (did you mean {close[0]!r}?)" if close else ""
    return f"unknown {kind} {name!r:.80}{guess}; choose from: {', '.join(names) or '(none)'}"
