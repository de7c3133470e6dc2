"""Names a document's animations, and finds which of them move its body."""

import contextlib

import numpy as np

from shosa.errors import BadValueError, FileError
from shosa.formats.gltf.document import Document
from shosa.formats.gltf.nodes import Nodes
from shosa.formats.gltf.schema import Animation
from shosa.motion.humanoid import REQUIRED, find_humanoid

KINDS = {"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3"}
STILL = 1e-4  # of a key's size: keys that differ by less are the same


def animations_of(document: Document) -> dict[str, Animation]:
    """By name. The default comes first: the first that moves the body, or else that poses it.

    One with no name, or whose name is taken, goes by its number, from 1.
    """
    named: dict[str, Animation] = {}
    for count, animation in enumerate(document.root.animations, 1):
        name = animation.name or str(count)
        while name in named:
            name += f" {count}"
        named[name] = animation
    if len(named) > 1:
        default = _default(document, named)
        return {default: named[default]} | named
    return named


def keyed_nodes(animation: Animation) -> set[int]:
    targets = (channel.target for channel in animation.channels)
    return {each.node for each in targets if each.path in KINDS and each.node is not None}


def moves(document: Document, animation: Animation, nodes: set[int]) -> bool:
    """Whether the keys of any of these nodes change with time."""
    for channel in animation.channels:
        if channel.target.node in nodes and channel.target.path in ("translation", "rotation"):
            with contextlib.suppress(FileError):  # it is reported if this take is read
                sampler = document.pick(animation.samplers, channel.sampler, "sampler")
                keys = document.accessor(sampler.output, KINDS[channel.target.path]).astype(float)
                keys = keys[1::3] if sampler.interpolation == "CUBICSPLINE" else keys
                if len(keys) and np.ptp(keys, axis=0).max() > STILL * np.abs(keys).max():
                    return True
    return False


def _default(document: Document, named: dict[str, Animation]) -> str:
    nodes = Nodes(document)
    rig, above = nodes.rig, set[int]()
    try:
        bones = find_humanoid(rig)
    except BadValueError:  # a mapping file may yet name them
        joints = set(rig.armatures[0].joints if rig.armatures else nodes.joint_of.values())
        joints = {joint for joint in joints if rig.children[joint]}
    else:
        joints = {joint for bone in REQUIRED for joint in rig.lineage(bones[bone])}
        above = set(rig.lineage(bones["hips"])[:-1])
    limbs, whole = ({nodes.indices[joint] for joint in each} for each in (joints - above, joints))
    moving = (name for name, each in named.items() if moves(document, each, limbs))
    posing = (name for name, each in named.items() if keyed_nodes(each) & whole)
    return next(moving, None) or next(posing, None) or next(iter(named))
