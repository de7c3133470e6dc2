"""A graph's frames as they look from each side, and the ways between those looks.

A *node* is every STRIDE-th frame, and a *state* is a node seen from one side. Sides are fixed in
each clip's world, as a camera is, so only a jump changes the side.
"""

import functools
import math

import numpy as np

from shosa.graphs import tracks
from shosa.graphs.graph import Graph
from shosa.graphs.tracks import RATE
from shosa.graphs.vision.looks import (
    POWERS,
    RAISED,
    Look,
    Shape,
    as_marked,
    features_of,
    motion_of,
    projected,
    shape_of,
)
from shosa.motion.jit import Array

STRIDE, SIDES = 3, 16
LOOKS_A_SECOND = RATE // STRIDE
TREND = 6  # looks over which slow motion is measured
DOUBT, DOUBTED_SPEED = 0.32, 0.7  # the cost of each m/s up to that: in doubt, the body stays put
RAISED_DOUBT, LOWERED_DOUBT = 2.5, 2.5  # of a hand up, and of none, if the pixels say otherwise
HALF_RAISED = -0.6, -0.3  # radii above the shoulder, over which the first of those sets in
# Shares by which a frame is taller than the person, and what they cost. Being lower costs little,
# since they may have been bent when they were found.
TALLER = (-0.2, -0.05, 0.06, 1.0), (0.8, 0.0, 0.0, 13.0)
PITCH, DISTANCE = 0.12, 7.0  # rad and m, of the usual camera


class Gallery:
    def __init__(self, graph: Graph) -> None:
        database = graph.database
        every = ((database.frames - database.first) % STRIDE == 0) & (
            database.frames > database.first
        )
        self.graph, self.nodes = graph, np.flatnonzero(every & graph.usable)
        self.states, self.ways = len(self.nodes) * SIDES, self._ways()
        parts = zip(*map(self._looks_from, range(SIDES)), strict=True)
        self._looks = [np.stack(each, axis=1).reshape(self.states, -1).T.copy() for each in parts]
        speeds = np.linalg.norm(database.motions[self.nodes, tracks.HIPS], axis=1)
        seen = self._seen(self.nodes, 0)
        lifts = shape_of(seen[..., :2] @ (1, 1j), seen).lift[:, 0]
        self._raised = np.interp(lifts, HALF_RAISED, (0, RAISED_DOUBT))
        self._lowered = np.interp(lifts, RAISED, (LOWERED_DOUBT, 0))
        self._doubts = DOUBT * speeds.clip(max=DOUBTED_SPEED)
        heights = database.joints[:, tracks.SKULL, 1] - database.joints[:, tracks.ANKLES, 1].mean(1)
        self._statures = (heights[self.nodes] / heights[RATE]).clip(max=1)
        self._squares = [(each * each).sum(axis=0) for each in self._looks]
        self._poses = database.features()[self.nodes]
        self._pose_squares = np.vecdot(self._poses, self._poses)

    def distances(self, look: Look) -> Array:
        """Of each state."""
        hands = self._lowered if look.waving > 0 else self._raised
        taller = self._statures - look.stature
        nodes = self._doubts + abs(look.waving) * hands + np.interp(taller, *TALLER)
        total = np.repeat(nodes.astype(np.float32), SIDES)
        parts = look.features, look.trusts, self._looks, self._squares, POWERS
        for seen, trust, looks, squares, power in zip(*parts, strict=True):
            if trust:
                squared = np.maximum(squares - 2 * seen @ looks + seen @ seen, 0)
                total += float(trust) * (np.sqrt(squared) if power == 1 else squared)
        return total

    def gaps(self, state: int) -> Array:
        """The metres between each state's frame and that of this one."""
        squares, node = self._pose_squares, state // SIDES
        squared = squares + squares[node] - 2 * (self._poses @ self._poses[node])
        return np.repeat(np.sqrt(np.maximum(squared, 0)), SIDES)

    def joints(self, state: int) -> Array:
        """In the picture, in metres."""
        node, side = divmod(state, SIDES)
        return np.asarray(self._seen(self.nodes[node], side)[:, :2] @ (1, 1j))

    def _seen(self, frames: Array, side: int) -> Array:
        joints = self.graph.database.joints[frames, tracks.SKULL :]
        return projected(as_marked(joints), side * math.tau / SIDES, PITCH)

    def _looks_from(self, side: int) -> list[Array]:
        """Near a clip's start, the motion is that of its first few steps."""
        database, own = self.graph.database, self.nodes
        first, last = database.first[own], database.last[own]
        frames = np.minimum(np.maximum(own, first + TREND * STRIDE), last - (last - first) % STRIDE)
        ends = np.maximum(frames - STRIDE * np.arange(TREND)[::-1, None], first + STRIDE)
        used = np.unique([*ends, *(ends - STRIDE), own])
        order = np.searchsorted(used, [ends, ends - STRIDE])
        seen, (after, before) = self._seen(used, side), order
        shapes, further = shape_of(seen[..., :2] @ (1, 1j), seen), seen[..., 2].mean(axis=1)

        def shape(index: Array) -> Shape:
            """With its size as from the camera, beside that of the node."""
            each = Shape(*(field[index] for field in shapes))
            growth = 1 - (further[index] - further[after[-1]]) / DISTANCE
            return each._replace(radius=each.radius * growth)

        now, seconds = shape(after[-1]), (frames - used[before[0]]) / RATE
        steps = motion_of(shape(after), shape(before), 1 / LOOKS_A_SECOND)
        trend = motion_of(now, shape(before[0]), seconds)
        return features_of(shape(np.searchsorted(used, own)), steps, trend, is_clip=True)

    def _ways(self) -> tuple[Array, Array, Array, Array]:
        """Each node's slice of: the next node, by how many sides it turns, and the jump's cost."""
        database, links = self.graph.database, self.graph.links
        node_of = np.full(len(database.frames) + STRIDE, -1)
        node_of[self.nodes] = np.arange(len(self.nodes))
        likes = links.targets - 1  # the frames that the sources are like
        nexts = likes + STRIDE - (likes - database.first[likes] + 1) % STRIDE + 1
        kept = (
            (node_of[links.sources] >= 0) & (node_of[nexts] >= 0) & (nexts <= database.last[likes])
        )
        turns = (database.heading[likes] - database.heading[links.sources]) * (SIDES / math.tau)
        return (
            np.searchsorted(node_of[links.sources[kept]], np.arange(len(self.nodes) + 1)),
            node_of[nexts[kept]],
            np.round(turns[kept]).astype(int) % SIDES,
            links.penalties[kept],
        )


@functools.lru_cache(maxsize=2)
def gallery_of(graph: Graph) -> Gallery:
    return Gallery(graph)
