"""Joins ImGui's copy and paste to the desktop's clipboard."""

import copykitten
from imgui_bundle import imgui


class Clipboard:
    """ImGui calls `copy` and `paste` from C++, so they note a failure and do not raise it."""

    def __init__(self) -> None:
        self._problem = ""
        self._refused: str | None = None  # text that the desktop did not take; it still pastes here

    def connect(self) -> None:
        platform = imgui.get_platform_io()
        platform.platform_set_clipboard_text_fn = lambda _, text: self.copy(text)
        platform.platform_get_clipboard_text_fn = lambda _: self.paste()

    def copy(self, text: str) -> None:
        try:
            copykitten.copy(text)
            self._refused = None
        except copykitten.CopykittenError as error:
            self._refused = text
            self._problem = f"The desktop's clipboard did not take the text: {error}"

    def paste(self) -> str:
        try:
            return copykitten.paste().replace("\r\n", "\n")
        except copykitten.CopykittenError:  # it is empty, holds no text, or cannot be reached
            return self._refused or ""

    def take_problem(self) -> str:
        """Return why the last copy failed, once; or else an empty string."""
        problem, self._problem = self._problem, ""
        return problem
