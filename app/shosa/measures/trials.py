"""Measures a walker's whole curve, by sending a batch of bodies after random goals."""

import threading
from collections.abc import Iterator, Sequence

import numpy as np

from shosa.errors import BadValueError, unknown
from shosa.measures import rcc
from shosa.measures.arguments import finite_array, positive
from shosa.measures.drawn_legs import draw_marks
from shosa.measures.footwork import MARKED_BONES
from shosa.measures.rcc import RATE, TAUS, Responsiveness
from shosa.motion.gait import Gait
from shosa.motion.ground import Ground
from shosa.motion.jit import Array
from shosa.motion.skeleton import BONE_COUNT, REFERENCE, Skeleton
from shosa.walkers.choice import choose, prepare
from shosa.walkers.kinds import WALKERS
from shosa.walkers.protocol import CARRIAGE

FRAMES = 100_000  # for each τ
MOST_FRAMES = 10_000_000  # for all of them together: about 1 GB of marks
BODIES = 15  # for each τ, sharing its frames
FIELD = 10.0  # m: the side of the square that a body's goals lie in
FIELD_SPACING = 50.0  # m, so that no body ever sees another
CHUNK = 11  # frames between chances to stop
FIRST_ESTIMATE = 4 * RATE  # frames; each later one has twice as many
USUAL_GAIT = Gait()

Curve = tuple[Responsiveness, ...]


