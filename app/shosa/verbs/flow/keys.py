"""The kinematic simulation: a spline through keys, behind the attack and decay map."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from shosa.motion.jit import Array
from shosa.verbs.flow import adm
from shosa.verbs.flow.adm import Path
from shosa.verbs.flow.mixing import State

SOONEST = 0.3  # s; keys that take over make for the first stop that is this far off
OVERTIME = 0.9  # s that they take if there is none


class Key(NamedTuple):
    time: float
    value: Array
    through: bool = False  # whether the motion goes through it, or stops there
    attack: float = 0.0  # of the way from the last stop to this one
    decay: float = 0.0


class Keys:
    """From stop to stop it is the curve of least jerk, so it is C2 whatever the map does."""

    def __init__(self, keys: Sequence[Key], attack: float = 0.0, decay: float = 0.0) -> None:
        from scipy.interpolate import make_interp_spline

        stops = [at for at, key in enumerate(keys) if at in (0, len(keys) - 1) or not key.through]
        self.stops, self._attack, self._decay = [keys[at] for at in stops], attack, decay
        still = [(order, np.zeros_like(keys[0].value)) for order in (1, 2)]
        self._curves = [
            make_interp_spline(*zip(*(k[:2] for k in keys[a : b + 1]), strict=True), 5, None, ends)
            for a, b in pairwise(stops)
            for ends in [(still, still)]
        ]

    def __call__(self, times: Array) -> Array:
        values = np.tile(self.stops[0].value, (len(times), 1))
        for (start, end), curve in zip(pairwise(self.stops), self._curves, strict=True):
            values[times >= end.time] = end.value
            if (inside := (times > start.time) & (times < end.time)).any():
                manner = self._attack + end.attack, self._decay + end.decay
                values[inside] = curve(adm.mapped(times[inside], start.time, end.time, *manner))
        return values

    def start(self, state: State, until: float) -> Path:
        if state.is_on(self):
            return self
        late = Key(state.time + OVERTIME, self.stops[-1].value)
        key = next((stop for stop in self.stops if stop.time >= state.time + SOONEST), late)
        joining = adm.take_over(state.time, key.time, state.place, state.velocity, key.value)
        return lambda times: np.where((times < key.time)[:, None], joining(times), self(times))
