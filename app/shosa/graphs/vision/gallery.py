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
from shosa.graphs.vision.kinds import STAND, kinds_of, traits_of
from shosa.graphs.vision.looks import (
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
KIND_WEIGHT = 0.8  # of the surprise at a frame's kind
FAVOUR = np.array([1, 1.3, 4, 1, 4, 1.3])  # of each kind; the network is slow to see runs and bends
LEAST_CHANCES = np.array([2, 2, 2, 2, 10, 4]) / 100  # a pose that is held changes no pixels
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
        clips = np.split(database.joints, np.unique(database.first)[1:])
        self._kinds = kinds_of(np.concatenate([traits_of(each) for each in clips]))[self.nodes]
        self._squares = [(each * each).sum(axis=0) for each in self._looks]
        self._poses = database.features()[self.nodes]
        self._pose_squares = np.vecdot(self._poses, self._poses)

    def distances(self, look: Look, chances: Array) -> Array:
        """Of each state, for someone who has those chances of doing each kind of thing."""
        surprises = -KIND_WEIGHT * np.log(FAVOUR * (chances + LEAST_CHANCES), dtype=np.float32)
        total = np.repeat(surprises[self._kinds], SIDES)
        for seen, trust, looks, squares in zip(*look, self._looks, self._squares, strict=False):
            total += trust * np.sqrt(np.maximum(squares - 2 * seen @ looks + seen @ seen, 0))
        return total

    def gaps(self, state: int) -> Array:
        """The metres between each state's frame and that of this one."""
        squares, node = self._pose_squares, state // SIDES
        squared = squares + squares[node] - 2 * (self._poses @ self._poses[node])
        return np.repeat(np.sqrt(np.maximum(squared, 0)), SIDES)

    def name(self, state: int) -> str:
        """Of what the body does. Every take has standing in it, which is named as that."""
        node = state // SIDES
        return "stand" if self._kinds[node] == STAND else self.graph.name_at(self.nodes[node])

    def joints(self, state: int) -> Array:
        """In the picture, in metres."""
        node, side = divmod(state, SIDES)
        return np.asarray(self._seen(self.nodes[node], side)[:, :2] @ (1, 1j))

    def _seen(self, frames: Array, side: int) -> Array:
        joints = self.graph.database.joints[frames, tracks.SKULL :]
        return projected(as_marked(joints), side * math.tau / SIDES, PITCH)

    def _looks_from(self, side: int) -> list[Array]:
        """Near a clip's end, the motion is that of its last few steps."""
        database, own = self.graph.database, self.nodes
        first, last = database.first[own], database.last[own]
        frames = np.minimum(own + TREND * STRIDE, last - (last - first) % STRIDE)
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
