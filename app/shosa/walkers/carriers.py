"""All that carries the bodies on one ground: the walkers, the clips, and the handovers between."""

import contextlib
import copy
from collections.abc import Iterator

import numpy as np

from shosa.motion.ground import Ground
from shosa.motion.jit import Array, records
from shosa.walkers.choice import Choice, prepare
from shosa.walkers.handover import INSTANT, Handover
from shosa.walkers.protocol import CARRIAGE, Carrier, Walker

COASTING = 0.22  # s of its velocity by which a body is taken over ahead of where it is


class Carriers:
    def __init__(self, ground: Ground) -> None:
        self.carried = records(0, CARRIAGE)  # as the walkers and clips write them
        self.others: dict[int, Carrier] = {}  # by row: the clip or posture that has it, if any
        self.ground = ground
        self.walkers: dict[Choice, Walker] = {}
        self.warnings: dict[Choice, str] = {}  # what each one's clips lack, if anything
        self._handovers: dict[int, Handover] = {}

    def walker(self, choice: Choice, time: float) -> Walker:
        if choice not in self.walkers:
            way = prepare(choice)
            self.warnings[choice] = str(way.facts.get("warning", ""))
            self.walkers[choice] = way.walker(self.ground)
            self.walkers[choice].advance(time, self.carried)
        return self.walkers[choice]

    def advance(self, time: float) -> tuple[Array, list[tuple[int, float]]]:
        """Everyone's carriage at `time`, and the arrivals on the way."""
        carriers: list[Carrier] = [*self.walkers.values(), *self.others.values()]
        arrivals = [each for carrier in carriers for each in carrier.advance(time, self.carried)]
        if not self._handovers:
            return self.carried, arrivals
        self._handovers = {row: each for row, each in self._handovers.items() if time < each.ends}
        carriages = self.carried.copy()
        for row, handover in self._handovers.items():
            handover.apply(carriages[row], time)
        return carriages, arrivals

    def forget(self, row: int) -> None:
        self._handovers.pop(row, None)
        self.carried = self.carried.copy()  # the last frame's may be these, and are still read
        self.carried[row] = np.zeros((), CARRIAGE)

    @contextlib.contextmanager
    def handing_over(
        self, row: int, walker: Walker, time: float, successor: Walker | None = None
    ) -> Iterator[tuple[float, float, float]]:
        """Splice over a change in what carries a body. Gives the x, z and facing to go on from."""
        old = self._look_ahead(row, walker, time)
        spin = (old[1].heading - old[0].heading) * (row in self.others)  # a walker steers its own
        self.forget(row)
        x, _, z = old[0].hips + (old[1].hips - old[0].hips) * (COASTING / INSTANT)
        yield float(x), float(z), float(old[0].heading + spin * (COASTING / INSTANT))
        self._handovers[row] = Handover(old, self._look_ahead(row, successor or walker, time), time)

    def _look_ahead(self, row: int, walker: Walker, time: float) -> Array:
        """A copy of its carrier is run on, since past frames would depend on the step size."""
        carrier = copy.deepcopy(self.others.get(row, walker), {id(self.ground): self.ground})
        carriages, seen = self.carried.copy(), records(3, CARRIAGE)
        for index in range(3):
            carrier.advance(time + index * INSTANT, carriages)
            seen[index] = carriages[row]
            if row in self._handovers:
                self._handovers[row].apply(seen[index], time + index * INSTANT)
        return seen

    def __deepcopy__(self, memo: dict[int, object]) -> "Carriers":
        memo[id(self.ground)] = self.ground
        twin = copy.copy(self)
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin
