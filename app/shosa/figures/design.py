"""The numbers and colours that make one built-in character differ from another."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from shosa.motion.mesh import Colour, Features
from shosa.motion.skeleton import BONE, Skeleton

Table = tuple[tuple[float, ...], ...]


@dataclass(frozen=True, eq=False)
class Design:
    """A body is modelled at the reference height, and then enlarged by `scale`. Metres."""

    skeleton: Skeleton  # before it is enlarged
    scale: float
    trunk: Table  # rows of height, half width, front z, back z; from the waist up the neck
    skull: Table  # the same, from the chin to the crown
    head: float  # times the size at which the skull and hair are modelled
    limbs: float  # times the reference thickness of arms and feet
    hands: float  # the same, of forearms, palms and fingers
    nose: float  # how far it stands out
    waist: float  # the height at which the hakama is tied
    sleeve_drop: float  # how far a sleeve hangs from a level arm
    hairstyle: Literal["bun", "short"]
    dress: Literal["blossom", "kasuri"]  # the kimono's pattern, and the knot that goes with it
    features: Features
    skin: Colour
    hair: Colour
    kimono: Colour
    collar: Colour
    lining: Colour
    obi: Colour
    hakama: Colour
    hem: Colour

    def joint(self, bone: str) -> np.ndarray:
        return self.skeleton.rest[BONE[bone]]
