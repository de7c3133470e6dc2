"""The hands, and what they handle."""

from shosa import values, vocabulary
from shosa.commands.base import Tagged
from shosa.ik.reach.tasks import LESSER_TASKS
from shosa.motion.skeleton import SIDES


class Reach(Tagged):
    agent: str
    hand: str
    point: tuple[float, ...]

    def __post_init__(self) -> None:
        self.hand = vocabulary.choice("hand", self.hand, SIDES)
        self.point = values.point("point", self.point, 3)


class Grasp(Tagged):
    agent: str
    prop: str
    hand: str = "right"  # for a thing that takes only one

    def __post_init__(self) -> None:
        self.hand = vocabulary.choice("hand", self.hand, SIDES)


class Release(Tagged):
    agent: str
    at: tuple[float, ...] | None = None  # (x, z) or (x, y, z); by default in front of the agent

    def __post_init__(self) -> None:
        if self.at is not None:
            self.at = values.point("at", self.at, 3, 2)


class SetReachTasks(Tagged):
    agent: str
    tasks: dict[str, bool]

    def __post_init__(self) -> None:
        self.tasks = {
            vocabulary.choice("task", task, LESSER_TASKS): values.flag(task, on)
            for task, on in self.tasks.items()
        }


HandCommand = Reach | Grasp | Release | SetReachTasks
