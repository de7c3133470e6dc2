"""The pose source of the bodies that are in a posture. It plans their moves through the graph."""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.polynomial import polynomial

from shosa.anim.base_pose import PoseSource
from shosa.motion import quat
from shosa.motion.character import Character
from shosa.motion.jit import Array, Record, records
from shosa.verbs import key_poses, posture_hands, posture_shapes
from shosa.verbs.layer import grown
from shosa.verbs.posture_graph import STAND, Move, posture_graph
from shosa.verbs.posture_moves import BODY, MOVE, STRETCH, contact, pose_bodies

TURNING_BACK = 0.55  # of a move's time, that the shortest part of it takes
LEAN = {"hips": 0.6, "trunk": 0.4, "head": -0.4}  # each group's share of a move's lean


class Goal(NamedTuple):
    posture: str
    ends: float  # when the body is in it


class PosturePlayer(PoseSource):
    def __init__(self) -> None:
        self.goals: dict[int, Goal] = {}  # by slot, as the next is
        self._gaps: dict[int, list[float]] = {}
        size = 0, len(posture_graph().posture)  # no plan has more stretches than there are postures
        self._bodies = records(0, BODY)
        self._shapes, self._stretches = (
            np.zeros(size, posture_shapes.SHAPE),
            np.zeros(size, STRETCH),
        )

    def add(
        self,
        slot: int,
        character: Character,
        standing: Record,
        floor: float,
        goal: str,
        time: float,
    ) -> "PosturePlayer":
        """Take a body from the feet that it is `standing` on, on level ground, to a posture."""
        if slot >= len(self._bodies):
            rows = self._bodies, self._shapes, self._stretches
            self._bodies, self._shapes, self._stretches = (grown(r, 2 * slot + 1) for r in rows)
        body = self._bodies[slot]
        body.legs, self._shapes[slot], self._gaps[slot] = _fitted(character)
        balls = standing.ankles + list(map(quat.rotate, standing.feet, body.legs.toes))
        leftward = np.array([math.cos(standing.heading), 0.0, -math.sin(standing.heading)])
        body.half_width = (balls[0] - balls[1]) @ leftward / 2
        body.origin = balls[0] - body.half_width * leftward  # a staggered right foot steps level
        body.origin[1], body.heading = floor, standing.heading
        yaws = [2 * math.atan2(foot[1], foot[3]) - standing.heading for foot in standing.feet]
        body.splays = [math.remainder(yaw, math.tau) for yaw in yaws]
        self._plan(slot, STAND, 0.0, goal, time)
        return self

    def remove(self, slot: int) -> None:
        self._bodies[slot].count = 0
        del self.goals[slot]

    def head_for(self, slot: int, goal: str, time: float) -> float:
        """Change a body's goal, and return when it will be there.

        In the middle of a move it goes on or turns back, whichever gets there sooner.
        """
        here, ends = self.goals[slot]
        if goal == here:
            return ends
        graph, body = posture_graph(), self._bodies[slot]
        stretches = self._stretches[slot, : body.count]
        now = next((each for each in stretches if time < each.end), stretches[-1])
        move, body.count = graph.move[now.move], 0
        if time < ends:
            derivatives = (polynomial.polyder(now.share, order) for order in range(3))
            state = [float(polynomial.polyval(time - now.start, each)) for each in derivatives]
            ways = [
                abs(end - state[0]) * move.seconds + _route(name, goal)[0]
                for end, name in enumerate(move.between)
            ]
            end = int(np.argmin(ways))
            seconds = move.seconds * max(math.sqrt(abs(end - state[0])), TURNING_BACK)
            share = _quintic(state, end, seconds)
            stretches[0] = now.move, time, time + seconds, share, now.shifts.copy()
            now, body.count, here, time = stretches[0], 1, move.between[end], time + seconds
        return self._plan(slot, here, now.shifts[move.between.index(here)], goal, time)

    def advance(self, time: float, base_poses: Array) -> list[tuple[int, float]]:
        pose_bodies(_moves(), time, self._bodies, self._shapes, self._stretches, base_poses)
        return []

    def peek(self, slot: int, time: float, base_poses: Array) -> None:
        rows = self._bodies, self._shapes, self._stretches, base_poses
        pose_bodies(_moves(), time, *(each[slot : slot + 1] for each in rows))

    def _plan(self, slot: int, here: str, shift: float, goal: str, time: float) -> float:
        """Add the stretches from a posture, whose shape lies `shift` metres forward, to `goal`."""
        graph, body = posture_graph(), self._bodies[slot]
        for move, forward in _route(here, goal)[1]:
            gap = self._gaps[slot][index := graph.move.index(move)]
            shifts = (shift, shift + gap) if forward else (shift - gap, shift)
            share = _quintic([float(not forward), 0.0, 0.0], forward, move.seconds)
            self._stretches[slot, body.count] = index, time, time + move.seconds, share, shifts
            body.count, shift, time = body.count + 1, shifts[forward], time + move.seconds
        self.goals[slot] = Goal(goal, time)
        return time


@functools.lru_cache(maxsize=16)
def _fitted(character: Character) -> tuple[Record, Array, list[float]]:
    """Its legs, its shape in each posture, and the shift that keeps each move's contact still."""
    postures = posture_graph().posture.values()
    legs, shapes = records(1, posture_shapes.LEGS)[0], records(len(postures), posture_shapes.SHAPE)
    posture_shapes.measure(legs, character.skeleton)
    for shape, posture in zip(shapes, postures, strict=True):
        posture_shapes.fit(shape, legs, posture)
        posture_hands.rest_hands(shape, character, posture)
    ends = ([contact(legs, move, shapes[at]) for at in move.postures] for move in _moves())
    return legs, shapes, [(first - second).real for first, second in ends]


@functools.cache
def _route(start: str, end: str) -> tuple[float, list[tuple[Move, bool]]]:
    return posture_graph().route(start, end)


@functools.cache
def _moves() -> Array:
    """The graph's moves, as the kernel reads them."""
    graph = posture_graph()
    names, moves = list(graph.posture), records(len(graph.move), MOVE)
    poses = [posture_hands.angles_of(each) for each in graph.posture.values()]
    for baked, move in zip(moves, graph.move, strict=True):
        baked.postures, baked.step = [*map(names.index, move.between)], move.step or 0.0
        baked.side, baked.on_knee = move.on.startswith("right"), move.on.endswith("knee")
        baked.angles = [poses[each] for each in baked.postures]
        for group, of_lean in LEAN.items():
            for bone, share in key_poses.SHARES[group].items():
                baked.leans[bone] += share * of_lean * math.radians(move.lean)
    return moves


def _quintic(state: list[float], end: float, seconds: float) -> Array:
    """The coefficients of the way from this value, velocity and acceleration to rest at `end`."""
    x, v, a = state[0] - end, state[1] * seconds, state[2] * seconds**2 / 2
    powers = [state[0], v, a, -10 * x - 6 * v - 3 * a, 15 * x + 8 * v + 3 * a, -6 * x - 3 * v - a]
    return np.asarray(np.array(powers) / seconds ** np.arange(6))
