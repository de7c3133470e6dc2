"""What lies out of doors: raised ground, holes, poles and hedges. Each is built at the origin."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from shosa.figures import shapes
from shosa.figures.joinery import Span, about, bays, box, panel
from shosa.figures.materials import PLAIN, material
from shosa.figures.props import Prop
from shosa.motion.mesh import Mesh, Surface

PAVING, MASONRY, FOLIAGE = 2.0, 1.1, 1.0  # m in one repeat of each texture
WALL_TINT, RISER_TINT = 0.84, 0.72  # of the colour of the top
RIM, RIM_HEIGHT = 0.07, 0.006  # m, of the stones round a hole
RIM_COLOUR, CAP_COLOUR = (0.55, 0.53, 0.5), (0.17, 0.14, 0.13)
HEDGE_BAY, HEDGE_SHOULDER = 0.3, 0.07  # m between its bulges, and of its rounded top


def _mapped(mesh: Mesh, metres: float) -> Mesh:
    """With a texture laid on from above, or from the nearest side."""
    (x, y, z), facing = mesh.positions.T, np.abs(mesh.normals).argmax(axis=1)
    uvs = np.column_stack([np.where(facing == 0, z, x), np.where(facing == 1, z, -y)])
    return replace(mesh, uvs=uvs / metres)


def _raised(prop: Prop, z: Span, back: float, front: float, riser: float) -> Iterator[Surface]:
    """A solid from the floor up to a top with these heights; its front begins at `riser`."""
    left, right = about(0, prop.size[0])
    floor, tint = -prop.place[1], np.multiply(prop.colour, WALL_TINT)
    corners = np.array([(left, front, z[1]), (right, front, z[1]), (right, back, z[0])])
    corners = np.vstack([corners, (left, back, z[0])])
    top = panel(corners[0], corners[1] - corners[0], corners[3] - corners[0], prop.colour)
    yield Surface(_mapped(top, PAVING), material("paving"))
    for index, (start, end) in enumerate(zip(corners, np.roll(corners, -1, axis=0), strict=True)):
        is_riser = index == 0 and prop.kind == "steps"
        low = riser if index == 0 else floor
        colour = np.multiply(prop.colour, RISER_TINT) if is_riser else tint
        side = panel((start[0], low, start[2]), (end - start) * (1, 0, 1), (0, 1, 0), colour)
        side.positions[2:, 1] = start[1], end[1]
        yield Surface(_mapped(side, MASONRY), material("masonry"))


def platform(prop: Prop) -> Iterator[Surface]:
    _, height, depth = prop.size
    yield from _raised(prop, about(0, depth), height, height, -prop.place[1])


def slope(prop: Prop) -> Iterator[Surface]:
    _, height, depth = prop.size
    yield from _raised(prop, about(0, depth), height, 0.0, -prop.place[1])


def steps(prop: Prop) -> Iterator[Surface]:
    _, height, depth = prop.size
    rise, tread = height / prop.treads, depth / prop.treads
    for index in range(prop.treads):
        front, top = depth / 2 - index * tread, (index + 1) * rise
        below = top - rise if index else -prop.place[1]
        yield from _raised(prop, (front - tread, front), top, top, below)


def hole(prop: Prop) -> Iterator[Surface]:
    """A stone-lined pit, which darkens toward its bottom, and its rim."""
    width, fall, depth = prop.size
    x, z = about(0, width), about(0, depth)
    corners = np.array([(x[a], -fall, z[b]) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))])
    for corner, across in zip(corners, np.roll(corners, -1, axis=0) - corners, strict=True):
        side = panel(corner, across, (0, fall, 0), prop.colour)
        side.colours[:2] *= 0.12
        yield Surface(_mapped(side, MASONRY), material("masonry"))
    dark = np.multiply(prop.colour, 0.1)
    yield Surface(panel(corners[3], (width, 0, 0), (0, 0, -depth), dark), PLAIN)
    for side_of in (-1, 1):
        ends = about(0, width + 2 * RIM), about(side_of * (depth + RIM) / 2, RIM)
        for across_x, along_z in (ends, (about(side_of * (width + RIM) / 2, RIM), z)):
            yield Surface(box(across_x, (0, RIM_HEIGHT), along_z, RIM_COLOUR), PLAIN)


def pole(prop: Prop) -> Iterator[Surface]:
    """A lacquered post with a dark foot and cap."""
    size = np.array(prop.size) * (0.5, 1, 0.5)

    def part(outline: ArrayLike, colour: ArrayLike) -> Surface:
        mesh = shapes.turned(outline, colour, sides=12)
        return Surface(replace(mesh, positions=mesh.positions * size), PLAIN)

    yield part([(1, 0), (1, 0.11), (0.8, 0.115)], CAP_COLOUR)
    yield part([(0.84, 0.11), (0.76, 0.94)], prop.colour)
    yield part([(0.7, 0.935), (0.92, 0.94), (0.92, 0.98), (0, 1)], CAP_COLOUR)


def hedge(prop: Prop) -> Iterator[Surface]:
    """Clipped, with a slightly uneven top and darker toward its foot."""
    width, height, depth = prop.size
    shoulder = min(HEDGE_SHOULDER, min(prop.size) / 3)
    x, z = (np.array([low for low, _ in bays(each, HEDGE_BAY)]) for each in (width, depth))
    sides: list[tuple[ArrayLike, ArrayLike]]
    sides = [(x, -depth / 2), (width / 2, z), (-x, depth / 2), (-width / 2, -z)]
    outline = np.concatenate([shapes.points(a, 0, b) for a, b in sides])
    bumps = np.random.default_rng(len(outline)).uniform(-0.2, 0, (2, len(outline))) * shoulder
    half = np.array([width, 1, depth]) / 2
    inner = outline * (1 - shoulder / half)
    ridge = outline * (1 - min(width, depth) / 2 / half)
    levels = (0.0, height - shoulder + bumps[0], height + bumps[1], height)
    rings = np.array([outline, outline, inner, ridge])
    for ring, level in zip(rings, levels, strict=True):
        ring[:, 1] = level
    shades = np.array([0.62, 0.92, 1.12, 1.16])[:, None, None] * prop.colour
    mesh = shapes.loft(np.concatenate([rings, rings[:, :1]], axis=1), shades)
    apart = mesh.triangles.ravel()  # so that each face takes its texture from its own side
    a, b, c = np.moveaxis(mesh.positions[mesh.triangles], 1, 0)
    faces = np.repeat(np.cross(b - a, c - a), 3, axis=0)
    order = np.arange(len(apart)).reshape(-1, 3)
    flat = Mesh(mesh.positions[apart], faces, mesh.uvs[apart], mesh.colours[apart], order)
    leafy = replace(_mapped(flat, FOLIAGE), normals=mesh.normals[apart])
    yield Surface(leafy, material("foliage"))


def gravel(prop: Prop) -> Iterator[Surface]:
    """Raked gravel, within a kerb that goes below the floor."""
    width, height, depth = prop.size
    bed = panel((-width / 2, 0, depth / 2), (width, 0, 0), (0, 0, -depth), prop.colour)
    yield Surface(_mapped(bed, PAVING), material("gravel"))
    for side in (-1, 1):
        ends = about(0, width + 4 * RIM), about(side * (depth / 2 + RIM), 2 * RIM)
        for x, z in (ends, (about(side * (width / 2 + RIM), 2 * RIM), about(0, depth))):
            yield Surface(box(x, (-height, 0), z, RIM_COLOUR), PLAIN)
