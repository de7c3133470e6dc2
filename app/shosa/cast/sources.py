"""The pose source of each body, the transitions between sources, and the base poses they give."""

import contextlib
import copy
from collections import Counter
from collections.abc import Iterator

import numpy as np

from shosa.anim import footing, transition
from shosa.anim.base_pose import BASE_POSE, PoseSource
from shosa.anim.clip_player import ClipPlayer
from shosa.anim.transition import INSTANT, TRANSITION, as_channels
from shosa.locomotion.protocol import Walker
from shosa.locomotion.spec import WalkerSpec, prepare
from shosa.motion.ground import Ground
from shosa.motion.jit import Array, Record, records
from shosa.motion.skeleton import Skeleton
from shosa.verbs.layer import grown
from shosa.verbs.posture_player import PosturePlayer

COASTING = 0.22  # s of its velocity by which a body is taken over ahead of where it is


class PoseSources:
    def __init__(self, ground: Ground) -> None:
        self.ground, self.time = ground, 0.0
        self.clip_player = ClipPlayer(ground)
        self.walkers: dict[WalkerSpec, Walker] = {}
        self.warnings: dict[WalkerSpec, str] = {}  # what each one's clips lack, if anything
        self.postures = PosturePlayer()
        self.by_row: dict[int, PoseSource] = {}
        self.poses = records(0, BASE_POSE)  # a stale row is brought up to date by `pose`
        self._stale: set[int] = set()
        self._between_frames = False
        self._bodies: Counter[PoseSource] = Counter()  # how many each source carries
        self._moving: list[PoseSource] = []  # those, and all the walkers
        self._footings = records(0, footing.FOOTING)
        self._transitions = records(0, TRANSITION)
        self._transitions_end = 0.0  # none runs after this time
        self._spliced = False  # whether `poses` has had a transition or an overlay since cleared
        self._scratch, self._turns = records(0, BASE_POSE), np.zeros(6)

    def make_room(self, count: int) -> None:
        rows = self.poses, self._footings, self._transitions, self._scratch
        self.poses, self._footings, self._transitions, self._scratch = (
            grown(each, count) for each in rows
        )

    def walker(self, spec: WalkerSpec) -> Walker:
        if spec not in self.walkers:
            baked = prepare(spec)
            self.warnings[spec] = str(baked.facts.get("warning", ""))
            self.walkers[spec] = baked.walker(self.ground)
            self.walkers[spec].advance(self.time, self.poses)
            self._list_moving()
        return self.walkers[spec]

    def attach(self, row: int, source: PoseSource) -> None:
        """Note that `source`, which has been told of this body, now carries it."""
        self.by_row[row] = source
        self._bodies[source] += 1
        self._list_moving()

    def detach(self, row: int) -> None:
        """Take a body from its source."""
        source = self.by_row.pop(row)
        source.remove(row)
        self._footings["in_use"][row] = False
        self._bodies[source] -= 1
        if not self._bodies[source]:
            del self._bodies[source]
            self._list_moving()

    def _list_moving(self) -> None:
        self._moving = list(dict.fromkeys((*self.walkers.values(), *self._bodies)))

    def cut(self, row: int) -> None:
        """Have a body take its source's pose at once, with no transition."""
        self._transitions["seconds"][row] = 0.0
        self._stale.add(row)
        as_channels(self.poses)[row] = 0.0
        self.clip_player.remove_overlays(row)

    def tick(self, time: float) -> list[tuple[int, float]]:
        """Run the walkers' ticks up to a `time` between frames. Return the arrivals on the way."""
        self.time, self._between_frames = time, True
        self._stale = set(self.by_row)
        due = (walker for walker in self.walkers.values() if walker.has_tick_by(time))
        return [each for walker in due for each in walker.advance(time, self.poses)]

    def advance(self, time: float) -> list[tuple[int, float]]:
        """Write everyone's base pose at `time`, and return the arrivals on the way."""
        self.time, self._between_frames = time, False
        self._stale.clear()
        if self._spliced:  # a source writes only the fields that it uses
            as_channels(self.poses).fill(0.0)
        arrivals = []
        for source in self._moving:
            arrivals += source.advance(time, self.poses)
        footing.apply(self._footings, time, self.poses)
        self._spliced = time < self._transitions_end
        if self._spliced:
            self._splice(slice(None), time, self.poses)
        self._spliced |= self.clip_player.lay_over(time, self.poses)
        return arrivals

    def all_poses(self) -> Array:
        """Everyone's base pose now."""
        if self._between_frames:
            self.advance(self.time)
        for row in sorted(self._stale):
            self.pose(row)
        return self.poses

    def pose(self, row: int) -> Record:
        """One body's base pose now. No other body's is worked out for this."""
        if row in self._stale and row in self.by_row:
            self._stale.remove(row)
            own = slice(row, row + 1)
            self.poses[own] = self._peek(row, self.time)
            self._splice(own, self.time, self.poses[own])
            self._spliced |= self.clip_player.lay_over(self.time, self.poses, row)
        return self.poses[row]

    def source_pose(self, row: int) -> Record:
        """A copy of the base pose that a body's source gives now, with no transition over it."""
        return self._peek(row, self.time).copy()[0]

    def square_pose(self, row: int) -> Record:
        """Likewise, but before any foot was put down afresh."""
        return self._peek_source(row, self.time).copy()[0]

    def settle(self, row: int, skeleton: Skeleton) -> Record:
        """The footing of a body that stands, brought up to date."""
        footing.settle(self._footings[row], skeleton, self.square_pose(row), self.time)
        self._stale.add(row)
        return self._footings[row]

    @contextlib.contextmanager
    def changing_source(self, row: int) -> Iterator[tuple[float, float, float]]:
        """Splice over a change of a body's source. Gives the x, z and facing to go on from."""
        self.pose(row)  # until time moves on, it is read as it was before the change
        old, ahead = self._look_ahead(row), COASTING / INSTANT
        x, _, z = (old[0].hips + (old[1].hips - old[0].hips) * ahead).tolist()
        steers = self.by_row[row] in self.walkers.values()
        yield x, z, float(old[0].heading + (old[1].heading - old[0].heading) * ahead * (not steers))
        own = self._transitions[row]
        own.seconds = 0.0
        transition.begin(own, old, self._look_ahead(row), self.time)
        self._transitions_end = max(self._transitions_end, self.time + own.seconds)
        self._spliced = True

    def _look_ahead(self, row: int) -> Array:
        """Three base poses from now on. Past frames would depend on the step size."""
        seen = records(3, BASE_POSE)
        for index in range(3):
            time, pose = self.time + index * INSTANT, seen[index : index + 1]
            pose[:] = self._peek(row, time)
            self._splice(slice(row, row + 1), time, pose)
        return seen

    def _peek(self, row: int, time: float) -> Array:
        own = self._peek_source(row, time)
        footing.apply(self._footings[row : row + 1], time, own)
        return own

    def _peek_source(self, row: int, time: float) -> Array:
        own = self._scratch[row : row + 1]
        as_channels(own).fill(0.0)
        self.by_row[row].peek(row, time, self._scratch)
        return own

    def _splice(self, rows: slice, time: float, poses: Array) -> None:
        if time < self._transitions_end:
            transition.apply(self._transitions[rows], time, self._turns, as_channels(poses))

    def __deepcopy__(self, memo: dict[int, object]) -> "PoseSources":
        memo[id(self.ground)] = self.ground
        twin = copy.copy(self)
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin
