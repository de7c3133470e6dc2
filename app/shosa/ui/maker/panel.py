"""Gathers clips and their adverbs, has their key-times found, and saves the verb."""

import copy
import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec
from imgui_bundle import ImVec2, imgui

from shosa.errors import BadValueError, FileError, ShosaError
from shosa.formats.clips import takes_of
from shosa.formats.text import read_text
from shosa.formats.toml_file import MOST_BYTES
from shosa.motion.channels import PARTS
from shosa.paths import stamp
from shosa.ui import widgets
from shosa.ui.drafts import Unsaved, from_content, to_content
from shosa.ui.maker.track import draw_track
from shosa.ui.opening import MOTIONS, Opener
from shosa.ui.prompt import Prompt
from shosa.ui.session import Session
from shosa.ui.theme import em
from shosa.ui.unsaved_menu import draw_draft_line
from shosa.verbs.captured.draft import KINDS, Draft, DraftClip, parse_point
from shosa.verbs.captured.performance import Performance
from shosa.verbs.schema import Heading

COLUMN = 11.0  # em, for a clip's name and adverbs
Result = TypeVar("Result")


class Row:
    """A clip of the draft, with what was typed for it and, once it has been read, its motion."""

    def __init__(self, clip: DraftClip) -> None:
        self.clip = clip
        self.typed = " ".join(f"{axis}={value:g}" for axis, value in clip.at.items())
        self.takes: list[str] = []
        self.shown: Performance | None = None

    def read(self, draft: Draft) -> Self:
        self.takes, self.shown = takes_of(self.clip.path), draft.performance(self.clip)
        return self


class _Work(msgspec.Struct):
    draft: Draft
    typed: list[str]
    path: Path | None
    matched: str


