"""What decides a directed body's route: the user's choices, or a path matched to a performance."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from shosa import commands, vocabulary
from shosa.actions.graph.entry import people_near
from shosa.cast.cast import Member
from shosa.errors import BadValueError
from shosa.graphs import actions, routes, search, tracks
from shosa.graphs.player import GraphPlayer
from shosa.graphs.routes import Room, Route
from shosa.graphs.search import Offer, Search
from shosa.graphs.tracks import RATE
from shosa.motion.jit import Array

if TYPE_CHECKING:
    from shosa.simulation import Simulation

ROUND = 10  # ticks that one search takes, and for which its choices then stand
CHOICES = "choices"  # the `name` of their events
SAME_END = 0.25  # m
HANDING_OVER = 1.2  # m/s of the hips, below which a walker takes a body without a lurch
STRETCH = 15  # frames of a performance that are laid at once
LEAD = 6  # ticks that the first of them waits, so that the next are in time
SIGHT = np.linspace(0.3, 1.5, 7)  # m ahead that must be free, after turning from a wall


class Role:
    """It is woken half-way through each of its player's ticks."""

    def __init__(
        self, simulation: "Simulation", member: Member, player: GraphPlayer, room: Room
    ) -> None:
        self.player, self.room, self.member, self._simulation = player, room, member, simulation
        self.doing, self.action = "", 0
        self._wakes = math.floor((simulation.time - player.began) * RATE + 0.5)

    @property
    def due(self) -> float:
        return self.player.began + (self._wakes + 0.5) / RATE

    def wake(self) -> None:
        self._wakes += 1

    def choices(self) -> list[tuple[str, Array, float]]:
        return []

    def trail(self, route: Route) -> Array:
        """(ticks, 2) the x and z of the hips."""
        hips = self.room.scale * route.placed(self.player.graph.database.points[route.frames, :1])
        return np.hstack([hips.imag, hips.real])

    def begin(self, name: str) -> int:
        self.end("interrupted")
        self.doing, self.action = name, self._simulation.act()
        self._simulation.tell("started", self.member, name, self.action)
        return self.action

    def _fits(self, start: Route, route: Route) -> bool:
        return self.room.fits(self.player.graph.database, start.then(route), self._people)

    def end(self, kind: str) -> None:
        if self.doing:
            self._simulation.tell(kind, self.member, self.doing, self.action)
        self.doing = ""

    @property
    def _tick(self) -> int:
        """The last that the player can have worked out."""
        return self._wakes + 2

    @property
    def _people(self) -> Array:
        return people_near(self._simulation, self.member)


class Chooser(Role):
    def __init__(
        self, simulation: "Simulation", member: Member, player: GraphPlayer, room: Room
    ) -> None:
        super().__init__(simulation, member, player, room)
        self.offers: list[Offer] = []
        self.branch = 0  # the tick after which they part from the route
        self._shown: dict[str, int] = {}
        self._search: Search
        self._done, self._searched = 0, False

    def offer(self, wait: bool) -> None:
        """Other choices than before: at once if they are waited for, or else after a round."""
        self._begin_again(self._tick + (ROUND if wait else 2 * ROUND))
        if wait:
            for _ in range(ROUND):
                self._search.work(self.room, self._people)
            self._publish()

    @property
    def is_stuck(self) -> bool:
        """Whether a search has ended with nothing to offer."""
        return self._searched and not self.offers

    def choices(self) -> list[tuple[str, Array, float]]:
        trails = [self.trail(self.player.until(self.branch).then(o.route)) for o in self.offers]
        return [(o.name, t, len(t) / RATE) for o, t in zip(self.offers, trails, strict=True)]

    def choose(self, choice: str | int) -> int:
        names = [offer.name for offer in self.offers]
        if isinstance(choice, int) and 0 <= choice < len(names):
            choice = names[choice]
        offer = self.offers[names.index(vocabulary.choice("choice", choice, names))]
        tick, offer = self._sooner(offer) or (self.branch, offer)
        self.player.take(tick, offer.route)
        self._done = tick + offer.done + 2
        self._begin_again(self._tick + 2 * ROUND)
        return self.begin(offer.name)

    def wake(self) -> None:
        super().wake()
        if self._tick >= self._done:
            self.end("finished")
        self._search.work(self.room, self._people)
        if self._tick + ROUND >= self._search.tick:
            self._publish()

    def _sooner(self, offer: Offer) -> tuple[int, Offer] | None:
        """The same thing from this very tick, if that ends where its trail did."""
        graph, start = self.player.graph, self.player.until(self._tick).part(-1)
        if np.isfinite(graph.seconds[offer.cluster, start.frames[0]]):
            sooner = search.attempt(graph, start, offer.cluster, offer.bend)
            miss = math.dist(*(self.trail(each.route.part(-1))[0] for each in (offer, sooner)))
            if miss < SAME_END and self._fits(start, sooner.route):
                return self._tick, sooner
        return None

    def _publish(self) -> None:
        before, self.offers, self.branch = self.offers, self._search.offers, self._search.tick
        self._searched = True
        if (names := [each.name for each in self.offers]) != [each.name for each in before]:
            self._simulation.tell("offered", self.member, CHOICES, 0, ", ".join(names))
        self._search_on(self.branch + ROUND, self._search.refused)

    def _begin_again(self, tick: int) -> None:
        for offer in self.offers:
            self._shown[offer.name] = self._shown.get(offer.name, 0) + 1
        self.offers, self._searched = [], False
        self._search_on(tick, frozenset())

    def _search_on(self, tick: int, refused: frozenset[int]) -> None:
        self._search = Search(self.player, tick, self.offers, self._shown, refused)


