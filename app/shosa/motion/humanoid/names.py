"""What a joint's name says: its side of the body, and its part."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

EVERYWHERE, FEW = 0.9, 10  # the share of the names, and the least number of them

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_a-zA-Z]+")
_SIDES = {"left": "left", "l": "left", "lf": "left", "right": "right", "r": "right", "rt": "right"}
_JAPANESE = {  # as MikuMikuDance writes them; the longer first
    "左": "left", "右": "right", "足先": "toe", "つま先": "toe", "足首": "ankle",
    "手首": "wrist", "ひざ": "knee", "膝": "knee", "ひじ": "elbow", "肘": "elbow",
    "親指": "thumb", "人差指": "index", "人指": "index", "中指": "middle", "薬指": "ring",
    "小指": "little", "捩": "twist", "先": "end", "肩": "clavicle", "腕": "upperarm",
    "足": "thigh", "首": "neck", "頭": "head", "両目": "control", "目": "eye",
    "上半身": "spine",
}  # fmt: skip
_PARTS = {
    "hips": "hips pelvis",
    "hip": "hip",
    "spine": "spine",
    "chest": "chest thorax torso abdomen waist back",
    "neck": "neck lowerneck necklower",
    "head": "head",
    "eye": "eye faceeye",
    "jaw": "jaw jawroot lowerjaw",
    "clavicle": "clavicle collar collarbone clav",
    "shoulder": "shoulder",
    "upperArm": "upperarm uparm armupper humerus shldr bicep",
    "arm": "arm",
    "lowerArm": "lowerarm lowarm armlower forearm elbow radius",
    "wrist": "wrist",
    "hand": "hand",
    "palm": "palm",
    "upperLeg": "upperleg upleg legupper thigh femur",
    "leg": "leg",
    "lowerLeg": "lowerleg lowleg leglower knee shin calf tibia",
    "ankle": "ankle",
    "foot": "foot",
    "toes": "toe toes toebase ball",
    "Thumb": "thumb",
    "Index": "index",
    "Middle": "middle mid",
    "Ring": "ring",
    "Little": "little pinky pinkie",
}
_PART = {word: part for part, words in _PARTS.items() for word in words.split()}
_NOT_A_BONE = re.compile(
    r"ik|fk|pole|target|twist|roll|ctrl|control|mch|tweak|share|end|tip|nub|leaf|top|site|slot"
    r"|socket|hair|skirt|tail|wing|cape|breast|bust|sleeve|weapon|heel"
)
_FILLER = {"def", "bip", "j", "b", "c", "m", "cc", "base", "bend", "joint", "jnt", "bone", "f"}


class Meaning(NamedTuple):
    side: str  # "left", "right" or ""
    part: str  # a key of _PARTS, or ""
    doubt: float  # how many of its words say something else
    is_accessory: bool  # a control, a marker, hair or the like


def meanings(names: Sequence[str]) -> list[Meaning]:
    """A word that nearly every name has, such as the actor's, says nothing."""
    words = [_words(name) for name in names]
    counts = Counter(word for each in words for word in set(each))
    most = max(EVERYWHERE * sum(map(bool, words)), FEW)
    return [_meaning([w for w in each if counts[w] < most]) for each in words]


def _meaning(words: list[str]) -> Meaning:
    side = next((_SIDES[word] for word in words if word in _SIDES), "")
    words = [word for word in words if word not in _SIDES]
    if any(map(_NOT_A_BONE.fullmatch, words)):
        return Meaning(side, "", 0, True)
    for last in reversed(range(len(words))):  # LeftHandIndex is a finger
        for first in range(max(last - 1, 0), last + 1):
            if part := _PART.get("".join(words[first : last + 1])):
                others = words[:first] + words[last + 1 :]
                doubt = sum(0.1 if w in _FILLER else 0.9 if w in _PART else 1 for w in others)
                return Meaning(side, part, doubt, False)
    return Meaning(side, "", 0, False)


def _words(name: str) -> list[str]:
    name = unicodedata.normalize("NFKC", re.split("[:|]", name)[-1]).removeprefix("mixamorig")
    for japanese, english in _JAPANESE.items():
        name = name.replace(japanese, f" {english} ")
    words: list[str] = []
    for word in map(str.lower, _WORD.findall(name)):
        side = re.match("left|right|l|r", word)
        rest = word[side.end() :] if side else ""
        if side and rest and word not in _PART and (rest in _PART or len(side[0]) > 1):
            words += [side[0], *_unglued(rest)]
        else:
            words.append(word)
    return words


def _unglued(word: str) -> list[str]:
    """What follows the side, in a name that is all in one case."""
    return ["hand", word[4:]] if word.startswith("hand") and word[4:] in _PART else [word]
