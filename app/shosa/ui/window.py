"""The application: one window, and the loop that runs it."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from imgui_bundle import imgui
from panda3d import core as p3d

from shosa.motion.skeleton import HIPS
from shosa.stage.scenes import load_scene
from shosa.stage.stage import Stage
from shosa.ui import feeling, gestures, help, theme, widgets
from shosa.ui.backend import Backend
from shosa.ui.debug import overlay
from shosa.ui.keys import read_keys
from shosa.ui.menu import Menu
from shosa.ui.mouse import Mouse
from shosa.ui.options import Options
from shosa.ui.session import Session
from shosa.ui.starting import warm_up
from shosa.ui.theme import em
from shosa.ui.traces import Traces
from shosa.verbs.files import read_verb
from shosa.view import View

SIZE = (1280, 720)  # pixels, at a scale of 1
MARGIN = 0.5  # em around the panels
SHORTEST_FRAME = 1 / 144  # s, where the display does not pace the loop
WATCH_EVERY = 1 / 125  # s of the stage's time between the samples of meters and trails
RECENTRING = 8.0  # 1/s at which the picture slides clear of a panel that opens


@dataclass(frozen=True)
class Launch:
    """How the window is to open."""

    scene: str = "room"
    seed: int = 0
    verbs: Sequence[Path] = ()
    size: tuple[int, int] | None = None
    scale: float | None = None  # by default the desktop's
    quality: str = "auto"
    offscreen: bool = False


class Window:
    def __init__(self, view: View, backend: Backend, session: Session, options: Options) -> None:
        self.view, self.session, self.options = view, session, options
        self._backend = backend
        self._mouse, self._menu = Mouse(session, view, options), Menu(session, view, options)
        self._look = options.scale, options.quality
        self._stage: Stage = session.stage
        self._traces = Traces(session, options)
        self.overlay = overlay.Overlay(session, view, options)
        self._framed, self._watched = False, 0.0

    def frames(self) -> Iterator[None]:
        """Run in real time until the user leaves, yielding after each frame."""
        before = time.perf_counter()
        while not (self.options.quit or self._backend.closed):
            time.sleep(max(before + SHORTEST_FRAME - time.perf_counter(), 0))
            now = time.perf_counter()
            self.frame(now - before)
            before = now
            yield

    def frame(self, seconds: float) -> None:
        """Take input, move the stage on by so much of the clock's time, and draw."""
        session, view, options = self.session, self.view, self.options
        self._apply_options()
        self._backend.begin_frame(seconds)
        top = self._menu.draw() + em(MARGIN)
        if session.stage is not self._stage:
            self._change_stage()
        with session.reporting():
            read_keys(session, view, options)
            self._mouse.update()
        left, right, bottom = self._panels(top)

        began = time.perf_counter()
        session.advance(seconds, self.overlay.tick, self._watch)
        self.overlay.watch_frame(seconds, time.perf_counter() - began)

        self._move_camera((left + right) / 2, (top + bottom) / 2, seconds)
        self._messages((left + right) / 2, top, bottom)
        self._traces.draw(view.camera)
        self._backend.end_frame()
        view.draw(session.stage.bodies(), self._traces.marks())

    def _watch(self) -> None:
        self.overlay.watch_tick()
        if abs(self._stage.time - self._watched) >= WATCH_EVERY:
            self._watched = self._stage.time
            self.overlay.responsiveness.watch()
            self._traces.watch()

    def _apply_options(self) -> None:
        scale, quality = self._look
        self._look = self.options.scale, self.options.quality
        if scale != self.options.scale:
            theme.apply(self.options.scale)
        if quality != self.options.quality:
            self.view.quality = self.options.quality

    def _change_stage(self) -> None:
        self._stage = self.session.stage
        self.view.show_scene(self._stage.scene)
        self.overlay.close()
        self._traces = Traces(self.session, self.options)
        self.overlay = overlay.Overlay(self.session, self.view, self.options)

    def _panels(self, top: float) -> tuple[float, float, float]:
        """Returns the left, right and bottom edges of what they leave clear."""
        width, height = imgui.get_io().display_size
        margin = em(MARGIN)
        left, right, bottom = margin, width - margin, height - margin
        if self.options.debug:
            size = em(overlay.WIDTH), max(bottom - top, 1)
            with widgets.panel("debug", (right, top), size, (1, 0)):
                self.overlay.draw()
            right -= size[0] + margin
        if self.options.panels:
            size = min(max(right - left, em(20)), em(gestures.WIDEST)), 0
            at = (left + right) / 2, bottom
            with widgets.panel("gestures", at, size, (0.5, 1), tallest=height / 3):
                gestures.draw_gestures(self.session)
            bottom = widgets.places["gestures"][1] - margin
            with widgets.panel(
                "feeling", (left, top), (em(feeling.WIDTH), 0), tallest=bottom - top
            ):
                feeling.draw_feeling(self.session)
            left += em(feeling.WIDTH) + margin
        return left, right, bottom

    def _messages(self, middle: float, top: float, bottom: float) -> None:
        if self.session.problem:
            help.draw_problem(self.session, middle, top)
        elif self.options.hint:
            help.draw_hint(self.options, middle, top)
        if status := gestures.status_line(self.session):
            widgets.caption(status, middle, bottom)
        if self.options.help:
            help.draw_help(self.options)

    def _move_camera(self, x: float, y: float, seconds: float) -> None:
        """Follow the agent, and keep the camera's target in the middle of the clear part."""
        camera, (width, height) = self.view.camera, imgui.get_io().display_size
        if self.options.follow:
            camera.follow(self.session.agent.positions[HIPS], seconds)
        share = min(RECENTRING * seconds, 1.0) if self._framed else 1.0
        (right, down), self._framed = camera.shift, imgui.get_frame_count() > 3
        camera.shift = (
            right + (x - width / 2 - right) * share,
            down + (y - height / 2 - down) * share,
        )


