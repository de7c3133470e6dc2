"""The menu bar, with the controls for time at its right."""

import os
from collections.abc import Callable
from pathlib import Path

from imgui_bundle import imgui

from shosa.stage.scenes import scene_names
from shosa.ui import theme, widgets
from shosa.ui.options import Options
from shosa.ui.session import Session
from shosa.ui.theme import em
from shosa.view import QUALITIES, View

TIME_CONTROLS = 17.0  # em
ASKING = "Open a file"


def _menu(label: str) -> bool:
    is_open = imgui.begin_menu(label)
    if not is_open:
        widgets.name_last(f"menu {label}")
    return is_open


def _item(label: str, key: str = "", ticked: bool = False, *, enabled: bool = True) -> bool:
    chosen, _ = imgui.menu_item(label, key, ticked, enabled)
    widgets.name_last(f"item {label}")
    return chosen


class Menu:
    def __init__(self, session: Session, view: View, options: Options) -> None:
        self._session, self._view, self._options = session, view, options
        self._scenes = scene_names()
        self._question: tuple[str, Callable[[Path], None]] | None = None
        self._path = ""

    def draw(self) -> float:
        """Returns the bar's height."""
        height = 0.0
        if imgui.begin_main_menu_bar():
            height = imgui.get_window_height()
            for label, fill in (
                ("Scene", self._scene),
                ("Verbs", self._verbs),
                ("View", self._view_menu),
                ("Help", self._help),
            ):
                if _menu(label):
                    fill()
                    imgui.end_menu()
            self._time_controls()
            imgui.end_main_menu_bar()
        self._ask_for_path()
        return height

    def _scene(self) -> None:
        session = self._session
        for name in self._scenes:
            if _item(name.capitalize(), ticked=name == session.stage.scene.name):
                with session.reporting():
                    session.open_scene(name)
        if _item("Open a scene file..."):
            self._question = "The path of a scene file", lambda path: session.open_scene(str(path))
        imgui.separator()
        self._options.quit |= _item("Quit")

    def _verbs(self) -> None:
        session = self._session
        if _item("Load a verb file..."):
            self._question = "The path of a verb file", session.load_verb
        if _item("Load those files again", enabled=bool(session.verb_files)):
            for path in session.verb_files:
                with session.reporting():
                    session.load_verb(path)

    def _view_menu(self) -> None:
        options = self._options
        options.follow ^= _item("Follow the agent", "F", options.follow)
        if _item("Reset the camera", "C"):
            options.follow = False
            self._view.reset_camera()
        imgui.separator()
        options.panels ^= _item("Panels", "V", options.panels)
        options.debug ^= _item("Debug overlay", "D", options.debug)
        options.skeleton ^= _item("Skeleton", "", options.skeleton)
        options.footprints ^= _item("Footprints", "", options.footprints)
        options.hand_trails ^= _item("Hand trails", "", options.hand_trails)
        imgui.separator()
        if _menu("Quality"):
            for name in ("auto", *QUALITIES):
                if _item(name.capitalize(), ticked=name == options.quality):
                    options.quality = name
            imgui.end_menu()
        if _menu("Size of the panels"):
            for scale in theme.SCALES:
                if _item(f"{scale:.0%}", ticked=scale == options.scale):
                    options.scale = scale
            imgui.end_menu()

    def _help(self) -> None:
        self._options.help ^= _item("Controls", "H", self._options.help)
        self._options.hint ^= _item("First steps", "", self._options.hint)

    def _time_controls(self) -> None:
        session, options = self._session, self._options
        start = imgui.get_window_width() - em(TIME_CONTROLS)
        imgui.set_cursor_pos_x(max(start, imgui.get_cursor_pos_x()))
        session.paused ^= widgets.button("Pause", lit=session.paused, tip="Space")
        if widgets.button("Step", tip="One sixtieth of a second (.)"):
            session.single_step()
        session.slow ^= widgets.button("Slow", lit=session.slow, tip="Quarter speed (S)")
        options.debug ^= widgets.button("Debug overlay", lit=options.debug, tip="Plots (D)")

    def _ask_for_path(self) -> None:
        if not self._question:
            return
        prompt, then = self._question
        if not imgui.is_popup_open(ASKING):
            imgui.open_popup(ASKING)
        if imgui.begin_popup_modal(ASKING, None, imgui.WindowFlags_.always_auto_resize)[0]:
            imgui.text(prompt)
            if imgui.is_window_appearing():
                imgui.set_keyboard_focus_here()
            imgui.set_next_item_width(em(30))
            flags = imgui.InputTextFlags_.enter_returns_true
            entered, self._path = imgui.input_text("##path", self._path, flags)
            entered |= widgets.button("Open")
            imgui.same_line()
            cancelled = widgets.button("Cancel") or imgui.is_key_pressed(imgui.Key.escape)
            if entered or cancelled:
                self._question = None
                imgui.close_current_popup()
            if entered and (typed := self._path.strip().strip("\"'")):
                self._session.problem = ""
                with self._session.reporting():
                    then(Path(os.path.expanduser(typed)))  # noqa: PTH111  (Path's can raise)
            imgui.end_popup()
