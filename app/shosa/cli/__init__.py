"""The command line. Heavy packages are imported inside the commands, so `--help` is quick."""

import sys

from shosa import signals
from shosa.errors import ShosaError


def main() -> None:
    with signals.listening():
        from shosa.cli.app import app

        try:
            app(prog_name="shosa")
        except ShosaError as error:
            sys.exit(f"shosa: {error}")
