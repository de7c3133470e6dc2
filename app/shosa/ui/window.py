"""One window, and the loop that runs it."""

import math
import time
from collections.abc import Iterator
from typing import Any

from imgui_bundle import imgui

from shosa.motion.skeleton import HIPS
from shosa.stage.filming import Dolly
from shosa.stage.scenes import Shot
from shosa.ui import feeling, gestures, help, presenting, reach, theme, widgets
from shosa.ui.backend import Backend
from shosa.ui.debug import overlay
from shosa.ui.keys import read_keys
from shosa.ui.menu import Menu, Tool
from shosa.ui.mouse import Mouse
from shosa.ui.opening import Opener
from shosa.ui.recorder import Recorder
from shosa.ui.session import LONGEST_STEP, Session
from shosa.ui.theme import em
from shosa.ui.timeline import Timeline
from shosa.ui.traces import HAND_TRAIL_SECONDS, Traces
from shosa.view import View
from shosa.view.loudspeaker import Loudspeaker

MARGIN = 0.5  # em around the panels
TOOL_WIDTH = 36.0  # em, of the Lab and the verb maker
RACE_PITCH, RACE_DISTANCE = 0.5, 18.0  # radians and m, of the camera
MOVED = 0.05  # m that the camera goes before those who look at it are told
SHORTEST_FRAME = 1 / 144  # s, where the display does not pace the loop
WATCH_EVERY = 1 / 125  # s of the stage's time between the samples of meters and trails
RECENTRING = 8.0  # 1/s at which the picture slides clear of a panel that opens
LEAD_IN = 4.0  # s before the place that a replay jumps to, with which the plots are filled


