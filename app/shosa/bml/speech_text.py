"""Gets the words and the sync marks out of a <speech> element, and out of its SSML."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from shosa.bml.xml_tree import Element
from shosa.speech import words

MARKS = {"sync": "id", "mark": "name"}  # BML's and SSML's, with the attribute that names each
UNSPOKEN = ("description", "desc", "meta", "metadata", "lexicon")
WORD_ENDS = ".,!?;:…)"


class SpeechText(NamedTuple):
    text: str
    marks: list[tuple[Element, int]]  # each as a <sync>, with its place in the text


def speech_text(speech: Element) -> SpeechText:
    """Read the <text>, or an SSML description where that has words or marks that it lacks."""
    has_text = any(child.name == "text" for child in speech.children)
    content = [
        each
        for each in speech.content
        if isinstance(each, str) or each.name in ("text", "sync") or not has_text
    ]
    plain = _joined(_pieces(content))
    for child in speech.children:
        if child.name == "description" and "ssml" in child.attributes.get("type", "").lower():
            ssml, own = _joined(_pieces(child.content)), {_name(mark) for mark, _ in plain.marks}
            more = [each for each in ssml.marks if _name(each[0]) not in own]
            if ssml.text == plain.text:
                return SpeechText(plain.text, sorted(plain.marks + more, key=lambda each: each[1]))
            if not plain.text or (more and own <= {_name(mark) for mark, _ in ssml.marks}):
                return ssml
    return plain


def audio_of(speech: Element) -> str:
    """The `ref` of the <audio> in the first description that is of a type of sound, if any."""
    for child in speech.children:
        if child.name == "description" and child.attributes.get("type", "").startswith("audio/"):
            for audio in (each for each in child.children if each.name.endswith("audio")):
                return audio.attributes.get("ref", "")
    return ""


def _name(mark: Element) -> str:
    return mark.attributes.get("id", "")


def _pieces(content: list[Element | str]) -> Iterator[Element | str | None]:
    """Yield text, marks, and None for each other tag."""
    for each in content:
        if isinstance(each, str):
            yield each
            continue
        yield None
        if (kind := each.name.rpartition(":")[2]) in MARKS:
            name = each.attributes.get(MARKS[kind]) or _name(each)
            yield Element("sync", each.line, each.attributes | {"id": name})
        if kind not in UNSPOKEN:
            yield from _pieces(each.content)
        yield None


def _joined(pieces: Iterator[Element | str | None]) -> SpeechText:
    """As in SSML, no word spans a tag."""
    text, at_tag = "", False
    marks: list[tuple[Element, int]] = []
    for piece in pieces:
        if piece is None:
            at_tag = True
        elif isinstance(piece, Element):
            marks.append((piece, len(text)))
        else:
            if at_tag and _would_join(text[-1:], piece[:1]):
                text += " "
            text += re.sub(r"\s+", " ", piece if text[-1:].strip() else piece.lstrip())
            at_tag = False
    return SpeechText(text.rstrip(), marks)


def _would_join(before: str, after: str) -> bool:
    """Japanese and Chinese, whose letters are two columns wide, have no spaces to keep."""
    spaced = len(before + after) == words.columns(before + after) == 2
    return spaced and (before.isalnum() or before in WORD_ENDS) and after.isalnum()
