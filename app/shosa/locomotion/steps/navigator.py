"""Gives each body its route, around the people who are in its way."""

import functools
import math

import numpy as np

from shosa.locomotion import sketches
from shosa.locomotion.routes import PERSONAL_SPACE, Point, RouteFinder
from shosa.locomotion.sketches import NO_PATH
from shosa.locomotion.steps import state
from shosa.locomotion.steps.state import Crowd, as_point
from shosa.motion.ground import Ground
from shosa.motion.jit import Array, Record, jitable, kernel, records

MOST_PEOPLE = 16  # the nearest ones, that one route goes around
BLOCKING = 1.2  # m within which someone who walks may be what holds a body up
MOST_SETBACKS = 4  # on one errand; after that a body stays where it is
SAME_GOAL = 0.01  # m
FASTEST = 4.0  # m/s; a stranger who is further from all that were seen before is a newcomer


@jitable
def _take_route(
    body: Record, steering: Record, route: Array, start: complex, tick: int, provisional: bool
) -> None:
    """Work out the rest of a route whose places are set, and have the body begin on it."""
    left, going = 0.0, 0j
    for index in range(len(route) - 1, -1, -1):
        waypoint = route[index]
        piece = waypoint.place - (route[index - 1].place if index else start)
        coming = piece * (1.0 / state.norm(piece))
        waypoint.through = (coming + going) * (1.0 / state.norm(coming + going))
        waypoint.onward, waypoint.easing = left, 0.0
        left, going = left + abs(piece), coming
    body.goal, body.waypoints = route[-1].place, len(route)
    body.routed, body.provisional = tick, provisional
    steering.waypoint, steering.left, body.least_left = 0, left, left


@kernel
def _go_straight(bodies: Array, steerings: Array, routes: Array, slot: int, tick: int) -> bool:
    """Route a body straight to its wish, unless someone stands in the way."""
    start, wish = steerings[slot].place, bodies[slot].wish
    length = state.norm(wish - start)
    course = (wish - start) * (1.0 / length) if length > 1e-9 else 1.0 + 0j
    for other in range(len(bodies)):
        local = state.seen_from(course, steerings[other].place - start)
        if other != slot and abs(local.imag) < PERSONAL_SPACE:
            near = state.norm(local - state.within(local.real, 0.0, length)) < PERSONAL_SPACE
            if near and bodies[other].mode in (state.STANDING, state.SETTLING):
                return False
    routes[slot, 0].place = wish
    _take_route(bodies[slot], steerings[slot], routes[slot][:1], start, tick, False)
    return True


@kernel
def send(bodies: Array, slot: int, wish: complex, facing: float) -> None:
    body = bodies[slot]
    body.wish, body.facing, body.setbacks, body.stalled = wish, facing, 0, 0.0
    if body.mode != state.STEPPING:
        body.mode = state.STARTING


@functools.cache
def _compile() -> None:
    """Or the first click would."""
    crowd = Crowd()
    crowd.clear(0)
    send(crowd.bodies, 0, 0j, 0.0)
    _go_straight(crowd.bodies, crowd.steerings, crowd.routes, 0, 0)


class Navigator:
    """Routes go around people who stand. Those who walk are left to the kernel, until it fails."""

    def __init__(self, ground: Ground, crowd: Crowd) -> None:
        self._finder, self._crowd, self._is_bare = RouteFinder(ground), crowd, ground == Ground()
        self.strangers = records(0, state.STRANGER)
        self._paths: dict[int, tuple[Array, sketches.Leg]] = {}  # of those who follow one
        _compile()

    def see_others(self, others: Array, tick: int) -> None:
        """They have no names, so each is taken for the nearest of those that were seen before."""
        before, now = self.strangers, records(len(others), state.STRANGER)
        now["place"], now["walking"] = others[:, 1] + 1j * others[:, 0], others[:, 2] != 0
        now["seen"], now["stood"] = tick, tick + 1
        if len(before) and len(now):
            same = before[abs(now["place"][:, None] - before["place"]).argmin(axis=1)]
            seconds = np.maximum(tick - same["seen"], 1) * state.TICK
            velocity = (now["place"] - same["place"]) / seconds
            known = abs(velocity) < FASTEST
            now["velocity"] = np.where(known & now["walking"], velocity, 0.0)
            now["stood"] = np.where(known & ~same["walking"], same["stood"], tick + 1)
        self.strangers = now

    def follow(self, slot: int, path: Array, tick: int) -> None:
        start = as_point(self._crowd.steerings["place"][slot])
        self._route_along(slot, sketches.joined(path, start), [], tick)

    def forget_path(self, slot: int) -> None:
        if self._paths.pop(slot, None):
            self._crowd.bodies["sketched"][slot], self._crowd.bodies["renewal"][slot] = False, 0

    def path(self, slot: int) -> Array:
        """The points that a body has still to follow."""
        if slot not in self._paths or not self._crowd.bodies["waypoints"][slot]:
            return NO_PATH
        path, leg = self._paths[slot]
        return path[leg.marks[self._crowd.steerings["waypoint"][slot]] :]

    def unrouted(self, slot: int) -> Array:
        """The part of those that lies beyond its waypoints."""
        if not len(self.path(slot)):
            return NO_PATH
        path, leg = self._paths[slot]
        return path[leg.end :]

    def _route_along(self, slot: int, path: Array, blockers: list[Point], tick: int) -> Point:
        start = as_point(self._crowd.steerings["place"][slot])
        stretch = np.r_[[start], path[: sketches.STRETCH]] @ (1j, 1)
        people = self._standing(slot, stretch) + blockers
        leg = sketches.leg_along(self._finder, start, path, people)
        is_last, body = leg.end == len(path), self._crowd.bodies[slot]
        falls_short = is_last and leg.way[-1] != tuple(path[-1])
        self._set_route(slot, start, leg.way, tick, falls_short and bool(people) and not blockers)
        self._paths[slot], body["sketched"] = (path, leg), True
        body["renewal"] = 0 if is_last else len(leg.way) - sketches.LEAST_AHEAD
        route = self._crowd.routes[slot, : len(leg.way)]
        pieces = np.diff(np.r_[complex(start[1], start[0]), route["place"]])
        route["easing"] = sketches.easings(pieces)
        tips = np.flatnonzero((pieces[1:] * pieces[:-1].conj()).real < 0)  # where it doubles back
        route["through"][tips] = pieces[tips] / abs(pieces[tips])
        return leg.way[-1]

    def find_route(self, slot: int, tick: int) -> Point:
        """Route a body toward its wish, and return the goal that it gets."""
        if len(path := self.path(slot)):
            body = self._crowd.bodies[slot]
            if 0 < body["renewal"] <= self._crowd.steerings["waypoint"][slot]:
                body["setbacks"] = 0  # a long path may have many
            return self._route_along(slot, path, [], tick)
        crowd = self._crowd
        is_open = self._is_bare and not len(self.strangers)
        if is_open and _go_straight(crowd.bodies, crowd.steerings, crowd.routes, slot, tick):
            return as_point(crowd.bodies["wish"][slot])
        start, wish = as_point(crowd.steerings["place"][slot]), as_point(crowd.bodies["wish"][slot])
        people = self._standing(slot)
        way = self._finder.find(start, wish, people)
        self._set_route(slot, start, way, tick, provisional=bool(people) and way[-1] != wish)
        return way[-1]

    def get_unstuck(self, slot: int, tick: int) -> None:
        """Go around those who hold a body up; failing that, let one through; or else give up."""
        bodies, places = self._crowd.bodies, self._crowd.steerings["place"]
        start, wish = as_point(places[slot]), as_point(bodies["wish"][slot])
        gaps = np.where(bodies["mode"] == state.STEPPING, abs(places - places[slot]), np.inf)
        gaps[slot] = np.inf
        blockers = [
            int(other) for other in np.argsort(gaps)[:MOST_PEOPLE] if gaps[other] < BLOCKING
        ]
        for other in blockers:  # if both gave way, they would only meet again elsewhere
            bodies["stalled"][other], bodies["news"][other] = 0.0, state.NO_NEWS

        walking = [as_point(places[other]) for other in blockers]
        bodies["setbacks"][slot] += 1
        bodies["stalled"][slot] = 0.0
        if len(ahead := self.path(slot)) and bodies["setbacks"][slot] <= MOST_SETBACKS:
            self._route_along(slot, ahead, walking, tick)
            return
        self.forget_path(slot)
        standing = self._standing(slot)
        everyone = standing + walking
        way = self._finder.find(start, wish, everyone)
        if bodies["setbacks"][slot] > MOST_SETBACKS:
            way = [start]
        elif blockers and (path := self.remaining(blockers[0])):
            unhindered = self._finder.find(start, wish, standing)[-1]
            is_cut_off = math.dist(way[-1], unhindered) > PERSONAL_SPACE + SAME_GOAL
            if is_cut_off and (aside := self._finder.step_aside(start, path, everyone)):
                way = aside + self._finder.find(aside[-1], wish, standing)
        self._set_route(slot, start, way, tick, provisional=False)

    def remaining(self, slot: int) -> list[Point]:
        """The body's place and its waypoints still to come; nothing if it has no goal."""
        count, steering = self._crowd.bodies["waypoints"][slot], self._crowd.steerings[slot]
        ahead = self._crowd.routes["place"][slot, steering["waypoint"] : count]
        return [as_point(place) for place in (steering["place"], *ahead)] if count else []

    def _standing(self, slot: int, along: Array | None = None) -> list[Point]:
        """The others who stand nearest to the way, in an order that keeps maps cached.

        The way is straight, unless it is `along` some places.
        """
        modes, places = self._crowd.bodies["mode"], self._crowd.steerings["place"]
        counted = (modes == state.STANDING) | (modes == state.SETTLING)
        counted[slot] = False
        others = np.r_[places[counted], self.strangers["place"][~self.strangers["walking"]]]
        detours = abs(others - places[slot]) + abs(others - self._crowd.bodies["wish"][slot])
        if along is not None:
            detours = abs(others[:, None] - along).min(axis=1)
        return [as_point(place) for place in others[np.sort(np.argsort(detours)[:MOST_PEOPLE])]]

    def _set_route(
        self, slot: int, start: Point, way: list[Point], tick: int, provisional: bool
    ) -> None:
        self._crowd.hold_waypoints(len(way))
        crowd = self._crowd
        route = crowd.routes[slot, : len(way)]
        route["place"] = [complex(z, x) for x, z in way]
        here = complex(start[1], start[0])
        _take_route(crowd.bodies[slot], crowd.steerings[slot], route, here, tick, provisional)
