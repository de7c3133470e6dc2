"""Looks for clearly different things to do next, a fixed number of routes at a time."""

from typing import NamedTuple

import numpy as np

from shosa.directing import actions, routes
from shosa.directing.graph import Graph
from shosa.directing.routes import Room, Route
from shosa.motion.jit import Array

MOST_OFFERS = 4
TRIALS = 4  # routes that are laid and checked in one tick
BENDS = (0.0, 0.3, -0.3, 0.6, -0.6)  # rad for each metre, tried in turn
DIFFERENT, UTTERLY = 0.55, 3.0  # between the traits of two actions: enough, and more than matters
SHOWN_COST, SECONDS_COST = 1.5, 0.05  # for each time that an action was shown, and to get to it
NEARLY = 0.96  # of its height, at which an action is shown
HANDS_SHARE = 0.55  # of what they count for in clustering; from afar, the whole body tells more
BACKWARD_COST, STANDING_MERIT = 1.0, 100.0


class Offer(NamedTuple):
    name: str
    cluster: int
    bend: float
    route: Route  # to the action, through it, and on to rest
    height: int  # the tick of the route that shows it best
    done: int  # the tick at which the action is over


def attempt(graph: Graph, start: Route, cluster: int, bend: float) -> Offer:
    frame = int(start.frames[-1])
    way = graph.way(frame, cluster)
    action = graph.stay(way[-1] if way else frame)
    played = way + action
    played += graph.way(played[-1] if played else frame) or graph.idle((played or [frame])[-1], 1)
    first = max(len(way) - 1, 0)
    oddness = graph.oddness[played[first : len(way) + len(action) + 1]]
    height = first + int(np.argmax(oddness >= NEARLY * oddness.max()))
    route = routes.lay(graph.reel, start, played, bend)
    return Offer(graph.names[cluster], cluster, bend, route, height, len(way) + len(action))


class Search:
    """From the last tick of `start`, which is number `tick`.

    What was on offer before is tried first and keeps its number, so that the user can aim at it.
    """

    def __init__(
        self,
        graph: Graph,
        start: Route,
        tick: int,
        kept: list[Offer],
        shown: dict[str, int],
        refused: frozenset[int],
    ) -> None:
        self.tick, self.trials = tick, 0
        self._graph, self._start, self._found = graph, start.part(-1), dict[str, Offer]()
        self._order, frame = [offer.name for offer in kept], int(start.frames[-1])
        self._points = actions.points_of(graph.traits)
        self._points[:, actions.HANDS :] *= HANDS_SHARE
        self._merits = -SECONDS_COST * graph.seconds[:-1, frame].astype(float)
        self._merits -= SHOWN_COST * np.array([shown.get(name, 0) for name in graph.names])
        self._merits -= BACKWARD_COST * (graph.traits[:, actions.AHEAD] < -actions.STROLLING)
        self._merits += STANDING_MERIT * (np.array(graph.names) == actions.STAND)
        self._left = [int(each) for each in np.intersect1d(graph.actions, graph.reachable(frame))]
        rest = graph.clusters[([frame, *graph.way(frame)])[-1]]
        staying = graph.names[rest] if rest >= 0 else actions.STAND  # it will end up so, unasked
        self._left = [each for each in self._left if graph.names[each] != staying]
        self._waiting = [(each.cluster, each.bend) for each in kept if each.cluster in self._left]
        self._left, self._refused = [each for each in self._left if each not in refused], refused
        self._present = [rest] if rest >= 0 else []

    @property
    def refused(self) -> frozenset[int]:
        """If it was cut short, the clusters that the next search had better pass over."""
        cut_short = self._left and len(self._found) < MOST_OFFERS
        return (
            self._refused - {o.cluster for o in self._found.values()} if cut_short else frozenset()
        )

    @property
    def offers(self) -> list[Offer]:
        new = [offer for name, offer in self._found.items() if name not in self._order]
        slots = [self._found.get(name) or (new.pop(0) if new else None) for name in self._order]
        return [*filter(None, slots), *new]

    def work(self, room: Room, people: Array) -> None:
        """One tick's worth."""
        for _ in range(TRIALS):
            if len(self._found) == MOST_OFFERS or not (self._waiting or self._think_of_another()):
                return
            offer = attempt(self._graph, self._start, *self._waiting.pop(0))
            self.trials += 1
            if room.fits(self._graph.reel, self._start.then(offer.route), people):
                self._found[offer.name] = offer
                self._waiting = [each for each in self._waiting if each[0] != offer.cluster]

    def _think_of_another(self) -> bool:
        names, taken = self._graph.names, [offer.cluster for offer in self._found.values()]
        gaps = np.linalg.norm(self._points[:, None] - self._points[taken + self._present], axis=2)
        gaps = gaps.min(axis=1, initial=UTTERLY)
        self._left = [n for n in self._left if gaps[n] > DIFFERENT and names[n] not in self._found]
        if not self._left:
            return False
        best = max(self._left, key=lambda cluster: gaps[cluster] + self._merits[cluster])
        self._left.remove(best)
        self._refused |= {best}
        travels = np.hypot(*self._graph.traits[best, : actions.TURN]) > routes.BENDS_ABOVE
        self._waiting = [(best, bend) for bend in BENDS[: None if travels else 1]]
        return True
