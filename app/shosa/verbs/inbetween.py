"""The frames between key poses, with the overlap and follow-through that an animator would add.

Keys are joined in joint angles, so hands travel on arcs. Then each joint trails its keys like a
mass on a spring, the looser the further out on the limb, and the hand drags behind the wrist.
"""

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from shosa.motion import channels
from shosa.motion.jit import Array
from shosa.motion.skeleton import (
    ARM_BONES,
    HAND,
    LOWER_ARM,
    NECK,
    REFERENCE,
    SHOULDER,
    UPPER_ARM,
)
from shosa.verbs.key_poses import rest_row

SETTLING = 2.0  # s of stillness after a gesture, in which its springs come to rest
FADE = 0.3  # s at a gesture's end in which what is left of the follow-through is taken out
DRAG = 0.2  # radians that the hand trails for each m/s of the wrist's speed
MOST_DRAG = 0.45  # radians
BLUR, HAND_BLUR = 0.016, 0.03  # s; what is quicker would only ring between a spline's knots
HAND_BONES = 16  # with its fingers
FINGER_DRAG = 0.3  # of the hand's, for each finger joint


def _springs() -> tuple[Array, Array, Array]:
    """For each channel: natural frequency in rad/s, damping ratio, and delay in seconds."""
    table = np.tile([34.0, 0.7, 0.0], (channels.COUNT, 1))
    bones = table[: channels.ANGLES].reshape(-1, 3, 3)
    bones[NECK : NECK + 2] = 32.0, 0.6, 0.02
    for first in SHOULDER:
        bones[first : first + 2] = 44.0, 0.62, 0.0
        bones[first + 2] = 42.0, 0.55, 0.012
        bones[first + 3] = 32.0, 0.5, 0.035
        fingers = bones[first + 4 : first + ARM_BONES].reshape(5, 3, 3, 3)
        fingers[:] = 30.0, 0.7, 0.04
        fingers[..., 2] += 0.010 * np.arange(5)[:, None, None] + 0.010 * np.arange(3)[:, None]
    return table[:, 0], table[:, 1], table[:, 2]


def inbetween(
    times: Array, rows: Array, hits: Array, spans: int, *, loop: bool, trail: float = 0.0
) -> Array:
    """`spans` + 1 even samples of the motion through `rows` at `times`.

    Motion eases into a key where it turns back, unless that key is one of the `hits`.
    The left arm moves `trail` seconds after the right.
    """
    end = times[-1]
    count = spans if loop else spans + round(SETTLING * spans / end)
    at = np.arange(count) * end / spans
    samples = _trailing(_joined(times, rows, hits, np.minimum(at, end), loop), end / spans, trail)
    samples = np.vstack([samples, samples[:1]])[: spans + 1]
    for side in range(2):
        if np.ptp(rows[:, 3 * SHOULDER[side] : 3 * HAND[side]], axis=0).any():
            _drag_hand(samples, side, end / spans, loop)
    if not loop:
        left = np.clip((end - at[: spans + 1]) / min(FADE, end / 4), 0, 1)
        samples *= (left * left * (3 - 2 * left))[:, None]
    return samples


def _joined(times: Array, rows: Array, hits: Array, at: Array, loop: bool) -> Array:
    end = times[-1]
    before, after = (rows[-2], rows[1]) if loop else (rows[0], rows[-1])
    padded = np.r_[times[-2] - end, times, end + times[1]]
    with np.errstate(over="ignore"):  # it takes the reciprocal of a slope, however slight
        curve = PchipInterpolator(padded, np.vstack([before, rows, after]))
    # A hit is reached at speed: the stretch before it is run through its easing only half-way.
    key = np.clip(np.searchsorted(times, at, side="right"), 1, len(times) - 1)
    share = ((at - times[key - 1]) / (times[key] - times[key - 1]))[:, None]
    struck = rows[key - 1] + (rows[key] - rows[key - 1]) * share**2 * (1.5 - 0.5 * share)
    return np.where(hits[key, None], struck, curve(at))


def _trailing(samples: Array, step: float, trail: float) -> Array:
    """Each channel through its spring. The spring's own lag is taken out, and its delay put in."""
    frequency, damping, delay = _springs()
    delay[3 * SHOULDER[0] : 3 * SHOULDER[1]] += trail
    s = 2j * np.pi * np.fft.rfftfreq(len(samples), step)[:, None]
    response = frequency**2 / (s * s + 2 * damping * frequency * s + frequency**2)
    blur = np.full(channels.COUNT, BLUR)
    for hand in HAND:
        blur[3 * hand : 3 * (hand + HAND_BONES)] = HAND_BLUR
    response *= np.exp(s * (2 * damping / frequency - delay) + (s * blur) ** 2 / 2)
    return np.fft.irfft(np.fft.rfft(samples, axis=0) * response, len(samples), axis=0)


def wrist_path(samples: Array, side: int) -> tuple[Array, Rotation]:
    """The wrist's place from the collarbone's root, and the forearm's turn, in the chest."""
    angles = (samples + rest_row())[:, : channels.ANGLES].reshape(len(samples), -1, 3)
    turned, wrist = Rotation.identity(len(samples)), np.zeros((len(samples), 3))
    for bone in (SHOULDER[side], UPPER_ARM[side], LOWER_ARM[side]):
        turned *= Rotation.from_rotvec(angles[:, bone] * (0, 1, 1))  # the swing follows the twist
        turned *= Rotation.from_rotvec(angles[:, bone] * (1, 0, 0))
        wrist += turned.apply(REFERENCE.offsets[bone + 1])
    return wrist, turned


def _drag_hand(samples: Array, side: int, step: float, loop: bool) -> None:
    wrist, turned = wrist_path(samples, side)
    velocity = gaussian_filter1d(
        wrist[:-1], max(HAND_BLUR / step, 1), axis=0, order=1, mode="wrap" if loop else "nearest"
    )
    velocity = turned.inv().apply(np.vstack([velocity, velocity[0 if loop else -1]])) / step
    outward = np.array([-1.0 if side else 1.0, 0.0, 0.0])
    drag = MOST_DRAG * np.tanh(np.cross(velocity, outward) * DRAG / MOST_DRAG) * (0, 0.6, 1)
    hand = 3 * HAND[side]
    samples[:, hand : hand + 3] += drag
    finger_curls = hand + 3 * np.arange(4, 16) + 2
    samples[:, finger_curls] += FINGER_DRAG * drag[:, 2:]
