"""Smooths a drawn frame's edges without multisampling.

A software renderer cannot afford to search the whole picture for edges. The scenery's are known,
and are drawn again as lines; only the rectangles round the bodies are searched.
"""

import functools
import math
from collections.abc import Sequence

import numpy as np
from panda3d import core as p3d
from scipy.spatial import KDTree

from shosa.motion.character import Character
from shosa.motion.kinematics import Pose
from shosa.motion.mesh import Mesh
from shosa.view import gpu
from shosa.view.camera import NEAR, OrbitCamera

CREASES, PATCHES = p3d.BitMask32.bit(3), p3d.BitMask32.bit(4)
CREASE_ANGLE = math.radians(12)  # between two faces, beyond which their edge is smoothed
SHORTEST_CREASE = 0.04  # m
DARK = 0.4  # of white; the light tells apart two faces of a darker colour too little to leave steps
LARGE, MOST_LARGE = 0.01, 300  # m² and a count, of the triangles whose crossings are found
WELD = 1e-5  # m
SLACK = 0.01  # m round a body, for its outline
FLESH = 0.25  # m round the joints, for a head or a sleeve
MOST_PATCHES = 8  # beyond this, one rectangle covers them all
WHOLE = np.array([(-1.0, -1.0, 1.0, 1.0)])
CREASE_ORDER = 3  # after the patches, whose depth keeps the lines out of them

# (n, 4, 3) each one's two ends and its two faces' normals; and (n, 2) the least and the most of
# those faces that are turned to the eye when it shows as an edge.
Creases = tuple[np.ndarray, np.ndarray]


def attach_creases(parent: p3d.NodePath, meshes: Sequence[Mesh]) -> None:
    corners = np.concatenate([np.empty((0, 3, 3)), *(m.positions[m.triangles] for m in meshes)])
    found = [*map(_creases, meshes), _crossings(corners)]
    creases, views = (np.concatenate(each) for each in zip(*found, strict=True))
    kept = np.linalg.norm(creases[:, 0] - creases[:, 1], axis=1) > SHORTEST_CREASE
    kept &= views[:, 0] <= views[:, 1]
    if kept.any():
        ends, faces = creases[kept, :2], creases[kept, 2:].repeat(2, axis=0)
        columns = {"vertex": ends.reshape(-1, 3), "other_end": ends[:, ::-1].reshape(-1, 3)}
        columns |= {"face": faces[:, 0], "other_face": faces[:, 1]}
        columns["seen"] = views[kept].repeat(2, axis=0)
        lines = gpu.geom(columns, np.arange(2 * len(ends)).reshape(-1, 2))
        node = gpu.attach(parent, lines, gpu.shader("crease.vert", "crease.frag"), CREASE_ORDER)
        node.set_depth_write(False)
        node.set_transparency(p3d.TransparencyAttrib.M_alpha)
        gpu.show_only_to(node, CREASES)


def _creases(mesh: Mesh) -> Creases:
    """Its sharp edges and its open ones."""
    points, welded = np.unique(np.round(mesh.positions / WELD), axis=0, return_inverse=True)
    points, corners = points * WELD, mesh.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    first, second, third = points[welded[mesh.triangles].T]
    normals = np.cross(second - first, third - first)
    normals = (normals / (np.linalg.norm(normals, axis=1, keepdims=True) + 1e-30)).repeat(3, 0)
    codes = np.sort(welded[corners], axis=1) @ (len(points), 1)
    _, one, counts = np.unique(codes, return_index=True, return_counts=True)
    other = np.argsort(codes, kind="stable")[counts.cumsum() - 1]
    ends, faces = points[welded[corners[one]]], np.stack([normals[one], normals[other]], axis=1)
    is_pair, bend = counts == 2, np.cross(faces[:, 0], faces[:, 1])
    is_hollow = is_pair & (np.vecdot(bend, ends[:, 1] - ends[:, 0]) < -WELD)
    is_rounded = is_pair & (corners[one] == corners[other, ::-1]).all(axis=1)
    colours = mesh.colours[corners[one, 0], :3], mesh.colours[corners[other, 1], :3]
    is_dark = (colours[0] == colours[1]).all(axis=1) & (colours[0].mean(axis=1) < DARK)
    is_flat = is_pair & (np.vecdot(faces[:, 0], faces[:, 1]) > math.cos(CREASE_ANGLE))
    views = np.column_stack([(counts <= 2) * 1 + is_hollow, 2 - (is_rounded | is_pair & is_dark)])
    return np.hstack([ends, faces])[~is_flat], views[~is_flat]


def _crossings(corners: np.ndarray) -> Creases:
    """The lines where large triangles cross each other, as a post and a wall do."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(normals, axis=1) / 2
    large = np.argsort(-areas)[: min((areas > LARGE).sum(), MOST_LARGE)]
    corners, normals = corners[large], normals[large] / (2 * areas[large, None])
    heights = np.moveaxis(corners @ normals.T - np.vecdot(corners[:, 0], normals), 1, 2)
    crosses = (heights.min(axis=2) < -WELD) & (heights.max(axis=2) > WELD)
    first, second = np.nonzero(np.triu(crosses & crosses.T))
    way = np.cross(normals[first], normals[second])[:, None]

    def chord(own: np.ndarray, other: np.ndarray) -> np.ndarray:
        """Where two of a triangle's sides meet the other's plane, in order along `way`."""
        here, points = heights[own, other], corners[own]
        there, following = np.roll(here, -1, axis=1), np.roll(points, -1, axis=1)
        cut = (here > 0) != (there > 0)
        shares = here[cut] / (here - there)[cut]
        ends = (points[cut] + shares[:, None] * (following - points)[cut]).reshape(-1, 2, 3)
        return np.take_along_axis(ends, np.vecdot(ends, way).argsort()[..., None], axis=1)

    one, two = chord(first, second), chord(second, first)
    ends = np.where((np.vecdot(one - two, way) * (1, -1) > 0)[..., None], one, two)
    creases = np.hstack([ends, normals[first, None], normals[second, None]])
    creases = creases[np.vecdot(ends[:, 1] - ends[:, 0], way[:, 0]) > 0]
    return creases, np.full((len(creases), 2), 2)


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

    def cover(self, rectangles: np.ndarray) -> None:
        for each in self._passes:
            each.draw(rectangles)
