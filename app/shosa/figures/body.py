"""Puts a built-in character together."""

from shosa.figures.design import Design
from shosa.figures.hair import hair
from shosa.figures.hakama import hakama
from shosa.figures.head import head
from shosa.figures.kimono import kimono
from shosa.figures.limbs import left_foot, left_hand
from shosa.figures.rigging import bind, both_sides
from shosa.motion.mesh import Skin


def build_skin(design: Design) -> Skin:
    """The pieces overlap, and there is no body where clothes would hide it."""
    limbs = both_sides([*left_hand(design), *left_foot(design)])
    pieces = [*head(design), *hair(design), *kimono(design), *hakama(design), *limbs]
    return bind(pieces, design.skeleton, design.scale)
