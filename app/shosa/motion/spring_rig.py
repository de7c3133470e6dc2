"""Joints outside the 55, for cloth and hair: what moves each, and what it collides with.

Every place and direction is in the T-pose, in metres. A joint is named by its index: the bones come
first, and these follow, each after all that it depends on.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shosa.motion import vec
from shosa.motion.jit import Array
from shosa.motion.quat import IDENTITY, Quat
from shosa.motion.skeleton import BONE_COUNT, PARENTS
from shosa.motion.vec import Vec3

NOWHERE = (0.0, 0.0, 0.0)
WORLD, GROUND_TRACK = -1, -2  # in place of a joint: nothing, and the floor under the hips


class Collider(NamedTuple):
    """A capsule, or with both ends at one place a sphere. A plane's `end` is along its normal."""

    joint: int
    start: Vec3
    end: Vec3
    radius: float
    keeps: Literal["out", "in", "above"] = "out"


class Tube(NamedTuple):
    """A particle's place in a tube of cloth round a leg."""

    before: int  # its neighbours, which may come after it: round the ring,
    after: int
    below: int  # and down its column, or itself at the hem
    shin: int
    limb: int  # the thigh or the shin, whichever it is beside,
    other_limb: int  # and the other leg's
    gusset: float  # the share that it closes of the gap, as those part
    kneeling: Vec3  # where it lies on its parent when the knee is on the floor,
    folded: Vec3  # and when it is folded shut


class Spring(NamedTuple):
    """A point that swings on a line from an anchor, as in VRMC_springBone.

    A bone's point is its tail: the line keeps its length, and the joint is aimed along it. A
    particle of cloth is the joint itself: its line may go slack, and it stays above the floor.
    """

    point: Vec3
    anchor_joint: int
    anchor: Vec3
    stiffness: Vec3  # m/s added in each tick; it turns with the joint's parent
    gravity: Vec3  # the same, in the world
    drag: float  # the share of its speed that it loses in each tick
    radius: float = 0.0
    colliders: tuple[Collider, ...] = ()
    is_cloth: bool = False
    air: float = (
        1.0  # the share of the drag that is against still air, and not against the body's wake
    )
    carried: float = 0.0  # the share of its wake's motion that it takes at once
    centre: int = WORLD  # the joint whose own motion it does not feel
    neighbour: int = WORLD  # in a panel of cloth, the particle before it in its row
    tube: Tube | None = None


class Hanger(NamedTuple):
    """Where a panel hangs from a limb. It rolls to the underside, and slips down a raised limb."""

    axis: Vec3  # along the limb, away from the body
    behind: Vec3  # where the panel lies on a hanging limb
    under: Vec3  # where it is modelled
    roll: float  # the share of the turn to there that it makes
    slip: float  # m, when the limb points straight up


class Constraint(NamedTuple):
    """Takes a share of another joint's turn or roll, or aims at it (VRMC_node_constraint)."""

    kind: Literal["rotation", "roll", "aim"]
    source: int
    weight: float = 1.0
    axis: Vec3 = NOWHERE  # to roll about, or to aim
    frame: Quat = IDENTITY  # turns the source's axes to this joint's


Driver = Spring | Hanger | Constraint


class ExtraJoint(NamedTuple):
    name: str
    parent: int
    place: Vec3
    driver: Driver | None = None

    @property
    def slides(self) -> bool:
        """Whether it leaves its place on its parent."""
        driver = self.driver
        return isinstance(driver, Hanger) or (isinstance(driver, Spring) and driver.is_cloth)


@dataclass(frozen=True, eq=False)
class SpringRig:
    bones: Array  # (55, 3) where the bones' joints are
    joints: tuple[ExtraJoint, ...]

    @cached_property
    def rest(self) -> Array:
        """(55 + joints, 3)"""
        return np.vstack([self.bones, *(joint.place for joint in self.joints)])

    @cached_property
    def owners(self) -> Array:
        """(55 + joints,) the bone that each would follow if it were stiff."""
        owners = list(range(BONE_COUNT))
        for joint in self.joints:
            owners.append(owners[joint.parent])
        return np.array(owners)

    @cached_property
    def stand_ins(self) -> Array:
        """The `owners`, except that a joint which aims along the next bone goes with that one."""
        bones = list(range(BONE_COUNT))
        for _, parent, _, driver in self.joints:
            bones.append(bones[parent])
            if isinstance(driver, Constraint) and driver.kind == "aim":
                along = PARENTS[bones[driver.source]]
                bones[-1] = along if along > 0 and PARENTS[along] == bones[-1] else bones[-1]
        return np.array(bones)


def as_vector(values: ArrayLike) -> Vec3:
    x, y, z = np.asarray(values, float).tolist()
    return x, y, z


def mapped(
    joint: ExtraJoint, linear: Array, shift: ArrayLike = NOWHERE, indices: Sequence[int] = ()
) -> ExtraJoint:
    """The joint of a body that is enlarged, turned or mirrored by a (3, 3) matrix, and then moved.

    With a matrix and a shift for each joint, what is on a joint goes by its own. `indices` gives
    each joint's new index, if they change.
    """

    def own(values: ArrayLike, dimensions: int, index: int) -> Array:
        return np.asarray(values)[index] if np.ndim(values) > dimensions else np.asarray(values)

    def at(index: int, point: Vec3) -> Vec3:
        return as_vector(own(linear, 2, index) @ point + own(shift, 1, index))

    def new(index: int) -> int:
        return indices[index] if indices and index >= 0 else index

    parent, driver, turn = joint.parent, joint.driver, own(linear, 2, joint.parent)
    scale = float(np.linalg.norm(turn[0]))
    if isinstance(driver, Constraint):
        driver = driver._replace(
            source=new(driver.source), axis=as_vector(turn @ driver.axis / scale)
        )
    elif isinstance(driver, Hanger):
        axis, behind, under = (as_vector(turn @ way / scale) for way in driver[:3])
        driver = Hanger(axis, behind, under, driver.roll, driver.slip * scale)
    elif driver:
        if tube := driver.tube:
            shapes = at(parent, tube.kneeling), at(parent, tube.folded)
            tube = Tube._make([*map(new, tube[:6]), tube.gusset, *shapes])
        driver = driver._replace(
            point=at(parent, driver.point),
            anchor_joint=new(driver.anchor_joint),
            anchor=at(driver.anchor_joint, driver.anchor),
            stiffness=as_vector(turn @ driver.stiffness),
            gravity=vec.scale(driver.gravity, scale),
            radius=driver.radius * scale,
            colliders=tuple(
                Collider(new(on), at(on, start), at(on, end), radius * scale, keeps)
                for on, start, end, radius, keeps in driver.colliders
            ),
            centre=new(driver.centre),
            neighbour=new(driver.neighbour),
            tube=tube,
        )
    return ExtraJoint(joint.name, new(parent), at(parent, joint.place), driver)
