"""Opens the window as the command line and the remembered settings ask, and tidies up after it."""

import contextlib
import gc
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from panda3d import core as p3d

from shosa import signals
from shosa.bml.script_files import load_script
from shosa.errors import BadValueError
from shosa.formats.logs.reader import LogFormat
from shosa.journal.reader import read_tape
from shosa.journal.writer import check_free
from shosa.locomotion.spec import WalkerSpec, choose, motion_paths
from shosa.measures.logs import score_agents
from shosa.remote.vmc import sending
from shosa.scenes.characters import character_named
from shosa.scenes.files import load_scene, scene_names
from shosa.speech import voices
from shosa.ui import compiling, kiosk, rehearsal, scene_changes, theme, warmup
from shosa.ui.backend import Backend
from shosa.ui.background_jobs import short_turns
from shosa.ui.drafts import WHERE
from shosa.ui.notices import Notice
from shosa.ui.options import Options, OptionsFile
from shosa.ui.session import Session
from shosa.ui.starting import warm_up
from shosa.ui.window import Window
from shosa.verbs.files import read_verb
from shosa.view import View
from shosa.view.background import read_background
from shosa.view.see_through import make_see_through
from shosa.view.shot_sizes import shot_size

if TYPE_CHECKING:
    from shosa.remote.link import Link

SIZE = (1280, 720)  # pixels, at a scale of 1
SMALLEST = (480, 320)  # that a remembered size opens at
CENTRED = (-2, -2)  # as Panda3D spells it
MOST_MENTIONED = 5  # drafts
SCREEN_SHARE = 0.92  # the most of the screen that a new window takes unasked


@dataclass(frozen=True)
class Launch:
    """What is left as None is as it was last time."""

    scene: str | None = None
    character: str | None = None
    walker: str | None = None
    motions: Sequence[str] = ()
    logs: Sequence[Path] = ()
    files: Sequence[Path] = ()  # as for File > Open
    seed: int = 0
    verbs: Sequence[Path] = ()
    size: tuple[int, int] | None = None
    scale: float | None = None
    quality: str | None = None
    record: Path | None = None
    overwrite: bool = False
    replay: Path | None = None
    offscreen: bool = False
    warms_up: bool = False  # even offscreen, as a window does
    link: "Link | None" = None
    script: Path | None = None
    voices: Path | None = None
    choices: bool = False
    mimic: Path | None = None
    camera: int | None = None
    kiosk: bool = False
    fullscreen: bool = False
    shot: str | None = None
    background: str | None = None
    vmc: str | None = None


def run(launch: Launch) -> None:
    with open_window(launch) as window:
        if window:
            # Leaving between frames finishes the recording, and keeps the settings.
            signals.on_request(lambda: setattr(window.session, "quit", True))
            for count, _ in enumerate(window.frames()):
                if count == 0:
                    settle_in()


def settle_in() -> None:
    """Do what has been put off until after the first frame."""
    gc.freeze()  # or each full collection would hold up a frame
    gc.enable()  # which the command line turned off
    threading.Thread(target=rehearsal.import_panels, daemon=True).start()


@contextlib.contextmanager
def open_window(launch: Launch) -> Iterator[Window | None]:
    """Gives None if the user closes it before it is ready."""
    _check_files(launch)
    background = None if launch.background is None else read_background(launch.background)
    remembered = None if launch.kiosk else OptionsFile()  # a kiosk is the same at every start
    options = remembered.options if remembered else Options()
    quality = options.quality if launch.quality is None else launch.quality
    with (
        sending(launch.vmc) as vmc,
        View(
            launch.size or SIZE, offscreen=launch.offscreen, quality=quality, background=background
        ) as view,
    ):
        zoom = view.window.get_pipe().get_display_zoom()
        desktop_scale = min(theme.SCALES[1:], key=lambda scale: abs(scale - zoom))
        scale = launch.scale or options.scale or desktop_scale
        if launch.fullscreen:
            _fill_screen(view)
        elif launch.size is None:
            _resize(view, options.size, scale)
        with contextlib.closing(Backend(view.window)) as backend:
            theme.load_font()
            theme.apply(scale)
            if warms_up := launch.warms_up or not launch.offscreen:
                warm_up(view, backend, shows_progress=not launch.kiosk)
            if backend.closed:
                yield None
                return
            window = Window(
                view,
                backend,
                _session(launch, options),
                desktop_scale,
                is_kiosk=launch.kiosk,
                shot_size=launch.shot,
                vmc=vmc,
            )
            if remembered is None:
                kiosk.set_up(window.session, view)
            elif remembered.notice:
                window.session.notice = Notice("Settings", remembered.notice)
            elif not (launch.link or launch.script):  # there may be an audience
                _mention_drafts(window.session)
            if background and background.is_transparent:
                _show_the_desktop(view, window.session)
            try:
                if launch.record:
                    window.recorder.start(launch.record, overwrite=launch.overwrite)
                _direct(launch, window)
                for path in launch.files:
                    with window.session.reporting():
                        window.opener.open(path)
                with contextlib.ExitStack() as stack:
                    stack.enter_context(short_turns())
                    window.session.jobs.meanwhile = window.show_waiting if warms_up else None
                    if warms_up and warmup.can_be_kept():
                        stack.enter_context(compiling.elsewhere(window.show_waiting))
                        stack.enter_context(rehearsal.behind())
                    yield window
            finally:
                window.close()
                if remembered:
                    options.size = options.size if launch.fullscreen else view.camera.size
                    remembered.save()


