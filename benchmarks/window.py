"""Times the window's frames beside those of an empty window.

It needs a display: `xvfb-run -s "-screen 0 1400x900x24" .venv/bin/python benchmarks/window.py`.
"""

import os
import statistics
import tempfile
import time
from collections.abc import Callable

FRAMES = 120


def frame_seconds(frame: Callable[[], object]) -> float:
    times = []
    for _ in range(FRAMES):
        began = time.perf_counter()
        frame()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def report_frames() -> None:
    from shosa.ui import scene_changes
    from shosa.ui.launch import Launch, open_window

    with open_window(Launch()) as window:
        assert window
        frames, figures = window.frames(), {}
        window.session.agent.play("wave", hold=True)
        figures["the room"] = frame_seconds(lambda: next(frames))
        window.options.debug = True
        figures["with the overlay, while its trials run"] = frame_seconds(lambda: next(frames))
        window.options.debug = False
        scene_changes.open_scene(window.session, "crowd")
        figures["the crowd"] = frame_seconds(lambda: next(frames))
        window.view.show_studio()
        next(frames)
        empty = frame_seconds(lambda: window.view.draw([]))
        print(f"{window.view.renderer}, {window.view.quality} quality")
    for name, seconds in figures.items():
        print(f"{name}: {1 / seconds:.1f} fps, {seconds / empty:.1f} times an empty stage's frame")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SHOSA_SETTINGS"] = folder
        report_frames()


if __name__ == "__main__":
    main()
