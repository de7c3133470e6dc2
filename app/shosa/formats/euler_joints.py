"""What BVH and ASF/AMC share: joints moved by columns of numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from shosa.errors import FileError
from shosa.formats.limits import LARGEST
from shosa.motion import quat
from shosa.motion.capture import Rig
from shosa.motion.jit import Array
from shosa.motion.quaternions import rows

AXES = "xyz"
MINUS_SIGN = "\u2212"  # as word processors write it


@dataclass
class Joint:
    name: str
    parent: int
    offset: Array = field(default_factory=lambda: np.zeros(3))  # from the parent, at rest
    shifts: list[tuple[int, int]] = field(default_factory=list)  # (axis, column): for the offset
    turns: list[tuple[int, int]] = field(default_factory=list)  # (axis, column), outermost first
    axes: Rotation | None = None  # those that it turns about, where they are not the world's


def number(word: str, place: str) -> float:
    try:
        value = float(word.replace(MINUS_SIGN, "-"))
    except ValueError:
        value = np.nan
    if not abs(value) <= LARGEST:
        advice = "; write decimals with a point, and only spaces between" if "," in word else ""
        raise FileError(f"{place}: expected a number, not {word!r:.40}{advice}")
    return value


def animate(joints: Sequence[Joint], table: Array, radians: float) -> tuple[Rig, Array, Array]:
    """The rig, positions and turns of a `Capture`. `radians` is the table's unit of angle."""
    frames = len(table)
    rest = np.zeros((len(joints), 3))
    positions = np.zeros((len(joints), frames, 3))
    turns = np.zeros((len(joints), frames, 4), np.float32)
    for index, joint in enumerate(joints):
        offset = list(joint.offset)
        for axis, column in joint.shifts:
            offset[axis] = table[:, column]
        turn, origin = (0.0, 0.0, 0.0, 1.0), np.zeros(3)
        rest[index] = joint.offset
        if joint.parent >= 0:
            turn, origin = tuple(turns[joint.parent].T.astype(float)), positions[joint.parent]
            rest[index] += rest[joint.parent]
        positions[index] = origin + rows(quat.rotate(turn, (offset[0], offset[1], offset[2])))
        if joint.axes is not None:
            turn = quat.mul(turn, tuple(joint.axes.as_quat()))
        for axis, column in joint.turns:
            half = table[:, column] * (radians / 2)
            x, y, z = (np.sin(half) if each == axis else 0.0 for each in range(3))
            turn = quat.mul(turn, (x, y, z, np.cos(half)))
        if joint.axes is not None:
            turn = quat.mul(turn, tuple(joint.axes.inv().as_quat()))
        turns[index] = rows(turn)
    names, parents = tuple(j.name for j in joints), tuple(j.parent for j in joints)
    return Rig(names, parents, rest), positions, turns
