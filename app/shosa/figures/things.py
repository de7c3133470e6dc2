"""Things that can be picked up. Each is built at the origin, inside the solid that is gripped."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from shosa.figures import joinery, shapes
from shosa.figures.furniture import DARK_WOOD
from shosa.figures.joinery import about
from shosa.figures.materials import PLAIN
from shosa.figures.props import KINDS, Prop
from shosa.motion.mesh import Surface

MATCHA = (0.47, 0.62, 0.22)
CLAY = (0.72, 0.58, 0.44)
BAMBOO = (0.80, 0.66, 0.40)
FAN_RIBS = 5
_BOWL = (  # shares of its radius and height, up the outside and down to the tea
    *((0.0, 0.0), (0.5, 0.0), (0.5, 0.07), (0.86, 0.12), (0.99, 0.26), (1.0, 0.6), (1.0, 0.97)),
    *((0.95, 1.0), (0.9, 0.97), (0.89, 0.6), (0.88, 0.6), (0.0, 0.6)),
)


def bowl(prop: Prop) -> Iterator[Surface]:
    """A chawan, with tea in it."""
    width, height, depth = prop.size
    lip = np.add(prop.colour, 1.0) / 2
    colours = [*[CLAY] * 3, *[prop.colour] * 3, lip, lip, lip, prop.colour, MATCHA, MATCHA]
    mesh = shapes.turned(np.multiply(_BOWL, (width / 2, height)), np.array(colours)[:, None], 24)
    yield Surface(replace(mesh, positions=mesh.positions * (1, 1, depth / width)), PLAIN)


def fan(prop: Prop) -> Iterator[Surface]:
    """A folded sensu, along X: pleats of paper between two guards, and bare ribs at the pivot."""
    width, height, depth = prop.size
    whole, paper = about(0, width), (-0.12 * width, 0.495 * width)
    parts = [
        joinery.box(whole, (0, height), about(z, 0.12 * depth), DARK_WOOD)
        for z in about(0, 0.88 * depth)
    ]
    for index, z in enumerate(np.linspace(-0.3, 0.3, FAN_RIBS) * depth):
        shade = np.multiply(prop.colour, 1 - 0.22 * (index % 2))
        parts.append(joinery.box(paper, (0, height), about(z, 0.152 * depth), shade))
        ribs = (-0.49 * width, paper[0]), about(height / 2, 0.7 * height), about(z, 0.11 * depth)
        parts.append(joinery.box(*ribs, BAMBOO))
    pivot = about(-0.43 * width, 0.3 * height), about(height / 2, 0.3 * height)
    parts.append(joinery.box(*pivot, about(0, 1.08 * depth), (0.9, 0.8, 0.5)))
    yield Surface(shapes.joined(parts), PLAIN)


def tray(prop: Prop) -> Iterator[Surface]:
    """An ozen: a rimmed tray of lacquer on two feet, set in so that fingers go under it."""
    width, height, depth = prop.size
    under = height * (1 - KINDS["tray"].top)
    floor, rim = (under + height) / 2, 0.04 * min(width, depth)
    across, along = about(0, width - 2 * rim), about(0, depth - 2 * rim)
    parts = [joinery.box(across, (under, floor), along, prop.colour)]
    for x in about(0, width - rim):
        parts.append(joinery.box(about(x, rim), (under, height), along, DARK_WOOD))
    for z in about(0, depth - rim):
        parts.append(joinery.box(about(0, width), (under, height), about(z, rim), DARK_WOOD))
    for x in about(0, 0.45 * width):
        parts.append(joinery.box(about(x, 1.4 * rim), (0, under), about(0, 0.8 * depth), DARK_WOOD))
    yield Surface(shapes.joined(parts), PLAIN)
