"""The fifteen visemes, and what each does to the mouth."""

import numpy as np

from shosa.motion import smooth
from shosa.motion.jit import Array, jitable

# How far it opens and spreads the lips; shows the lower teeth; and raises the tongue.
_MOUTHS = {
    "PP": (0.0, 0.0, 0.0, 0.0),
    "FF": (0.10, 0.25, 0.0, 0.0),
    "TH": (0.30, 0.20, 0.0, 1.0),
    "DD": (0.30, 0.30, 0.6, 0.5),
    "kk": (0.42, 0.25, 0.3, 0.0),
    "CH": (0.30, -0.45, 1.0, 0.0),
    "SS": (0.20, 0.55, 1.0, 0.0),
    "nn": (0.30, 0.10, 0.0, 0.6),
    "RR": (0.24, -0.50, 0.3, 0.25),
    "aa": (1.0, 0.10, 0.0, 0.0),
    "E": (0.62, 0.55, 0.3, 0.0),
    "I": (0.36, 0.95, 0.7, 0.0),
    "O": (0.75, -0.70, 0.0, 0.0),
    "U": (0.34, -1.0, 0.0, 0.0),
}
SPOKEN = tuple(_MOUTHS)
VISEMES = tuple(f"viseme_{name}" for name in ("sil", *SPOKEN))
"""Their weights add up to 1. Silence has what the spoken ones leave."""
OPENINGS, SPREADS, TEETH, TONGUE = np.array([*_MOUTHS.values()]).T.copy()
PP, FF = range(2)


@jitable
def compete(weights: Array) -> None:
    """Make overlapping sounds share one mouth. Shutting the lips, or biting one, comes first."""
    left = 1.0
    for closure in (PP, FF):
        weights[closure] = left * (weights[closure] - smooth.ramp(weights[closure] - 1, 0.25))
        left -= weights[closure]
    total = 0.0
    for other in range(FF + 1, len(weights)):
        total += weights[other]
    for other in range(FF + 1, len(weights)):
        weights[other] *= left / (1 + smooth.ramp(total - 1, 0.25))


def with_silence(spoken: Array) -> Array:
    """(..., 15) in the order of VISEMES."""
    return np.concatenate([1 - spoken.sum(axis=-1, keepdims=True), spoken], axis=-1).clip(0, 1)
