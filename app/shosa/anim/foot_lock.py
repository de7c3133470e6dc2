"""The foot lock. It holds a planted foot against splices and steering, and keeps the legs apart.

A lock stores a shift and a twist, from where the player has the foot to where it is shown. In the
air the foot gives them back. A place on the floor is z + ix, and lengths are for the reference
body.
"""

import math

import numpy as np

from shosa.motion.jit import Array, Record, jitable, record_type
from shosa.motion.smooth import clamp, ease, ramp

MOST_SHIFT, MOST_TWIST = 0.135, 0.35  # m and rad, beyond which a held foot is let slide
SLIDING = 20.0  # 1/s
RELEASE, RELEASE_RESPONSE = 10.0, 36.0  # 1/s
LONGEST_TICK, MOST_RESPONSE = 1 / 30, 0.5  # s, and a share of a tick: more would be unstable
PASSING_GAP, PASSING_CURVE, PASSING_SOFTNESS = 0.12, 0.9, 0.04  # m across the ankles; 1/m; m
LEAST_FORESIGHT, FORESIGHT, SLOW_PASSING = 0.02, 0.07, 0.3  # s; s; m/s
PARTING, MOST_PARTING = 14.0, 2.0  # 1/m; m/s

_REAL, _FLOOR = np.float64, np.complex128

LOCK = record_type(
    ball=_FLOOR,  # where the player last had the foot
    yaw=_REAL,
    shift=_FLOOR,
    twist=_REAL,
    shift_rate=_FLOOR,  # at which those are given back while it is in the air
    twist_rate=_REAL,
    grip=_REAL,  # 0 in the air to 1 on the floor
    ankle=_FLOOR,  # where it is shown
    swing=_FLOOR,  # the ankle's velocity
    parting=_FLOOR,  # m/s at which it should get clear of the other
    blocked=_REAL,  # 0 to 1: how far the other leg is in the way of giving the shift back
    # Only a walker uses these.
    flight=_REAL,  # s left of a shuffling step
    drop=_REAL,  # m by which it is lowered, if a splice would leave it above the floor
    drop_rate=_REAL,
)


@jitable
def grip_of(contact: float) -> float:
    return clamp(1.3 * contact - 0.15, 0.0, 1.0, 0.14)


@jitable
def hold(
    lock: Record, ball: complex, yaw: float, slip: complex, swivel: float, size: float, tick: float
) -> None:
    """Keep a planted foot from following its new `ball` and `yaw`.

    It still makes the `slip` and the `swivel` that its clip makes in this tick.
    """
    lock.shift -= lock.grip * (ball - lock.ball - slip)
    lock.twist -= lock.grip * (yaw - lock.yaw - swivel)
    sliding, far = SLIDING * min(tick, LONGEST_TICK), math.hypot(lock.shift.real, lock.shift.imag)
    too_far = ease(far / size, MOST_SHIFT, 2 * MOST_SHIFT)
    lock.shift *= 1.0 - sliding * (1.0 - lock.blocked) * too_far
    lock.twist *= 1.0 - sliding * ease(abs(lock.twist), MOST_TWIST, 2 * MOST_TWIST)
    lock.ball, lock.yaw = ball, yaw


@jitable
def release(lock: Record, shift: complex, twist: float, tick: float) -> None:
    """Take a lifted foot toward this `shift` and `twist`, and clear of the other leg."""
    free, tick = 1.0 - lock.grip, min(tick, LONGEST_TICK)
    response = min(RELEASE_RESPONSE * tick, MOST_RESPONSE)
    wanted = RELEASE * (shift - lock.shift) + lock.parting
    lock.shift_rate += (free * wanted - lock.shift_rate) * response
    lock.twist_rate += (free * RELEASE * (twist - lock.twist) - lock.twist_rate) * response
    lock.shift += free * tick * lock.shift_rate
    lock.twist += free * tick * lock.twist_rate


@jitable
def show(lock: Record, ankle: complex, tick: float) -> None:
    """Note where the ankle has been put in this tick."""
    lock.ankle, lock.swing = ankle, (ankle - lock.ankle) * (1.0 / tick)


@jitable
def keep_apart(locks: Array, across: complex, breadth: float, size: float, most: float) -> None:
    """Send a lifted foot around the other leg, from just before they pass until they have.

    `across` points to the body's left. `breadth` and `size` are times the reference body's.
    The feet count as no more than `most` metres too close.
    """
    now = (locks[0].ankle - locks[1].ankle) * across.conjugate()
    swing = (locks[0].swing - locks[1].swing) * across.conjugate()
    abreast = -now.imag * swing.imag / (swing.imag**2 + SLOW_PASSING**2)  # s from now
    soon = now + swing * min(max(abreast, LEAST_FORESIGHT), FORESIGHT)
    gap = PASSING_GAP * breadth - PASSING_CURVE * soon.imag**2 / size
    urgency = math.tanh(PARTING * min(ramp(gap - soon.real, PASSING_SOFTNESS), most))
    for side in range(2):
        outward = across * (1.0 - 2.0 * side)
        aside = max((locks[side].shift * outward.conjugate()).real, 0.0)
        locks[side].parting = outward * urgency * (MOST_PARTING + RELEASE * aside)
        locks[side].blocked = urgency * ease(aside / size, 0.0, MOST_SHIFT)
