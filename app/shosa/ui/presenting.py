"""Speech and scripts in the window: subtitles, sound, the line to say, and a tour's controls."""

import string

from imgui_bundle import ImVec2, imgui

from shosa.bml.script_files import TOUR
from shosa.ui import scene_changes, theme, widgets
from shosa.ui.session import Session
from shosa.ui.theme import em
from shosa.view import subtitles

SUBTITLE_SIZE, ROW, PADDING = 1.3, 1.4, 0.45  # em
WIDEST = 50.0  # em, of the bar of questions
TOUR_BUTTON = 11.0  # em
ANYTHING = "other"  # the topic of a click or a key that has no answer of its own
FREE_KEYS = [*sorted(set(string.ascii_uppercase + string.digits) - set("CDFHSV")), "enter"]


class SayBox:
    def __init__(self, session: Session) -> None:
        self._session, self._text = session, ""

    def draw(self) -> None:
        session, gap = self._session, imgui.get_style().item_spacing.x
        imgui.set_next_item_width(-em(TOUR_BUTTON) - 2 * gap)
        hint = f"Type something for {widgets.proper(session.selected)} to say, and press Enter"
        flags = imgui.InputTextFlags_.enter_returns_true
        entered, self._text = imgui.input_text_with_hint("##say", hint, self._text, flags)
        widgets.name_last("say")
        with session.reporting():
            if entered and self._text.strip():
                session.direct().say(self._text)
                self._text = ""
            imgui.same_line(0, 2 * gap)
            tip = "Hana and Ren show you the room. Interrupt them whenever you like."
            if widgets.button("Take the tour", -1, lit=True, tip=tip):
                scene_changes.open_script(session, TOUR)


def draw_questions(session: Session) -> None:
    """In place of the gestures, while a script that has answers is on."""
    answers = [answer for answer in session.answers.values() if answer.label]
    imgui.align_text_to_frame_padding()
    imgui.text_colored(theme.FAINT, "Interrupt at any time. Click a thing, or ask about")
    for answer in answers:
        label = f"{answer.key}  {answer.label}".strip()
        widgets.wrap(imgui.calc_text_size(label).x + em(1))
        if widgets.button(label, name=f"ask {answer.topic}"):
            session.ask_about(answer.topic)
    widgets.wrap(em(5.5))
    if widgets.button("Leave (Esc)", lit=True, name="Leave"):
        session.end_script()


def topic_of_key(session: Session, key: str) -> str:
    answers = session.answers.values()
    return next((each.topic for each in answers if each.key.lower() == key.lower()), ANYTHING)


def draw_subtitles(session: Session, left: float, right: float, bottom: float) -> float:
    """Returns the top of what was drawn."""
    if not (session.options.subtitles and (shown := session.stage.subtitles)):
        return bottom
    pen, pad, height = imgui.get_background_draw_list(), em(PADDING), round(em(SUBTITLE_SIZE * ROW))
    imgui.push_font(None, theme.FONT_PIXELS * SUBTITLE_SIZE)
    rows = subtitles.rows_of(shown, max(right - left - 2 * pad, em(8)), _width)
    top = y = bottom - len(rows) * height
    for row in rows:
        half = sum(_width(piece.text) for piece in row) / 2
        x = round((left + right) / 2 - half)
        corners = ImVec2(x - pad, y), ImVec2(x + 2 * half + pad, y + height)
        pen.add_rect_filled(*corners, imgui.IM_COL32(*subtitles.BACK), pad / 2)
        for text, colour in row:
            pen.add_text(ImVec2(x, y + (height - em(1)) / 2), imgui.IM_COL32(*colour, 255), text)
            x += round(_width(text))
        y += height
    imgui.pop_font()
    return top - pad


def _width(text: str) -> float:
    return imgui.calc_text_size(text).x
