"""The Direct panel: choices, a performance, and the graph that both play on."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from imgui_bundle import imgui

from shosa.actions.events import PERFORMANCE
from shosa.actions.graph.repertoire import graph_of
from shosa.graphs.graph import Graph
from shosa.graphs.search import MOST_OFFERS
from shosa.graphs.vision.gallery import gallery_of
from shosa.motion.jit import Array
from shosa.stage.graph_probe import GraphProbe
from shosa.ui import widgets
from shosa.ui.direct.choices import COLOURS, Choices
from shosa.ui.direct.graph_view import GraphView
from shosa.ui.direct.performance import Performance
from shosa.ui.notices import PROBLEM
from shosa.ui.prompt import Prompt
from shosa.ui.session import Session
from shosa.ui.theme import em
from shosa.ui.walker_menu import WalkerMenu
from shosa.view import Ghost, Mark, View

WIDTHS = {"Choice": 19.0, "Performance": 32.0, "Graph": 30.0}  # em
VIDEOS = (".mp4", ".mov", ".m4v", ".webm", ".mkv", ".avi", ".mpg", ".wmv", ".ogv", ".gif")
KEYS = "12345"  # the choices, and then others
PITCH, DISTANCE = 0.5, 12.0  # rad and m, of a camera that takes in the ghosts
FURTHEST = 16.0  # m, beyond which their tags hide them
MOST_CAMERAS = 9
BUILDING = "Building the motion graph"


class Direct:
    def __init__(self, session: Session, view: View, walkers: WalkerMenu, prompt: Prompt) -> None:
        self.is_open, self.page, self.camera = False, "Choice", 0
        self.choices, self.performance = Choices(session, view), Performance(session)
        self._session, self._view, self._walkers, self._prompt = session, view, walkers, prompt
        self._graph_view = GraphView()
        self._graph: Graph | None = None  # the latest that was built
        self._motions = walkers.motions
        self._borrowed_camera = False  # it follows only because of this panel

    @property
    def width(self) -> float:
        return WIDTHS[self.page]

    @property
    def role(self) -> GraphProbe | None:
        return self._session.probe.graph if self._session.selected else None

    @property
    def _chooser(self) -> GraphProbe | None:
        return role if self.is_open and (role := self.role) and role.is_offering else None

    @property
    def fills_the_stage(self) -> bool:
        """The usual panels make way for the ghosts, and for a performance."""
        acting = self.is_open and self.role and self.role.doing == PERFORMANCE
        return bool(self._chooser or self.performance.feed or acting) and not self._session.player

    def focus(self, hips: Array) -> Array:
        """What a following camera looks at: the middle of the agent and its ghosts."""
        places = [hips, *(each.place for each in self.choices.shown if self._chooser)]
        return (np.min(places, axis=0) + np.max(places, axis=0)) / 2 * (1, 0, 1) + hips * (0, 1, 0)

    def open(self, page: str) -> None:
        self.is_open, self.page = True, page
        if page != "Performance" and not (self.role or self._session.player):
            self.offer()

    def offer(self) -> None:
        def begin(motions: tuple[str, ...]) -> None:
            if not self._chooser:
                self._stand_back(DISTANCE)
            self._session.direct().offer_choices(motions, wait=self._session.clock.paused)

        self._with_graph(begin, for_performance=False)

    def watch(self, video: Path | None) -> None:
        """A video, or else the camera."""
        from shosa.graphs.vision import footage, models, watching  # they need an extra

        if video:
            footage.Video(video)
        self.is_open, self.page, number = True, "Performance", self.camera
        if (notice := self._session.notice) and notice.title == PROBLEM:
            self._session.notice = None  # it would be taken for this attempt's

        def begin(motions: tuple[str, ...]) -> None:
            graph = graph_of(motions, exercises=True)
            sights = (
                watching.watch_video(graph, video)
                if video
                else watching.watch_camera(graph, footage.Camera(number))
            )
            self.performance.begin(sights, motions, live=video is None)
            self._stand_back(DISTANCE / 2)

        def build(_: object) -> None:
            if self.is_open:
                self._with_graph(begin, for_performance=True)

        def fetch(_: object = None) -> None:
            self._session.jobs.add("Getting the pose model", models.both, build)

        if video:
            fetch()
        else:
            camera = footage.Camera(number)
            self._session.jobs.add("Trying the camera", camera.check_and_close, fetch)

    def ask_for_video(self) -> None:
        self._prompt.ask("A video of one person", self.watch, suffixes=VIDEOS)

    def update(self) -> None:
        """Call every frame. A camera is never left on behind a closed panel."""
        if not self.is_open or (self.performance.is_live and self.page != "Performance"):
            self.performance.stop()
        if not self.is_open:
            self._return_camera()
        self.performance.update()

    def read_keys(self) -> str:
        """Returns the keys that it has taken from the gestures."""
        if not (role := self._chooser):
            return KEYS if self.is_open and self._session.jobs.has(BUILDING) else ""
        pressed = [imgui.is_key_pressed(getattr(imgui.Key, f"_{key}"), False) for key in KEYS]
        if pressed[MOST_OFFERS]:
            self.offer()
        elif any(pressed[: len(role.offers)]):
            self._session.direct().choose(pressed.index(True))
        return KEYS

    def claim(self, pixel: tuple[float, float]) -> bool:
        if name := self._chooser and not self._session.aim.waiting and self.choices.at(pixel):
            self._choose(name)
        return bool(name)

    def ghosts(self) -> list[Ghost]:
        return self.choices.ghosts()

    def marks(self) -> list[Mark]:
        return self.choices.marks()

    def draw(self) -> None:
        imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + em(self.width - min(WIDTHS.values())))
        for page in WIDTHS:  # from the right edge, which stays put when the width changes
            if widgets.button(page, lit=page == self.page, name=f"page {page}"):
                self.page = page
            imgui.same_line()
        imgui.new_line()
        self.choices.pointed *= not imgui.get_io().want_capture_mouse
        with self._session.reporting():
            self._clips()
            if self.page == "Performance":
                self._performance()
            else:
                self._choices()
            if self.page == "Graph" and (graph := self.role.graph if self.role else self._graph):
                self._graph_view.draw(graph, self.role)
            if widgets.button("Close", -1, name="Close Direct"):
                self.is_open = False
                if self.role and not self._session.player:
                    self._session.agent.halt()
        self.choices.update(self._chooser, imgui.get_window_pos().x)

    def close(self) -> None:
        self._return_camera()
        self.performance.close()
        self._graph_view.close()

    def _clips(self) -> None:
        imgui.set_next_item_width(-em(2.6))
        is_open = imgui.begin_combo("Clips", widgets.literal(self._walkers.clips_name))
        if is_open:
            with self._session.reporting():
                self._walkers.clips()
            imgui.end_combo()
        else:
            widgets.name_last("direct clips")
        if self._motions != self._walkers.motions:
            self._motions = self._walkers.motions
            if self._chooser and not self._session.player:
                self.offer()

    def _choices(self) -> None:
        if not (role := self._chooser):
            if widgets.button("Offer choices", -1) and self._session.selected:
                self.offer()
            widgets.note("The agent shows what it can do next, until it is told anything else.")
            return
        offers = role.offers
        for index in range(MOST_OFFERS) if self.page == "Choice" else ():
            name = offers[index].name if index < len(offers) else ""
            imgui.push_style_color(imgui.Col_.text, imgui.ImVec4(*COLOURS[index], 1))
            pressed = widgets.button(f"{index + 1}  {name}", -1, name=f"choice {index + 1}")
            imgui.pop_style_color()
            if imgui.is_item_hovered():
                self.choices.pointed = name
            if pressed and name:
                self._choose(name)
        if self.page == "Choice":
            if widgets.button(f"{KEYS[-1]}  Other choices", -1, name="Other choices"):
                self.offer()
            widgets.note(
                "Click a ghost, or press its number. Point at one to see it move. One that would "
                "hide another stands aside, on a dashed line. Esc ends this."
            )
            stuck = "There is no room here. Click the floor to walk elsewhere." * role.is_stuck
            imgui.text_wrapped(f"Doing: {role.doing}" if role.doing else stuck)

    def _performance(self) -> None:
        performance, width = self.performance, widgets.share_of_row(3)
        if widgets.button("A video...", width):
            self.ask_for_video()
        imgui.same_line()
        if performance.feed:
            label = "Close the camera" if performance.is_live else "Stop"
            if widgets.button(label, width, lit=True, name="Stop watching"):
                performance.stop()
        elif widgets.button("Open the camera", width, tip="Nothing that it sees is stored."):
            self.watch(None)
        imgui.same_line()
        imgui.set_next_item_width(width)
        self.camera = imgui.slider_int("##camera", self.camera, 0, MOST_CAMERAS, "camera %d")[1]
        performance.draw()
        widgets.note(
            "One person, seen from head to foot by a camera that stays in one place. The agent "
            "does the nearest thing that the clips have."
        )

    def _choose(self, name: str) -> None:
        """It may have been withdrawn since it was drawn."""
        if name in [choice.name for choice in self._session.agent.choices]:
            self._session.direct().choose(name)

    def _with_graph(
        self, then: Callable[[tuple[str, ...]], None], *, for_performance: bool
    ) -> None:
        session, motions, showing = self._session, self._walkers.motions, self._session.showing

        def build() -> Graph:
            graph = graph_of(motions, exercises=for_performance)
            if for_performance:
                gallery_of(graph)
            return graph

        def begin(graph: Graph) -> None:
            self._graph = graph
            if self.is_open and session.selected and session.showing == showing:
                then(motions)

        session.jobs.add(BUILDING, build, begin)

    def _stand_back(self, distance: float) -> None:
        camera, options = self._view.camera, self._session.options
        self._borrowed_camera, options.follow = self._borrowed_camera or not options.follow, True
        camera.look(
            camera.target,
            pitch=max(camera.pitch, PITCH * distance / DISTANCE),
            distance=min(max(camera.distance, distance), FURTHEST),
        )

    def _return_camera(self) -> None:
        if self._borrowed_camera:
            self._borrowed_camera = self._session.options.follow = False
