"""What looks wrong in a clip that was read as its file says."""

import numpy as np
from scipy.ndimage import find_objects, label

from shosa.motion.clip import Clip
from shosa.motion.quaternions import Y, twist
from shosa.motion.skeleton import FOOT, HIPS, UPPER_LEG

GRAVITY = 9.81  # m/s²
MOST_FRAMES = 4_000  # that are looked at
AIRBORNE = 0.1  # m under both ankles
LEAST_FLIGHT = 8  # frames
TOO_SLOW = 2.5  # the factor by which a fall must be slow
USUAL_RATES = (15, 30, 60, 120, 240, 480)
WRUNG = np.radians(80)  # of both thighs against the hips


def doubts(clip: Clip, *, is_keyed: bool) -> tuple[str, ...]:
    """`is_keyed` by an animator, who need not obey gravity."""
    frames = slice(clip.first, clip.first + MOST_FRAMES)
    part = Clip(
        clip.name, clip.skeleton, clip.hips[frames], clip.rotations[frames], clip.frame_time
    )
    found = []
    thighs = twist(part.rotations[:, UPPER_LEG], Y)
    if abs(np.median(thighs.mean(axis=1))) > WRUNG:
        found.append("in the source, the hips face away from the legs for most of the clip")
    if not is_keyed and (slowness := _slowness(part)) > TOO_SLOW:
        rate = min(USUAL_RATES, key=lambda rate: abs(np.log(rate * clip.frame_time / slowness)))
        found.append(
            f"it falls as if it had about {rate} frames a second, "
            f"not {1 / clip.frame_time:.4g}; set the rate with --fps or a mapping file"
        )
    return tuple(found)


def _slowness(clip: Clip) -> float:
    """How many times too slowly it flies, by the fastest of its flights; 0 with none."""
    positions = clip.in_world()[0]
    clear = positions[:, FOOT, 1].min(axis=1) - clip.skeleton.rest[FOOT[0], 1]
    factors = []
    for (flight,) in find_objects(label(clear > AIRBORNE)[0]):
        heights, times = positions[flight, HIPS, 1], clip.times[flight]
        if len(heights) >= LEAST_FLIGHT and np.ptp(heights) > AIRBORNE / 2:
            curve = np.polynomial.Polynomial.fit(times, heights, 2)
            fall = -curve.deriv(2)(0.0)
            is_flight = fall > 0 and np.std(curve(times) - heights) < 0.03 * np.ptp(heights)
            factors.append(np.sqrt(GRAVITY / fall) if is_flight else 0.0)
    return float(min(factors, default=0.0))
