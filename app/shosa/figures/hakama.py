"""Divided hakama, with the sash under them and the cords that tie them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shosa.figures import fabrics, hanging, shapes
from shosa.figures.design import Design
from shosa.figures.hanging import Stuff
from shosa.figures.kimono import on_trunk, trunk_weights
from shosa.figures.rigging import Piece, Rigging, net, rigid
from shosa.figures.shapes import blend, ramp
from shosa.motion.mesh import Material, Mesh
from shosa.motion.skeleton import BONE, SIDES
from shosa.motion.spring_rig import Collider, Constraint, as_vector

HEM = 0.105  # m above the floor
PLEATS = 10  # round each leg
FORWARD = (0.0, 0.0, 1.0)
TIED = 0.92  # m above the floor, down to where it stays on the hips
CLOTH = Stuff(stiffness=0.25, drag=0.18, air=0.07, thickness=0.006, weight=1.3, carried=0.15)
CORD = Stuff(stiffness=0.4, drag=0.18, air=0.03, thickness=0.012, weight=1.4, carried=0.3)


class _Row(NamedTuple):
    """A ring of particles round a leg. Metres."""

    height: float
    guide: str  # what it goes with; a hip or a knee turns half as far as the bone below it
    leg: float  # the nearest that it comes to the leg's axis
    swing: float  # how far out it may go from where it was modelled


_ROWS = (
    _Row(0.83, "hip", 0.115, 0.010),
    _Row(0.72, "thigh", 0.102, 0.055),
    _Row(0.55, "thigh", 0.084, 0.125),
    _Row(0.47, "knee", 0.072, 0.140),
    _Row(0.39, "shin", 0.070, 0.160),
    _Row(0.25, "shin", 0.070, 0.185),
    _Row(HEM, "shin", 0.066, 0.210),
)
_COLUMNS = np.radians([-180, -112, -55, 0, 55, 112])
_SWINGS = (
    0.15,
    1.0,
    0.55,
    0.2,
    0.4,
    0.7,
)  # it is a flat tube, which opens to the front and the back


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
    between = [0.18, 0.32, 0.43, 0.51, 0.635, 0.775, 0.87, TIED, (TIED + top) / 2, top]
    heights = np.concatenate([[HEM + 0.12, HEM], np.sort([*rows, *between])])[:, None]
    turns = np.append((np.arange(PLEATS)[:, None] + (0, 0.45, 0.9)).ravel(), PLEATS)
    angles = (turns / PLEATS - 0.5) * 2 * np.pi

    turned_in = np.array([0.25, 0.96, *np.ones(len(heights) - 2)])[:, None]
    fold = (turns % 1 - 0.45) * 0.085 * ramp(heights, top, top - 0.3)
    colours = blend(design.hakama, design.hem, ramp(heights, 0.75, 0.0)) * turned_in[..., None]
    uvs = np.stack(np.broadcast_arrays(turns, heights), axis=-1)
    mesh = shapes.loft(_on_leg(design, heights, angles, turned_in * (1 + fold)), colours, uvs)
    normals = shapes.loft(_on_leg(design, heights, angles, 1.0)).normals
    normals = normals.reshape(len(heights), -1, 3)
    normals[:3] = normals[3]
    mesh = replace(mesh, normals=normals.reshape(-1, 3))

    x, y, _ = mesh.positions.T
    joints = _rig_leg(design, rigging)
    down = np.asarray(np.interp(y, rows, np.arange(len(rows))[::-1]))
    round_leg = np.interp(angles, np.append(_COLUMNS, np.pi), np.arange(len(_COLUMNS) + 1))
    weights = net(np.hstack([joints, joints[:, :1]]), down, np.tile(round_leg, len(heights)))
    weights = blend(
        trunk_weights(mesh.positions), weights, ((TIED - y) / (TIED - rows[-1])).clip(0, 1)
    )
    weights[: len(angles)] = rigid("leftLowerLeg")  # the inside closes round the shin
    ink = 1 - ramp(x, 0.045, 0.015) * (0.7 + 0.3 * ramp(y, 0.2, 0.5))
    return Piece(mesh, weights, Material(fabrics.pleat(striped=design.dress == "kasuri")), ink)


def _rig_leg(design: Design, rigging: Rigging) -> np.ndarray:
    """(rows, columns) particles. Each is kept in a ball that touches the leg on its own side.

    So the leg cannot pass between them, and they have only one way to hang.
    """
    guides = {"thigh": BONE["leftUpperLeg"], "shin": BONE["leftLowerLeg"]}
    for name, bone, above in (
        ("hip", "leftUpperLeg", "hips"),
        ("knee", "leftLowerLeg", "leftUpperLeg"),
    ):
        half = Constraint("rotation", BONE[bone], 0.5)
        guides[name] = rigging.add(
            f"leftHakama{name.title()}", BONE[above], design.joint(bone), half
        )
    ankle = design.joint("leftFoot")
    foot = hanging.capsule("leftFoot", ankle - (0, 0.015, 0.015), ankle - (0, 0.045, -0.12), 0.045)

    heights = np.array([TIED, *(row.height for row in _ROWS)])[:, None]
    points, rows = _on_leg(design, heights, _COLUMNS, 1.0), [[BONE["hips"]] * len(_COLUMNS)]
    for index, row in enumerate(_ROWS, 1):
        guide, axis, joints = guides[row.guide], np.array([ankle[0], row.height, 0.0]), []
        for column, point in enumerate(points[index]):
            distance = float(np.linalg.norm(point - axis))
            least = min(row.leg * design.limbs**0.5, distance - 0.004)
            most = distance + row.swing * _SWINGS[column]
            middle = as_vector(axis + (point - axis) * (least + most) / (2 * distance))
            room = [Collider(guide, middle, middle, (most - least) / 2 + CLOTH.thickness, "in")]
            anchor, at = rows[-1][column], points[index - 1, column]
            driver = hanging.spring(CLOTH, anchor, at, point, room + [foot] * (row is _ROWS[-1]))
            joints.append(rigging.add(f"leftHakama{index}{'ABCDEF'[column]}", guide, point, driver))
        rows.append(joints)
    return np.array(rows[1:])


def _cord_end(rigging: Rigging, side: str, knot: np.ndarray, colour: np.ndarray) -> Piece:
    sign = 1 if side == "left" else -1
    way = ((0, 0, -0.002), (sign * 0.02, -0.11, 0.02), (sign * 0.034, sign * 0.02 - 0.25, 0.028))
    path = knot + shapes.curve(way, 9)
    mesh = _ribbon(knot, way, np.linspace(0.008, 0.017, len(path)), colour)
    thigh = f"{side}UpperLeg"
    planes = ("hips", 0.122, 0.1), *((f"{each}UpperLeg", 0.12, 0.0) for each in SIDES)
    colliders = [  # planes, since it could fall either way round a capsule
        Collider(BONE[bone], (0.0, 0.87, depth), (0.0, 0.87 + slope, depth + 1), 0.0, "above")
        for bone, depth, slope in planes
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
