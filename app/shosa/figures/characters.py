"""Hana and Ren."""

from shosa.motion.character import Character, Girth
from shosa.motion.skeleton import REFERENCE, Skeleton

CHARACTERS = {
    "hana": Character("hana", REFERENCE, Girth(0.14, 0.11, 0.185, 0.13, 0.10), list),
    "ren": Character(
        "ren", Skeleton(REFERENCE.rest * 1.07), Girth(0.16, 0.12, 0.195, 0.14, 0.105), list
    ),
}