@contextlib.contextmanager
def open_window(launch: Launch) -> Iterator[Window | None]:
    """Gives None if the user closes it before it is ready."""
    scene = load_scene(launch.scene)  # a faulty file is refused before any window opens
    for path in launch.verbs:
        read_verb(path)
    with View(launch.size or SIZE, offscreen=launch.offscreen, quality=launch.quality) as view:
        scale = launch.scale or _desktop_scale(view)
        if launch.size is None and scale != 1:
            _enlarge(view, scale)
        with contextlib.closing(Backend(view.window)) as backend:
            theme.load_font()
            theme.apply(scale)
            if not launch.offscreen:
                warm_up(view, backend)
            if backend.closed:
                yield None
                return
            view.show_scene(scene)
            session = Session(launch.scene, launch.seed, launch.verbs)
            options = Options(scale, launch.quality, hint=help.is_first_run())
            window = Window(view, backend, session, options)
            try:
                yield window
            finally:
                window.overlay.close()


def run(launch: Launch) -> None:
    with open_window(launch) as window:
        for _ in window.frames() if window else ():
            pass


def _desktop_scale(view: View) -> float:
    zoom = view.window.get_pipe().get_display_zoom()
    return min(theme.SCALES[1:], key=lambda scale: abs(scale - zoom))


def _enlarge(view: View, scale: float) -> None:
    if isinstance(view.window, p3d.GraphicsWindow):
        pipe = view.window.get_pipe()
        screen = (
            pipe.get_display_width() or SIZE[0] * scale,
            pipe.get_display_height() or SIZE[1] * scale,
        )
        factor = min(scale, 0.92 * screen[0] / SIZE[0], 0.92 * screen[1] / SIZE[1])
        size = round(SIZE[0] * factor), round(SIZE[1] * factor)
        view.window.request_properties(p3d.WindowProperties(size=size))
