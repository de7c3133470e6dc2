"""Draws bodies: skinned on the GPU from one buffer, with one instanced draw for each material."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from panda3d import core as p3d
from scipy.spatial.transform import Rotation

from shosa.motion.character import Character
from shosa.motion.expressions import SHAPES, shape_weights
from shosa.motion.kinematics import Pose
from shosa.motion.mesh import Skin
from shosa.motion.skeleton import BONE_COUNT, EYE, HEAD
from shosa.view import gpu
from shosa.view.skins import attach_ghost, attach_skin

Body = tuple[Character, Pose]


class Ghost(NamedTuple):
    """A translucent body of one colour, which casts no shadow."""

    character: Character
    pose: Pose
    colour: tuple[float, float, float, float]  # sRGB and opacity, each from 0 to 1


KEPT_MODELS = 4  # of characters that have left, in case they come back
SHAPE_TEXELS = -(-len(SHAPES) // 4)
BODY_TEXELS = 2 * BONE_COUNT + 3 + SHAPE_TEXELS


def palette(skin: Skin, poses: Sequence[Pose]) -> np.ndarray:
    """(bodies, 4 * BODY_TEXELS): dual quaternions, the face's controls, the gaze and the shapes.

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
    faces, shapes = np.array([pose.face for pose in poses]), np.zeros((count, 4 * SHAPE_TEXELS))
    shapes[:, : len(SHAPES)] = shape_weights(skin.expressions, faces, gaze)
    return np.hstack([bones, faces, np.zeros((count, 1)), gaze, np.zeros((count, 2)), shapes])


class Crowd:
    def __init__(
        self, parent: p3d.NodePath, attach: Callable[[p3d.NodePath, Skin], None] = attach_skin
    ) -> None:
        self._palette, self._attach = gpu.Rows("palette"), attach
        self._root = parent.attach_new_node("crowd")
        self._root.set_shader_inputs(palette=self._palette.texture, body_texels=BODY_TEXELS)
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
        resting = [each for each in self._models if each not in dict(counts)]
        for character in resting[:-KEPT_MODELS]:
            self._models.pop(character).remove_node()
        first = 0
        for character, count in counts:
            if character not in self._models:
                self._models[character] = self._root.attach_new_node(character.name)
                self._attach(self._models[character], character.load_skin())
            model = self._models[character]
            model.show()
            model.set_shader_input("first_body", first)
            for mesh in model.children:
                mesh.set_instance_count(count)
            first += count
        self._counts = counts


class Ghosts:
    def __init__(self, parent: p3d.NodePath) -> None:
        self._tints, root = gpu.Rows("tints"), parent.attach_new_node("ghosts")
        root.set_shader_input("tints", self._tints.texture)
        self._crowd = Crowd(root, attach_ghost)

    def pose(self, ghosts: Sequence[Ghost]) -> None:
        characters = [ghost.character for ghost in ghosts]
        ghosts = sorted(ghosts, key=lambda ghost: characters.index(ghost.character))
        self._crowd.pose([(ghost.character, ghost.pose) for ghost in ghosts])
        if ghosts:
            self._tints.upload(np.array([ghost.colour for ghost in ghosts]))
