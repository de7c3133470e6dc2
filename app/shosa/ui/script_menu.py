"""The menus' items for scripts and for speech."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING

from shosa.bml import script_files
from shosa.errors import ShosaError
from shosa.speech import voices
from shosa.ui import scene_changes
from shosa.ui.background_jobs import BackgroundJobs
from shosa.ui.prompt import Prompt
from shosa.ui.session import Session
from shosa.ui.widgets import menu_item

if TYPE_CHECKING:
    from shosa.ui.editor import Editor


class ScriptMenu:
    def __init__(self, session: Session, jobs: BackgroundJobs, prompt: Prompt) -> None:
        self.editor: Editor | None = None
        self._session, self._jobs, self._prompt = session, jobs, prompt

    def draw(self) -> None:
        session = self._session
        if menu_item("Play a script..."):
            self._prompt.ask(
                "Play a script",
                functools.partial(scene_changes.open_script, session),
                suffixes=script_files.SUFFIXES,
            )
        if menu_item("Script editor", ticked=bool(self.editor and self.editor.is_open)):
            is_first, editor = self.editor is None, self.open_editor()
            if is_first:
                session.drafts.resume("script", editor)
        if menu_item("Edit the tour"):
            self.open_editor().open(Path(script_files.TOUR))

    def speech(self) -> None:
        session, options = self._session, self._session.options
        options.subtitles ^= menu_item("Subtitles", ticked=options.subtitles)
        if session.kit.speech_worker:
            if menu_item("Voices", ticked=options.voices):
                options.voices = not options.voices
                session.kit.use_voice_queue(session.live)
        elif menu_item("Download the voices (127 MB)", enabled=not self._jobs.doing):
            if not voices.has_extra():
                raise ShosaError(voices.missing_extra())
            self._jobs.add(
                "Downloading the voices", voices.fetch, lambda _: session.use_fetched_voices()
            )

    def open_editor(self) -> "Editor":
        from shosa.ui.editor import Editor

        self.editor = self.editor or Editor(self._session, self._prompt)
        self.editor.is_open = True
        return self.editor