class Maker:
    def __init__(self, session: Session, opener: Opener, prompt: Prompt) -> None:
        self.is_open, self.problem = True, ""
        session.options.hint = False  # there is no room for both
        self._session, self._opener, self._prompt = session, opener, prompt
        self._key = 0
        self._loads = 0  # counts the verbs that were put in the panel, so stale work is dropped
        self._load(_new_draft(), None)
        session.drafts.track(self)

    def begin(self) -> None:
        """Start on a new verb."""
        self._session.drafts.set_aside(self)
        self._load(_new_draft(), None)

    def edit(self, path: Path) -> None:
        """Unsaved work on the same file is carried on with."""
        if not (path.absolute() == self.path and self.unsaved()):
            self._read_file(path.absolute())

    def unsaved(self) -> Unsaved | None:
        if not self._rows or (content := self._content()) == self._saved:
            return None
        return Unsaved("verb", f"The verb {self.draft.top['name']}", content)

    def restore(self, content: Any) -> None:
        work = from_content(content, _Work)
        heading = from_content(work.draft.top, Heading)
        work.draft.top = {key: getattr(heading, key) for key in work.draft.top}
        self._load(work.draft, work.path)
        for row, typed in zip(self._rows, work.typed, strict=False):
            row.typed = typed
        self._matched, self._saved, self._is_corrected = work.matched, None, True

    def revert(self) -> None:
        path = self.path
        self._load(_new_draft(), None)
        if path and stamp(path):
            self._read_file(path)

    def _load(self, draft: Draft, path: Path | None) -> None:
        """Show a verb at once. Its clips are read afterwards, and may turn out to be missing."""
        self.draft, self._rows = draft, [Row(clip) for clip in draft.clips]
        self.problem, self._is_corrected = "", False  # whether a key-time has been dragged
        self._loads += 1
        self._note_saved(path)
        if self._rows:
            self._rework("Reading the clips", lambda _: None)

    def _note_saved(self, path: Path | None) -> None:
        self.path = path  # that it was last read from or saved to
        self._seen = stamp(path) if path else None
        self._matched = self.draft.text(path.parent) if path else ""
        self._saved = self._content()

    def _content(self) -> Any:
        typed = [row.typed for row in self._rows]
        return to_content(_Work(self.draft, typed, self.path, self._matched))

    def _read_file(self, path: Path) -> None:
        def take(draft: Draft) -> None:
            draft.top.setdefault("name", path.stem)
            self._session.drafts.set_aside(self)
            self._load(draft, path)

        self._chore(f"Reading {path.name}", lambda: Draft.read(path), take)

    def _follow_file(self) -> None:
        """Take up an edit that was made elsewhere, unless there are changes here too."""
        path = self.path
        changed = path and not self._opener.chores.doing and stamp(path) not in (None, self._seen)
        if path and changed and not self.unsaved():
            self._seen = stamp(path)
            self._read_file(path)

    def _loses_nothing(self, path: Path) -> bool:
        """Whether the file holds only what this panel put there, or would have."""
        try:
            return read_text(path, MOST_BYTES) == self._matched
        except ShosaError:
            return False

    def add(self, path: Path) -> None:
        if not path.is_file():
            raise FileError(f"{path}: there is no such file")
        self._rework(f"Reading {path.name}", lambda draft: draft.clips.append(DraftClip(path)))

    def draw(self) -> None:
        self._follow_file()
        imgui.separator_text("A verb from clips")
        imgui.begin_disabled(bool(self._opener.chores.doing))
        self._heading()
        lines = 4 + 3 * bool(self.problem)
        imgui.begin_child("clips", ImVec2(0, -lines * imgui.get_frame_height_with_spacing()))
        if not self._rows:
            widgets.note(
                "Add a clip for each way of doing the motion, and type the adverbs that it shows, "
                "such as mood=1, or age=0.5 for one of your own. Leave the neutral clip's empty."
            )
        for index, row in enumerate(list(self._rows)):
            imgui.push_id(index)
            self._row(index, row)
            imgui.pop_id()
        imgui.end_child()
        self._actions()
        imgui.end_disabled()
        imgui.same_line()
        self.is_open = not widgets.button("Close", name="close maker")
        draw_draft_line(self._session.drafts, self)
        if self.problem:
            widgets.complaint(self.problem)

    def _heading(self) -> None:
        draft = self.draft
        imgui.set_next_item_width(em(COLUMN))
        draft.top["name"] = imgui.input_text_with_hint("##name", "Name", str(draft.top["name"]))[1]
        widgets.name_last("verb name")
        for kind in KINDS:
            imgui.same_line()
            if widgets.button(kind.capitalize(), lit=kind == draft.kind) and kind != draft.kind:
                self._replace_key_times("Reading the clips", functools.partial(_set_kind, kind))
        imgui.same_line()
        if widgets.button("Add a clip..."):
            self._prompt.ask("Add a clip", self.add, suffixes=MOTIONS)
        imgui.same_line()
        tip = "Trim the clips and line them up afresh. Your corrections are kept as a draft."
        if draft.aligned and widgets.button("Find them again", tip=tip):
            self._replace_key_times("Finding key-times", Draft.find_key_times)
        tip = "Trim and line up the clips that have none. The others stay as they are."
        if not draft.aligned and widgets.button("Find key-times", lit=bool(self._rows), tip=tip):
            self._rework("Finding key-times", Draft.find_missing_key_times)

    def _row(self, index: int, row: Row) -> None:
        clip = row.clip
        imgui.separator()
        imgui.begin_group()
        if widgets.button("x", tip="Take this clip out", name=f"drop clip {index}"):
            self._rows.remove(row)
            self.draft.clips = [each.clip for each in self._rows]
            if row.shown is None:  # it may be what kept the others from being read
                self._rework("Reading the clips", lambda _: None)
        imgui.same_line()
        stems = [each.clip.path.stem for each in self._rows]
        shared = os.path.commonprefix(stems)  # noqa: RUF071  (letter by letter is meant)
        own = clip.path.stem[max(map(shared.rfind, "_-")) + 1 :]  # what tells it from the others
        name = _shortened(own, em(COLUMN - 4.2))
        if widgets.button(name, em(COLUMN - 3.4), tip=f"Play {clip.path}", name=f"clip {index}"):
            self._opener.open_clip(clip.path, clip.take)
        imgui.same_line()
        if widgets.button("M", lit=clip.mirror, tip="Mirror it", name=f"mirror {index}"):
            self._rework("Mirroring", lambda twin: _mirror(twin.clips[index]))
        imgui.set_next_item_width(em(COLUMN))
        row.typed = imgui.input_text_with_hint("##at", "neutral, or mood=1 ...", row.typed)[1]
        widgets.name_last(f"adverbs {index}")
        if len(row.takes) > 1:
            imgui.set_next_item_width(em(COLUMN))
            at = row.takes.index(clip.take) if clip.take in row.takes else 0
            changed, at = imgui.combo("##take", at, [widgets.literal(t) for t in row.takes])
            if changed:
                self._rework("Reading", lambda twin: _set_take(twin.clips[index], row.takes[at]))
        imgui.end_group()
        imgui.same_line()
        if row.shown and self.draft.has_key_times(clip):
            key, before = min(self._key, len(clip.times) - 1), clip.times.copy()
            self._key = draw_track(self.draft, clip, row.shown, f"track {index}", key)
            self._is_corrected |= clip.times != before
        else:
            widgets.note("No key-times yet" if row.shown else "Not read yet")

    def _actions(self) -> None:
        draft = self.draft
        imgui.separator()
        if draft.kind == "gesture" and isinstance(parts := draft.top.get("parts"), tuple):
            imgui.align_text_to_frame_padding()
            imgui.text("It owns")
            owned = []
            for part in PARTS:
                imgui.same_line()
                owned += [part] * widgets.checkbox(part, part in parts)
            draft.top["parts"] = tuple(owned)
        widgets.note("Drag a key-time until the figures beside the clips match." * draft.aligned)
        if widgets.button("Save and try", lit=draft.aligned) and self._ready():
            self._save(self.path) if self.path and self._loses_nothing(
                self.path
            ) else self._ask_where()
        imgui.same_line()
        if widgets.button("Save as...") and self._ready():
            self._ask_where()
        imgui.same_line()
        if widgets.button("New", tip="Start another verb. Unsaved work is kept as a draft."):
            self.begin()

    def _ready(self) -> bool:
        try:
            for row in self._rows:
                row.clip.at = parse_point(row.typed)
            if not self.draft.aligned:
                raise BadValueError("Add the clips, and press Find key-times.")
        except ShosaError as error:
            self.problem = str(error)
            return False
        return True

    def _ask_where(self) -> None:
        usual = self._rows[0].clip.path.parent / f"{self.draft.top['name']}.toml"
        self._prompt.ask("Save the verb", self._save, text=str(self.path or usual), writes=True)

    def _save(self, path: Path) -> None:
        if path.suffix.lower() != ".toml":
            raise FileError(f"{path}: a verb file's name ends in .toml")
        draft = copy.deepcopy(self.draft)

        def saved(_: None) -> None:
            self._note_saved(path)
            self._session.drafts.save()
            self._opener.load_verb(path)
            if draft.kind == "gesture":
                self._session.aim.ask_for(str(draft.top["name"]))

        self._chore(f"Baking {path.name}", lambda: draft.write(path), saved)

    def _rework(self, about: str, change: Callable[[Draft], object]) -> None:
        """Change a copy of the draft, so that a failure leaves it as it was."""
        twin = copy.deepcopy(self.draft)

        def work() -> list[Row]:
            change(twin)
            return [Row(clip).read(twin) for clip in twin.clips]

        def take(rows: list[Row]) -> None:
            for row, old in zip(rows, self._rows, strict=False):
                row.typed = old.typed
            self.draft, self._rows = twin, rows

        self._chore(about, work, take)

    def _replace_key_times(self, about: str, change: Callable[[Draft], object]) -> None:
        """Key-times that were corrected by hand stay behind as a draft."""
        if self._is_corrected:
            self._session.drafts.set_aside(self)
        self._is_corrected = False
        self._rework(about, change)

    def _chore(
        self, about: str, work: Callable[[], Result], then: Callable[[Result], None]
    ) -> None:
        def attempt() -> Result | ShosaError:
            try:
                return work()
            except ShosaError as error:
                return error

        def finish(result: Result | ShosaError) -> None:
            if self._loads != loads:
                return
            self.problem = str(result) if isinstance(result, ShosaError) else ""
            if not isinstance(result, ShosaError):
                then(result)

        loads = self._loads
        self._opener.chores.add(about, attempt, finish)


def _new_draft() -> Draft:
    return Draft(top={"name": "my-verb"})


def _set_kind(kind: str, draft: Draft) -> None:
    draft.kind, draft.key_times = kind, ()


def _set_take(clip: DraftClip, take: str) -> None:
    clip.take, clip.times = take, []


def _mirror(clip: DraftClip) -> None:
    clip.mirror = not clip.mirror


def _shortened(text: str, width: float) -> str:
    if imgui.calc_text_size(text).x <= width:
        return text
    while text and imgui.calc_text_size(f"{text}..").x > width:
        text = text[:-1]
    return f"{text}.."
