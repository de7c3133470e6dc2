"""Directing through a motion graph."""

import numbers

from shosa import values
from shosa.commands.base import Tagged
from shosa.errors import BadValueError

MOST_FRAMES = 108_000  # an hour


class OfferChoices(Tagged):
    """If it is offering already, from the same clips, it offers others."""

    agent: str
    motions: tuple[str, ...] = ()
    wait: bool = True  # for the whole search; or else it keeps to each tick's budget

    def __post_init__(self) -> None:
        self.wait = values.flag("wait", self.wait)


class Choose(Tagged):
    agent: str
    choice: str | int  # a name, or an index among the present choices

    def __post_init__(self) -> None:
        if isinstance(self.choice, bool) or not isinstance(self.choice, str | numbers.Integral):
            raise BadValueError(f"a choice is a name or an index, not {self.choice!r:.60}")
        self.choice = str(self.choice) if isinstance(self.choice, str) else int(self.choice)


class BeginPerformance(Tagged):
    agent: str
    motions: tuple[str, ...] = ()


class Enact(Tagged):
    """The next part of the path that was matched to a performance. No picture enters a stage."""

    agent: str
    frames: tuple[int, ...]  # of the graph
    more: bool = False  # is to come

    def __post_init__(self) -> None:
        if len(self.frames) > MOST_FRAMES:
            raise BadValueError("a performance is taken an hour at a time, at the most")


DirectingCommand = OfferChoices | Choose | BeginPerformance | Enact
