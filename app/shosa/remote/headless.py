"""Runs a served stage in real time, with no window."""

import time
from collections.abc import Callable

from shosa.remote.link import Link
from shosa.remote.vmc import VmcSender
from shosa.stage.stage import Stage

FRAME = 1 / 60  # s
LONGEST_FRAME = 1.0  # s; a longer one was a sleeping machine, and is skipped


def keep_time(
    stage: Stage, link: Link, going: Callable[[], bool], vmc: VmcSender | None = None
) -> None:
    before = time.perf_counter()
    while going():
        time.sleep(max(before + FRAME - time.perf_counter(), 0))
        now = time.perf_counter()
        events = stage.step(now - before if 0 < now - before <= LONGEST_FRAME else FRAME)
        link.tell(stage, events)
        if vmc:
            vmc.send(stage)
        link.listen(stage)
        before = now
