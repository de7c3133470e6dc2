"""Writes one body's motion, expressions and gaze as a VRM Animation (VRMC_vrm_animation 1.0)."""

from collections.abc import Sequence
from typing import IO

import numpy as np

from shosa.formats.gltf.actors import gazes_of
from shosa.formats.gltf.animation_writer import Animation, AnimationWriter
from shosa.formats.gltf.builder import Builder, Json
from shosa.motion.character import Character
from shosa.motion.expressions import SHAPE, WINKS, shape_weights
from shosa.motion.mesh import Expression
from shosa.motion.quaternions import X, Y, about, inverse, mul
from shosa.motion.skeleton import BONE_COUNT, BONES, EYE, HIPS, PARENTS
from shosa.motion.skinning import in_world
from shosa.motion.take import Take

EXTENSION = "VRMC_vrm_animation"
PRESETS = ("happy", "angry", "sad", "surprised", "aa", "ih", "ou", "ee", "oh", "blink", *WINKS)


def write_vrma(
    file: IO[bytes], character: Character, take: Take, animations: Sequence[Animation]
) -> None:
    """The take holds the frames of each animation in turn."""
    builder = Builder()
    animation = AnimationWriter(builder, animations)
    bones = _add_bones(builder, animation, character, take)
    weights = shape_weights(dict.fromkeys(PRESETS, Expression()), take.faces, gazes_of(take))
    presets = {}
    for name in PRESETS:
        if weights[:, SHAPE[name]].any():  # any other is left to the player
            presets[name] = {"node": builder.add("nodes", name=name)}
            animation.key(
                presets[name]["node"], "translation", np.outer(weights[:, SHAPE[name]], X)
            )
    left, up = gazes_of(take).T
    pitch, gaze = np.arcsin(up.clip(-1, 1)), builder.add("nodes", name="lookAt")
    yaw = np.arcsin((left / np.cos(pitch)).clip(-1, 1))
    animation.key(gaze, "rotation", mul(about(Y, yaw), about(X, -pitch)))

    fields = {"specVersion": "1.0", "humanoid": {"humanBones": bones}, "lookAt": {"node": gaze}}
    fields |= {"expressions": {"preset": presets}} if presets else {}
    builder.document["extensions"] = {EXTENSION: fields}
    builder.use(EXTENSION)
    roots = [bones["hips"]["node"], *(each["node"] for each in presets.values()), gaze]
    builder.document["scene"] = builder.add("scenes", nodes=roots)
    builder.write(file)


def _add_bones(
    builder: Builder, animation: AnimationWriter, character: Character, take: Take
) -> Json:
    """Those that the character has, but for the eyes, which the format leaves to the gaze."""
    rest, own = character.skeleton.rest, character.own_rig
    _, turns = in_world(character.skeleton.offsets, take.hips, take.rotations)
    if own and character.is_vrm:  # a player takes the pose in the file for the T-pose
        skin = character.load_skin()
        rest, turns = skin.bind_positions, mul(turns, inverse(skin.bind_orientations))
    followed = dict(enumerate(range(BONE_COUNT)))
    if own:
        followed = {bone: int(own.targets[joint]) for bone, joint in sorted(own.bones.items())}
    nodes: dict[int, int] = {}
    for bone in (bone for bone in followed if bone not in EYE):
        parent = int(PARENTS[bone])
        while parent >= 0 and parent not in nodes:
            parent = int(PARENTS[parent])
        offset, keys = rest[bone], turns[:, followed[bone]]
        if parent >= 0:
            offset, keys = offset - rest[parent], mul(inverse(turns[:, followed[parent]]), keys)
        nodes[bone] = builder.add("nodes", name=BONES[bone], translation=offset.tolist())
        if parent >= 0:
            builder.document["nodes"][nodes[parent]].setdefault("children", []).append(nodes[bone])
        animation.key(nodes[bone], "rotation", keys)
    animation.key(nodes[HIPS], "translation", take.hips)
    return {BONES[bone]: {"node": node} for bone, node in nodes.items()}
