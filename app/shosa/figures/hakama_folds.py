"""How the left leg of a hakama lies on the floor, kneeling and in seiza.

A row runs round the leg, from its inner side by the back and the outer side to the front.
Lengths are mm.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from shosa.figures import shapes
from shosa.figures.design import Design

KNEE = (0, 55)  # its joint, behind and above

Rows = tuple[tuple[int, ...], ...]


class Fold(NamedTuple):
    hip: tuple[int, int]  # likewise
    swings: dict[str, int]  # the degrees that each guide is swung forward
    aside: Rows  # from the midline
    behind: Rows  # the knee
    above: Rows  # the floor

    def places(self, design: Design, row: int, guide: str) -> np.ndarray:
        """(columns, 3) a row's places on its guide, in the T-pose."""
        on_thigh = guide in ("hip", "thigh")
        back, up = self.hip if on_thigh else KNEE
        places = shapes.points(self.aside[row], self.above[row], np.negative(self.behind[row]))
        upright = Rotation.from_euler("x", self.swings[guide], degrees=True)
        joint = design.joint("leftUpperLeg" if on_thigh else "leftLowerLeg")
        return np.asarray(joint * (0, 1, 1) + upright.apply(places - (0, up, -back)) / 1000)


# It sweeps from the seat onto the calf, and falls on both sides of that to the floor.
KNEELING = Fold(
    hip=(56, 451),
    swings={"hip": 4, "thigh": 8, "knee": -47, "shin": -103},
    aside=(
        (-12, -8, 18, 121, 167, 120, 15, -9),
        (-11, -8, 36, 134, 178, 135, 32, -6),
        (-8, -6, 56, 152, 196, 156, 61, -1),
        (-6, -4, 72, 160, 214, 172, 76, 6),
        (-6, 4, 84, 156, 222, 190, 90, 13),
        (-4, 26, 94, 148, 188, 206, 112, 20),
        (4, 48, 98, 142, 160, 140, 100, 40),
    ),
    behind=(
        (59, 160, 186, 155, 58, -38, -61, -33),
        (55, 190, 212, 172, 58, -40, -58, -39),
        (90, 240, 262, 214, 84, -46, -66, -49),
        (120, 272, 292, 250, 130, -52, -70, -52),
        (200, 302, 318, 290, 214, 40, 0, 30),
        (305, 340, 346, 336, 312, 225, 215, 225),
        (402, 376, 368, 378, 396, 372, 352, 380),
    ),
    above=(
        (411, 413, 413, 409, 411, 411, 411, 411),
        (302, 330, 332, 312, 301, 301, 301, 301),
        (132, 238, 250, 196, 126, 132, 132, 132),
        (53, 190, 220, 150, 52, 32, 36, 32),
        (30, 162, 204, 134, 8, 0, 0, 0),
        (14, 146, 196, 132, 8, 0, 0, 0),
        (0, 140, 194, 140, 14, 0, 84, 0),
    ),
)
# The thigh's cloth hides the shin's.
SEIZA = Fold(
    hip=(365, 218),
    swings={"hip": 33, "thigh": 66, "knee": -13, "shin": -92},
    aside=(
        (-12, -10, 15, 164, 180, 127, 15, -9),
        (-12, -14, 32, 189, 191, 134, 32, -7),
        (-11, -10, 59, 197, 193, 145, 59, -3),
        (-10, -1, 71, 179, 186, 142, 71, -1),
        (-9, 1, 79, 137, 160, 140, 79, 1),
        (-7, 4, 87, 140, 150, 132, 87, 4),
        (-4, 7, 95, 140, 140, 126, 95, 7),
    ),
    behind=(
        (349, 470, 470, 445, 345, 255, 228, 228),
        (268, 395, 385, 370, 235, 186, 172, 172),
        (85, 140, 140, 135, 75, 40, 30, 30),
        (13, 90, 90, 75, 10, -46, -64, -64),
        (60, 120, 120, 120, 70, 15, 0, 0),
        (215, 230, 230, 230, 220, 205, 200, 200),
        (365, 365, 365, 365, 365, 365, 365, 365),
    ),
    above=(
        (182, 112, 112, 40, 165, 236, 252, 252),
        (136, 22, 32, 0, 118, 204, 228, 228),
        (90, 30, 30, 0, 62, 130, 150, 150),
        (41, 30, 30, 0, 24, 46, 52, 52),
        (11, 50, 50, 30, 0, -20, -28, -28),
        (25, 105, 105, 80, 10, -40, -55, -55),
        (18, 105, 105, 85, 5, -50, -70, -70),
    ),
)
