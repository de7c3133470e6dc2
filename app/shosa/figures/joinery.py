"""Flat-sided meshes: panels, boxes and lattices."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from shosa.figures import shapes
from shosa.motion.mesh import Mesh

Span = tuple[float, float]  # from low to high, in metres

CORNER_REACH = 0.35  # m over which a recessed panel darkens toward its edges
GRAIN = (1.7, 0.35)  # m of timber in one repeat of its texture, along and across the grain


def panel(
    corner: ArrayLike,
    across: ArrayLike,
    up: ArrayLike,
    colour: ArrayLike = shapes.WHITE,
    *,
    part: Span = (0.0, 1.0),
    recess: float = 0.0,
) -> Mesh:
    """A rectangle from its lower left `corner`, showing that `part` of a texture's width.

    Its edges are darker by the share `recess`, as they are where a wall meets its frame.
    """
    sides = np.array([across, up], float)
    margins = CORNER_REACH / np.maximum(np.linalg.norm(sides, axis=1), CORNER_REACH / 0.4)
    steps = [(0, m / 3, m, 1 - m, 1 - m / 3, 1) if recess else (0, 1) for m in margins]
    u, v = (grid.ravel() for grid in np.meshgrid(*steps))
    light = np.ones(len(u))
    for along, margin in zip((u, v), margins, strict=True):
        light *= 1 - recess * np.maximum(1 - np.minimum(along, 1 - along) / margin, 0) ** 2
    return Mesh(
        np.asarray(corner) + np.column_stack([u, v]) @ sides,
        np.tile(shapes.unit(np.cross(*sides)), (len(u), 1)),
        np.column_stack([part[0] + u * (part[1] - part[0]), 1 - v]),
        light[:, None] ** np.array([1.0, 1.1, 1.2]) * np.asarray(colour),
        shapes.grid_triangles(len(steps[1]), len(steps[0])),
    )


def upright(
    x: Span,
    y: Span,
    z: float,
    colour: ArrayLike = shapes.WHITE,
    *,
    part: Span = (0.0, 1.0),
    recess: float = 0.0,
) -> Mesh:
    """A panel that faces +Z."""
    across, up = (x[1] - x[0], 0, 0), (0, y[1] - y[0], 0)
    return panel((x[0], y[0], z), across, up, colour, part=part, recess=recess)


def box(x: Span, y: Span, z: Span, colour: ArrayLike) -> Mesh:
    """A block whose texture runs along its longest side."""
    low, high = np.array([x, y, z]).T
    edges = np.diag(high - low)
    longest = int(np.argmax(high - low))
    faces = []
    for axis in range(3):
        first, second = edges[(axis + 1) % 3], edges[(axis + 2) % 3]
        faces += [panel(low + edges[axis], first, second), panel(low, second, first)]
    mesh = shapes.joined(faces)
    along = mesh.positions[:, longest]
    uvs = np.column_stack([along, mesh.positions.sum(axis=1) - along]) / GRAIN
    return Mesh(mesh.positions, mesh.normals, uvs, mesh.colours * colour, mesh.triangles)


def about(middle: float, width: float) -> Span:
    return middle - width / 2, middle + width / 2


def bays(width: float, usual: float) -> Sequence[Span]:
    """Equal spans across a centred `width`, each as near to the `usual` as can be."""
    edges = np.linspace(-width / 2, width / 2, max(round(width / usual), 1) + 1).tolist()
    return list(pairwise(edges))
