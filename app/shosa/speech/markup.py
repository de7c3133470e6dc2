"""Turns text as a language model writes it into words to say, and cues to act on."""

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex
from markdown_it import MarkdownIt
from markdown_it.token import Token

from shosa.formats.toml_file import Table, read_toml
from shosa.paths import ASSETS
from shosa.speech import words

LONGEST_WAIT = 200  # characters with no stop, after which a stream is cut at a space
LONGEST_DIRECTION = 60  # characters

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_MARKDOWN.disable(["code", "reference"])  # indented prose, and "[happy]: ...", are to be said
_CUE = regex.compile(
    "\ue000([^\ue000\ue001]*)\ue001"
)  # how a cue is kept while the rest is cleaned
_THOUGHT = regex.compile(r"<(think|thinking)>.*?(?:</\1>|\Z)", regex.DOTALL)
_ASIDE = regex.compile(r"\(([a-z ]{3,60})\)")
_TAG = regex.compile(r"\[([^\[\]\n]{1,60})\]")
_EMOJI = regex.compile(
    r"(?![©®™])[\p{Extended_Pictographic}\p{Regional_Indicator}]"
    r"(?:\p{Emoji_Modifier}|[\ufe0f\U000e0020-\U000e007f]|\u200d\p{Extended_Pictographic})*"
)
_ADDRESS = regex.compile(r"\b(?:https?://(?:www\.)?|www\.)([\w.-]*\w)(?:[!-~]*[\w/=])?")
_LEFT_OVER = regex.compile(r"\*{2,}|~~|`+|</?(?:b|i|u|p|em|strong|sub|sup) ?/?>|[\ufe0f\u20e3]")
_OPEN = regex.compile(  # markup that is whole, or that runs on to the end of the text
    r"(?s:(```|~~~).*?(?:\1[^\n]*\n|\Z))|`[^`\n]*(?:`|\Z)|\[[^\]\n]*(?:\]\([^)\n]*(?:\)|\Z)|\]|\Z)"
    r"|(?<!\w)(\*{1,3}|_{1,2})(?=[^\s*_])[^\n]*?(?:(?<=\S)\2|\Z)|(?m:(?:^\|[^\n]*(?:\n|\Z))+)"
)


class Cue(NamedTuple):
    place: int  # in the cleaned text
    name: str  # of an emotion or a gesture, if the stage has one so named


class Cleaned(NamedTuple):
    text: str  # which may be empty
    cues: tuple[Cue, ...]


class CueFile(Table, frozen=True):
    cues: dict[str, str]  # an emotion or a gesture, and its words and emoji with spaces between


@functools.cache
def _names() -> dict[str, str]:
    cues = read_toml(ASSETS / "cues.toml", CueFile).value.cues
    return {sign: name for name, signs in cues.items() for sign in signs.split()}


def clean(text: str, *, goes_on: bool = False) -> Cleaned:
    """Plain prose comes back as it was. A line with no stop gets one, if the text goes on."""
    text = regex.sub(r"(?<=\d)\*(?=\d)", r"\\*", regex.sub("[\ue000\ue001]", "", text))
    text = regex.sub(r"<br ?/?>", "\n", _THOUGHT.sub("", text))
    lines = "".join(_blocks(_MARKDOWN.parse(text))).splitlines()
    cleaned, cues = "", []
    for line in map(_without_signs, lines):
        pieces = _CUE.split(line)
        if (first := "".join(pieces[::2]).strip()[:1]) and cleaned:
            cleaned = _stopped(cleaned.rstrip(), first)
        for index, piece in enumerate(pieces):
            if index % 2:
                cues.append(Cue(len(cleaned), piece))
            elif not cleaned or cleaned[-1].isspace():
                is_stop = regex.match(r" *[,.;:!?](?!\w)", piece)
                cleaned = (cleaned.rstrip() if is_stop else cleaned) + piece.lstrip(" ")
            else:
                cleaned += piece
    cleaned = cleaned.rstrip()
    if cleaned and goes_on and text.endswith("\n"):
        cleaned = _stopped(cleaned, "A").rstrip()
    return Cleaned(cleaned, tuple(Cue(min(at, len(cleaned)), name) for at, name in cues if name))


