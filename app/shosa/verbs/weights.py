"""How much each example counts at a point in adverb space (Rose, Cohen and Bodenheimer, 1998).

A linear fit carries the trend, and radial bases fit what is left. Weights sum to 1, reproduce each
example at its own point, and are often negative.
"""

import math

import numpy as np

from shosa.motion.jit import Array, Record, jitable, kernel, record_type, records

MOST_EXAMPLES = 32
MOST_VERB_AXES = 8
WORST_CONDITION = 1e8

SPACE = record_type(
    examples=np.int64,
    axis_count=np.int64,
    rank=np.int64,  # of the examples' span, which may be less than axis_count
    centre=(np.float64, MOST_VERB_AXES),
    span=(np.float64, (MOST_VERB_AXES, MOST_VERB_AXES)),  # orthonormal rows
    points=(np.float64, (MOST_EXAMPLES, MOST_VERB_AXES)),  # the examples, within the span
    radii=(np.float64, MOST_EXAMPLES),  # to each one's nearest neighbour
    linear=(np.float64, (MOST_VERB_AXES + 1, MOST_EXAMPLES)),
    radial=(np.float64, (MOST_EXAMPLES, MOST_EXAMPLES)),
)


@jitable
def radial_basis(x: float) -> float:
    """The cross-section of a cubic B-spline."""
    if x < 1:
        return (4 - 6 * x * x + 3 * x * x * x) / 6
    rest = max(2 - x, 0.0)
    return rest * rest * rest / 6


def solve(points: Array) -> Array:
    """Prepare one SPACE row for distinct examples at `points` (examples, axes).

    Raises LinAlgError for the rare layout whose radial bases cannot be told apart.
    """
    count, axes = points.shape
    centre = points.mean(axis=0)
    _, spread, directions = np.linalg.svd(points - centre, full_matrices=False)
    span = directions[spread > 1e-6]  # an axis that no example uses must not leak into the pose
    within, rank = (points - centre) @ span.T, len(span)
    apart = np.linalg.norm(within[:, None] - within, axis=-1)
    radii = np.where(np.eye(count), np.inf, apart).min(axis=1) if count > 1 else np.ones(1)
    design = np.column_stack([np.ones(count), within])
    linear = np.linalg.pinv(design)
    bases = np.vectorize(radial_basis)(apart / radii)
    if np.linalg.cond(bases) > WORST_CONDITION:
        raise np.linalg.LinAlgError
    row = records(1, SPACE)
    space = row[0]
    space.examples, space.axis_count, space.rank = count, axes, rank
    space.centre[:axes], space.span[:rank, :axes] = centre, span
    space.points[:count, :rank], space.radii[:count] = within, radii
    space.linear[: rank + 1, :count] = linear
    space.radial[:count, :count] = np.linalg.solve(bases, np.eye(count) - design @ linear)
    return row


@jitable
def weigh(space: Record, query: Array, weights: Array) -> None:
    """Fill `weights` for the point at the start of `query`, whose second half is scratch."""
    for example in range(space.examples):
        weights[example] = space.linear[0, example]
    for direction in range(space.rank):
        along = 0.0
        for axis in range(space.axis_count):
            along += space.span[direction, axis] * (query[axis] - space.centre[axis])
        query[MOST_VERB_AXES + direction] = along
        for example in range(space.examples):
            weights[example] += along * space.linear[direction + 1, example]
    for source in range(space.examples):
        squared = 0.0
        for direction in range(space.rank):
            gap = query[MOST_VERB_AXES + direction] - space.points[source, direction]
            squared += gap * gap
        share = radial_basis(math.sqrt(squared) / space.radii[source])
        for example in range(space.examples):
            weights[example] += share * space.radial[source, example]


@kernel
def _weigh_first(spaces: Array, query: Array, weights: Array) -> None:
    weigh(spaces[0], query, weights)


def weights_at(space: Array, point: Array) -> Array:
    """The examples' weights at `point`, for the row that `solve` gave."""
    query, weights = np.zeros(2 * MOST_VERB_AXES), np.zeros(space["examples"][0])
    query[: len(point)] = point
    _weigh_first(space, query, weights)
    return weights
