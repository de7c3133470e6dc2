"""A body as a few capsules: what casts its soft shadow, and what a click hits."""

import functools
from collections.abc import Sequence

import numpy as np

from shosa.motion.character import Character
from shosa.motion.skeleton import BONE, SIDES
from shosa.view.crowd import Body

_LIMBS = (  # from, to, and the radius in shares of the hips' half width
    ("UpperArm", "LowerArm", 0.32),
    ("LowerArm", "Hand", 0.36),
    ("Hand", "MiddleDistal", 0.18),
    ("UpperLeg", "LowerLeg", 0.58),
    ("LowerLeg", "Foot", 0.52),
    ("Foot", "Toes", 0.28),
)
_ROWS = (
    ("hips", "upperChest", 0.75),
    ("leftUpperArm", "rightUpperArm", 0.36),
    ("head", "head", 0.0),
    *((side + start, side + end, radius) for side in SIDES for start, end, radius in _LIMBS),
)
_ENDS = np.array([(BONE[start], BONE[end]) for start, end, _ in _ROWS])
_HEAD = 2
_EYES = [BONE["leftEye"], BONE["rightEye"]]
TRUNK = 0
FEET = [index for index, (start, _, _) in enumerate(_ROWS) if start.endswith("Foot")]


@functools.lru_cache(maxsize=64)
def _radii(character: Character) -> np.ndarray:
    radii = np.array([radius for _, _, radius in _ROWS]) * character.girth.hip_width
    radii[_HEAD] = character.girth.head_radius
    return radii


def capsules(bodies: Sequence[Body]) -> tuple[np.ndarray, np.ndarray]:
    """Their ends (bodies, capsules, 2, 3) and radii (bodies, capsules)."""
    joints = np.stack([pose.positions for _, pose in bodies])
    ends = joints[:, _ENDS]
    eyes = joints[:, _EYES].mean(axis=1)
    ends[:, _HEAD, 1] += (eyes - ends[:, _HEAD, 0]) * (0.3, 1.4, 0.3)
    return ends, np.stack([_radii(character) for character, _ in bodies])
