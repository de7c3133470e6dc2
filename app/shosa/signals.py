"""Ending well when asked to: by Ctrl-C, by SIGTERM, or by the closing of the terminal.

Python raises KeyboardInterrupt wherever it happens to be, but an import turns that into another
error, and a finaliser or one of LLVM's callbacks prints it and goes on. So the request is kept, and
is raised again and again, only where that is safe, until the work has ended.
"""

import _thread
import contextlib
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from types import FrameType

INTERRUPTED = 130  # the exit status that shells give to Ctrl-C
AGAIN = 0.02  # s between tries
PATIENCE = 5.0  # s, after which no place is spared, and another Ctrl-C ends the program at once

_REQUESTS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]
_DELICATE = (
    "importlib._bootstrap",
    "_frozen_importlib",
    "llvmlite",
    "concurrent.futures.process",
    "multiprocessing.popen",
    "tempfile",
    "weakref",
)


class _Listener:
    def __init__(self) -> None:
        self.asked_at: float | None = None
        self.instead: Callable[[], object] | None = None

    def __call__(self, number: int, frame: FrameType | None) -> None:
        if self.asked_at is None:
            self.asked_at = time.monotonic()
            _thread.start_new_thread(self._repeat, ())  # `threading` takes locks that may be held
        overdue = time.monotonic() - self.asked_at > PATIENCE
        if overdue and number == signal.SIGINT:
            os._exit(INTERRUPTED)
        if self.instead:
            self.instead()
        elif (overdue or not _is_delicate(frame)) and not _is_unwinding():
            raise KeyboardInterrupt

    def _repeat(self) -> None:
        time.sleep(AGAIN)
        while not self.instead:
            _thread.interrupt_main(signal.SIGTERM)
            time.sleep(AGAIN)


_listener = _Listener()


def _is_delicate(frame: FrameType | None) -> bool:
    while frame:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(_DELICATE) or frame.f_code.co_name == "__del__":
            return True
        frame = frame.f_back
    return False


def _is_unwinding() -> bool:
    """Whether an interruption is being tidied up after, which a second must not cut short."""
    error = sys.exception()
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


@contextlib.contextmanager
def listening() -> Iterator[None]:
    """Wrap all the work of a process. Asked to end, it tidies up and exits with INTERRUPTED."""
    for number in _REQUESTS:
        if number == signal.SIGTERM or signal.getsignal(number) != signal.SIG_IGN:  # as by nohup
            signal.signal(number, _listener)
    try:
        yield
    except BaseException:
        if _listener.instead or _listener.asked_at is None:
            raise
        _listener.instead = lambda: None
        sys.exit(INTERRUPTED)
    finally:
        _listener.instead = lambda: None


def on_request(action: Callable[[], object]) -> None:
    """From now on, do this instead of interrupting: for a loop that leaves between its frames."""
    _listener.instead = action
    signal.signal(signal.SIGINT, _listener)  # or `kill -INT` would not end a shell's background job
    if _listener.asked_at is not None:
        action()
