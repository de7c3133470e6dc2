"""Ending well when asked to from outside."""

import contextlib
import signal
from collections.abc import Iterator


@contextlib.contextmanager
def stopping_on_terminate() -> Iterator[None]:
    """Make the first SIGTERM act as Ctrl-C does, so that a half-written file is cleared away."""

    def stop(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        raise KeyboardInterrupt

    before = signal.signal(signal.SIGTERM, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
