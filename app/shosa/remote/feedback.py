"""Writes scripts' events as the feedback of BML 1.0."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from shosa.actions.events import FINISHED, INTERRUPTED, SCRIPT, Event
from shosa.bml.model import BLOCK
from shosa.bml.xml_tree import BML

_TYPE = re.compile(r"\(([A-Z]+(?:_[A-Z]+)+)\)")  # as a warning's message gives it
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Feedback:
    """Give it every event, so that it knows when each block began."""

    def __init__(self) -> None:
        self._scripts: set[int] = set()  # the actions that are under way
        self._blocks: dict[tuple[int, str], Event] = {}  # their starts, by action and id

    def of(self, event: Event) -> Iterator[str]:
        if event.kind == "sync":
            yield from self._progress(event)
        elif event.kind == "warning":
            if event.action in self._scripts or event.name == SCRIPT:
                yield _warning(event.name, event.agent, event.message, "CANNOT_CREATE_BEHAVIOR")
        elif event.name == SCRIPT and event.kind in (FINISHED, INTERRUPTED):
            self._scripts.discard(event.action)
            for key in [key for key in self._blocks if key[0] == event.action]:  # broken off
                yield _block(key[1], "end", self._blocks.pop(key).agent, event.time)
        elif event.name == SCRIPT:
            self._scripts.add(event.action)

    def _progress(self, event: Event) -> Iterator[str]:
        block, behaviour, point = event.name.rsplit(":", 2)
        key = event.action, block
        if behaviour == BLOCK:
            self._blocks[key] = event
            if point == "end":
                del self._blocks[key]
            yield _block(block, point, event.agent, event.time)
        else:
            since = event.time - self._blocks.get(key, event).time
            times = {"time": f"{since:.3f}", "globalTime": f"{event.time:.3f}"}
            yield _element("syncPointProgress", "", id=event.name, characterId=event.agent, **times)


def refusal(bml: str, error: str) -> str:
    """The warning for a text of which nothing is performed. It may not even be XML."""
    tag = re.search(r"<(?:\w+:)?bml\b[^>]{0,2000}", bml)
    named = dict(re.findall(r"""\s(id|characterId)\s*=\s*["']([^"']*)""", tag[0] if tag else ""))
    return _warning(named.get("id", ""), named.get("characterId", ""), error, "PARSING_FAILURE")


def _warning(about: str, agent: str, message: str, usual_type: str) -> str:
    kind = [usual_type, *_TYPE.findall(message)][-1]
    return _element("warningFeedback", message, id=about, characterId=agent, type=kind)


def _block(block: str, point: str, agent: str, time: float) -> str:
    return _element(
        "blockProgress", "", id=f"{block}:{point}", characterId=agent, globalTime=f"{time:.3f}"
    )


def _element(tag: str, text: str, **attributes: str) -> str:
    element = ElementTree.Element(tag, {"xmlns": BML, **attributes})
    element.text = text
    return _NOT_XML.sub("\ufffd", ElementTree.tostring(element, encoding="unicode"))
