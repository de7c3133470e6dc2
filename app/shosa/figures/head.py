"""The head and ears. Eyes, brows and mouth are drawn on it by the face shader."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from shosa.figures import shapes
from shosa.figures.design import Design
from shosa.figures.rigging import Piece, Rigging, rigid
from shosa.figures.shapes import blend, ramp
from shosa.motion.mesh import Material, Mesh

MIDDLE = np.array([0.0, 1.505, 0.0])  # m; the head grows about this point
NOSE_TIP = 1.479  # m above the floor
MOUTH = 1.453  # m above the floor
_JAW_RINGS = (0, 0.0015, 0.004, 0.009, 0.016)  # m above the chin
_UPPER_RINGS = (1.470, 1.475, 1.480, 1.487, 1.497, 1.512, 1.53, 1.55, 1.58, 1.605)
_LIPS = (  # height, and metres that the middle of the face stands out there
    (1.432, 0.0),
    (1.440, -0.0042),
    (1.448, -0.0006),
    (1.453, -0.0022),
    (1.458, -0.0004),
    (1.465, -0.0036),
    (1.480, 0.0),
)


def head(design: Design, rigging: Rigging) -> list[Piece]:
    pieces = [_skull(design), *rigging.both_sides(lambda: _left_ear(design))]
    return [replace(piece, mesh=enlarged(design, piece.mesh)) for piece in pieces]


def enlarged(design: Design, mesh: Mesh) -> Mesh:
    """From the size at which the skull and the hair are modelled."""
    return replace(mesh, positions=on_skull(design, mesh.positions))


def on_skull(design: Design, points: ArrayLike) -> np.ndarray:
    return np.asarray(MIDDLE + (points - MIDDLE) * design.head)


def _skull(design: Design) -> Piece:
    chin, crown, lips = design.skull[0][0], design.skull[-1][0], np.transpose(_LIPS)
    heights = np.array([*np.add(chin, _JAW_RINGS), *lips[0, 1:-1], *_UPPER_RINGS, crown])[:, None]
    even = shapes.around(28)
    angles = even - 0.72 * np.sin(even)  # close together down the middle of the face
    half_width, front, back = shapes.profile(design.skull, heights)
    flatness = 0.2 * ramp(heights, 1.44, 1.50) * ramp(np.cos(angles), -0.2, 0.2)
    sine, cosine = shapes.oval(angles, 1 - flatness)
    rings = shapes.points(half_width * sine, heights, (front + back + (front - back) * cosine) / 2)
    smooth = shapes.loft(rings)

    x, y, _ = np.moveaxis(rings, -1, 0)
    ridge = np.where(y > NOSE_TIP, np.exp((NOSE_TIP - y) / 0.019), ramp(y, 1.466, NOSE_TIP))
    rings[..., 2] += design.nose * ridge * np.exp(-((x / 0.0095) ** 2)) * (cosine > 0)
    rings[..., 2] += np.interp(y, *lips) * np.exp(-((x / 0.032) ** 2)) * (cosine > 0)
    uvs = np.stack([x, y - design.joint("leftEye")[1]], axis=-1)
    mesh = shapes.loft(rings, design.skin, uvs)

    # Shaded as a simpler, rounder shape, the face keeps clear of blotches from any light.
    x, y, z = mesh.positions.T
    round_normals = shapes.unit(shapes.points(x, (y - 1.46) * 0.35, z + 0.015))
    normals = shapes.unit(0.75 * round_normals + 0.25 * smooth.normals)
    jaw = ramp(y, MOUTH + 0.016, MOUTH - 0.016) * ramp(z, -0.02, 0.04)
    ink = 0.9 - 0.3 * ramp(np.abs(x), 0.03, 0.012) * ramp(y, 1.43, 1.45)
    return Piece(
        replace(mesh, normals=normals),
        blend(rigid("head"), rigid("jaw"), jaw),
        Material(features=design.features),
        ink,
    )


def _left_ear(design: Design) -> list[Piece]:
    place = np.array([shapes.profile(design.skull, 1.495)[0] + 0.003, 1.495, -0.004])
    tilt = Rotation.from_euler("xyz", (-12, -28, -10), degrees=True).as_matrix()
    shell = shapes.ball((0, 0, 0), (0.006, 0.019, 0.012), design.skin, sides=10)
    shade = np.multiply(design.skin, (0.93, 0.78, 0.76))
    hollow = shapes.ball((0.004, 0, 0.001), (0.003, 0.011, 0.006), shade)
    return [
        Piece(shapes.moved(shell, tilt, place), rigid("head"), ink=0.6),
        Piece(shapes.moved(hollow, tilt, place), rigid("head"), ink=0.0),
    ]
