"""A real window on an X server of the test's own, worked with real mouse and key events."""

import contextlib
import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

import shosa


@pytest.fixture
def display(needs):
    needs("Xvfb", "xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield {**os.environ, "DISPLAY": f":{int(server.stdout.readline())}"}
        finally:
            server.terminate()


class Desktop:
    def __init__(self, environment):
        self.environment = environment
        command = [sys.executable, Path(__file__).with_name("watched_window.py")]
        pipe = subprocess.PIPE
        self.app = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment)

    def __enter__(self):
        self.look()
        self.window = self.xdotool("search", "--name", "^Shosa$").split()[0]
        self.xdotool("windowfocus", "--sync", self.window)
        return self

    def __exit__(self, failure, *_):
        if failure:
            self.app.kill()
        self.app.communicate(timeout=60)
        assert failure or self.app.returncode == 0

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.check_output(command, env=self.environment, text=True, timeout=60)

    def look(self, *points):
        print(json.dumps(points), file=self.app.stdin, flush=True)
        return json.loads(self.app.stdout.readline())

    def do(self, *words):
        self.xdotool(*words)
        return self.look()

    def move(self, x, y):
        return self.do("mousemove", "--window", self.window, round(x), round(y))

    def move_to(self, widget, across=0.5):
        left, top, right, bottom = self.look()["places"][widget]
        return self.move(left + across * (right - left), (top + bottom) / 2)

    def click(self, *widgets):
        for widget in widgets:
            self.move_to(widget)
            self.do("click", 1)

    @contextlib.contextmanager
    def copy(self, text):
        command = ["xclip", "-selection", "clipboard", "-quiet"]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(command, env=self.environment, **pipes) as xclip:
            try:
                xclip.stdin.write(text.encode())
                xclip.stdin.close()
                xclip.stderr.readline()  # it says that it is waiting for requests
                self.look()
                yield
            finally:
                xclip.terminate()

    def paste(self):
        command = ["xclip", "-selection", "clipboard", "-out"]
        return subprocess.check_output(command, env=self.environment, timeout=60).decode()


def test_text_is_copied_to_the_desktop_and_pasted_from_it(display, own_settings, needs):
    needs("xclip")
    own_settings.write_text(json.dumps({"size": [900, 600], "quality": "low"}))
    line, script = "Zoë says こんにちは 😀 and goes on for a good while", "<bml>\n  τ 😀\n</bml>\n"
    with Desktop(display) as desktop:
        desktop.click("say")
        desktop.do("key", "ctrl+v")  # nothing has been copied yet
        with desktop.copy(line):
            desktop.do("key", "ctrl+v")
            desktop.do("type", "!")
            desktop.do("key", "ctrl+a", "ctrl+c")
            assert desktop.paste() == f"{line}!"
        assert desktop.do("key", "Return")["saying"] == [f"{line}!".replace("😀 ", "")]

        desktop.click("menu Direct", "item Script editor", "bml")
        with desktop.copy(script):
            desktop.do("key", "ctrl+a")
            assert desktop.do("key", "ctrl+v")["script"] == script
            desktop.do("type", "!")
            desktop.do("key", "ctrl+a")
            assert not desktop.do("key", "ctrl+x")["script"].strip()
            assert desktop.paste().strip() == f"{script}!"

        desktop.click("menu Demos", "item Flow panel", "Copy")
        assert tomllib.loads(desktop.paste())["flow"]


def test_a_demo_made_with_the_mouse_replays_identically(display, own_settings, tmp_path):
    own_settings.write_text(json.dumps({"size": [1000, 640], "recordings": str(tmp_path)}))
    seen = []
    with Desktop(display) as desktop:
        assert desktop.look()["size"] == [1000, 640]
        desktop.move_to("Record")
        desktop.do("click", 1)

        desktop.move(*desktop.look((-0.3, 0, 0.8))["pixels"][0])
        seen.append(desktop.do("click", 1))
        assert seen[-1]["goal"][:2] == pytest.approx((-0.3, 0.8), abs=0.05)

        desktop.move_to("mood")
        desktop.do("mousedown", 1)
        desktop.move_to("mood", 0.85)
        seen.append(desktop.do("mouseup", 1))
        assert seen[-1]["adverbs"]["mood"] > 0.9

        assert desktop.do("key", "shift+1")["playing"] == ["wave"]
        desktop.move_to("play bow")
        seen.append(desktop.do("click", 1))
        assert seen[-1]["playing"] == ["bow"]

        corners = desktop.look((-0.3, 0, 0.8), (-1, 0, 0.2), (-0.4, 0, -0.9))["pixels"]
        desktop.move(*corners[0])
        desktop.do("keydown", "shift", "mousedown", 1)
        for corner in corners[1:]:
            desktop.move(*corner)
        seen.append(desktop.do("mouseup", 1, "keyup", "shift"))
        assert min(x for x, _ in seen[-1]["path"]) < -0.8
        assert seen[-1]["path"][-1] == pytest.approx((-0.4, -0.9), abs=0.08)

        saved = desktop.do("key", "F9")["saved"]
        desktop.do("windowsize", "--sync", desktop.window, 900, 600)

    assert json.loads(own_settings.read_text())["size"] == [900, 600]
    recording = shosa.open_recording(saved)
    assert recording.exact and recording.start > 0
    for state in seen:
        while recording.stage.time < state["time"]:
            recording.step()
        assert np.array_equal(recording.agents["hana"].positions, state["positions"])


def test_ctrl_c_while_the_window_is_half_made_ends_quietly(display):
    program = """
import signal
from shosa.cli import main
from shosa.view import view
view.Screen = lambda *_, **__: signal.raise_signal(signal.SIGINT)
signal.signal(signal.SIGINT, signal.SIG_DFL)
main()
"""
    result = subprocess.run([sys.executable, "-c", program], env=display, capture_output=True)
    assert result.returncode == 130 and b"Traceback" not in result.stderr
