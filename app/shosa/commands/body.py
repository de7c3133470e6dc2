"""Feeling, gesture, gaze and posture."""

from shosa import values, vocabulary
from shosa.anim.splice import TRANSITIONS
from shosa.commands.base import Tagged
from shosa.ik.gaze import INFLUENCES
from shosa.verbs.adverbs import MOST_ADVERB

MOST_IDLE = 2.0


class SetAdverbs(Tagged):
    agent: str
    adverbs: dict[str, float]

    def __post_init__(self) -> None:
        self.adverbs = {
            axis: values.number(axis, value, -MOST_ADVERB, MOST_ADVERB)
            for axis, value in self.adverbs.items()
        }


class SetIdle(Tagged):
    agent: str
    amount: float

    def __post_init__(self) -> None:
        self.amount = values.number("the amount of idle motion", self.amount, 0, MOST_IDLE)


class SetTransition(Tagged):
    agent: str
    transition: str

    def __post_init__(self) -> None:
        self.transition = vocabulary.choice("transition", self.transition, TRANSITIONS)


class Play(Tagged):
    agent: str
    verb: str
    hold: bool = False
    queue: bool = False
    target: tuple[float, ...] | None = None  # (x, y, z), or (x, z) on the floor

    def __post_init__(self) -> None:
        self.hold, self.queue = values.flag("hold", self.hold), values.flag("queue", self.queue)
        if self.target is not None:
            self.target = values.point("target", self.target, 3, 2)


class Stop(Tagged):
    agent: str


class LookAt(Tagged):
    agent: str
    target: str | tuple[float, ...] | None = None  # an agent's name, "camera", a point, or nothing
    influence: str = "trunk"

    def __post_init__(self) -> None:
        if not isinstance(self.target, str | None):
            self.target = values.point("target", self.target, 3, 2)
        self.influence = vocabulary.choice("influence", self.influence, INFLUENCES)


class Assume(Tagged):
    agent: str
    posture: str
