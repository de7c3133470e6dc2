"""Which way is up in a file, and what its unit is."""

import numpy as np

from shosa.motion.jit import Array
from shosa.motion.retarget.body import Body
from shosa.motion.skeleton import FOOT, HEAD, HIPS, LOWER_LEG, REFERENCE
from shosa.motion.turns import X, Y, Z, between, unit

AXES = {"y": Y, "z": Z, "x": X, "-x": -X, "-y": -Y, "-z": -Z}
HABITS = {"y": 0.6, "z": 0.4}  # how much an axis is favoured; the others have UNUSUAL
UNUSUAL = -0.5
ON_THE_FLOOR = 1.1  # the favour for a body that stays at height zero
AS_AT_REST = 0.9  # and more, if the legs of its rest pose hang that way
UNITS = {"metres": 1.0, "decimetres": 0.1, "inches": 0.0254, "centimetres": 0.01, "mm": 0.001}
USUAL_BUILD = 1.3  # the factor by which a leg may differ from the reference body's


def find_up(body: Body) -> str:
    """The way that the body stands, unless it plainly lies on a floor at zero."""
    feet = (body.at(FOOT[0]) + body.at(FOOT[1])) / 2
    upright = unit(body.at(HEAD) - feet)
    joints = body.capture.positions[list(body.joints.values())] / body.leg_length
    rest = body.capture.rig.rest
    shin = unit(rest[body.joints[LOWER_LEG[0]]] - rest[body.joints[FOOT[0]]])

    def score(name: str) -> float:
        standing = max(float(np.percentile(upright @ AXES[name], 90)), 0.0)
        lowest = (joints @ AXES[name]).min(axis=0)
        low, high = np.percentile(lowest, (50, 50) if standing > 0.7 else (10, 90))
        hips = np.median(body.at(HIPS) @ AXES[name]) / body.leg_length
        is_as_at_rest = shin @ AXES[name] > 0.7
        is_likely = standing > 0.7 or is_as_at_rest or name == "y"
        is_grounded = is_likely and low > -0.08 and high < 0.2 and hips > 0.05
        grounded = is_grounded * (ON_THE_FLOOR + AS_AT_REST * is_as_at_rest)
        return float(standing + grounded + HABITS.get(name, UNUSUAL))

    return max(AXES, key=score)


def righting(up: str) -> Array:
    """The rotation that takes this axis to +Y. With Z up, -Y becomes forward."""
    return between(AXES[up], Y)


def unit_name(leg_length: float) -> str:
    for name, metres in UNITS.items():
        if 1 / USUAL_BUILD < leg_length * metres / REFERENCE.leg_length < USUAL_BUILD:
            return name
    return "no usual unit"
