"""A panel in which to write BML, with its faults marked on their lines as it is typed."""

from pathlib import Path
from typing import Any, NamedTuple, cast

import msgspec
from imgui_bundle import ImVec2, imgui
from imgui_bundle.imgui_color_text_edit import TextEditor

from shosa.atomic import replacing
from shosa.bml import script_files
from shosa.bml.xml_tree import ScriptError
from shosa.errors import FileError, ShosaError
from shosa.stage.script_sounds import perform_command
from shosa.ui import theme, widgets
from shosa.ui.drafts import Unsaved, from_content, to_content
from shosa.ui.prompt import Prompt
from shosa.ui.session import Session
from shosa.ui.theme import em
from shosa.ui.unsaved_menu import draw_draft_line

EXAMPLE = script_files.FOLDER / "hello.bml"
SETTLED = 0.4  # s after the last keystroke at which the text is checked
FAULTS_HEIGHT = 6.5  # em
CODE_SIZE = 0.95  # em


class Fault(NamedTuple):
    line: int
    cause: str
    is_error: bool


class _Work(msgspec.Struct):
    source: Path
    text: str


class Editor:
    def __init__(self, session: Session, prompt: Prompt) -> None:
        self.is_open = True
        self.faults: list[Fault] = []
        self._session, self._prompt = session, prompt
        self._box = TextEditor()
        self._box.set_tab_size(2)
        self._box.set_word_wrap_enabled(True)
        self._box.set_show_whitespaces_enabled(False)
        self._box.set_complete_paired_glyphs(False)
        self._box.set_show_scrollbar_mini_map_enabled(False)
        self._until_check: float | None = None
        self._stage = session.stage  # that it was checked against
        self._source = EXAMPLE  # the file that was last opened or saved
        self._saved_text: str | None = None
        self.revert()
        session.drafts.track(self)

    @property
    def text(self) -> str:
        return self._box.get_text()

    @text.setter
    def text(self, text: str) -> None:
        self._box.set_text(text)
        self._until_check = 0.0

    def open(self, source: Path) -> None:
        path, text = script_files.script_text(source)
        self._session.drafts.set_aside(self)
        self._show_file(path, text)

    def unsaved(self) -> Unsaved | None:
        if (text := self.text) == self._saved_text or not text.strip():
            return None
        title = f"The script {self._source.name}"
        return Unsaved("script", title, to_content(_Work(self._source, text)))

    def restore(self, content: Any) -> None:
        work = from_content(content, _Work)
        self._source, self.text, self._saved_text = work.source, work.text, None

    def revert(self) -> None:
        try:
            self._show_file(*script_files.script_text(self._source))
        except ShosaError:  # the file has gone
            self._show_file(*script_files.script_text(EXAMPLE))

    def _show_file(self, path: Path, text: str) -> None:
        self._source, self.text = path, text
        self._saved_text = self.text  # as the box has it, with its own line ends

    def draw(self) -> None:
        with self._session.reporting():
            self._buttons()
            draw_draft_line(self._session.drafts, self)
        imgui.push_font(theme.code_font(), theme.FONT_PIXELS * CODE_SIZE)
        if self._box.render("bml", ImVec2(0, -em(FAULTS_HEIGHT))):
            self._until_check = SETTLED
        imgui.pop_font()
        widgets.name_last("bml")
        if self._until_check is not None:
            self._until_check -= imgui.get_io().delta_time
        is_due = self._until_check is not None and self._until_check <= 0
        if is_due or self._stage is not self._session.live:
            self._check()
        imgui.begin_child("faults")
        self._list_faults()
        imgui.end_child()

    def _buttons(self) -> None:
        session, width = self._session, widgets.share_of_row(5)
        tip = "A block with no characterId is for the selected agent."
        if widgets.button("Perform", width, lit=True, tip=tip):
            self._perform()
        imgui.same_line()
        if widgets.button("Stop", width, name="Stop the script"):
            session.end_script()
        imgui.same_line()
        if widgets.button("Open...", width):
            self._prompt.ask("Open a script", self.open, suffixes=script_files.SUFFIXES)
        imgui.same_line()
        if widgets.button("Save...", width):
            is_built_in = self._source.parent == script_files.FOLDER
            usual = Path(self._source.name).absolute() if is_built_in else self._source
            self._prompt.ask("Save the script", self._save, text=str(usual), writes=True)
        imgui.same_line()
        self.is_open = not widgets.button("Close", width, name="Close the editor")

    def _perform(self) -> None:
        session = self._session
        session.take_over()
        self._check()
        if errors := [fault for fault in self.faults if fault.is_error]:
            self._box.scroll_to_line(errors[0].line - 1)
        else:
            command = perform_command(self.text, session.selected or None, self._source.parent)
            session.quiet_about = cast(int, session.live.submit(command))

    def _save(self, path: Path) -> None:
        try:
            with replacing(path) as file:
                file.write(self.text.encode())
        except OSError as error:
            raise FileError(f"{path}: cannot be written: {error.strerror or error}") from None
        self._source, self._saved_text = path, self.text
        self._session.drafts.save()
        self._session.say(f"Saved {path}")

    def _check(self) -> None:
        session, self._until_check = self._session, None
        self._stage = session.live
        try:
            agent = session.selected if session.selected in session.live.agents else None
            remarks = session.live.probe.check_script(self.text, agent)
            self.faults = [Fault(remark.line, remark.cause, False) for remark in remarks]
        except ScriptError as error:
            self.faults = [Fault(error.line, error.cause, True)]
        except ShosaError as error:
            self.faults = [Fault(1, str(error), True)]
        self._box.clear_markers()
        for line, cause, is_error in self.faults:
            ink = theme.VERMILION if is_error else theme.GOLD
            self._box.add_marker(
                line - 1, theme.packed(ink, 0.6), theme.packed(ink, 0.25), "", cause
            )

    def _list_faults(self) -> None:
        if not self.faults:
            widgets.note("No faults. Press Perform.")
        for index, (line, cause, is_error) in enumerate(self.faults):
            if widgets.button(f"Line {line}", lit=is_error, name=f"fault {index}"):
                self._box.select_line(line - 1)
                self._box.scroll_to_line(line - 1)
            imgui.same_line()
            widgets.complaint(cause if is_error else f"Left out or changed: {cause}")
