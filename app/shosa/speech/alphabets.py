"""Decides from their letters which words a voice reads, which are Japanese, and which are left."""

import itertools
from collections.abc import Iterator, Sequence

import regex

VOICE, JAPANESE, NOBODY = "voice", "japanese", "nobody"

_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}ー]")
_HAN = regex.compile(r"\p{Han}")
_HANGUL = regex.compile(r"\p{Hangul}")
_NOT_LATIN = regex.compile(r"(?:[^\P{L}\p{Latin}\p{Common}]\p{M}*){2}")  # one may be a symbol: π


def readers(said: Sequence[str], language: str) -> list[str]:
    """For each word of a text. `language` is the voice's, as espeak names it."""
    text = "".join(said)
    kanji = "".join(_HAN.findall(text))
    if language.startswith("ja"):
        wide = VOICE
    elif _KANA.search(text):
        wide = JAPANESE
    elif language.startswith(("zh", "cmn", "yue")):
        wide = VOICE
    else:  # characters that Japanese does not have are Chinese
        wide = NOBODY if b"?" in kanji.encode("cp932", "replace") else JAPANESE
    own = [_reader(word, language, wide) for word in said]
    return [reader or _by_neighbours(own, index) for index, reader in enumerate(own)]


def runs(readers: Sequence[str]) -> Iterator[tuple[str, slice]]:
    """The words that go together to one reader."""
    last = 0
    for reader, run in itertools.groupby(readers):
        first, last = last, last + len([*run])
        yield reader, slice(first, last)


def _reader(word: str, language: str, wide: str) -> str:
    """Empty for figures and punctuation. `wide` is the reader of kana and kanji."""
    if _KANA.search(word) or _HAN.search(word):
        return wide
    if _HANGUL.search(word):
        return VOICE if language.startswith("ko") else NOBODY
    if language.startswith("en") and _NOT_LATIN.search(word):
        return NOBODY
    return VOICE if any(map(str.isalpha, word)) else ""


def _by_neighbours(own: Sequence[str], index: int) -> str:
    """A figure goes with the word after it, which may be its counter, or else the one before."""
    return next(filter(None, (*own[index:], *reversed(own[:index]))), VOICE)
