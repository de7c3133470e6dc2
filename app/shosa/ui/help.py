"""The first-run hint, the help panel, and error messages."""

from imgui_bundle import imgui

from shosa.ui import theme, widgets
from shosa.ui.notices import Notice
from shosa.ui.options import Options
from shosa.ui.recorder import Recorder
from shosa.ui.session import Session
from shosa.ui.theme import em

FIRST_STEPS = (
    ("Click the floor", "to walk there."),
    ("Press 1", "to wave, then 2 to interrupt it with a bow."),
    ("Drag on the pad", "to change the feeling. H lists all the controls."),
)
CONTROLS = {
    "Walking": (
        ("Click the floor", "Walk there"),
        ("Click and drag", "Also set the final facing"),
        ("Hold still, then move", "Lead the agent"),
        ("Drag with Shift", "Sketch a path to walk"),
        ("X", "Halt"),
        ("Click an agent, or Tab", "Select"),
    ),
    "Gestures": (
        ("1 to 0, Q to R", "Play, interrupting at once"),
        ("With Shift", "Hold on the stroke"),
        ("With Ctrl", "Queue"),
        ("Esc", "Stop gestures, speech and scripts"),
    ),
    "Directing": (
        ("Direct > By choice", "Show what it can do next"),
        ("Click a ghost, or 1 to 4;  5", "Do that; show others"),
        ("Direct > By performance", "Act out a video or a camera"),
        ("Scene > Maze, Terrain", "Places to steer through"),
    ),
    "Hands": (
        ("Click a bowl, fan or tray", "Fetch it"),
        ("Click it again, then a place", "Put it down"),
    ),
    "Camera": (
        ("Right drag, or Alt drag", "Orbit"),
        ("Middle drag, or add Shift", "Pan"),
        ("Wheel", "Zoom"),
        ("F;  C", "Follow the agent; reset"),
    ),
    "Recording": (
        ("F9;  F8", "Record; save what just happened"),
        ("Comma;  arrows;  L", "In a replay: step back; skip; loop"),
        ("[  and  ]", "Trim its start and its end"),
    ),
    "Looking closely": (
        ("Space;  full stop", "Pause; one step"),
        ("S", "Slow motion"),
        ("D", "Debug overlay"),
        ("V", "Hide the panels"),
    ),
}


def draw_hint(options: Options, middle: float, top: float) -> None:
    with widgets.panel("hint", (middle, top), (0, 0), (0.5, 0)):
        imgui.begin_group()
        for action, result in FIRST_STEPS:
            imgui.text_colored(theme.GOLD, action)
            imgui.same_line(0, em(0.25))
            imgui.text(result)
        imgui.end_group()
        imgui.same_line(0, em(1))
        options.hint = not widgets.button("Got it")


def draw_help(session: Session) -> None:
    width, height = imgui.get_io().display_size
    with widgets.panel("help", (width / 2, height / 2), (em(28), 0), (0.5, 0.5), tallest=height):
        imgui.internal.bring_window_to_display_front(imgui.internal.get_current_window())
        for heading, rows in CONTROLS.items():
            imgui.separator_text(heading)
            for control, effect in rows:
                imgui.text_colored(theme.GOLD, control)
                imgui.same_line(em(13))
                imgui.text(effect)
        imgui.spacing()
        session.help = not widgets.button("Close", -1)


def draw_notice(
    session: Session, notice: Notice, recorder: Recorder, middle: float, top: float
) -> None:
    with widgets.panel("notice", (middle, top), (em(32), 0), (0.5, 0)), session.reporting():
        imgui.text_colored(theme.GOLD, notice.title)
        imgui.text_wrapped(notice.text)
        if notice.recording:
            if widgets.button("Replay"):
                session.replay(notice.recording)
            imgui.same_line()
            if widgets.button("Export...", name="Export it"):
                session.notice = None
                recorder.exporter.open(notice.recording)
            imgui.same_line()
        if widgets.button("Dismiss"):
            session.notice = None
