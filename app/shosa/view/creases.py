"""The scenery's edges, which are drawn again as lines that smooth them."""

import math
from collections.abc import Sequence

import numpy as np
from panda3d import core as p3d

from shosa.motion.mesh import Mesh, Surface
from shosa.view import gpu

CREASES = p3d.BitMask32.bit(3)
CREASE_ANGLE = math.radians(12)  # between two faces, beyond which their edge is smoothed
SHORTEST_CREASE = 0.04  # m
DARK = 0.4  # of white; the light tells apart two faces of a darker colour too little to leave steps
LARGE, MOST_LARGE = 0.01, 300  # m² and a count, of the triangles whose crossings are found
WELD = 1e-5  # m
CREASE_ORDER = 3  # after the patches, whose depth keeps the lines out of them

# (n, 4, 3) each one's two ends and its two faces' normals; and (n, 2) the least and the most of
# those faces that are turned to the eye when it shows as an edge.
Creases = tuple[np.ndarray, np.ndarray]
Lines = dict[str, np.ndarray]  # the columns that crease.vert reads


def find_creases(surfaces: Sequence[Surface]) -> Lines:
    meshes = [mesh for mesh, _ in surfaces]
    corners = np.concatenate([np.empty((0, 3, 3)), *(m.positions[m.triangles] for m in meshes)])
    found = [*map(_creases, meshes), _crossings(corners)]
    creases, views = (np.concatenate(each) for each in zip(*found, strict=True))
    kept = np.linalg.norm(creases[:, 0] - creases[:, 1], axis=1) > SHORTEST_CREASE
    kept &= views[:, 0] <= views[:, 1]
    ends, faces = creases[kept, :2], creases[kept, 2:].repeat(2, axis=0)
    return {
        "vertex": ends.reshape(-1, 3),
        "other_end": ends[:, ::-1].reshape(-1, 3),
        "face": faces[:, 0],
        "other_face": faces[:, 1],
        "seen": views[kept].repeat(2, axis=0),
    }


def attach_creases(parent: p3d.NodePath, lines: Lines) -> None:
    if count := len(lines["vertex"]):
        shape = gpu.geom(lines, np.arange(count).reshape(-1, 2))
        node = gpu.attach(parent, shape, gpu.shader("crease.vert", "crease.frag"), CREASE_ORDER)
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
