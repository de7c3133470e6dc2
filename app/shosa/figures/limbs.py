"""The left forearm and hand, and the left foot in its tabi."""

from dataclasses import replace

import numpy as np

from shosa.figures import shapes
from shosa.figures.design import Design
from shosa.figures.rigging import Piece, chain, rigid
from shosa.figures.shapes import blend, ramp

UP = (0.0, 1.0, 0.0)
TABI = (0.98, 0.97, 0.94)

_PALM = (  # metres from the wrist, half width, half thickness, height of the middle
    (-0.200, 0.028, 0.027, 0.0),
    (-0.120, 0.028, 0.025, 0.0),
    (-0.060, 0.024, 0.019, 0.0),
    (-0.022, 0.0215, 0.0155, 0.0),
    (0.000, 0.023, 0.0150, -0.001),
    (0.020, 0.031, 0.0160, -0.003),
    (0.045, 0.0365, 0.0145, -0.003),
    (0.070, 0.0388, 0.0125, -0.001),
    (0.085, 0.0380, 0.0105, -0.001),
    (0.095, 0.0330, 0.0060, -0.002),
    (0.099, 0.0, 0.0, -0.003),
)
_FINGERS = {  # radius at the knuckle, and the length of the last joint, in metres
    "Index": (0.0092, 0.020),
    "Middle": (0.0094, 0.021),
    "Ring": (0.0090, 0.020),
    "Little": (0.0081, 0.018),
}
_FOOT = (  # metres ahead of the ankle, half width, height of the top
    (-0.055, 0.0, 0.024),
    (-0.051, 0.015, 0.042),
    (-0.036, 0.026, 0.066),
    (0.000, 0.029, 0.094),
    (0.025, 0.030, 0.086),
    (0.048, 0.032, 0.066),
    (0.075, 0.037, 0.049),
    (0.100, 0.040, 0.038),
    (0.122, 0.040, 0.031),
    (0.138, 0.036, 0.026),
    (0.148, 0.022, 0.017),
)


def left_hand(design: Design) -> list[Piece]:
    fingers = [
        _digit(design, name, ("Proximal", "Intermediate", "Distal"), radius, radius * 0.76, last)
        for name, (radius, last) in _FINGERS.items()
    ]
    thumb = _digit(design, "Thumb", ("Metacarpal", "Proximal", "Distal"), 0.0155, 0.0082, 0.025)
    return [_palm(design), _ball_of_thumb(design), thumb, *fingers]


def _palm(design: Design) -> Piece:
    wrist = design.joint("leftHand")
    size = (design.joint("leftMiddleProximal")[0] - wrist[0]) / 0.088
    along, width, thickness, height = np.array(_PALM).T[..., None]
    sine, cosine = shapes.oval(shapes.around(12), 1 - 0.4 * ramp(along, -0.02, 0.05))
    z = width * sine * (size + design.hands) / 2 - 0.001
    knuckle_line = 0.009 * ramp(z, 0.0, -0.036) * ramp(along, 0.04, 0.085)
    rings = shapes.points(
        along * size - knuckle_line, height + thickness * cosine * design.hands, z
    )
    mesh = shapes.loft(wrist + rings, design.skin)
    reach = mesh.positions[:, 0] - wrist[0]
    level = shapes.unit(mesh.normals * (0.1, 1, 0.6))  # shaded as the fingers that go on from it
    mesh = replace(mesh, normals=shapes.unit(blend(mesh.normals, level, ramp(reach, 0.06, 0.08))))
    weights = chain(reach, "leftLowerArm", ("leftHand", -0.03, 0.018))
    return Piece(mesh, weights, ink=0.7 * ramp(reach, 0.098, 0.07))


def _ball_of_thumb(design: Design) -> Piece:
    """It fills the angle between the thumb and the palm, and stretches with the thumb."""
    root, knuckle = (design.joint(f"leftThumb{joint}") for joint in ("Metacarpal", "Proximal"))
    middle = (root + knuckle) / 2 + (0.008, 0.0005, -0.009)
    radii = np.multiply((0.03, 0.0125, 0.019), design.hands)
    mesh = shapes.ball(middle, radii, design.skin, sides=10)
    weights = chain(mesh.positions[:, 2], "leftHand", ("leftThumbMetacarpal", 0.01, 0.045))
    return Piece(mesh, weights, ink=0.0)


