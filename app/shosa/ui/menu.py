"""The menu bar, with the controls for recording and time at its right."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from imgui_bundle import imgui

from shosa.measures import LiveMeter
from shosa.paths import ASSETS
from shosa.scenes.files import scene_names
from shosa.ui import scene_changes, theme, widgets
from shosa.ui.agents_menu import AgentsMenu
from shosa.ui.file_menus import FileMenus
from shosa.ui.flow.demos import DemosMenu
from shosa.ui.opening import Opener
from shosa.ui.project_menu import ProjectMenu
from shosa.ui.prompt import Prompt
from shosa.ui.recorder import SUFFIX, Recorder
from shosa.ui.script_menu import ScriptMenu
from shosa.ui.session import Session
from shosa.ui.sketching import pen_of
from shosa.ui.theme import em
from shosa.ui.unsaved_menu import Openers, draw_unsaved_menu
from shosa.ui.verb_export_menu import draw_verb_export_menu
from shosa.ui.walker_menu import WalkerMenu
from shosa.ui.widgets import menu, menu_item
from shosa.view import QUALITIES, View

if TYPE_CHECKING:
    from shosa.ui.direct.panel import Direct

CONTROLS = 27.0  # em
RECORD = 9.5  # em
DIRECTING = {"By choice": "Choice", "By performance": "Performance", "The motion graph": "Graph"}
DEMO = ASSETS / "recordings" / f"demo{SUFFIX}"


class Tool(Protocol):
    """A panel at the right of the window.

    While it is open, the stage also shows what its `ghosts()` and `marks()` give, if it has them.
    It may have a `width`, in em.
    """

    is_open: bool

    def draw(self) -> None: ...


class Menu:
    def __init__(
        self,
        session: Session,
        view: View,
        recorder: Recorder,
        opener: Opener,
        meters: Callable[[str], LiveMeter],
    ) -> None:
        self._session, self._view, self._recorder = session, view, recorder
        self._options, self._scenes = session.options, scene_names()
        self.prompt = Prompt()
        self.walkers = WalkerMenu(session, opener.jobs, self.prompt, meters)
        self.files = FileMenus(session, opener, self.prompt, view.camera)
        self.project = ProjectMenu(session, opener, self.prompt)
        self._agents, self._opener = AgentsMenu(session, opener, self.prompt), opener
        self.scripts = ScriptMenu(session, opener.jobs, self.prompt)
        self.direct: Direct | None = None
        self.demos = DemosMenu(session, view)
        self._showing = session.showing

    @property
    def tools(self) -> list[Tool | None]:
        """Each is made when it is first asked for."""
        editors = self.files.maker, self.files.gesture_editor, self.scripts.editor
        return [*editors, self.walkers.lab, self.direct, self.demos.panel, self.demos.race]

    def draw(self) -> float:
        """Returns the bar's height."""
        height = 0.0
        if imgui.begin_main_menu_bar():
            height = imgui.get_window_height()
            for label, fill in (
                ("File", self._file),
                ("Scene", self._scene),
                ("Verbs", self._verbs),
                ("Walker", self.walkers.draw),
                ("Direct", self._direct),
                ("Recording", self._recording),
                ("Demos", self.demos.draw),
                ("View", self._view_menu),
                ("Help", self._help),
            ):
                if menu(label):
                    with self._session.reporting():
                        fill()
                    imgui.end_menu()
            with self._session.reporting():
                self._controls()
            imgui.end_main_menu_bar()
        self.prompt.draw()
        self._agents.draw_renaming()
        with self._session.reporting():
            self.project.draw_question()
        return height

    def directing(self) -> "Direct":
        from shosa.ui.direct.panel import Direct  # its imports are slow

        self.direct = self.direct or Direct(self._session, self._view, self.walkers, self.prompt)
        return self.direct

    def keep_up(self) -> None:
        """The panels that are about what was on the stage close when another takes its place."""
        if self._showing != self._session.showing:
            self._showing = self._session.showing
            for tool in (self.direct, self.demos.panel, self.files.gesture_editor):
                if tool:
                    tool.is_open = False

    def _file(self) -> None:
        self.files.open()
        self.project.draw()
        openers: Openers = {
            "project": lambda: self._session.project,
            "script": self.scripts.open_editor,
            "verb": self.files.open_maker,
            "gesture": lambda: self.files.open_gesture_editor().document,
            "flow": self.demos.open_edits,
        }
        draw_unsaved_menu(self._session, self._recorder, openers)
        imgui.separator()
        if menu_item("Export..."):
            self._recorder.export()
        widgets.hint("The replay or the latest recording, as a video, a picture or an animation")
        imgui.separator()
        if menu_item("Quit"):
            self.project.quit()

    def _verbs(self) -> None:
        self.files.gestures()
        draw_verb_export_menu(self._session, self._recorder)
        imgui.separator()
        self.files.verbs()

    def _direct(self) -> None:
        pen, someone = pen_of(self._session), bool(self._session.selected)
        pen.is_offered ^= menu_item("By sketch", "Shift drag", pen.is_offered, enabled=someone)
        widgets.hint("Drag over the ground, and the agent walks along the line")
        for label, page in DIRECTING.items():
            if menu_item(label):
                self.directing().open(page)
        imgui.separator_text("By script")
        self.scripts.draw()

    def _scene(self) -> None:
        session = self._session
        for name in self._scenes:
            if menu_item(name.capitalize(), ticked=name == session.stage.scene.name):
                scene_changes.open_scene(session, name)
                self._options.scene = name
        if menu_item("Open a scene file..."):
            self.prompt.ask("Open a scene file", self._opener.open_scene, suffixes=(".toml",))
        imgui.separator_text("Agents")
        self._agents.draw()

    def _recording(self) -> None:
        session, recorder = self._session, self._recorder
        if menu_item("Record" if recorder.seconds is None else "End the recording", "F9"):
            recorder.toggle()
        if menu_item("Record to a file...", enabled=recorder.seconds is None):
            self.prompt.ask(
                "Record to a file", lambda path: recorder.start(path, overwrite=True), writes=True
            )
        if menu_item("Save what just happened", "F8", enabled=session.player is None):
            recorder.save_recent(session.live)
        if menu_item("Choose the folder..."):
            title = "The folder for recordings"
            self.prompt.ask(title, recorder.use_folder, text=str(recorder.folder))
        imgui.separator_text("Replay")
        if session.left_player and menu_item("Back to the replay", enabled=session.player is None):
            session.show(session.left_player)
        for path in recorder.latest():
            if menu_item(path.name):
                session.replay(path)
        if menu_item("A sample recording"):
            session.replay(DEMO)
        if menu_item("Open a recording..."):
            self.prompt.ask("Open a recording", session.replay, suffixes=(SUFFIX,))

    def _view_menu(self) -> None:
        options = self._options
        options.follow ^= menu_item("Follow the agent", "F", options.follow)
        if menu_item("Reset the camera", "C"):
            options.follow = False
            self._view.reset_camera()
        imgui.separator()
        options.panels ^= menu_item("Panels", "V", options.panels)
        options.debug ^= menu_item("Debug overlay", "D", options.debug)
        options.names ^= menu_item("Names", "", options.names)
        options.skeleton ^= menu_item("Skeleton", "", options.skeleton)
        options.footprints ^= menu_item("Footprints", "", options.footprints)
        options.hand_trails ^= menu_item("Hand trails", "", options.hand_trails)
        imgui.separator()
        self.scripts.speech()
        imgui.separator()
        if menu("Quality"):
            for name in ("auto", *QUALITIES):
                if menu_item(name.capitalize(), ticked=name == options.quality):
                    options.quality = name  # type: ignore[assignment]
            imgui.end_menu()
        if menu("Size of the panels"):
            for scale in (None, *theme.SCALES):
                if menu_item(
                    f"{scale:.0%}" if scale else "The desktop's", "", scale == options.scale
                ):
                    options.scale = scale
            imgui.end_menu()

    def _help(self) -> None:
        self._session.help ^= menu_item("Controls", "H", self._session.help)
        self._options.hint ^= menu_item("First steps", "", self._options.hint)

    def _controls(self) -> None:
        session, options, seconds = self._session, self._options, self._recorder.seconds
        start = imgui.get_window_width() - em(CONTROLS)
        imgui.set_cursor_pos_x(max(start, imgui.get_cursor_pos_x()))
        label = "Record" if seconds is None else f"End recording {widgets.clock(seconds, 0)}"
        tip = "Start or end a recording (F9). F8 saves the last five minutes."
        if widgets.button(label, em(RECORD), lit=seconds is not None, tip=tip, name="Record"):
            self._recorder.toggle()
        if widgets.button("Pause", lit=session.clock.paused, tip="Space"):
            session.clock.toggle_pause()
        if widgets.button("Step", tip="One sixtieth of a second (full stop)"):
            session.clock.single_step()
        session.clock.slow ^= widgets.button(
            "Slow", lit=session.clock.slow, tip="Quarter speed (S)"
        )
        options.debug ^= widgets.button("Debug overlay", lit=options.debug, tip="Plots (D)")
