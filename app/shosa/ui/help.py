"""The first-run hint, the help panel, and error messages."""

import contextlib

from imgui_bundle import imgui

from shosa.paths import cache_folder
from shosa.ui import theme, widgets
from shosa.ui.options import Options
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
        ("X", "Halt"),
        ("Click an agent, or Tab", "Select"),
    ),
    "Gestures": (
        ("1 to 0, Q to R", "Play, interrupting at once"),
        ("With Shift", "Hold on the stroke"),
        ("With Ctrl", "Queue"),
        ("Esc", "Stop"),
    ),
    "Camera": (
        ("Right drag, or Alt drag", "Orbit"),
        ("Middle drag, or add Shift", "Pan"),
        ("Wheel", "Zoom"),
        ("F;  C", "Follow the agent; reset"),
    ),
    "Looking closely": (
        ("Space;  full stop", "Pause; one step"),
        ("S", "Slow motion"),
        ("D", "Debug overlay"),
        ("V", "Hide the panels"),
    ),
}


def is_first_run() -> bool:
    """True once for each user."""
    marker = cache_folder() / "greeted"
    with contextlib.suppress(OSError):
        if marker.exists():
            return False
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()
    return True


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


def draw_help(options: Options) -> None:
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
        options.help = not widgets.button("Close", -1)


def draw_problem(session: Session, middle: float, top: float) -> None:
    with widgets.panel("problem", (middle, top), (em(34), 0), (0.5, 0)):
        imgui.text_colored(theme.GOLD, "That did not work, and nothing has changed")
        imgui.text_wrapped(session.problem)
        if widgets.button("Dismiss"):
            session.problem = ""
