"""The adverb axes, the named emotions, and the filter that smooths a slider's jump."""

import math

from shosa.motion.jit import Array, jitable

ADVERBS = ("mood", "energy", "size", "speed")
SPEED_AXIS = ADVERBS.index("speed")
FLOW = "flow"  # an adverb too, which acts through physics and not through examples
FLOW_AXIS = len(ADVERBS)
RUN = "run"  # and so is this, which acts through the walker
BUILT_IN = (*ADVERBS, FLOW, RUN)
MOST_AXES = 18  # ours and the user's, on one stage
MOST_ADVERB = 1.5

EMOTIONS = {
    name: dict(zip(ADVERBS, point, strict=True))
    for name, point in {
        "neutral": (0.0, 0.0, 0.0, 0.0),
        "happy": (0.9, 0.4, 0.3, 0.1),
        "excited": (1.0, 1.0, 0.8, 0.5),
        "calm": (0.4, -0.8, 0.0, -0.3),
        "proud": (0.6, 0.1, 1.0, -0.3),
        "tired": (-0.3, -1.0, -0.4, -0.5),
        "sad": (-1.0, -0.5, -0.4, -0.3),
        "afraid": (-0.7, 0.7, -1.0, 0.4),
        "angry": (-0.9, 0.9, 0.6, 0.3),
        "surprised": (0.1, 1.3, -0.3, 0.2),
    }.items()
}

# The smoothed parameters are each adverb, and then the amount of idle motion.
IDLE_PARAMETER = MOST_AXES
PARAMETER_COUNT = MOST_AXES + 1
RATE = 14.0  # 1/s, of the filter's three poles: half-way in 0.19 s, and 95% in 0.45 s
SETTLED = 3.0  # s, after which what is left of a jump is below rounding


@jitable
def decay(seconds: float) -> float:
    return math.exp(-RATE * seconds) if seconds < SETTLED else 0.0


@jitable
def read_smoothed(parameters: Array, parameter: int, seconds: float, decayed: float) -> float:
    """Its value so long after it was set. `parameters` holds (goal, a, b, c) for each."""
    goal, a, b, c = (
        parameters[parameter, 0],
        parameters[parameter, 1],
        parameters[parameter, 2],
        parameters[parameter, 3],
    )
    return float(goal + (a + seconds * (b + seconds * c)) * decayed)


@jitable
def set_goals(parameters: Array, seconds: float, goals: Array) -> None:
    """Head for new goals from the present value, velocity and acceleration, so staying C2."""
    decayed = decay(seconds)
    for parameter in range(PARAMETER_COUNT):
        b, c = parameters[parameter, 2], parameters[parameter, 3]
        # The same curve about the present instant, and then the change of goal as a step response.
        step = parameters[parameter, 0] - goals[parameter]
        parameters[parameter, 1] = (
            read_smoothed(parameters, parameter, seconds, decayed) - goals[parameter]
        )
        parameters[parameter, 2] = (b + 2 * c * seconds) * decayed + step * RATE
        parameters[parameter, 3] = c * decayed + step * RATE * RATE / 2
        parameters[parameter, 0] = goals[parameter]
