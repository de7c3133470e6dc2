"""The hands, and what they handle."""

from shosa import values, vocabulary
from shosa.actions import grasp, reach
from shosa.actions.body import Body
from shosa.commands.base import AgentCommand
from shosa.ik.reach.tasks import LESSER_TASKS
from shosa.motion.skeleton import SIDES
from shosa.simulation import Simulation


class Reach(AgentCommand):
    hand: str
    point: tuple[float, ...]

    def __post_init__(self) -> None:
        self.hand = vocabulary.choice("hand", self.hand, SIDES)
        self.point = values.point("point", self.point, 3)

    def direct(self, body: Body, simulation: Simulation) -> int:
        x, y, z = self.point
        return body.start(reach.Reach(body, SIDES.index(self.hand), (x, y, z)))


class Grasp(AgentCommand):
    prop: str
    hand: str = "right"  # for a thing that takes only one

    def __post_init__(self) -> None:
        self.hand = vocabulary.choice("hand", self.hand, SIDES)

    def direct(self, body: Body, simulation: Simulation) -> int:
        return body.start(grasp.Grasp(body, self.prop, SIDES.index(self.hand)))


class Release(AgentCommand):
    at: tuple[float, ...] | None = None  # (x, z) or (x, y, z); by default in front of the agent

    def __post_init__(self) -> None:
        if self.at is not None:
            self.at = values.point("at", self.at, 3, 2)

    def direct(self, body: Body, simulation: Simulation) -> int:
        return body.start(grasp.Release(body, self.at))


class SetReachTasks(AgentCommand):
    tasks: dict[str, bool]

    def __post_init__(self) -> None:
        self.tasks = {
            vocabulary.choice("task", task, LESSER_TASKS): values.flag(task, on)
            for task, on in self.tasks.items()
        }

    def direct(self, body: Body, simulation: Simulation) -> None:
        body.cast.arms.switch(body.row, self.tasks, body.time)
