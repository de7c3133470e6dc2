"""Decides whether a command may write to a path."""

import contextlib
import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from shosa.errors import FileError
from shosa.paths import cache_folder

Inputs = Iterable[str | Path | None]


class FileInTheWay(FileError):
    """A file would be replaced, and the user has not agreed to that."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path}: this file exists; choose another name, or use --force")
        self.path = path


def check_output(path: Path, inputs: Inputs, *, force: bool, maker: str | None = None) -> None:
    """Refuse to replace an input at all, or any other file without `force`.

    A file that `maker` wrote, and that has not changed since, needs no `force`.
    """
    try:
        if not path.exists():
            return
        if not path.is_file():
            raise FileError(f"{path}: this is not a file")
        for source in inputs:
            if source and os.path.exists(source) and path.samefile(source):  # noqa: PTH110
                raise FileError(f"{path}: this would replace the input {source}")
        if not (force or (maker and _receipt(path, maker).exists())):
            raise FileInTheWay(path)
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from None


def remember_output(path: Path, maker: str) -> None:
    """Let `maker` replace this file later. If the cache is lost, it needs `force` again."""
    with contextlib.suppress(OSError):
        receipt = _receipt(path, maker)
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.touch()


def _receipt(path: Path, maker: str) -> Path:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return cache_folder() / "written" / f"{maker}-{digest}"
