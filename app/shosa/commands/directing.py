"""Directing through a motion graph."""

import numbers

from shosa import values
from shosa.actions.body import Body
from shosa.actions.events import PERFORMANCE
from shosa.commands.base import AgentCommand
from shosa.errors import BadValueError
from shosa.simulation import Simulation

MOST_FRAMES = 108_000  # an hour


class OfferChoices(AgentCommand):
    """If it is offering already, from the same clips, it offers others."""

    motions: tuple[str, ...] = ()
    wait: bool = True  # for the whole search; or else it keeps to each tick's budget

    def __post_init__(self) -> None:
        self.wait = values.flag("wait", self.wait)

    def direct(self, body: Body, simulation: Simulation) -> None:
        from shosa.actions.graph.choose import Chooser  # the graph's imports are slow
        from shosa.actions.graph.repertoire import graph_of

        graph, chooser = graph_of(self.motions), body.find(Chooser)
        if not (chooser and chooser.is_playing(graph)):
            body.start(chooser := Chooser(body, graph))
        chooser.offer(body, self.wait)


class Choose(AgentCommand):
    choice: str | int  # a name, or an index among the present choices

    def __post_init__(self) -> None:
        if isinstance(self.choice, bool) or not isinstance(self.choice, str | numbers.Integral):
            raise BadValueError(f"a choice is a name or an index, not {self.choice!r:.60}")
        self.choice = str(self.choice) if isinstance(self.choice, str) else int(self.choice)

    def direct(self, body: Body, simulation: Simulation) -> int:
        from shosa.actions.graph.choose import Chooser

        if not (chooser := body.find(Chooser)):
            raise BadValueError(f"{body.name} is not offering choices; ask for them first")
        return chooser.choose(body, self.choice)


class BeginPerformance(AgentCommand):
    """The frames that `Enact` names are those of `graph_of(motions, exercises)`."""

    motions: tuple[str, ...] = ()
    exercises: bool = False

    def direct(self, body: Body, simulation: Simulation) -> int:
        from shosa.actions.graph.mimic import Mimic
        from shosa.actions.graph.repertoire import graph_of

        body.start(mimic := Mimic(body, graph_of(self.motions, self.exercises)))
        return mimic.do(body, PERFORMANCE)


class Enact(AgentCommand):
    """The next part of the path that was matched to a performance. No picture enters a stage."""

    frames: tuple[int, ...]  # of the graph
    more: bool = False  # is to come

    def __post_init__(self) -> None:
        if len(self.frames) > MOST_FRAMES:
            raise BadValueError("a performance is taken an hour at a time, at the most")

    def direct(self, body: Body, simulation: Simulation) -> None:
        from shosa.actions.graph.mimic import Mimic

        if not ((mimic := body.find(Mimic)) and mimic.doing):
            raise BadValueError(f"{body.name} is not following a performance")
        mimic.enact(self.frames, self.more)
