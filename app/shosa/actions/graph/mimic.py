"""Follows a path through a motion graph that was matched to a performance."""

import math
from collections.abc import Sequence

import numpy as np

from shosa.actions.body import Body
from shosa.actions.graph.entry import people_near
from shosa.actions.graph.role import Role
from shosa.errors import BadValueError
from shosa.graphs import actions, routes, search
from shosa.graphs.graph import Graph
from shosa.graphs.routes import Route

STRETCH = 15  # frames of a performance that are laid at once
LEAD = 6  # ticks that the first of them waits, so that the next are in time
SIGHT = np.linspace(0.3, 1.5, 7)  # m ahead that must be free, after turning from a wall


class Mimic(Role):
    """Where the path meets a wall it bends; failing that, the body turns away and misses a part."""

    def __init__(self, body: Body, graph: Graph) -> None:
        super().__init__(body, graph)
        self._path: tuple[int, ...] = ()
        self._more, self._bend = True, 0.0
        self._laid = 0  # the last tick of the route that is the performance's
        self._tried = 0  # ways on from there

    def begin(self, body: Body) -> None:
        super().begin(body)
        self._laid = self._tick

    @property
    def backlog(self) -> int:
        """Frames that wait to be laid."""
        return len(self._path)

    def enact(self, frames: Sequence[int], more: bool) -> None:
        usable = self.follower.graph.usable
        if not all(0 <= frame < len(usable) and usable[frame] for frame in frames):
            raise BadValueError("this path was matched against another graph")
        if not self._path:
            self._laid = max(self._laid, self._tick + LEAD * (self._laid <= self._tick))
        self._path, self._more = self._path + tuple(frames), more

    def wake(self, body: Body) -> None:
        super().wake(body)
        if self._laid < self._tick:
            self._laid, self._path = self._tick, self._path[1:] if self._tried else self._path
            if not (self._path or self._more):
                self._finish_doing(body)
        for _ in range(search.TRIALS):
            if self._path and self._laid <= self._tick + LEAD:
                self._try(body, self.follower.until(self._laid).part(-1))

    def _try(self, body: Body, start: Route) -> None:
        """Each way of going on has its turn: the bends, and then the actions that turn most."""
        graph, bends = self.follower.graph, sorted(search.BENDS, key=lambda b: b * self._bend < 0)
        turning = np.argsort(-abs(graph.traits[:, actions.TURN]), kind="stable")
        turning = turning[abs(graph.traits[turning, actions.TURN]) > actions.TURNING]
        index, self._tried = self._tried % (len(bends) + len(turning)), self._tried + 1
        if index < len(bends):
            played = list(self._path[:STRETCH])
            ticks, bend = len(played), bends[index]
            route = routes.lay(graph.database, start, played + graph.way(played[-1]), bend)
        else:
            offer = search.attempt(graph, start, int(turning[index - len(bends)]), 0.0)
            ticks, bend, route = offer.done, 0.0, offer.route
            if not self._sees_far(body, route.part(-1)):
                return
        if self.fits(body, start, route):
            self.follower.take(self._laid, route)
            self._path, self._laid = self._path[ticks:], self._laid + ticks
            self._tried, self._bend = 0, math.copysign(bool(bend), bend)

    def _sees_far(self, body: Body, end: Route) -> bool:
        database, frame = self.follower.graph.database, end.frames[0]
        ahead = database.points[frame, 0] + SIGHT * np.exp(1j * database.heading[frame])
        gaps = self.room.gaps(self.room.scale * end.placed(ahead[None]), people_near(body))
        return bool(gaps.min() > routes.MARGINS[0])
