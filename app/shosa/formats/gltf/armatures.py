"""Groups a document's skins into armatures, and finds the joints that its meshes move with."""

import contextlib
from collections.abc import Iterator, Mapping

from shosa.errors import FileError
from shosa.formats import limits
from shosa.formats.gltf.document import Document
from shosa.formats.gltf.model_schema import Model
from shosa.motion.capture import Armature, Rig


def armatures_of(document: Document, rig: Rig, joint_of: Mapping[int, int]) -> tuple[Armature, ...]:
    """Those that carry a mesh come first. `joint_of` gives each node's place in `rig`."""
    skins = dict.fromkeys(skin.joints for skin in document.root.skins)
    groups = [{joint_of[node] for node in skin if node in joint_of} for skin in skins]
    skinned = set().union(*groups)
    tops = {j: next(each for each in rig.lineage(j) if each in skinned) for j in skinned}
    merged: list[set[int]] = []  # the top joints of skins that share a joint or hang together
    for group in filter(None, groups):
        roots = {tops[joint] for joint in group}
        roots = roots.union(*(other for other in merged if other & roots))
        merged = [*(other for other in merged if not other & roots), roots]
    weighted: set[int] = set()
    with contextlib.suppress(FileError):  # a clip does not need sound meshes
        weighted = {joint_of[node] for node in _carrying(document) if node in joint_of}
    found = [frozenset(j for j in skinned if tops[j] in roots) for roots in merged]
    found.sort(key=lambda joints: (joints.isdisjoint(weighted), min(joints)))
    return tuple(Armature(joints, joints & weighted) for joints in found)


def _carrying(document: Document) -> Iterator[int]:
    """The nodes that a vertex has weight on, or that hold a rigid mesh."""
    model, room = document.read(Model), limits.MOST_VERTICES
    read: set[tuple[int, int, int]] = set()
    for index, node in enumerate(model.nodes):
        rigid = (document.pick(model.nodes, each, "node") for each in (index, *node.children))
        if any(each.mesh is not None and each.skin is None for each in rigid):
            yield index
        if node.mesh is None or node.skin is None:
            continue
        joints = document.pick(model.skins, node.skin, "skin").joints
        for primitive in document.pick(model.meshes, node.mesh, "mesh").primitives:
            slots, weights = (primitive.attributes.get(n, -1) for n in ("JOINTS_0", "WEIGHTS_0"))
            if min(slots, weights) < 0 or (node.skin, slots, weights) in read:
                continue
            read.add((node.skin, slots, weights))
            counts = {
                document.pick(document.root.accessors, each, "accessor").count
                for each in (slots, weights)
            }
            room -= max(counts)
            if room < 0 or len(counts) > 1:
                yield from joints
                continue
            used = document.accessor(slots, "VEC4")[document.accessor(weights, "VEC4") > 0]
            yield from (joints[n] for n in set(used.astype(int).tolist()) if 0 <= n < len(joints))
