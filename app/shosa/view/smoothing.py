"""Smooths a drawn frame's edges without multisampling.

A software renderer cannot afford to search the whole picture for edges. The scenery's are known,
and are left to `creases`; only the rectangles round the bodies are searched.
"""

import functools
from collections.abc import Sequence

import numpy as np
from panda3d import core as p3d
from scipy.spatial import KDTree

from shosa.motion.character import Character
from shosa.motion.kinematics import Pose
from shosa.view import gpu
from shosa.view.camera import NEAR, OrbitCamera

PATCHES = p3d.BitMask32.bit(4)
SLACK = 0.01  # m round a body, for its outline
FLESH = 0.25  # m round the joints, for a head or a sleeve
MOST_PATCHES = 8  # beyond this, one rectangle covers them all
WHOLE = np.array([(-1.0, -1.0, 1.0, 1.0)])


@functools.lru_cache(maxsize=32)
def has_cut_outs(character: Character) -> bool:
    return any(part.material.alpha != "opaque" for part in character.load_skin().parts)


@functools.lru_cache(maxsize=32)
def _reaches(character: Character, *, swinging: bool) -> np.ndarray:
    """How far from each joint the vertices lie that are nearest to it; -1 if there are none."""
    skin = character.load_skin()
    joints = skin.bind_pose[0] if swinging else skin.bind_positions
    reaches = np.full(len(joints), -1.0)
    points = np.concatenate([part.mesh.positions for part in skin.parts])
    distances, nearest = KDTree(joints).query(points)
    np.maximum.at(reaches, nearest, distances + SLACK)
    return reaches


def _patch(character: Character, pose: Pose, matrix: np.ndarray) -> np.ndarray:
    reaches = _reaches(character, swinging=bool(len(pose.extra)))
    joints = np.vstack([pose.positions, pose.extra[:, :3]])[reaches >= 0]
    clip = joints @ matrix[:, :3].T + matrix[:, 3]
    sizes = np.outer(reaches[reaches >= 0], np.linalg.norm(matrix[:2, :3], axis=1))
    low, high = (clip[:, :2] + np.array([-sizes, sizes])) / clip[:, 3:].clip(min=NEAR)
    return np.hstack([low.min(axis=0), high.max(axis=0)])


def patches(bodies: Sequence[tuple[Character, Pose]], camera: OrbitCamera) -> np.ndarray:
    """(n, 4) the left, bottom, right and top of a rectangle round each, from -1 to 1."""
    if not bodies or len(bodies) > MOST_PATCHES:
        return WHOLE[: len(bodies)]
    matrix = camera.matrix()
    return np.array([_patch(character, pose, matrix) for character, pose in bodies]).clip(-1, 1)


def rough_patches(joints: np.ndarray, camera: OrbitCamera) -> np.ndarray:
    """As `patches`, from the joints (n, 55, 3) alone. Far bodies of a crowd are not worth one."""
    matrix = camera.matrix()
    clip = matrix[:, :3] @ joints.swapaxes(1, 2) + matrix[:, 3:]
    nearness = 1 / np.maximum(clip[:, 3:], NEAR)
    places, pads = (
        clip[:, :2] * nearness,
        FLESH * 2 / camera.pixel_size * nearness[..., 0] / camera.size,
    )
    return np.concatenate([places.min(axis=2) - pads, places.max(axis=2) + pads], axis=1)


class Patches:
    """Finds and smooths whatever edges lie in some rectangles."""

    def __init__(self, world: p3d.NodePath) -> None:
        self._passes = [
            gpu.Instances(world, gpu.shader("patch.vert", fragment), order)
            for order, fragment in enumerate(("find_edges.frag", "smooth.frag"), 1)
        ]
        find, smooth = (each.node for each in self._passes)
        find.set_attrib(p3d.DepthTestAttrib.make(p3d.RenderAttrib.M_always))
        for node in (find, smooth):
            gpu.show_only_to(node, PATCHES)

    def set_copying(self, *, copies: bool) -> None:
        """Whether it also copies the picture to the window."""
        channels = p3d.ColorWriteAttrib.C_all if copies else p3d.ColorWriteAttrib.C_off
        self._passes[0].node.set_attrib(p3d.ColorWriteAttrib.make(channels))

    def cover(self, rectangles: np.ndarray) -> None:
        for each in self._passes:
            each.draw(rectangles)
