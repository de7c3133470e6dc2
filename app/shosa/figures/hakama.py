"""Divided hakama, with the sash under them and the cords that tie them."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shosa.figures import fabrics, hanging, shapes
from shosa.figures.design import Design
from shosa.figures.hakama_folds import KNEELING, SEIZA
from shosa.figures.hanging import Stuff
from shosa.figures.kimono import on_trunk, trunk_weights
from shosa.figures.rigging import Piece, Rigging, net, rigid
from shosa.figures.shapes import blend, ramp
from shosa.motion.mesh import Material, Mesh
from shosa.motion.skeleton import BONE, MIRRORED, SIDES
from shosa.motion.spring_rig import Collider, Constraint, Tube, as_vector

HEM = 0.105  # m above the floor
INSTEP = (0.0, 0.09, 0.12)  # the lowest that the hem comes, over the ball of the foot
PLEATS = 10  # round each leg
FORWARD = (0.0, 0.0, 1.0)
TIED = 0.92  # m above the floor, down to where it stays on the hips
CLOTH = Stuff(stiffness=0.25, drag=0.18, air=0.07, thickness=0.006, weight=1.3, carried=0.15)
CORD = Stuff(stiffness=0.7, drag=0.18, air=0.03, thickness=0.012, weight=1.4, carried=0.3)


class _Row(NamedTuple):
    """A ring of particles round a leg. Metres."""

    height: float
    guide: str  # what it goes with; a hip or a knee turns half as far as the bone below it
    leg: float  # the nearest that it comes to the leg's axis
    swing: float  # how far out it may go from where it was modelled,
    trail: float  # and how far at the back
    gusset: float  # the share that it closes of the gap between the legs in a stride


class _Column(NamedTuple):
    degrees: float  # from the outer side toward the front
    # The share of its way out from the leg that it keeps as it falls past the leg's side. With
    # none it falls on the leg, where it would slide on a cut in its ball, so the ball only touches.
    slump: float | None
    swing: float  # its shares of its row's
    trail: float


_ROWS = (
    _Row(0.83, "hip", 0.105, 0.008, 0.010, 1.2),
    _Row(0.72, "thigh", 0.090, 0.030, 0.060, 1.3),
    _Row(0.55, "thigh", 0.076, 0.036, 0.130, 1.2),
    _Row(0.47, "knee", 0.058, 0.028, 0.130, 1.05),
    _Row(0.39, "shin", 0.064, 0.040, 0.115, 0.85),
    _Row(0.25, "shin", 0.064, 0.060, 0.100, 0.5),
    _Row(HEM, "shin", 0.050, 0.078, 0.085, 0.25),
)
_COLUMNS = (
    _Column(-180, 1.0, 0.8, 0.0),
    _Column(-140, None, 0.2, 0.7),
    _Column(-100, None, 0.0, 1.0),
    _Column(-50, 0.65, 0.2, 0.45),
    _Column(0, 0.7, 0.8, 0.0),
    _Column(50, 1.1, 0.7, 0.0),
    _Column(100, None, 1.0, 0.0),
    _Column(140, 1.0, 0.8, 0.0),
)
_ANGLES = np.radians([column.degrees for column in _COLUMNS])


def hakama(design: Design, rigging: Rigging) -> list[Piece]:
    cord = np.multiply(design.hakama, 1.12)
    waist = design.waist
    knot = on_trunk(design, 0.0, waist - 0.012, 0.022)
    ties = [
        _band(design, waist, waist + (0.05 if design.dress == "blossom" else 0.032), 0.009),
        _band(design, waist - 0.032, waist + 0.008, 0.015),
    ]
    meshes, ends = [shapes.loft(ties[0], design.obi), shapes.loft(ties[1], cord)], []
    if design.dress == "blossom":
        meshes += _bow(knot, np.multiply(cord, 1.15))
        ends = [_cord_end(rigging, side, knot, np.multiply(cord, 1.15)) for side in SIDES]
    else:
        meshes += [*_cross_knot(knot, np.multiply(cord, 1.15)), _back_board(design, cord)]
    waistband = [Piece(mesh, trunk_weights(mesh.positions), ink=0.6) for mesh in meshes]
    return [*waistband, *ends, *rigging.both_sides(lambda: [_left_leg(design, rigging)])]


def _on_leg(
    design: Design, heights: np.ndarray, angles: np.ndarray, swell: ArrayLike
) -> np.ndarray:
    """Points on the left leg, at radians from its outer side toward the front.

    It is D-shaped in section, so that the two legs close into one skirt above the knee.
    """
    top = design.waist - 0.015
    half_width, front, back = shapes.profile(design.trunk, top)
    outline = (  # height, outer x, inner x, front z, back z
        (HEM, 0.236, -0.004, 0.142, -0.146),
        (0.47, 0.200, -0.010, 0.126, -0.128),
        (0.80, 0.170, -0.012, 0.116, -0.124),
        (top - 0.085, half_width + 0.036, -0.012, front + 0.022, back - 0.034),
        (top, half_width + 0.008, -0.012, front + 0.008, back - 0.008),
    )
    outer, inner, front, back = shapes.profile(outline, heights)
    sine, cosine = shapes.oval(angles, np.where(np.cos(angles) > 0, 0.85, 0.5))
    middle = (outer + inner) / 2 * ramp(heights, top + 0.05, 0.35)
    x = middle + np.where(cosine > 0, outer - middle, middle - inner) * cosine * swell
    return shapes.points(x, heights, (front + back + (front - back) * sine * swell) / 2)


def _left_leg(design: Design, rigging: Rigging) -> Piece:
    top, rows = design.waist - 0.015, np.array([row.height for row in _ROWS])[::-1]
    between = [
        0.18,
        0.32,
        0.415,
        0.443,
        0.497,
        0.523,
        0.635,
        0.757,
        0.793,
        0.87,
        TIED,
        (TIED + top) / 2,
        top,
    ]
    heights = np.concatenate([[HEM + 0.12, HEM], np.sort([*rows, *between])])[:, None]
    turns = np.append((np.arange(PLEATS)[:, None] + (0, 0.45, 0.9)).ravel(), PLEATS)
    angles = (turns / PLEATS - 0.5) * 2 * np.pi

    turned_in = np.array([0.45, 0.96, *np.ones(len(heights) - 2)])[:, None]
    fold = (turns % 1 - 0.45) * 0.085 * ramp(heights, top, top - 0.3)
    colours = blend(design.hakama, design.hem, ramp(heights, 0.75, 0.0)) * turned_in[..., None]
    uvs = np.stack(np.broadcast_arrays(turns, heights), axis=-1)
    points = _on_leg(design, heights, angles, turned_in * (1 + fold))
    points[0] = shapes.points(np.cos(angles), 0, np.sin(angles)) * 0.02  # closed round the shin
    points[0] += (design.joint("leftFoot")[0], heights[0, 0], -0.008)
    mesh = shapes.loft(points, colours, uvs)
    normals = shapes.loft(_on_leg(design, heights, angles, 1.0)).normals
    normals = normals.reshape(len(heights), -1, 3)
    normals[:3] = normals[3]
    mesh = replace(mesh, normals=normals.reshape(-1, 3))

    x, y, _ = mesh.positions.T
    joints = _rig_leg(design, rigging)
    down = np.asarray(np.interp(y, rows, np.arange(len(rows))[::-1]))
    round_leg = np.interp(angles, np.append(_ANGLES, np.pi), np.arange(len(_COLUMNS) + 1))
    weights = net(np.hstack([joints, joints[:, :1]]), down, np.tile(round_leg, len(heights)))
    weights = blend(
        trunk_weights(mesh.positions), weights, ((TIED - y) / (TIED - rows[-1])).clip(0, 1)
    )
    weights[: len(angles)] = rigid("leftLowerLeg")
    ink = 1 - ramp(x, 0.045, 0.015) * (0.7 + 0.3 * ramp(y, 0.2, 0.5))
    ink[: 2 * len(angles)] = 0.0  # the lining's would show through a fold
    return Piece(mesh, weights, Material(fabrics.pleat(striped=design.dress == "kasuri")), ink)


def _rig_leg(design: Design, rigging: Rigging) -> np.ndarray:
    """(rows, columns) particles."""
    guides = {"thigh": BONE["leftUpperLeg"], "shin": BONE["leftLowerLeg"]}
    for name, bone, above in (
        ("hip", "leftUpperLeg", "hips"),
        ("knee", "leftLowerLeg", "leftUpperLeg"),
    ):
        half = Constraint("rotation", BONE[bone], 0.5)
        guides[name] = rigging.add(
            f"leftHakama{name.title()}", BONE[above], design.joint(bone), half
        )
    count, shin = len(_COLUMNS), BONE["leftLowerLeg"]
    joints = guides["knee"] + 1 + np.arange(len(_ROWS) * count).reshape(-1, count)
    heights = np.array([TIED, *(row.height for row in _ROWS)])[:, None]
    points = _on_leg(design, heights, _ANGLES, 1.0)
    for index, row in enumerate(_ROWS):
        guide, ring = guides[row.guide], joints[index].tolist()
        kneeling, folded = (fold.places(design, index, row.guide) for fold in (KNEELING, SEIZA))
        limb = shin if row.guide == "shin" else guides["thigh"]
        below = joints[min(index + 1, len(_ROWS) - 1)].tolist()
        for column, point in enumerate(points[index + 1]):
            anchor = int(joints[index - 1, column]) if index else BONE["hips"]
            room = _room(design, row, _COLUMNS[column], guide, point)
            driver = hanging.spring(CLOTH, anchor, points[index, column], point, room)
            beside = ring[column - 1], ring[(column + 1) % count]
            lying = as_vector(kneeling[column]), as_vector(folded[column])
            tube = Tube(*beside, below[column], shin, limb, MIRRORED[limb], row.gusset, *lying)
            name = f"leftHakama{index + 1}{'ABCDEFGH'[column]}"
            rigging.add(name, guide, point, driver._replace(tube=tube))
    return joints


def _room(
    design: Design, row: _Row, column: _Column, guide: int, point: np.ndarray
) -> list[Collider]:
    """A ball, cut off where the leg is. That is convex, so a particle has one way to hang in it."""
    axis = np.array([design.joint("leftFoot")[0], row.height, 0.0])
    out, distance = shapes.unit(point - axis), math.dist(point, axis)
    nearest = axis + out * min(row.leg * design.limbs**0.5, distance - 0.008)
    swing = row.swing * column.swing + row.trail * column.trail
    if column.slump is None:
        middle = (nearest + point + out * swing) / 2
        radius = math.dist(middle, nearest)
    else:
        middle = axis + (point - axis) * (column.slump, 1.0, 0.9)
        radius = math.dist(middle, point) + swing
    room = [
        Collider(guide, as_vector(middle), as_vector(middle), radius + CLOTH.thickness, "in"),
        hanging.plane(guide, nearest - out * CLOTH.thickness, out),
    ]
    if row.height == HEM and point[2] > 0.05:  # on a level plane it would lie anywhere
        room.append(hanging.plane(BONE["leftFoot"], INSTEP, (0, 1, 0.35)))
    return room


def _cord_end(rigging: Rigging, side: str, knot: np.ndarray, colour: np.ndarray) -> Piece:
    sign = 1 if side == "left" else -1
    way = ((0, 0, -0.002), (sign * 0.026, -0.11, 0.02), (sign * 0.045, sign * 0.02 - 0.25, 0.028))
    path = knot + shapes.curve(way, 9)
    mesh = _ribbon(knot, way, np.linspace(0.008, 0.017, len(path)), colour)
    thigh = f"{side}UpperLeg"
    colliders = [
        hanging.plane(BONE["hips"], (0.0, 0.87, 0.122), (0.0, 0.1, 1.0)),
        hanging.capsule(thigh, (sign * 0.05, 0.8, -0.19), (sign * 0.06, 0.5, -0.215), 0.3),
    ]
    joints = hanging.strand(rigging, f"{side}Cord", "spine", path[::2], CORD, colliders, thigh)
    return Piece(mesh, net(joints, np.repeat(np.arange(len(path)) / 2, 5)), ink=0.6)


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
        meshes.append(_ribbon(knot, loop, (0.006, 0.011, 0.017, 0.020, 0.019, 0.004), colour))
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
