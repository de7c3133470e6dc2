"""Takes commands for a walker's bodies, finds their routes, and runs their ticks."""

import abc
import cmath
import math
from collections.abc import Sequence
from typing import cast

import numpy as np

from shosa.errors import BadValueError
from shosa.locomotion import stick
from shosa.locomotion.rough.climbers import Climbers
from shosa.locomotion.routes import Point
from shosa.locomotion.steps import state
from shosa.locomotion.steps.gaits import EASING_TIME
from shosa.locomotion.steps.navigator import Navigator, send
from shosa.locomotion.steps.proportions import measure
from shosa.locomotion.steps.state import TICK
from shosa.locomotion.steps.traffic import Traffic
from shosa.locomotion.steps.turns import Notice
from shosa.motion.gait import Gait
from shosa.motion.ground import Ground
from shosa.motion.jit import Array
from shosa.motion.skeleton import Skeleton
from shosa.motion.strides import Strides

FARTHEST = 1e7  # m from the origin; much further and rounding would show in the steps
LEAST_SPEED = 0.05  # m/s; a slower stick stops the body
WALL_THICKNESS = 1.0  # m
ALL = slice(None)


def _possible(gait: Gait) -> Gait:
    if not all(map(math.isfinite, gait)):
        raise BadValueError(f"a gait must be made of finite numbers, not {gait}")
    return gait.clamped()


def _tick_at(time: float) -> int:
    return math.ceil(time / TICK - 1e-6)  # rounding must not decide which tick is due


def _blocks(ground: Ground) -> Array:
    """The obstacles and the walls, as the kernel reads them."""
    boxes = [tuple(each) for each in ground.obstacles]
    if ground.bounds:
        low_x, low_z, high_x, high_z = ground.bounds
        x, z, half = (low_x + high_x) / 2, (low_z + high_z) / 2, WALL_THICKNESS / 2
        boxes += [(edge, z, half, high_z - z, 0.0) for edge in (low_x - half, high_x + half)]
        boxes += [(x, edge, high_x - x, half, 0.0) for edge in (low_z - half, high_z + half)]
    rows = [
        (complex(z, x), cmath.rect(1, facing), half_depth, half_width)
        for x, z, half_width, half_depth, facing in boxes
    ]
    return np.array(rows, state.BLOCK)


