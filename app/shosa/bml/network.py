"""A simple temporal network (Dechter, Meiri and Pearl 1991): bounds on the gaps between instants.

All the bounds that follow from those given are kept, so each new one is tested at once.
"""

import numpy as np

from shosa.motion.jit import Array

ROUNDING = 1e-7  # s


class Network:
    """Instant 0 is the origin, and no other is before it."""

    def __init__(self, count: int) -> None:
        self._most = np.full((count, count), np.inf)  # that [i, j]: j is after i by
        np.fill_diagonal(self._most, 0.0)
        self._most[:, 0] = 0.0

    def gap(self, first: int, second: int) -> tuple[float, float]:
        """The least and the most by which `second` can follow `first`."""
        return -float(self._most[second, first]), float(self._most[first, second])

    def conflict(self, first: int, second: int, least: float, most: float) -> list[int]:
        """The instants on the chain of bounds that rules such a gap out, if one does."""
        low, high = self.gap(first, second)
        if least <= high + ROUNDING and most >= low - ROUNDING:
            return []
        start, end = (first, second) if least > high else (second, first)
        detours = self._most[start] + self._most[:, end]
        return list(np.flatnonzero(detours <= self._most[start, end] + ROUNDING))

    def bound(self, first: int, second: int, least: float, most: float) -> None:
        """Keep the gap within these, or as near as it can come."""
        low, high = self.gap(first, second)
        self._tighten(first, second, max(most, low))
        self._tighten(second, first, -min(least, high))

    def earliest(self) -> Array:
        return np.asarray(0.0 - self._most[:, 0])

    def _tighten(self, first: int, second: int, most: float) -> None:
        table = self._most
        rows = np.flatnonzero(table[:, first] + most < table[:, second] - ROUNDING / 100)
        columns = np.flatnonzero(most + table[second] < table[first] - ROUNDING / 100)
        part = np.ix_(rows, columns)
        through = table[rows, first, None] + most + table[second, columns]
        table[part] = np.minimum(table[part], through)
