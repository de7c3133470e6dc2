"""The files that commands read, which a recording has to name."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from shosa.commands import (
    AddAgent,
    BeginPerformance,
    Command,
    LoadClip,
    LoadVerb,
    OfferChoices,
    SetWalker,
)
from shosa.figures.characters import CHARACTERS
from shosa.locomotion.spec import clip_files
from shosa.verbs.files import files_of_verb

WITH_CLIPS = AddAgent, SetWalker, OfferChoices, BeginPerformance


def with_paths(command: Command, change: Callable[[str], str]) -> Command:
    """The same command, with each path in it changed."""
    if isinstance(command, LoadVerb | LoadClip):
        return replace(command, path=change(command.path))
    if isinstance(command, AddAgent) and command.character not in (None, *CHARACTERS):
        command = replace(command, character=change(str(command.character)))
    if isinstance(command, WITH_CLIPS):
        return replace(command, motions=tuple(map(change, command.motions)))
    return command


def files_read(command: Command) -> list[Path]:
    """With those that they refer to. The readers are imported only if they were used."""
    files, clips = [], []
    if isinstance(command, LoadVerb):
        files = files_of_verb(Path(command.path))
    elif isinstance(command, LoadClip):
        clips = [Path(command.path)]
    elif isinstance(command, WITH_CLIPS) and command.motions:
        clips = clip_files(command.motions)
    if isinstance(command, AddAgent) and command.character not in (None, *CHARACTERS):
        from shosa.formats import characters

        files = characters.files_of(Path(str(command.character)))
    if clips:
        from shosa.formats.clips import files_of

        files = [*files, *(file for clip in clips for file in files_of(clip))]
    return list(dict.fromkeys(files))
