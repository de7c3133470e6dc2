"""Trials beside a frame loop."""

import threading
from collections.abc import Sequence

from shosa.locomotion.spec import Motions, choose
from shosa.measures.goals import FRAMES, plan_goals
from shosa.measures.rcc import TAUS
from shosa.measures.scores import Curve
from shosa.measures.trials import USUAL_GAIT, Trials
from shosa.motion.gait import Gait
from shosa.motion.skeleton import REFERENCE, Skeleton


class BackgroundTrials:
    """Measures `responsiveness_curve` on a thread, publishing better estimates as it goes.

    `curve` is empty until the first estimate, and keeps the last one through a restart.
    """

    def __init__(self) -> None:
        self.curve: Curve = ()
        self.done = 0.0  # the share of the trials that has been run
        self.error: Exception | None = None  # what ended the trials early, if anything
        self._wanted: Trials | None = None
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()

    @property
    def running(self) -> bool:
        return self._wanted is not None

    def start(
        self,
        walker: str = "steps",
        *,
        motions: Motions = None,
        skeleton: Skeleton = REFERENCE,
        gait: Gait = USUAL_GAIT,
        taus: Sequence[float] = TAUS,
        facing: str = "stride",
        frames: int = FRAMES,
        seed: int = 0,
    ) -> None:
        """Drop any trials under way and begin these. It returns at once, so call it freely."""
        plans = plan_goals(taus, frames, seed)
        experiment = Trials(choose(walker, motions), plans, facing, skeleton, gait)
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

    def _publish(self, experiment: Trials) -> None:
        for done, scores in experiment.run(estimating=True):
            with self._lock:
                if self._wanted is not experiment:
                    return
                self.done, self.curve = done, tuple(each.point for each in scores) or self.curve