def settled(text: str) -> int:
    """How many characters of a text that is still growing can be cleaned and said now."""
    shut = _THOUGHT.sub(lambda found: "x" * len(found[0]), text)
    shut = _OPEN.sub(lambda found: "x" * (len(found[0]) - 1) + _last(found), shut)
    cuts = [found.end() for found in regex.finditer("\n", shut)]
    for first, last in words.spans(shut):
        word, after = shut[first:last], shut[last : last + 1]
        is_over = after.isspace() or words.columns(word[-1]) > 1
        if is_over and words.pause_after(word) and not regex.fullmatch(r"\d\d?\.", word):
            cuts.append(last + len(after) * after.isspace())
    cut = max(cuts, default=0)
    return max(cut, shut.rfind(" ") + 1) if len(text) - cut > LONGEST_WAIT else cut


def _last(markup: "regex.Match[str]") -> str:
    """A block that is whole ends its line, which is known once something follows it."""
    return "\n" if markup[0].endswith("\n") and markup.end() < len(markup.string) else "x"


def _blocks(tokens: Sequence[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type == "inline":
            yield from _inline(token.children or [])
        elif token.type == "list_item_open" and token.info:
            yield f"{token.info}. "
        elif token.type in ("paragraph_close", "heading_close", "th_close", "td_close"):
            yield "\n"


def _inline(tokens: Sequence[Token]) -> Iterator[str]:
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "text" and before and before.type == "em_open":
            yield _direction(token.content) or token.content
        elif token.type == "text":
            yield token.content
        elif token.type == "code_inline":  # a name is said, and anything longer is not
            is_name = regex.fullmatch(r"[\w .-]{1,40}(\(\))?", token.content)
            yield token.content.replace("_", " ").removesuffix("()") if is_name else "\ue000\ue001"
        elif token.type in ("softbreak", "hardbreak"):
            yield "\n"


def _direction(text: str) -> str:
    """The cue for a stage direction such as "nods slowly"; or "" if these are words to stress."""
    first = next(iter(text.lower().split()), "")
    is_direction = first.endswith("s") and first in _names() and len(text) < LONGEST_DIRECTION
    return f"\ue000{_names()[first]}\ue001" if is_direction else ""


def _aside(text: str) -> str:
    """In round brackets, only one word or one with its adverb is taken for a direction."""
    return _direction(text) if regex.fullmatch(r"\w+( \w+ly)?", text) else ""


def _tag(found: "regex.Match[str]") -> str:
    """One word in brackets is a cue or a footnote's mark, and several are words to say."""
    name = found[1].strip().lower()
    if len(name) == 1 and name.isalpha():  # a choice, as in "[A] or [B]"
        return found[1]
    if _EMOJI.search(name) or _CUE.search(name):  # cues cannot nest
        return found[1]
    if " " not in name:
        return f"\ue000{_names().get(name, name)}\ue001"
    return _direction(name) or found[1]


def _without_signs(line: str) -> str:
    line = _ASIDE.sub(lambda found: _aside(found[1]) or found[0], line)
    line = _TAG.sub(_tag, _ADDRESS.sub(r"\1", line))
    line = _EMOJI.sub(lambda found: f"\ue000{_names().get(found[0][0], '')}\ue001", line)
    line = regex.sub(r"(?<=\w)(\.\.\.|…)(?=\w)", r"\1 ", _LEFT_OVER.sub("", line))
    return regex.sub(r"(?<=\p{Latin})((?:\ue000[^\ue001]*\ue001)+)(?=\p{Latin})", r" \1", line)


def _stopped(text: str, following: str) -> str:
    """`text`, ready for a line that begins with the `following` letter."""
    is_wide = words.columns(text[-1]) > 1
    if not words.pause_after(text.split()[-1]):
        text += "。" if is_wide else "," if following.islower() else "."
    return text + " " * (not is_wide)
