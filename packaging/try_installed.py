"""Tries an installed Shosa from an empty folder: the window, an export, and the lab.

    .venv/bin/python packaging/try_installed.py dist/Shosa/shosa [FOLDER]

The program gets a home whose name has spaces and Japanese, an X server of its own, and no
environment to speak of: no PATH, so no Python. FOLDER keeps what it made, and a screenshot.
"""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageGrab

HOME = "山田 花子 の home"
PATIENCE = 300.0  # s for each step, which may have everything to compile
FEWEST_COLOURS = 5000  # in a picture of the room, and more than the starting screen has
OF_XVFB = re.compile(r'Xlib: +extension "XFree86-DGA" missing.*')  # a desktop's server has it


def require(fact: object, complaint: str) -> None:
    if not fact:
        sys.exit(f"The installed Shosa failed: {complaint}")


def shows_the_room(picture: Image.Image) -> bool:
    return picture.convert("RGB").getcolors(FEWEST_COLOURS) is None


@contextlib.contextmanager
def display() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, "-noreset"], **pipes) as server:
        try:
            assert server.stdout
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@contextlib.contextmanager
def started(program: Path, home: Path, *words: str, **more: str) -> Iterator[subprocess.Popen]:
    """It must end by itself, with success and no complaint."""
    environment = {"HOME": str(home), "PATH": str(home), **more}
    if cache := os.environ.get("SHOSA_CACHE"):
        environment["SHOSA_CACHE"] = str(Path(cache).resolve())
    command, began = " ".join(["shosa", *words]), time.monotonic()
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "errors": "replace"}
    with subprocess.Popen([program, *words], cwd=home, env=environment, **pipes) as process:
        try:
            yield process
            complaints = process.communicate(timeout=PATIENCE)[1]
            complaints = OF_XVFB.sub("", complaints).strip()
        finally:
            process.kill()
    status = process.returncode
    require(status == 0 and not complaints, f"{command} ended with {status}\n{complaints}")
    print(f"{command}: {time.monotonic() - began:.1f} s", flush=True)


def try_window(program: Path, home: Path) -> None:
    with display() as screen, started(program, home, DISPLAY=screen) as window:
        deadline = time.monotonic() + PATIENCE
        while window.poll() is None and not shows_the_room(ImageGrab.grab(xdisplay=screen)):
            require(time.monotonic() < deadline, "the window never showed the room")
            time.sleep(0.2)
        time.sleep(1.0)  # for the panels to fit themselves
        ImageGrab.grab(xdisplay=screen).save(home / "window.png")
        window.send_signal(signal.SIGTERM)
    require(shows_the_room(Image.open(home / "window.png")), "the window closed by itself")
    require((home / ".config/shosa/settings.json").is_file(), "the settings were not kept")


def try_all(program: Path, folder: Path) -> None:
    (home := folder / HOME).mkdir(parents=True)
    try_window(program, home)
    with started(program, home, "export", "tour", "tour.png", "--at", "5"):
        pass
    require(shows_the_room(Image.open(home / "tour.png")), "tour.png is blank")
    trials = "--walker", "steps", "--tau", "1,2", "--frames", "2000"
    with started(program, home, "rcc", "--out", "結果", *trials):
        pass
    require("<svg" in (home / "結果/report.html").read_text("utf-8"), "the report has no chart")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as spare:
        try_all(Path(sys.argv[1]).absolute(), Path([*sys.argv, spare][2]).absolute())
