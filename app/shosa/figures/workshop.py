"""The workshop's floor, bench and tools. Each is built at the origin."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.spatial.transform import Rotation

from shosa.figures import joinery, shapes
from shosa.figures.furniture import IRON
from shosa.figures.joinery import about
from shosa.figures.materials import PLAIN, material
from shosa.figures.props import SHAFT, Prop
from shosa.figures.things import BAMBOO
from shosa.motion.mesh import Mesh, Surface

TOP, LEG = 0.05, 0.06  # m thick
BOARD = 0.3  # m wide
WATER = (0.42, 0.68, 0.86)
SPOKES = 4  # none is where the hands go
_GLASS = (  # shares of its radius and height, up the outside and down to the water
    *((0.0, 0.0), (0.92, 0.0), (0.98, 0.03), (0.99, 0.1), (0.99, 0.11), (1.0, 0.66), (1.0, 0.67)),
    *((1.0, 0.98), (0.96, 1.0), (0.92, 0.98), (0.92, 0.67), (0.91, 0.66), (0.0, 0.66)),
)
_HEAD = ((0, 0), (0.85, 0), (1, 0.04), (1, 0.2), (0.8, 0.32), (0.8, 0.5))  # from a face to the eye


def boards(prop: Prop) -> Iterator[Surface]:
    width, height, depth = prop.size
    spans, random = joinery.bays(depth, BOARD), np.random.default_rng(0)
    tints = np.outer(random.uniform(0.92, 1.04, len(spans)), prop.colour)
    for (near, far), tint in zip(spans, tints, strict=True):
        top = joinery.panel((-width / 2, 0, far), (width, 0, 0), (0, 0, near - far), tint)
        yield Surface(top, material("timber"))
    base = joinery.box(about(0, width), (-height, -0.01), about(0, depth), 0.6 * tints[0])
    yield Surface(base, material("timber"))


def bench(prop: Prop) -> Iterator[Surface]:
    width, height, depth = prop.size
    top, leg = min(TOP, height / 4), min(LEG, width / 4, depth / 4)
    under, shade = height - top, np.multiply(prop.colour, 0.72)
    across, along = about(0, width - 3 * leg), about(0, depth - 2 * leg)
    parts = [joinery.box(about(0, width), (under, height), about(0, depth), prop.colour)]
    for x in across:
        parts += [joinery.box(about(x, leg), (0, under), about(z, leg), shade) for z in along]
        parts.append(joinery.box(about(x, leg / 2), about(0.25 * height, leg), along, shade))
    parts += [joinery.box(across, (under - leg, under), about(z, leg / 2), shade) for z in along]
    parts.append(joinery.box(across, about(0.25 * height, leg), about(0, leg / 2), shade))
    yield Surface(shapes.joined(parts), material("timber"))


def glass(prop: Prop) -> Iterator[Surface]:
    """A tumbler, two thirds full."""
    width, height, _ = prop.size
    clear, lip = prop.colour, (1.0, 1.0, 1.0)
    colours = [*[clear] * 4, WATER, WATER, clear, clear, lip, clear, clear, WATER, WATER]
    outline = np.multiply(_GLASS, (width / 2, height))
    yield Surface(shapes.turned(outline, np.array(colours)[:, None], 24), PLAIN)


def hammer(prop: Prop) -> Iterator[Surface]:
    """It stands on one face, with its shaft level and toward -Z."""
    width, height, depth = prop.size
    outline = [*_HEAD, *((radius, 1 - level) for radius, level in _HEAD[-2::-1])]
    head = shapes.turned(np.multiply(outline, (width / 2, height)), prop.colour)
    shaft = _rod(SHAFT * width, depth, BAMBOO, (math.pi / 2, 0, 0), (0, height / 2, -depth / 2))
    yield Surface(shapes.joined([shapes.shifted(head, (0, 0, (depth - width) / 2)), shaft]), PLAIN)


def wheel(prop: Prop) -> Iterator[Surface]:
    """Upright on its rim, with its axle along Z. One spoke is painted, to show how it turns."""
    _, height, depth = prop.size
    tube, hub = depth / 2, (0, height / 2, 0)
    radius, about_tube = height / 2 - tube, shapes.around(12)
    outline = np.column_stack([radius + tube * np.cos(about_tube), tube * np.sin(about_tube)])
    upright = Rotation.from_rotvec((math.pi / 2, 0, 0)).as_matrix()
    parts = [shapes.moved(shapes.turned(outline, prop.colour, 48), upright, hub)]
    parts.append(_rod(2.2 * tube, depth, IRON, (math.pi / 2, 0, 0), (0, height / 2, -tube)))
    for spoke in range(SPOKES):
        colour = np.multiply(prop.colour, 0.85) if spoke else (0.85, 0.27, 0.18)
        parts.append(
            _rod(0.55 * tube, radius, colour, (0, 0, math.tau * (spoke + 0.5) / SPOKES), hub)
        )
    yield Surface(shapes.joined(parts), PLAIN)


def _rod(
    radius: float,
    length: float,
    colour: tuple[float, ...] | np.ndarray,
    turn: tuple[float, ...],
    start: tuple[float, ...],
) -> Mesh:
    """Along +Y from `start`, before it is turned."""
    bevel = min(0.2 * radius, length / 4)
    half = [(0.0, 0.0), (radius - bevel, 0.0), (radius, bevel), (radius, 2 * bevel)]
    outline = [*half, *((out, length - along) for out, along in half[::-1])]
    return shapes.moved(
        shapes.turned(outline, colour), Rotation.from_rotvec(turn).as_matrix(), start
    )
