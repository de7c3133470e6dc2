"""Binds modelled pieces to the skeleton, and to extra joints for their cloth and hair."""

from collections.abc import Callable, Sequence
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
from shosa.motion.spring_rig import Driver, ExtraJoint, SpringRig, as_vector, mapped

BIND_DROP = np.radians(45)  # arms are bound this far below level, midway through their range
SLOTS = 320  # joints that weights have room for
PLAIN = Material()


@dataclass(frozen=True, eq=False)
class Piece:
    """A mesh in the T-pose. `ink` is as in `SkinPart`, and broadcasts."""

    mesh: Mesh
    weights: np.ndarray  # (n, SLOTS), or (SLOTS,) for a rigid piece
    material: Material = PLAIN
    ink: ArrayLike = 1.0


def rigid(joint: str | int) -> np.ndarray:
    """(SLOTS,) weights that follow one bone or extra joint."""
    return 1.0 * (np.arange(SLOTS) == (BONE[joint] if isinstance(joint, str) else joint))


def chain(
    along: np.ndarray, first: str | int, *links: tuple[str | int, float, float]
) -> np.ndarray:
    """(n, SLOTS) weights that pass from joint to joint as `along` (n,) changes.

    Each link is a joint, and the values of `along` between which it takes over.
    """
    weights = np.tile(rigid(first), (len(along), 1))
    for joint, start, end in links:
        weights = shapes.blend(weights, rigid(joint), shapes.ramp(along, start, end))
    return weights


def net(joints: ArrayLike, rows: np.ndarray, columns: ArrayLike = 0.0) -> np.ndarray:
    """(n, SLOTS) weights in a grid of `joints`, for places between its rows and columns."""
    grid = np.reshape(joints, (len(np.asarray(joints)), -1))
    down, across = (
        (1 - np.abs(np.reshape(at, (-1, 1)) - np.arange(count))).clip(min=0)
        for at, count in zip((rows, columns), grid.shape, strict=True)
    )
    shares = (down[:, :, None] * across[:, None]).reshape(len(rows), -1)
    return np.asarray(shares @ np.eye(SLOTS)[grid.ravel()])


class Rigging:
    """Gathers a body's extra joints as its pieces are modelled."""

    def __init__(self, skeleton: Skeleton) -> None:
        self._skeleton = skeleton
        self._joints: list[ExtraJoint] = []

    def add(self, name: str, parent: int, place: ArrayLike, driver: Driver | None = None) -> int:
        self._joints.append(ExtraJoint(name, parent, as_vector(place), driver))
        return BONE_COUNT + len(self._joints) - 1

    def both_sides(self, left: Callable[[], Sequence[Piece]]) -> list[Piece]:
        """The pieces that are modelled for the left side, and their mirror images."""
        first = BONE_COUNT + len(self._joints)
        pieces, own = left(), self._joints[first - BONE_COUNT :]
        other = np.concatenate([MIRRORED, np.arange(BONE_COUNT, SLOTS)])
        both = slice(first, first + 2 * len(own))
        other[both] = np.roll(other[both], len(own))
        for joint in own:
            twin = mapped(joint, np.diag(shapes.MIRROR), indices=other.tolist())
            self._joints.append(twin._replace(name=joint.name.replace("left", "right")))
        right = [
            replace(piece, mesh=shapes.mirrored(piece.mesh), weights=piece.weights[..., other])
            for piece in pieces
        ]
        return [*pieces, *right]

    def bind(self, pieces: Sequence[Piece], scale: float) -> Skin:
        """Make one skin of the pieces, `scale` times as large, with its arms lowered."""
        rest = self._skeleton.rest
        rig = SpringRig(rest * scale, tuple(mapped(j, scale * np.eye(3)) for j in self._joints))
        sides = np.zeros(SLOTS)  # 1 for a joint of the left arm, and -1 for one of the right
        for arm, shoulder, sign in zip(UPPER_ARM, SHOULDER, (1, -1), strict=True):
            sides[np.flatnonzero((arm <= rig.owners) & (rig.owners < shoulder + ARM_BONES))] = sign
        parts = tuple(
            _part([piece for piece in pieces if piece.material is material], sides, rest, scale)
            for material in dict.fromkeys(piece.material for piece in pieces)
        )
        turns, joints = _lowered(sides[:BONE_COUNT], rest, rest)
        return Skin(parts, joints * scale, turns.as_quat(), springs=rig)


def _part(pieces: list[Piece], sides: np.ndarray, rest: np.ndarray, scale: float) -> SkinPart:
    def gathered(field: str, *shape: int) -> np.ndarray:
        return np.concatenate(
            [np.broadcast_to(getattr(p, field), (len(p.mesh.positions), *shape)) for p in pieces]
        )

    mesh = shapes.joined([piece.mesh for piece in pieces])
    every_weight = gathered("weights", SLOTS)
    turns, positions = _lowered(every_weight @ sides, mesh.positions, rest)
    bones = np.argsort(-every_weight, axis=1, kind="stable")[:, :4]
    weights = np.take_along_axis(every_weight, bones, axis=1)
    return SkinPart(
        replace(mesh, positions=positions * scale, normals=turns.apply(mesh.normals)),
        pieces[0].material,
        bones,
        weights / weights.sum(axis=1, keepdims=True),
        gathered("ink"),
    )


def _lowered(
    shares: np.ndarray, positions: np.ndarray, rest: np.ndarray
) -> tuple[Rotation, np.ndarray]:
    """Each point's rotation and place once the arms are lowered to the bind pose.

    A point turns by its share of the angle, which keeps the volume that blending would lose.
    """
    turns = Rotation.from_rotvec(shapes.points(0, 0, -shares * BIND_DROP))
    pivots = rest[np.where(shares >= 0, *UPPER_ARM)]
    return turns, pivots + turns.apply(positions - pivots)
