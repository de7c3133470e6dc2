"""What a stage reports back."""

from dataclasses import dataclass

WALK = "walk"  # the `name` of a walk's events


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened to an action."""

    kind: str  # "started", "finished", "interrupted", "arrived" or "warning"; more may come
    time: float  # on the stage's clock, which may be within the step that returned it
    agent: str
    name: str  # the verb, or "walk"
    action: int  # the id that `play` or `go_to` returned
    message: str = ""  # of a warning, which has no agent and no action
