"""Has other processes compile the kernels that the window lacks, since compiling holds the GIL."""

import contextlib
import gc
import importlib
import threading
from collections.abc import Callable, Iterator
from typing import Any

from shosa.motion import jit
from shosa.workers import CONTEXT

POLL = 0.04  # s between looks at the process
SUBJECTS = {  # by the start of a kernel's module, after `shosa.`
    "hands": "the hands",
    "locomotion": "the walker",
    "graphs": "the motion graph",
    "verbs.flow": "the flow",
    "verbs.posture": "the postures",
    "anim.playback": "the clip player",
}


@contextlib.contextmanager
def elsewhere(meanwhile: Callable[[str], None]) -> Iterator[None]:
    """While this thread waits for a kernel, it calls `meanwhile` with words for the user.

    If the process fails, the kernel is compiled here, and meets the same error.
    """
    own = threading.current_thread()

    def delegate(module: str, name: str, signature: Any) -> None:
        subject = next((SUBJECTS[each] for each in SUBJECTS if f"shosa.{each}" in module), None)
        process = CONTEXT.Process(target=_compile, args=(module, name, signature), daemon=True)
        process.start()
        while process.is_alive():
            if threading.current_thread() is own:
                meanwhile(f"Preparing {subject or 'the motion'} for a first use")
            process.join(POLL)

    jit.DELEGATES.append(delegate)
    try:
        yield
    finally:
        jit.DELEGATES.remove(delegate)


def _compile(module: str, name: str, signature: Any) -> None:
    gc.disable()
    with contextlib.suppress(Exception):
        importlib.import_module(module)
        jit.KERNELS[module, name].compile(signature)
