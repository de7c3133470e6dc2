"""Progress on the terminal, and files that appear whole or not at all."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from shosa.errors import FileError
from shosa.signals import INTERRUPTED

if TYPE_CHECKING:
    from PIL.Image import Image

PICTURE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}


@contextlib.contextmanager
def working(task: str) -> Iterator[None]:
    """Show a spinner, where there is a terminal to show it on."""
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(Text(f"{task} (a first run also compiles, for about 20 s)")):
        yield


@contextlib.contextmanager
def progress() -> Iterator[Callable[[str, float], None]]:
    """A bar, to be told the task and the share done. Ctrl-C within it ends the program."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress, SpinnerColumn

    console, columns = Console(stderr=True), (SpinnerColumn(), *Progress.get_default_columns())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    row = bar.add_task("Starting", total=1.0)

    def tell(task: str, share: float) -> None:
        if share < bar.tasks[0].completed:
            bar.reset(row)
        bar.update(row, description=escape(task), completed=share)

    try:
        with bar:
            yield tell
    except KeyboardInterrupt:
        typer.echo("shosa: cancelled; nothing was written", err=True)
        raise typer.Exit(INTERRUPTED) from None


def say(text: str) -> None:
    """On a terminal that lacks a letter such as ρ, too."""
    encoding = sys.stdout.encoding or "utf-8"
    typer.echo(text.encode(encoding, "replace").decode(encoding))


def check_picture_path(path: Path) -> None:
    """Refuse before the work is done."""
    if path.suffix.lower() not in PICTURE_FORMATS:
        raise FileError(f"{path}: a picture's name must end in {', '.join(PICTURE_FORMATS)}")
    if not path.parent.is_dir():
        raise FileError(f"{path}: there is no folder {path.parent}")


def save_picture(picture: "Image", path: Path) -> None:
    from shosa.atomic import replacing

    try:
        with replacing(path) as file:
            picture.save(file, PICTURE_FORMATS[path.suffix.lower()])
    except OSError as error:
        raise FileError(f"{path}: cannot be written: {error.strerror or error}") from None
