"""Coarser skins for the bodies of a crowd that are far off, and who gets which."""

import dataclasses
import functools
import itertools
import math
from typing import NamedTuple

import numpy as np

from shosa.anim.springs import Springs
from shosa.cache import baked
from shosa.motion import quat
from shosa.motion.kinematics import BLANK_FACE, Pose
from shosa.motion.mesh import Mesh, Skin, SkinPart
from shosa.motion.posed_bodies import PosedBodies
from shosa.motion.skeleton import BONE_COUNT, BONES, HAND, HEAD, HIPS, PARENTS, UPPER_ARM, Skeleton
from shosa.motion.skinning import dual_quaternions, in_world, joints_of, skinned
from shosa.view.buffers import write_distances
from shosa.view.camera import OrbitCamera
from shosa.view.simplifying import simplified

FEW = 8  # bodies, which are all drawn in full


class Level(NamedTuple):
    pixels: float  # the least height on the screen
    most: float  # bodies at this level and the finer ones
    cell: float  # m along a side, within which the vertices of hair or an imported part merge
    tolerance: float  # m by which any other part may stray


LEVELS = (
    Level(330, FEW, 0.0, 0.0),
    Level(200, FEW, 0.018, 0.0035),
    Level(130, 22, 0.032, 0.007),
    Level(80, 80, 0.06, 0.013),
    Level(0, math.inf, 0.1, 0.021),
)
SWINGING = 2  # levels, which have cloth and outlines, and shade each other
JOINTED = 3  # levels, which have fingers and whole shadows
COLOUR_COST, BEND_COST = (
    0.6,
    0.1,
)  # m of straying, for moving a vertex 1 m to another colour or bone
LIFT = 0.9  # of the tolerance, by which a collar or a sash is raised, and skin sunk, beside cloth
SAME_COLOUR = 0.08
ARMS_DOWN = np.radians(76)  # from level, as they are in a walk
HEIGHT, REACH = 1.65, 1.4  # m: of a body, and from its hips to the furthest that it can stretch
_LIMB = np.array([name.startswith("left") - name.startswith("right") for name in BONES])


_TRUNK = np.isin(BONES, ("hips", "spine", "chest", "upperChest", "leftShoulder", "rightShoulder"))


def distances(bodies: PosedBodies, camera: OrbitCamera, reach: float = REACH) -> np.ndarray:
    """From the eye, or infinity for those whose hips are over `reach` out of sight."""
    write_distances(
        bodies.positions, bodies.rows, camera.sight(), reach, out := np.empty(len(bodies))
    )
    return out


def ranked(
    distances: np.ndarray, pixel_size: float, fineness: float, levels: int = len(LEVELS)
) -> list[np.ndarray]:
    """For each of the finest `levels`, the indices of its bodies, the nearest first.

    A `fineness` of 2 keeps the detail twice as far off.
    """
    if len(distances) <= FEW:
        return [np.arange(len(distances))]
    farthest = [fineness * HEIGHT / pixel_size / max(each.pixels, 1e-3) for each in LEVELS[:levels]]
    (seen,) = (distances < farthest[-1]).nonzero()
    seen = seen[distances[seen].argsort()]
    counts = distances[seen].searchsorted(farthest).tolist()
    ends = [int(min(n, each.most * fineness**2)) for n, each in zip(counts, LEVELS, strict=False)]
    return [seen[first:end] for first, end in itertools.pairwise([0, *ends])]


@functools.lru_cache(maxsize=16)
def stiff(skin: Skin) -> Skin:
    """The skin on the 55 bones alone, with its cloth as it hangs when the arms are down."""
    if not (rig := skin.springs):
        return skin
    rotations = np.tile(quat.IDENTITY, (BONE_COUNT, 1))
    for arm, sign in zip(UPPER_ARM, (-1, 1), strict=True):
        rotations[arm] = quat.exp((0.0, 0.0, sign * ARMS_DOWN))
    positions, orientations = in_world(Skeleton(rig.bones).offsets, rig.bones[HIPS], rotations)
    hanging = Springs(rig, 0.0, Pose(positions, orientations, BLANK_FACE)).pose()
    motions = dual_quaternions(skin, *joints_of(hanging))
    parts = []
    for part in skin.parts:
        points, normals = skinned(part, motions)
        mesh = dataclasses.replace(part.mesh, positions=points, normals=normals)
        parts.append(dataclasses.replace(part, mesh=mesh, bones=skin.bones_of(part)))
    return dataclasses.replace(
        skin,
        parts=tuple(parts),
        bind_positions=positions,
        bind_orientations=orientations,
        springs=None,
    )


