"""Offers the things that a motion graph can do next, and does the one that is chosen."""

import math

import numpy as np

from shosa import vocabulary
from shosa.actions.body import Body
from shosa.actions.events import Choice, Event
from shosa.actions.graph.entry import people_near
from shosa.actions.graph.role import Role
from shosa.graphs import search
from shosa.graphs.graph import Graph
from shosa.graphs.search import Offer, Search
from shosa.graphs.tracks import RATE
from shosa.motion.jit import Array

ROUND = 10  # ticks that one search takes, and for which its choices then stand
CHOICES = "choices"  # the `name` of their events
SAME_END = 0.25  # m


class Chooser(Role):
    def __init__(self, body: Body, graph: Graph) -> None:
        super().__init__(body, graph)
        self.offers: list[Offer] = []
        self.branch = 0  # the tick after which they part from the route
        self._shown: dict[str, int] = {}
        self._search: Search
        self._done, self._searched = 0, False

    def offer(self, body: Body, wait: bool) -> None:
        """Other choices than before: at once if they are waited for, or else after a round."""
        self._begin_again(self._tick + (ROUND if wait else 2 * ROUND))
        if wait:
            for _ in range(ROUND):
                self._search.work(self.room, people_near(body))
            self._publish(body)

    @property
    def is_stuck(self) -> bool:
        """Whether a search has ended with nothing to offer."""
        return self._searched and not self.offers

    def choices(self) -> tuple[Choice, ...]:
        trails = list(map(self.trail_of, self.offers))
        return tuple(
            Choice(o.name, t, len(t) / RATE) for o, t in zip(self.offers, trails, strict=True)
        )

    def trail_of(self, offer: Offer) -> Array:
        return self.trail(self.follower.until(self.branch).then(offer.route))

    def choose(self, body: Body, choice: str | int) -> int:
        names = [offer.name for offer in self.offers]
        if isinstance(choice, int) and 0 <= choice < len(names):
            choice = names[choice]
        offer = self.offers[names.index(vocabulary.choice("choice", choice, names))]
        tick, offer = self._sooner(body, offer) or (self.branch, offer)
        self.follower.take(tick, offer.route)
        self._done = tick + offer.done + 2
        self._begin_again(self._tick + 2 * ROUND)
        return self.do(body, offer.name)

    def wake(self, body: Body) -> None:
        super().wake(body)
        if self._tick >= self._done:
            self._finish_doing(body)
        self._search.work(self.room, people_near(body))
        if self._tick + ROUND >= self._search.tick:
            self._publish(body)

    def _sooner(self, body: Body, offer: Offer) -> tuple[int, Offer] | None:
        """The same thing from this very tick, if that ends where its trail did."""
        graph, start = self.follower.graph, self.follower.until(self._tick).part(-1)
        if np.isfinite(graph.seconds[offer.cluster, start.frames[0]]):
            sooner = search.attempt(graph, start, offer.cluster, offer.bend)
            miss = math.dist(*(self.trail(each.route.part(-1))[0] for each in (offer, sooner)))
            if miss < SAME_END and self.fits(body, start, sooner.route):
                return self._tick, sooner
        return None

    def _publish(self, body: Body) -> None:
        before, self.offers, self.branch = self.offers, self._search.offers, self._search.tick
        self._searched = True
        if (names := [each.name for each in self.offers]) != [each.name for each in before]:
            body.clock.events.append(
                Event("offered", body.time, body.name, CHOICES, 0, ", ".join(names))
            )
        self._search_on(self.branch + ROUND, self._search.refused)

    def _begin_again(self, tick: int) -> None:
        for offer in self.offers:
            self._shown[offer.name] = self._shown.get(offer.name, 0) + 1
        self.offers, self._searched = [], False
        self._search_on(tick, frozenset())

    def _search_on(self, tick: int, refused: frozenset[int]) -> None:
        self._search = Search(self.follower, tick, self.offers, self._shown, refused)