def _digit(
    design: Design, name: str, joints: tuple[str, ...], root: float, tip: float, last: float
) -> Piece:
    """A finger or thumb that narrows from radius `root` to `tip`; `last` is its last joint."""
    bones = [f"left{name}{joint}" for joint in joints]
    start = design.joint(bones[0])
    second, third = (float(np.linalg.norm(design.joint(bone) - start)) for bone in bones[1:])
    direction = shapes.unit(design.joint(bones[2]) - start)
    end = third + last
    along = np.array(
        [
            -0.016,
            -0.006,
            0.008,
            second - 0.006,
            second + 0.005,
            third,
            end - 0.007,
            end - 0.002,
            end,
        ]
    )
    radii = np.interp(along, (0.005, second, end), (root, (root + 2 * tip) / 2.85, tip))
    radii *= np.array([0.15, 0.8, 1, 1, 1, 1, 1, 0.66, 0]) * design.hands
    rosy = np.multiply(design.skin, (1.0, 0.91, 0.89))
    colours = blend(design.skin, rosy, ramp(along, second, end))[:, None]
    mesh = shapes.sweep(
        start + along[:, None] * direction, UP, radii * 1.04, radii * 0.96, colours, sides=8
    )
    reach = (mesh.positions - start) @ direction
    weights = chain(
        reach,
        "leftHand",
        (bones[0], -0.010, 0.009),
        (bones[1], second - 0.008, second + 0.007),
        (bones[2], third - 0.007, third + 0.007),
    )
    return Piece(mesh, weights, ink=0.6 * ramp(reach, -0.004, 0.02))


def left_foot(design: Design) -> list[Piece]:
    x = design.joint("leftFoot")[0]
    stout = design.limbs
    along, width, top = np.array(_FOOT).T[..., None]
    angles = shapes.around(12)
    sine, cosine = shapes.oval(angles, np.where(np.cos(angles) > 0, 1.0, 0.5))
    sole = np.where(width > 0, 0.008 * ramp(along, -0.035, -0.05), top)
    arch = 0.011 * ramp(np.abs(along - 0.035), 0.055, 0.0) * ramp(sine, 0.6, -0.8)
    sole = sole + arch + 0.006 * ramp(along, 0.138, 0.148)
    heights = sole + (top - sole) * np.interp(cosine, (-1, 0, 1), (0, 0.35, 1))
    foot = shapes.loft(shapes.points(x + width * sine * stout, heights, along), TABI)
    toes = [
        shapes.ball((x + aside * stout, 0.0135, z), (half * stout, 0.0135, reach), TABI, 10, 0.8)
        for aside, z, half, reach in (
            (-0.0225, 0.135, 0.0155, 0.038),
            (0.0145, 0.126, 0.0240, 0.040),
        )
    ]
    pieces = []
    for mesh in (foot, *toes):
        z = mesh.positions[:, 2]
        ink = 0.7 * (ramp(z, 0.14, 0.11) if mesh is foot else ramp(z, 0.115, 0.14))
        pieces.append(Piece(mesh, chain(z, "leftFoot", ("leftToes", 0.095, 0.13)), ink=ink))

    outline = np.array(
        [(0.024, 0.04), (0.029, 0.068), (0.026, 0.095), (0.027, 0.14), (0.038, 0.28)]
    )
    ankle = shapes.shifted(shapes.turned(outline * (stout, 1), TABI, 10), (x, 0, -0.008))
    y = ankle.positions[:, 1]
    weights = blend(rigid("leftFoot"), rigid("leftLowerLeg"), ramp(y, 0.05, 0.11))
    return [*pieces, Piece(ankle, weights, ink=0.7 * ramp(y, 0.05, 0.09))]
