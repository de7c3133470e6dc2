"""The motion graph of Lee, Chai, Reitsma, Hodgins and Pollard (2002), from unlabelled clips.

At a frame the player may go on, or jump to a like frame. Either way it then plays SPAN frames.
"""

import warnings
from typing import NamedTuple

import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from shosa.errors import BadValueError
from shosa.locomotion.clips import rows as row
from shosa.locomotion.clips.database import LocomotionDatabase, points_of
from shosa.locomotion.clips.state import SPAN
from shosa.motion.jit import Array
from shosa.motion.skeleton import CHEST, HIPS, LOWER_ARM, SPINE, UPPER_ARM

VELOCITY_TIME = 0.15  # s by which a velocity counts as a distance
LEVERS = {HIPS: 0.4, SPINE: 0.2, CHEST: 0.2}  # m by which a joint's angles do
LEVERS |= dict.fromkeys(UPPER_ARM, 0.12) | dict.fromkeys(LOWER_ARM, 0.06)
FOOT_LEVER, TURN_LEVER = 0.1, 0.5  # m
POINTS = 6  # that the root mean square is over: the pelvis, the feet, and their velocities
SAME_MOMENT = 10  # frames; a jump by so few within a clip would only stutter
BLOCK = 2_000_000  # distances that are held at once
FEWEST_ENTRIES, MOST_ENTRIES = 24, 400
LEAST_CYCLE = 15  # walking frames
RULES = ("contact", "threshold", "local minima", "count", "connection")


class Graph(NamedTuple):
    """Row `frames` is the standing pose, whose targets are the frames that a walk begins with."""

    starts: Array  # (frames + 2,) each frame's slice of the next two
    targets: Array  # frames to play from; the frame itself is one, if it may go on
    distances: Array  # m
    live: Array  # (frames,) in the main component, or on a way into it from standing
    removed: Array  # how many pairs of frames each of RULES removed


def features(database: LocomotionDatabase) -> tuple[Array, Array]:
    """Each frame, and the standing pose, as points whose distances are those between poses."""
    motions = database.motions(points_of(database.rows)).reshape(len(database.rows), -1)
    rows = np.concatenate([database.rows, row.standing()])
    bones = [row.BONES.tolist().index(bone) for bone in LEVERS]
    parts = (
        points_of(rows),
        np.pad(motions, ((0, 1), (0, 0))) * VELOCITY_TIME,
        rows[:, row.TURN] * TURN_LEVER * VELOCITY_TIME,
        row.feet_of(rows)[..., [row.YAW, row.PITCH]] * FOOT_LEVER,
        row.angles_of(rows)[:, bones] * np.array(list(LEVERS.values()))[:, None],
    )
    points = np.hstack([part.reshape(len(rows), -1) for part in parts]) / np.sqrt(POINTS)
    points = (points - points.mean(axis=0)).astype(np.float32)
    return points[:-1], points[-1]


def cluster(points: Array, count: int) -> Array:
    """Each frame's cluster by k-means, from seeds that are each furthest from those before."""
    seeds, gaps = [0], np.full(len(points), np.inf)
    for _ in range(min(count, len(points)) - 1):
        gaps = np.minimum(gaps, np.linalg.norm(points - points[seeds[-1]], axis=1))
        seeds.append(int(gaps.argmax()))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # a cluster may end up empty
        return np.asarray(kmeans2(points, points[seeds], iter=30, minit="matrix")[1])


def build_graph(
    database: LocomotionDatabase, threshold: float, transitions: int, clusters: int = 0
) -> Graph:
    """With `clusters`, a jump must also stay within one. Walks and runs each have so many."""
    points, rest = features(database)
    groups = np.zeros(len(points), int)
    for gait, frames in enumerate((database.usual, ~database.usual)):
        if clusters and frames.any():
            groups[frames] = cluster(points[frames], clusters) + gait * clusters
    sources, targets, distances, removed = _jumps(database, points, groups, threshold, transitions)
    onward = np.flatnonzero(database.playable(SPAN))
    sources, targets = np.r_[sources, onward], np.r_[targets, onward]
    distances = np.r_[distances, np.zeros(len(onward))]

    count, from_rest = len(points), np.linalg.norm(points - rest, axis=1)
    live, entries = _connect(database, sources, targets + SPAN, from_rest)
    kept = live[sources] & live[targets + SPAN]
    removed.append(int((~kept & (sources != targets)).sum()))
    sources = np.r_[sources[kept], np.full(len(entries), count)]
    order = np.argsort(sources, kind="stable")
    return Graph(
        starts=np.searchsorted(sources[order], np.arange(count + 2)),
        targets=np.r_[targets[kept], entries][order],
        distances=np.r_[distances[kept], from_rest[entries] - from_rest[entries].min()][order],
        live=live,
        removed=np.array(removed),
    )


def _jumps(
    database: LocomotionDatabase, points: Array, groups: Array, threshold: float, most: int
) -> tuple[Array, Array, Array, list[int]]:
    """Sources, targets and distances, a block of sources at a time; and what each rule removed."""
    playable, squares = database.playable(SPAN), np.vecdot(points, points)
    found, left = [], np.zeros(len(RULES), int)
    left[0] = len(points) * playable.sum()
    for contacts in np.unique(database.contacts):
        alike = np.flatnonzero(database.contacts == contacts)
        columns = alike[playable[alike]]
        left[1] += len(alike) * len(columns)
        follows, theirs = np.diff(columns) == 1, -2 * points[columns].T
        for block in np.array_split(alike, len(alike) * len(columns) // BLOCK + 1):
            squared = points[block] @ theirs + squares[columns] + squares[block, None]
            near = (squared < threshold**2) & (groups[block, None] == groups[columns])
            left[2] += np.count_nonzero(near)
            rising = squared[:, 1:] >= squared[:, :-1]
            near[:, 1:] &= ~(rising & follows)
            near[:, :-1] &= rising | ~follows
            i, j = np.divmod(np.flatnonzero(near), max(len(columns), 1))
            source, target = block[i], columns[j]
            apart = (abs(source - target) > SAME_MOMENT) | (
                database.last[source] != database.last[target]
            )
            source, target, distance = source[apart], target[apart], squared[i, j][apart]
            order = np.lexsort((distance, source))
            best = order[np.arange(len(order)) - np.searchsorted(source, source) < most]
            left[3:] += len(order), len(best)
            found.append((source[best], target[best], np.sqrt(np.maximum(distance[best], 0))))
    sources, targets, distances = map(np.concatenate, zip(*found, strict=True))
    return sources, targets, distances, (-np.diff(left)).tolist()


def _connect(
    database: LocomotionDatabase, sources: Array, ends: Array, from_rest: Array
) -> tuple[Array, Array]:
    """The component with the most walking, joined to the standing pose; and the ways into it."""
    count = len(from_rest)

    def links(tails: Array, heads: Array) -> csr_array:
        return csr_array((np.ones(len(tails), bool), (tails, heads)), shape=(count + 1, count + 1))

    labels = connected_components(links(sources, ends), connection="strong")[1][:count]
    walked = np.bincount(labels, database.walking)
    if walked.max() < LEAST_CYCLE:
        raise BadValueError(
            "these clips have no cycle: no walking pose comes round again closely enough to go on "
            "from; add a longer walk, or loosen the graph's settings"
        )
    core = labels == walked.argmax()
    leading = _reached(links(ends, sources), int(core.argmax()))
    usable = np.flatnonzero(database.playable(SPAN))
    usable = usable[leading[usable + SPAN]]
    speeding = database.speed[usable + SPAN] > database.speed[usable]
    entries = usable[database.still[usable] & speeding]
    entries = entries[np.argsort(-database.speed[entries + SPAN], kind="stable")[:MOST_ENTRIES]]
    if not len(entries):
        usable = usable[core[usable + SPAN]]
        entries = usable[np.argsort(from_rest[usable], kind="stable")[:FEWEST_ENTRIES]]

    stills = np.flatnonzero(database.still)
    tails = np.r_[sources, stills, np.full(len(entries), count)]
    heads = np.r_[ends, np.full(len(stills), count), entries + SPAN]
    returning = _reached(links(heads, tails), int(core.argmax()))
    return returning & _reached(links(tails, heads), count), entries  # a body can always stop


def _reached(links: csr_array, start: int) -> Array:
    reached = np.zeros(links.shape[0], bool)
    reached[breadth_first_order(links, start)[0]] = True
    return reached[:-1]
