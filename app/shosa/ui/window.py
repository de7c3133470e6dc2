"""One window, and the loop that runs it."""

import contextlib
import math
import time
from collections.abc import Iterator

from imgui_bundle import imgui

from shosa.errors import ShosaError
from shosa.remote.vmc import VmcSender
from shosa.scenes.files import Scene
from shosa.ui import kiosk, theme, widgets
from shosa.ui.backend import Backend
from shosa.ui.camera_work import CameraWork
from shosa.ui.clock import LONGEST_STEP
from shosa.ui.debug import overlay
from shosa.ui.keys import read_keys, read_window_keys
from shosa.ui.layout import Layout
from shosa.ui.menu import Menu
from shosa.ui.mouse import Mouse
from shosa.ui.notices import PROBLEM, Notice
from shosa.ui.opening import Opener
from shosa.ui.recorder import Recorder
from shosa.ui.session import Session
from shosa.ui.speech_playback import SpeechPlayback
from shosa.ui.steering import Stick
from shosa.ui.studio import Studio
from shosa.ui.timeline import Timeline
from shosa.ui.traces import HAND_TRAIL_SECONDS, Traces
from shosa.view import View
from shosa.view.scene_models import scene_models
from shosa.view.secondary_motion import SecondaryMotion

EXPORT_YIELD, LONGEST_YIELD = 3.0, 0.25  # times its own work, and s, that a frame then lasts
SHORTEST_FRAME = 1 / 144  # s, where the display does not pace the loop
PREVIEW_FRAME = 1 / 30  # s, as poses are stored; opening the recording needs the processor too
NOTHING_YET, PREVIEWING = -1, -2  # in place of the count of what the session has shown
WATCH_EVERY = 1 / 125  # s of the stage's time between the samples of meters and trails
WAITING_AT = 0.8  # of the window's height, where it says what it waits for
LEAD_IN = 4.0  # s before the place that a replay jumps to, with which the plots are filled


