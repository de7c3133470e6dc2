"""The kinds of thing that a scene is furnished with. This module builds no meshes."""

import math
from typing import Literal, NamedTuple

from shosa.motion.ground import Obstacle, Slab
from shosa.motion.mesh import Colour

Triple = tuple[float, float, float]
# Ground is raised and can be walked on, and a thing can be picked up.
Role = Literal["floor", "ground", "hole", "ceiling", "wall", "furniture", "thing"]

STEP_OVER = 0.02  # m; a prop whose top is lower is no obstacle
HEADROOM = 1.9  # m; nor is one that starts higher
RISER = 0.17  # m, the most in a flight of steps
SHAFT = 0.3  # of the width of a thing with a shaft: the radius of that
HELD_AT = -0.3  # of its depth: where that is held


class Kind(NamedTuple):
    role: Role
    size: Triple  # m: the usual width, height and depth
    colour: str  # the usual colour of its main surface
    bears: bool = False  # whether things can be put on it
    mass: float = 0.0  # kg, of a thing of the usual size
    round: bool = False  # whether a thing is gripped as an upright cylinder, or else as a block
    top: float = 1.0  # the share of its height, from the top, that this takes
    handle: Literal["", "shaft", "rim"] = ""  # by which it is gripped instead, from behind


KINDS = {
    "tatami": Kind("floor", (3.6, 0.12, 3.6), "#cbc594"),
    "boards": Kind("floor", (3.6, 0.12, 3.6), "#c9a577"),
    "ceiling": Kind("ceiling", (3.6, 0.16, 3.6), "#b58f62"),
    "wall": Kind("wall", (1.8, 2.9, 0.12), "#d6c4a0"),
    "window": Kind("wall", (2.7, 2.9, 0.12), "#d6c4a0"),
    "shoji": Kind("wall", (3.6, 2.9, 0.12), "#d6c4a0"),
    "fusuma": Kind("wall", (3.6, 2.9, 0.12), "#d6c4a0"),
    "tokonoma": Kind("wall", (2.7, 2.9, 0.8), "#d6c4a0"),
    "byoubu": Kind("furniture", (2.6, 1.55, 0.3), "#e2b95c"),
    "table": Kind("furniture", (1.2, 0.33, 0.75), "#74402c", bears=True),
    "cushion": Kind("furniture", (0.55, 0.08, 0.58), "#665585", bears=True),
    "lantern": Kind("furniture", (0.3, 0.8, 0.3), "#ffe6b0"),
    "flowers": Kind("furniture", (0.6, 0.9, 0.3), "#f4a9b8"),
    "box": Kind("furniture", (0.5, 0.5, 0.5), "#b08a5a", bears=True),
    "gravel": Kind("floor", (6.0, 0.12, 6.0), "#ddd5c2"),
    "platform": Kind("ground", (3.0, 0.6, 3.0), "#c9c3b6"),
    "steps": Kind("ground", (1.8, 0.6, 2.0), "#c9c3b6"),
    "slope": Kind("ground", (1.8, 0.6, 3.0), "#c9c3b6"),
    "hole": Kind("hole", (1.0, 1.0, 1.0), "#9a9488"),
    "pole": Kind("furniture", (0.2, 1.9, 0.2), "#cf4a2e"),
    "hedge": Kind("furniture", (2.0, 0.8, 0.35), "#6f9a55"),
    "bench": Kind("furniture", (1.4, 0.8, 0.55), "#c39a66", bears=True),
    "bowl": Kind("thing", (0.095, 0.08, 0.095), "#3f5f86", mass=0.35, round=True),
    "fan": Kind("thing", (0.26, 0.02, 0.028), "#e0563a", mass=0.04),
    "tray": Kind("thing", (0.32, 0.085, 0.23), "#a8321f", mass=0.8, top=0.26),
    "glass": Kind("thing", (0.062, 0.13, 0.062), "#d5ecf2", mass=0.3, round=True),
    "hammer": Kind("thing", (0.05, 0.13, 0.34), "#565a63", mass=1.2, handle="shaft"),
    "wheel": Kind("thing", (0.44, 0.44, 0.034), "#dcb87c", mass=1.0, handle="rim"),
    "flywheel": Kind("thing", (0.44, 0.44, 0.04), "#454a54", mass=14.0, handle="rim"),
}


class Prop(NamedTuple):
    """One thing in a scene. Metres and radians.

    `place` is the middle of its base, except that a wall stands behind its place, and a floor
    or a hole lies below it.
    """

    kind: str
    place: Triple
    facing: float  # at 0 its front is toward +Z
    size: Triple
    colour: Colour

    @property
    def role(self) -> Role:
        return KINDS[self.kind].role

    @property
    def mass(self) -> float:
        usual = KINDS[self.kind]
        return usual.mass * math.prod(self.size) / math.prod(usual.size)

    @property
    def pivot(self) -> Triple:
        """From its base: its middle, or where its shaft is held."""
        return 0.0, self.size[1] / 2, HELD_AT * self.size[2] * (KINDS[self.kind].handle == "shaft")

    @property
    def treads(self) -> int:
        return math.ceil(self.size[1] / RISER - 1e-9) if self.kind == "steps" else 0

    def slab(self) -> Slab | None:
        """The raised ground that it is."""
        if self.role != "ground":
            return None
        (x, y, z), (width, height, depth) = self.place, self.size
        front = y + height if self.kind == "platform" else y
        return Slab(x, z, width / 2, depth / 2, self.facing, front, y + height, self.treads)

    def footprint(self, ground: float = 0.0) -> Obstacle | None:
        """The floor that it keeps a walker from, where the `ground` is so high."""
        (x, y, z), (width, height, depth) = self.place, self.size
        passed = y - ground > HEADROOM or y - ground + height < STEP_OVER
        if self.role in ("floor", "ground", "ceiling", "thing") or (passed and self.role != "hole"):
            return None
        back = depth / 2 if self.role == "wall" else 0.0
        x, z = x - back * math.sin(self.facing), z - back * math.cos(self.facing)
        return Obstacle(x, z, width / 2, depth / 2, self.facing)
