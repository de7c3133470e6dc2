"""A first start and a later one, and the longest wait for a frame at each first use after them."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TYPE_CHECKING
from unittest import mock

import numpy as np

from shosa.paths import cache_folder
from shosa.speech import voices

if TYPE_CHECKING:
    from shosa.ui.window import Window

SIZE = (480, 320)  # so that drawing is little of a frame
LINE = "Hello there, and welcome."
FRAMES, FRAME = 20, 1 / 30  # after each use, and s

Waits = dict[str, tuple[float, float]]  # the longest by the clock, and by the window's own thread


def first_uses(_: int) -> Iterator[str]:
    """In processes of their own, with a cache that begins empty. Fetched voices are used."""
    kept = {"SHOSA_VOICES": str(voices.usual_folder())}
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.dict(os.environ, kept, SHOSA_CACHE=folder, SHOSA_SETTINGS=folder),
    ):
        first, cold = _apart()
        later, warm = _apart()
    yield f"A first start: {first:.1f} s, or {first / later:.1f} times a later one's {later:.1f} s."
    yield "The longest frame, in ms by the clock (and of the window's thread), and to a usual one:"
    yield f"{'':12}{'after a first start':>24}{'after a later one':>24}"
    for name in cold:
        cells = (
            f"{waits[name][0] * 1e3:.0f} ({waits[name][1] * 1e3:.0f}) "
            f"{waits[name][0] / waits['nothing'][0]:5.1f}"
            for waits in (cold, warm)
        )
        yield f"{name:12}" + "".join(f"{cell:>24}" for cell in cells)


def _apart() -> tuple[float, Waits]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_use_all, time.time()).result()


def _uses(window: "Window", folder: Path) -> dict[str, Callable[[], object]]:
    """As the window's own buttons do them."""
    from shosa.ui import scene_changes
    from shosa.ui.menu import DEMO
    from shosa.ui.rehearsal import standing_clip

    session, menu = window.session, window.menu
    clip = standing_clip(folder, session.agent)

    def flow() -> None:
        session.direct().set_adverbs(flow=1.0)
        session.direct().play("wave")

    def flow_panel() -> None:
        scene_changes.open_scene(session, "workshop")
        menu.demos.show(session.stage.scene.routines["hammer"])

    def export() -> None:
        session.help = False
        window.recorder.exporter.open(DEMO)

    def race() -> None:
        window.recorder.exporter.close()
        menu.demos.open_race()

    return {
        "nothing": lambda: None,
        "walk": lambda: session.send(2, -2),
        "voice" if session.kit.speech_worker else "speech": lambda: session.direct().say(LINE),
        "reach": lambda: session.with_hands(lambda: session.direct().reach("right", (0, 1.2, 0))),
        "flow": flow,
        "posture": lambda: session.direct().assume("kneel"),
        "clip": lambda: window.opener.open_clip(clip),
        "walker": lambda: menu.walkers.change("matching"),
        "choice": lambda: menu.directing().open("Choice"),
        "graph": lambda: menu.directing().open("Graph"),
        "performance": lambda: menu.directing().open("Performance"),
        "editor": lambda: menu.files.open_gesture_editor().document.begin(),
        "verb maker": menu.files.open_maker,
        "scripts": menu.scripts.open_editor,
        "lab": lambda: menu.walkers.open_lab("compare"),
        "overlay": lambda: setattr(session.options, "debug", True),
        "help": lambda: setattr(session, "help", True),
        "export": export,
        "race": race,
        "flow panel": flow_panel,
    }


def _use_all(began: float) -> tuple[float, Waits]:
    from shosa.ui.launch import Launch, open_window, settle_in

    stamps: list[tuple[float, float]] = []
    with open_window(Launch(offscreen=True, warms_up=True, size=SIZE, quality="low")) as window:
        assert window
        window.frame(FRAME)
        settle_in()
        started, waits, usual = time.time() - began, {}, window.view.render

        def render() -> None:
            usual()
            stamps.append((time.perf_counter(), time.thread_time()))

        with mock.patch.object(window.view, "render", render):
            for _ in range(FRAMES):
                window.frame(FRAME)
            for name, use in _uses(window, cache_folder()).items():
                del stamps[:-1]
                window.session.jobs.add(name, lambda: None, lambda _, use=use: use())  # type: ignore[misc]
                while window.session.jobs.doing or window.session.stage.waits_for_a_voice:
                    time.sleep(0.005)
                    window.frame(FRAME)
                for _ in range(FRAMES):
                    window.frame(FRAME)
                clock, own = np.diff(stamps, axis=0).max(axis=0).tolist()
                waits[name] = clock, own
    return started, waits