class RoutedWalker(abc.ABC):
    """All of a `Walker` but its motion. See there for what each method promises."""

    strafes = False

    def __init__(self, ground: Ground) -> None:
        self._crowd, self._blocks = state.Crowd(), _blocks(ground)
        self._navigator = Navigator(ground, self._crowd)
        self._traffic = Traffic(self._crowd, self._navigator)
        self._climbers = Climbers(ground, self._crowd) if ground.is_rough else None
        self._tick = 0  # the latest that was run
        self._time = 0.0
        self._resting_places: dict[int, Point] = {}
        self._gaits: dict[int, Gait] = {}  # as they were given, for any speed
        self._sticks: dict[int, tuple[complex, float | None]] = {}  # the course and the facing
        self._rows = 0  # that the base poses must have

    def add(self, slot: int, skeleton: Skeleton, at: Point, facing: float, gait: Gait) -> None:
        if slot < 0 or not (math.hypot(*at) <= FARTHEST and math.isfinite(facing)):
            raise BadValueError(f"cannot stand a body in slot {slot} at {at}, facing {facing}")
        manner = self._gaits[slot] = _possible(gait)
        self._crowd.clear(slot)
        self._rows = max(self._rows, slot + 1)

        body, steering = self._crowd.bodies[slot], self._crowd.steerings[slot]
        body.mode, body.stood = state.STANDING, self._tick + 1
        measure(body, skeleton)
        body.gait, body.wanted_gait, body.open_ground = manner, manner, math.inf
        body.easing = TICK
        steering.place, steering.heading = complex(at[1], at[0]), facing
        steering.ahead = cmath.rect(1, facing)
        self._stand(slot)
        self._navigator.forget_path(slot)
        if (climbers := self._climbers) and climbers.add(slot, at):
            self._run_ticks(climbers.levels, self._tick, 1.0)
            self._foresee(climbers.feet)
            climbers.tick(only_fresh=True)

    @abc.abstractmethod
    def _stand(self, slot: int) -> None:
        """Give a new body its standing pose, and its `patience`."""

    @abc.abstractmethod
    def _foresee(self, treads: Array) -> None:
        """On rough ground, say whether each foot is down, and where and when it lands."""

    @abc.abstractmethod
    def _run_ticks(self, base_poses: Array, last: int, share: float, slots: slice = ALL) -> int:
        """Run the ticks up to `last`, and write the base poses of `slots` `share` through that one.

        Stops early after a tick that brings news, and returns its number; otherwise returns 0.
        """

    def remove(self, slot: int) -> None:
        self._body(slot)["mode"] = state.ABSENT
        self._forget_errand(slot)
        del self._gaits[slot]
        self._review()
        self._rows = int(np.flatnonzero(self._crowd.bodies["mode"]).max(initial=-1)) + 1

    def set_strides(self, slot: int, strides: Strides | None) -> None:
        self._check(slot)

    def set_gait(self, slot: int, gait: Gait) -> None:
        self._check(slot)
        self._gaits[slot] = _possible(gait)
        self._choose_gait(slot)

    def _choose_gait(self, slot: int) -> None:
        """Give a body its gait, at the speed of its stick if it has one."""
        body, gait = self._crowd.bodies[slot], self._gaits[slot]
        course, facing = self._sticks.get(slot, (0j, None))
        pendulum = math.sqrt(body["size"])
        if course and facing is not None:
            seen = course * cmath.rect(1 / pendulum, -facing)
            gait, turn, sideways, backward = stick.strafe(gait, seen)
            body["facing"], body["trunk_turn"] = facing + turn, -turn
            body["most_sideways"], body["most_backward"] = sideways * pendulum, backward * pendulum
        elif course:
            gait = stick.gait_at(gait, abs(course) / pendulum)
        elif slot in self._sticks and body["mode"] == state.STEPPING:
            return  # it stops in the gait that it has
        body["wanted_gait"], body["easing"] = gait, EASING_TIME
        if body["mode"] == state.STANDING:
            body["gait"] = gait

    def steer(self, slot: int, vx: float, vz: float, facing: float | None = None) -> None:
        body, course = self._body(slot), complex(vz, vx)
        if not (abs(course) <= FARTHEST and math.isfinite(facing or 0.0)):
            raise BadValueError(f"a velocity must be finite, not ({vx}, {vz}) facing {facing}")
        course = course if abs(course) >= LEAST_SPEED else 0j
        facing = facing if self.strafes or not course else None
        self._sticks.pop(slot, None)
        self._forget_errand(slot)
        self._sticks[slot] = course, facing
        body["steered"], body["strafes"], body["course"] = True, facing is not None, course
        body["facing"], body["trunk_turn"] = math.nan if facing is None else facing, 0.0
        body["routed"], body["astray"], body["setbacks"] = self._tick, False, 0
        self._choose_gait(slot)
        goal = self._crowd.steerings["place"][slot] + course  # until it looks about, next tick
        body["waypoints"], self._crowd.routes["place"][slot, 0] = bool(course), goal
        self._crowd.steerings["waypoint"][slot] = 0
        if body["mode"] != state.STEPPING:
            body["mode"] = state.STARTING
        self._rouse()
        self._review()

    def go_to(self, slot: int, x: float, z: float, facing: float | None = None) -> Point:
        self._check(slot)
        if not (math.hypot(x, z) <= FARTHEST and math.isfinite(facing or 0.0)):
            raise BadValueError(
                f"a goal must be finite and within {FARTHEST:g} m, not ({x}, {z}) facing {facing}"
            )
        self._send(slot, complex(z, x), math.nan if facing is None else facing)
        goal = self._navigator.find_route(slot, self._tick)
        self._review()
        return goal

    def follow(self, slot: int, path: Array) -> None:
        self._check(slot)
        if not (len(path) and np.hypot(*path.T).max() <= FARTHEST):
            raise BadValueError(f"a path must have points, all within {FARTHEST:g} m")
        self._send(slot, complex(path[-1, 1], path[-1, 0]), math.nan)
        self._navigator.follow(slot, path, self._tick)
        self._review()

    def path(self, slot: int) -> Array:
        self._check(slot)
        return self._navigator.path(slot)

    def halt(self, slot: int) -> None:
        body = self._body(slot)
        body["waypoints"] = 0
        self._forget_errand(slot)
        self._rouse()
        if body["mode"] != state.STEPPING:
            body["mode"] = state.STARTING
        self._review()

    def pin(self, slot: int, *, is_pinned: bool) -> None:
        (self._navigator.pinned.add if is_pinned else self._navigator.pinned.discard)(slot)
        if is_pinned and self._traffic.is_aside(slot):
            self.halt(slot)

    def is_standing(self, slot: int) -> bool:
        mode = self._crowd.bodies["mode"].item(slot)
        return bool(mode == state.STANDING and not self._crowd.bodies["waits"].item(slot))

    def has_tick_by(self, time: float) -> bool:
        return _tick_at(time) > self._tick

    def resting_place(self, slot: int) -> Point:
        return self._resting_places[slot]

    def notice(self) -> Notice:
        return self._traffic.notice()

    def see_others(self, others: Array, notices: Sequence[Notice] = ()) -> None:
        self._navigator.see_others(others, notices, self._tick)
        self._traffic.hear(notices)
        self._review()

    def route(self, slot: int) -> Array:
        self._check(slot)
        routed = np.array(self._navigator.remaining(slot)).reshape(-1, 2)
        if not len(routed) and self._traffic.is_waiting(slot):
            routed = state.as_points(self._crowd.steerings["place"][slot : slot + 1])
        return np.concatenate([routed, self._navigator.unrouted(slot)])

    def advance(self, time: float, base_poses: Array) -> list[tuple[int, float]]:
        if not self._time <= time < math.inf:
            raise BadValueError(f"time must be finite and from {self._time} on, not {time}")
        if len(base_poses) < self._rows:
            raise BadValueError(f"{self._rows} base poses are needed, not {len(base_poses)}")
        last = _tick_at(time)
        share, self._time = 1.0 - (last - time / TICK), time
        arrivals = self._climb(self._climbers, last) if self._climbers else []
        while stopped := self._run_ticks(base_poses, last, share):
            self._tick = stopped
            arrivals += [(slot, (stopped - 1) * TICK) for slot in self._take_news()]
        self._tick = last
        if self._climbers:
            self._climbers.put_on_ground(base_poses, share, ALL)
        return arrivals

    def peek(self, slot: int, time: float, base_poses: Array) -> None:
        """No tick is run: the latest one's cubic goes on past its end."""
        share, own = 1.0 - (self._tick - time / TICK), slice(slot, slot + 1)
        self._run_ticks(base_poses, self._tick, share, own)
        if self._climbers:
            self._climbers.put_on_ground(base_poses, share, own)

    def _climb(self, climbers: Climbers, last: int) -> list[tuple[int, float]]:
        """Run one tick at a time, each followed by the ground's, for as long as anyone moves."""
        arrivals = []
        while self._tick < last and climbers.are_moving:
            has_news = self._run_ticks(climbers.levels, self._tick + 1, 1.0)
            self._tick += 1
            if has_news:
                arrivals += [(slot, (self._tick - 1) * TICK) for slot in self._take_news()]
                self._run_ticks(climbers.levels, self._tick, 1.0)
            self._foresee(climbers.feet)
            climbers.tick()
        return arrivals

    def _check(self, slot: int) -> None:
        if slot not in self._gaits:
            raise BadValueError(f"there is no body in slot {slot}")

    def _body(self, slot: int) -> np.void:
        self._check(slot)
        return cast(np.void, self._crowd.bodies[slot])

    def _send(self, slot: int, wish: complex, facing: float) -> None:
        self._forget_errand(slot)
        send(self._crowd.bodies, int(slot), wish, float(facing))
        self._rouse()

    def _drop_stick(self, slot: int) -> None:
        if self._sticks.pop(slot, None):
            body = self._crowd.bodies[slot]
            body["steered"] = body["strafes"] = False
            self._choose_gait(slot)

    def _forget_errand(self, slot: int) -> None:
        self._drop_stick(slot)
        self._navigator.forget_path(slot)
        self._navigator.cornered.clear()
        self._traffic.forget(slot)

    def _review(self) -> None:
        if self._traffic.review(self._tick):
            self._rouse()

    def _rouse(self) -> None:
        if self._climbers:
            self._climbers.are_moving = True

    def _take_news(self) -> list[int]:
        """Find new routes for the bodies that ask, and return the slots of those that arrived."""
        arrived = []
        for slot in self._crowd.bodies["news"].nonzero()[0].tolist():
            body = self._crowd.bodies[slot]
            news, body["news"] = body["news"], state.NO_NEWS
            if news == state.ARRIVED and self._traffic.arrive(slot):
                arrived.append(slot)
                self._drop_stick(slot)
                self._resting_places[slot] = state.as_point(self._crowd.steerings["place"][slot])
            elif news == state.STUCK:
                self._traffic.get_unstuck(slot, self._tick)
            elif news == state.OUTDATED:
                self._traffic.reroute(slot, self._tick)
            elif news == state.CHECKPOINT:
                self._traffic.look_ahead(slot, self._tick)
        self._review()
        return arrived
