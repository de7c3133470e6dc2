"""Reads the values of BML's attributes, and says by line what is wrong with one."""

import contextlib
import re

from shosa.bml.model import BLOCK, LATEST, NUMBER, Ref
from shosa.bml.xml_tree import Element, ScriptError
from shosa.errors import unknown
from shosa.verbs.adverbs import EMOTIONS, MOST_ADVERB

FARTHEST = 1000.0  # m
RANGES = {
    "amount": (0.0, 1.0),
    "repetition": (1.0, 20.0),
    "offsetAngle": (-180.0, 180.0),
    "duration": (0.0, LATEST),
    "max-wait": (0.0, LATEST),
    "yaw": (-360.0, 360.0),
    "pitch": (-10.0, 85.0),
    "distance": (0.6, 30.0),
}
NOT_ADVERBS = ("shosa:emotion", "shosa:beats", "shosa:facing")

_NAME = r"[\w.-]{1,64}"
_REF = re.compile(rf"(?:({_NAME}):)??(?:({_NAME}):)?([\w.-]{{1,90}})")
_OFFSET = re.compile(rf"(.*?)\s*([-+])\s*({NUMBER})")


def number(element: Element, key: str, low: float, high: float) -> float:
    text = element.attributes[key]
    with contextlib.suppress(ValueError):
        if low <= float(text) <= high:
            return float(text)
    cause = f"{key} must be a number from {low:g} to {high:g}, not {text!r:.40}"
    raise ScriptError(element.line, cause)


def needed(element: Element, key: str) -> str:
    if not (value := element.attributes.get(key)):
        raise ScriptError(element.line, f'<{element.name}> needs {key}="..."')
    return value


def identifier(element: Element, otherwise: str = "") -> str:
    name = element.attributes.get("id") or otherwise or needed(element, "id")
    if not re.fullmatch(_NAME, name):
        cause = f"an id is 1 to 64 letters, digits, dots, dashes or underscores, not {name!r:.40}"
        raise ScriptError(element.line, cause)
    return name


def one_of(element: Element, key: str, known: tuple[str, ...]) -> str:
    """In any case. The first is the default."""
    value = element.attributes.get(key) or known[0]
    for name in known:
        if name.lower() == value.lower():
            return name
    raise ScriptError(element.line, unknown(key, value, known))


def coordinates(text: str) -> tuple[float, ...] | None:
    """Of "x z" on the floor or "x y z", if that is what it is."""
    with contextlib.suppress(ValueError):
        point = tuple(float(part) for part in text.strip("()").replace(",", " ").split())
        if len(point) in (2, 3) and all(abs(each) <= FARTHEST for each in point):
            return point if len(point) == 3 else (point[0], 0.0, point[1])
    return None


def adverbs(element: Element) -> dict[str, float]:
    """An emotion's, and over those the ones that are named."""
    found = {}
    if "shosa:emotion" in element.attributes:
        found = dict(EMOTIONS[one_of(element, "shosa:emotion", tuple(EMOTIONS))])
    for key in element.attributes:
        if key.startswith("shosa:") and key not in NOT_ADVERBS:
            found[key.removeprefix("shosa:")] = number(element, key, -MOST_ADVERB, MOST_ADVERB)
    return found


def reference(element: Element, key: str, block: str, own: str = BLOCK) -> Ref:
    """Seconds from the block's start, or [block:]behaviour:point with an offset.

    A point with no behaviour is the element's `own`. One that ends in a dash and a number is left
    whole, for `Ref.among`.
    """
    text, offset = needed(element, key), 0.0
    if re.fullmatch(rf"[-+]?{NUMBER}", text):
        return Ref(BLOCK, "start", number(element, key, 0, LATEST))
    if len(text) < 300 and not _REF.fullmatch(text) and (found := _OFFSET.fullmatch(text)):
        text, offset = found[1], float(found[2] + found[3])
    if not (found := _REF.fullmatch(text)) or abs(offset) > LATEST:
        raise ScriptError(
            element.line,
            f"{key}={element.attributes[key]!r:.60} is not a time; "
            'write seconds, such as "1.5", or a sync point, such as "speech1:end + 0.5"',
        )
    other, behaviour, point = found.groups()
    return Ref(behaviour or own, point, offset, "" if other in (None, block) else other)
