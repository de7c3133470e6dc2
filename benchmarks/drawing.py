"""Compares the window's frames, at `low`, between checkouts, which take turns.

python benchmarks/drawing.py [--scene crowd] [OTHER_CHECKOUT ...]

It needs a display, as window.py does.
"""

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

FRAMES = 8


def serve(scene: str) -> None:
    """For each line read, print the processor's and the clock's seconds for a frame."""
    from shosa.ui.launch import Launch, open_window

    with open_window(Launch(scene=scene, quality="low")) as window:
        assert window
        window.session.agent.play("wave", hold=True)
        for _ in sys.stdin:
            window.frame(1 / 20)  # a frame is finished during the next, so each turn has a lead-in
            began = np.array([time.process_time(), time.perf_counter()])
            for _ in range(FRAMES):
                window.frame(1 / 20)
            print(*([time.process_time(), time.perf_counter()] - began) / FRAMES, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("others", nargs="*", type=Path)
    parser.add_argument("--scene", default="room")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        return serve(options.scene)
    checkouts = [Path(__file__).resolve().parents[1], *options.others]
    command = [sys.executable, __file__, "--serve", "--scene", options.scene]
    with contextlib.ExitStack() as stack:
        children = []
        for checkout in checkouts:
            settings, pipe = stack.enter_context(tempfile.TemporaryDirectory()), subprocess.PIPE
            own = os.environ | {"PYTHONPATH": str(checkout / "app"), "SHOSA_SETTINGS": settings}
            child = subprocess.Popen(command, env=own, stdin=pipe, stdout=pipe, bufsize=0)
            children.append(stack.enter_context(child))
        rounds = np.array(
            [[_timed(child) for child in children] for _ in range(1 + options.rounds)]
        )[1:]
    for checkout, times in zip(checkouts, rounds.swapaxes(0, 1), strict=True):
        (processor, clock), shares = np.median(times, axis=0), np.median(times / rounds[:, 0], 0)
        print(f"{checkout}: {1 / clock:.1f} fps, and {processor * 1e3:.1f} ms of processor time.")
        print(f"  Of the first's time: {shares[1]:.2f} by the clock, {shares[0]:.2f} by processor")
    return None


def _timed(child: subprocess.Popen[bytes]) -> list[float]:
    assert child.stdin and child.stdout
    child.stdin.write(b"\n")
    return [*map(float, child.stdout.readline().split())]


if __name__ == "__main__":
    main()
