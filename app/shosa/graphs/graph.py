"""The whole-body motion graph, with each frame's ways to every cluster and to rest."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from shosa.cache import Arrays, baked
from shosa.errors import BadValueError
from shosa.graphs import actions, links, tracks
from shosa.graphs.database import MotionDatabase
from shosa.graphs.tracks import RATE
from shosa.locomotion.clips.state import SPAN
from shosa.motion.jit import Array

WINDOW = 7.0  # s, with the jumps' cost, within which a cluster counts as reachable
STAY_SHARE, SHORTEST_STAY, LONGEST_STAY = 0.7, 5, 40  # of its longest visit, and in frames
LONGEST_ACTION = 75  # frames in the cluster
CLEAR = 0.7  # of the clearest case of an action
AT_EASE = 0.3  # m from standing, over all the joints
MAP_SIDE = 320  # frames along each side of the map of distances


class Branch(NamedTuple):
    """Part of a frame's tree: a cluster, and those that are reached through it."""

    cluster: int
    onward: list["Branch"]


class Graph:
    """It never changes, so all agents and all copies of a stage share it."""

    def __init__(self, database: MotionDatabase) -> None:
        self.database, arrays = (
            database,
            baked("whole-graph", database.digest, __name__, lambda: _bake(database)),
        )
        self.links = links.Links(arrays["sources"], arrays["targets"], arrays["distances"])
        self.removed = arrays["removed"]  # pairs of frames, by rule
        self.clusters = arrays["clusters"]  # each frame's, or -1
        self.live = arrays["live"]
        self.traits = arrays["traits"]  # (clusters, traits) of the frames that are aimed for
        self.oddness = arrays["oddness"]  # how unlike standing each frame is
        self.nexts = arrays["nexts"]  # (clusters + 1, frames); the last row leads to rest
        self.seconds = arrays["seconds"]
        self.distance_map = arrays["distance_map"]
        self.layout = arrays["layout"]  # (frames, 2) from 0 to 1: the traits' two main axes
        self._stays = arrays["stays"]
        self.usable = np.isfinite(self.seconds[-1])  # a body can come to rest from these frames
        if len(self.actions) < 2:
            raise BadValueError("these clips only stand; add some in which the body does more")

    @cached_property
    def names(self) -> list[str]:
        clips = self.database.clip[self.seconds[:-1].argmin(axis=1)]
        pairs = zip(clips, self.traits, strict=True)
        names = [self.database.names[clip] or actions.describe(traits) for clip, traits in pairs]
        names[self.standing] = actions.STAND
        return names

    @cached_property
    def actions(self) -> Array:
        """The clusters that are worth offering: of each name, the clearest cases.

        A low pose that is only passed through is none.
        """
        names, points = np.array(self.names), actions.points_of(self.traits)
        standing = actions.points_of(actions.traits_of(self.database)[RATE : RATE + 1])
        longest = [self._stays[self.clusters == each].max() for each in range(len(names))]
        clarity = np.linalg.norm(points - standing, axis=1) * np.minimum(longest, RATE) ** 0.5
        best = np.array([clarity[names == name].max() for name in names])
        worthy = (clarity >= CLEAR * best) & (names != actions.STAND)
        worthy &= (self.traits[:, actions.HEIGHT] > actions.CROUCHING) | (np.array(longest) > RATE)
        worthy[self.standing] = True
        return np.flatnonzero(worthy)

    @cached_property
    def standing(self) -> int:
        """The cluster in which a body mostly stands at rest."""
        upright = self.database.joints[:, tracks.HIPS, 1] > actions.CROUCHING
        resting = self.clusters[(self.seconds[-1] == 0) & (self.clusters >= 0) & upright]
        return int(np.bincount(resting, minlength=1).argmax())

    def name_at(self, frame: int) -> str:
        """Of the frame's cluster; or else of its take, unless it stands at ease there; or none."""
        if (cluster := self.clusters[frame]) >= 0:
            return self.names[cluster]
        is_busy = self.oddness[frame] > AT_EASE or not self.database.still[frame]
        return self.database.names[int(self.database.clip[frame])] if is_busy else ""

    def way(self, frame: int, cluster: int = -1) -> list[int]:
        """The frames to play after `frame` to be in a cluster, or by default at rest."""
        played, seconds = [frame], self.seconds[cluster]
        while seconds[played[-1]] > 0:
            played += self._played(played[-1], cluster)
        return played[1:]

    def stay(self, frame: int) -> list[int]:
        """The frames after one, as long as its clip stays in the cluster."""
        return list(range(frame + 1, frame + 1 + min(int(self._stays[frame]), LONGEST_ACTION)))

    def idle(self, frame: int, count: int) -> list[int]:
        """At least so many frames, of coming to rest and staying there."""
        played = [frame]
        while len(played) <= count:
            played += self._played(played[-1], -1)
        return played[1:]

    def _played(self, frame: int, cluster: int) -> Iterable[int]:
        target = int(self.nexts[cluster, frame])
        return range(target, target + (1 if target == frame + 1 else SPAN))

    def reachable(self, frame: int) -> Array:
        return np.flatnonzero(self.seconds[:-1, frame] < WINDOW)

    def tree(self, frame: int) -> list[Branch]:
        """The clusters that can be reached, each under those that its way passes through."""
        roots: list[Branch] = []
        for goal in self.reachable(frame):
            passed, branches = dict.fromkeys(self.clusters[self.way(frame, goal)].tolist()), roots
            for cluster in (each for each in passed if each not in (-1, self.clusters[frame])):
                if all(branch.cluster != cluster for branch in branches):
                    branches.append(Branch(cluster, []))
                branches = next(each for each in branches if each.cluster == cluster).onward
        return roots

    def __deepcopy__(self, _: object) -> "Graph":
        return self


