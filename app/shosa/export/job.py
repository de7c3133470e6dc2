"""An export in a process of its own, so that a window stays live and keeps its OpenGL context."""

import contextlib
import time
from multiprocessing.connection import Connection
from typing import NamedTuple

from shosa import signals
from shosa.errors import ShosaError
from shosa.export.request import Request
from shosa.workers import CONTEXT, Worker

REPORT_EVERY = 0.05  # s
PATIENCE = 2.0  # s for a cancelled worker to clear up and end, before each firmer request


class Progress(NamedTuple):
    task: str
    share: float


class Outcome(NamedTuple):
    """With neither a file nor a problem, it was cancelled."""

    written: bool = False
    notices: tuple[str, ...] = ()
    problem: str = ""


class Job:
    """Starts at once. Call `poll` until it gives an outcome."""

    def __init__(self, request: Request) -> None:
        self.request, self.progress = request, Progress("Starting", 0.0)
        self._outcome: Outcome | None = None
        self._cancelled_at: float | None = None
        self._pipe, theirs = CONTEXT.Pipe()
        self._process = Worker(target=_work, args=(request, theirs), daemon=True)
        self._process.start()
        theirs.close()

    @property
    def cancelling(self) -> bool:
        return self._cancelled_at is not None

    def poll(self) -> Outcome | None:
        """Never blocks. Gives None until the worker has ended."""
        code = self._process.exitcode
        with contextlib.suppress(EOFError, OSError):
            while self._pipe.poll():
                message = self._pipe.recv()
                if isinstance(message, Progress):
                    self.progress = message
                else:
                    self._outcome = message
        if code is None:
            if self._cancelled_at is not None:
                self._insist(time.monotonic() - self._cancelled_at)
            return None
        self._pipe.close()
        problem = "" if self.cancelling else f"the export ended unexpectedly, with code {code}"
        return self._outcome or Outcome(problem=problem)

    def cancel(self) -> None:
        if not self.cancelling:
            self._cancelled_at = time.monotonic()
            with contextlib.suppress(OSError):
                self._pipe.send("cancel")

    def close(self) -> None:
        """Cancel, and wait for the worker to end."""
        self.cancel()
        while self.poll() is None:
            self._process.join(REPORT_EVERY)

    def _insist(self, waited: float) -> None:
        """A worker that is compiling does not read its pipe, but has not begun a file either."""
        if waited > 5 * PATIENCE:
            self._process.kill()
        elif waited > PATIENCE:
            self._process.terminate()


def _work(request: Request, pipe: Connection) -> None:
    from shosa.export.outputs import export  # which the window's own process need not import

    latest, sent_at = "", 0.0

    def report(task: str, share: float) -> None:
        nonlocal latest, sent_at
        if pipe.poll():  # a message, or the end of the window's process
            raise KeyboardInterrupt
        if task != latest or time.monotonic() - sent_at > REPORT_EVERY:
            latest, sent_at = task, time.monotonic()
            pipe.send(Progress(task, share))

    try:
        with signals.listening():
            outcome = Outcome(written=True, notices=tuple(export(request, report)))
    except ShosaError as error:
        outcome = Outcome(problem=str(error))
    except (KeyboardInterrupt, ConnectionError):
        outcome = Outcome()
    with contextlib.suppress(OSError):
        pipe.send(outcome)
