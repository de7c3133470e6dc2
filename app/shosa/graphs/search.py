"""Looks for clearly different things to do next, a fixed number of routes at a time."""

from typing import NamedTuple

import numpy as np

from shosa.graphs import actions, routes
from shosa.graphs.follower import RouteFollower
from shosa.graphs.graph import Graph
from shosa.graphs.routes import Room, Route
from shosa.motion.jit import Array

MOST_OFFERS = 4
TRIALS = 5  # routes that are laid and checked in one tick
BENDS = (0.0, 0.45, -0.45)  # rad for each metre, tried in turn
DIFFERENT, UTTERLY = 0.55, 3.2  # between the traits of two actions: enough, and more than matters
SHOWN_COST, SECONDS_COST = 1.5, 0.35  # for each time that an action was shown, and to get to it
NEARLY = 0.96  # of its height, at which an action is shown
HANDS_SHARE, SIDE_SHARE, BOUNCE_SHARE = 0.5, 0.25, 2.0  # of what they count for in clustering
BACKWARD_COST = 1.0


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
    route = routes.lay(graph.database, start, played, bend)
    return Offer(graph.names[cluster], cluster, bend, route, height, len(way) + len(action))


def _as_they_look(traits: Array) -> Array:
    """Points for telling choices apart, in which hands, and left from right, count for less."""
    points = actions.points_of(traits)
    points[:, actions.HANDS :] *= HANDS_SHARE
    points[:, actions.BOUNCE] *= BOUNCE_SHARE
    sided = points[:, actions.LEFTWARD : actions.HEIGHT].copy()
    points[:, actions.LEFTWARD : actions.HEIGHT] = abs(sided)
    return np.hstack([points, SIDE_SHARE * sided])


class Search:
    """For ways on from tick number `tick` of a follower's route.

    What was on offer before is tried first and keeps its number, so that the user can aim at it.
    """

    def __init__(
        self,
        follower: RouteFollower,
        tick: int,
        kept: list[Offer],
        shown: dict[str, int],
        refused: frozenset[int],
    ) -> None:
        self.tick, self._graph, self._start = tick, follower.graph, follower.until(tick).part(-1)
        self._order, self._found = [offer.name for offer in kept], dict[str, Offer]()
        graph, frame = follower.graph, int(self._start.frames[0])
        self._points = _as_they_look(graph.traits)
        self._merits = -SECONDS_COST * graph.seconds[:-1, frame].astype(float)
        self._merits -= SHOWN_COST * np.array([shown.get(name, 0) for name in graph.names])
        self._merits -= BACKWARD_COST * (graph.traits[:, actions.AHEAD] < -actions.STROLLING)

        rest = int(graph.clusters[follower.route.frames[-1]])  # where it will end up, unasked
        self._rest = rest if rest >= 0 else graph.standing
        near = np.intersect1d(graph.actions, [*graph.reachable(frame), graph.standing]).tolist()
        others = [each for each in near if graph.names[each] != graph.names[self._rest]]
        first = [(graph.standing, 0.0), *((each.cluster, each.bend) for each in kept)]
        self._waiting = [each for each in first if each[0] in others]
        self._left, self._refused = [each for each in others if each not in refused], refused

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
            if room.fits(self._graph.database, self._start.then(offer.route), people):
                self._found[offer.name] = offer
                self._waiting = [each for each in self._waiting if each[0] != offer.cluster]

    def _think_of_another(self) -> bool:
        names, taken = self._graph.names, [offer.cluster for offer in self._found.values()]
        gaps = np.linalg.norm(self._points[:, None] - self._points[[*taken, self._rest]], axis=2)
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
