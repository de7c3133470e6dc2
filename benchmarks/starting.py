"""Times `shosa --help` and the window's start, and weighs the default scene. For Linux.

It needs a display: `xvfb-run -s "-screen 0 1400x900x24" .venv/bin/python benchmarks/starting.py`.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

RUNS = 5
FRAMES = 300  # before the memory is read
WATCHED = """
import itertools, resource, sys
from shosa.cli import main
from shosa.ui.window import Window

def frames(window, usual=Window.frames, count=int(sys.argv.pop())):
    for _ in itertools.islice(usual(window), count):
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, flush=True)
        yield

Window.frames = frames
main()
"""


def help_seconds() -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "shosa", "--help"], check=True, capture_output=True)
    return time.perf_counter() - began


def start(frames: int = 1) -> tuple[float, float]:
    """The seconds to the first frame, and the most megabytes that were ever resident."""
    command, began = [sys.executable, "-c", WATCHED, str(frames)], time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        first = process.stdout.readline()
        assert first, "the window did not open"
        seconds = time.perf_counter() - began
        return seconds, int([first, *process.stdout][-1]) * 1024 / 1e6


def spread(seconds: list[float]) -> str:
    return f"{statistics.median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f})"


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy has its bytecode
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(SHOSA_CACHE=folder, SHOSA_SETTINGS=folder)
        print(f"shosa --help: {spread([help_seconds() for _ in range(RUNS)])}")
        print("a first start: {:.1f} s, {:.0f} MB in the window's process".format(*start()))
        print(f"a later start: {spread([start()[0] for _ in range(RUNS)])}")
        print(f"the default scene, after {FRAMES} frames: {start(FRAMES)[1]:.0f} MB")


if __name__ == "__main__":
    main()
