"""Reads a glTF or VRM document as a skinned model, with every node's transform baked in."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
from scipy.linalg import polar
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from shosa.formats import limits
from shosa.formats.body.fitting import Figure, Piece
from shosa.formats.gltf import mesh_reader
from shosa.formats.gltf.body_nodes import armoury, carriers_of
from shosa.formats.gltf.document import Document
from shosa.formats.gltf.face_reader import find_shapes
from shosa.formats.gltf.look_at_reader import LookAt, read_look_at
from shosa.formats.gltf.material_reader import Looks
from shosa.formats.gltf.model_schema import Expression, Model
from shosa.formats.gltf.nodes import Nodes
from shosa.formats.gltf.spring_reader import read_drivers
from shosa.motion import mesh
from shosa.motion.expressions import OVERRIDDEN
from shosa.motion.jit import Array

SAME_SIZE = 0.02  # by which a bone may differ between two poses of one body
LIMBS = ("leftUpperLeg", "rightUpperLeg", "leftUpperArm", "rightUpperArm")


def read_figure(document: Document, model: Model, nodes: Nodes, bones: Mapping[str, int]) -> Figure:
    """`bones` gives each humanoid bone's place among `nodes`."""
    joint_of = nodes.joint_of
    carriers = dict(carriers_of(document, model, nodes, bones))
    mesh_reader.check_size(document, model, list(carriers))
    look_at = read_look_at(model, has_eye_bones="leftEye" in bones)

    @functools.cache
    def moves(node: int, target: int) -> bool:
        return node in carriers and mesh_reader.target_moves(document, model, node, target)

    shapes = find_shapes(model, moves, with_looks=not look_at.turns_bones)
    looks = Looks(document, model, shapes)
    pieces = {
        node: list(mesh_reader.read_pieces(document, model, looks, node, shapes))
        for node in carriers
    }
    used = {index for node in carriers if (index := model.nodes[node].skin) is not None}
    skins = {index: _skin(document, model, index, joint_of) for index in sorted(used)}
    is_vrm = bool(model.extensions.vrm0 or model.extensions.vrm1)
    trials = []  # some exporters give true matrices only to the joints that carry weight
    for index, (joints, inverse_binds) in skins.items():
        own = [p for node in carriers if model.nodes[node].skin == index for p in pieces[node]]
        weighted = sum((p.weights.sum(axis=0)[:-1] for p in own), np.zeros(len(joints))) > 0
        trials += [(joints, inverse_binds), (joints[weighted], inverse_binds[weighted])]
    limbs = {bones[limb] for limb in LIMBS}
    poses = (_bind_pose(nodes, *each) for each in trials if not is_vrm and limbs <= set(each[0]))
    world = next((pose for pose in poses if pose is not None), nodes.rest[:, 0])

    for node, carrier in carriers.items():
        if (skin := model.nodes[node].skin) is not None:
            joints, local = (np.concatenate([rows, rows[:1]]) for rows in skins[skin])
        else:
            joints = np.array([carrier])
            local = np.eye(4)[None] if node in joint_of else nodes.local(node)
        slots = np.arange(len(joints))
        to_joints = csr_array((np.ones(len(joints)), (slots, joints)), (len(joints), len(world)))
        moved = [piece.moved(world[joints] @ local) for piece in pieces[node]]
        if not all((np.abs(piece.mesh.positions) <= limits.LARGEST).all() for piece in moved):
            raise document.error(f"the mesh of node {node} is out of all range")
        pieces[node] = [piece._replace(weights=piece.weights @ to_joints) for piece in moved]

    rig = replace(nodes.rig, rest=world[:, :3, 3])
    for node in list(armoury(rig, bones, carriers, pieces)):
        pieces.pop(node, None)
    if not (placed := [piece for own in pieces.values() for piece in own]):
        raise document.error("it has a skeleton but no mesh on it, so it is not a character")
    left_out = [
        node.name or f"node {index}"
        for index, node in enumerate(model.nodes)
        if node.mesh is not None and index not in pieces
    ]
    expressions = _expressions(shapes, placed, look_at)
    drivers = read_drivers(document, nodes) if is_vrm else {}
    binds = {
        name: tuple((bind.node, bind.index, bind.weight) for bind in shape.morph_target_binds)
        for name, shape in shapes.items()
    }
    own_rig = world, nodes.outermost[:3, :3], frozenset(n for n in pieces if pieces[n]), binds
    return Figure(
        rig, bones, placed, expressions, look_at.bones, is_vrm, left_out, drivers, *own_rig
    )


