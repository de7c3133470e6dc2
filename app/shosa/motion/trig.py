"""Sines, cosines and arc tangents as power series, which agree with the C library's to rounding.

A frame takes a hundred for each agent. A series compiles into its caller, and it needs only the
square of an angle, so a rotation vector is spared a root and a division.
"""

import math

from shosa.motion.jit import jitable

REACH = 1.6  # radians within which the terms that are left out are below rounding
SINC = tuple((-1) ** k / math.factorial(2 * k + 1) for k in range(11))
COSINE = tuple((-1) ** k / math.factorial(2 * k) for k in range(11))
ARC = tuple((-1) ** k / (2 * k + 1) for k in range(11))
SIXTEENTHS = tuple(math.tan(k * math.pi / 16) for k in range(4))  # the tangents of so many of π
ROUNDING = 1.5 * 2.0**52  # a sum with this keeps no fraction
PI_HEAD = 3.1415926218032837  # its last 28 bits are zero, so its multiples are exact
PI_TAIL = 3.178650954705639e-08


@jitable
def _series(c: tuple[float, ...], t: float) -> float:
    """By Estrin's scheme, whose parts can be worked on side by side."""
    t2 = t * t
    t4 = t2 * t2
    low, middle = (c[2] + c[3] * t) * t2, c[4] + c[5] * t + (c[6] + c[7] * t) * t2
    return c[0] + (c[1] * t + low + (middle + (c[8] + c[9] * t + c[10] * t2) * t4) * t4)


@jitable
def near_sinc_cos(squared: float) -> tuple[float, float]:
    """With no branch, so a loop of it can be vectorised. Within 1e-12 for an x of up to 2.5."""
    return _series(SINC, squared), _series(COSINE, squared)


@jitable
def sinc_cos(squared: float) -> tuple[float, float]:
    """sin(x) / x and cos(x), from the square of x."""
    if squared < REACH * REACH:
        return near_sinc_cos(squared)
    x = math.sqrt(squared)
    return math.sin(x) / x, math.cos(x)


@jitable
def sin_cos(x: float) -> tuple[float, float]:
    half_turns = (x * (1 / math.pi) + ROUNDING) - ROUNDING
    rest = (x - half_turns * PI_HEAD) - half_turns * PI_TAIL
    sign = 1.0 - 2.0 * (int(half_turns) & 1)
    return sign * rest * _series(SINC, rest * rest), sign * _series(COSINE, rest * rest)


@jitable
def atan2(y: float, x: float) -> float:
    """The series is taken about the nearest eighth of π."""
    low, high = min(abs(x), abs(y)), max(abs(x), abs(y)) + 1e-300
    past_one, past_three = low > SIXTEENTHS[1] * high, low > SIXTEENTHS[3] * high
    centre = 1.0 if past_three else SIXTEENTHS[2] * past_one
    rest = (low - centre * high) / (high + centre * low)
    angle = math.pi / 8 * (past_one + past_three) + rest * _series(ARC, rest * rest)
    angle = math.pi / 2 - angle if abs(y) > abs(x) else angle
    return math.copysign(math.pi - angle if x < 0 else angle, y)
