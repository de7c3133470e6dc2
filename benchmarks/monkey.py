"""A seeded monkey at the real window: clicks, drags, keys, menus, typing and resizes.

python benchmarks/monkey.py [--actions N] [--seed N] [--real]

Any exception that would close the window is a finding. An offscreen buffer keeps its size, so each
window has another; with `--real`, on a display such as xvfb-run's, it is resized as it runs.
"""

import argparse
import contextlib
import itertools
import os
import random
import shutil
import tempfile
import time
import traceback
from collections import Counter, deque
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from imgui_bundle import imgui
from panda3d import core as p3d

import shosa
from shosa.paths import ASSETS, cache_folder
from shosa.stage import casting
from shosa.ui import backend, browser, cast_editing, widgets
from shosa.ui.launch import Launch, open_window
from shosa.ui.prompt import Prompt

PER_WINDOW = 120  # actions
GUESTS = 3  # beside the scene's own two agents
RENDERED = 12  # one frame in so many
ROOMY = (960, 600), (1280, 720), (1024, 768), (800, 500)
SIZES = (*ROOMY * 3, (60, 40), (1, 1), (320, 240), (900, 30), (40, 600))
FRAMES = (*[1 / 60] * 16, *[1 / 20] * 4, 1e-5, 0.3, 5.0)  # s
KEYS = [key for name, key in backend._KEYS.items() if not key.name.startswith("mod")]
MODIFIERS = (*[None] * 4, imgui.Key.mod_shift, imgui.Key.mod_ctrl, imgui.Key.mod_alt)
COPIED = ("verbs/wave.toml", "scenes/maze.toml", "scripts/hello.bml", "recordings/demo.shosa")
DAMAGED = ("junk.bvh", "junk.glb", "junk.toml", "junk.shosa", "junk.mp4")
TEXTS = (
    *(Path(each).name for each in COPIED),
    *DAMAGED,
    *("", ".", "new", "Hello there!", "こんにちは", "a##b %s%n", "<bml>", "x" * 3000),
    *("0", "-1", "0.5", "1e30", "nan", "99999999999"),
)


SEEN = set()  # the names of all the widgets that were ever shown


@contextlib.contextmanager
def sandbox(folder):
    """Keeps a window to this folder and the cache, and from the network, the camera and the like.

    Exports and the Lab's trials, which would take all the time, are refused too.
    """
    folder, answer, entries = folder.resolve(), Prompt._answer, browser._entries

    def inside(path):
        return Path(os.path.realpath(path)).is_relative_to(folder)

    def refuse(*_, **__):
        raise shosa.ShosaError("the monkey may not do this")

    def answer_inside(prompt, then, *, consented):
        answer(
            prompt, then if inside(prompt._folder / prompt._typed) else refuse, consented=consented
        )

    for name in COPIED:
        shutil.copy(ASSETS / name, folder)
    for name in DAMAGED:
        (folder / name).write_bytes(random.Random(name).randbytes(300))
    homes = dict.fromkeys(("HOME", "USERPROFILE", "SHOSA_SETTINGS"), str(folder))
    export = mock.Mock()
    export.return_value.poll.return_value = mock.Mock(written=False, notices=(), problem="Refused")
    export.return_value.progress = "Starting", 0.0
    stand_ins = {
        "shosa.ui.recorder.recordings_folder": lambda: folder / "recordings",
        "shosa.ui.prompt.Prompt._answer": answer_inside,
        "shosa.ui.browser._entries": lambda at, *more: entries(at, *more) if inside(at) else [],
        "shosa.ui.export_dialog.Job": export,
        "shosa.ui.backend.Backend._read_input": lambda *_: None,
        "shosa.measures.lab.runner.run": refuse,
        "shosa.ui.session.LONG_RUN": 10.0,  # so that recordings are previewed too
        "shosa.speech.voices.at_hand": lambda: False,
        "shosa.speech.voices.download": refuse,
        "shosa.formats.sets.download": refuse,
        "shosa.formats.sets.fetched_sets": dict,
        "imgui_bundle.imgui.set_clipboard_text": lambda _: None,
        "webbrowser.open": refuse,
    }
    with contextlib.ExitStack() as stack:
        stack.enter_context(mock.patch.dict(os.environ, homes, SHOSA_CACHE=str(cache_folder())))
        stack.enter_context(contextlib.chdir(folder))
        for target, stand_in in stand_ins.items():
            stack.enter_context(mock.patch(target, stand_in))
        with contextlib.suppress(shosa.ShosaError):  # without OpenCV there is no camera
            from shosa.graphs.vision import footage

            stack.enter_context(mock.patch.object(footage, "Camera", refuse))
        yield


