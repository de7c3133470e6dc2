"""The command line. Heavy packages are imported inside the commands, so `--help` is quick."""

import io
import sys

from shosa import signals
from shosa.errors import ShosaError


def main() -> None:
    _set_up_streams()
    with signals.listening():
        from shosa.cli.app import app

        try:
            app(prog_name="shosa")
        except ShosaError as error:
            sys.exit(f"shosa: {error}")


def _set_up_streams() -> None:
    """Write UTF-8 to files and pipes, where Windows would use a code page that lacks τ or ©.

    A terminal keeps its own encoding, and shows ? for a letter that it lacks.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
