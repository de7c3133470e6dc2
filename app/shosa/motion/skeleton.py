"""The one skeleton: the 55 humanoid bones of VRM 1.0.

Identity rotations are the T-pose: facing +Z, left arm along +X, palms down, legs straight.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shosa.motion.jit import Array

SIDES = ("left", "right")
FINGERS = ("Thumb", "Index", "Middle", "Ring", "Little")

# Name, parent and rest position in metres, for a body 1.64 m tall. The right mirrors the left.
_Row = tuple[str, str, tuple[float, float, float]]
_HIPS: list[_Row] = [("hips", "", (0, 0.92, 0))]
_LEG: list[_Row] = [
    ("*UpperLeg", "hips", (0.085, 0.87, 0)),
    ("*LowerLeg", "*UpperLeg", (0.085, 0.47, 0)),
    ("*Foot", "*LowerLeg", (0.085, 0.07, 0)),
    ("*Toes", "*Foot", (0.085, 0.02, 0.115)),
]
_SPINE: list[_Row] = [
    ("spine", "hips", (0, 0.99, 0)),
    ("chest", "spine", (0, 1.09, 0)),
    ("upperChest", "chest", (0, 1.20, 0)),
    ("neck", "upperChest", (0, 1.355, -0.012)),
    ("head", "neck", (0, 1.44, -0.004)),
    ("leftEye", "head", (0.035, 1.51, 0.07)),
    ("rightEye", "head", (-0.035, 1.51, 0.07)),
    ("jaw", "head", (0, 1.47, 0.01)),
]
_ARM: list[_Row] = [
    ("*Shoulder", "upperChest", (0.025, 1.31, 0)),
    ("*UpperArm", "*Shoulder", (0.152, 1.30, 0)),
    ("*LowerArm", "*UpperArm", (0.417, 1.30, 0)),
    ("*Hand", "*LowerArm", (0.652, 1.30, 0)),
    ("*ThumbMetacarpal", "*Hand", (0.670, 1.293, 0.017)),
    ("*ThumbProximal", "*ThumbMetacarpal", (0.697, 1.293, 0.044)),
    ("*ThumbDistal", "*ThumbProximal", (0.718, 1.293, 0.065)),
]
for _finger, _x, _z, _first, _second in (
    ("Index", 0.737, 0.027, 0.034, 0.022),
    ("Middle", 0.740, 0.008, 0.037, 0.024),
    ("Ring", 0.736, -0.011, 0.034, 0.023),
    ("Little", 0.729, -0.029, 0.027, 0.017),
):
    _ARM += [
        (f"*{_finger}Proximal", "*Hand", (_x, 1.30, _z)),
        (f"*{_finger}Intermediate", f"*{_finger}Proximal", (_x + _first, 1.30, _z)),
        (f"*{_finger}Distal", f"*{_finger}Intermediate", (_x + _first + _second, 1.30, _z)),
    ]


def _both_sides(rows: list[_Row]) -> list[_Row]:
    return [
        (name.replace("*", side), parent.replace("*", side), (sign * x, y, z))
        for side, sign in zip(SIDES, (1, -1), strict=True)
        for name, parent, (x, y, z) in rows
    ]


_ROWS = _HIPS + _both_sides(_LEG) + _SPINE + _both_sides(_ARM)

BONES: tuple[str, ...] = tuple(name for name, _, _ in _ROWS)
BONE = {name: index for index, name in enumerate(BONES)}
BONE_COUNT = len(BONES)
PARENTS = np.array([BONE.get(parent, -1) for _, parent, _ in _ROWS])
MIRRORED = np.array(  # the bone on the other side
    [BONE[n.replace("left", "right") if "left" in n else n.replace("right", "left")] for n in BONES]
)

# Indices for kernels, which cannot look names up. A pair is (left, right).
HIPS, SPINE, CHEST, UPPER_CHEST, NECK, HEAD, JAW = (
    BONE[name] for name in ("hips", "spine", "chest", "upperChest", "neck", "head", "jaw")
)
EYE, SHOULDER, UPPER_ARM, LOWER_ARM, HAND, UPPER_LEG, LOWER_LEG, FOOT, TOES = (
    (BONE["left" + name], BONE["right" + name])
    for name in (
        *("Eye", "Shoulder", "UpperArm", "LowerArm", "Hand"),
        *("UpperLeg", "LowerLeg", "Foot", "Toes"),
    )
)
ARM_BONES = len(_ARM)  # each arm is this many consecutive bones, from its shoulder


@dataclass(frozen=True, eq=False)
class Skeleton:
    """One body's proportions."""

    rest: Array  # (55, 3) joint positions in the T-pose, in metres, standing on y = 0
    sole: tuple[float, float] | None = None  # m behind and ahead of the ankle, where measured

    @cached_property
    def offsets(self) -> Array:
        """(55, 3) each joint from its parent; the hips from the floor."""
        return self.rest - np.where(PARENTS[:, None] < 0, 0.0, self.rest[PARENTS])

    @property
    def leg_length(self) -> float:
        """From hip joint to ankle."""
        return float(np.linalg.norm(self.offsets[[LOWER_LEG[0], FOOT[0]]], axis=1).sum())

    @property
    def arm_length(self) -> float:
        """From shoulder joint to wrist."""
        return float(np.linalg.norm(self.offsets[[LOWER_ARM[0], HAND[0]]], axis=1).sum())


REFERENCE = Skeleton(np.array([place for _, _, place in _ROWS], float))
"""The body that verbs are written for."""
