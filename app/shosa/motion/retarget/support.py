"""What a body would rest on if a given direction were up."""

from typing import NamedTuple

import numpy as np

from shosa.motion.jit import Array
from shosa.motion.quaternions import Y, angle, between, rotate
from shosa.motion.retarget.body import Body
from shosa.motion.skeleton import (
    FOOT,
    HAND,
    HEAD,
    HIPS,
    LOWER_ARM,
    LOWER_LEG,
    UPPER_ARM,
    UPPER_LEG,
)

# Lengths are in legs, so that they hold for any body.
TOUCHING = 0.25  # above the lowest joint, within which another may bear weight
OFF_BALANCE = 0.25  # by which the centre of mass may be outside the joints that do
RAISED = 0.35  # of the hips above the lowest joint, when they are off the floor
FLAT_FOOT = np.radians((35, 115))  # from straight down, of the line from an ankle to its toes
MASSES = {  # roughly each joint's share of the body's
    HEAD: 0.08,
    **dict.fromkeys(UPPER_ARM, 0.12),
    **dict.fromkeys(LOWER_ARM, 0.02),
    **dict.fromkeys(HAND, 0.015),
    **dict.fromkeys(UPPER_LEG, 0.195),
    **dict.fromkeys(LOWER_LEG, 0.075),
    **dict.fromkeys(FOOT, 0.035),
}
_AROUND = np.array([(np.cos(a), 0.0, np.sin(a)) for a in np.arange(8) * np.pi / 4])


class Support(NamedTuple):
    """Whether it is so, in each frame."""

    on_feet: Array  # with a foot down and flat
    on_hands: Array  # balanced, with both arms down and the hips raised
    on_head: Array  # upside down, with no arm to hold it


def centre_of_mass(body: Body) -> Array:
    """(frames, 3)"""
    return np.asarray(sum(mass * body.at(bone) for bone, mass in MASSES.items()))


def support_of(body: Body, up: Array) -> Support:
    centre = centre_of_mass(body)
    joints = np.array([body.at(bone) - centre for bone in MASSES]) / body.leg_length
    floor = (joints @ up).min(axis=0)
    is_down = joints @ up - floor < TOUCHING
    down = dict(zip(MASSES, is_down, strict=True))
    reach = np.where(is_down[..., None], joints @ rotate(between(Y, up), _AROUND).T, -np.inf)
    is_balanced = reach.max(axis=0).min(axis=1) > -OFF_BALANCE
    is_raised = (body.at(HIPS) - centre) @ up / body.leg_length - floor > RAISED
    on_a_foot = np.any([down[foot] & _is_flat(body, foot, up) for foot in FOOT], axis=0)
    arms = np.array([down[hand] | down[elbow] for hand, elbow in zip(HAND, LOWER_ARM, strict=True)])
    on_a_leg = np.any([down[bone] for bone in (*FOOT, *LOWER_LEG)], axis=0)
    return Support(
        on_a_foot,
        is_balanced & is_raised & arms.all(axis=0),
        down[HEAD] & is_raised & ~arms.any(axis=0) & ~on_a_leg,
    )


def _is_flat(body: Body, foot: int, up: Array) -> Array | bool:
    """A foot that runs on in line with its shin even at rest cannot tell, and counts as flat."""
    if (tip := body.tip(foot)) is None:
        return True
    knee, ankle, toes = body.capture.rig.rest[[body.joints[foot - 1], body.joints[foot], tip]]
    if angle(ankle - knee, toes - ankle) < FLAT_FOOT[0]:
        return True
    pitch = angle(body.capture.positions[tip] - body.at(foot), -up)
    return np.asarray((FLAT_FOOT[0] < pitch) & (pitch < FLAT_FOOT[1]))
