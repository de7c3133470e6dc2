"""Keyed routines, and how keys are mixed with physics."""

from shosa import values
from shosa.commands.base import Tagged
from shosa.errors import BadValueError
from shosa.verbs.flow import timeline


class Demonstrate(Tagged):
    agent: str
    routine: str


class SetFlow(Tagged):
    """What is left out stays as it is."""

    motion: str  # a gesture or a routine
    flow: tuple[tuple[float, ...], ...] | None = None
    attack: float | None = None
    decay: float | None = None

    def __post_init__(self) -> None:
        if self.flow is not None:
            if not hasattr(self.flow, "__len__") or getattr(self.flow, "ndim", 2) == 0:
                raise BadValueError(f"flow must be a list of entries, not {self.flow!r:.60}")
            self.flow = timeline.checked(self.flow)
        if self.attack is not None:
            self.attack = values.number("attack", self.attack, -1, 1)
        if self.decay is not None:
            self.decay = values.number("decay", self.decay, -1, 1)
