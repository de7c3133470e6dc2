"""The Demos menu."""

import math
from typing import TYPE_CHECKING

from imgui_bundle import imgui

from shosa.bml.script_files import TOUR
from shosa.scenes.files import load_scene
from shosa.scenes.routines import Routine, SpinTable
from shosa.ui import feeling, scene_changes, widgets
from shosa.ui.flow.edits import FlowEdits
from shosa.ui.session import Session
from shosa.ui.theme import em
from shosa.view import View

if TYPE_CHECKING:
    from shosa.ui.debug.race import TransitionRace
    from shosa.ui.flow.panel import FlowPanel

WORKSHOP = "workshop"
THING_SHOT, SPIN_SHOT = (0.45, 0.16, 4.0), (0.0, 0.14, 7.2)  # yaw, pitch and distance
AMONG_GHOSTS = 0.4  # m to the left of a dancer
GHOSTS_SPAN = 4.3  # m across a dancer and the three ghosts, with their arms out
MIDDLE = 0.92  # m, the height that the camera aims at


class DemosMenu:
    def __init__(self, session: Session, view: View) -> None:
        self.panel: FlowPanel | None = None
        self.race: TransitionRace | None = None
        self._session, self._view = session, view
        self._workshop: list[Routine] = []

    def draw(self) -> None:
        """The scene's own routines, or else the workshop's."""
        self._workshop = self._workshop or list(load_scene(WORKSHOP).routines.values())
        session = self._session
        if widgets.menu_item("The tour"):
            scene_changes.open_script(session, TOUR)
        widgets.hint("Hana and Ren show you the room. Interrupt them whenever you like.")
        if widgets.menu_item("A race of transitions"):
            self.open_race()
        widgets.hint("Four agents get the same interruption: splice, cut, crossfade and spring.")
        if widgets.menu_item("Crowd"):
            scene_changes.open_scene(session, "crowd")
        widgets.hint(
            "Two hundred agents stroll and meet, each in its own mood. Click one to direct it."
        )
        imgui.separator_text("Keys and physics")
        for routine in session.stage.scene.routines.values() or self._workshop:
            if widgets.menu_item(routine.table.title or routine.name):
                self.show(routine)
            widgets.hint(routine.table.about)
        if widgets.menu_item("All of them, narrated"):
            scene_changes.open_script(session, WORKSHOP)
        if widgets.menu_item("Flow panel", ticked=bool(self.panel and self.panel.is_open)):
            self._open_panel()

    def open_race(self) -> None:
        from shosa.ui.debug.race import TransitionRace

        self.race = self.race or TransitionRace(self._session, self._view.camera)
        self.race.open()

    def open_edits(self) -> FlowEdits:
        self._session.take_over()
        self._open_panel()
        return self._session.kit.flow_edits

    def show(self, routine: Routine) -> None:
        def begin() -> None:
            panel = self._open_panel()
            panel.choose(routine.name)
            agent = session.direct()
            session.jobs.wait_for("Fitting the grip", lambda: agent.demonstrate(routine.name))
            self._aim_camera(routine, panel.width)

        session = self._session
        if routine.name not in session.stage.routines:
            scene_changes.open_scene(session, WORKSHOP)
        session.options.hint = False
        session.jobs.add("Getting ready", lambda: None, lambda _: session.with_hands(begin))

    def _aim_camera(self, routine: Routine, panel_width: float) -> None:
        session, table, camera = self._session, routine.table, self._view.camera
        x, z, facing = session.probe.place
        yaw, pitch, distance = THING_SHOT if routine.prop else SPIN_SHOT
        if routine.prop:
            (x, _, z), yaw = routine.prop.place, yaw + routine.prop.facing
        elif isinstance(table, SpinTable):
            x, z = table.at or (x, z)
            yaw += facing if table.facing is None else math.radians(table.facing)
            x, z = x + AMONG_GHOSTS * math.cos(yaw), z - AMONG_GHOSTS * math.sin(yaw)
            clear = max(camera.size[0] - em(feeling.WIDTH + panel_width), em(feeling.WIDTH))
            distance = max(distance, GHOSTS_SPAN / (clear * camera.pixel_size))
        session.options.follow = False
        camera.look((x, MIDDLE, z), yaw=yaw, pitch=pitch, distance=distance)

    def _open_panel(self) -> "FlowPanel":
        from shosa.ui.flow.panel import FlowPanel

        self.panel = self.panel or FlowPanel(self._session)
        self.panel.is_open = True
        return self.panel
