"""What the window shows until the stage is ready."""

import contextlib
import time

from imgui_bundle import ImVec2, imgui

from shosa.ui import theme, warmup, widgets
from shosa.ui.backend import Backend
from shosa.ui.theme import em
from shosa.view import View

REDRAW = 0.3  # s; drawing in software takes processor time from the work itself
USUAL = 20.0  # s that it takes; the bar goes by this while a long task gives no sign
PATIENCE = 120.0  # s, after which the work is left to the window's own process


def warm_up(view: View, backend: Backend) -> None:
    """Returns when the cache is warm, or the window has been closed."""
    if not warmup.is_needed():
        return
    began = time.monotonic()
    with contextlib.closing(warmup.run(REDRAW)) as progress:
        for done in progress:
            seconds = time.monotonic() - began
            if backend.closed or seconds > PATIENCE:
                return
            for _ in range(1 if seconds > REDRAW else 3):  # a new panel takes frames to fit itself
                backend.begin_frame(REDRAW)
                _draw(done, seconds)
                backend.end_frame()
                view.draw([])


def _draw(done: list[bool], seconds: float) -> None:
    share = max(sum(done) / len(done), 0.9 * min(seconds / USUAL, 1.0))
    width, height = imgui.get_io().display_size
    with widgets.panel("starting", (width / 2, height / 2), (em(24), 0), (0.5, 0.5)):
        imgui.text_colored(theme.GOLD, "Shosa is getting ready")
        widgets.note("Only the first start does this. It takes about 20 seconds.")
        imgui.progress_bar(share, ImVec2(-1, 0), f"{seconds:.0f} s")
        for task, finished in zip(warmup.TASKS, done, strict=True):
            imgui.text_colored(theme.FAINT if finished else theme.PAPER, task.title)
            imgui.same_line(em(20))
            imgui.text_colored(theme.GREEN, "done" if finished else "")