class Mimic(Role):
    """Where the path meets a wall it bends; failing that, the body turns away and misses a part."""

    def __init__(
        self, simulation: "Simulation", member: Member, player: GraphPlayer, room: Room
    ) -> None:
        super().__init__(simulation, member, player, room)
        self._path: tuple[int, ...] = ()
        self._more, self._bend = True, 0.0
        self._laid = self._tick  # the last tick of the route that is the performance's
        self._tried = 0  # ways on from there

    @property
    def backlog(self) -> int:
        """Frames that wait to be laid."""
        return len(self._path)

    def enact(self, frames: Sequence[int], more: bool) -> None:
        usable = self.player.graph.usable
        if not all(0 <= frame < len(usable) and usable[frame] for frame in frames):
            raise BadValueError("this path was matched against another graph")
        if not self._path:
            self._laid = max(self._laid, self._tick + LEAD * (self._laid <= self._tick))
        self._path, self._more = self._path + tuple(frames), more

    def wake(self) -> None:
        super().wake()
        if self._laid < self._tick:
            self._laid, self._path = self._tick, self._path[1:] if self._tried else self._path
            if not (self._path or self._more):
                self.end("finished")
        for _ in range(search.TRIALS):
            if self._path and self._laid <= self._tick + LEAD:
                self._try(self.player.until(self._laid).part(-1))

    def _try(self, start: Route) -> None:
        """Each way of going on has its turn: the bends, and then the actions that turn most."""
        graph, bends = self.player.graph, sorted(search.BENDS, key=lambda b: b * self._bend < 0)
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
            if not self._sees_far(route.part(-1)):
                return
        if self._fits(start, route):
            self.player.take(self._laid, route)
            self._path, self._laid = self._path[ticks:], self._laid + ticks
            self._tried, self._bend = 0, math.copysign(bool(bend), bend)

    def _sees_far(self, end: Route) -> bool:
        database, frame = self.player.graph.database, end.frames[0]
        ahead = database.points[frame, 0] + SIGHT * np.exp(1j * database.heading[frame])
        gaps = self.room.gaps(self.room.scale * end.placed(ahead[None]), self._people)
        return bool(gaps.min() > routes.MARGINS[0])


class Leaver(Role):
    """Slows down or gets up by the graph, before the body goes back to its walker."""

    def __init__(
        self, simulation: "Simulation", member: Member, player: GraphPlayer, room: Room
    ) -> None:
        super().__init__(simulation, member, player, room)
        self.errand: commands.GoTo | commands.Follow | None = None
        graph, start = player.graph, player.until(self._tick).part(-1)
        standing = search.attempt(graph, start, graph.standing, 0.0).route
        if self._fits(start, standing):
            player.take(self._tick, standing)
        coming = player.until(self._tick + len(standing.frames)).frames
        speeds = np.linalg.norm(graph.database.motions[coming, tracks.HIPS], axis=1)
        upright = graph.database.joints[coming, tracks.HIPS, 1] > actions.CROUCHING
        ready = upright & (speeds < HANDING_OVER) & (graph.database.contacts[coming] > 0)
        self._last = self._wakes + int(ready.argmax())

    def wake(self) -> None:
        super().wake()
        if self.is_ready:
            errand, self.doing = self.doing and self.errand, ""
            self._simulation.directing.cut(self.member)
            if errand:
                self._simulation.take_up(self.member, errand, self.action)

    @property
    def is_ready(self) -> bool:
        return self._wakes >= self._last
