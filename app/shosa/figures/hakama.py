"""Divided hakama, with the sash under them and the cords that tie them."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from shosa.figures import fabrics, shapes
from shosa.figures.design import Design
from shosa.figures.kimono import on_trunk, trunk_weights
from shosa.figures.rigging import Piece, both_sides, chain, rigid
from shosa.figures.shapes import blend, ramp
from shosa.motion.mesh import Material, Mesh

HEM = 0.105  # m above the floor
PLEATS = 10  # round each leg
FORWARD = (0.0, 0.0, 1.0)


def hakama(design: Design) -> list[Piece]:
    cord = np.multiply(design.hakama, 1.12)
    waist = design.waist
    knot = on_trunk(design, 0.0, waist - 0.012, 0.022)
    ties = [
        _band(design, waist, waist + (0.05 if design.dress == "blossom" else 0.032), 0.009),
        _band(design, waist - 0.032, waist + 0.008, 0.015),
    ]
    meshes = [shapes.loft(ties[0], design.obi), shapes.loft(ties[1], cord)]
    if design.dress == "blossom":
        meshes += _bow(knot, np.multiply(cord, 1.15))
    else:
        meshes += [*_cross_knot(knot, np.multiply(cord, 1.15)), _back_board(design, cord)]
    waistband = [Piece(mesh, trunk_weights(mesh.positions), ink=0.6) for mesh in meshes]
    return [*waistband, *both_sides([_left_leg(design)])]


def _left_leg(design: Design) -> Piece:
    """D-shaped in section, so that the two legs close into one skirt above the knee."""
    top = design.waist - 0.015
    half_width, front, back = shapes.profile(design.trunk, top)
    outline = (  # height, outer x, inner x, front z, back z
        (HEM, 0.228, 0.004, 0.132, -0.132),
        (0.47, 0.198, -0.004, 0.126, -0.124),
        (0.80, 0.170, -0.012, 0.116, -0.124),
        (top - 0.085, half_width + 0.036, -0.012, front + 0.022, back - 0.034),
        (top, half_width + 0.008, -0.012, front + 0.008, back - 0.008),
    )
    levels = np.concatenate([np.linspace(HEM, 0.68, 8), np.linspace(0.75, top, 6)])
    heights = np.concatenate([[HEM + 0.12, HEM], levels])[:, None]
    outer, inner, front, back = shapes.profile(outline, heights)
    turns = np.append((np.arange(PLEATS)[:, None] + (0, 0.45, 0.9)).ravel(), PLEATS)
    angles = (turns / PLEATS - 0.5) * 2 * np.pi
    sine, cosine = shapes.oval(angles, np.where(np.cos(angles) > 0, 0.85, 0.5))
    middle = (outer + inner) / 2 * ramp(heights, top + 0.05, 0.35)

    def rings(swell: np.ndarray) -> np.ndarray:
        x = middle + np.where(cosine > 0, outer - middle, middle - inner) * cosine * swell
        return shapes.points(x, heights, (front + back + (front - back) * sine * swell) / 2)

    turned_in = np.array([0.25, 0.96, *np.ones(len(levels))])[:, None]
    fold = (turns % 1 - 0.45) * 0.085 * ramp(heights, top, top - 0.3)
    colours = blend(design.hakama, design.hem, ramp(heights, 0.75, 0.0)) * turned_in[..., None]
    uvs = np.stack(np.broadcast_arrays(turns, heights), axis=-1)
    mesh = shapes.loft(rings(turned_in * (1 + fold)), colours, uvs)
    normals = shapes.loft(rings(np.ones_like(fold))).normals.reshape(len(heights), -1, 3)
    normals[:3] = normals[3]
    mesh = replace(mesh, normals=normals.reshape(-1, 3))

    x, y, _ = mesh.positions.T
    legs = chain(y, "leftUpperLeg", ("leftLowerLeg", 0.57, 0.37))
    legs = blend(legs, rigid("rightUpperLeg"), 0.5 * ramp(x, 0.07, -0.012) * ramp(y, 0.5, 0.8))
    weights = blend(trunk_weights(mesh.positions), legs, ramp(y, 0.96, 0.70))
    ink = 1 - ramp(x, 0.045, 0.015) * (0.6 + 0.4 * ramp(y, 0.2, 0.5))
    return Piece(mesh, weights, Material(fabrics.pleat(striped=design.dress == "kasuri")), ink)


def _band(design: Design, low: float, high: float, lift: float) -> np.ndarray:
    heights = np.array([low, low + 0.003, high - 0.003, high])[:, None]
    lifts = np.array([-0.004, lift, lift, -0.004])[:, None]
    return on_trunk(design, shapes.around(24), heights, lifts)


def _ribbon(start: np.ndarray, way: ArrayLike, widths: ArrayLike, colour: np.ndarray) -> Mesh:
    path = start + shapes.curve(way, np.size(widths))
    thickness = np.minimum(np.asarray(widths) * 0.4, 0.004)
    return shapes.sweep(path, FORWARD, widths, thickness, colour, sides=4)


def _bow(knot: np.ndarray, colour: np.ndarray) -> list[Mesh]:
    meshes = [shapes.ball(knot, (0.012, 0.014, 0.010), colour)]
    for side in (1, -1):
        loop = ((0, 0, 0), (side * 0.04, 0.002, 0.003), (side * 0.068, -0.004, -0.006))
        tail = (
            (0, 0, -0.002),
            (side * 0.02, -0.07, 0.014),
            (side * 0.03, side * 0.012 - 0.16, 0.022),
        )
        meshes.append(_ribbon(knot, loop, (0.006, 0.011, 0.017, 0.020, 0.019, 0.004), colour))
        meshes.append(_ribbon(knot, tail, np.linspace(0.007, 0.015, 6), colour))
    return meshes


def _cross_knot(knot: np.ndarray, colour: np.ndarray) -> list[Mesh]:
    return [
        shapes.ball(knot, (0.044, 0.012, 0.007), colour, roundness=0.4),
        shapes.ball(knot + np.array([0, 0, 0.003]), (0.012, 0.032, 0.008), colour, roundness=0.4),
    ]


def _back_board(design: Design, colour: np.ndarray) -> Mesh:
    """The stiff koshi-ita at the small of a man's back."""
    heights = design.waist + np.array([-0.01, 0.03, 0.072, 0.075])
    path = on_trunk(design, np.pi, heights, 0.011)
    widths, thickness = (0.095, 0.083, 0.068, 0.062), (0.009, 0.009, 0.008, 0.0)
    return shapes.sweep(path, FORWARD, widths, thickness, colour, sides=8, roundness=0.4)
