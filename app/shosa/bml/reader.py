"""Reads BML 1.0. What is malformed is an error; what is only unsupported is a remark."""

import functools
from typing import Any

from shosa.bml import attributes
from shosa.bml.model import BLOCK, KINDS, Answer, Behaviour, Block, Constraint, Ref, Remark, Script
from shosa.bml.speech_text import audio_of, speech_text
from shosa.bml.xml_tree import Element, ScriptError, read_xml
from shosa.errors import BadValueError, unknown
from shosa.speech import words

MOST_BEHAVIOURS, MOST_IN_A_BLOCK = 1000, 100
MOST_CONSTRAINTS = 400  # in a block
COMPOSITIONS = ("MERGE", "APPEND", "REPLACE")
CHOICES = {
    "mode": ("", "RIGHT_HAND", "LEFT_HAND", "BOTH_HANDS"),
    "influence": ("", "EYES", "HEAD", "NECK", "SHOULDER", "WAIST", "WHOLE"),
    "offsetDirection": (
        *("RIGHT", "LEFT", "UP", "DOWN", "NONE"),
        *("UPRIGHT", "UPLEFT", "DOWNRIGHT", "DOWNLEFT"),
    ),
    "shosa:beats": ("true", "false"),
}
PARTS = {"text", "stance", "lexeme", "description"}  # the children of behaviours that we know


@functools.lru_cache(maxsize=8)
def read_script(text: str) -> Script:
    """One <bml> block, several in a row, or a <shosa:script> around them."""
    elements, scene = read_xml(text), ""
    if len(elements) == 1 and elements[0].name == "shosa:script":
        elements, scene = elements[0].children, elements[0].attributes.get("scene", "")
    reader, blocks, answers, places = _Reader(), [], {}, {}
    for element in elements:
        if element.name == "shosa:place":
            if not (point := attributes.coordinates(attributes.needed(element, "at"))):
                raise ScriptError(element.line, 'a place is at="x z" or at="x y z", in metres')
            places[attributes.identifier(element)] = point
        elif element.name == "shosa:answer":
            topic, given = attributes.needed(element, "to"), element.attributes
            own = tuple(reader.block(child) for child in element.children)
            answers[topic] = Answer(topic, given.get("label", ""), given.get("key", ""), own)
        else:
            blocks.append(reader.block(element))
    if not reader.ids:
        raise ScriptError(1, "there is no <bml> block")
    return Script(tuple(blocks), answers, places, scene, tuple(reader.remarks))


def block_id(element: Element, number: int) -> str:
    return attributes.identifier(element, f"bml{number}")


def behaviour_id(element: Element, number: int) -> str:
    return attributes.identifier(element, f"{element.name.rpartition(':')[2]:.40}_{number}")


