"""A graph's frames as they look from each side, and the ways between those looks.

A *node* is every STRIDE-th frame, and a *state* is a node seen from one side. Sides are fixed in
each clip's world, as a camera is, so only a jump changes the side.
"""

import functools
import math

import numpy as np
from scipy.linalg import eigh

from shosa.cache import Arrays, baked
from shosa.graphs import tracks
from shosa.graphs.graph import Graph
from shosa.graphs.tracks import RATE
from shosa.graphs.vision import silhouettes
from shosa.graphs.vision.silhouettes import GRID, RADIUS, describe_poses, figure, projected
from shosa.motion.jit import Array

STRIDE, SIDES = 3, 16
LOOKS_A_SECOND = RATE // STRIDE
PITCH, DISTANCE = 0.12, 7.0  # rad and m, of the usual camera
AXES = 28  # of a silhouette's shape that are kept
SAMPLES, BUILDS = 400, 16  # poses, and bodies of other builds, from which those are learnt
PITCHES, LIMB_NOISE, REGULAR = (-0.05, 0.35), 0.02, 0.3  # rad; m; of the mean variance
MOTION_WEIGHTS = np.array([3.0, 3.0, 4.0, 2.0])  # across, down, growing, and changing shape


def motion_of(now: Array, before: Array) -> Array:
    """(..., 4) from two descriptions a look apart. Fast motion counts for less than its speed."""
    radii = now[..., RADIUS], before[..., RADIUS]
    moved = (now - before)[..., :RADIUS] * (2 / (radii[0] + radii[1]))[..., None]
    change = np.linalg.norm((now - before)[..., GRID:], axis=-1)
    rates = LOOKS_A_SECOND * np.stack([*moved.T, np.log(radii[0] / radii[1]).T, change.T]).T
    return np.asarray(np.arcsinh(rates) * MOTION_WEIGHTS)


class Gallery:
    def __init__(self, graph: Graph) -> None:
        database = graph.database
        every = ((database.frames - database.first) % STRIDE == 0) & (
            database.frames > database.first
        )
        self.graph, self.nodes = graph, np.flatnonzero(every & graph.usable)
        arrays = baked("gallery", database.digest, __name__, self._bake)
        self.axes, self.looks = arrays["axes"], arrays["looks"]  # (states, features)
        self.squares = np.vecdot(self.looks, self.looks)
        self.ways = arrays["starts"], arrays["targets"], arrays["sides"], arrays["penalties"]

    def look(self, now: Array, before: Array) -> Array:
        """The features of a silhouette's description, given the one before it."""
        return np.r_[now[GRID:] @ self.axes, motion_of(now, before)].astype(np.float32)

    def picture(self, state: int) -> Array:
        node, side = divmod(state, SIDES)
        joints = self.graph.database.joints[self.nodes[node], None]
        return describe_poses(projected(joints, side * math.tau / SIDES, PITCH), figure())[1]

    def _bake(self) -> Arrays:
        joints, axes = self.graph.database.joints, self._learn_axes()
        frames, order = np.unique([self.nodes, self.nodes - STRIDE], return_inverse=True)
        now, before = order.reshape(2, -1)
        looks = []
        for side in range(SIDES):
            seen = projected(joints[frames], side * math.tau / SIDES, PITCH)
            described = describe_poses(seen, figure())[0]
            earlier, nearer = described[before], seen[:, tracks.HIPS, 2]
            earlier[:, RADIUS] *= 1 - (nearer[now] - nearer[before]) / DISTANCE
            looks.append(np.c_[described[now, GRID:] @ axes, motion_of(described[now], earlier)])
        stacked = np.stack(looks, axis=1, dtype=np.float32)
        return {"axes": axes, "looks": stacked.reshape(-1, stacked.shape[2]), **self._ways()}

    def _learn_axes(self) -> Array:
        """Those along which poses differ most, beside how one pose differs between bodies."""
        random, graph = np.random.default_rng(0), self.graph
        clusters = graph.clusters[self.nodes] + 1
        shares = 1 / np.bincount(clusters)[clusters]
        poses = graph.database.shapes[random.choice(self.nodes, SAMPLES, p=shares / shares.sum())]
        yaws, cells = random.uniform(0, math.tau, SAMPLES), []
        for build in range(BUILDS + 1):
            varied = poses * random.uniform(0.9, 1.1, 3) + random.normal(0, LIMB_NOISE, poses.shape)
            yaw = yaws + random.uniform(-1, 1, SAMPLES) * math.pi / SIDES
            thick = random.uniform((0.8, 0.8, 0.7), (1.4, 1.7, 1.7))
            seen = projected(varied, yaw, random.uniform(*PITCHES, SAMPLES))
            if build == BUILDS:
                seen, thick = projected(poses, yaws, PITCH), np.ones(3)
            cells.append(describe_poses(seen, figure(*thick, skirt=build % 3 == 2))[0][:, GRID:])
        errors = (np.array(cells[:-1]) - cells[-1]).reshape(-1, silhouettes.CELLS**2)
        within = errors.T @ errors / len(errors)
        within += REGULAR * within.diagonal().mean() * np.eye(len(within))
        return np.asarray(eigh(np.cov(cells[-1].T), within)[1][:, -AXES:])

    def _ways(self) -> Arrays:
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
        return {
            "starts": np.searchsorted(node_of[links.sources[kept]], np.arange(len(self.nodes) + 1)),
            "targets": node_of[nexts[kept]],
            "sides": np.round(turns[kept]).astype(int) % SIDES,
            "penalties": links.penalties[kept],
        }


@functools.lru_cache(maxsize=2)
def gallery_of(graph: Graph) -> Gallery:
    return Gallery(graph)
