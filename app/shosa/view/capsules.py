"""A body as a few capsules: what casts its soft shadow, and what a click hits."""

import functools
from collections.abc import Sequence

import numpy as np

from shosa.ik.build import head_centre
from shosa.motion.character import Character
from shosa.motion.posed_bodies import Body, PosedBodies
from shosa.motion.quaternions import rotate
from shosa.motion.skeleton import BONE, HEAD, SIDES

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
ENDS = np.array([(BONE[start], BONE[end]) for start, end, _ in _ROWS])
SKULL = 2
_BY_CHEST = (0.9, 0.4)  # the radii before the head's, for a body that was measured
CHIN = 0.5  # of the way from the head's joint to its middle, where its capsule starts
TRUNK = 0
FEET, SHINS = (
    [index for index, (start, _, _) in enumerate(_ROWS) if start.endswith(bone)]
    for bone in ("Foot", "LowerLeg")
)


@functools.lru_cache(maxsize=16)
def sizes(character: Character) -> np.ndarray:
    """(capsules, 7) the radius, and each end's offset from its joint in the head's frame."""
    table, girth = np.zeros((len(_ROWS), 7)), character.girth
    radii, middle = table[:, 0], head_centre(character)
    radii[:] = np.array([radius for _, _, radius in _ROWS]) * girth.hip_width
    if girth.limbs:
        radii[:SKULL] = np.multiply(girth.chest_width, _BY_CHEST)
        radii[SKULL + 1 :] = girth.limbs * len(SIDES)
    table[SKULL] = girth.head_radius, *(middle * CHIN), *middle
    return table


def extent(bodies: Sequence[Body]) -> np.ndarray:
    """(bodies, 2, 3) the lowest and the highest corner of a box round each."""
    ends, radii = capsules(bodies)
    flesh = radii[..., None, None]
    return np.stack([(ends - flesh).min(axis=(1, 2)), (ends + flesh).max(axis=(1, 2))], axis=1)


def capsules(bodies: Sequence[Body]) -> tuple[np.ndarray, np.ndarray]:
    """Their ends (bodies, capsules, 2, 3) and radii (bodies, capsules)."""
    posed = PosedBodies.of(bodies)
    ends = posed.positions[posed.rows[:, None, None], ENDS]
    own = np.array([*map(sizes, posed.characters)])[posed.kinds]
    heads = posed.orientations[posed.rows, HEAD, None]
    ends[:, SKULL] += rotate(heads, own[:, SKULL, 1:].reshape(-1, 2, 3))
    return ends, own[..., 0]
