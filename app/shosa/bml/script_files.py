"""Finds a script, built in or in a file."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from shosa.bml.model import Script
from shosa.bml.xml_tree import MOST_CHARACTERS, ScriptError
from shosa.errors import BadValueError, FileError, unknown
from shosa.formats.text import read_text
from shosa.paths import ASSETS
from shosa.scenes.files import scene_names

FOLDER = ASSETS / "scripts"
SUFFIXES = (".bml", ".xml")
TOUR = "tour"


class ScriptFile(NamedTuple):
    path: Path
    text: str
    script: Script

    @property
    def scene(self) -> str | None:
        """The one that it asks for: a built-in, or a file beside it."""
        if not (scene := self.script.scene):
            return None
        return scene if scene.lower() in scene_names() else str(self.path.parent / scene)


def script_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.bml"))


def is_script(source: Path) -> bool:
    return source.suffix.lower() in SUFFIXES or _built_in(source)


def script_text(source: Path) -> tuple[Path, str]:
    if _built_in(source):
        source = FOLDER / f"{str(source).lower()}.bml"
    elif not source.suffix and len(source.parts) == 1 and not _exists(source):
        raise BadValueError(f"{unknown('script', str(source), script_names())}, or give a file")
    return source, read_text(source, 4 * MOST_CHARACTERS)


def load_script(source: Path) -> ScriptFile:
    from shosa.bml.reader import read_script

    path, text = script_text(source)
    with naming(path):
        return ScriptFile(path, text, read_script(text))


@contextlib.contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except ScriptError as error:
        raise FileError(f"{path}, {error}") from None


def _built_in(source: Path) -> bool:
    return str(source).lower() in script_names()


def _exists(path: Path) -> bool:
    with contextlib.suppress(OSError, ValueError):
        return path.exists()
    return False
