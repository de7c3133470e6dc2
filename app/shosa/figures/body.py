"""Puts a built-in character together."""

from dataclasses import replace

import numpy as np

from shosa.figures.design import Design
from shosa.figures.hair import hair
from shosa.figures.hakama import hakama
from shosa.figures.head import head
from shosa.figures.kimono import kimono
from shosa.figures.limbs import left_foot, left_hand
from shosa.figures.rigging import Piece, bind, both_sides
from shosa.motion.mesh import Skin

HEAD_MIDDLE = np.array([0.0, 1.505, 0.0])  # m; the head grows about this point


def build_skin(design: Design) -> Skin:
    """The pieces overlap, and there is no body where clothes would hide it."""
    above_neck = [_enlarged(piece, design.head) for piece in (*head(design), *hair(design))]
    limbs = both_sides([*left_hand(design), *left_foot(design)])
    pieces = [*above_neck, *kimono(design), *hakama(design), *limbs]
    return bind(pieces, design.skeleton, design.scale)


def _enlarged(piece: Piece, factor: float) -> Piece:
    positions = HEAD_MIDDLE + (piece.mesh.positions - HEAD_MIDDLE) * factor
    return replace(piece, mesh=replace(piece.mesh, positions=positions))
