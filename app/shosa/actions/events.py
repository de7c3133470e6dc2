"""What a stage reports back."""

from dataclasses import dataclass
from typing import NamedTuple

from shosa.motion.jit import Array

# The `name` of such an action's events.
WALK, SPEECH, SCRIPT, PERFORMANCE = "walk", "speech", "script", "performance"
STARTED, FINISHED, INTERRUPTED, ARRIVED = "started", "finished", "interrupted", "arrived"
UNREACHABLE = "unreachable"


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened to an action."""

    kind: str  # "started", "finished", "interrupted", "arrived", "warning", and more
    time: float  # on the stage's clock, which may be within the step that returned it
    agent: str
    name: str  # the verb, posture, word or sync point, or one of the names above
    action: int  # the id that the call which began it returned
    message: str = ""  # what a warning is about, or what has been said of a speech
    seconds: float = 0.0  # of a speech that had been heard, when it ended


class Choice(NamedTuple):
    """Something that an agent can do next."""

    name: str
    trail: Array  # (n, 2) the x and z of its hips, from now until it is at rest again
    seconds: float  # until then
