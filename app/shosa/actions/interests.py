"""The things that an agent has reason to look at."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

WIDEST_GAZE = math.radians(105)


class Look(NamedTuple):
    target: str | tuple[float, ...] | None = None
    influence: str = "trunk"
    widest: float = WIDEST_GAZE  # the bearing past which a standing agent turns its feet


@dataclass
class Interests:
    glances: list[Look] = field(default_factory=list)
    chosen: Look = field(default_factory=Look)
    speaker: str | None = None
    shown: Look = field(default_factory=Look)  # what its gaze was last sent to
    listens: bool = True
    may_nod: float = 0.0  # the time from which a listener may nod again
    may_shift: float = 0.0
    may_signal: list[float] = field(default_factory=lambda: [0.0, 0.0])  # by the arms; the head
    attends: bool = False  # to the viewer

    @property
    def strongest(self) -> Look:
        """The latest glance, else what it was told to look at, else a speaker, else the viewer."""
        look = self.glances[-1] if self.glances else self.chosen
        if look.target is None and (self.speaker or self.attends):
            return Look(self.speaker or "camera", widest=math.inf)
        return look
