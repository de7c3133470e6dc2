"""A capture, seen through its humanoid bones."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shosa.motion.capture import Capture
from shosa.motion.jit import Array
from shosa.motion.quaternions import inverse, mean, mul, rotate
from shosa.motion.skeleton import (
    BONE_COUNT,
    FOOT,
    HAND,
    HIPS,
    LOWER_ARM,
    LOWER_LEG,
    PARENTS,
    UPPER_ARM,
    UPPER_LEG,
)

Fits = dict[int, Array]  # by bone: a rotation from the T-pose's axes to those of its joint

LEGS = tuple(zip(UPPER_LEG, LOWER_LEG, FOOT, strict=True))
ARMS = tuple(zip(UPPER_ARM, LOWER_ARM, HAND, strict=True))
TOUCHING = 0.005  # times the leg: joints nearer than this are in one place
MOST_SAMPLED = 4_000  # frames that statistics are taken over


@dataclass(frozen=True, eq=False)
class Body:
    capture: Capture
    joints: Mapping[int, int]  # by bone

    def at(self, bone: int) -> Array:
        """(frames, 3)"""
        return np.asarray(self.capture.positions[self.joints[bone]])

    def turn(self, bone: int) -> Array:
        """(frames, 4)"""
        return np.asarray(self.capture.turns[self.turners[bone]], float)

    def local(self, bone: int, vectors: Array) -> Array:
        """World vectors (frames, 3) in the axes of the bone's joint."""
        return rotate(inverse(self.turn(bone)), vectors)

    def part(self, frames: slice) -> "Body":
        return Body(self.capture.part(frames), self.joints)

    def sampled(self) -> "Body":
        return self.part(slice(None, None, -(-self.capture.frames // MOST_SAMPLED)))

    @cached_property
    def leg_length(self) -> float:
        """In the file's unit."""
        bones = [self.at(leg[k + 1]) - self.at(leg[k]) for leg in LEGS for k in (0, 1)]
        return float(np.median(np.linalg.norm(bones, axis=-1), axis=1).sum() / 2)

    @cached_property
    def turners(self) -> dict[int, int]:
        """The joint whose orientation each bone takes, which is nearly always its own.

        A pelvis may be a sibling of the spine, and a wrist may be two joints in one place.
        """
        rig, turners = self.capture.rig, dict(self.joints)
        pelvis = rig.fork(*(self.joints[bone] for bone in UPPER_LEG))
        if pelvis is not None and pelvis not in rig.lineage(self.joints[UPPER_ARM[0]]):
            turners[HIPS] = pelvis if turners[HIPS] in rig.lineage(pelvis) else turners[HIPS]
        for hand in HAND:
            wrist, *beyond = rig.chain(self.joints[hand])
            near = TOUCHING * rig.distance(wrist, self.joints[PARENTS[hand]])
            if len(beyond) > 1 and rig.distance(wrist, beyond[0]) <= near:
                turners[hand] = wrist if beyond[0] in self.joints.values() else beyond[0]
        return turners

    def above(self, bone: int) -> int:
        """The nearest of its ancestors that the source has."""
        parent = int(PARENTS[bone])
        return parent if parent in self.joints else self.above(parent)

    def usual(self, fits: Fits, bone: int, frames: Array | slice = slice(None)) -> Array:
        """The fit with which a bone is not turned against its parent, on average."""
        parent = self.above(bone)
        return mean(mul(inverse(self.turn(bone)), self.turn(parent), fits[parent])[frames])

    def tip(self, bone: int) -> int | None:
        """The joint that a bone points at: that of its one child, or else the next in the rig."""
        children = [b for b in range(BONE_COUNT) if PARENTS[b] == bone and b in self.joints]
        rig, joint = self.capture.rig, self.turners[bone]
        options = [self.joints[children[0]]] if len(children) == 1 else []
        start = self.capture.positions[joint, 0]
        for each in options + rig.chain(joint)[1:]:
            if np.linalg.norm(self.capture.positions[each, 0] - start) > TOUCHING * self.leg_length:
                return each
        return None

    def toward(self, bone: int, joint: int) -> Array:
        """From a bone to any joint, in the bone's own axes, on average."""
        return np.asarray(self.local(bone, self.capture.positions[joint] - self.at(bone)).mean(0))
