"""The kimono, with its collars, and the neck that rises out of it."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from shosa.figures import fabrics, shapes
from shosa.figures.design import Design
from shosa.figures.rigging import Piece, Rigging, chain, rigid
from shosa.figures.shapes import blend, ramp
from shosa.figures.sleeves import Sleeve
from shosa.motion.mesh import Material

UNDER_COLLAR = (0.99, 0.97, 0.93)
FOLD = (0.86, 0.81, 0.85)  # what a fold leaves of the cloth's colour
REPEAT = 0.26  # m of cloth in one repeat of the pattern
ROUNDNESS = 0.82  # of the trunk's section

# The collar's middle line, in degrees from the front and metres up. It crosses over at 0.
_COLLAR = (
    (-38, 0.94),
    (-27, 1.10),
    (-13, 1.19),
    (0, 1.250),
    (11, 1.294),
    (26, 1.332),
    (55, 1.357),
    (90, 1.367),
    (135, 1.368),
    (180, 1.366),
)


def kimono(design: Design, rigging: Rigging) -> list[Piece]:
    cloth = Material(fabrics.kimono_print(design.dress, design.kimono))
    sleeves = rigging.both_sides(lambda: Sleeve(design).pieces(rigging, cloth, REPEAT))
    return [_bodice(design, cloth), _neck(design), *_collars(design), *sleeves]


def on_trunk(design: Design, angle: ArrayLike, height: ArrayLike, lift: ArrayLike) -> np.ndarray:
    """Points `lift` metres outside the kimono, at radians from the front toward the left."""
    half_width, front, back = shapes.profile(design.trunk, height)
    sine, cosine = shapes.oval(angle, ROUNDNESS + (1 - ROUNDNESS) * ramp(height, 1.3, 1.37))
    depth = (front + back) / 2 + ((front - back) / 2 + lift) * cosine
    return shapes.points((half_width + lift) * sine, height, depth)


def trunk_weights(positions: np.ndarray) -> np.ndarray:
    x, y, _ = positions.T
    weights = chain(
        y,
        "hips",
        ("spine", 0.94, 1.04),
        ("chest", 1.04, 1.15),
        ("upperChest", 1.14, 1.26),
        ("neck", 1.345, 1.40),
        ("head", 1.40, 1.46),
    )
    shoulder = np.where(x[:, None] > 0, rigid("leftShoulder"), rigid("rightShoulder"))
    weights = blend(weights, shoulder, ramp(np.abs(x), 0.03, 0.13) * ramp(y, 1.16, 1.30))
    arm = np.where(x[:, None] > 0, rigid("leftUpperArm"), rigid("rightUpperArm"))
    return blend(weights, arm, 0.12 * ramp(np.abs(x), 0.10, 0.15) * ramp(y, 1.17, 1.27))


def _bodice(design: Design, cloth: Material) -> Piece:
    angles = shapes.around(32)
    neckline = shapes.profile(_COLLAR, np.degrees(np.abs(angles)))[0]
    upward = np.sin(np.linspace(0, np.pi / 2 - 0.2, 13))[:, None] / np.cos(0.2)
    heights = design.waist + (neckline - design.waist) * upward
    gathers = ramp(heights, design.waist + 0.17, design.waist + 0.04) * np.cos(angles * 8)
    rings = on_trunk(design, angles, heights, 0.002 * gathers)
    under_arm = ramp(np.abs(np.sin(angles)), 0.7, 1.0) * ramp(heights, 1.29, 1.22)
    colours = blend(shapes.WHITE, FOLD, np.clip(0.8 * under_arm - 0.45 * gathers, 0, 1))
    # One length of cloth runs up the front and down the back, and a little more goes round a side.
    round_side = 0.06 * np.sin(angles) * (1 - np.abs(np.cos(angles))) * ramp(heights, 1.33, 1.2)
    uvs = np.stack([rings[..., 0] + round_side, -heights], axis=-1) / REPEAT
    mesh = shapes.loft(rings, colours, uvs)
    return Piece(mesh, trunk_weights(mesh.positions), cloth)


def _neck(design: Design) -> Piece:
    heights = np.array([1.22, 1.26, 1.30, 1.33, 1.352, 1.372, 1.386, 1.40, 1.415, 1.44, 1.48])[
        :, None
    ]
    angles = shapes.around(16)
    rings = on_trunk(design, angles, heights, -0.004)
    rings[..., 0] = np.clip(rings[..., 0], -0.068 * design.limbs, 0.068 * design.limbs)
    rings[..., 2] = np.maximum(rings[..., 2], -0.056 * design.limbs)
    rings[..., 2] -= 0.022 * ramp(heights, 1.40, 1.49) * ramp(np.cos(angles), 0.3, -1.0)
    rings[..., 0] *= 1 + 0.35 * ramp(heights, 1.41, 1.49)  # it spreads into the skull
    under_chin = ramp(heights + 0.022 * np.cos(angles), 1.39, 1.425)
    under_chin *= ramp(np.cos(angles), -0.5, 0.4)
    colours = blend(design.skin, np.multiply(design.skin, (0.90, 0.78, 0.77)), under_chin)
    mesh = shapes.loft(rings, colours)
    upright = shapes.unit(mesh.normals * (1, 0.3, 1))
    ink = 0.8 * ramp(mesh.positions[:, 1], 1.35, 1.38)
    return Piece(replace(mesh, normals=upright), trunk_weights(mesh.positions), ink=ink)


def _collars(design: Design) -> list[Piece]:
    """The wearer's left panel lies over the right, and a white collar shows inside both."""
    left = np.array([-37, -31, -25, -19, -13, -6, 0, 6, 12, 19, 28, 40, 55, 72, 90, 112, 135, 158])
    way = np.concatenate([left, [180], 360 - left[:5:-1], [362]])
    heights = shapes.profile(_COLLAR, 180 - np.abs(180 - way))[0]
    heights = np.maximum(heights, design.waist)
    angles = np.radians(way)
    path = on_trunk(design, angles, heights, 0.0)
    sideways = on_trunk(design, angles + 0.05, heights, 0.0) - path
    upward = on_trunk(design, angles, heights + 0.004, 0.0) - path
    behind = ramp(heights, 1.31, 1.365)[:, None]
    level = shapes.points(np.sin(angles), 0, np.cos(angles))
    facing = shapes.unit(shapes.unit(np.cross(sideways, upward)) + 0.9 * behind * level)
    inward = shapes.unit(np.cross(facing, np.gradient(path, axis=0)))
    lift = 0.006 - 0.003 * ramp(way, 330, 360)[:, None]
    lift -= 0.008 * ramp(heights, design.waist + 0.11, design.waist + 0.04)[:, None]
    inner = slice(6, -1)
    bands = (
        (path + facing * lift, facing, 0.0145, design.collar),
        (
            (
                path
                + facing * (lift - 0.005 - 0.003 * ramp(way, 350, 360)[:, None])
                + inward * 0.0135
            )[inner],
            facing[inner],
            0.0105,
            UNDER_COLLAR,
        ),
    )
    meshes = [
        shapes.sweep(line, out, width, 0.004, colour, roundness=0.55)
        for line, out, width, colour in bands
    ]
    return [Piece(mesh, trunk_weights(mesh.positions), ink=0.55) for mesh in meshes]
