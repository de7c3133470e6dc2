"""Uniform cubic B-splines, the form in which all motion is stored."""

import numpy as np

from shosa.motion.jit import Array, jitable

RUN_ON = 12  # samples added at a free end, over which the fit forgets the edge


def fit(samples: Array, *, loop: bool) -> Array:
    """Control points (n + 3, ...) of the spline through n + 1 evenly spaced samples.

    A loop's last sample repeats its first. Any other spline is free at both ends: made level
    there, it would ring.
    """
    from scipy.ndimage import spline_filter1d  # only a bake pays for this import

    spans = len(samples) - 1
    if loop:
        points = spline_filter1d(samples[:-1], axis=0, mode="grid-wrap")
        return np.asarray(points[np.arange(-1, spans + 2) % spans])
    first, last = _run_on(samples[:3]), _run_on(samples[:-4:-1])
    points = spline_filter1d(np.concatenate([first[::-1], samples, last]), axis=0, mode="mirror")
    return np.asarray(points[RUN_ON - 1 : 1 - RUN_ON])


def _run_on(edge: Array) -> Array:
    """The parabola through three samples, going on outward from the first."""
    k = np.arange(1.0, RUN_ON + 1)
    shares = np.column_stack([(k + 1) * (k + 2) / 2, -k * (k + 2), k * (k + 1) / 2])
    return np.tensordot(shares, edge, axes=1)


@jitable
def basis(place: float, spans: int) -> tuple[int, tuple[float, float, float, float]]:
    """The first of the four control points that count at `place` (0 to `spans`), and shares."""
    first = min(max(int(place), 0), spans - 1)
    u = min(place - first, 1.0)
    v = 1.0 - u
    return first, (
        v * v * v / 6,
        2 / 3 - u * u * (1 - u / 2),
        2 / 3 - v * v * (1 - v / 2),
        u * u * u / 6,
    )
