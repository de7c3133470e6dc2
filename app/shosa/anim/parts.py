"""The parts of a body that actions claim. Two actions can run together if their masks are apart."""

import functools
from collections.abc import Iterable
from enum import IntFlag, auto
from typing import TYPE_CHECKING


class Part(IntFlag):
    ROOT = auto()  # where the body is, and which way it faces
    PELVIS = auto()
    LEGS = auto()
    TRUNK = auto()
    HEAD = auto()
    LEFT_ARM = auto()
    RIGHT_ARM = auto()
    LEFT_HAND = auto()  # led by inverse kinematics, over whatever moves the arm
    RIGHT_HAND = auto()
    AIM = auto()  # the target that is pointed at; there is one for both arms
    GAZE = auto()
    VOICE = auto()

    # The arbiter asks these a dozen times for each command, and a flag's own take a microsecond.
    if not TYPE_CHECKING:
        __and__, __or__ = functools.cache(IntFlag.__and__), functools.cache(IntFlag.__or__)


NO_PART = Part(0)
ARM, HAND = (Part.LEFT_ARM, Part.RIGHT_ARM), (Part.LEFT_HAND, Part.RIGHT_HAND)  # by side
ARMS, HANDS = ARM[0] | ARM[1], HAND[0] | HAND[1]
LOWER_BODY = Part.ROOT | Part.PELVIS | Part.LEGS
UPPER_BODY = Part.TRUNK | Part.HEAD | ARMS | HANDS
WHOLE_BODY = LOWER_BODY | UPPER_BODY

NAMED = {
    "trunk": Part.TRUNK,
    "head": Part.HEAD,
    "left-arm": Part.LEFT_ARM,
    "right-arm": Part.RIGHT_ARM,
}
"""The parts by the words that files and calls use."""


def mask_of(names: Iterable[str]) -> Part:
    return functools.reduce(Part.__or__, map(NAMED.__getitem__, names), NO_PART)


def with_hands(parts: Part) -> Part:
    """Add the hand of each arm that is among `parts`."""
    for arm, hand in zip(ARM, HAND, strict=True):
        parts |= hand if parts & arm else NO_PART
    return parts