class _Experiment:
    """All τ run side by side in one walker, so a frame is one kernel call whatever the batch."""

    def __init__(
        self,
        walker: str,
        skeleton: Skeleton,
        gait: Gait,
        taus: Sequence[float],
        facing: str,
        frames: int,
        seed: int,
    ) -> None:
        if not isinstance(walker, str) or walker not in WALKERS:
            raise BadValueError(unknown("walker", walker, WALKERS))
        if not isinstance(seed, int | np.integer) or seed < 0:
            raise BadValueError(f"seed must be a whole number from 0 up, not {seed!r:.60}")
        self._taus: list[float] = finite_array("taus", taus, None).tolist()
        if not self._taus or min(self._taus) < 1 / RATE:
            raise BadValueError(f"taus must be one or more times of at least 1/{RATE} s")
        seconds = positive("frames", frames) / BODIES / RATE
        self._counts = [max(1, round(seconds / tau)) for tau in self._taus]  # of goals, per body
        if max(seconds, *self._taus) * RATE * BODIES * len(self._taus) > MOST_FRAMES:
            raise BadValueError(f"these taus and frames come to more than {MOST_FRAMES} frames")
        self._gait = Gait(*finite_array("gait", gait, len(USUAL_GAIT)).tolist())
        self._window = rcc.facing_window(facing, 120 / positive("cadence", self._gait.cadence))
        self._walker, self._skeleton, self._facing = walker, skeleton, facing
        self._seed = int(seed)

    def _goals(self, group: int) -> tuple[Array, Array]:
        """For one τ: the goals (bodies, count, 2), and which is in force after each frame."""
        tau, count = self._taus[group], self._counts[group]
        rng = np.random.default_rng([self._seed, round(1000 * tau)])
        goals = rng.uniform(-FIELD / 2, FIELD / 2, (count, BODIES, 2)).swapaxes(0, 1)
        homes = [(FIELD_SPACING * body, FIELD_SPACING * group) for body in range(BODIES)]
        changes = np.round(np.arange(count + 1) * tau * RATE).astype(int)
        return goals + np.array(homes)[:, None], np.repeat(np.arange(count), np.diff(changes))

    def _score(self, group: int, marks: Array, goals: Array, in_force: Array) -> Responsiveness:
        in_force = in_force[: marks.shape[1] - 1]
        tallies = []
        for track, own in zip(marks[group * BODIES :], goals, strict=False):
            run = track[: len(in_force) + 1]
            tallies.append(rcc.tally(run, rcc.facings(run, self._window), own[in_force]))
        return rcc.summarise(np.concatenate(tallies), self._taus[group], self._facing, self._seed)

    def run(self, estimating: bool) -> Iterator[tuple[float, Curve]]:
        """Yield the share that is done, and the latest curve. The last is the whole result."""
        plans = [self._goals(group) for group in range(len(self._taus))]
        count, end = BODIES * len(plans), max(len(in_force) for _, in_force in plans) + 1
        walker = prepare(choose(self._walker)).walker(Ground())
        for slot in range(count):
            home = FIELD_SPACING * (slot % BODIES), FIELD_SPACING * (slot // BODIES)
            walker.add(slot, self._skeleton, home, 0.0, self._gait)
        carriages = np.zeros((CHUNK, count), CARRIAGE)
        room = [np.zeros((BONE_COUNT, width)) for width in (4, 3, 4)]
        marks = np.zeros((count, end, len(MARKED_BONES), 2))
        drawn = np.zeros((count, CHUNK, len(MARKED_BONES), 2))
        curve: Curve = ()
        estimate_at = FIRST_ESTIMATE if estimating else end

        for first in range(0, end, CHUNK):
            done = min(first + CHUNK, end)
            for frame in range(first, done):
                walker.advance(frame / RATE, carriages[frame - first])
                for group, (goals, in_force) in enumerate(plans):
                    if frame < len(in_force) and (
                        not frame or in_force[frame] > in_force[frame - 1]
                    ):
                        for body, (x, z) in enumerate(goals[:, in_force[frame]].tolist()):
                            walker.go_to(group * BODIES + body, x, z)
            draw_marks(self._skeleton.offsets, carriages, room[0], room[1], room[2], drawn)
            marks[:, first:done] = drawn[:, : done - first]
            if done >= min(estimate_at, end):
                curve = tuple(self._score(g, marks[:, :done], *p) for g, p in enumerate(plans))
                estimate_at *= 2
            yield done / end, curve


def responsiveness_curve(
    walker: str = "steps",
    *,
    skeleton: Skeleton = REFERENCE,
    gait: Gait = USUAL_GAIT,
    taus: Sequence[float] = TAUS,
    facing: str = "stride",
    frames: int = FRAMES,
    seed: int = 0,
) -> Curve:
    """Measure a walker at each τ, over about `frames` frames. One seed gives all the same goals."""
    *_, (_, curve) = _Experiment(walker, skeleton, gait, taus, facing, frames, seed).run(False)
    return curve


class BackgroundTrials:
    """Measures `responsiveness_curve` on a thread, publishing better estimates as it goes.

    `curve` is empty until the first estimate, and keeps the last one through a restart.
    """

    def __init__(self) -> None:
        self.curve: Curve = ()
        self.done = 0.0  # the share of the trials that has been run
        self.error: Exception | None = None  # what ended the trials early, if anything
        self._wanted: _Experiment | None = None
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()

    @property
    def running(self) -> bool:
        return self._wanted is not None

    def start(
        self,
        walker: str = "steps",
        *,
        skeleton: Skeleton = REFERENCE,
        gait: Gait = USUAL_GAIT,
        taus: Sequence[float] = TAUS,
        facing: str = "stride",
        frames: int = FRAMES,
        seed: int = 0,
    ) -> None:
        """Drop any trials under way and begin these. It returns at once, so call it freely."""
        experiment = _Experiment(walker, skeleton, gait, taus, facing, frames, seed)
        with self._lock:
            self._wanted, self.done, self.error = experiment, 0.0, None
            if self._thread is None:
                self._thread = threading.Thread(target=self._work, name="trials", daemon=True)
                self._thread.start()

    def cancel(self) -> None:
        """Stop, leaving `curve` as it is."""
        with self._lock:
            self._wanted = None

    def wait(self, timeout: float | None = None) -> Curve:
        """Block until the thread has ended, or for `timeout` seconds, and return `curve`."""
        if thread := self._thread:
            thread.join(timeout)
        return self.curve

    def _work(self) -> None:
        experiment, error = None, None
        while True:
            with self._lock:
                if self._wanted is experiment:
                    self._wanted, self.error = None, error
                if self._wanted is None:
                    self._thread = None
                    return
                experiment, error = self._wanted, None
            try:
                self._publish(experiment)
            except Exception as failure:  # a thread has no caller to raise it to
                error = failure

    def _publish(self, experiment: _Experiment) -> None:
        for done, curve in experiment.run(True):
            with self._lock:
                if self._wanted is not experiment:
                    return
                self.done, self.curve = done, curve or self.curve
