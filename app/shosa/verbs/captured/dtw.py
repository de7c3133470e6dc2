"""Dynamic time warping: which frames of two motions correspond."""

import numpy as np
from scipy.spatial.distance import cdist

from shosa.motion.jit import Array, kernel

RELUCTANCE = 0.15  # of the mean distance, paid for each frame that one motion waits for the other


@kernel
def _accumulate(costs: Array, penalty: float) -> None:
    for i in range(costs.shape[0]):
        for j in range(costs.shape[1]):
            best = costs[i - 1, j - 1] + costs[i, j] if i and j else np.inf if i or j else 0.0
            if i:
                best = min(best, costs[i - 1, j] + penalty)
            if j:
                best = min(best, costs[i, j - 1] + penalty)
            costs[i, j] += best


def align(first: Array, second: Array) -> tuple[float, Array]:
    """The mean distance along the best path, and the place in `second` of each row of `first`."""
    distances = cdist(first, second)
    totals, penalty = distances.copy(), RELUCTANCE * float(distances.mean())
    _accumulate(totals, penalty)
    i, j = len(first) - 1, len(second) - 1
    path = [(i, j)]
    while i or j:
        ways = [(totals[i - 1, j - 1] + distances[i, j], i - 1, j - 1)] if i and j else []
        ways += [(totals[i - 1, j] + penalty, i - 1, j)] if i else []
        ways += [(totals[i, j - 1] + penalty, i, j - 1)] if j else []
        _, i, j = min(ways)
        path.append((i, j))
    rows, places = np.array(path).T
    cost = float(totals[-1, -1]) / (len(first) + len(second))
    return cost, np.bincount(rows, places) / np.bincount(rows)