class Window:
    def __init__(
        self,
        view: View,
        backend: Backend,
        session: Session,
        desktop_scale: float,
        *,
        is_kiosk: bool = False,
        shot_size: str | None = None,
        vmc: VmcSender | None = None,
    ) -> None:
        self._is_kiosk, self._vmc = is_kiosk, vmc
        self.view, self.session, self.options = view, session, session.options
        self.recorder = Recorder(session)
        self.overlay = overlay.Overlay(session, view)
        self._backend, self._desktop_scale = backend, desktop_scale
        self.opener = Opener(session)
        meters = self.overlay.responsiveness.meter_of
        self._mouse, self._stick = Mouse(session, view), Stick(session)
        self.menu = Menu(session, view, self.recorder, self.opener, meters)
        self._mouse.claims.append(lambda at: bool(self.menu.direct and self.menu.direct.claim(at)))
        self._traces = Traces(session)
        self._cloth = SecondaryMotion(view.camera)
        self._timeline: Timeline | None = None
        self._layout = Layout(session, view, self.menu, self.overlay, self.recorder)
        self._camera_work = CameraWork(session, view.camera, shot_size)
        self._studio = Studio(session, view, self._camera_work.shot)
        self.playback = SpeechPlayback(session)
        self._scale, self._quality = self.options.scale, self.options.quality
        self._showing, self._watched = NOTHING_YET, 0.0
        session.project.camera = self._studio.shot_of_stage
        session.project.is_watched = not (is_kiosk or session.link)
        backend.ask_before_closing()

    def frames(self) -> Iterator[None]:
        """Run in real time until the user leaves, yielding after each frame."""
        before = time.perf_counter()
        while not (self.session.quit or self._backend.closed):
            shortest = PREVIEW_FRAME if self.session.preview else SHORTEST_FRAME
            if self.recorder.exporter.running:  # which draws too, perhaps on the same cores
                worked = time.perf_counter() - before
                shortest = max(min(EXPORT_YIELD * worked, LONGEST_YIELD), shortest)
            time.sleep(max(before + shortest - time.perf_counter(), 0))
            now = time.perf_counter()
            self.frame(now - before)
            before = now
            yield

    def frame(self, seconds: float) -> None:
        """Take input, move the stage on by so much of the clock's time, and draw."""
        session = self.session
        self._apply_options()
        self._backend.begin_frame(seconds)
        if self._backend.take_close_request():
            self.menu.project.quit()
        if self._previews(seconds):
            return
        middle = kiosk.draw(session) if self._is_kiosk else self._draw_panels(seconds)
        self._keep_up_with_session()

        began = time.perf_counter()
        scrubbing = bool(self._timeline and self._timeline.dragging)
        paced = self.playback.pace(seconds, scrubbing=scrubbing)
        session.advance(paced, self.overlay.tick, self._after_step)
        self._refill_after_a_jump()
        self.overlay.watch_frame(seconds, time.perf_counter() - began)

        if self._vmc:
            self._vmc.send(session.stage, session.selected)
        session.drafts.update(seconds)
        self.playback.before_draw()
        if editor := self.menu.files.editing:
            self._camera_work.centre_on(*middle, math.inf)  # handles must not slide away
            self._end_frame()
            self.view.draw([editor.body(seconds)], ghosts=editor.ghosts())
        else:
            self._draw_stage(seconds, middle)
        self.playback.after_draw()

    def show_waiting(self, words: str) -> None:
        """Draw the last picture again, with these words, from anywhere in a frame that waits."""
        with self._backend.interlude():
            _caption(words)
        self.view.leave_out([])
        self.view.render()

    def _end_frame(self) -> None:
        self._backend.end_frame()
        self.view.leave_out(self._backend.covered)

    def _previews(self, seconds: float) -> bool:
        """Whether it has drawn a recording's stored poses, which loop until it has been opened.

        Escape gives the recording up.
        """
        session, view = self.session, self.view
        if session.preview:
            with session.reporting():
                session.jobs.poll()
            if imgui.is_key_pressed(imgui.Key.escape) or self.menu.project.is_asking:
                session.preview = None
        if not (preview := session.preview):
            return False
        if view.scene is not preview.stage.scene:
            self._show_scene(preview.stage.scene)
            self.playback.stop()
        with contextlib.suppress(ShosaError):  # opening it meets the same damage, and reports it
            later = preview.time + seconds * (self._showing == PREVIEWING)
            preview.seek(later if later <= preview.duration else 0.0)
        self._showing, (target, yaw, pitch, distance) = PREVIEWING, preview.camera
        view.camera.look(target, yaw=yaw, pitch=pitch, distance=distance)
        run = widgets.clock(preview.end, 0)
        _caption(f"Preview. Replaying {run} of commands (Esc cancels)")
        self._end_frame()
        view.draw(preview.stage.bodies(), things=preview.stage.things)
        return True

    def _draw_stage(self, seconds: float, middle: tuple[float, float]) -> None:
        session, view = self.session, self.view
        focus = self.menu.direct.focus if self.menu.direct else None
        self._camera_work.move(seconds, focus, by_hand=self._mouse.moves_camera)
        self._camera_work.centre_on(*middle, seconds)
        if not self._is_kiosk:
            self._traces.draw(view.camera)
        self._end_frame()
        marks = [] if self._is_kiosk else [*self._traces.marks(), *self._layout.of_tool("marks")]
        ghosts = self._layout.of_tool("ghosts")
        stage, subject = session.stage, self._camera_work.subject
        view.draw(self._cloth.bodies(stage), marks, stage.things, ghosts, subject, stage.time)

    def close(self) -> None:
        self.session.drafts.close()
        if self.menu.direct:
            self.menu.direct.close()
        self.session.stop_recording()
        self.recorder.exporter.close()
        self.overlay.close()
        self.playback.stop()
        if self.session.kit.speech_worker:
            self.session.kit.speech_worker.close()
        if race := self.menu.demos.race:
            race.close()
        if lab := self.menu.walkers.lab:
            lab.close()

    def _draw_panels(self, seconds: float) -> tuple[float, float]:
        """Act on the keys and the mouse too. Returns the middle of what the panels leave clear."""
        session = self.session
        is_asked = self.menu.prompt.is_open or self.menu.project.is_asking
        typing = imgui.get_io().want_text_input or is_asked
        if (
            not typing
            and imgui.is_key_pressed(imgui.Key.escape)
            and imgui.is_popup_open("", imgui.PopupFlags_.any_popup)
        ):
            imgui.internal.close_popup_to_level(0, True)
            typing = True
        bar = self.menu.draw()
        self._keep_up_with_session()
        direct = self.menu.direct
        with session.reporting():
            if direct:
                direct.update()
        with session.reporting():
            escaped = read_window_keys(session, self.recorder, typing=typing)
            if not (is_asked or self._layout.tool_saves):
                self.menu.project.read_keys()
            if editor := self.menu.files.editing:
                editor.read_keys()
                self._mouse.move_camera()
            else:
                if not (typing or escaped):
                    taken = direct.read_keys() if direct else ""
                    read_keys(session, self._reset_camera, taken)
                self._stick.update(seconds, self.view.camera.yaw, typing=typing)
                self._mouse.update()
        with session.reporting():
            self.opener.update(seconds)
        middle = self._layout.draw(bar, self._timeline)
        if problem := self._backend.clipboard.take_problem():
            session.notice, session.remark = Notice(PROBLEM, problem), ""
        return middle

    def _reset_camera(self) -> None:
        self.view.reset_camera()
        self._camera_work.track()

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
        self.menu.keep_up()
        if self._showing != session.showing:
            self._show_scene(session.stage.scene)
            self._showing = session.showing
            self._forget()
            self._camera_work.begin()
            self.playback.stop()
        self._studio.keep_up(self.menu.files.editing)
        if session.player is None:
            self._timeline = None
        elif self._timeline is None or self._timeline.player is not session.player:
            self._timeline = Timeline(session, session.player, self.recorder)

    def _show_scene(self, scene: Scene) -> None:
        if self._showing == NOTHING_YET:
            self.view.show_scene(scene)
            self.view.prepare([])  # so that there is a picture to wait on, with its near walls open
        else:
            self.session.jobs.wait_for("Building the scene", lambda: scene_models(scene))
            self.view.show_scene(scene)

    def _forget(self) -> None:
        self._traces = Traces(self.session)
        self._cloth = SecondaryMotion(self.view.camera)
        self.overlay.forget()

    def _after_step(self, dt: float) -> None:
        if not self._is_kiosk:
            self._watch()
        self._cloth.follow(self.session.stage)
        self.playback.note_step(dt)

    def _watch(self) -> None:
        self.overlay.watch_tick()
        if abs(self.session.stage.time - self._watched) >= WATCH_EVERY:
            self._watched = self.session.stage.time
            self.overlay.responsiveness.watch()
            self._traces.watch()

    def _refill_after_a_jump(self) -> None:
        if self._timeline and (player := self._timeline.player).jumped:
            self._forget()
            self.playback.stop()
            if not self._timeline.dragging:
                self._cloth.seek(player.recording, player.recording.time)
                seconds = LEAD_IN if self.options.debug else HAND_TRAIL_SECONDS
                player.lead_in(seconds, self.overlay.tick or LONGEST_STEP, self._watch)


def _caption(words: str) -> None:
    width, height = imgui.get_io().display_size
    widgets.caption(f"{words}...", width / 2, height * WAITING_AT)
