"""Times a first and a later start, and the window's frames beside those of an empty window.

It needs a display: `xvfb-run -s "-screen 0 1400x900x24" .venv/bin/python benchmarks/window.py`.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

FRAMES = 120
FIRST_FRAME = """
from shosa.ui.launch import Launch, open_window
if __name__ == "__main__":
    with open_window(Launch()) as window:
        next(window.frames())
        print(flush=True)
"""


def start_seconds() -> float:
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", FIRST_FRAME], stdout=subprocess.PIPE) as process:
        assert process.stdout and process.stdout.readline(), "the window did not open"
        return time.perf_counter() - began


def frame_seconds(frame: Callable[[], object]) -> float:
    times = []
    for _ in range(FRAMES):
        began = time.perf_counter()
        frame()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def report_frames() -> None:
    from shosa.ui.launch import Launch, open_window

    with open_window(Launch()) as window:
        assert window
        frames, figures = window.frames(), {}
        window.session.agent.play("wave", hold=True)
        figures["the room"] = frame_seconds(lambda: next(frames))
        window.options.debug = True
        figures["with the overlay, while its trials run"] = frame_seconds(lambda: next(frames))
        window.view.show_studio()
        window.options.debug = False
        next(frames)
        empty = frame_seconds(lambda: window.view.draw([]))
        print(f"{window.view.renderer}, {window.view.quality} quality")
    for name, seconds in figures.items():
        print(f"{name}: {1 / seconds:.1f} fps, {seconds / empty:.1f} times an empty stage's frame")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(SHOSA_CACHE=folder, SHOSA_SETTINGS=folder)
        first, later = start_seconds(), statistics.median(start_seconds() for _ in range(3))
        print(f"first start {first:.1f} s, later {later:.1f} s: {first / later:.1f} times as long")
        report_frames()


if __name__ == "__main__":
    main()