class Monkey:
    def __init__(self, window, seed, clicked):
        self.window, self.luck, self.io = window, random.Random(seed), imgui.get_io()
        self.shown, self.lately, self.clicked = {}, deque(maxlen=12), clicked
        self.actions = [*[self.click_widget] * 12, *[self.press] * 4, *[self.click_anywhere] * 2]
        self.actions += [self.drag, self.drag, self.scroll, self.type, self.wait]
        self.actions += [self.resize] * isinstance(window.view.window, p3d.GraphicsWindow)

    def begin(self, seed, folder, guests):
        """With more agents, and each window in the next panel."""
        session, menu, exporter = (
            self.window.session,
            self.window.menu,
            self.window.recorder.exporter,
        )
        for count in range(guests):
            cast_editing.add_agent(session, ("ren", "hana")[count % 2])
        panels = (
            menu.files.open_gesture_editor,
            lambda: menu.files.open_gesture_editor(folder / "wave.toml"),
            lambda: setattr(session.options, "more", True),
            lambda: setattr(session.options, "debug", True),
            menu.files.open_maker,
            menu.scripts.open_editor,
            lambda: menu.walkers.open_lab("compare"),
            lambda: menu.directing().open("Choice"),
            lambda: menu.directing().open("Performance"),
            lambda: menu.directing().open("Graph"),
            menu.demos.open_edits,
            menu.demos.open_race,
            lambda: exporter.open(folder / "demo.shosa"),
            lambda: session.replay(folder / "demo.shosa"),
            lambda: session.with_hands(lambda: session.direct().grasp("fan")),
        )
        self.frame()
        panels[seed % len(panels)]()

    def act(self):
        action = self.luck.choice(self.actions)
        if self.luck.random() < 0.7:  # it mostly goes on with what it has opened
            if self.io.want_text_input:
                action = self.type
            elif any(name.startswith("item ") for name in self.shown):
                action = self.click_widget
        self.lately.append(action.__name__)
        action()

    def frame(self):
        before = dict(widgets.places)
        self.window.frame(self.luck.choice(FRAMES))
        SEEN.update(widgets.places)
        self.shown = {
            name: box for name, box in widgets.places.items() if box is not before.get(name)
        }

    def move(self, box=None):
        left, top, right, bottom = box or (-5, -5, *(side + 5 for side in self.io.display_size))
        self.io.add_mouse_pos_event(self.luck.uniform(left, right), self.luck.uniform(top, bottom))
        self.frame()

    def button(self, button, down):
        self.io.add_mouse_button_event(button, down)
        self.frame()

    def widget(self):
        """Those that it has seldom tried come first, and the items of an open menu before all."""
        names = list(self.shown)
        if any(name.startswith("item ") for name in names):
            names = [name for name in names if name.startswith(("item ", "menu "))]
        if not names:
            return None
        [name] = self.luck.choices(names, [(1 + self.clicked[name]) ** -3 for name in names])
        self.clicked[name] += 1
        self.lately.append(name)
        return self.shown[name]

    def click(self, box, button):
        self.move(box)
        self.button(button, True)
        self.button(button, False)
        self.frame()

    def click_widget(self):
        self.click(self.widget(), int(self.luck.random() < 0.05))

    def click_anywhere(self):
        self.click(None, self.luck.choice((0, 0, 0, 1, 2)))

    def drag(self):
        """At times with a key on the way, which may take away what is being dragged."""
        button = self.luck.choice((0, 0, 0, 1, 2))
        with self.modified():
            self.move(self.widget() if self.luck.random() < 0.4 else None)
            self.button(button, True)
            for _ in range(self.luck.randint(1, 3)):
                self.luck.choice((self.move, self.move, self.press))()
            self.button(button, False)

    def scroll(self):
        self.io.add_mouse_wheel_event(0.0, self.luck.choice((-100, -3, -1, 1, 3, 100)))
        self.move()

    @contextlib.contextmanager
    def modified(self):
        if modifier := self.luck.choice(MODIFIERS):
            self.io.add_key_event(modifier, True)
        yield
        if modifier:
            self.io.add_key_event(modifier, False)

    def press(self, key=None):
        key = key or self.luck.choice(KEYS)
        self.lately.append(key.name)
        with self.modified():
            for down in (True, False):
                self.io.add_key_event(key, down)
                self.frame()

    def type(self):
        self.io.add_input_characters_utf8(text := self.luck.choice(TEXTS))
        self.lately.append(text[:20])
        self.frame()
        self.press(self.luck.choice((imgui.Key.enter, imgui.Key.enter, imgui.Key.escape)))

    def wait(self):
        self.window.frame(1.0)

    def resize(self):
        size = self.luck.choice(SIZES)
        self.window.view.window.request_properties(p3d.WindowProperties(size=size))
        self.frame()


