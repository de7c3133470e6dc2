"""Floors, ceilings and walls. Each is built at the origin; a wall faces +Z and stands behind it."""

from collections.abc import Iterator

import numpy as np

from shosa.figures import furniture, shapes
from shosa.figures.joinery import Span, about, bays, box, panel, upright
from shosa.figures.materials import PLAIN, material
from shosa.figures.props import KINDS, Prop
from shosa.motion.mesh import Mesh, Surface, rgb

TIMBER = (0.47, 0.32, 0.21)
PALE_TIMBER = (0.70, 0.53, 0.35)
LACQUER = (0.17, 0.12, 0.11)
MAT = 1.8  # m, the usual length of a mat
DOOR = 0.9  # m, the usual width of a sliding door
POST = 0.12  # m square
LINTEL = 0.68  # of a wall's height
FACE = -0.04  # m, where a wall's plaster and paper lie within its frame


def _timber(x: Span, y: Span, z: Span, colour: tuple[float, ...] = TIMBER) -> Surface:
    return Surface(box(x, y, z, colour), material("timber"))


def mat_layout(columns: int, rows: int) -> Iterator[tuple[int, int, bool]]:
    """Each mat's lowest corner on an even grid of half mats, and whether it lies along X.

    They go in rings, so that in a square room four corners never meet.
    """
    for ring in range(min(columns, rows) // 2):
        for column in range(ring, columns - ring, 2):
            yield from ((column, row, True) for row in (ring, rows - ring - 1))
        for row in range(ring + 1, rows - ring - 1, 2):
            yield from ((column, row, False) for column in (ring, columns - ring - 1))


def tatami(prop: Prop) -> Iterator[Surface]:
    width, height, depth = prop.size
    columns, rows = 2 * len(bays(width, MAT)), 2 * len(bays(depth, MAT))
    east, south = np.array([width / columns, 0, 0]), np.array([0, 0, depth / rows])
    random = np.random.default_rng(0)
    for column, row, along_x in mat_layout(columns, rows):
        corner = column * east + row * south - (width / 2, 0, depth / 2)
        # Rush catches the light differently along and across its weave.
        tint = np.multiply(prop.colour, 1.04 if along_x else 0.98) + random.normal(0, 0.008)
        sides = (corner + south, 2 * east, -south) if along_x else (corner, 2 * south, east)
        yield Surface(panel(*sides, tint), material("straw"))
    for side in (-1, 1):
        x, z = about(side * (width + POST) / 2, POST), about(side * (depth + POST) / 2, POST)
        yield _timber(x, (-height, 0), about(0, depth))
        yield _timber(about(0, width + 2 * POST), (-height, 0), z)


def ceiling(prop: Prop) -> Iterator[Surface]:
    width, height, depth = prop.size
    for index, (near, far) in enumerate(bays(depth, 0.45)):
        tint = np.multiply(prop.colour, 1.0 if index % 2 else 0.93)
        board = panel((-width / 2, height, near), (width, 0, 0), (0, 0, far - near), tint)
        yield Surface(board, material("timber"))
    for x, _ in bays(width, MAT)[1:]:
        yield _timber(about(x, POST), (0, height), about(0, depth))


def _frame(prop: Prop, *, lintel: float = LINTEL) -> Iterator[Surface]:
    """End posts, a lintel with plaster above it, and a top plate."""
    width, height, _ = prop.size
    span, low = about(0, width), lintel * height
    for x in span:
        yield _timber(about(x, POST), (0, height), (-POST + 0.03, 0.03))
    yield _timber(span, (low, low + 0.1), (-POST + 0.04, 0.02))
    yield _timber(span, (height - 0.16, height - 0.002), (-POST + 0.04, 0.02))
    yield Surface(upright(span, (low, height), FACE, prop.colour, recess=0.16), PLAIN)


def wall(prop: Prop) -> Iterator[Surface]:
    width, height, _ = prop.size
    yield from _frame(prop)
    yield _timber(about(0, width), (0, 0.07), (-0.08, 0))
    plaster = upright(about(0, width), (0, LINTEL * height), FACE, prop.colour, recess=0.16)
    yield Surface(plaster, PLAIN)


def window(prop: Prop) -> Iterator[Surface]:
    """A plaster wall with a round paper window."""
    width, height, _ = prop.size
    yield from wall(prop)
    angles = shapes.around(48)
    rim = np.vstack([(0, 0), np.column_stack([np.cos(angles), np.sin(angles)])])
    x, y = (rim * min(0.33 * width, 0.235 * height)).T
    fan = np.array([(0, index, index + 1) for index in range(1, len(angles))])
    forward = np.tile((0.0, 0.0, 1.0), (len(rim), 1))
    places = shapes.points(x, y + 0.39 * height, FACE + 0.012)
    pane = Mesh(places, forward, 0.5 + rim * (0.5, -0.5), np.ones_like(forward), fan)
    yield Surface(pane, material("round-window"))


def _doors(prop: Prop, picture: str, bottom: float) -> Iterator[Surface]:
    width, height, _ = prop.size
    yield from _frame(prop)
    yield _timber(about(0, width), (0, 0.025), (-0.08, 0.01), PALE_TIMBER)
    for index, span in enumerate(bays(width, DOOR)):
        part = (index % 4 / 4, (index % 4 + 1) / 4)
        yield Surface(upright(span, (bottom, LINTEL * height), FACE, part=part), material(picture))


def shoji(prop: Prop) -> Iterator[Surface]:
    """Paper doors over a boarded skirt, under a lattice transom."""
    width, height, _ = prop.size
    skirt, transom = 0.085 * height, (LINTEL * height + 0.1, 0.83 * height)
    yield from _doors(prop, "shoji", skirt)
    yield _timber(about(0, width), (0, skirt), (-0.06, FACE), PALE_TIMBER)
    yield _timber(about(0, width), about(skirt, 0.035), (-0.06, FACE + 0.012))
    yield _timber(about(0, width), about(transom[1], 0.04), (-0.06, FACE + 0.03))
    for span in bays(width, DOOR):
        yield Surface(upright(span, transom, FACE + 0.01), material("transom"))
        yield _timber(about(span[0], 0.05), (0, transom[1]), (-0.06, FACE + 0.02))


def fusuma(prop: Prop) -> Iterator[Surface]:
    """Painted doors in lacquered frames."""
    width, height, _ = prop.size
    yield from _doors(prop, "doors", 0.0)
    for y in (0.04, LINTEL * height - 0.012):
        yield _timber(about(0, width), about(y, 0.03), (-0.06, FACE + 0.01), LACQUER)
    for x, _ in bays(width, DOOR)[1:]:
        yield _timber(about(x, 0.04), (0, LINTEL * height), (-0.06, FACE + 0.012), LACQUER)


def tokonoma(prop: Prop) -> Iterator[Surface]:
    """An alcove with a raised floor, a hanging scroll and flowers."""
    width, height, depth = prop.size
    span, step, half = about(0, width), 0.045 * height, width / 2
    yield from _frame(prop, lintel=0.76)
    yield _timber(span, (0, step), (-0.08, 0.0), LACQUER)
    yield _timber(span, (0, step - 0.004), (-depth, -0.08), PALE_TIMBER)
    pillar = shapes.turned([(0.08, 0), (0.076, height / 2), (0.072, height)], (0.56, 0.33, 0.2))
    yield Surface(shapes.shifted(pillar, (half - 0.02, 0, 0)), PLAIN)

    plaster, up = np.multiply(prop.colour, (0.93, 0.93, 0.88)), (0, height, 0)
    for corner, across in (
        ((-half, 0, -depth), (width, 0, 0)),
        ((-half, 0, 0), (0, 0, -depth)),
        ((half, 0, -depth), (0, 0, depth)),
    ):
        yield Surface(panel(corner, across, up, plaster, recess=0.2), PLAIN)
        behind = panel(np.add(corner, across), np.negative(across), up, prop.colour)
        yield Surface(behind, PLAIN)
    yield _timber(span, (height - 0.04, height - 0.004), (-depth, -0.08))

    hung = 0.2 * height, 0.73 * height
    scroll_width = min((hung[1] - hung[0]) / 2.75, width / 2)
    yield Surface(upright(about(0, scroll_width), hung, 0.02 - depth), material("scroll"))
    for y, extra, size in ((hung[0], 0.08, 0.03), (hung[1], 0.0, 0.016)):
        rod = about(0, scroll_width + extra), about(y, size), about(0.025 - depth, size)
        yield _timber(*rod, LACQUER)
    usual = KINDS["flowers"]
    spread, tall, deep = (side * height / 2.6 for side in usual.size)
    branches = prop._replace(size=(spread, tall, deep), colour=rgb(usual.colour))
    for mesh, made_of in furniture.flowers(branches):
        yield Surface(shapes.shifted(mesh, (-0.26 * width, step, -0.5 * depth)), made_of)
