"""C2 stand-ins for steps, `min` and `max`, whose corners would show as jolts."""

from shosa.motion.jit import jitable


@jitable
def ease(value: float, start: float, end: float) -> float:
    """Go from 0 at `start` to 1 at `end` along a quintic."""
    u = min(max((value - start) / (end - start), 0.0), 1.0)
    return u * u * u * (10 + u * (6 * u - 15))


@jitable
def bump(share: float) -> float:
    """Rise from 0 to 1 and fall back, as `share` goes from 0 to 1. It is 0 outside that."""
    height = max(4 * share * (1 - share), 0.0)
    return height * height * height


@jitable
def ramp(value: float, width: float) -> float:
    """`max(value, 0)`, rounded within `width` of the corner and exact outside it.

    It is C3. With jerk that set in at full strength, a fast limb would feel the edge as a tap.
    """
    if value >= width:
        return value
    u = max(value / width + 1, 0.0) / 2
    return width * u * u * u * u * (5 + u * (2 * u - 6))


@jitable
def clamp(value: float, low: float, high: float, width: float) -> float:
    """Keep `value` between the limits, changing it only within `width` of one."""
    return low + ramp(value - low, width) - ramp(value - high, width)
