"""Things that stand on the floor. Each is built at the origin, facing +Z."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from shosa.figures import joinery, shapes
from shosa.figures.joinery import Span, about, panel
from shosa.figures.materials import LIT, PLAIN, material
from shosa.figures.props import KINDS, Prop
from shosa.motion.mesh import Surface, rgb

DARK_WOOD = (0.20, 0.13, 0.11)
CELADON = (0.66, 0.78, 0.70)
IRON = (0.24, 0.25, 0.28)
SCREEN_LEAVES = 6
FOLDS = (0.72, 0.9)  # the light left deep in a fold, on the leaf to its left and to its right

_BRANCHES = (  # in shares of the arrangement's width, height and depth
    ((0, 0.3, 0), (0.03, 0.55, 0), (-0.12, 0.76, -0.2), (0.04, 1.0, 0)),
    ((0, 0.3, 0), (0.12, 0.48, 0.1), (0.33, 0.54, 0.3), (0.5, 0.7, 0.2)),
    ((0, 0.3, 0), (-0.14, 0.44, 0.2), (-0.32, 0.45, 0.4), (-0.48, 0.54, 0.3)),
    ((0.02, 0.56, 0), (0.14, 0.68, 0), (0.2, 0.84, -0.2)),
)


def box(prop: Prop) -> Iterator[Surface]:
    width, height, depth = prop.size
    block = joinery.box(about(0, width), (0, height), about(0, depth), prop.colour)
    yield Surface(block, material("timber"))


def byoubu(prop: Prop) -> Iterator[Surface]:
    """A painted screen of six leaves, standing in a zigzag."""
    width, height, depth = prop.size
    hinge = np.arange(SCREEN_LEAVES + 1)
    feet = shapes.points((hinge / SCREEN_LEAVES - 0.5) * width, 0, (0.5 - hinge % 2) * depth * 0.9)
    tint = np.divide(prop.colour, rgb(KINDS["byoubu"].colour))
    for index in range(SCREEN_LEAVES):
        across = feet[index + 1] - feet[index]
        length = float(np.linalg.norm(across))
        frame = np.column_stack([across / length, (0, 1, 0), np.cross(across / length, (0, 1, 0))])
        part = (index / SCREEN_LEAVES, (index + 1) / SCREEN_LEAVES)
        front = joinery.upright((0, length), (0, height), 0.0, tint, part=part)
        in_fold = (front.positions[:, :1] > 0) != bool(index % 2)
        front = replace(front, colours=front.colours * np.where(in_fold, FOLDS[index % 2], 1.0))
        back = panel((length, 0, 0), (-length, 0, 0), (0, height, 0), (0.36, 0.40, 0.46))
        rails: list[tuple[Span, Span]] = [
            ((0, length), (0, 0.025)),
            ((0, length), (height - 0.02, height)),
        ]
        if index in (0, SCREEN_LEAVES - 1):
            rails.append((about(length if index else 0, 0.024), (0, height)))
        rim = [joinery.box(x, y, about(0, 0.026), DARK_WOOD) for x, y in rails]
        yield Surface(shapes.moved(front, frame, feet[index]), material("screen"))
        yield Surface(shapes.moved(shapes.joined([back, *rim]), frame, feet[index]), PLAIN)


def table(prop: Prop) -> Iterator[Surface]:
    """A low table, laid for tea."""
    width, height, depth = prop.size
    under, shaded = height * 0.88, np.multiply(prop.colour, 0.75)
    parts = [
        joinery.box(about(0, width), (under, height), about(0, depth), prop.colour),
        joinery.box(about(0, width * 0.86), (height * 0.72, under), about(0, depth * 0.8), shaded),
    ]
    for x in about(0, width * 0.84):
        parts += [
            joinery.box(about(x, 0.065), (0, under), about(z, 0.065), shaded)
            for z in about(0, depth * 0.76)
        ]
    yield Surface(shapes.joined(parts), material("timber"))

    cup = shapes.turned(
        [(0.02, 0), (0.033, 0.02), (0.036, 0.06), (0.032, 0.06), (0.031, 0.048), (0, 0.048)],
        np.array([*[CELADON] * 4, *[(0.55, 0.62, 0.25)] * 2])[:, None],
        sides=10,
    )
    body = [(0.04, 0), (0.072, 0.03), (0.07, 0.07), (0.035, 0.1), (0.01, 0.105), (0, 0.125)]
    spout = shapes.curve([(0.06, 0.04, 0), (0.095, 0.06, 0), (0.115, 0.095, 0)], 4)
    arc = np.linspace(0, np.pi, 9)
    handle = shapes.points(0.055 * np.cos(arc), 0.08 + 0.095 * np.sin(arc), 0)
    pot = [
        shapes.turned(body, IRON, sides=12),
        shapes.sweep(spout, (0, 0, 1), (0.016, 0.012, 0.009, 0.007), 0.01, IRON),
        shapes.sweep(handle, (0, 0, 1), 0.005, 0.005, (0.72, 0.56, 0.32), sides=4),
    ]
    cups = [shapes.shifted(cup, (0.16 * width, height, z * depth)) for z in (-0.2, 0.22)]
    yield Surface(
        shapes.joined([shapes.shifted(shapes.joined(pot), (-0.1 * width, height, 0)), *cups]), PLAIN
    )


def cushion(prop: Prop) -> Iterator[Surface]:
    width, height, depth = prop.size
    reach = np.array([0, 0.1, 0.5, 0.85, 1.0, 0.9])[:, None]
    rise = np.array([0.78, 0.92, 1.0, 0.8, 0.4, 0.0])[:, None]
    sine, cosine = shapes.oval(shapes.around(32), 0.25)
    rings = shapes.points(reach * sine * width / 2, rise * height, reach * cosine * depth / 2)
    yield Surface(shapes.loft(rings, (0.6 + 0.45 * rise[..., None]) * prop.colour), PLAIN)
    yield Surface(shapes.ball((0, height * 0.85, 0), (0.02, 0.008, 0.02), (0.9, 0.8, 0.5)), PLAIN)


def lantern(prop: Prop) -> Iterator[Surface]:
    """An andon: a paper shade on a wooden stand."""
    width, height, depth = prop.size
    x, z, shade = about(0, width - 0.02), about(0, depth - 0.02), (0.3 * height, 0.95 * height)
    frame = [
        joinery.box(about(a, 0.02), (0, height), about(b, 0.02), DARK_WOOD) for a in x for b in z
    ]
    for y in (0.08 * height, *shade):
        frame += [joinery.box(x, about(y, 0.018), about(b, 0.018), DARK_WOOD) for b in z]
        frame += [joinery.box(about(a, 0.018), about(y, 0.018), z, DARK_WOOD) for a in x]
    yield Surface(shapes.joined(frame), PLAIN)
    corners = np.array([(x[a], shade[0], z[b]) for a, b in ((0, 1), (1, 1), (1, 0), (0, 0))])
    for corner, across in zip(corners, np.roll(corners, -1, axis=0) - corners, strict=True):
        up = (0, shade[1] - shade[0], 0)
        yield Surface(panel(corner, across, up, prop.colour, recess=0.14), LIT)
        yield Surface(panel(corner + across, -across, up, prop.colour), LIT)


def flowers(prop: Prop) -> Iterator[Surface]:
    """Flowering branches in a vase."""
    size, height = np.array(prop.size), prop.size[1]
    vase = [
        (0.05, 0),
        (0.1, 0.08),
        (0.115, 0.17),
        (0.08, 0.25),
        (0.035, 0.3),
        (0.05, 0.34),
        (0, 0.33),
    ]
    parts = [shapes.turned(shapes.curve(vase, 13) * height, (0.20, 0.28, 0.44))]
    random = np.random.default_rng(1)
    blossom = shapes.ball((0, 0, 0), 0.017 * height, prop.colour, sides=5)
    for way in _BRANCHES:
        path = shapes.curve(way, 9) * size
        radii = np.linspace(0.009, 0.003, len(path)) * height
        parts.append(shapes.sweep(path, (0, 0, 1), radii, radii, DARK_WOOD, sides=4))
        for place in np.repeat(path[3:], 2, axis=0):
            paler = blossom.colours + (1 - blossom.colours) * random.uniform(0, 0.8)
            scattered = place + random.normal(0, 0.02 * height, 3)
            parts.append(shapes.shifted(replace(blossom, colours=paler), scattered))
    yield Surface(shapes.joined(parts), PLAIN)
