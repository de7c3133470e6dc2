"""What the actions of a motion graph share: taking a body, and giving it back on its feet."""

import math

import numpy as np

from shosa.actions.body import Action, Body
from shosa.actions.graph.entry import check_footing, people_near, take_over
from shosa.anim.parts import WHOLE_BODY, Part
from shosa.graphs import actions, search, tracks
from shosa.graphs.follower import RouteFollower
from shosa.graphs.graph import Graph
from shosa.graphs.routes import Room, Route
from shosa.graphs.tracks import RATE
from shosa.motion.jit import Array

HANDING_OVER = 1.2  # m/s of the hips, below which a walker takes a body without a lurch


class OnGraph(Action):
    """An action that follows a route. It is woken half-way through each of the route's ticks."""

    silent = True
    follower: RouteFollower
    room: Room

    def begin(self, body: Body) -> None:
        self._wakes = math.floor((body.time - self.follower.began) * RATE + 0.5)
        self._sleep(body)

    def wake(self, body: Body) -> None:
        self._wakes += 1
        self.follower.catch_up(body.time)
        self._sleep(body)

    def is_playing(self, graph: Graph) -> bool:
        return self.follower.graph is graph and self.follower.is_playing

    def fits(self, body: Body, start: Route, route: Route) -> bool:
        return self.room.fits(self.follower.graph.database, start.then(route), people_near(body))

    def _sleep(self, body: Body) -> None:
        body.wake_at(self, self.follower.began + (self._wakes + 0.5) / RATE)

    @property
    def _tick(self) -> int:
        """The last tick that the clip player can have worked out."""
        return self._wakes + 2


class Deed(Action):
    """One thing that a role does, such as a choice. It has the events."""

    def __init__(self, name: str) -> None:
        self.name = name


class Role(OnGraph):
    """Decides a body's route through a graph, until anything else takes any of the body."""

    claims = WHOLE_BODY

    def __init__(self, body: Body, graph: Graph) -> None:
        self._graph: Graph | None = graph  # until it has a follower
        self._deed: Deed | None = None
        if (before := body.find(OnGraph)) and before.is_playing(graph):
            self.follower, self.room, self._graph = before.follower, before.room, None
        else:
            check_footing(body)

    @property
    def doing(self) -> str:
        return self._deed.name if self._deed and not self._deed.outcome else ""

    def begin(self, body: Body) -> None:
        for leaver in body.all(Leaver):
            body.end(leaver)
        if self._graph:
            (self.follower, self.room), self._graph = take_over(body, self._graph), None
        super().begin(body)

    def release(self, body: Body, taken: Part) -> None:
        body.start(Leaver(self.follower, self.room))

    def make_way(self, body: Body) -> bool:
        return not self.doing

    def do(self, body: Body, name: str) -> int:
        if self._deed:
            body.interrupt(self._deed)
        self._deed = Deed(name)
        return body.start(self._deed, parent=self)

    def trail(self, route: Route) -> Array:
        """(ticks, 2) the x and z of the hips."""
        points = self.follower.graph.database.points[route.frames, :1]
        hips = self.room.scale * route.placed(points)
        return np.hstack([hips.imag, hips.real])

    def _finish_doing(self, body: Body) -> None:
        if self._deed and self.doing:
            body.end(self._deed)


class Leaver(OnGraph):
    """Slows down or gets up by the graph, and then gives the body back to its walker."""

    outlasts_stop = True

    def __init__(self, follower: RouteFollower, room: Room) -> None:
        self.follower, self.room = follower, room
        self._last: int | None = None  # the wake at which it lets go

    def begin(self, body: Body) -> None:
        super().begin(body)
        body.wake_at(self, body.time)  # by when another source may have taken the body

    def wake(self, body: Body) -> None:
        if not self.is_playing(self.follower.graph):
            body.end(self)
            return
        if self._last is None:
            self._last = self._head_for_standing(body)
            self._sleep(body)
        else:
            super().wake(body)
        if self._wakes >= self._last:
            body.end(self)
            body.cast.return_to_walker(body.member)

    def _head_for_standing(self, body: Body) -> int:
        follower, graph, database = self.follower, self.follower.graph, self.follower.graph.database
        follower.catch_up(body.time)
        start = follower.until(self._tick).part(-1)
        standing = search.attempt(graph, start, graph.standing, 0.0).route
        if self.fits(body, start, standing):
            follower.take(self._tick, standing)
        coming = follower.until(self._tick + len(standing.frames)).frames
        speeds = np.linalg.norm(database.motions[coming, tracks.HIPS], axis=1)
        upright = database.joints[coming, tracks.HIPS, 1] > actions.CROUCHING
        ready = upright & (speeds < HANDING_OVER) & (database.contacts[coming] > 0)
        return self._wakes + int(ready.argmax())
