"""Finds a character by what a user calls it."""

from pathlib import Path

from shosa import vocabulary
from shosa.figures.characters import CHARACTERS
from shosa.motion.character import Character

DEFAULT_CHARACTER = "hana"


def character_named(name: str) -> Character:
    """A built-in's name, or else a file's."""
    if isinstance(name, str) and Path(name).suffix:
        from shosa.formats.characters import load_character  # the readers are slow to import

        return load_character(Path(name))
    return CHARACTERS[vocabulary.choice("character", name, CHARACTERS)]
