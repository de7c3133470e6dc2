"""Reads a hand-written TOML file into typed values, with errors that give the line."""

import bisect
import functools
import math
import re
import tomllib
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from msgspec import inspect

from shosa.errors import FileError, unknown
from shosa.formats.text import read_text
from shosa.formats.toml_lines import Keys as Keys
from shosa.formats.toml_lines import line_of
from shosa.vocabulary import spelt

FORMAT = 1
MOST_BYTES = 1_000_000
MOST_NESTING = 16

Schema = TypeVar("Schema")

_AT = " - at `$"  # in msgspec's messages, between the cause and the place


def spelling(spell: Callable[[str], str]) -> msgspec.Meta:
    """Annotate a schema's text, so that it is passed through `spell` as it is read."""
    return msgspec.Meta(extra={"spell": spell})


OurWord = Annotated[str, spelling(str.lower)]
"""Text that must be one of our own words, which are all in lower case."""


class Table(msgspec.Struct, forbid_unknown_fields=True, frozen=True, kw_only=True):
    """Base of the tables in a schema. A misspelt key is an error, not a silent default."""


@dataclass(frozen=True)
class Source:
    """A file's text, kept so that a fault found later can still be given its line."""

    path: Path
    text: str

    def error(self, keys: Keys, cause: str) -> FileError:
        if not keys:
            return FileError(f"{self.path}: {cause}")
        place = "".join(f"[{k + 1}]" if isinstance(k, int) else f".{k}" for k in keys)[1:]
        return FileError(f"{self.path}, line {line_of(self.text, keys)}, {place}: {cause}")


@dataclass(frozen=True)
class Document(Generic[Schema]):
    value: Schema
    source: Source


def _lookalike(text: str, error: ValueError) -> str:
    """Name the letter at the error's place, if a word processor or a web page has put it there."""
    if place := re.search(r"line (\d+), column (\d+)", str(error)):
        letter = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1]
        if not letter.isascii():
            name = unicodedata.name(letter, repr(letter)).lower()
            return f"; there is a {name} there, which is only allowed within plain quotes"
    return ""


_type_info: Callable[[Any], inspect.Type] = functools.cache(inspect.type_info)
_parsed = functools.lru_cache(1)(tomllib.loads)  # for `top_keys`, and then for `read_toml`


def read_toml(path: Path, schema: type[Schema]) -> Document[Schema]:
    """Read a file of ours. `schema` is a `Table`; the file's `format` key is checked here."""
    source = Source(path, read_text(path, MOST_BYTES))
    try:
        raw = dict(_parsed(source.text))
    except ValueError as error:
        raise FileError(
            f"{path}: not valid TOML: {error}{_lookalike(source.text, error)}"
        ) from None
    except RecursionError:
        raise source.error((), f"nested more than {MOST_NESTING} deep") from None
    _check_format(source, raw.pop(spelt("format", raw), None))
    raw = _checked(source, raw, _type_info(schema), ())
    try:
        return Document(msgspec.convert(raw, schema), source)
    except msgspec.ValidationError as error:
        keys = _faulty_keys(raw, schema, str(error))
        raise source.error(keys, _plain(str(error).partition(_AT)[0])) from None


def top_keys(path: Path) -> set[str]:
    """What tells one kind of file from another. A faulty file has none: reading it says why."""
    try:
        return {key.lower() for key in _parsed(read_text(path, MOST_BYTES))}
    except (ValueError, RecursionError):
        return set()


def _check_format(source: Source, version: object) -> None:
    if version is None:
        raise source.error((), f"the file must begin with the line `format = {FORMAT}`")
    if type(version) is not int or version < 1:
        raise source.error(("format",), f"expected a whole number such as {FORMAT}")
    if version > FORMAT:
        cause = f"format {version} is from a later Shosa; this one reads format {FORMAT}"
        raise source.error(("format",), cause)


def _checked(source: Source, value: object, kind: Any, keys: Keys) -> Any:
    """Return the value with our own words in their usual letter case.

    Raise for NaN, infinity, and the faults for which msgspec would not say what is allowed.
    """
    if len(keys) > MOST_NESTING:
        raise source.error(keys[:2], f"nested more than {MOST_NESTING} deep")
    kinds = kind.types if isinstance(kind, inspect.UnionType) else (kind,)
    if isinstance(value, float) and not math.isfinite(value):
        raise source.error(keys, f"{value} is not allowed; give a finite number")
    if isinstance(value, str):
        for each in kinds:
            if isinstance(each, inspect.Metadata) and each.extra:
                return each.extra["spell"](value)
        words = [str(w) for k in kinds if isinstance(k, inspect.LiteralType) for w in k.values]
        if words and spelt(value, words) not in words:
            raise source.error(keys, unknown("word", value, words))
        return spelt(value, words)
    if isinstance(value, list):
        item_kind = next((k.item_type for k in kinds if hasattr(k, "item_type")), None)
        return [_checked(source, item, item_kind, (*keys, at)) for at, item in enumerate(value)]
    return _checked_table(source, value, kinds, keys) if isinstance(value, dict) else value


def _checked_table(
    source: Source, table: dict[str, Any], kinds: tuple[Any, ...], keys: Keys
) -> dict[str, Any]:
    struct = next((k for k in kinds if isinstance(k, inspect.StructType)), None)
    mapping = next((k for k in kinds if isinstance(k, inspect.DictType)), None)
    fields = {field.encode_name: field.type for field in struct.fields} if struct else {}
    checked = {}
    for given, item in table.items():
        place = (*keys, given)
        key = _checked(source, given, mapping.key_type, place) if mapping else spelt(given, fields)
        if struct and key not in fields:
            raise source.error(place, unknown("key", given, fields))
        if key in checked:
            raise source.error(place, f"{key!r:.80} is given twice")
        kind = mapping.value_type if mapping else fields.get(key)
        checked[key] = _checked(source, item, kind, place)
    return checked


def _faulty_keys(raw: dict[str, Any], schema: type, message: str) -> Keys:
    """Where msgspec's `message` points. It writes `[...]` for a name that the user chose."""

    def fails_with(table: dict[str, Any], entries: list[tuple[str, Any]], count: int) -> bool:
        table.clear()
        table.update(entries[:count])
        try:
            msgspec.convert(raw, schema)
        except msgspec.ValidationError as error:
            return str(error) == message
        return False

    keys: Keys = ()
    value: Any = raw
    for name, index in re.findall(r"\.([\w-]+)|\[(\d+|\.\.\.)\]", message.partition(_AT)[2]):
        if index == "...":  # the first name with which the same fault appears
            entries = list(value.items())
            fails = functools.partial(fails_with, value, entries)
            count = bisect.bisect_left(range(len(entries)), True, 1, key=fails)
            fails(count)  # and those after it stay out of the way
            keys += (entries[count - 1][0],)
        else:
            keys += (name or int(index),)
        value = value[keys[-1]]
    return keys


def _plain(cause: str) -> str:
    """msgspec's message in the words of TOML."""
    for ours, theirs in (
        ("", " | null"),
        ("the table lacks the key", "Object missing required field"),
        ("table", "object"),
        ("number", "float"),
        ("whole number", "int"),
        ("text", "str"),
        ("list", "array"),
        ("expected", "Expected"),
    ):
        cause = re.sub(rf"\b{re.escape(theirs)}\b", ours, cause)
    return cause
