"""Writes a recording: whole, or line by line as things happen."""

import contextlib
import functools
import os
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from shosa import commands
from shosa.atomic import replacing
from shosa.errors import FileError
from shosa.journal.lines import End, Line, Order, Tape, Trim, moved, seen_from

REWRITTEN = tuple(b'{"line":"%s"' % tag for tag in (b"shosa recording", b"trim", b"command"))
_SCENE_FOLDER = re.compile(r"""(:script\b[^<>]*?\sscene\s*=\s*["'])[^"<>]*[/\\]""")
_AUDIO = re.compile(r"""(<(?:\w+:)?audio\b[^<>]*?\sref\s*=\s*(["']))(?:(?!\2)[^<])*""")
AUDIO_FAILED = "it could not be read"
VOICE_FAILED = "a voice could not speak a line, so its timing was guessed"


def check_free(path: Path, *, overwrite: bool) -> None:
    """Refuse a place where a recording cannot go, or would replace something unasked."""
    with _explained(path):
        if not path.parent.is_dir():
            raise FileError(f"{path}: there is no folder {path.parent}")
        if path.exists() and not path.is_file():
            raise FileError(f"{path}: this is not a file")
        if not overwrite and path.exists() and path.stat().st_size:
            raise FileError(
                f"{path}: this file exists already. Choose another name, or replace it with "
                "--force on the command line or overwrite=True in Python."
            )


def write_tape(path: Path, tape: Tape, trim: Trim, *, overwrite: bool, closed: bool = True) -> None:
    """The file appears whole or not at all."""
    check_free(path, overwrite=overwrite)
    folder = path.resolve().parent
    with _explained(path), replacing(path) as file:
        lines: list[Line] = [tape.header, trim, *tape.orders, *tape.chunks, *[End()] * closed]
        for line in lines:
            file.write(_encode(line, folder))


def rewrite_commands(path: Path, tape: Tape, trim: Trim) -> None:
    """Give a file that was recorded earlier the tape's commands. It keeps its own poses."""
    folder = path.resolve().parent
    with _explained(path), replacing(path) as file, path.open("rb") as old:
        lines: list[Line] = [tape.header, trim, *tape.orders]
        file.writelines(_encode(line, folder) for line in lines)
        file.writelines(text for text in old if not text.startswith(REWRITTEN))


class Appender:
    """Hands each line to the system at once, so a kill loses none that was finished."""

    def __init__(self, path: Path) -> None:
        self.path, self._folder = path, path.resolve().parent
        with _explained(path):
            self._file = path.open("ab", buffering=0)

    def append(self, line: Line) -> None:
        """After a failure the file is closed, and still opens up to its last whole line."""
        with _explained(self.path):
            try:
                data = memoryview(_encode(line, self._folder))
                while data:
                    data = data[self._file.write(data) :]
            except (OSError, ValueError):
                self._file.close()
                raise

    def close(self) -> None:
        self.append(End())
        self.let_go()

    def let_go(self) -> None:
        """Close the file without marking it as complete."""
        with _explained(self.path), self._file:
            os.fsync(self._file.fileno())


def _encode(line: Line, folder: Path) -> bytes:
    if isinstance(line, Order):
        line = replace(line, command=_without_folders(line.command))
    line = moved(line, functools.partial(seen_from, folder))
    return msgspec.json.encode(line, enc_hook=str) + b"\n"  # for a name that is a numpy string


def _without_folders(command: commands.Command) -> commands.Command:
    """Take out the paths that a replay never opens."""
    if isinstance(command, commands.Deliver) and command.problem:
        return replace(command, problem=VOICE_FAILED)
    if isinstance(command, commands.Perform):
        bml = _AUDIO.sub(
            lambda found: found[1] + "\n" * found[0].count("\n", len(found[1])), command.bml
        )
        sounds = {k: AUDIO_FAILED if isinstance(v, str) else v for k, v in command.sounds.items()}
        return replace(command, bml=_SCENE_FOLDER.sub(r"\1", bml), sounds=sounds)
    return command


@contextlib.contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except FileError:
        raise
    except (OSError, ValueError) as error:
        raise FileError(f"{path}: cannot be written: {getattr(error, 'strerror', error)}") from None