def _bake(database: MotionDatabase) -> Arrays:
    features, traits = database.features(), actions.traits_of(database)
    joins, live, removed = links.join(database, features)
    if not (live & (database.source > 0)).any():
        raise BadValueError(
            "these clips have no cycle, and none of them stands upright near both of its ends; "
            "add clips that lead from standing to them and back"
        )
    clusters = actions.clusters_of(database, traits, live)
    breaks = np.flatnonzero(
        (np.diff(clusters, append=-2) != 0) | (database.frames == database.last)
    )
    stays = breaks[np.searchsorted(breaks, database.frames)] - database.frames

    ways, aims = [], []
    for cluster in range(clusters.max() + 1):
        inside = clusters == cluster
        longest = stays[inside].max()
        enough = min(max(STAY_SHARE * longest, SHORTEST_STAY), LONGEST_STAY, longest)
        goals = inside & (stays >= enough)
        ways.append(links.ways_to(joins, goals))
        aimed = np.unique(np.flatnonzero(goals)[:, None] + np.arange(int(enough) + 1))
        aims.append(traits[aimed].mean(axis=0))
    rests = links.resting(database, joins) & live
    ways.append(links.ways_to(joins, rests))
    frames, nexts = links.idling(joins, rests)
    ways[-1][0][frames] = nexts

    shown = features[np.linspace(0, len(features) // 2 - 1, MAP_SIDE).astype(int)]
    return {
        **joins._asdict(),
        "removed": np.array(removed),
        "clusters": clusters,
        "live": live,
        "stays": stays,
        "traits": np.array(aims),
        "oddness": np.linalg.norm(database.shapes - database.shapes[RATE], axis=(1, 2)),
        "nexts": np.array([nexts for nexts, _ in ways], np.int32),
        "seconds": np.array([seconds for _, seconds in ways], np.float32),
        "layout": _layout(actions.points_of(traits)),
        "distance_map": np.linalg.norm(shown[:, None] - shown, axis=2),
    }


def _layout(points: Array) -> Array:
    flat = np.arcsinh((points - points.mean(axis=0)) @ np.linalg.eigh(np.cov(points.T))[1][:, -2:])
    return np.asarray((flat - flat.min(axis=0)) / (np.ptp(flat, axis=0) + 1e-9), np.float32)
