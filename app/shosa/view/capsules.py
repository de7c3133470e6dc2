"""A body as a few capsules: what casts its soft shadow, and what a click hits."""

import functools
from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from shosa.ik.build import head_centre
from shosa.motion.character import Character
from shosa.motion.skeleton import BONE, HEAD, SIDES
from shosa.view.crowd import Body

_LIMBS = (  # from, to, and the radius in shares of the hips' half width; as `character.LIMBS`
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
_BY_CHEST = (0.9, 0.4)  # the radii before the head's, for a body that was measured
CHIN = 0.5  # of the way from the head's joint to its middle, where its capsule starts
TRUNK = 0
FEET = [index for index, (start, _, _) in enumerate(_ROWS) if start.endswith("Foot")]


@functools.lru_cache(maxsize=16)
def _sizes(character: Character) -> tuple[np.ndarray, np.ndarray]:
    """The radii, and the middle of the head from its joint."""
    radii = np.array([radius for _, _, radius in _ROWS]) * character.girth.hip_width
    if character.girth.limbs:
        radii[:_HEAD] = np.multiply(character.girth.chest_width, _BY_CHEST)
        radii[_HEAD + 1 :] = character.girth.limbs * len(SIDES)
    radii[_HEAD] = character.girth.head_radius
    return radii, head_centre(character)


def extent(bodies: Sequence[Body]) -> np.ndarray:
    """(bodies, 2, 3) the lowest and the highest corner of a box round each."""
    ends, radii = capsules(bodies)
    flesh = radii[..., None, None]
    return np.stack([(ends - flesh).min(axis=(1, 2)), (ends + flesh).max(axis=(1, 2))], axis=1)


def capsules(bodies: Sequence[Body]) -> tuple[np.ndarray, np.ndarray]:
    """Their ends (bodies, capsules, 2, 3) and radii (bodies, capsules)."""
    joints = np.stack([pose.positions for _, pose in bodies])
    ends = joints[:, _ENDS]
    radii, middles = (np.stack(each) for each in zip(*(_sizes(c) for c, _ in bodies), strict=True))
    heads = Rotation.from_quat([pose.orientations[HEAD] for _, pose in bodies])
    ends[:, _HEAD, 1] += heads.apply(middles)
    ends[:, _HEAD, 0] += heads.apply(middles * CHIN)
    return ends, radii
