"""Hands the turn of a bone that a character lacks on to the bone after it.

Such a bone sits on its parent's joint. Turning a missing neck or collarbone there would swing the
head or the arm about the middle of the chest, and tear it from the flesh round it.
"""

from shosa.motion import quat
from shosa.motion.jit import Array, jitable
from shosa.motion.skeleton import NECK, SHOULDER

LINKS = (NECK, *SHOULDER)  # each is the parent of the bone after it, and of no other


@jitable
def hand_on(offsets: Array, rotations: Array) -> None:
    """Change local `rotations` (55, 4). The head and the arms keep their turn in the world."""
    for bone in LINKS:
        if offsets[bone, 0] == 0 and offsets[bone, 1] == 0 and offsets[bone, 2] == 0:
            both = quat.mul(quat.load(rotations, bone), quat.load(rotations, bone + 1))
            quat.store(rotations, bone + 1, both)
            quat.store(rotations, bone, quat.IDENTITY)
