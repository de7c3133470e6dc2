"""The menu bar, with the controls for recording and time at its right."""

from imgui_bundle import imgui

from shosa.paths import ASSETS
from shosa.stage.scenes import scene_names
from shosa.ui import theme, widgets
from shosa.ui.prompt import Prompt
from shosa.ui.recorder import SUFFIX, Recorder
from shosa.ui.session import Session
from shosa.ui.theme import em
from shosa.view import QUALITIES, View

CONTROLS = 24.5  # em
RECORD = 7.0  # em
DEMO = ASSETS / "recordings" / f"demo{SUFFIX}"


def _menu(label: str) -> bool:
    is_open = imgui.begin_menu(label)
    if not is_open:
        widgets.name_last(f"menu {label}")
    return is_open


def _item(label: str, key: str = "", ticked: bool = False, *, enabled: bool = True) -> bool:
    chosen, _ = imgui.menu_item(widgets.literal(label), key, ticked, enabled)
    widgets.name_last(f"item {label}")
    return chosen


class Menu:
    def __init__(self, session: Session, view: View, recorder: Recorder) -> None:
        self._session, self._view, self._recorder = session, view, recorder
        self._options, self._scenes = session.options, scene_names()
        self.prompt = Prompt()

    def draw(self) -> float:
        """Returns the bar's height."""
        height = 0.0
        if imgui.begin_main_menu_bar():
            height = imgui.get_window_height()
            for label, fill in (
                ("Scene", self._scene),
                ("Verbs", self._verbs),
                ("Recording", self._recording),
                ("View", self._view_menu),
                ("Help", self._help),
            ):
                if _menu(label):
                    with self._session.reporting():
                        fill()
                    imgui.end_menu()
            with self._session.reporting():
                self._controls()
            imgui.end_main_menu_bar()
        self.prompt.draw()
        return height

    def _scene(self) -> None:
        session = self._session
        for name in self._scenes:
            if _item(name.capitalize(), ticked=name == session.stage.scene.name):
                session.open_scene(name)
                self._options.scene = name
        if _item("Open a scene file..."):
            self.prompt.ask("Open a scene file", lambda path: session.open_scene(str(path)))
        imgui.separator()
        session.quit |= _item("Quit")

    def _verbs(self) -> None:
        session = self._session
        if _item("Load a verb file..."):
            self.prompt.ask("Load a verb file", session.load_verb)
        if _item("Load those files again", enabled=bool(session.verb_files)):
            for path in session.verb_files:
                session.load_verb(path)

    def _recording(self) -> None:
        session, recorder = self._session, self._recorder
        if _item("Record" if recorder.seconds is None else "Stop recording", "F9"):
            recorder.toggle()
        if _item("Record to a file...", enabled=recorder.seconds is None):
            self.prompt.ask(
                "Record to a file", lambda path: recorder.start(path, overwrite=True), writes=True
            )
        if _item("Save what just happened", "F8", enabled=session.player is None):
            recorder.save_recent()
        if _item("Export..."):
            recorder.export()
        imgui.separator_text("Replay")
        if session.left_player and _item("Back to the replay", enabled=session.player is None):
            session.show(session.left_player)
        for path in recorder.latest():
            if _item(path.name):
                session.replay(path)
        if _item("The demo"):
            session.replay(DEMO)
        if _item("Open a recording..."):
            self.prompt.ask("Open a recording", session.replay)
        imgui.separator()
        if _item("Choose the folder..."):
            title = "The folder for recordings"
            self.prompt.ask(title, recorder.use_folder, text=str(recorder.folder))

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
                    options.quality = name  # type: ignore[assignment]
            imgui.end_menu()
        if _menu("Size of the panels"):
            for scale in (None, *theme.SCALES):
                if _item(f"{scale:.0%}" if scale else "The desktop's", "", scale == options.scale):
                    options.scale = scale
            imgui.end_menu()

    def _help(self) -> None:
        self._session.help ^= _item("Controls", "H", self._session.help)
        self._options.hint ^= _item("First steps", "", self._options.hint)

    def _controls(self) -> None:
        session, options, seconds = self._session, self._options, self._recorder.seconds
        start = imgui.get_window_width() - em(CONTROLS)
        imgui.set_cursor_pos_x(max(start, imgui.get_cursor_pos_x()))
        label = "Record" if seconds is None else f"Stop  {widgets.clock(seconds, 0)}"
        tip = "Start or stop a recording (F9). F8 saves the last five minutes."
        if widgets.button(label, em(RECORD), lit=seconds is not None, tip=tip, name="Record"):
            self._recorder.toggle()
        if widgets.button("Pause", lit=session.paused, tip="Space"):
            session.toggle_pause()
        if widgets.button("Step", tip="One sixtieth of a second (full stop)"):
            session.single_step()
        session.slow ^= widgets.button("Slow", lit=session.slow, tip="Quarter speed (S)")
        options.debug ^= widgets.button("Debug overlay", lit=options.debug, tip="Plots (D)")
