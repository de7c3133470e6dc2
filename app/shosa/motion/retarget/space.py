"""Which way is up in a file, and what its unit is."""

import numpy as np

from shosa.motion.jit import Array
from shosa.motion.quaternions import X, Y, Z, angle, between, mul, unit
from shosa.motion.retarget.body import Body
from shosa.motion.retarget.support import centre_of_mass, support_of
from shosa.motion.skeleton import FOOT, HEAD, HIPS, LOWER_LEG, REFERENCE

AXES = {"y": Y, "z": Z, "x": X, "-x": -X, "-y": -Y, "-z": -Z}
HABITS = {"y": 0.6, "z": 0.4, "-y": 0.2}  # how much an axis is favoured; the others have UNUSUAL
UNUSUAL = -0.5
ON_THE_FLOOR = 1.1  # the favour for a body that stays at height zero
AS_AT_REST = 0.9  # and more, if the legs of its rest pose hang that way
LEGS_HANG = 0.4  # the favour for that alone
UNSUPPORTED = 0.15  # how much an upright body counts if its feet could not hold it up
ON_HANDS = 0.8  # the favour for a body that is on all fours, or in a handstand
CLIMB, CLIMBING = (0.7, 2.0), 0.7  # legs of travel along an axis that count against it; how much
STANDING_HEIGHT = 0.95  # legs from the ankles to the centre of mass
CAMERA_TILTS = np.radians((5, 10, 45, 60))  # over which a tilt comes to be believed, and ceases to
UNITS = {"metres": 1.0, "decimetres": 0.1, "inches": 0.0254, "centimetres": 0.01, "mm": 0.001}
USUAL_BUILD = 1.3  # the factor by which a leg may differ from the reference body's


def find_up(body: Body) -> str:
    """The axis on which the body best stands, crawls or lies on a floor at zero."""
    joints = body.capture.positions[list(body.joints.values())] / body.leg_length
    rest = body.capture.rig.rest
    shin = unit(rest[body.joints[LOWER_LEG[0]]] - rest[body.joints[FOOT[0]]])
    upright = unit(body.at(HEAD) - (body.at(FOOT[0]) + body.at(FOOT[1])) / 2)

    def score(name: str) -> float:
        up = true_up(body, name)
        rise, support = np.maximum(upright @ up, 0.0), support_of(body, up)
        standing = np.percentile(rise * np.where(support.on_feet, 1.0, UNSUPPORTED), 90)
        is_erect, is_as_at_rest = np.percentile(rise, 90) > 0.7, shin @ up > 0.7
        low, high = np.percentile((joints @ up).min(axis=0), (50, 50) if is_erect else (10, 90))
        hips = np.median(body.at(HIPS) @ up) / body.leg_length
        is_likely = (is_erect or is_as_at_rest or name == "y") and support.on_head.mean() < 0.5
        is_grounded = is_likely and low > -0.08 and high < 0.2 and hips > 0.05
        grounded = is_grounded * (ON_THE_FLOOR + AS_AT_REST * is_as_at_rest)
        posture = standing + ON_HANDS * support.on_hands.mean() - support.on_head.mean()
        travel = abs((body.at(HIPS)[-1] - body.at(HIPS)[0]) @ up) / body.leg_length
        habit = HABITS.get(name, UNUSUAL) + LEGS_HANG * is_as_at_rest
        return float(posture + grounded + habit - np.interp(travel, CLIMB, (0.0, CLIMBING)))

    return max(AXES, key=score)


def true_up(body: Body, name: str) -> Array:
    """The named axis. But Y points down only in a camera's axes, and a camera may be tilted.

    There, up is the way from the feet to the centre of mass, over the frames in which it stands.
    """
    if name != "-y":
        return np.asarray(AXES[name])
    rise = centre_of_mass(body) - (body.at(FOOT[0]) + body.at(FOOT[1])) / 2
    standing = rise[np.linalg.norm(rise, axis=1) > STANDING_HEIGHT * body.leg_length]
    found = unit(np.median(standing, axis=0)) if len(standing) else -Y
    share = np.interp(angle(found, -Y), CAMERA_TILTS, (0.0, 1.0, 1.0, 0.0))
    return unit(share * found - (1 - share) * Y)


def righting(name: str, up: Array) -> Array:
    """The rotation that takes `up`, which is near this axis, to +Y. With Z up, -Y is forward."""
    return mul(between(AXES[name], Y), between(up, AXES[name]))


def unit_name(leg_length: float) -> str:
    for name, metres in UNITS.items():
        if 1 / USUAL_BUILD < leg_length * metres / REFERENCE.leg_length < USUAL_BUILD:
            return name
    return "no usual unit"
