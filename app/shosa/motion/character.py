"""A character: the proportions that motion needs, and the skin that drawing needs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from shosa.motion.mesh import Skin
from shosa.motion.own_rig import OwnRig
from shosa.motion.skeleton import Skeleton

LIMBS = ("UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot")
THIGH_SLICES = (0.35, 0.85)  # of the way from the hip to the knee


class Girth(NamedTuple):
    """The room that the clothed body takes, which hands must stay out of. Metres."""

    chest_width: float  # half of it, as are the next three
    chest_depth: float
    hip_width: float  # at the height of the hanging hands
    hip_depth: float
    head_radius: float  # of a ball midway between the ears
    thigh: tuple[float, float]  # from its bone to its front, at each of `THIGH_SLICES`
    head_centre: tuple[float, float, float] | None = None  # from the head joint; None as Hana's
    hand_margin: float = 0.0  # more room than Hana's hands need, for thick or fingerless ones
    limbs: tuple[float, ...] | None = None  # the radii of `LIMBS`; None as Hana's, by the hips
    head_box: tuple[float, ...] | None = None  # half its sizes, and then the radius of its corners


class Credit(NamedTuple):
    """Who made a character, and on what terms."""

    facts: tuple[tuple[str, str], ...] = ()  # labels and texts
    forbids: tuple[str, ...] = ()  # such as "redistribution" and "change"


NO_CREDIT = Credit()


@dataclass(frozen=True, eq=False)
class Character:
    name: str
    skeleton: Skeleton
    girth: Girth
    load_skin: Callable[[], Skin]  # called only to draw, so a headless stage builds no mesh
    credit: Credit = NO_CREDIT
    is_vrm: bool = False
    own_rig: OwnRig | None = None  # if it was imported
