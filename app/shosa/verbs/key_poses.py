"""Turns key poses in the body's own terms into rows of channels."""

import functools
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec.structs import asdict

from shosa.formats.toml_file import Document, read_toml
from shosa.ik.arm import ArmGoal, solve_arm
from shosa.motion import channels, quat
from shosa.motion.angles import MIRROR_SIGNS, from_rotation
from shosa.motion.jit import Array
from shosa.motion.kinematics import FACE
from shosa.motion.skeleton import (
    ARM_BONES,
    CHEST,
    EYE,
    HAND,
    HEAD,
    HIPS,
    LOWER_ARM,
    NECK,
    REFERENCE,
    SHOULDER,
    SIDES,
    SPINE,
    UPPER_ARM,
    UPPER_CHEST,
    UPPER_LEG,
)
from shosa.paths import ASSETS
from shosa.verbs.schema import BodyFile, Change, HandShape, KeyPose

Terms = dict[tuple[str, str], Any]  # ("left", "wrist") -> what the file gave

REPLACED = ("palm", "fingers", "hand")  # in a change these replace; all else is added
DIRECTIONS = {
    "out": (1.0, 0.0, 0.0),
    "in": (-1.0, 0.0, 0.0),
    "up": (0.0, 1.0, 0.0),
    "down": (0.0, -1.0, 0.0),
    "forward": (0.0, 0.0, 1.0),
    "back": (0.0, 0.0, -1.0),
}
SHARES = {  # how a bend is spread over the bones
    "hips": {HIPS: 1.0},
    "trunk": {SPINE: 0.3, CHEST: 0.35, UPPER_CHEST: 0.35},
    "head": {NECK: 0.4, HEAD: 0.6},
    "eyes": {EYE[0]: 1.0, EYE[1]: 1.0},
}
JOINT_CURLS = np.array([0.9, 1.15, 0.7])  # of a finger's curl, from the knuckle outward
FINGER_SPREADS = (-1.3, -0.2, 0.8, 2.0)
STANDING_KNEE = math.radians(8)
THUMB_HINGE = np.array([0.5, 0.7, -0.5]) / math.sqrt(0.99)


@functools.cache
def body_file() -> Document[BodyFile]:
    """The resting arm and the named hand shapes."""
    return read_toml(ASSETS / "body.toml", BodyFile)


def terms_of(change: Change) -> Terms:
    def given(group: str, name: str) -> Terms:
        table = getattr(change, group)
        return {(name, k): v for k, v in asdict(table).items() if v is not None} if table else {}

    terms = given("both", "left") | given("both", "right")
    for group in (*SIDES, *SHARES, "knees", "face"):
        terms = changed(terms, given(group, group))
    return terms


def rest_terms() -> Terms:
    return terms_of(Change(both=body_file().value.rest))


def changed(terms: Terms, change: Terms) -> Terms:
    return terms | {
        key: np.add(terms[key], value) if key in terms and key[1] not in REPLACED else value
        for key, value in change.items()
    }


def varied(terms: Terms, change: Terms) -> Terms:
    """Like `changed`, but a wrist that the pose has not placed moves from where it rests."""
    unplaced = [side for side in SIDES if (side, "wrist") in change.keys() - terms.keys()]
    resting = {key: value for key, value in rest_terms().items() if key[0] in unplaced}
    return changed(changed(resting, terms), change)


def mirrored(terms: Terms) -> Terms:
    other = {"left": "right", "right": "left"}
    signs: dict[str, Any] = {"turn": -1, "tilt": -1, "wink": -1, "shift": (-1, 1, 1)}
    flipped = {at: np.multiply(terms[at], signs[at[1]]) for at in terms if at[1] in signs}
    return {
        (other.get(group, group), other.get(key, key)): value
        for (group, key), value in (terms | flipped).items()
    }


def named_terms(
    poses: Mapping[str, KeyPose], changes: Mapping[str, Change] | None = None
) -> dict[str, Terms]:
    """A file's poses, and "rest", as an example changes them."""
    named = {"rest": rest_terms()}
    for name, pose in poses.items():
        base = named[pose.like] if pose.like else {}
        base = mirrored(named[pose.mirror]) if pose.mirror else base
        named[name] = changed(base, terms_of(pose))
        if changes and name in changes:
            named[name] = varied(named[name], terms_of(changes[name]))
    return named


