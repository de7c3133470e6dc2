"""Fits a posture's arms to one body, so that its hands lie on its own thighs."""

import math

import numpy as np

from shosa.ik.arm import ArmGoal, solve_arm
from shosa.motion import channels, kinematics, quat
from shosa.motion.angles import MIRROR_SIGNS, to_rotation
from shosa.motion.character import THIGH_SLICES, Character
from shosa.motion.jit import Array
from shosa.motion.skeleton import (
    BONE_COUNT,
    HAND,
    HIPS,
    LOWER_LEG,
    SHOULDER,
    SIDES,
    SPINE,
    UPPER_ARM,
    UPPER_CHEST,
    UPPER_LEG,
    Skeleton,
)
from shosa.verbs import key_poses
from shosa.verbs.posture_graph import OnThigh, Posture

ARM = HAND[0] + 1 - SHOULDER[0]  # bones, from the collarbone to the hand
WRIST = 0.045  # of the arm's length, from the joint to the heel of the hand
TAPER = 0.12  # the slope at which a hand lies, from its thick heel to its fingertips
REACH = 0.97  # of an arm's length. A hand that cannot get to its place lies nearer the hip.


def angles_of(posture: Posture) -> Array:
    """(55, 3) its key pose, less the resting pose."""
    return key_poses.row_of(key_poses.terms_of(posture.pose))[: channels.ANGLES].reshape(-1, 3)


def fitted_arms(character: Character, posture: Posture, thighs: Array) -> Array:
    """(2, ARM, 3) angles to add to the key pose's. `thighs` are pitched back from hanging."""
    skeleton, terms = character.skeleton, key_poses.terms_of(posture.pose)
    angles = angles_of(posture) + key_poses.rest_row()[: channels.ANGLES].reshape(-1, 3)
    positions, turns = _trunk(skeleton, angles)
    to_chest = quat.inverse(quat.load(turns, UPPER_CHEST))
    added = np.zeros((2, ARM, 3))
    for side, name in enumerate(SIDES):
        if place := getattr(posture.hands, name):
            mirror = (1 - 2 * side, 1, 1)
            socket = quat.rotate(quat.load(turns, HIPS), tuple(skeleton.offsets[UPPER_LEG[side]]))
            hip = np.multiply(quat.rotate(to_chest, tuple(socket - positions[UPPER_CHEST])), mirror)
            thigh = quat.mul(to_chest, quat.exp((thighs[side], 0.0, 0.0)))
            axes = np.array([quat.rotate(thigh, tuple(axis)) for axis in np.diag(mirror)]) * mirror
            goal = _goal(character, place, hip + skeleton.rest[UPPER_CHEST], axes)
            goal = goal._replace(elbow=math.radians(terms.get((name, "elbow"), 0.0)))
            solved = np.multiply(solve_arm(skeleton, goal), MIRROR_SIGNS if side else 1)
            added[side] = solved - angles[SHOULDER[side] : SHOULDER[side] + ARM]
    return added


def _trunk(skeleton: Skeleton, angles: Array) -> tuple[Array, Array]:
    """The joints' places and orientations up to the shoulders, with the hips at the origin."""
    local = np.array([to_rotation(bone, *angles[bone]) for bone in range(SHOULDER[0])])
    positions, turns = np.zeros((BONE_COUNT, 3)), np.tile(local[HIPS], (BONE_COUNT, 1))
    kinematics.forward(skeleton.offsets, local, int(SPINE), SHOULDER[0], positions, turns)
    return positions, turns


def _goal(character: Character, place: OnThigh, hip: Array, axes: Array) -> ArmGoal:
    """For a left thigh that starts at `hip`, and whose X, Y and Z are the rows of `axes`."""
    skeleton, girth = character.skeleton, character.girth
    bone, round_it = skeleton.offsets[LOWER_LEG[0]] @ axes, math.radians(place.outside)
    normal = np.array([math.sin(round_it), 0.0, math.cos(round_it)]) @ axes
    slope, at_hip = np.polyfit(THIGH_SLICES, girth.thigh, 1)
    start = hip + normal * (at_hip + girth.hand_margin + WRIST * skeleton.arm_length)
    surface = bone + normal * slope
    wrists = start + np.outer(np.linspace(place.along, 0.0, 25), surface)
    reaches = np.linalg.norm(wrists - skeleton.rest[UPPER_ARM[0]], axis=1)
    wrist = wrists[np.argmin(reaches.clip(min=REACH * skeleton.arm_length))]
    fingers = surface - normal * TAPER * np.linalg.norm(surface)
    inward = quat.exp(tuple(normal * -math.radians(place.inward)))
    return ArmGoal(tuple(wrist), tuple(-normal), quat.rotate(inward, tuple(fingers)))
