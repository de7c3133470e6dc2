"""Carries one body through the posture graph. Its pose is a closed form of time."""

import cmath
import copy
import math
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial

from shosa.anim import masks
from shosa.anim.base_pose import PoseSource
from shosa.motion import quat
from shosa.motion.jit import Array, Record
from shosa.motion.skeleton import HIPS, TOES, UPPER_LEG, Skeleton
from shosa.motion.smooth import ease
from shosa.verbs.posture_graph import STAND, Move, posture_graph
from shosa.verbs.posture_shapes import Legs, Shape, toe_bend

TURNING_BACK = 0.55  # of a move's time, that the shortest part of it takes
SPLAY_ENDS = math.radians(70)  # of a foot's pitch, by which it has pivoted to point straight ahead


class _Stretch(NamedTuple):
    move: Move
    shapes: tuple[Shape, Shape]  # at its two ends, where they fall on the floor
    share: Polynomial  # of the move, by the seconds since `start`
    start: float
    end: float


class PostureMotion(PoseSource):
    """It begins standing on the feet that `base pose` has, which it keeps as far apart.

    The ground about it is level, at the height `floor`.
    """

    def __init__(
        self, skeleton: Skeleton, slot: int, base_pose: Record, time: float, floor: float = 0.0
    ) -> None:
        self.goal, self.ends = STAND, time
        self._slot, self._heading = slot, float(base_pose.heading)
        self._legs, self._hip = Legs(skeleton), skeleton.offsets[UPPER_LEG[0]] * (0, 1, 1)
        graph = posture_graph()
        self._shapes = {name: self._legs.shape(each) for name, each in graph.posture.items()}
        self._toes = skeleton.offsets[list(TOES)]
        balls = [
            a + quat.rotate(f, t)
            for a, f, t in zip(base_pose.ankles, base_pose.feet, self._toes, strict=True)
        ]
        self._origin, self._half_width = np.mean(balls, axis=0) * (1, 0, 1), math.dist(*balls) / 2
        self._origin[1] = floor
        yaws = [2 * math.atan2(foot[1], foot[3]) - self._heading for foot in base_pose.feet]
        self._splays = [math.remainder(yaw, math.tau) for yaw in yaws]
        self._resting = self._shapes[STAND]
        self._stretches: list[_Stretch] = []
        self._settled: Record = None  # the base pose at rest, once it has been worked out

    def head_for(self, goal: str, time: float) -> None:
        """In the middle of a move it goes on or turns back, whichever gets there sooner."""
        graph, plan, now = posture_graph(), [], self._stretch_at(time)
        here, shape = self.goal, self._resting
        if now:
            state = [now.share.deriv(order)(time - now.start) for order in range(3)]
            ways = [
                abs(end - state[0]) * now.move.seconds + graph.route(name, goal)[0]
                for end, name in enumerate(now.move.between)
            ]
            end = int(np.argmin(ways))
            seconds = now.move.seconds * max(math.sqrt(abs(end - state[0])), TURNING_BACK)
            plan.append(
                now._replace(share=_quintic(state, end, seconds), start=time, end=time + seconds)
            )
            here, shape, time = now.move.between[end], now.shapes[end], time + seconds
        for move, forward in graph.route(here, goal)[1]:
            after = self._shapes[move.between[forward]]
            after = after.moved(
                (self._legs.contact(move, shape) - self._legs.contact(move, after)).real
            )
            share = _quintic([float(not forward), 0.0, 0.0], forward, move.seconds)
            shapes = (shape, after) if forward else (after, shape)
            plan.append(_Stretch(move, shapes, share, time, time + move.seconds))
            shape, time = after, time + move.seconds
        self._stretches, self._resting, self.goal, self.ends = plan, shape, goal, time
        self._settled = None

    def advance(self, time: float, base_poses: Array) -> list[tuple[int, float]]:
        if now := self._stretch_at(time):
            share = float(now.share(time - now.start))
            self._write(self._legs.between(now.move, *now.shapes, share), base_poses[self._slot])
        elif self._settled is None:
            self._write(self._resting, base_poses[self._slot])
            self._settled = base_poses[self._slot].copy()
        else:
            base_poses[self._slot] = self._settled
        return []

    def _write(self, shape: Shape, base_pose: Record) -> None:
        turn, bend = quat.exp((0.0, self._heading, 0.0)), float(shape.angles[HIPS, 0])
        hips = shape.hip - complex(self._hip[2], self._hip[1]) * cmath.rect(1, -bend)
        base_pose.hips = self._origin + quat.rotate(turn, (0.0, hips.imag, hips.real))
        base_pose.heading, base_pose.angles = self._heading, shape.angles
        for side, (ball, (thigh, _, pitch)) in enumerate(
            zip(shape.balls, shape.pitches, strict=True)
        ):
            yaw = self._heading + self._splays[side] * ease(pitch, SPLAY_ENDS, 0.0)
            foot = quat.mul(quat.exp((0.0, yaw, 0.0)), quat.exp((pitch, 0.0, 0.0)))
            place = (1 - 2 * side) * self._half_width, ball.imag, ball.real
            base_pose.ankles[side] = self._origin + quat.rotate(turn, place)
            base_pose.ankles[side] -= quat.rotate(foot, self._toes[side])
            base_pose.feet[side], base_pose.toes[side] = foot, toe_bend(pitch)
            base_pose.angles[UPPER_LEG[side], 0] = thigh - bend
        base_pose.planted = base_pose.overrides[masks.LEGS] = base_pose.locks[masks.ROOT] = 1

    def _stretch_at(self, time: float) -> _Stretch | None:
        return next((each for each in self._stretches if time < each.end), None)

    def __deepcopy__(self, memo: dict[int, object]) -> "PostureMotion":
        return copy.copy(self)  # what it holds is replaced, and never changed


def _quintic(state: list[float], end: float, seconds: float) -> Polynomial:
    """From this value, velocity and acceleration to rest at `end`."""
    x, v, a = state[0] - end, state[1] * seconds, state[2] * seconds**2 / 2
    powers = [state[0], v, a, -10 * x - 6 * v - 3 * a, 15 * x + 8 * v + 3 * a, -6 * x - 3 * v - a]
    return Polynomial(np.array(powers) / seconds ** np.arange(6))
