"""Fits a posture's arms to one body, so that its hands lie on its own thighs."""

import math

import numpy as np

from shosa.ik.arm import ArmGoal, solve_arm
from shosa.ik.build import build_of
from shosa.motion import channels, kinematics, quat
from shosa.motion.angles import MIRROR_SIGNS, to_rotation
from shosa.motion.character import Character
from shosa.motion.jit import Array, Record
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
NO_LAP = 2.2  # times a thigh's depth: a trunk that is deeper would swallow a hand on the thigh
REACH = 0.97  # of an arm's length. A hand that cannot get to its place lies nearer the hip.


def angles_of(posture: Posture) -> Array:
    """(55, 3) its key pose, less the resting pose."""
    return key_poses.row_of(key_poses.terms_of(posture.pose))[: channels.ANGLES].reshape(-1, 3)


def rest_hands(shape: Record, character: Character, posture: Posture) -> None:
    """Give a shape, whose legs are fitted already, the arms that put its hands on its thighs."""
    if character.girth.hip_depth > NO_LAP * character.girth.thigh[0]:
        return
    skeleton, terms = character.skeleton, key_poses.terms_of(posture.pose)
    angles = angles_of(posture) + key_poses.rest_row()[: channels.ANGLES].reshape(-1, 3)
    positions, turns = _trunk(skeleton, angles)
    to_chest = quat.inverse(quat.load(turns, UPPER_CHEST))
    for side, name in enumerate(SIDES):
        if place := getattr(posture.hands, name):
            mirror = (1 - 2 * side, 1, 1)
            socket = quat.rotate(quat.load(turns, HIPS), tuple(skeleton.offsets[UPPER_LEG[side]]))
            hip = np.multiply(quat.rotate(to_chest, tuple(socket - positions[UPPER_CHEST])), mirror)
            thigh = quat.mul(to_chest, quat.exp((shape.pitches[side, 0], 0.0, 0.0)))
            axes = np.array([quat.rotate(thigh, tuple(axis)) for axis in np.diag(mirror)]) * mirror
            goal = _goal(character, place, hip + skeleton.rest[UPPER_CHEST], axes)
            goal = goal._replace(elbow=math.radians(terms.get((name, "elbow"), 0.0)))
            solved = np.multiply(solve_arm(skeleton, goal), MIRROR_SIGNS if side else 1)
            shape.arms[side] = solved - angles[SHOULDER[side] : SHOULDER[side] + ARM]
            shape.resting[side] = 1.0


def _trunk(skeleton: Skeleton, angles: Array) -> tuple[Array, Array]:
    """The joints' places and orientations up to the shoulders, with the hips at the origin."""
    local = np.array([to_rotation(bone, *angles[bone]) for bone in range(SHOULDER[0])])
    positions, turns = np.zeros((BONE_COUNT, 3)), np.tile(local[HIPS], (BONE_COUNT, 1))
    kinematics.forward(skeleton.offsets, local, int(SPINE), SHOULDER[0], positions, turns)
    return positions, turns


def _goal(character: Character, place: OnThigh, hip: Array, axes: Array) -> ArmGoal:
    """For a left thigh that starts at `hip`, and whose X, Y and Z are the rows of `axes`."""
    skeleton, build = character.skeleton, build_of(character)[0]
    bone, round_it = skeleton.offsets[LOWER_LEG[0]] @ axes, math.radians(place.outside)
    normal = np.array([math.sin(round_it), 0.0, math.cos(round_it)]) @ axes
    start = hip + normal * (build.thigh[0] + build.wrist_height)
    surface = bone + normal * build.thigh[1]
    wrists = start + np.outer(np.linspace(place.along, 0.0, 25), surface)
    reaches = np.linalg.norm(wrists - skeleton.rest[UPPER_ARM[0]], axis=1)
    wrist = wrists[np.argmin(reaches.clip(min=REACH * skeleton.arm_length))]
    inward = quat.exp(tuple(normal * -math.radians(place.inward)))
    return ArmGoal(tuple(wrist), tuple(-normal), quat.rotate(inward, tuple(surface)))