class Window:
    def __init__(
        self, view: View, backend: Backend, session: Session, desktop_scale: float
    ) -> None:
        self.view, self.session, self.options = view, session, session.options
        self.recorder = Recorder(session)
        self.overlay = overlay.Overlay(session, view)
        self._backend, self._desktop_scale = backend, desktop_scale
        self.opener = Opener(session)
        meters = self.overlay.responsiveness.meter_of
        self._mouse = Mouse(session, view)
        self.menu = Menu(session, view, self.recorder, self.opener, meters)
        self._mouse.claims.append(lambda at: bool(self.menu.direct and self.menu.direct.claim(at)))
        self._traces = Traces(session)
        self._timeline: Timeline | None = None
        self._tool: Tool | None = None
        self._say_box, self._loudspeaker, self._dolly = (
            presenting.SayBox(session),
            Loudspeaker(),
            Dolly(),
        )
        self._scale, self._quality = self.options.scale, self.options.quality
        self._showing, self._watched, self._frames = -1, 0.0, 0

    def frames(self) -> Iterator[None]:
        """Run in real time until the user leaves, yielding after each frame."""
        before = time.perf_counter()
        while not (self.session.quit or self._backend.closed):
            time.sleep(max(before + SHORTEST_FRAME - time.perf_counter(), 0))
            now = time.perf_counter()
            self.frame(now - before)
            before = now
            yield

    def frame(self, seconds: float) -> None:
        """Take input, move the stage on by so much of the clock's time, and draw."""
        session, view = self.session, self.view
        self._apply_options()
        self._backend.begin_frame(seconds)
        typing = imgui.get_io().want_text_input or self.menu.prompt.is_open
        if (
            not typing
            and imgui.is_key_pressed(imgui.Key.escape)
            and imgui.is_popup_open("", imgui.PopupFlags_.any_popup)
        ):
            imgui.internal.close_popup_to_level(0, True)
            typing = True
        top = self.menu.draw() + em(MARGIN)
        self._keep_up_with_session()
        direct = self.menu.direct
        with session.reporting():
            if direct:
                direct.update()
        with session.reporting():
            if not typing:
                read_keys(session, view, self.recorder, direct.read_keys() if direct else "")
            self._mouse.update()
        with session.reporting():
            self.opener.update(seconds)
        left, right, bottom = self._panels(top)
        self._messages(left, right, top, bottom)
        self._keep_up_with_session()

        began = time.perf_counter()
        session.advance(seconds, self.overlay.tick, self._watch)
        self._refill_after_a_jump()
        self.overlay.watch_frame(seconds, time.perf_counter() - began)

        self._play_voices()
        self._move_camera(seconds)
        self._centre_on((left + right) / 2, (top + bottom) / 2, seconds)
        self._traces.draw(view.camera)
        self._backend.end_frame()
        marks = [*self._traces.marks(), *self._of_tool("marks")]
        ghosts = self._of_tool("ghosts")
        view.draw(session.stage.bodies(), marks, session.stage.things, ghosts)
        self._frames += 1

    def close(self) -> None:
        if self.menu.direct:
            self.menu.direct.close()
        self.session.stop_recording()
        self.recorder.exporter.close()
        self.overlay.close()
        self._loudspeaker.close()
        if self.session.studio:
            self.session.studio.close()
        if lab := self.menu.walkers.lab:
            lab.close()

    def _apply_options(self) -> None:
        """Only changes are applied, so that a flag on the command line holds until then."""
        options = self.options
        if self._scale != options.scale:
            self._scale = options.scale
            theme.apply(options.scale or self._desktop_scale)
        if self._quality != options.quality:
            self._quality = self.view.quality = options.quality

    def _keep_up_with_session(self) -> None:
        session = self.session
        if self._showing != session.showing:
            self._showing = session.showing
            self.view.show_scene(session.stage.scene)
            self._forget()
            self._dolly = Dolly()
            self._loudspeaker.follow((), 0.0)
            if session.lanes and not session.player:
                self.view.camera.look(
                    (0, 0.6, 0), yaw=0.0, pitch=RACE_PITCH, distance=RACE_DISTANCE
                )
        if session.player is None:
            self._timeline = None
        elif self._timeline is None or self._timeline.player is not session.player:
            self._timeline = Timeline(session, session.player, self.recorder)

    def _forget(self) -> None:
        self._traces = Traces(self.session)
        self.overlay.forget()

    def _watch(self) -> None:
        self.overlay.watch_tick()
        if abs(self.session.stage.time - self._watched) >= WATCH_EVERY:
            self._watched = self.session.stage.time
            self.overlay.responsiveness.watch()
            self._traces.watch()

    def _refill_after_a_jump(self) -> None:
        if self._timeline and (player := self._timeline.player).jumped:
            self._forget()
            if not self._timeline.dragging:
                seconds = LEAD_IN if self.options.debug else HAND_TRAIL_SECONDS
                player.lead_in(seconds, self.overlay.tick or LONGEST_STEP, self._watch)

    def _panels(self, top: float) -> tuple[float, float, float]:
        """Returns the left, right and bottom edges of what they leave clear."""
        session, (width, height) = self.session, imgui.get_io().display_size
        margin = em(MARGIN)
        left, right, bottom = margin, width - margin, height - margin
        if tool := self._open_tool():
            size = min(em(getattr(tool, "width", TOOL_WIDTH)), right - left), max(bottom - top, 1)
            with widgets.panel("tool", (right, top), size, (1, 0)):
                tool.draw()
            right -= size[0] + margin
        elif self.options.debug and session.selected:
            size = em(overlay.WIDTH), max(bottom - top, 1)
            with widgets.panel("debug", (right, top), size, (1, 0)):
                self.overlay.draw()
            right -= size[0] + margin
        racing, direct = tool and session.lanes and not session.player, self.menu.direct
        if not self.options.panels or racing or (direct and direct.fills_the_stage):
            return left, right, bottom
        timeline = self._timeline if session.player else None
        room = max(right - left, em(20))
        name, size = (
            ("timeline", (room, 0))
            if timeline
            else (
                "gestures",
                (min(room, em(presenting.WIDEST if session.host else gestures.WIDEST)), 0),
            )
        )
        with widgets.panel(
            name, ((left + right) / 2, bottom), size, (0.5, 1), tallest=height / 2.5
        ):
            if timeline:
                timeline.draw()
            elif session.host:
                presenting.draw_questions(session)
            elif session.selected:
                gestures.draw_gestures(session)
                self._say_box.draw()
        bottom = widgets.places[name][1] - margin
        if session.host:
            return left, right, bottom
        if session.selected:
            with widgets.panel(
                "feeling", (left, top), (em(feeling.WIDTH), 0), tallest=bottom - top
            ):
                feeling.draw_feeling(session, bottom - top)
            reach.draw_hands(session, right, bottom)
        return left + em(feeling.WIDTH) + margin, right, bottom

    def _open_tool(self) -> Tool | None:
        """They share one place with the overlay, and the latest to be asked for has it."""
        tools = [tool for tool in self.menu.tools if tool and tool.is_open]
        if self._tool and self._tool in tools and (len(tools) > 1 or self.options.debug):
            self._tool.is_open = False
            tools.remove(self._tool)
        self._tool = tools[0] if tools else None
        self.options.debug &= not tools
        return self._tool

    def _of_tool(self, what: str) -> list[Any]:
        return list(getattr(self._tool, what)()) if hasattr(self._tool, what) else []

    def _out_of_sight(self, left: float, right: float) -> bool:
        x, y = self.view.camera.project(self.session.agent.positions[HIPS])
        return not (self.options.follow or (left < x < right and 0 < y < self.view.camera.size[1]))

    def _messages(self, left: float, right: float, top: float, bottom: float) -> None:
        session, middle = self.session, (left + right) / 2
        bottom = presenting.draw_subtitles(session, left, right, bottom)
        if doing := self.opener.chores.doing or self._awaited():
            widgets.caption(f"{doing}...", middle, bottom)
        elif session.selected and (status := gestures.status_line(session)):
            widgets.caption(status, middle, bottom)
        elif (
            session.selected
            and not (session.player or session.host)
            and self._out_of_sight(left, right)
        ):
            widgets.caption(f"Press F to follow {session.selected}.", middle, bottom)
        directed = self.menu.direct and self.menu.direct.fills_the_stage  # the keys are others
        if session.notice:
            help.draw_notice(session, session.notice, self.recorder, middle, top)
        elif self.options.hint and not (session.player or session.host or directed):
            help.draw_hint(self.options, middle, top)
        self.recorder.exporter.draw()
        if session.help:
            help.draw_help(session)

    def _awaited(self) -> str:
        stage = self.session.stage
        return "Preparing the voice" if stage.dubbing.holds_up(stage.director) else ""

    def _play_voices(self) -> None:
        session, stage = self.session, self.session.stage
        scrubbing = bool(self._timeline and self._timeline.dragging)
        heard = self.options.voices and not (session.paused or session.slow or scrubbing)
        self._loudspeaker.follow(stage.director.talk.speaking.values() if heard else (), stage.time)

    def _shot(self) -> Shot:
        camera = self.view.camera
        x, y, z = camera.target.tolist()
        return Shot((x, y, z), camera.yaw, camera.pitch, camera.distance)

    def _move_camera(self, seconds: float) -> None:
        session, camera, stage = self.session, self.view.camera, self.session.stage
        scripted = self._dolly.shot(stage.director.realizer.camera, stage.time, self._shot())
        if self._mouse.moves_camera:
            self._dolly.let_go()
        if session.player and session.player.recorded_camera:
            if shot := session.player.recording.camera:
                camera.look(shot.target, yaw=shot.yaw, pitch=shot.pitch, distance=shot.distance)
        elif scripted and not session.player:
            camera.look(scripted[0], yaw=scripted[1], pitch=scripted[2], distance=scripted[3])
        elif self.options.follow and session.selected:
            hips, direct = session.agent.positions[HIPS], self.menu.direct
            camera.follow(direct.focus(hips) if direct else hips, seconds)
        gazes = session.live.director.cast.gazes
        if (
            not session.player
            and gazes.watch_viewer
            and math.dist(gazes.viewer, camera.eye) > MOVED
        ):
            session.live.move_viewer(camera.eye)
        if journal := session.stage.journal:
            journal.note_camera(self._shot())

    def _centre_on(self, x: float, y: float, seconds: float) -> None:
        """Keep the camera's target in the middle of the part that the panels leave clear."""
        camera, (width, height) = self.view.camera, imgui.get_io().display_size
        share = min(RECENTRING * seconds, 1.0) if self._frames > 2 else 1.0
        right, down = camera.shift
        camera.shift = (
            right + (x - width / 2 - right) * share,
            down + (y - height / 2 - down) * share,
        )
