"""The files that commands read, which a recording has to name."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from shosa.figures.characters import CHARACTERS
from shosa.stage.commands import AddAgent, Command, LoadClip, LoadVerb
from shosa.verbs.files import files_of_verb


def with_paths(command: Command, change: Callable[[str], str]) -> Command:
    """The same command, with each path in it changed."""
    match command:
        case LoadVerb() | LoadClip():
            return replace(command, path=change(command.path))
        case AddAgent(character=str(character)) if character not in CHARACTERS:
            return replace(command, character=change(character))
    return command


def files_read(command: Command) -> list[Path]:
    """With those that they refer to. The readers are imported only if they were used."""
    match command:
        case LoadVerb():
            return files_of_verb(Path(command.path))
        case LoadClip():
            from shosa.formats import clips

            return clips.files_of(Path(command.path))
        case AddAgent(character=str(character)) if character not in CHARACTERS:
            from shosa.formats import characters

            return characters.files_of(Path(character))
    return []
