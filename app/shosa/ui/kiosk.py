"""The window of `--kiosk`: the stage and its subtitles, with no panels, keys or clicks."""

import logging

from imgui_bundle import imgui
from panda3d import core as p3d

from shosa.ui import presenting
from shosa.ui.notices import Notice
from shosa.ui.session import Session
from shosa.ui.theme import em
from shosa.view import View

MARGIN = 1.2  # em around the subtitles


def set_up(session: Session, view: View) -> None:
    """Hide the pointer, and send notices to the log and the socket from now on."""

    def tell(notice: Notice) -> None:
        logging.getLogger("shosa").warning("%s: %s", notice.title, notice.text)
        if session.link:
            session.link.notify(notice.title, notice.text)

    early, session.notice, session.divert = session.notice, None, tell
    if early:
        tell(early)
    if isinstance(view.window, p3d.GraphicsWindow):
        view.window.request_properties(p3d.WindowProperties(cursor_hidden=True))


def draw(session: Session) -> tuple[float, float]:
    """Draw the subtitles, and return the middle of the window."""
    width, height = imgui.get_io().display_size
    presenting.draw_subtitles(session, em(MARGIN), width - em(MARGIN), height - em(MARGIN))
    return width / 2, height / 2
