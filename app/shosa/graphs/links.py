"""Joins like frames, prunes the joins, and finds the cheapest ways along them.

From a frame the player goes on, or jumps to a like frame and plays the SPAN frames after it.
"""

from typing import Any, NamedTuple, cast

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial.distance import cdist

from shosa.graphs import actions, tracks
from shosa.graphs.database import MotionDatabase
from shosa.graphs.tracks import RATE
from shosa.locomotion.clips.graph import _jumps
from shosa.locomotion.clips.state import SPAN
from shosa.motion.jit import Array

THRESHOLD = 0.12  # m
MOST_JUMPS = 12  # from one frame
JUMP_COST, GAP_COST = 0.1, 0.7  # s for any jump, and more for one at the threshold
LEAST_LIVE = 0.5  # of the frames; with fewer, the clips are bridged to the stand
UPRIGHT = 0.15  # m by which the hips may be lower than the stand's, at a bridge
PATIENCE, SWEEPS = 0.985, 200  # a resting body's discount for each frame, and how far it looks


class Links(NamedTuple):
    sources: Array
    targets: Array  # the first frame that is played
    distances: Array  # m; 0 for going on

    @property
    def jumps(self) -> Array:
        return np.asarray(self.targets != self.sources + 1)

    @property
    def ends(self) -> Array:
        """The last frame that is played."""
        return np.asarray(self.targets + (SPAN - 1) * self.jumps)

    @property
    def penalties(self) -> Array:
        return np.asarray(self.jumps * (JUMP_COST + GAP_COST * (self.distances / THRESHOLD) ** 2))

    def where(self, kept: Array) -> "Links":
        return Links(*(each[kept] for each in self))

    def components(self, count: int) -> Array:
        matrix = csr_array((np.ones(len(self.ends)), (self.sources, self.ends)), (count, count))
        return np.asarray(connected_components(matrix, connection="strong")[1])


def join(database: MotionDatabase, features: Array) -> tuple[Links, Array, list[int]]:
    """The links, the live frames, and how many pairs of frames each rule removed."""
    one_group = np.zeros(len(features), int)
    *found, removed = _jumps(cast(Any, database), features, one_group, THRESHOLD, MOST_JUMPS)
    onward = np.flatnonzero(database.playable(1))
    links = _merged(
        Links(onward, onward + 1, 0.0 * onward), Links(found[0], found[1] + 1, found[2])
    )
    links = _merged(links, _to_the_stand(database, features), _between_clips(database, features))
    links = links.where(database.playable(0)[links.sources])
    labels = links.components(len(features))
    live = labels == np.bincount(labels).argmax()
    too_few = live[database.source > 0].mean() < LEAST_LIVE
    if too_few or not resting(database, links.where(live[links.ends])).any():
        links = _merged(links, _bridges(database, features))
        labels = links.components(len(features))
        live = labels == labels[database.last[0] // 2]
    cut = links.jumps & ~live[links.ends]
    return links.where(~cut), live, [*removed, int(cut.sum())]


def _merged(*parts: Links) -> Links:
    """In order of source, with one link for each pair of frames."""
    links = Links(*map(np.concatenate, zip(*parts, strict=True)))
    return links.where(np.unique(links.sources << 32 | links.ends, return_index=True)[1])


def _to_the_stand(database: MotionDatabase, features: Array) -> Links:
    """Where many takes begin alike, a frame's best jumps would all miss the stand, and its loop."""
    stand = np.flatnonzero(database.playable(RATE) & (database.clip == 0))
    sources = np.flatnonzero(database.still & (database.contacts == database.contacts[stand[0]]))
    gaps = cdist(features[sources], features[stand])
    gaps[(stand > sources[:, None] - RATE) & (database.clip[sources, None] == 0)] = np.inf
    links = Links(sources, stand[gaps.argmin(axis=1)] + 1, gaps.min(axis=1))
    return links.where(links.distances < THRESHOLD)


def _between_clips(database: MotionDatabase, features: Array) -> Links:
    """Each clip's best ways out near its end and in near its start, lest it keep to itself."""
    playable, found = database.playable(SPAN), [np.zeros((0, 3))]
    squares = np.vecdot(features, features)
    for edge in np.flatnonzero(playable & ~(np.roll(playable, 1) & np.roll(playable, -1))):
        alike = playable & (database.contacts == database.contacts[edge])
        others = np.flatnonzero(alike & (database.source != database.source[edge]))
        squared = squares[others] + squares[edge] - 2 * (features @ features[edge])[others]
        gaps = np.sqrt(np.maximum(squared, 0))
        near = np.flatnonzero(gaps < THRESHOLD)
        near = near[np.argsort(gaps[near], kind="stable")]
        best = near[np.sort(np.unique(database.clip[others[near]], return_index=True)[1])][
            :MOST_JUMPS
        ]
        ends = np.full(len(best), edge), others[best]
        source, target = ends if playable[edge - 1] else ends[::-1]
        found.append(np.column_stack([source, target + 1, gaps[best]]))
    return _links_of(np.concatenate(found))


def _links_of(rows: Array) -> Links:
    return Links(rows[:, 0].astype(int), rows[:, 1].astype(int), rows[:, 2])


def _bridges(database: MotionDatabase, features: Array) -> Links:
    """From the stand into the first half of each clip, and back from its second, however far."""
    stand = np.flatnonzero(database.playable(SPAN) & (database.clip == 0))
    middle = stand[len(stand) // 2]
    gaps = np.linalg.norm(features - features[middle], axis=1)
    heights = database.joints[:, tracks.HIPS, 1]
    fit = database.playable(SPAN) & (heights > heights[middle] - UPRIGHT) & (database.contacts > 0)
    halves = 2 * database.clip + (2 * database.frames > database.first + database.last)
    found = []
    for half in np.unique(halves[fit & (database.clip > 0)]):
        frames = np.flatnonzero(fit & (halves == half))
        best = frames[gaps[frames].argmin()]
        if half % 2:
            found.append((best, middle, gaps[best]))
        else:
            found += [(source, best + 1, gaps[best]) for source in stand[::SPAN]]
    return _links_of(np.array(found).reshape(-1, 3))


def resting(database: MotionDatabase, links: Links) -> Array:
    """Whether a body can stay still for ever from each frame."""
    restful = database.still & actions.restful(database)
    labels = links.where(restful[links.sources] & restful[links.ends]).components(len(restful))
    return np.asarray(np.bincount(labels)[labels] > 1)


def ways_to(links: Links, goals: Array) -> tuple[Array, Array]:
    """For each frame: the frame to play next, and the seconds to a goal with the jumps' cost."""
    count, costs = len(goals), (links.ends - links.targets + 1) / RATE + links.penalties
    backward = csr_array((costs, (links.ends, links.sources)), (count, count))
    seconds, ends, _ = dijkstra(
        backward, indices=np.flatnonzero(goals), min_only=True, return_predecessors=True
    )
    nexts = np.where(ends == np.arange(count) + 1, ends, ends - (SPAN - 1))
    return np.where(ends < 0, -1, nexts), seconds


def idling(links: Links, rests: Array) -> tuple[Array, Array]:
    """Resting frames, and what each plays next so as to jump seldom and well."""
    links = links.where(rests[links.sources] & rests[links.ends])
    frames, starts = np.unique(links.sources, return_index=True)
    ends, penalties, values = links.ends, links.penalties, np.zeros(len(rests))
    for _ in range(SWEEPS):
        costs = penalties + PATIENCE * values[ends]
        values[frames] = np.minimum.reduceat(costs, starts)
    return frames, links.targets[np.lexsort((costs, links.sources))[starts]]
