"""Progress on the terminal, and files that appear whole or not at all."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from shosa.errors import FileError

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


def check_picture_path(path: Path) -> None:
    """Refuse before the work is done."""
    if path.suffix.lower() not in PICTURE_FORMATS:
        raise FileError(f"{path}: a picture's name must end in {', '.join(PICTURE_FORMATS)}")
    if not path.parent.is_dir():
        raise FileError(f"{path}: there is no folder {path.parent}")


def save_picture(picture: "Image", path: Path) -> None:
    from shosa.cache import replacing

    try:
        with replacing(path) as file:
            picture.save(file, PICTURE_FORMATS[path.suffix.lower()])
    except OSError as error:
        raise FileError(f"{path}: cannot be written: {error.strerror or error}") from None
