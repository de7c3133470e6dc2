"""Meshes from a few numbers: lofts, sweeps, balls, and ways to move and join them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy  # whose splines are slow to import, and which a cached model never needs
from numpy.typing import ArrayLike

from shosa.motion.mesh import Mesh

WHITE = (1.0, 1.0, 1.0)
MIRROR = np.array([-1.0, 1.0, 1.0])


def unit(vectors: ArrayLike) -> np.ndarray:
    array = np.asarray(vectors, float)
    return array / np.maximum(np.linalg.norm(array, axis=-1, keepdims=True), 1e-12)


def ramp(values: ArrayLike, start: float, end: float) -> np.ndarray:
    """A smooth step, from 0 at `start` to 1 at `end`; either may be the greater."""
    t = np.clip((np.asarray(values, float) - start) / (end - start), 0, 1)
    return t * t * (3 - 2 * t)


def blend(first: ArrayLike, second: ArrayLike, share: np.ndarray) -> np.ndarray:
    """(..., 3) colours or points, each `share` (...) of the way from the first to the second."""
    return np.asarray(first) * (1 - share[..., None]) + np.asarray(second) * share[..., None]


def points(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> np.ndarray:
    """(..., 3) from coordinates that broadcast together."""
    return np.stack(np.broadcast_arrays(x, y, z), axis=-1).astype(float)


def profile(table: ArrayLike, at: ArrayLike) -> np.ndarray:
    """Read a table between its rows, with no overshoot. The first column is the rising key.

    Returns the other columns, each shaped like `at`.
    """
    rows = np.asarray(table, float)
    keys = np.clip(np.asarray(at, float), rows[0, 0], rows[-1, 0])
    return np.moveaxis(scipy.interpolate.PchipInterpolator(rows[:, 0], rows[:, 1:])(keys), -1, 0)


def curve(through: ArrayLike, count: int) -> np.ndarray:
    """So many samples of a smooth curve through some points."""
    knots = np.asarray(through, float)
    spline = scipy.interpolate.CubicSpline(np.linspace(0, 1, len(knots)), knots, bc_type="natural")
    return spline(np.linspace(0, 1, count))


def around(sides: int) -> np.ndarray:
    """The angles of a closed ring, whose last point repeats its first."""
    return np.linspace(-np.pi, np.pi, sides + 1)


def oval(angles: ArrayLike, roundness: ArrayLike = 1.0) -> tuple[np.ndarray, np.ndarray]:
    """Sine and cosine, pushed toward a square as `roundness` falls from 1 to 0."""
    sine, cosine = np.sin(angles), np.cos(angles)
    power = 2 / np.asarray(roundness)
    radius = (np.abs(sine) ** power + np.abs(cosine) ** power) ** (-1 / power)
    return sine * radius, cosine * radius


def grid_triangles(rows: int, columns: int) -> np.ndarray:
    corner = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    return (corner + np.array([0, 1, columns + 1, 0, columns + 1, columns])).reshape(-1, 3)


def loft(rings: np.ndarray, colours: ArrayLike = WHITE, uvs: ArrayLike = (0.0, 0.0)) -> Mesh:
    """The smooth surface through closed `rings` (rows, sides + 1, 3), facing outward."""
    rows, columns, _ = rings.shape
    positions = rings.reshape(-1, 3)
    triangles = grid_triangles(rows, columns)
    a, b, c = np.moveaxis(positions[triangles], 1, 0)
    areas = np.cross(b - a, c - a)
    if np.sum(areas * (a - positions.mean(axis=0))) < 0:
        triangles, areas = triangles[:, ::-1], -areas
    sums = np.zeros_like(positions)
    np.add.at(sums, triangles, areas[:, None])
    normals = sums.reshape(rings.shape)
    normals[:, 0] = normals[:, -1] = normals[:, 0] + normals[:, -1]
    for end in (0, -1):
        if np.ptp(rings[end], axis=0).max() < 1e-6:  # the ring has closed to a point
            normals[end] = normals[end].sum(axis=0)
    return Mesh(
        positions,
        unit(normals).reshape(-1, 3),
        np.broadcast_to(np.asarray(uvs, float), (rows, columns, 2)).reshape(-1, 2),
        np.broadcast_to(np.asarray(colours, float), rings.shape).reshape(-1, 3),
        triangles,
    )


def sweep(
    path: np.ndarray,
    facing: ArrayLike,
    width: ArrayLike,
    thickness: ArrayLike,
    colours: ArrayLike,
    *,
    sides: int = 6,
    roundness: float = 1.0,
) -> Mesh:
    """An oval carried along `path` (n, 3), its flat side toward `facing`. Sizes are halves."""
    along = unit(np.gradient(path, axis=0))
    across = unit(np.cross(along, np.asarray(facing, float)))
    out = np.cross(across, along)
    sine, cosine = oval(around(sides) + np.pi / 2, roundness)
    wide = (across * np.reshape(width, (-1, 1)))[:, None] * sine[:, None]
    thick = (out * np.reshape(thickness, (-1, 1)))[:, None] * cosine[:, None]
    return loft(path[:, None] + wide + thick, colours)


def ball(
    centre: ArrayLike, radii: ArrayLike, colour: ArrayLike, sides: int = 8, roundness: float = 1.0
) -> Mesh:
    radius, height = oval(np.linspace(0, np.pi, sides // 2 + 2)[:, None], roundness)
    sine, cosine = oval(around(sides), roundness)
    sphere = points(radius * sine, height, radius * cosine)
    return loft(np.asarray(centre) + sphere * np.asarray(radii), colour)


def turned(outline: ArrayLike, colours: ArrayLike, sides: int = 16) -> Mesh:
    """A thing turned on a lathe about Y, from rows of (radius, height)."""
    radius, height = np.asarray(outline, float).T[..., None]
    angles = around(sides)
    return loft(points(radius * np.sin(angles), height, radius * np.cos(angles)), colours)


def moved(mesh: Mesh, rotation: np.ndarray, shift: ArrayLike = (0.0, 0.0, 0.0)) -> Mesh:
    """Turn a mesh by a (3, 3) matrix, then shift it."""
    positions = mesh.positions @ rotation.T + np.asarray(shift)
    return replace(mesh, positions=positions, normals=mesh.normals @ rotation.T)


def shifted(mesh: Mesh, shift: ArrayLike) -> Mesh:
    return replace(mesh, positions=mesh.positions + np.asarray(shift))


def mirrored(mesh: Mesh) -> Mesh:
    """The mesh on the other side of x = 0."""
    return replace(moved(mesh, np.diag(MIRROR)), triangles=mesh.triangles[:, ::-1])


def joined(meshes: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0, *(len(mesh.positions) for mesh in meshes[:-1])])
    return Mesh(
        np.concatenate([mesh.positions for mesh in meshes]),
        np.concatenate([mesh.normals for mesh in meshes]),
        np.concatenate([mesh.uvs for mesh in meshes]),
        np.concatenate([mesh.colours for mesh in meshes]),
        np.concatenate([m.triangles + start for m, start in zip(meshes, starts, strict=True)]),
    )
