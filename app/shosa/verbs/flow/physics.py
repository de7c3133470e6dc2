"""The dynamic simulation and the constraint, in coordinates that may be metres or radians."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from shosa.motion.jit import Array
from shosa.verbs.flow.adm import Path
from shosa.verbs.flow.mixing import State

GRAVITY = 9.81  # m/s²
LONGEST_STEP = 0.02  # s, so that no push is stepped over
STICKING = 0.02  # m/s or rad/s, below which friction dies away
FLOOR_RATE = 200.0  # 1/s at which the floor stops what lands on it
BRAKING_RATE = 14.0  # 1/s at which a constraint is met, unless it has to be quicker
QUICKEST_BRAKING = 120.0


class Push(NamedTuple):
    start: float
    end: float
    force: Array  # N and N·m


def integrate(
    accelerations: Callable[[float, Array, Array], Array],
    state: State,
    until: float,
    method: str,
    tolerance: float,
) -> Path:
    from scipy.integrate import solve_ivp

    count = len(state.place)

    def rates(time: float, both: Array) -> Array:
        return np.concatenate([both[count:], accelerations(time, both[:count], both[count:])])

    solved = solve_ivp(
        rates,
        (state.time, until),
        np.concatenate(state[1:]),
        method,
        dense_output=True,
        max_step=LONGEST_STEP,
        rtol=tolerance,
        atol=tolerance / 10,
    ).sol
    return lambda times: np.asarray(solved(times)[:count].T)


@dataclass(frozen=True)
class Masses:
    """Newton's law along each coordinate: m a = m g + pull (key - x) - damping v - friction."""

    mass: Array  # kg, or kg·m² about an axis
    gravity: Array | float = 0.0
    damping: Array | float = 0.0  # for each unit of speed
    friction: Array | float = 0.0  # the same at any speed
    pull: Array | float = 0.0  # for each unit of distance from the keys
    keys: Path | None = None
    pushes: tuple[Push, ...] = ()
    floor: Array | float = -np.inf

    def start(self, state: State, until: float) -> Path:
        return integrate(self._accelerations, state, until, "LSODA", 1e-7)

    def _accelerations(self, time: float, place: Array, velocity: Array) -> Array:
        force = -self.damping * velocity - self.friction * np.tanh(velocity / STICKING)
        force += sum(push.force for push in self.pushes if push.start <= time < push.end)
        if self.keys and np.any(self.pull):
            force += self.pull * (self.keys(np.array([time]))[0] - place)
        sunk = np.maximum(self.floor - place, 0.0)
        bearing = FLOOR_RATE * (FLOOR_RATE * sunk - 2 * velocity * np.minimum(sunk * 1e3, 1.0))
        return np.asarray(force / self.mass + self.gravity + np.maximum(bearing, 0.0))


@dataclass(frozen=True)
class Constraint:
    """Brings each coordinate to its goal, critically damped, and quickly enough not to pass it.

    One whose goal is NaN only brakes.
    """

    goals: Array

    def start(self, state: State, until: float) -> Path:
        goals = np.where(
            np.isnan(self.goals), state.place + state.velocity / BRAKING_RATE, self.goals
        )
        gap = state.place - goals
        rate = np.clip(-state.velocity * gap / (gap * gap + 1e-18), BRAKING_RATE, QUICKEST_BRAKING)

        def path(times: Array) -> Array:
            t = (times - state.time)[:, None]
            return np.asarray(goals + (gap + (state.velocity + rate * gap) * t) * np.exp(-rate * t))

        return path
