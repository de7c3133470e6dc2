"""Works an offscreen window through ImGui's own input queue, as a person would."""

import time

import numpy as np
from imgui_bundle import imgui

from shosa.ui import widgets

FRAME = 1 / 20


class User:
    def __init__(self, window):
        self.window, self.session, self.io = window, window.session, imgui.get_io()
        self.wait(frames=3)

    def wait(self, seconds=None, frames=1):
        """A long wait takes long frames, since drawing is what costs time."""
        dt = FRAME
        if seconds:
            frames = int(np.ceil(seconds / 0.5))
            dt = seconds / frames
        for _ in range(frames):
            self.window.frame(dt)

    def pixel(self, target, across=0.5, down=0.5):
        """Of a named widget, a world point or a pixel."""
        if isinstance(target, str):
            left, top, right, bottom = widgets.places[target]
            return left + (right - left) * across, top + (bottom - top) * down
        return tuple(self.window.view.camera.project(target) if len(target) == 3 else target)

    def move(self, target, **where):
        self.io.add_mouse_pos_event(*self.pixel(target, **where))
        self.wait()

    def button(self, down, button=0):
        self.io.add_mouse_button_event(button, down)
        self.wait()

    def click(self, target, button=0, **where):
        self.move(target, **where)
        self.button(True, button)
        self.button(False, button)
        self.wait()

    def drag(self, start, end, button=0):
        self.move(start)
        self.button(True, button)
        self.move(end)
        self.button(False, button)

    def press(self, *names):
        keys = [getattr(imgui.Key, f"_{name}" if name.isdigit() else name) for name in names]
        for down in (True, False):
            for key in keys:
                self.io.add_key_event(key, down)
            self.wait()

    def type(self, text):
        self.wait(frames=2)
        self.io.add_input_characters_utf8(text)
        self.wait()
        self.press("enter")

    def choose(self, menu, item):
        self.click(f"menu {menu}")
        self.click(f"item {item}")

    def settle(self):
        """Wait for the work beside the frame loop."""
        self.wait(0.5)
        while self.window.opener.jobs.doing:
            time.sleep(0.05)
            self.wait()
        self.wait(frames=2)

    @property
    def playing(self):
        return [each.verb.name for each in self.session.probe.performances]

    @property
    def place(self):
        return self.session.agent.positions[0, ::2]
