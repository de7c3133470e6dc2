"""Matches a word against a vocabulary, in any letter case."""

from collections.abc import Collection
from typing import TypeVar

from shosa.errors import BadValueError, unknown

Word = TypeVar("Word")


def spelt(word: Word, known: Collection[str]) -> Word | str:
    """Return the known word that this one is, or else the word as it was given.

    An exact match comes first, so two of a user's names may differ in case alone.
    """
    if not isinstance(word, str) or word in known:
        return word
    folded = word.casefold()
    return next((each for each in known if each.casefold() == folded), word)


def choice(kind: str, word: object, known: Collection[str]) -> str:
    """Return the known word that this one is, or raise an error that lists them."""
    found = spelt(word, known)
    if not (isinstance(found, str) and found in known):
        raise BadValueError(unknown(kind, word, known))
    return str(found)
