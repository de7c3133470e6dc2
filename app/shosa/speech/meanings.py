"""Reads `assets/talk.toml`, which says what conversational verb a word suggests."""

import functools
import re

from shosa.formats.toml_file import Table, read_toml
from shosa.paths import ASSETS

NUMBER = "count"  # the verb for digits
LONGEST_STEM = 4  # characters, of a Japanese entry

_EDGES = re.compile(r"^\W+|\W+$")


class Fillers(Table, frozen=True):
    plain: tuple[str, ...]
    glad: tuple[str, ...]
    glum: tuple[str, ...]
    cross: tuple[str, ...]


class TalkFile(Table, frozen=True):
    weak: str
    fillers: Fillers
    meanings: dict[str, str]  # a verb, and its words with spaces between
    emblems: dict[str, str]  # likewise, for a whole gesture
    things: dict[str, str]  # a kind of prop, and its other names


@functools.cache
def talk_file() -> TalkFile:
    return read_toml(ASSETS / "talk.toml", TalkFile).value


@functools.cache
def _verbs_by_word() -> dict[str, str]:
    """A weak word has the empty name."""
    file = talk_file()
    meant = {word: verb for verb, words in file.meanings.items() for word in words.split()}
    return dict.fromkeys(file.weak.split(), "") | meant


def bare(word: str) -> str:
    """In lower case, without the punctuation around it."""
    return _EDGES.sub("", word.lower().replace("’", "'"))


def is_weak(word: str) -> bool:
    """Whether a `bare` word takes no stress."""
    return not word or _verbs_by_word().get(word) == ""


def verb_for(word: str) -> str:
    """The verb that a `bare` word suggests, or "" for none."""
    verbs = _verbs_by_word()
    if word[:1] >= "\u3000":  # Japanese
        stems = (word[:length] for length in range(LONGEST_STEM, 0, -1))
        return next((verbs[stem] for stem in stems if stem in verbs), "")
    return NUMBER if word.isdigit() else verbs.get(word, "")
