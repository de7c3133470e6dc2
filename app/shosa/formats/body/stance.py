"""Finds how a model stands: which way it faces, how large it is, and how far from the T-pose."""

from collections.abc import Mapping

import numpy as np
from scipy.spatial.transform import Rotation

from shosa.motion.jit import Array
from shosa.motion.skeleton import (
    BONE,
    BONE_COUNT,
    BONES,
    FOOT,
    HAND,
    HEAD,
    HIPS,
    LOWER_ARM,
    LOWER_LEG,
    PARENTS,
    REFERENCE,
    SIDES,
    TOES,
    UPPER_ARM,
    UPPER_LEG,
)

HEIGHTS = (0.8, 2.2)  # m, between which a size is believed
VRM_HEIGHTS = (0.3, 3.0)  # the same for a VRM, which is in metres by definition
USUAL_HEIGHT = 1.65  # m, for a model that has no real unit
UNITS = (1.0, 0.01, 0.0254, 0.001, 100.0)  # m
BENT = np.radians((15, 30))  # an elbow's bends between which it comes to tell the arm's twist
X, Y, Z = np.eye(3)


def bone_positions(joints: Array, bones: Mapping[int, int]) -> Array:
    """(55, 3). `bones` gives each bone's joint, and one with none sits where its parent does."""
    positions = np.zeros((BONE_COUNT, 3))
    for bone, parent in enumerate(PARENTS):
        positions[bone] = joints[bones[bone]] if bone in bones else positions[parent]
    return positions


def upright(positions: Array, up: Array | None) -> Array:
    """The (3, 3) rotation that stands a body on Y, facing +Z."""
    if up is None:
        rise = positions[HEAD] - positions[list(FOOT)].mean(axis=0)
        axis = np.abs(rise).argmax()
        up = np.eye(3)[axis] * np.copysign(1.0, rise[axis])
    left = sum(positions[pair[0]] - positions[pair[1]] for pair in (UPPER_LEG, UPPER_ARM))
    ahead = _unit(np.cross(left, up))
    if np.abs(ahead).max() > np.cos(np.radians(5)):  # the body is lopsided, rather than turned
        ahead = ahead.round()
    return np.array([np.cross(up, ahead), up, ahead])


def unit_of(height: float, *, is_vrm: bool) -> float:
    """Metres in the unit of a model that is so tall."""
    if is_vrm and VRM_HEIGHTS[0] <= height <= VRM_HEIGHTS[1]:
        return 1.0
    believed = (unit for unit in UNITS if HEIGHTS[0] <= height * unit <= HEIGHTS[1])
    return next(believed, USUAL_HEIGHT / height)


def turns_from_t_pose(positions: Array) -> Array:
    """(55, 4) each bone's rotation in the world, for an upright body with these joints.

    The trunk keeps its own curve and the soles stay flat. The limbs are straightened.
    """
    turns = [Rotation.identity()] * BONE_COUNT
    for side in range(2):
        _turn_leg(positions, side, turns)
        _turn_arm(positions, side, turns)
    return np.asarray(Rotation.concatenate(turns).as_quat())


def t_pose(positions: Array, turns: Array) -> Array:
    """(55, 3) the joints once those `turns` are undone, with the hips where they were."""
    offsets = Rotation.from_quat(turns[PARENTS]).inv().apply(positions - positions[PARENTS])
    rest = positions.copy()
    for bone in range(HIPS + 1, BONE_COUNT):
        rest[bone] = rest[PARENTS[bone]] + offsets[bone]
    return rest


def _turn_leg(positions: Array, side: int, turns: list[Rotation]) -> None:
    hip, knee, ankle, ball = positions[UPPER_LEG[side] : TOES[side] + 1]
    aside, _, ahead = ball - ankle
    is_telling = ahead > max(abs(aside), 0.03 * np.linalg.norm(ankle - hip))
    splay = Rotation.from_rotvec(Y * (np.arctan2(aside, ahead) if is_telling else 0.0))
    turns[FOOT[side]] = turns[TOES[side]] = splay
    turns[UPPER_LEG[side]] = _swung(splay, -Y, knee - hip)
    turns[LOWER_LEG[side]] = _swung(turns[UPPER_LEG[side]], -Y, ankle - knee)


def _turn_arm(positions: Array, side: int, turns: list[Rotation]) -> None:
    out = X * (1 - 2 * side)
    socket, elbow, wrist = positions[UPPER_ARM[side] : HAND[side] + 1]
    upper = _swung(Rotation.identity(), out, elbow - socket)
    along, up, ahead = upper.inv().apply(_unit(wrist - elbow))
    if ahead > 0:  # an elbow bends forward; a forearm that only droops tells nothing
        trust = np.interp(np.arccos(min(abs(along), 1.0)), BENT, (0, 1))
        upper = upper * Rotation.from_rotvec(X * -np.arctan2(up, ahead) * trust)
    lower = hand = _swung(upper, out, wrist - elbow)

    knuckles = [
        BONE[f"{SIDES[side]}{name}Proximal"] for name in ("Index", "Middle", "Ring", "Little")
    ]
    knuckles = [bone for bone in knuckles if (positions[bone] != wrist).any()]
    if knuckles:
        wanted = REFERENCE.offsets[knuckles]
        hand = _swung(lower, wanted.mean(axis=0), positions[knuckles].mean(axis=0) - wrist)
    if len(knuckles) > 1:
        _, up, ahead = hand.inv().apply(positions[knuckles[0]] - positions[knuckles[-1]])
        twist = -np.arctan2(up, ahead)
        hand, lower = (
            turn * Rotation.from_rotvec(X * twist * share)
            for turn, share in ((hand, 1.0), (lower, 0.5))
        )
    turns[UPPER_ARM[side]], turns[LOWER_ARM[side]], turns[HAND[side]] = upper, lower, hand
    for bone in range(HAND[side] + 1, BONE["rightShoulder"] if side == 0 else BONE_COUNT):
        turns[bone] = turns[PARENTS[bone]]
        if not BONES[bone].endswith("Distal"):
            length = positions[bone + 1] - positions[bone]
            turns[bone] = _swung(turns[bone], REFERENCE.offsets[bone + 1], length)


def _swung(turn: Rotation, at_rest: Array, direction: Array) -> Rotation:
    """`turn`, and then the least that lays a bone of the T-pose along `direction`."""
    if not direction.any():
        return turn
    return Rotation.align_vectors(_unit(direction), turn.apply(_unit(at_rest)))[0] * turn


def _unit(vector: Array) -> Array:
    return np.asarray(vector / max(np.linalg.norm(vector), 1e-30))
