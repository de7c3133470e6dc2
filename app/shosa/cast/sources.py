"""The sources of the base poses on one ground: walkers and clips, and the transitions between."""

import contextlib
import copy
from collections.abc import Iterator

import numpy as np

from shosa.anim.base_pose import BASE_POSE, PoseSource
from shosa.anim.transition import INSTANT, Transition
from shosa.locomotion.protocol import Walker
from shosa.locomotion.spec import WalkerSpec, prepare
from shosa.motion.ground import Ground
from shosa.motion.jit import Array, records

COASTING = 0.22  # s of its velocity by which a body is taken over ahead of where it is


class PoseSources:
    def __init__(self, ground: Ground) -> None:
        self.carried = records(0, BASE_POSE)  # as the walkers and clips write them
        self.others: dict[int, PoseSource] = {}  # by row: the clip or posture that has it, if any
        self.ground = ground
        self.walkers: dict[WalkerSpec, Walker] = {}
        self.warnings: dict[WalkerSpec, str] = {}  # what each one's clips lack, if anything
        self._transitions: dict[int, Transition] = {}

    def walker(self, choice: WalkerSpec, time: float) -> Walker:
        if choice not in self.walkers:
            way = prepare(choice)
            self.warnings[choice] = str(way.facts.get("warning", ""))
            self.walkers[choice] = way.walker(self.ground)
            self.walkers[choice].advance(time, self.carried)
        return self.walkers[choice]

    def tick(self, time: float) -> list[tuple[int, float]]:
        """Run the walkers' ticks up to `time`, and return the arrivals on the way."""
        due = (walker for walker in self.walkers.values() if walker.has_tick_by(time))
        return [each for walker in due for each in walker.advance(time, self.carried)]

    def advance(self, time: float) -> tuple[Array, list[tuple[int, float]]]:
        """Everyone's base pose at `time`, and the arrivals on the way."""
        sources: list[PoseSource] = [*self.walkers.values(), *self.others.values()]
        arrivals = [each for source in sources for each in source.advance(time, self.carried)]
        if not self._transitions:
            return self.carried, arrivals
        self._transitions = {
            row: each for row, each in self._transitions.items() if time < each.ends
        }
        base_poses = self.carried.copy()
        for row, transition in self._transitions.items():
            transition.apply(base_poses[row], time)
        return base_poses, arrivals

    def forget(self, row: int) -> None:
        self._transitions.pop(row, None)
        self.carried = self.carried.copy()  # the last frame's may be these, and are still read
        self.carried[row] = np.zeros((), BASE_POSE)

    @contextlib.contextmanager
    def changing_source(
        self, row: int, walker: Walker, time: float, successor: Walker | None = None
    ) -> Iterator[tuple[float, float, float]]:
        """Splice over a change in what carries a body. Gives the x, z and facing to go on from."""
        old = self._look_ahead(row, walker, time)
        spin = (old[1].heading - old[0].heading) * (row in self.others)  # a walker steers its own
        self.forget(row)
        x, _, z = old[0].hips + (old[1].hips - old[0].hips) * (COASTING / INSTANT)
        yield float(x), float(z), float(old[0].heading + spin * (COASTING / INSTANT))
        new = self._look_ahead(row, successor or walker, time)
        self.carried[row], self._transitions[row] = new[0], Transition(old, new, time)

    def _look_ahead(self, row: int, walker: Walker, time: float) -> Array:
        """A copy of its carrier is run on, since past frames would depend on the step size."""
        source = copy.deepcopy(self.others.get(row, walker), {id(self.ground): self.ground})
        base_poses, seen = self.carried.copy(), records(3, BASE_POSE)
        for index in range(3):
            source.advance(time + index * INSTANT, base_poses)
            seen[index] = base_poses[row]
            if row in self._transitions:
                self._transitions[row].apply(seen[index], time + index * INSTANT)
        return seen

    def __deepcopy__(self, memo: dict[int, object]) -> "PoseSources":
        memo[id(self.ground)] = self.ground
        twin = copy.copy(self)
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin
