"""Slow work, such as reading clips, done beside the frame loop."""

import contextlib
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from typing import Any, TypeVar

Result = TypeVar("Result")

PATIENCE = 0.02  # s between the pictures of a frame that waits
TURN = 0.0002  # s that the work keeps the GIL from a frame, which asks for it hundreds of times


class BackgroundJobs:
    """One at a time, in order. The thread is a daemon, so that leaving never waits for it."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[str, Callable[[], Any], Callable[[Any], object]]] = deque()
        self._running: Future[Any] | None = None
        self.meanwhile: Callable[[str], None] | None = None  # shows what a frame waits for

    @property
    def doing(self) -> str:
        return self._waiting[0][0] if self._waiting else ""

    def has(self, about: str) -> bool:
        return any(each[0] == about for each in self._waiting)

    def add(self, about: str, work: Callable[[], Result], then: Callable[[Result], object]) -> None:
        """`work` must not touch the stage. `then` is given its result, within a frame."""
        self._waiting.append((about, work, then))

    def poll(self) -> None:
        """Raises what the work raised."""
        if self._running and self._running.done():
            finished, self._running = self._running, None
            self._waiting.popleft()[2](finished.result())
        elif self._waiting and not self._running:
            self._running = _start(self._waiting[0][1])

    def wait_for(self, about: str, work: Callable[[], Result]) -> Result:
        """Do it now, and meanwhile only say so. It may touch the stage, but not ImGui or OpenGL."""
        if not self.meanwhile:
            return work()
        future = _start(work)
        while not wait([future], PATIENCE).done:
            self.meanwhile(about)
        return future.result()


@contextlib.contextmanager
def short_turns() -> Iterator[None]:
    """Have other threads hand the GIL back to the frame loop quickly."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(TURN)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


def _start(work: Callable[[], Result]) -> Future[Result]:
    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    future: Future[Result] = Future()
    threading.Thread(target=run, daemon=True).start()
    return future
