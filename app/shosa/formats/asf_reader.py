"""Reads an Acclaim skeleton (.asf), which .amc files move."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from shosa.errors import FileError
from shosa.formats import limits
from shosa.formats.euler_joints import AXES, Joint, number
from shosa.formats.text import read_text
from shosa.motion.jit import Array

MOST_BYTES = 2_000_000
DEGREE = np.pi / 180
FREEDOMS = ("tx", "ty", "tz", "rx", "ry", "rz", "l")


@dataclass
class Acclaim:
    joints: list[Joint]  # each is where the bone of its name begins
    radians: float  # in its unit of angle
    columns: dict[str, range] = field(default_factory=dict)  # by name, in lower case
    defaults: list[float] = field(default_factory=list)  # for each column


@dataclass
class _Block:
    """The lines about one bone, by their first word."""

    place: str
    lines: dict[str, tuple[str, list[str]]] = field(default_factory=dict)

    def words(self, key: str) -> list[str]:
        return self.lines.get(key, ("", []))[1]

    def numbers(self, key: str, count: int, *, needed: bool = False) -> Array:
        if key not in self.lines and not needed:
            return np.zeros(count)
        place, words = self.lines.get(key, (self.place, []))
        if len(words) < count:
            raise FileError(f"{place}: expected {key!r} with {count} number{'s' * (count > 1)}")
        return np.array([number(word, place) for word in words[:count]])

    def rotation(self, key: str, radians: float) -> Rotation:
        order = next((word.lower() for word in self.words("axis") if word.isalpha()), AXES)
        if sorted(order) != list(AXES):
            raise FileError(f"{self.lines['axis'][0]}: expected an order such as XYZ")
        angles = self.numbers(key, 3)[[AXES.index(axis) for axis in order]]
        return Rotation.from_euler(order, angles * radians)


def read_asf(path: Path) -> Acclaim:
    units, root, bones, links = _sections(path)
    in_radians = "".join(units.words("angle")).lower().startswith("rad")
    skeleton = Acclaim([], 1.0 if in_radians else DEGREE)
    hips = Joint("root", -1, root.numbers("position", 3))
    hips.axes = root.rotation("orientation", skeleton.radians)
    _add(skeleton, hips, root, "order")
    queue = [("root", 0, np.zeros(3), 1)]  # name, joint, where the bone ends, depth
    for name, index, end, depth in queue:
        if name not in links:
            skeleton.joints.append(Joint("", index, end))
        for place, child in links.get(name, []):
            if (bone := bones.pop(child.lower(), None)) is None:
                raise FileError(f"{place}: {child!r:.40} is not in :bonedata, or has two parents")
            limits.check_joints(place, len(skeleton.joints) + 1, depth + 1)
            reach = bone.numbers("direction", 3, needed=True)
            reach *= bone.numbers("length", 1, needed=True) / (np.linalg.norm(reach) or 1)
            queue.append((child.lower(), len(skeleton.joints), reach, depth + 1))
            joint = Joint(child, index, end, axes=bone.rotation("axis", skeleton.radians))
            _add(skeleton, joint, bone, "dof")
    return skeleton


def _add(skeleton: Acclaim, joint: Joint, block: _Block, key: str) -> None:
    first = len(skeleton.defaults)
    for column, word in enumerate(map(str.lower, block.words(key)), first):
        if word not in FREEDOMS:
            raise FileError(f"{block.lines[key][0]}: expected tx to rz, or l, not {word!r:.40}")
        skeleton.defaults.append(0.0)
        if word[0] == "r":
            joint.turns.insert(0, (AXES.index(word[1]), column))
        elif word[0] == "t" and joint.parent < 0:
            joint.shifts.append((AXES.index(word[1]), column))
            skeleton.defaults[-1] = joint.offset[AXES.index(word[1])]
    skeleton.columns[joint.name.lower()] = range(first, len(skeleton.defaults))
    skeleton.joints.append(joint)


def _sections(
    path: Path,
) -> tuple[_Block, _Block, dict[str, _Block], dict[str, list[tuple[str, str]]]]:
    """The units, the root, the bones by name, and each bone's children with their places."""
    blocks = {"units": _Block(str(path)), "root": _Block(str(path))}
    bones: list[_Block] = []
    links: dict[str, list[tuple[str, str]]] = {}
    section = ""
    for line, content in enumerate(read_text(path, MOST_BYTES).split("\n"), 1):
        if not (words := re.findall(r"[^\s()]+", content.partition("#")[0])):
            continue
        place, key = f"{path}, line {line}", words[0].lower()
        if key.startswith(":"):
            section = key[1:]
        elif section in blocks:
            blocks[section].lines[key] = place, words[1:]
        elif section == "bonedata" and key == "begin":
            bones.append(_Block(place))
        elif section == "bonedata" and bones:
            bones[-1].lines[key] = place, words[1:]
        elif section == "hierarchy" and len(words) > 1:
            links.setdefault(key, []).extend((place, child) for child in words[1:])
    if not bones or "root" not in links:
        raise FileError(f"{path}: this is not a whole ASF file, with :bonedata and a :hierarchy")
    by_name = {" ".join(bone.words("name")).lower(): bone for bone in bones}
    return blocks["units"], blocks["root"], by_name, links
