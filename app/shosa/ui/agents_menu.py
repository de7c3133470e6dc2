"""The agents' part of the Scene menu: add, rename, recast, voice and remove them."""

import functools

from imgui_bundle import imgui

from shosa.errors import ShosaError
from shosa.figures.characters import CHARACTERS
from shosa.ui import cast_editing, opening, widgets
from shosa.ui.opening import Opener
from shosa.ui.prompt import Prompt
from shosa.ui.session import Session
from shosa.ui.theme import em
from shosa.ui.widgets import menu, menu_item

RENAMING = "Rename the agent"


class AgentsMenu:
    def __init__(self, session: Session, opener: Opener, prompt: Prompt) -> None:
        self._session, self._opener, self._prompt = session, opener, prompt
        self._new_name: str | None = None
        self._complaint = ""

    def draw(self) -> None:
        session, someone = self._session, bool(self._session.selected)
        shown = widgets.proper(session.selected) or "the agent"
        for label, adds in (("Add an agent", True), (f"Change {shown}'s character", False)):
            if menu(label, enabled=adds or someone):
                with session.reporting():
                    self._characters(adds=adds)
                imgui.end_menu()
        worker = session.kit.speech_worker
        if worker and menu(f"{shown}'s voice", enabled=someone):
            chosen = session.stage.voices.get(session.selected, "")
            for name in ("", *worker.names):
                if menu_item(name or "The usual one", ticked=name == chosen):
                    session.take_over()
                    session.live.voices[session.selected] = name
            imgui.end_menu()
        if menu_item(f"Rename {shown}...", enabled=someone):
            self._new_name, self._complaint = session.selected, ""
        if menu_item(f"Remove {shown}", enabled=len(session.stage.agents) > 1):
            session.take_over()
            session.live.remove_agent(session.selected)

    def draw_renaming(self) -> None:
        if self._new_name is None:
            return
        if not imgui.is_popup_open(RENAMING):
            imgui.open_popup(RENAMING)
        imgui.set_next_window_size(imgui.ImVec2(em(20), 0))
        if not imgui.begin_popup_modal(RENAMING, None, imgui.WindowFlags_.no_resize)[0]:
            return
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
        entered, name = imgui.input_text("##name", self._new_name, flags)
        self._new_name = name
        if self._complaint:
            widgets.complaint(self._complaint)
        if widgets.button("Rename", em(6)) or entered:
            try:
                cast_editing.rename(self._session, name.strip())
                self._new_name = None
            except ShosaError as error:
                self._complaint = str(error)
        imgui.same_line()
        if widgets.button("Cancel", em(6)) or imgui.is_key_pressed(imgui.Key.escape):
            self._new_name = None
        if self._new_name is None:
            imgui.close_current_popup()
        imgui.end_popup()

    def _characters(self, *, adds: bool) -> None:
        use = functools.partial(
            cast_editing.add_agent if adds else cast_editing.recast, self._session
        )
        for name in CHARACTERS:
            if menu_item(name.capitalize()):
                use(name)
        if menu_item("From a file..."):
            read = functools.partial(self._opener.open_character, then=use)
            self._prompt.ask("A character's file", read, suffixes=opening.CHARACTERS)