@functools.cache
def rest_row() -> Array:
    """The resting pose itself, from which every other row is a difference."""
    return _absolute_row(rest_terms())


def from_rest(angles: Array) -> Array:
    """A clip's joint angles (frames, 55, 3), less the resting pose's.

    Bones that the clip never turns, as the fingers of most captures, are left at rest.
    """
    turned = np.abs(angles).max(axis=(0, 2)) > 1e-6
    turned[[*UPPER_ARM, *LOWER_ARM]] = True  # a T-pose is meant as one
    return np.asarray(angles - rest_row()[: channels.ANGLES].reshape(-1, 3) * turned[:, None])


def row_of(terms: Terms) -> Array:
    return np.asarray(_absolute_row(terms) - rest_row())


def _absolute_row(terms: Terms) -> Array:
    row = np.zeros(channels.COUNT)
    angles = row[: channels.ANGLES].reshape(-1, 3)
    for group, shares in SHARES.items():
        bend, turn, tilt = (terms.get((group, key), 0.0) for key in ("bend", "turn", "tilt"))
        for bone, share in shares.items():
            angles[bone] = share * np.radians([bend, turn, -tilt])
    row[channels.SHIFT : channels.SHIFT + 3] = terms.get(("hips", "shift"), 0.0)
    left, right = (_sinking(terms.get(("knees", side), 0.0)) for side in SIDES)
    row[channels.SHIFT + 1] -= (left + right) / 2
    angles[HIPS, 2] += math.atan2(right - left, 2 * REFERENCE.rest[UPPER_LEG[0], 0])
    row[channels.FACE : channels.ATTENTION] = [terms.get(("face", key), 0.0) for key in FACE]
    for index, side in enumerate(SIDES):
        source = terms if (side, "wrist") in terms else changed(rest_terms(), terms)
        arm = {key: value for (group, key), value in source.items() if group == side}
        first = SHOULDER[index]
        angles[first : first + ARM_BONES] = _arm_angles(arm) * (MIRROR_SIGNS if index else 1)
        row[channels.AIM[index]] = arm.get("aim", 0.0)
    return row


def _sinking(degrees: float) -> float:
    """Metres that a hip joint goes down when its knee bends so much further."""
    bend = STANDING_KNEE + math.radians(max(degrees, 0.0))
    return REFERENCE.leg_length * (math.cos(STANDING_KNEE / 2) - math.cos(bend / 2))


def _arm_angles(arm: dict[str, Any]) -> Array:
    def direction(key: str) -> Any:
        value = arm.get(key)
        return DIRECTIONS[value] if isinstance(value, str) else value

    lift, forward = np.radians(arm.get("shoulder", (0.0, 0.0)))
    goal = ArmGoal(
        wrist=tuple(arm["wrist"]),
        palm=direction("palm"),
        fingers=direction("fingers"),
        elbow=math.radians(arm.get("elbow", 0.0)),
        flex=math.radians(arm.get("flex", 0.0)),
        shoulder=(lift, forward),
    )
    body = body_file().value
    shape = body.hand[str(arm.get("hand", body.rest.hand))]
    return np.vstack([solve_arm(REFERENCE, goal), finger_angles(shape)])


@functools.cache
def finger_angles(shape: HandShape) -> Array:
    """(15, 3) for the left hand."""
    under, closed, curled = np.radians(shape.thumb)
    x, y, z = THUMB_HINGE * curled
    thumb_joint = from_rotation(HAND[0], quat.exp((x, y, z)))
    angles = np.zeros((5, 3, 3))
    angles[0] = [(under, closed, 0.0), thumb_joint, thumb_joint]
    angles[1:, :, 2] = -np.radians(shape.curl)[:, None] * JOINT_CURLS
    angles[1:, 0, 1] = np.radians(shape.spread) * np.array(FINGER_SPREADS)
    return angles.reshape(-1, 3)