class _Reader:
    def __init__(self) -> None:
        self.remarks: list[Remark] = []
        self.ids: set[str] = set()
        self._count = 0
        self._block = ""
        self._behaviours: dict[str, Behaviour | None] = {}  # None where it is left out
        self._constraints: list[Constraint] = []

    def block(self, element: Element) -> Block:
        if element.name != "bml":
            hint = ", in the namespace of BML 1.0 or none" if element.name == "other:bml" else ""
            raise ScriptError(element.line, f"expected a <bml> block{hint}, not <{element.name}>")
        name = self._block = block_id(element, len(self.ids) + 1)
        if name in self.ids:
            raise ScriptError(element.line, f"there is a block named {name!r} already")
        self.ids.add(name)
        self._behaviours, self._constraints = {}, []
        self._unknown_attributes(element, BLOCK, ("composition",))
        self._contents(element, required=False)
        if len(self._constraints) > MOST_CONSTRAINTS:
            raise ScriptError(element.line, f"a block has at most {MOST_CONSTRAINTS} constraints")
        return Block(
            name,
            element.line,
            element.attributes.get("characterId", ""),
            attributes.one_of(element, "composition", COMPOSITIONS),
            attributes.adverbs(element),
            tuple(each for each in self._behaviours.values() if each),
            tuple(filter(None, map(self._resolved, self._constraints))),
        )

    def _contents(self, parent: Element, *, required: bool) -> None:
        if stray := "".join(each for each in parent.content if isinstance(each, str)).strip():
            raise ScriptError(parent.line, f"to say {stray!r:.40}, put it in <speech><text>")
        for element in parent.children:
            if element.name == "required":
                self._contents(element, required=True)
            elif element.name == "constraint":
                for child in element.children:
                    self._constraint(child, required)
            else:
                self._behaviour(element, required)

    def _constraint(self, element: Element, required: bool) -> None:
        if element.name not in (kinds := ("synchronize", "before", "after")):
            raise ScriptError(element.line, unknown("constraint", element.name, kinds))
        refs = [attributes.reference(child, "ref", self._block) for child in element.children]
        if element.name != "synchronize" or "ref" in element.attributes:
            refs.insert(0, attributes.reference(element, "ref", self._block))
        for ref in refs[1:]:
            pair = (ref, refs[0]) if element.name == "before" else (refs[0], ref)
            exact = element.name == "synchronize"
            self._constraints.append(Constraint(*pair, exact, element.line, required))

    def _behaviour(self, element: Element, required: bool) -> None:
        self._count += 1
        if self._count > MOST_BEHAVIOURS or len(self._behaviours) >= MOST_IN_A_BLOCK:
            cause = f"the limit is {MOST_IN_A_BLOCK} behaviours a block, {MOST_BEHAVIOURS:,} in all"
            raise ScriptError(element.line, cause)
        name = behaviour_id(element, len(self._behaviours) + 1)
        if name in self._behaviours or name == BLOCK:
            raise ScriptError(element.line, f"the id {name!r} is taken in this block")
        self._behaviours[name] = None
        if (kind := KINDS.get(element.name)) is None:
            cause = unknown("behaviour", element.name.removeprefix("other:"), KINDS)
            if required:
                raise ScriptError(element.line, f"{name} is required, but it is an {cause}")
            custom = "CUSTOM_BEHAVIOUR" if ":" in element.name else "BEHAVIOR_TYPE"
            self._remark(element.line, f"{custom}_NOT_SUPPORTED", name, cause)
            return
        if kind.needs:
            attributes.needed(element, kind.needs)
        self._unknown_attributes(element, name, (*kind.points, *kind.attributes))
        given = [point for point in kind.points if point in element.attributes]
        for point in given:
            ref = attributes.reference(element, point, self._block, name)
            self._constraints.append(
                Constraint(ref, Ref(name, point), True, element.line, required)
            )
        own = [key for key in kind.attributes if key in element.attributes]
        numbers = {
            key: attributes.number(element, key, *attributes.RANGES[key])
            for key in own
            if key in attributes.RANGES
        }
        names = {key: element.attributes[key] for key in own if key not in numbers}
        names |= {k: attributes.one_of(element, k, CHOICES[k]) for k in own if k in CHOICES}
        agent, adverbs = element.attributes.get("characterId", ""), attributes.adverbs(element)
        common = element.name, name, element.line, agent, required, names, numbers, adverbs
        if element.name == "speech":
            parts = self._speech(element, name, required)
        else:
            parts = self._parts(element, name, names)
        self._behaviours[name] = Behaviour(*common, frozenset(given), **parts)

    def _parts(self, element: Element, name: str, names: dict[str, str]) -> dict[str, Any]:
        """What is inside a behaviour."""
        parts = {child.name: child for child in element.children}
        for child in element.children:
            if child.name not in PARTS:
                cause = f"<{child.name}> is not supported inside <{element.name}>"
                self._remark(child.line, "BEHAVIOR_TYPE_NOT_SUPPORTED", name, cause)
        if "stance" in parts:
            names["stance"] = attributes.needed(parts["stance"], "type")
        lexemes = [child for child in element.children if child.name == "lexeme"]
        return {"lexemes": tuple((attributes.needed(e, "lexeme"), _amount(e)) for e in lexemes)}

    def _speech(self, element: Element, name: str, required: bool) -> dict[str, Any]:
        text, syncs = speech_text(element)
        marks: dict[str, int] = {}
        for sync, place in syncs:
            if (mark := attributes.identifier(sync)) in (*marks, "start", "end"):
                raise ScriptError(sync.line, f"{name} has a sync point named {mark!r} already")
            marks[mark] = place
            if "ref" in sync.attributes:
                ref = attributes.reference(sync, "ref", self._block, name)
                self._constraints.append(
                    Constraint(ref, Ref(name, mark), True, sync.line, required)
                )
        try:
            return {"text": words.speakable(text), "marks": marks, "audio": audio_of(element)}
        except BadValueError as error:
            raise ScriptError(element.line, str(error)) from None

    def _unknown_attributes(self, element: Element, name: str, known: tuple[str, ...]) -> None:
        known = ("id", "characterId", *known)
        for key in element.attributes:
            if key not in known and not key.startswith("shosa:"):
                cause = unknown("attribute", key.removeprefix("other:"), known)
                self._remark(element.line, "CUSTOM_ATTRIBUTE_NOT_SUPPORTED", name, cause)

    def _resolved(self, constraint: Constraint) -> Constraint | None:
        """Check its sync points. Return None if it is about a behaviour that is left out."""
        refs = []
        for ref in (constraint.earlier, constraint.later):
            if not ref.block:
                if ref.behaviour != BLOCK and ref.behaviour not in self._behaviours:
                    cause = unknown("behaviour", ref.behaviour, self._behaviours)
                    raise ScriptError(constraint.line, cause)
                behaviour = self._behaviours.get(ref.behaviour)
                if behaviour is None and ref.behaviour != BLOCK:
                    return None
                ref = ref.among(points := behaviour.points if behaviour else ("start",))
                if ref.point not in points:
                    cause = unknown("sync point", ref.point, points)
                    raise ScriptError(constraint.line, f"in {ref.behaviour!r}: {cause}")
            refs.append(ref)
        return constraint._replace(earlier=refs[0], later=refs[1])

    def _remark(self, line: int, kind: str, name: str, cause: str) -> None:
        self.remarks.append(Remark(line, kind, f"{self._block}:{name}", cause))


def _amount(element: Element) -> float:
    return attributes.number(element, "amount", 0, 1) if "amount" in element.attributes else 1.0
