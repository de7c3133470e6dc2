"""Draws bodies: skinned on the GPU from one buffer, with one instanced draw for each material."""

from collections.abc import Sequence

import numpy as np
from panda3d import core as p3d
from scipy.spatial.transform import Rotation

from shosa.motion.character import Character
from shosa.motion.kinematics import Pose
from shosa.motion.mesh import Features, Skin, SkinPart
from shosa.motion.skeleton import BONE_COUNT, EYE, HEAD
from shosa.view import gpu

Body = tuple[Character, Pose]

SKIN_ORDER = 10  # before the scenery, so that less of it is shaded in vain
OUTLINE_ORDER = 45  # last, to blend with what is behind


def palette(skin: Skin, poses: Sequence[Pose]) -> np.ndarray:
    """(bodies, 55 * 8 + 8): each bone's dual quaternion, the face's controls and the gaze.

    The gaze is how far the eyes point to the head's left and up, as sines.
    """
    count = len(poses)
    orientations = Rotation.from_quat(np.concatenate([pose.orientations for pose in poses]))
    turns = orientations * Rotation.from_quat(np.tile(skin.bind_orientations, (count, 1))).inv()
    joints = np.concatenate([pose.positions for pose in poses])
    shifts = joints - turns.apply(np.tile(skin.bind_positions, (count, 1)))
    real = turns.as_quat()
    axes, cosines = real[:, :3], real[:, 3:]
    dual = np.column_stack([cosines * shifts + np.cross(shifts, axes), -np.vecdot(shifts, axes)])
    bones = np.hstack([real, dual / 2]).reshape(count, -1)

    frames = orientations.as_matrix().reshape(count, BONE_COUNT, 3, 3)
    sight = frames[:, EYE][..., 2].mean(axis=1)
    gaze = np.vecmat(sight, frames[:, HEAD])[:, :2]
    return np.hstack([bones, np.array([pose.face for pose in poses]), gaze])


class Crowd:
    def __init__(self, parent: p3d.NodePath) -> None:
        self._palette = gpu.Rows("palette")
        self._root = parent.attach_new_node("crowd")
        self._root.set_shader_input("palette", self._palette.texture)
        self._models: dict[Character, p3d.NodePath] = {}
        self._counts: list[tuple[Character, int]] = []

    def pose(self, bodies: Sequence[Body]) -> None:
        groups: dict[Character, list[Pose]] = {}
        for character, pose in bodies:
            groups.setdefault(character, []).append(pose)
        counts = [(character, len(poses)) for character, poses in groups.items()]
        if counts != self._counts:
            self._recast(counts)
        if groups:
            rows = [palette(c.load_skin(), poses) for c, poses in groups.items()]
            self._palette.upload(np.concatenate(rows))

    def _recast(self, counts: list[tuple[Character, int]]) -> None:
        for model in self._models.values():
            model.hide()
        first = 0
        for character, count in counts:
            if character not in self._models:
                self._models[character] = self._root.attach_new_node(character.name)
                for part in character.load_skin().parts:
                    _attach_part(self._models[character], part)
            model = self._models[character]
            model.show()
            model.set_shader_input("first_body", first)
            for mesh in model.children:
                mesh.set_instance_count(count)
            first += count
        self._counts = counts


def set_features(face: p3d.NodePath, features: Features) -> None:
    """Give face.frag what tells one character's face from another's."""
    millimetres = 1000 * np.array([features.eye_height, features.lash, features.brow_weight])
    face.set_shader_inputs(
        iris_colour=features.iris,
        brow_colour=features.brow,
        lip_colour=features.lips,
        style=(*millimetres.tolist(), features.blush),
    )


def _attach_part(model: p3d.NodePath, part: SkinPart) -> None:
    rig = {"bones": part.bones, "weights": part.weights, "slack": part.slack}
    columns = {**gpu.mesh_columns(part.mesh), **rig, "ink": part.ink[:, None]}
    shape = gpu.geom(columns, part.mesh.triangles)
    material = part.material

    if features := material.features:
        face = gpu.attach(model, shape, gpu.shader("figure.vert", "face.frag"), SKIN_ORDER)
        set_features(face, features)
    else:
        picture = gpu.texture(material.texture)
        picture.set_minfilter(p3d.SamplerState.FT_linear_mipmap_linear)
        surface = gpu.attach(model, shape, gpu.shader("figure.vert", "figure.frag"), SKIN_ORDER)
        surface.set_shader_inputs(picture=picture, sheen=material.sheen)

    outline = gpu.attach(model, shape, gpu.shader("outline.vert", "outline.frag"), OUTLINE_ORDER)
    outline.set_attrib(p3d.CullFaceAttrib.make_reverse())
    outline.set_transparency(p3d.TransparencyAttrib.M_alpha)
    cloth = np.ones(3) if material.texture is None else material.texture.mean(axis=(0, 1)) / 255
    outline.set_shader_input("cloth", tuple(cloth.tolist()))
