"""Morph targets that give other programs the sleeves that Shosa draws.

glTF blends matrices, which pinches a twisted shoulder, and knows nothing of slack. The difference
from skinning.glsl is worked out for each frame, and reduced to a few animated shapes.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from shosa.motion.jit import Array
from shosa.motion.mesh import Skin, SkinPart
from shosa.motion.skeleton import BONE_COUNT, PARENTS, UPPER_ARM, Skeleton

MOST_SHAPES = 12  # principal components, each of which gives two targets
SLIGHTEST = 0.003  # m; a shape that never moves a vertex this far is left out
STUDIED_FRAMES = 200  # spread over the motion, to find the shapes from
DAMPING = 0.01  # keeps a correction finite where a half turn has collapsed the blended matrix
CHUNK = 50  # frames worked on at once


class Correctives(NamedTuple):
    """Displacements in the bind pose. The vertices are those of all the parts, in order."""

    mean: Array  # (vertices, 3)
    targets: Array  # (targets, vertices, 3)
    weights: Array  # (frames, targets), each from 0 to 1


def needs_correcting(part: SkinPart) -> Array:
    """(vertices,) true for loose cloth, and for all that the upper arms move."""
    on_arm = (np.isin(part.bones, UPPER_ARM) & (part.weights > 0)).any(axis=1)
    return np.asarray(on_arm | part.slack.any(axis=1))


def fit_correctives(
    skeleton: Skeleton,
    skin: Skin,
    parts: list[SkinPart],
    rotations: Array,
    report: Callable[[float], None],
) -> Correctives:
    """For `parts` under local `rotations` (frames, 55, 4)."""

    def corrections(frames: Array) -> Array:
        turns, shifts = _bone_motions(skeleton, skin, frames)
        moves = np.concatenate([_correction(part, turns, shifts) for part in parts], axis=1)
        return moves.reshape(len(frames), -1)

    studied = corrections(rotations[:: -(-len(rotations) // STUDIED_FRAMES)])
    mean = studied.mean(axis=0)
    shapes = np.linalg.svd(studied - mean, full_matrices=False).Vh[:MOST_SHAPES]
    amounts = np.zeros((len(rotations), len(shapes)))
    for first in range(0, len(rotations), CHUNK):
        report(first / len(rotations))
        chunk = slice(first, first + CHUNK)
        amounts[chunk] = (corrections(rotations[chunk]) - mean) @ shapes.T

    # Many programs clamp weights to 0..1, so a shape and its opposite are separate targets.
    shapes, amounts = np.vstack([shapes, -shapes]), np.hstack([amounts, -amounts]).clip(min=0)
    most = amounts.max(axis=0)
    targets = (shapes * most[:, None]).reshape(len(shapes), -1, 3)
    kept = np.abs(targets).max(axis=(1, 2)) > SLIGHTEST
    return Correctives(mean.reshape(-1, 3), targets[kept], amounts[:, kept] / most[kept])


def _bone_motions(skeleton: Skeleton, skin: Skin, rotations: Array) -> tuple[Array, Array]:
    """From the bind pose to each frame's: quaternions (frames, 55, 4) and shifts (frames, 55, 3).

    They are products of local rotations that are each taken the short way, so the quaternions of
    neighbouring bones are on the same side, and can be blended as they are.
    """
    short = rotations * np.where(rotations[..., 3:] < 0, -1.0, 1.0)
    turns, shifts = np.zeros(rotations.shape), np.zeros((len(rotations), BONE_COUNT, 3))
    world: list[Rotation] = []
    joints = np.zeros_like(shifts)
    for bone, parent in enumerate(PARENTS):
        local = Rotation.from_quat(short[:, bone])
        world.append(world[parent] * local if parent >= 0 else local)
        if parent >= 0:
            joints[:, bone] = joints[:, parent] + world[parent].apply(skeleton.offsets[bone])
        turn = world[bone] * Rotation.from_quat(skin.bind_orientations[bone]).inv()
        turns[:, bone] = turn.as_quat()
        shifts[:, bone] = joints[:, bone] - turn.apply(skin.bind_positions[bone])
    return turns, shifts


def _correction(part: SkinPart, turns: Array, shifts: Array) -> Array:
    """(frames, vertices, 3) how far to move each vertex before it is skinned by matrices."""
    points, shares = part.mesh.positions, np.zeros((len(part.bones), BONE_COUNT))
    np.add.at(shares, (np.arange(len(shares))[:, None], part.bones), part.weights)

    axes, cosines = turns[..., :3], turns[..., 3:]
    duals = np.dstack([cosines * shifts + np.cross(shifts, axes), -np.vecdot(shifts, axes)])
    real, dual = shares @ turns, shares @ duals
    length = np.linalg.norm(real, axis=-1, keepdims=True)
    real, dual = real / length, dual / length
    turned = _matrices(real)
    wanted = np.matvec(turned, points) + np.cross(real[..., :3], dual[..., :3])
    wanted += real[..., 3:] * dual[..., :3] - dual[..., 3:] * real[..., :3]
    give = np.linalg.norm(part.slack, axis=1).clip(min=1e-6)
    wanted[..., 1] -= np.vecdot(turned[..., 1, :], part.slack).clip(max=0) ** 2 / give

    blended = (shares @ _matrices(turns).reshape(-1, BONE_COUNT, 9)).reshape(turned.shape)
    error = wanted - np.matvec(blended, points) - shares @ shifts
    normal = blended.mT @ blended + DAMPING * np.eye(3)
    return np.asarray(np.linalg.solve(normal, np.vecmat(error, blended)[..., None])[..., 0])


def _matrices(quaternions: Array) -> Array:
    flat = Rotation.from_quat(quaternions.reshape(-1, 4)).as_matrix()
    return np.asarray(flat.reshape(*quaternions.shape[:-1], 3, 3))
