"""The instants at which an export reads its recording, and how it tells of its progress."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from shosa.motion.jit import Array

SAME_INSTANT = 0.001  # s; glTF's 32-bit times cannot tell much closer keys apart

Report = Callable[[str, float], None]
"""Takes the task in hand and the share of it that is done. It may raise, to cancel."""


def frame_times(duration: float, fps: float) -> Array:
    """Frame k is at k / fps, but for the last, which is at `duration` exactly."""
    whole = max(math.ceil((duration - SAME_INSTANT) * fps), 0)
    return np.append(np.arange(whole) / fps, duration)


def reported(times: Array, task: str, report: Report) -> Iterator[float]:
    for index, time in enumerate(times.tolist()):
        report(task, index / len(times))
        yield time
