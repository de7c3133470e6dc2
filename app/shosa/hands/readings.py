"""Measures, on the pose as it is drawn, what each lesser task is about."""

from typing import NamedTuple

import numpy as np
import shapely

from shosa.hands.arms import Arms
from shosa.hands.things import Bodies
from shosa.ik import clearance
from shosa.ik.reach.chain import centre_of_mass
from shosa.ik.reach.tasks import SENSORS, SLEEVE, from_block
from shosa.motion import vec
from shosa.motion.jit import Array
from shosa.motion.skeleton import FOOT, HAND, LOWER_ARM, TOES, UPPER_ARM

SOLE = 0.045  # m round the line from ankle to toes


class Readings(NamedTuple):
    sensors: list[tuple[Array, float, float]]  # centre, radius, and how deep it is in something
    elbows: list[tuple[Array, Array]]  # where each is, and the lowest that it could swing to
    centre: Array  # of mass, with what is held
    feet: Array  # (n, 3) the closed outline of both
    margin: float  # m by which the centre is inside that


def read_tasks(arms: Arms, bodies: Bodies, row: int) -> Readings | None:
    """None unless the agent's hands are in use."""
    if (pair := arms.by_row.get(row)) is None:
        return None
    joints, build, blocks = bodies.positions[row], pair.build[0], arms.blocks
    sensors, elbows = [], []
    for side in np.flatnonzero(pair.chain["weights"][0]):
        socket, elbow, wrist = joints[[UPPER_ARM[side], LOWER_ARM[side], HAND[side]]]
        for share, radius in SENSORS:
            x, y, z = centre = elbow + share * (wrist - elbow)
            margin, turned = radius - SLEEVE - clearance.SOFTNESS / 2, bodies.orientations[row]
            depths = [clearance.from_trunk(build, (x, y, z), margin, joints, turned)[0]]
            with np.errstate(under="ignore"):
                depths += [radius - from_block(blocks, k, (x, y, z))[0] for k in range(len(blocks))]
            sensors.append((centre, radius * float(build.reach), float(max(depths))))
        along = np.array(vec.unit(wrist - socket))
        middle = socket + along * ((elbow - socket) @ along)
        down = np.array(vec.unit(along * along[1] - (0, 1, 0)))
        elbows.append((elbow, middle + down * np.linalg.norm(elbow - middle)))
    centre = np.array(centre_of_mass(joints, pair.chain["loads"][0]))
    soles = shapely.MultiPoint(joints[[*FOOT, *TOES], ::2]).convex_hull
    soles = soles.buffer(SOLE * float(build.stature), 3)
    under = shapely.Point(centre[::2])
    margin = soles.exterior.distance(under) * (1 if soles.contains(under) else -1)
    outline = np.insert(shapely.get_coordinates(soles), 1, 0.0, axis=1)
    return Readings(sensors, elbows, centre, outline, float(margin))
