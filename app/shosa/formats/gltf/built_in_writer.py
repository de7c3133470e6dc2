"""Writes a character that has no file of its own, on the 55 bones and its cloth's joints."""

import functools
from collections.abc import Callable

import numpy as np
from scipy.spatial.transform import Rotation

from shosa.anim.springs import Springs
from shosa.formats.gltf.actors import Actor
from shosa.formats.gltf.animation_writer import AnimationWriter
from shosa.formats.gltf.builder import Builder
from shosa.formats.gltf.correctives import fit_correctives, needs_correcting
from shosa.formats.gltf.skin_writer import SkinWriter, split
from shosa.motion.jit import Array
from shosa.motion.kinematics import BLANK_FACE, Pose
from shosa.motion.quat import IDENTITY
from shosa.motion.quaternions import Y, about, inverse, mul, rotate
from shosa.motion.skeleton import BONE_COUNT, BONES, HIPS, PARENTS
from shosa.motion.skinning import joints_of
from shosa.motion.take import on_floor


def add_built_in(
    builder: Builder,
    skins: SkinWriter,
    animation: AnimationWriter,
    actor: Actor,
    prefix: str,
    report: Callable[[float], None],
) -> tuple[list[int], list[int]]:
    """Returns its topmost joint, and its meshes' nodes."""
    world = actor.in_world()
    joints = _add_joints(builder, animation, actor, prefix, *world)
    top = joints[HIPS if actor.take.track is None else -1]
    places, turns = actor.skin.bind_pose[0], Rotation.from_quat(actor.skin.bind_pose[1])
    inverse_binds = np.tile(np.eye(4), (len(joints), 1, 1))  # by columns, as glTF has them
    inverse_binds[: len(places), :3, :3] = turns.as_matrix()
    inverse_binds[: len(places), 3, :3] = -turns.inv().apply(places)
    matrices = builder.accessor(inverse_binds)
    skin = builder.add(
        "skins", name=actor.name, joints=joints, skeleton=top, inverseBindMatrices=matrices
    )
    nodes = []

    def show(mesh: int) -> int:
        name = builder.document["meshes"][mesh]["name"]
        nodes.append(builder.add("nodes", name=name, mesh=mesh, skin=skin))
        return nodes[-1]

    firm, loose = split(actor.skin.parts, functools.partial(needs_correcting, actor.skin))
    show(skins.firm_mesh(f"{actor.name} body", firm))
    shapes = fit_correctives(actor.skin, loose, *world, report)
    sleeves = show(skins.loose_mesh(f"{actor.name} sleeves", loose, shapes))
    if len(shapes.targets):
        animation.key(sleeves, "weights", shapes.weights)
    for patches in actor.patches:
        node = show(skins.patch_mesh(f"{actor.name} {patches.name}", patches))
        shown = patches.shown[:, None] == np.arange(len(patches.uv_shifts))
        animation.key(node, "weights", shown, steps=True)
    return [top], nodes


def _add_joints(
    builder: Builder,
    animation: AnimationWriter,
    actor: Actor,
    prefix: str,
    positions: Array,
    orientations: Array,
) -> list[int]:
    """The bones, the extra joints, and last any root. At rest, cloth hangs from the T-pose."""
    rig, track = actor.skin.springs, actor.take.track
    rest = Pose(actor.character.skeleton.rest, np.tile(IDENTITY, (BONE_COUNT, 1)), BLANK_FACE)
    places, turns = joints_of(Springs(rig, 0.0, rest).pose() if rig else rest)
    extra = rig.joints if rig else ()
    names = [*BONES, *(joint.name for joint in extra)]
    parents = [*PARENTS.tolist(), *(joint.parent for joint in extra)]
    slides = [*(parent < 0 for parent in PARENTS), *(joint.slides for joint in extra)]
    if track is not None:
        parents[HIPS] = len(names)
        names, parents, slides = [*names, "root"], [*parents, -1], [*slides, True]
        places, turns = np.vstack([places, np.zeros(3)]), np.vstack([turns, IDENTITY])
        positions = np.hstack([positions, on_floor(track)[:, None]])
        orientations = np.hstack([orientations, about(Y, track[:, 2])[:, None]])

    def local(joint: int, places: Array, turns: Array) -> tuple[Array, Array]:
        place, turn, parent = places[..., joint, :], turns[..., joint, :], parents[joint]
        if parent < 0:
            return place, turn
        back = inverse(turns[..., parent, :])
        return rotate(back, place - places[..., parent, :]), mul(back, turn)

    nodes = []
    for joint, name in enumerate(names):
        shift, turn = (each.tolist() for each in local(joint, places, turns))
        nodes.append(builder.add("nodes", name=prefix + name, translation=shift, rotation=turn))
        shifts, spins = local(joint, positions, orientations)
        animation.key(nodes[-1], "rotation", spins)
        if slides[joint]:
            animation.key(nodes[-1], "translation", shifts)
    for node, parent in zip(nodes, parents, strict=True):
        if parent >= 0:
            builder.document["nodes"][nodes[parent]].setdefault("children", []).append(node)
    return nodes
