"""File > Unsaved work, and the line in a panel that says that its work is only a draft."""

import time
from collections.abc import Callable, Mapping

from imgui_bundle import imgui

from shosa.ui import scene_changes, widgets
from shosa.ui.drafts import WHERE, Document, Drafts, StoredDraft
from shosa.ui.recorder import Recorder
from shosa.ui.session import Session
from shosa.ui.widgets import menu, menu_item

Openers = Mapping[str, Callable[[], Document]]
"""For each kind of draft, what shows its panel and returns its document."""


def draw_unsaved_menu(session: Session, recorder: Recorder, openers: Openers) -> None:
    drafts = [each for each in session.drafts.all if each.work.kind in openers]
    if not menu("Unsaved work", enabled=bool(drafts or session.left_stages)):
        return
    if drafts:
        imgui.separator_text("Drafts")
    for draft in drafts:
        when = time.strftime("%d %b %H:%M", time.localtime(draft.changed))
        imgui.push_id(draft.folder.name)
        if menu(f"{draft.work.title}, {when}"):
            with session.reporting():
                _draft(session.drafts, draft, openers)
            imgui.end_menu()
        imgui.pop_id()
    if session.left_stages:
        imgui.separator_text("Earlier stages, until you quit")
    for index, left in enumerate(session.left_stages[::-1]):
        when = time.strftime("%H:%M:%S", time.localtime(left.when))
        imgui.push_id(index)
        if menu(f"{widgets.proper(left.stage.scene.name)}, left at {when}"):
            with session.reporting():
                if menu_item("Go back to it"):
                    scene_changes.go_back(session, left)
                if menu_item("Save its last five minutes"):
                    recorder.save_recent(left.stage)
            imgui.end_menu()
        imgui.pop_id()
    imgui.end_menu()


def _draft(drafts: Drafts, draft: StoredDraft, openers: Openers) -> None:
    if menu_item("Open it"):
        drafts.restore(draft, openers[draft.work.kind]())
    elif menu_item("Discard it"):
        drafts.discard(draft)


def draw_draft_line(drafts: Drafts, document: Document) -> None:
    """One row high, whether or not there is a draft."""
    imgui.align_text_to_frame_padding()
    if not (draft := drafts.of(document)):
        imgui.text_disabled("No unsaved changes")
        return
    imgui.text_disabled("Unsaved changes are kept as a draft")
    widgets.hint(f"The draft is kept even if you quit. See {WHERE}.")
    imgui.same_line()
    if widgets.button("Discard..."):
        imgui.open_popup("discard")
    if imgui.begin_popup("discard"):
        if menu_item("Discard the changes"):
            drafts.discard(draft)
        menu_item("Keep them")
        imgui.end_popup()