def _mention_drafts(session: Session) -> None:
    if (drafts := session.drafts.all) and not session.notice:
        titles = "\n".join(dict.fromkeys(draft.work.title for draft in drafts[:MOST_MENTIONED]))
        session.notice = Notice(f"You have drafts, under {WHERE}", titles)


def _check_files(launch: Launch) -> None:
    """A faulty file is refused before any window opens."""
    if launch.scene is not None:
        load_scene(launch.scene)
    if launch.character is not None:
        character_named(launch.character)
    _choice(launch)
    motion_paths(launch.motions)
    if launch.shot is not None:
        shot_size(launch.shot)
    for path in launch.logs:
        score_agents(path, LogFormat())
    for path in launch.verbs:
        read_verb(path)
    if launch.script:
        load_script(launch.script)
    if launch.voices:
        voices.find(launch.voices)
    if launch.record:
        check_free(launch.record, overwrite=launch.overwrite)
    if launch.replay:
        read_tape(launch.replay, skims=True)
    if sum([launch.choices, launch.mimic is not None, launch.camera is not None]) > 1:
        raise BadValueError("give only one of --choices, --mimic and --camera")
    if launch.kiosk and (
        launch.logs or launch.choices or launch.mimic or launch.camera is not None
    ):
        raise BadValueError(
            "--kiosk has no panels, which --log, --choices, --mimic and --camera need"
        )
    if launch.mimic or launch.camera is not None:
        from shosa.graphs.vision.footage import Video  # it needs an extra

        if launch.mimic:
            Video(launch.mimic)


def _direct(launch: Launch, window: Window) -> None:
    if launch.choices:
        window.menu.directing().open("WalkerSpec")
    elif launch.mimic or launch.camera is not None:
        panel = window.menu.directing()
        panel.camera = launch.camera or 0
        panel.watch(launch.mimic)


def _choice(launch: Launch) -> WalkerSpec | None:
    """Clips with no walker named are meant to be walked on, unless they are for directing."""
    walked = launch.motions and not (launch.choices or launch.mimic or launch.camera is not None)
    walker = launch.walker or ("matching" if walked else None)
    return choose(walker, launch.motions) if walker else None


def _session(launch: Launch, options: Options) -> Session:
    usual = options.scene if options.scene in scene_names() else Options().scene
    session = Session(
        launch.scene or usual,
        launch.seed,
        options,
        launch.verbs,
        launch.character,
        _choice(launch),
        launch.voices,
        keeps_journal=not launch.kiosk or bool(launch.record),
    )
    session.link = launch.link
    session.motions = motion_paths(launch.motions)
    scored = (log for path in launch.logs for log in score_agents(path, LogFormat()))
    session.logs = {log.name: log.curve for log in scored if log.scores}
    options.debug |= bool(launch.logs)
    if launch.script:
        scene_changes.open_script(session, launch.script, launch.scene)
    if launch.replay:
        session.replay(launch.replay)
    return session


def _show_the_desktop(view: View, session: Session) -> None:
    if isinstance(view.window, p3d.GraphicsWindow) and not make_see_through(view.window):
        advice = "For a chroma key, give --background a colour."
        session.notice = Notice("This desktop shows a transparent background as black", advice)


def _fill_screen(view: View) -> None:
    """At the screen's own resolution."""
    if isinstance(view.window, p3d.GraphicsWindow):
        pipe = view.window.get_pipe()
        size = pipe.get_display_width() or SIZE[0], pipe.get_display_height() or SIZE[1]
        view.window.request_properties(p3d.WindowProperties(fullscreen=True, size=size))


def _resize(view: View, remembered: tuple[int, int] | None, scale: float) -> None:
    if not isinstance(view.window, p3d.GraphicsWindow):
        return
    pipe = view.window.get_pipe()
    screen = pipe.get_display_width() or SIZE[0], pipe.get_display_height() or SIZE[1]
    if remembered:
        width, height = map(min, map(max, remembered, SMALLEST), screen)
    else:
        fitting = SCREEN_SHARE * min(screen[0] / SIZE[0], screen[1] / SIZE[1])
        width, height = (round(side * min(scale, max(fitting, 1.0))) for side in SIZE)
    if (width, height) != SIZE:
        view.window.request_properties(p3d.WindowProperties(size=(width, height), origin=CENTRED))
