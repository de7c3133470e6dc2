"""Tries an installed Shosa from an empty folder: the window, speech, exports, the lab and FBX.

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
import wave
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageGrab

HOME = "山田 花子 の home"
PATIENCE = 300.0  # s for each step, which may have everything to compile
FEWEST_COLOURS = 5000  # in a picture of the room, and more than the starting screen has
LEG = ("UpLeg", 9, -4), ("Leg", 0, -42), ("Foot", 0, -41)  # cm across and up from the parent
ARM = ("Arm", 18, 30), ("ForeArm", 28, 0), ("Hand", 25, 0)
RATE = 16000  # samples a second
SPEAKS = """<bml id="b"><speech id="s"><text>Ah.</text>
<description type="audio/x-wav"><audio ref="声.wav"/></description></speech></bml>"""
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


def skeleton_as_fbx() -> str:
    """It differs each time, so that it is never found in the cache."""
    joints = [("Hips", -1, 0, 95), ("Spine", 0, 0, 20), ("Head", 1, 0, 45)]
    for side, x in (("Left", 1), ("Right", -1)):
        for parent, limb in ((0, LEG), (1, ARM)):
            for name, across, up in limb:
                joints.append((side + name, parent, across * x, up))
                parent = len(joints) - 1
    models = links = ""
    for own, (name, parent, x, y) in enumerate(joints, 1):
        place = f'P: "Lcl Translation", "", "", "A", {x}, {y}, 0'
        models += f'Model: {own}, "Model::{name}", "Null" {{\nProperties70: {{\n{place}\n}}\n}}\n'
        links += f'C: "OO", {own}, {parent + 1}\n'
    header = f"; FBX 7.4.0 project file\n; {time.time()}\n"
    return f"{header}Objects: {{\n{models}}}\nConnections: {{\n{links}}}\n"


def vowel() -> bytes:
    """A second of a buzz with the resonances of "ah"."""
    pitches = np.arange(120, 4000, 120)
    levels = sum(1 / (1 + ((pitches - peak) / 100) ** 2) for peak in (750, 1150, 2600))
    buzz = levels @ np.sin(2 * np.pi * np.outer(pitches, np.arange(RATE) / RATE))
    return (buzz * 16000 / abs(buzz).max()).astype("<i2").tobytes()


def try_all(program: Path, folder: Path) -> None:
    (home := folder / HOME).mkdir(parents=True)
    try_window(program, home)
    with started(program, home, "export", "tour", "tour.png", "--at", "5"):
        pass
    require(shows_the_room(Image.open(home / "tour.png")), "tour.png is blank")
    with started(program, home, "export", "tour", "rcc.png", "--at", "5", "--rcc"):
        pass
    plain, plotted = (np.asarray(Image.open(home / name)) for name in ("tour.png", "rcc.png"))
    require(not np.array_equal(plain, plotted), "rcc.png has no plot")
    with wave.open(str(home / "声.wav"), "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        sound.writeframes(vowel())
    (home / "声.bml").write_text(SPEAKS, "utf-8")
    with started(program, home, "export", "声.bml", "声.vrma", "--agent", "hana"):
        pass
    require(b'"aa"' in (home / "声.vrma").read_bytes(), "the mouth does not move in 声.vrma")
    trials = "--walker", "steps", "--tau", "1,2", "--frames", "2000"
    with started(program, home, "rcc", "--out", "結果", *trials):
        pass
    require("<svg" in (home / "結果/report.html").read_text("utf-8"), "the report has no chart")
    (home / "歩く.fbx").write_text(skeleton_as_fbx(), "utf-8")
    with started(program, home, "inspect", "歩く.fbx"):
        pass


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as spare:
        try_all(Path(sys.argv[1]).absolute(), Path([*sys.argv, spare][2]).absolute())
