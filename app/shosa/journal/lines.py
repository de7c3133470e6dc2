"""The lines of a recording, each one JSON object. `docs/recording.md` describes the format."""

import bisect
import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from shosa import commands
from shosa.errors import FileError
from shosa.formats.text import read_text
from shosa.formats.toml_file import MOST_BYTES
from shosa.journal.named_files import with_paths

FORMAT = 2
MOST_SECONDS = 100 * 3600.0  # on a recorded stage's clock
MOST_FRAMES = 64  # in one chunk

Time = Annotated[float, Meta(ge=0, le=MOST_SECONDS)]
Figure = Annotated[float, Meta(ge=-1e7, le=1e7)]
CameraKey = tuple[Time, Figure, Figure, Figure, Figure, Figure, Figure]
"""Time, the target's x, y and z, yaw, pitch and distance."""


class Outside(msgspec.Struct, frozen=True):
    """A file that a recording needs. On disk its path is from the recording's folder."""

    path: str
    sha256: str

    @classmethod
    def of(cls, path: Path) -> "Outside":
        """A TOML file's hash is of its text, so another encoding or line end is no change."""
        if path.suffix.lower() == ".toml":
            return cls(str(path), hashlib.sha256(read_text(path, MOST_BYTES).encode()).hexdigest())
        try:
            if not path.is_file():
                raise FileNotFoundError("there is no such file")
            with path.open("rb") as file:
                return cls(str(path), hashlib.file_digest(file, "sha256").hexdigest())
        except (OSError, ValueError) as error:
            raise FileError(f"{path}: cannot be read: {error}") from None

    def moved(self, change: Callable[[str], str]) -> "Outside":
        return Outside(change(self.path), self.sha256)


def seen_from(folder: Path, path: str) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return path


def found_from(folder: Path, path: str) -> str:
    return os.path.normpath(folder / path)


class _Line(msgspec.Struct, tag_field="line", omit_defaults=True):
    pass


class Header(_Line, tag="shosa recording"):
    format: int
    version: str  # of the program, for people to read
    seed: int
    scene: str | Outside


class Order(_Line, tag="command"):
    time: Time
    command: commands.Command
    files: tuple[Outside, ...] = ()  # that the command reads


class Chunk(_Line, tag="second"):
    """Up to a second of poses. Its first frame repeats the last of the chunk before."""

    times: Annotated[list[Time], Meta(min_length=1, max_length=MOST_FRAMES)]
    agents: list[str]
    steps: list[Time]  # the time at the end of each of the stage's steps
    camera: list[CameraKey]
    poses: bytes


class Trim(_Line, tag="trim"):
    """The part that is played. A later one replaces an earlier one."""

    start: Time
    end: Time | None = None


class End(_Line, tag="end"):
    """The recording was closed properly."""


Line = Header | Order | Chunk | Trim | End


def moved(line: Line, change: Callable[[str], str]) -> Line:
    """The same line, with each path in it changed."""
    if isinstance(line, Header) and isinstance(line.scene, Outside):
        return msgspec.structs.replace(line, scene=line.scene.moved(change))
    if isinstance(line, Order):
        files = tuple(file.moved(change) for file in line.files)
        return Order(line.time, with_paths(line.command, change), files)
    return line


@dataclass
class Tape:
    """A recording in memory, with absolute paths.

    The commands go back to the stage's beginning, since no internal state is stored. The chunks
    need cover only the part that is played.
    """

    header: Header
    orders: list[Order]
    chunks: list[Chunk]

    def between(self, start: float, end: float) -> list[Chunk]:
        return [each for each in self.chunks if each.times[-1] >= start and each.times[0] <= end]

    def playing(self, start: float, end: float) -> list[Chunk]:
        """Those `between`, but for any that only ends at `start`."""
        chunks = self.between(start, end)
        return [each for each in chunks if each.times[-1] > start] or chunks

    def chunk_at(self, time: float) -> Chunk:
        after = bisect.bisect_right(self.chunks, time, key=lambda chunk: chunk.times[0])
        return self.chunks[max(after - 1, 0)]
