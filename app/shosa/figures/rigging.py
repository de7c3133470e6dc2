"""Binds modelled pieces to the skeleton."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from shosa.figures import shapes
from shosa.motion.mesh import Material, Mesh, Skin, SkinPart
from shosa.motion.skeleton import (
    ARM_BONES,
    BONE,
    BONE_COUNT,
    MIRRORED,
    SHOULDER,
    UPPER_ARM,
    Skeleton,
)

BIND_DROP = np.radians(45)  # arms are bound this far below level, midway through their range
PLAIN = Material()


@dataclass(frozen=True, eq=False)
class Piece:
    """A mesh in the T-pose. `ink` and `slack` are as in `SkinPart`, and broadcast."""

    mesh: Mesh
    weights: np.ndarray  # (n, 55), or (55,) for a rigid piece
    material: Material = PLAIN
    ink: ArrayLike = 1.0
    slack: ArrayLike = (0.0, 0.0, 0.0)


def rigid(bone: str) -> np.ndarray:
    """(55,) weights that follow one bone."""
    return np.eye(BONE_COUNT)[BONE[bone]]


def chain(along: np.ndarray, first: str, *links: tuple[str, float, float]) -> np.ndarray:
    """(n, 55) weights that pass from bone to bone as `along` (n,) changes.

    Each link is a bone, and the values of `along` between which it takes over.
    """
    weights = np.tile(rigid(first), (len(along), 1))
    for bone, start, end in links:
        weights = shapes.blend(weights, rigid(bone), shapes.ramp(along, start, end))
    return weights


def both_sides(pieces: Sequence[Piece]) -> list[Piece]:
    """Pieces of the left side, and their mirror images."""
    right = [
        replace(
            piece,
            mesh=shapes.mirrored(piece.mesh),
            weights=piece.weights[..., MIRRORED],
            slack=np.asarray(piece.slack) * shapes.MIRROR,
        )
        for piece in pieces
    ]
    return [*pieces, *right]


def bind(pieces: Sequence[Piece], skeleton: Skeleton, scale: float) -> Skin:
    """Make one skin of the pieces, `scale` times as large, with its arms lowered."""
    materials = dict.fromkeys(piece.material for piece in pieces)
    parts = tuple(
        _part([piece for piece in pieces if piece.material is material], skeleton, scale)
        for material in materials
    )
    turns, joints = _lowered(np.eye(BONE_COUNT), skeleton.rest, skeleton)
    return Skin(parts, joints * scale, turns.as_quat())


def _part(pieces: list[Piece], skeleton: Skeleton, scale: float) -> SkinPart:
    def gathered(field: str, *shape: int) -> np.ndarray:
        return np.concatenate(
            [np.broadcast_to(getattr(p, field), (len(p.mesh.positions), *shape)) for p in pieces]
        )

    mesh = shapes.joined([piece.mesh for piece in pieces])
    every_weight = gathered("weights", BONE_COUNT)
    turns, positions = _lowered(every_weight, mesh.positions, skeleton)
    bones = np.argsort(-every_weight, axis=1)[:, :4]
    weights = np.take_along_axis(every_weight, bones, axis=1)
    return SkinPart(
        replace(mesh, positions=positions * scale, normals=turns.apply(mesh.normals)),
        pieces[0].material,
        bones,
        weights / weights.sum(axis=1, keepdims=True),
        gathered("ink"),
        turns.apply(gathered("slack", 3)) * scale,
    )


def _lowered(
    weights: np.ndarray, positions: np.ndarray, skeleton: Skeleton
) -> tuple[Rotation, np.ndarray]:
    """Each point's rotation and place once the arms are lowered to the bind pose.

    A point turns by its share of the angle, which keeps the volume that blending would lose.
    """
    left, right = (
        weights[:, UPPER_ARM[side] : SHOULDER[side] + ARM_BONES].sum(axis=1) for side in (0, 1)
    )
    turns = Rotation.from_rotvec(shapes.points(0, 0, (right - left) * BIND_DROP))
    pivots = skeleton.rest[np.where(left >= right, *UPPER_ARM)]
    return turns, pivots + turns.apply(positions - pivots)
