"""Measures a skin in the T-pose: its soles, and the room that hands must stay out of."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from shosa.motion.character import LIMBS, THIGH_SLICES, Girth
from shosa.motion.jit import Array
from shosa.motion.mesh import Skin
from shosa.motion.skeleton import (
    ARM_BONES,
    BONE,
    FOOT,
    HAND,
    HEAD,
    HIPS,
    JAW,
    LOWER_LEG,
    NECK,
    REFERENCE,
    SHOULDER,
    TOES,
    UPPER_ARM,
    UPPER_CHEST,
    UPPER_LEG,
    Skeleton,
)

# What a body is given where it has no mesh to measure, for the reference legs.
USUAL = Girth(0.135, 0.1, 0.16, 0.11, 0.105, (0.075, 0.055))
THINNEST = 0.02  # m
MOST_OVERHANG = 0.3  # of the arm's length, by which a chest may be wider than the shoulders
SLICES = 5  # through the chest, and through the hips
CHEST_SPAN = (0.4, 0.85)  # of the way from the hips up to the shoulders
HAND_THICKNESS = 0.022  # m, half of it, that the arms' margins allow for already
FINGERLESS = 0.1  # of its length is added for a hand whose wrist alone can be kept clear
MOST_HAND_MARGIN = 0.12  # of the arm's length
JOWLS = np.array([(1, -1, 0), (0, -1, 1), (1, 0, 1), (1, -1, 1)])  # the corners that hands pass
SQUAREST = 0.5  # of a head's least half size: the least radius of its corners


class Flesh:
    """A skin's vertices and edges, with its joints at `rest`."""

    def __init__(self, skin: Skin, rest: Array) -> None:
        undo = Rotation.from_quat(skin.bind_orientations).inv().as_matrix()
        shifts = rest - np.matvec(undo, skin.bind_positions)
        points, edges, first = [], [], 0
        for part in skin.parts:
            bones = skin.bones_of(part)
            places = np.matvec(undo[bones], part.mesh.positions[:, None]) + shifts[bones]
            points.append(np.vecmat(part.weights, places))
            edges.append(first + part.mesh.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2))
            first += len(places)
        self.points, self._edges = np.concatenate(points), np.concatenate(edges)
        self._bones = np.concatenate([skin.bones_of(part)[:, 0] for part in skin.parts])
        self._rest = rest

    def of(self, *bones: int) -> Array:
        """The points that mostly follow one of these."""
        return np.asarray(self.points[np.isin(self._bones, bones)])

    def floor(self) -> float:
        """The height of the soles."""
        ankle, leg = self._rest[list(FOOT), 1].min(), Skeleton(self._rest).leg_length
        feet = self.of(*FOOT, *TOES, *LOWER_LEG)[:, 1]
        if len(feet) and feet.min() < ankle + 0.1 * leg:
            return float(feet.min())
        usual = ankle - REFERENCE.rest[FOOT[0], 1] * leg / REFERENCE.leg_length
        return float(min(usual, self._rest[list(TOES), 1].min()))

    def crown(self) -> float:
        """The height of the top of the head, or of the trunk if that is all there is."""
        return float(self.of(*range(HIPS, JAW + 1))[:, 1].max(initial=-np.inf))

    def sole(self) -> tuple[float, float] | None:
        """How far the left one reaches behind its ankle, and ahead of it."""
        foot = self.of(FOOT[0], TOES[0])
        low = foot[foot[:, 1] < self.floor() + 0.06 * Skeleton(self._rest).leg_length]
        if not len(low):
            return None
        ahead = low[:, 2] - self._rest[FOOT[0], 2]
        return max(-float(ahead.min()), 0.0), max(float(ahead.max()), 0.0)

    def girth(self) -> Girth:
        rest, skeleton = self._rest, Skeleton(self._rest)
        size = skeleton.leg_length / REFERENCE.leg_length
        hips, socket = rest[HIPS, 1], rest[UPPER_ARM[0]]
        hanging = np.clip(socket[1] - 1.15 * skeleton.arm_length, rest[LOWER_LEG[0], 1], hips)
        chest = self._section(*(hips + (socket[1] - hips) * np.array(CHEST_SPAN)))
        lap = self._section(hanging, hips + 0.1 * (socket[1] - hips))
        chest_width, chest_depth = chest or np.multiply(USUAL[:2], size)
        hip_width, hip_depth = lap or np.multiply(USUAL[2:4], size)
        centre, box = self._head() or (None, None)
        radius = float(np.mean(box[:3])) if box else USUAL.head_radius * size
        chest_width = min(chest_width, abs(socket[0]) + MOST_OVERHANG * skeleton.arm_length)
        sizes = chest_width, chest_depth, hip_width, hip_depth, radius
        a, b, c, d, e = np.maximum(sizes, THINNEST * size).tolist()
        limbs = tuple(self._radius(BONE["left" + limb]) or THINNEST * size for limb in LIMBS)
        near, far = (
            self._thigh(share) or usual * size
            for share, usual in zip(THIGH_SLICES, USUAL.thigh, strict=True)
        )
        margin = self._hand_margin(skeleton.arm_length)
        return Girth(a, b, c, d, e, (near, far), centre, margin, limbs, box)

    def _slices(self, bones: Sequence[int], heights: Iterable[float]) -> Iterator[Array]:
        """Where these bones' edges cross each height. A coarse mesh may have no vertex there."""
        start, end = self.points[
            self._edges[np.isin(self._bones, bones)[self._edges].all(axis=1)].T
        ]
        for height in heights:
            cut = (start[:, 1] < height) != (end[:, 1] < height)
            share = (height - start[cut, 1]) / (end[cut, 1] - start[cut, 1])
            yield start[cut] + share[:, None] * (end[cut] - start[cut])

    def _thigh(self, share: float) -> float:
        """How far its front is from its bone, so far toward the knee; 0 if it has no flesh."""
        hip, knee = self._rest[[UPPER_LEG[0], LOWER_LEG[0]]]
        _, y, z = hip + share * (knee - hip)
        (points,) = self._slices((UPPER_LEG[0], LOWER_LEG[0]), [y])
        return float((points[:, 2] - z).max(initial=0.0))

    def _section(self, low: float, high: float) -> tuple[float, float] | None:
        """The trunk's half width between two heights, and its depth in front of the spine.

        What is behind is left out: it may be a cape or a pack, and hands seldom go there.
        """
        trunk, heights = (*range(HIPS, UPPER_CHEST + 1), *SHOULDER), np.linspace(low, high, SLICES)
        column = self._rest[[HIPS, NECK if self._rest[NECK, 1] > high else HEAD]]
        sizes = []
        for height, points in zip(heights, self._slices(trunk, heights), strict=True):
            if len(points):
                ahead = points[:, 2] - np.interp(height, column[:, 1], column[:, 2])
                beside = ahead >= min(-0.5 * ahead.max(), ahead.max())
                sizes.append((np.abs(points[beside, 0] - column[0, 0]).max(), ahead.max()))
        if not sizes:
            return None
        width, depth = np.percentile(sizes, 75, axis=0).tolist()
        return width, max(depth, 0.5 * width)

    def _head(self) -> tuple[tuple[float, float, float], tuple[float, ...]] | None:
        """The middle of a rounded box about most of it, whatever horns stick out, and its sizes."""
        points = self.of(*range(HEAD, JAW + 1)) - self._rest[HEAD]
        points = points[
            points[:, 1] > self._rest[UPPER_ARM[0], 1] - self._rest[HEAD, 1]
        ]  # not plaits
        if not len(points):
            return None
        low, high = np.percentile(points, (1, 99), axis=0)
        _, y, z = ((low + high) / 2).tolist()
        half = (high - low) / 2
        # Each metre of the corners' radius takes (the sum of a way's parts, less 1) off its reach.
        ways = JOWLS / np.linalg.norm(JOWLS, axis=1, keepdims=True)
        cut = np.abs(ways) @ half - np.percentile((points - (0.0, y, z)) @ ways.T, 99, axis=0)
        corner = np.min(cut / (np.abs(ways).sum(axis=1) - 1))
        corner = np.clip(corner, SQUAREST * half.min(), half.min())
        return (0.0, y, z), (*half.tolist(), float(corner))

    def _radius(self, bone: int) -> float | None:
        """Of a limb, or of a foot, which lies along Z."""
        along = 0 if bone >= SHOULDER[0] else 2 if bone == FOOT[0] else 1
        if not len(across := np.delete(self.of(bone), along, axis=1)):
            return None
        return float(np.ptp(np.percentile(across, (5, 95), axis=0), axis=0).min() / 2)

    def _hand_margin(self, arm: float) -> float:
        hand = self.of(*range(HAND[0], SHOULDER[0] + ARM_BONES)) - self._rest[HAND[0]]
        if not len(hand):
            return 0.0
        thickness = np.ptp(np.percentile(hand[:, 1], (10, 90))) / 2
        if not self._rest[BONE["leftMiddleProximal"], 0] > self._rest[HAND[0], 0]:
            thickness += FINGERLESS * hand[:, 0].max()
        return float(np.clip(thickness - HAND_THICKNESS, 0.0, MOST_HAND_MARGIN * arm))