def _skin(
    document: Document, model: Model, index: int, joint_of: Mapping[int, int]
) -> tuple[Array, Array]:
    """Its joints, and their inverse bind matrices."""
    skin = model.skins[index]
    limits.check_joints(document.path, len(skin.joints), 0)
    for node in skin.joints:
        document.pick(model.nodes, node, "node")
    joints = np.array([joint_of[node] for node in skin.joints])
    if skin.inverse_bind_matrices is None:
        return joints, np.tile(np.eye(4), (len(joints), 1, 1))
    matrices = document.accessor(skin.inverse_bind_matrices, "MAT4")[: len(joints)].astype(float)
    if len(matrices) < len(joints):
        raise document.error(f"skin {index} has {len(matrices)} matrices for {len(joints)} joints")
    matrices[:, 3::4] = 0, 0, 0, 1
    return joints, matrices.reshape(-1, 4, 4).mT


def _bind_pose(nodes: Nodes, joints: Array, inverse_binds: Array) -> Array | None:
    """(joints, 4, 4) in the pose that the mesh was modelled in, where the nodes only pose it.

    Many files are saved in mid-animation. None if the nodes reshape the body as well.
    """
    posed, parents = nodes.rest[:, 0], nodes.rig.parents
    moves = posed[joints] @ inverse_binds
    stretches = np.linalg.svd(moves[:, :3, :3], compute_uv=False)
    if not (stretches.min() > 1e-12 and np.allclose(stretches, stretches[0], SAME_SIZE, 0)):
        return None
    # The mesh's own axes are kept: the pose may tilt even the first joint.
    turn, stretch = polar(moves[joints.argmin(), :3, :3])
    axes, square = linear_sum_assignment(-np.abs(turn)), np.zeros((3, 3))
    square[axes] = np.copysign(1.0, turn[axes])
    frame = moves[joints.argmin()].copy()
    frame[:3, :3] = square @ stretch
    bound = dict(zip(joints.tolist(), frame @ np.linalg.inv(inverse_binds), strict=True))
    world = posed.copy()
    for joint, parent in enumerate(parents):
        if joint in bound:
            world[joint] = bound[joint]
        elif parent >= 0:
            world[joint] = world[parent] @ np.linalg.solve(posed[parent], posed[joint])
    lower = np.array([joint for joint in bound if parents[joint] in bound], int)
    upper = np.take(parents, lower)
    before, after = (
        np.linalg.norm(pose[lower, :3, 3] - pose[upper, :3, 3], axis=1) for pose in (posed, world)
    )
    return world if np.abs(after - before).sum() <= SAME_SIZE * before.sum() else None


def _expressions(
    shapes: Mapping[str, Expression], pieces: list[Piece], look_at: LookAt
) -> dict[str, mesh.Expression]:
    def overlap(name: str, other: str) -> float:
        """The share of the `other` shape that this one makes by itself."""
        having = [piece.morphs for piece in pieces if other in piece.morphs]
        whole = sum(np.square(morphs[other][:, :3], dtype=float).sum() for morphs in having)
        shared = sum((m[other][:, :3] * m[name][:, :3]).sum() for m in having if name in m)
        return float(np.clip(shared / whole, 0, 1)) if whole and name != other else 0.0

    def overrides(name: str, shape: Expression) -> Iterator[mesh.Override]:
        """With none stated, a face that shuts the eyes by itself leaves less for a blink to do."""
        kinds = shape.override_blink, shape.override_mouth, shape.override_look_at
        for kind, group in zip(kinds, OVERRIDDEN, strict=True):
            if kind in ("block", "blend") and name not in group:
                yield mesh.Override(1.0, blocks=kind == "block")
            elif (
                "blink" in group and name not in group and not shapes.get("blink", shape).is_binary
            ):
                yield mesh.Override(overlap(name, "blink"))
            else:
                yield mesh.Override()

    return {
        name: mesh.Expression(shape.is_binary, (*overrides(name, shape),), look_at.shapes.get(name))
        for name, shape in shapes.items()
        if any(name in piece.morphs for piece in pieces)
        or any(tint.expression == name for piece in pieces for tint in piece.material.tints)
    }
