"""Drawing a path on the ground, for the selected agent to follow."""

import math
import weakref
from dataclasses import dataclass, field

import numpy as np

from shosa.commands.walks import LONGEST_PATH, MOST_POINTS
from shosa.ui.session import Session

SPACING = 0.04  # m that the pointer moves between two points
DECIMALS = 3  # of a metre, that are recorded

Point = tuple[float, float]


@dataclass
class Pen:
    is_offered: bool = False  # the next drag draws, with no key held
    points: list[Point] = field(default_factory=list)  # of the stroke that is being drawn
    metres: float = 0.0

    @property
    def is_full(self) -> bool:
        return len(self.points) >= MOST_POINTS or self.metres >= LONGEST_PATH - 1

    def move_to(self, place: Point) -> None:
        point = round(place[0], DECIMALS), round(place[1], DECIMALS)
        step = math.dist(self.points[-1], point) if self.points else 0.0
        if self.is_full or (self.points and step < SPACING):
            return
        self.metres += step
        if self.metres < LONGEST_PATH:
            self.points.append(point)

    def put_away(self) -> None:
        self.is_offered, self.points, self.metres = False, [], 0.0

    def finish(self, session: Session) -> None:
        """In a race everyone follows it, each in a lane."""
        stroke = np.array(self.points)
        self.put_away()
        alone = {session.direct().name: 0.0}
        for name, lane in (session.lanes if session.selected in session.lanes else alone).items():
            if name in session.stage.agents:
                session.stage.agents[name].follow(np.add(stroke, (lane, 0.0)))


_PENS: weakref.WeakKeyDictionary[Session, Pen] = weakref.WeakKeyDictionary()


def pen_of(session: Session) -> Pen:
    """The menu offers it, the mouse moves it, and the traces show it."""
    return _PENS.setdefault(session, Pen())
