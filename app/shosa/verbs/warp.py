"""The time warp, which takes an example's own time to the canonical phase.

A piecewise-linear warp would make velocity jump at every key-time, and blended key-times can
cross. So what is stored and blended is a smooth logarithm of the rate, and the rate stays positive.
"""

import numpy as np

from shosa.motion import splines
from shosa.motion.jit import Array
from shosa.verbs.adverbs import ADVERBS, SPEED_AXIS
from shosa.verbs.verb import Verb

SPEED_GAIN = 0.28  # log rate for each unit of `speed`, in a verb with no examples along it
BLUR = 0.06  # s of phase over which the rate changes at a key-time
FINE = 8  # integration steps in a span
_SHARES = np.array([splines.basis((k + 0.5) / FINE, 1)[1] for k in range(FINE)])


def fit_log_rate(marks: Array, times: Array, spans: int) -> Array:
    """Control points of a smooth log rate that reaches the phases `marks` at `times`."""
    from scipy.optimize import least_squares
    from scipy.special import ndtr

    phases = np.linspace(0, marks[-1], spans + 1)
    blur = min(BLUR, np.diff(marks).min() / 3)
    passed = ndtr((phases[:, None] - np.r_[-np.inf, marks[1:-1], np.inf]) / blur)
    shapes = splines.fit(passed[:, :-1] - passed[:, 1:], loop=False)  # one for each stretch
    sampled = _sampled(shapes)

    def lateness(levels: Array) -> Array:
        reached = np.interp(marks, *_integrate(sampled @ levels, marks[-1]))
        return np.asarray(np.log(np.diff(reached) / np.diff(times)))

    return np.asarray(shapes @ least_squares(lateness, np.log(np.diff(marks) / np.diff(times))).x)


def speed_gain(verb: Verb) -> float:
    return 0.0 if ADVERBS[SPEED_AXIS] in verb.axes else SPEED_GAIN


def warp_curve(verb: Verb, adverbs: dict[str, float]) -> tuple[Array, Array]:
    """Phases, and the time at which each is reached while the adverbs stay as they are."""
    points = verb.weights(adverbs) @ verb.log_rates + speed_gain(verb) * adverbs.get("speed", 0.0)
    return times_of(points, verb.marks[-1])


def own_times(verb: Verb, adverbs: dict[str, float]) -> list[float]:
    """When each of its phases is reached, while the adverbs stay as they are."""
    return list(np.interp(verb.marks, *warp_curve(verb, adverbs)).tolist())


def times_of(log_rate: Array, end: float) -> tuple[Array, Array]:
    """Phases from 0 to `end`, FINE to a span, and the time at which each is reached."""
    return _integrate(_sampled(log_rate), end)


def _sampled(points: Array) -> Array:
    """A spline (spans + 3, ...) at the middle of each integration step."""
    spans = np.lib.stride_tricks.sliding_window_view(points, 4, axis=0)
    return np.asarray(np.einsum("s...k,fk->sf...", spans, _SHARES).reshape(-1, *points.shape[1:]))


def _integrate(log_rates: Array, end: float) -> tuple[Array, Array]:
    times = np.r_[0.0, np.cumsum(np.exp(-log_rates))] * end / len(log_rates)
    return np.linspace(0, end, len(times)), times
