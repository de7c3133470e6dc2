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
        (-12, -8, 16, 121, 167, 120, 15, -9),
        (-11, -6, 33, 137, 178, 135, 32, -6),
        (-8, 0, 62, 156, 192, 156, 61, -1),
        (-3, 3, 80, 166, 208, 172, 76, 6),
        (0, 4, 92, 160, 224, 180, 90, 13),
        (4, 26, 98, 152, 184, 220, 121, 27),
        (22, 54, 104, 150, 160, 204, 128, 45),
    ),
    behind=(
        (59, 150, 178, 155, 58, -38, -61, -33),
        (55, 158, 182, 158, 58, -40, -58, -39),
        (60, 172, 190, 160, 62, -46, -66, -49),
        (60, 188, 200, 170, 76, -52, -70, -52),
        (130, 232, 240, 215, 135, 20, 0, 10),
        (245, 298, 305, 285, 236, 170, 165, 175),
        (345, 370, 374, 368, 350, 325, 320, 325),
    ),
    above=(
        (411, 411, 411, 409, 411, 411, 411, 411),
        (302, 303, 303, 302, 301, 301, 301, 301),
        (132, 190, 195, 165, 132, 132, 132, 132),
        (53, 150, 176, 122, 52, 32, 36, 32),
        (39, 134, 172, 114, 8, 0, 0, 0),
        (40, 136, 178, 122, 24, 0, 0, 0),
        (34, 142, 186, 136, 46, 0, 0, 0),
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