@contextlib.contextmanager
def _hurried(view):
    """Most frames are not handed to OpenGL, and the crowd is a dozen."""
    engine, add, frames = view.engine, casting._add_extras, itertools.count()

    def render_frame():
        if next(frames) % RENDERED == 0:
            engine.render_frame()

    def add_few(stage, extras, choice):
        add(stage, extras._replace(places=extras.places[:12]), choice)

    with (
        mock.patch.object(view, "engine", SimpleNamespace(render_frame=render_frame)),
        mock.patch.object(casting, "_add_extras", add_few),
    ):
        yield


def play(folder, seed, actions, size, clicked, *, real=False, guests=GUESTS):
    """`clicked` counts the tries of each widget, in this window and in earlier ones."""
    launch = Launch(seed=seed, size=size, offscreen=not real, quality="low")
    with sandbox(folder), open_window(launch) as window:
        monkey = Monkey(window, seed, clicked)
        window.session.jobs.meanwhile = window.show_waiting
        try:
            with _hurried(window.view):
                monkey.begin(seed, folder, guests)
                for _ in range(actions):
                    monkey.act()
        except Exception as error:
            error.add_note(f"after {', '.join(monkey.lately)}")
            raise
        finally:
            while window.opener.jobs.doing:  # or it would outlive the sandbox
                time.sleep(0.02)
                with window.session.reporting():
                    window.opener.jobs.poll()


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--actions", type=int, default=4000)
    parser.add_argument(
        "--seed", type=int, default=0, help="of the first window; each has the next"
    )
    parser.add_argument("--real", action="store_true", help="open windows on the display")
    arguments, findings, clicked = parser.parse_args(), 0, Counter()
    for seed, first in enumerate(range(0, arguments.actions, PER_WINDOW), arguments.seed):
        count, size = min(PER_WINDOW, arguments.actions - first), SIZES[seed % len(SIZES)]
        with tempfile.TemporaryDirectory() as folder:
            try:
                play(Path(folder), seed, count, size, clicked, real=arguments.real)
            except Exception:
                findings += 1
                print(traceback.format_exc())
        print(f"--seed {seed}, {size[0]} × {size[1]}: {findings} so far", flush=True)
    print(f"Never tried: {', '.join(sorted(SEEN - set(clicked)))}")
    tried = f"{len(clicked)} of the {len(SEEN)} named widgets that it saw"
    print(f"{arguments.actions:,} actions, on {tried}: {findings} findings")
    raise SystemExit(findings > 0)


if __name__ == "__main__":
    main()
