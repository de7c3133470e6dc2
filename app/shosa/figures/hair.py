"""Hair: a cap over the skull, and locks laid on it.

A place on the head is (azimuth, elevation, lift): degrees from the front toward the left, degrees
up from the level of the brows, and millimetres above the cap.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from shosa.figures import hanging, shapes
from shosa.figures.design import Design
from shosa.figures.hanging import Stuff
from shosa.figures.head import enlarged, on_skull
from shosa.figures.rigging import Piece, Rigging, net, rigid
from shosa.motion.mesh import Material, Mesh
from shosa.motion.spring_rig import Collider

CENTRE = np.array([0.0, 1.538, -0.004])  # m
RADII = np.array([0.087, 0.094, 0.098])  # m
GLOSSY = Material(sheen=1.0)
GOLD = (0.90, 0.71, 0.30)
PETAL = (1.0, 0.93, 0.93)
LOCK_RINGS = 10
LIFT = 0.011  # m, half of how far the tip of a short lock can leave the head
FRINGE = Stuff(stiffness=1.0, drag=0.17, air=0.1)
LOCK = Stuff(stiffness=0.7, drag=0.17, air=0.1, thickness=0.004)
SILK = Stuff(stiffness=0.05, drag=0.17, air=0.1, thickness=0.008)

Place = tuple[float, float, float]
Lock = tuple[float, Sequence[Place]]  # half its width in millimetres, and its way from the root

# Rows of azimuth, and the elevation at which the cap ends there.
_HAIRLINE = (
    (0, 33),
    (28, 28),
    (46, 14),
    (60, 0),
    (72, -14),
    (88, -12),
    (104, -20),
    (125, -48),
    (180, -60),
)

_PARTED_FRINGE: tuple[Lock, ...] = (
    (21, ((24, 66, 0), (6, 44, 6), (-22, 20, 7), (-52, 2, 5), (-74, -14, 2))),
    (15, ((24, 60, 0), (16, 40, 6), (3, 21, 5), (-12, 4, 1))),
    (23, ((20, 74, 0), (-18, 56, 7), (-48, 32, 9), (-72, 10, 7), (-92, -6, 1))),
    (20, ((22, 70, 0), (-6, 48, 5), (-36, 26, 6), (-62, 8, 5), (-82, -8, 1))),
    (9, ((24, 56, 0), (22, 38, 4), (17, 23, 4), (9, 11, 1))),
    (17, ((24, 62, 0), (38, 42, 7), (52, 20, 7), (66, 0, 5), (78, -12, 1))),
    (21, ((26, 74, 0), (56, 54, 7), (74, 30, 8), (88, 8, 6), (102, -8, 1))),
)
_SHORT_FRINGE: tuple[Lock, ...] = (
    (19, ((-28, 66, 0), (-14, 48, 13), (2, 28, 12), (10, 3, 3))),
    (19, ((-24, 72, 0), (8, 54, 14), (28, 32, 13), (38, 7, 4))),
    (20, ((-16, 80, 0), (36, 60, 13), (54, 34, 12), (63, 5, 4))),
    (12, ((-30, 60, 0), (-24, 44, 10), (-17, 28, 9), (-14, 10, 3))),
    (17, ((-30, 64, 0), (-42, 46, 11), (-52, 26, 10), (-57, 6, 3))),
    (20, ((-30, 76, 0), (-62, 56, 7), (-76, 30, 5), (-84, 4, 3))),
    (21, ((0, 88, 0), (66, 64, 8), (80, 36, 6), (88, 8, 4))),
    (17, ((-90, 78, 0), (-20, 78, 7), (30, 62, 14), (56, 44, 14))),
)


def hair(design: Design, rigging: Rigging) -> list[Piece]:
    has_bun = design.hairstyle == "bun"
    fringe = _PARTED_FRINGE if has_bun else _SHORT_FRINGE
    still = _gathered_locks() if has_bun else _cropped_locks()
    meshes = [_cap(design), *(_lock(lock, design) for lock in still)]
    meshes += _bun(design) if has_bun else []
    pieces = [_glossy(design, shapes.joined(meshes), rigid("head"))]
    for index, lock in enumerate(fringe):
        pieces.append(_bouncing(design, rigging, "fringe" + "ABCDEFGH"[index], lock))
    if has_bun:
        pieces += rigging.both_sides(lambda: [_side_lock(design, rigging)])
        pieces += [Piece(enlarged(design, m), rigid("head"), ink=0.45) for m in _kanzashi(design)]
        pieces += [*_falling_petals(design, rigging), *_ribbon(design, rigging)]
    return pieces


def _glossy(design: Design, mesh: Mesh, weights: np.ndarray) -> Piece:
    return Piece(enlarged(design, _rounded(mesh)), weights, GLOSSY, 0.75)


def _bouncing(design: Design, rigging: Rigging, name: str, lock: Lock) -> Piece:
    """A lock whose tip can lift from the head, but not sink into it."""
    mesh, path = _lock(lock, design), _on_head(*shapes.curve(lock[1], LOCK_RINGS).T)
    root, tip = on_skull(design, path[[2, -1]])
    middle = tip + shapes.unit(path[-1] - CENTRE) * (LIFT - 0.001)
    room = hanging.capsule("head", middle, middle, LIFT)._replace(keeps="in")
    joints = hanging.strand(rigging, name, "head", np.array([root, tip]), FRINGE, [room])
    return _glossy(design, mesh, _down(joints, mesh, LOCK_RINGS, held=0.3))


def _down(joints: list[int], mesh: Mesh, rings: int, held: float = 0.0) -> np.ndarray:
    """Weights for a mesh that was swept along a strand; the first share of it is `held`."""
    along = np.repeat(np.linspace(0, 1, rings), len(mesh.positions) // rings)
    return net(joints, np.interp(along, (held, 1), (0, len(joints) - 1)))


def _head_colliders(design: Design) -> list[Collider]:
    cheeks, brow = on_skull(design, [(0, 1.475, 0.018), (0, 1.54, 0)])
    return [
        hanging.capsule("head", cheeks, brow, 0.069 * design.head),
        hanging.capsule("neck", (0, 1.34, -0.012), (0, 1.46, -0.008), 0.048),
        hanging.capsule("upperChest", (0.1, 1.275, -0.01), (-0.1, 1.275, -0.01), 0.078),
    ]


def _on_head(azimuth: ArrayLike, elevation: ArrayLike, lift: ArrayLike) -> np.ndarray:
    turn, rise = np.radians(azimuth), np.radians(elevation)
    level = np.abs(np.cos(rise)) ** 0.85
    sine, cosine = shapes.oval(turn, 0.9)
    direction = shapes.points(sine * level, np.sin(rise), cosine * level)
    return CENTRE + direction * (RADII + np.asarray(lift)[..., None] / 1000)


def _rounded(mesh: Mesh) -> Mesh:
    """Shade the hair mostly as one ball, so that a single band of light crosses every lock."""
    normals = shapes.unit(0.16 * mesh.normals + shapes.unit(mesh.positions - CENTRE))
    return replace(mesh, normals=normals)


def _cap(design: Design) -> Mesh:
    azimuth = np.degrees(shapes.around(28))
    edge = shapes.profile(_HAIRLINE, np.abs(azimuth))[0]
    upward = np.array([0, *np.linspace(0.03, 1, 9)])[:, None]
    rings = _on_head(azimuth, edge + (90 - edge) * upward, np.where(upward == 0, -12, 0))
    return shapes.loft(rings, np.multiply(design.hair, 0.85))


def _lock(lock: Lock, design: Design) -> Mesh:
    width, way = lock
    return _strand(_on_head(*shapes.curve(way, LOCK_RINGS).T), width / 1000, design)


def _strand(path: np.ndarray, width: float, design: Design) -> Mesh:
    t = np.linspace(0, 1, len(path))
    widths = width * (0.35 + 0.65 * shapes.ramp(t, 0, 0.4)) * (1 - t**3)
    colours = np.multiply.outer(0.92 + 0.3 * t**2, design.hair)[:, None]
    return shapes.sweep(path, path - CENTRE, widths, widths * 0.26, colours, sides=4)


def _gathered_locks() -> list[Lock]:
    """Hair combed back from the crown and the temples, and up from the nape, into the bun."""
    left: tuple[Lock, ...] = (
        (26, ((30, 78, -2), (110, 72, 5), (160, 46, 6), (176, 26, 4))),
        (26, ((60, 50, -2), (104, 44, 6), (142, 28, 6), (172, 20, 4))),
        (24, ((72, 14, -2), (104, 14, 6), (138, 12, 7), (172, 14, 4))),
        (22, ((104, -22, -3), (126, -20, 5), (150, -8, 6), (174, 10, 4))),
        (22, ((140, -52, -3), (154, -38, 4), (168, -16, 5), (178, 8, 4))),
    )
    return [*left, *((w, [(-az, el, lift) for az, el, lift in way]) for w, way in left)]


def _cropped_locks() -> list[Lock]:
    locks: list[Lock] = []
    for index, az in enumerate(range(104, 257, 19)):
        nape = -22 - 40 * np.cos(np.radians(az - 180) * 1.1)
        locks.append((19, ((az, 26, -1), (az, nape / 2 + 10, 6), (az + (180 - az) / 8, nape, 5))))
        tip = (az + 8, 14.0 * (index % 2) - 4, 6)
        locks.append((21, ((az, 89, 5), (az, 58, 8), (az + 3, 30, 8), tip)))
    for side in (1, -1):
        locks.append((11, ((side * 70, 30, 0), (side * 73, 0, 3), (side * 75, -32, 0))))
    return locks


def _bun(design: Design) -> list[Mesh]:
    centre = _on_head(180, 20, 20)
    turn = np.linspace(0, 2.2 * np.pi, 19)
    coil = centre + 0.034 * shapes.points(np.sin(turn), np.cos(turn), 0.1)
    return [
        shapes.sweep(coil, (0, 0, 1), 0.020, 0.023, design.hair, sides=8),
        shapes.ball(centre - (0, 0, 0.014), (0.034, 0.034, 0.026), design.hair, sides=10),
    ]


def _side_lock(design: Design, rigging: Rigging) -> Piece:
    way = ((0.068, 1.58, 0.026), (0.084, 1.53, 0.028), (0.084, 1.47, 0.032), (0.074, 1.408, 0.038))
    path = shapes.curve(way, LOCK_RINGS)
    mesh, knots = _strand(path, 0.016, design), on_skull(design, path[3::3])
    joints = hanging.strand(rigging, "leftSideLock", "head", knots, LOCK, _head_colliders(design))
    return _glossy(design, mesh, _down(joints, mesh, LOCK_RINGS, held=1 / 3))


def _falling_petals(design: Design, rigging: Rigging) -> list[Piece]:
    """Strings of silk petals that hang from the kanzashi."""
    pieces = []
    for index, (azimuth, count) in enumerate(((84, 5), (97, 4))):
        top = on_skull(design, _on_head(azimuth, 2, 19))
        path = top + np.linspace(0, 1, 3)[:, None] * (0.004, -0.019 * count, 0.0)
        name, colliders = f"petals{'AB'[index]}", _head_colliders(design)
        joints = hanging.strand(rigging, name, "head", path, SILK, colliders)
        for place, share in enumerate(np.arange(1, count + 1) / count):
            at, colour = path[0] + share * (path[-1] - path[0]), (PETAL, design.kimono)[place % 2]
            petal = shapes.ball(np.add(at, (0, 0.006, 0)), (0.0045, 0.0105, 0.0055), colour, 5)
            pieces.append(Piece(petal, net(joints, np.array([2 * share]))[0], ink=0.3))
    return pieces


def _ribbon(design: Design, rigging: Rigging) -> list[Piece]:
    """Its two ends hang from under the bun."""

    def left_end() -> list[Piece]:
        top = on_skull(design, np.add(_on_head(180, 20, 20), (0.008, -0.04, -0.004)))
        path = top + shapes.curve([(0, 0, 0), (0.009, -0.06, -0.004), (0.013, -0.13, 0.002)], 7)
        widths = np.linspace(0.007, 0.014, len(path))
        mesh = shapes.sweep(path, (0, 0, 1), widths, 0.002, design.collar, sides=4)
        middle = on_skull(design, CENTRE)
        hair = hanging.capsule("head", middle, middle, (RADII[2] + 0.006) * design.head)
        colliders = [hair, *_head_colliders(design)]
        joints = hanging.strand(rigging, "leftRibbon", "head", path[::2], SILK, colliders)
        return [Piece(mesh, _down(joints, mesh, len(path)), ink=0.45)]

    return rigging.both_sides(left_end)


def _kanzashi(design: Design) -> list[Mesh]:
    """A pin through the bun, and a spray of blossom behind the left temple."""
    bun = _on_head(180, 20, 20)
    pin = bun + np.linspace(-1, 1, 2)[:, None] * (0.092, -0.045, 0)
    meshes = [
        shapes.sweep(pin, (0, 0, 1), (0.003, 0.0012), (0.003, 0.0012), GOLD, sides=4),
        shapes.ball(pin[0], 0.010, design.collar),
    ]
    for place, size, colour in (((74, 26, 18), 0.012, PETAL), ((88, 8, 17), 0.009, design.kimono)):
        centre = _on_head(*place)
        out = shapes.unit(centre - CENTRE + (0, 0, 0.05))
        level = shapes.unit(np.cross(out, (0, 1, 0)))
        frame = np.column_stack([level, out, np.cross(level, out)])
        turns = shapes.around(5)[:-1]
        petals = shapes.points(np.sin(turns), 0, np.cos(turns)) * size
        flower = [shapes.ball(at, size * np.array([0.7, 0.3, 0.7]), colour, 6) for at in petals]
        flower.append(shapes.ball((0, size * 0.3, 0), size * 0.38, GOLD, 6))
        meshes.append(shapes.moved(shapes.joined(flower), frame, centre))
    return meshes
