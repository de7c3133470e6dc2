"""Rewrites a script without its words, comments and names, so that it still moves the same."""

import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from xml.sax.saxutils import escape, quoteattr

from shosa.bml.model import BLOCK, KINDS, NUMBER, Block, Script
from shosa.bml.reader import behaviour_id, block_id, read_script
from shosa.bml.speech_text import speech_text
from shosa.bml.xml_tree import Element, read_xml

RESERVED = {BLOCK, *(point for kind in KINDS.values() for point in kind.points)}
PART_ATTRIBUTES = {"stance": ("type",), "lexeme": ("lexeme", "amount")}
_NAME = re.compile(rf"(.+?)((?:-{NUMBER})*)")  # "tm-1" may be a name, or "tm" less 1 s
_PLAIN_NUMBER = re.compile(rf"[-+]?{NUMBER}")


def stem(name: str) -> str:
    return found[1] if (found := _NAME.fullmatch(name)) else name


def names_in(block: Block) -> set[str]:
    """The stems of the ids that a block declares or refers to."""
    declared = (name for each in block.behaviours for name in (each.id, *each.marks))
    refs = (ref for each in block.constraints for ref in each[:2])
    used = (name for ref in refs for name in (ref.block, ref.behaviour, ref.point))
    return set(map(stem, (block.id, *declared, *used)))


@dataclass(frozen=True)
class StandIn:
    """What is written in place of a speech's words."""

    text: str
    places: Mapping[int, int]  # where each sync mark of the words is in `text`


@dataclass
class Redactor:
    """Rewrites any number of scripts, which may refer to each other's blocks."""

    stand_ins: Mapping[str, StandIn]  # by the words
    kept_names: Container[str]
    renamed: dict[str, str] = field(default_factory=dict)

    def redact(self, text: str, unplayed: Container[str], topics: Mapping[str, str]) -> str:
        """Of the `unplayed` blocks only what makes them wait is left. `topics` are renamed."""
        script, elements, numbers = read_script(text), read_xml(text), count(1)
        blocks = {block.id: block for block in script.every_block}

        def block(element: Element) -> Element:
            name = block_id(element, next(numbers))
            if name in blocks and name not in unplayed:
                return self._block(element, name)
            return self._stub(element, name, blocks.get(name))

        kept: list[Element | str] = []
        for each in elements[0].children if elements[0].name == "shosa:script" else elements:
            if each.name == "shosa:answer":
                given = each.attributes
                heading = {"to": topics[given["to"]]} if given["to"] in topics else given
                kept.append(Element(each.name, each.line, heading, [*map(block, each.children)]))
            elif each.name != "shosa:place":
                kept.append(block(each))
            elif each.attributes["id"].casefold() in _words_of(script, unplayed):
                kept.append(Element(each.name, each.line, _only(each, "id", "at")))
        return _as_xml(Element("shosa:script", 1, {}, kept))

    def _name(self, name: str) -> str:
        if (own := stem(name)) in RESERVED or own in self.kept_names:
            return name
        if own not in self.renamed:
            fresh = (f"withheld{number}" for number in count(len(self.renamed) + 1))
            taken = self.renamed.values()
            self.renamed[own] = next(
                n for n in fresh if n not in self.kept_names and n not in taken
            )
        return self.renamed[own] + name.removeprefix(own)

    def _reference(self, text: str) -> str:
        if _PLAIN_NUMBER.fullmatch(text):
            return text
        path, *offset = re.split(r"(?=[\s+])", text, maxsplit=1)
        path, minus = path.removesuffix("-"), "-" * path.endswith("-")
        return ":".join(map(self._name, path.split(":"))) + minus + "".join(offset)

    def _block(self, element: Element, name: str) -> Element:
        own = _only(element, "characterId", "composition", ours=True) | {"id": self._name(name)}
        return Element(BLOCK, element.line, own, self._contents(element, count(1)))

    def _contents(self, parent: Element, numbers: Iterator[int]) -> list[Element | str]:
        contents: list[Element | str] = []
        for each in parent.children:
            if each.name == "required":
                contents.append(Element(each.name, each.line, {}, self._contents(each, numbers)))
            elif each.name == "constraint":
                contents.append(self._constraint(each))
            else:
                contents.append(self._behaviour(each, behaviour_id(each, next(numbers))))
        return contents

    def _constraint(self, element: Element, depth: int = 0) -> Element:
        own = {key: self._reference(ref) for key, ref in _only(element, "ref").items() if depth}
        if depth == 2:
            return Element("sync", element.line, own)
        inner = (self._constraint(each, depth + 1) for each in element.children)
        return Element(element.name, element.line, own, [*inner])

    def _behaviour(self, element: Element, name: str) -> Element:
        own = {"id": self._name(name)}
        if (kind := KINDS.get(element.name)) is None:
            return Element("unsupported", element.line, own)
        own |= _only(element, "characterId", *kind.attributes, ours=True)
        own |= {key: self._reference(ref) for key, ref in _only(element, *kind.points).items()}
        if element.name == "speech":
            return Element(element.name, element.line, own, [self._text(element)])
        parts = [
            Element(each.name, each.line, _only(each, *PART_ATTRIBUTES[each.name]))
            for each in element.children
            if each.name in PART_ATTRIBUTES
        ]
        return Element(element.name, element.line, own, [*parts])

    def _text(self, speech: Element) -> Element:
        text, marks = speech_text(speech)
        if stand_in := self.stand_ins.get(text):
            text, marks = stand_in.text, [(mark, stand_in.places[at]) for mark, at in marks]
        content: list[Element | str] = []
        done = 0
        for mark, place in marks:
            own = {key: self._reference(ref) for key, ref in _only(mark, "ref").items()}
            own["id"] = self._name(mark.attributes["id"])
            content += [text[done:place], Element("sync", speech.line, own)]
            done = place
        return Element("text", speech.line, {}, [*content, text[done:]])

    def _stub(self, element: Element, name: str, block: Block | None) -> Element:
        """A block that names the same agents and voices, and so waits as long."""
        content: list[Element | str] = []
        for each in block.behaviours if block else ():
            own, words = {"characterId": each.agent}, each.text
            if block and words:
                words = self.stand_ins[words].text if words in self.stand_ins else words
                own |= {"start": "0"} if block.is_pinned else {}
            content.append(Element("speech" if words else "wait", element.line, own, [words]))
        own = _only(element, "characterId", "composition") | {"id": self._name(name)}
        return Element(BLOCK, element.line, own, content)


def _only(element: Element, *keys: str, ours: bool = False) -> dict[str, str]:
    return {
        key: value
        for key, value in element.attributes.items()
        if key in keys or (ours and key.startswith("shosa:"))
    }


def _words_of(script: Script, unplayed: Container[str]) -> set[str]:
    """The targets, and the other names, in the attributes of the blocks that were played."""
    played = (each for b in script.every_block if b.id not in unplayed for each in b.behaviours)
    return {word.casefold() for each in played for word in each.words.values()}


def _as_xml(root: Element) -> str:
    """Each element stays on its line, which warnings name."""
    pieces, line = [], 1

    def write(element: Element) -> None:
        nonlocal line
        given = "".join(f" {key}={quoteattr(value)}" for key, value in element.attributes.items())
        pieces.append("\n" * (element.line - line) + f"<{element.name}{given}>")
        line = max(line, element.line)
        for each in element.content:
            if isinstance(each, str):
                pieces.append(escape(each))
            else:
                write(each)
        pieces.append(f"</{element.name}>")

    write(root)
    return "".join(pieces)
