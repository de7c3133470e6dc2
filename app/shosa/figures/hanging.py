"""How the built-in characters' cloth and hair hang, and the room that their bodies take."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shosa.anim.spring_solver import TICK
from shosa.figures import shapes
from shosa.figures.design import Design
from shosa.figures.rigging import Rigging
from shosa.motion.skeleton import BONE, SIDES
from shosa.motion.spring_rig import Collider, Spring, as_vector

GRAVITY = 9.8 * TICK  # m/s in each tick
DOWN = np.array([0.0, -1.0, 0.0])


class Stuff(NamedTuple):
    stiffness: float  # the pull toward its modelled direction, as a share of its weight
    drag: float
    air: float
    thickness: float = 0.0  # m that it keeps from colliders
    weight: float = 1.0  # times real gravity, which looks too light under this much drag
    carried: float = 0.0


def spring(
    stuff: Stuff,
    anchor_joint: int,
    anchor: ArrayLike,
    point: ArrayLike,
    colliders: Sequence[Collider] = (),
    *,
    toward: ArrayLike | None = None,
) -> Spring:
    """A particle of cloth. Its stiffness pulls it `toward` somewhere, or holds it as modelled."""
    line = shapes.unit(np.subtract(point, anchor))
    holding = (1 + stuff.stiffness) * line - DOWN
    pull = holding if toward is None else stuff.stiffness * shapes.unit(toward)
    forces = as_vector(pull * GRAVITY * stuff.weight), as_vector(DOWN * GRAVITY * stuff.weight)
    ends = as_vector(point), anchor_joint, as_vector(anchor)
    room = stuff.thickness, tuple(colliders)
    return Spring(*ends, *forces, stuff.drag, *room, True, stuff.air, stuff.carried)


def strand(
    rigging: Rigging,
    name: str,
    bone: str,
    path: np.ndarray,
    stuff: Stuff,
    colliders: Sequence[Collider],
    guide: str | None = None,
) -> list[int]:
    """The joints along a cord or a lock that hangs from a bone; the first is that bone.

    Its stiffness turns with that bone, or with a `guide`.
    """
    joints = [BONE[bone]]
    for index in range(1, len(path)):
        driver = spring(stuff, joints[-1], path[index - 1], path[index], colliders)
        joints.append(rigging.add(f"{name}{index}", BONE[guide or bone], path[index], driver))
    return joints


def capsule(bone: str, start: ArrayLike, end: ArrayLike, radius: float) -> Collider:
    return Collider(BONE[bone], as_vector(start), as_vector(end), radius)


def plane(joint: int, point: ArrayLike, normal: ArrayLike) -> Collider:
    return Collider(joint, as_vector(point), as_vector(np.add(point, normal)), 0.0, "above")


def trunk_colliders(design: Design) -> list[Collider]:
    """Level capsules from side to side, each as wide and as deep as the kimono there."""
    colliders = []
    for bone, height in (("spine", 1.04), ("chest", 1.14), ("upperChest", 1.23)):
        half_width, front, back = shapes.profile(design.trunk, height)
        radius = float(front - back) / 2 + 0.006
        end = np.array([half_width + 0.012 - radius, height, (front + back) / 2])
        colliders.append(capsule(bone, end, end * shapes.MIRROR, radius))
    return colliders


def lap_colliders() -> list[Collider]:
    """The hips and the legs, in their hakama, for the left sleeve."""
    colliders = [capsule("hips", (0.045, 0.88, -0.005), (-0.045, 0.88, -0.005), 0.12)]
    for side, sign in zip(SIDES, (1, -1), strict=True):
        top, knee = (0.054 * sign, 0.80, -0.006), (0.08 * sign, 0.52, -0.006)
        colliders.append(capsule(side + "UpperLeg", top, knee, 0.12))
        colliders.append(capsule(side + "LowerLeg", knee, (0.1 * sign, 0.16, -0.01), 0.125))
    # A raised thigh slopes to its outer side, or a sleeve could fall either way round it.
    return [*colliders, capsule("leftUpperLeg", (-0.03, 0.74, 0.04), (-0.03, 0.5, 0.07), 0.11)]
