"""Messages that stay until they are dismissed."""

from pathlib import Path
from typing import NamedTuple

PROBLEM = "That did not work"


class Notice(NamedTuple):
    title: str
    text: str
    recording: Path | None = None  # that it offers to replay or export


def saved(path: Path) -> Notice:
    return Notice("The recording is saved", str(path), path)
