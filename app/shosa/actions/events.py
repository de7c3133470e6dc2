"""What a stage reports back."""

from dataclasses import dataclass

WALK, SPEECH, SCRIPT = "walk", "speech", "script"  # the `name` of such an action's events
UNASKED = 0  # the action of a gesture that no command asked for, which has no events


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened to an action."""

    kind: str  # "started", "finished", "interrupted", "arrived", "warning", and more
    time: float  # on the stage's clock, which may be within the step that returned it
    agent: str
    name: str  # the verb, posture, word or sync point, or one of the names above
    action: int  # the id that the call which began it returned
    message: str = ""  # what a warning is about, or what has been said of a speech
