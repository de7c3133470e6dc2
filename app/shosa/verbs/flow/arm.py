"""The equations of motion of the reference body's arm, in the nine angles of its three joints."""

import numpy as np

from shosa.motion import quat, vec
from shosa.motion.angles import to_rotation
from shosa.motion.intrinsics import padded
from shosa.motion.jit import Array, Record, jitable, kernel, record_type
from shosa.motion.skeleton import HAND, LOWER_ARM, REFERENCE, UPPER_ARM
from shosa.verbs.flow.physics import GRAVITY

BONES = 3  # the upper arm, the forearm and the hand
FREEDOMS = 3 * BONES
FIRST = (3 * UPPER_ARM[0], 3 * UPPER_ARM[1])  # of each arm's channels
LENGTHS = np.array([*REFERENCE.offsets[[LOWER_ARM[0], HAND[0]], 0], 0.15])  # m
MASSES = np.array([1.45, 0.78, 0.32])  # kg, after de Leva (1996), for a woman of 57 kg
SPOTS = (0.21, 0.79)  # along a bone: half its mass at each has the inertia of a rod
GIRTH = np.array([[1.8e-3, 5e-4, 5e-4], [6e-4, 2e-4, 2e-4], [2e-4, 1e-4, 1e-4]]).ravel()  # kg·m²
POINTS = BONES * len(SPOTS)
NUDGE = 1e-4  # radians or seconds, for derivatives

ARM = record_type(
    angles=(np.float64, FREEDOMS),  # from the T-pose
    speeds=(np.float64, FREEDOMS),
    inertia=(np.float64, (FREEDOMS, padded(FREEDOMS))),
    torques=(np.float64, FREEDOMS),  # of gravity, and the centrifugal and Coriolis ones
    nudged=(np.float64, FREEDOMS),
    points=(np.float64, (FREEDOMS + 3, POINTS, 3)),
)


@jitable
def _place(angles: Array, side: int, points: Array) -> None:
    joint, turn = (0.0, 0.0, 0.0), quat.IDENTITY
    for bone in range(BONES):
        x, y, z = angles[3 * bone], angles[3 * bone + 1], angles[3 * bone + 2]
        turn = quat.mul(turn, to_rotation(UPPER_ARM[0], x, y, z))
        along = quat.rotate(turn, ((1 - 2 * side) * LENGTHS[bone], 0.0, 0.0))
        for spot in range(2):
            vec.store(points, 2 * bone + spot, vec.add(joint, vec.scale(along, SPOTS[spot])))
        joint = vec.add(joint, along)


@jitable
def weigh_arm(arm: Record, side: int) -> None:
    """Fill its `inertia`, which is the sum of m JᵀJ over its masses, and its `torques`."""
    points, here = arm.points, FREEDOMS
    for trial in range(FREEDOMS + 3):  # each angle nudged; as it is; a moment earlier; and later
        when = 0.0 if trial <= here else NUDGE * (2 * (trial - here) - 3)
        for i in range(FREEDOMS):
            arm.nudged[i] = arm.angles[i] + when * arm.speeds[i] + (NUDGE if i == trial else 0.0)
        _place(arm.nudged, side, points[trial])
    for i in range(FREEDOMS):
        arm.torques[i] = 0.0
        for j in range(i + 1):
            total = GIRTH[i] if i == j else 0.0
            for p in range(POINTS):
                for k in range(3):
                    now, mass = points[here, p, k], MASSES[p // 2] / 2
                    lever = (points[i, p, k] - now) / NUDGE
                    total += mass * lever * (points[j, p, k] - now) / NUDGE
                    if j == 0:
                        swerve = (points[here + 1, p, k] - now) + (points[here + 2, p, k] - now)
                        pull = (-GRAVITY if k == 1 else 0.0) - swerve / (NUDGE * NUDGE)
                        arm.torques[i] += mass * lever * pull
            arm.inertia[i, j] = arm.inertia[j, i] = total


@kernel
def weigh_arms(arms: Array, side: int) -> None:
    for index in range(len(arms)):
        weigh_arm(arms[index], side)
