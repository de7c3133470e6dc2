"""Uniform cubic B-splines, the form in which all motion is stored."""

import numpy as np

from shosa.motion.jit import Array, jitable


def fit(samples: Array, *, loop: bool) -> Array:
    """Control points (n + 3, ...) of the spline through n + 1 evenly spaced samples.

    A loop's last sample repeats its first. Any other spline is level at both ends.
    """
    from scipy.ndimage import spline_filter1d  # only a bake pays for this import

    spans = len(samples) - 1
    if loop:
        points = spline_filter1d(samples[:-1], axis=0, mode="grid-wrap")
        return np.asarray(points[np.arange(-1, spans + 2) % spans])
    points = spline_filter1d(samples, axis=0, mode="mirror")
    return np.concatenate([points[1:2], points, points[-2:-1]])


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