@functools.lru_cache(maxsize=32)
def coarser(skin: Skin, level: int) -> Skin:
    if not level:
        return skin
    parts = []
    for part in skin.parts:
        is_imported = bool(part.material.shading or part.material.glow)
        if is_imported or (part.material.sheen and level >= SWINGING):
            part = clustered(skin, part, LEVELS[level].cell)
        if not is_imported and len(part.mesh.triangles):
            part = _collapsed(skin, part, LEVELS[level].tolerance)
        if len(part.mesh.triangles):
            parts.append(dataclasses.replace(part, ink=part.ink * (level < SWINGING)))
    return dataclasses.replace(skin, parts=tuple(parts))


def _collapsed(skin: Skin, part: SkinPart, tolerance: float) -> SkinPart:
    mesh, shares = part.mesh, np.zeros((len(part.bones), len(skin.bind_pose[0])))
    np.add.at(shares, (np.arange(len(shares))[:, None], part.bones.astype(int)), part.weights)
    bends = shares @ np.random.default_rng(0).normal(size=(shares.shape[1], 6)) / math.sqrt(12)
    traits = np.hstack([COLOUR_COST * mesh.colours[:, :3], BEND_COST * bends])
    inputs = mesh.positions, mesh.triangles, traits, mesh.uvs
    key = b"".join(each.astype(np.float32).tobytes() for each in (*inputs, np.array(tolerance)))
    triangles = baked(
        "coarse", key, simplified.__module__, lambda: {"": simplified(*inputs, tolerance)}
    )[""]
    kept, triangles = np.unique(triangles, return_inverse=True)
    if part.material.texture is None and not (part.material.features or part.material.sheen):
        flesh = [each.mesh.colours[0] for each in skin.parts if each.material.features]
        is_bare = (
            np.abs(mesh.colours[:, None] - np.reshape(flesh, (-1, 3))).max(axis=2) < SAME_COLOUR
        )
        lift = LIFT * tolerance * (shares[:, :BONE_COUNT] @ _TRUNK) * (1 - 2 * is_bare.any(axis=1))
        mesh = dataclasses.replace(mesh, positions=mesh.positions + lift[:, None] * mesh.normals)
    return _reduced(dataclasses.replace(part, mesh=mesh), kept, triangles.reshape(-1, 3))


def on_large_bones(skin: Skin) -> tuple[Skin, np.ndarray]:
    """A stiff skin whose fingers and face go with the hands and head, and the bones that are left.

    Its parts' `bones` are indices into those.
    """
    owners = np.arange(BONE_COUNT)
    for bone, parent in list(enumerate(PARENTS))[1:]:
        if owners[parent] in (HEAD, *HAND):
            owners[bone] = owners[parent]
    kept, slots = np.unique(owners, return_inverse=True)
    parts = (dataclasses.replace(each, bones=slots[each.bones.astype(int)]) for each in skin.parts)
    return dataclasses.replace(skin, parts=tuple(parts)), kept


def clustered(skin: Skin, part: SkinPart, side: float) -> SkinPart:
    """One vertex stands for all in a cell that go with the same side of the body.

    This suits hundreds of open pieces, such as locks of hair, which collapsing would shrink apart.
    """
    mesh = part.mesh
    heaviest = skin.bones_of(part)[np.arange(len(part.bones)), part.weights.argmax(axis=1)]
    keys = np.column_stack([np.round(mesh.positions / side), _LIMB[heaviest.astype(int)]])
    _, clusters = np.unique(keys, axis=0, return_inverse=True)
    triangles = clusters[mesh.triangles]
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
    first = triangles.argmin(axis=1)[:, None]
    triangles = np.unique(np.take_along_axis(triangles, (first + np.arange(3)) % 3, 1), axis=0)

    normals = np.zeros((clusters.max() + 1, 3))
    np.add.at(normals, clusters, mesh.normals)
    outward = np.vecdot(mesh.positions + side * mesh.normals, normals[clusters])
    kept = np.zeros(len(normals), int)
    kept[clusters[outward.argsort()]] = outward.argsort()  # the outermost, which keeps the bulk
    return _reduced(part, kept, triangles)


def _reduced(part: SkinPart, kept: np.ndarray, triangles: np.ndarray) -> SkinPart:
    """With these vertices alone, each with its heaviest bone first."""
    mesh, by_weight = part.mesh, np.argsort(-part.weights, axis=1, kind="stable")
    return SkinPart(
        Mesh(
            mesh.positions[kept], mesh.normals[kept], mesh.uvs[kept], mesh.colours[kept], triangles
        ),
        part.material,
        np.take_along_axis(part.bones, by_weight, 1)[kept],
        np.take_along_axis(part.weights, by_weight, 1)[kept],
        part.ink[kept],
        {name: morph[kept] for name, morph in part.morphs.items()},
    )
