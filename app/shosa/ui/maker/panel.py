"""Gathers clips and their adverbs, has their key-times found, and saves the verb."""

import copy
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from imgui_bundle import ImVec2, imgui

from shosa.errors import BadValueError, FileError, ShosaError
from shosa.formats.clips import takes_of
from shosa.formats.text import read_text
from shosa.formats.toml_file import MOST_BYTES
from shosa.motion.channels import PARTS
from shosa.paths import stamp
from shosa.ui import widgets
from shosa.ui.maker.track import draw_track
from shosa.ui.opening import MOTIONS, Opener
from shosa.ui.prompt import Prompt
from shosa.ui.session import Session
from shosa.ui.theme import em
from shosa.verbs.captured.draft import KINDS, Draft, DraftClip, parse_point
from shosa.verbs.captured.performance import Performance

COLUMN = 11.0  # em, for a clip's name and adverbs
Result = TypeVar("Result")


class Row:
    """A clip of the draft, with what was read and typed for it."""

    def __init__(self, draft: Draft, clip: DraftClip) -> None:
        self.clip, self.takes = clip, takes_of(clip.path)
        self.shown: Performance = draft.performance(clip)
        self.typed = " ".join(f"{axis}={value:g}" for axis, value in clip.at.items())


class Maker:
    def __init__(self, session: Session, opener: Opener, prompt: Prompt) -> None:
        self.is_open, self.problem = True, ""
        session.options.hint = False  # there is no room for both
        self.draft = Draft(top={"name": "my-verb"})
        self.path: Path | None = None  # that it was last saved to
        self._session, self._opener, self._prompt = session, opener, prompt
        self._rows: list[Row] = []
        self._key = 0
        self._seen: object = None  # the stamp of that file, when the draft last matched it
        self._matched = ""  # and the draft's text then

    def edit(self, path: Path) -> None:
        def read() -> Draft:
            draft = Draft.read(path)
            draft.top.setdefault("name", path.stem)
            return draft

        self.path, self._seen = path, stamp(path)
        self._change(f"Reading {path.name}", read)
        self._opener.chores.add("Reading", lambda: None, lambda _: self._note_match(path))

    def _note_match(self, path: Path) -> None:
        self.path, self._matched = path, self.draft.text(path.parent)

    def _follow_file(self) -> None:
        """Take up an edit that was made elsewhere, unless there are changes here too."""
        path = self.path
        changed = path and not self._opener.chores.doing and stamp(path) not in (None, self._seen)
        if path and changed and self.draft.text(path.parent) == self._matched:
            self.edit(path)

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
        lines = 3 + 3 * bool(self.problem)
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
                self._rework("Reading the clips", lambda twin, k=kind: _set_kind(twin, k))  # type: ignore[misc]
        imgui.same_line()
        if widgets.button("Add a clip..."):
            self._prompt.ask("Add a clip", self.add, suffixes=MOTIONS)
        imgui.same_line()
        tip = "Trim the clips and line them up. This replaces your corrections."
        if widgets.button("Find key-times", lit=bool(self._rows) and not draft.aligned, tip=tip):
            self._rework("Finding key-times", Draft.find_key_times)

    def _row(self, index: int, row: Row) -> None:
        clip = row.clip
        imgui.separator()
        imgui.begin_group()
        if widgets.button("x", tip="Take this clip out", name=f"drop clip {index}"):
            self._rows.remove(row)
            self.draft.clips = [each.clip for each in self._rows]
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
        if len(clip.times) == len(self.draft.key_times) > 0:
            key = min(self._key, len(clip.times) - 1)
            self._key = draw_track(self.draft, clip, row.shown, f"track {index}", key)
        else:
            widgets.note("No key-times yet")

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
            self._seen = stamp(path)
            self._note_match(path)
            self._opener.load_verb(path)
            if draft.kind == "gesture":
                self._session.aim.ask_for(str(draft.top["name"]))

        self._chore(f"Baking {path.name}", lambda: draft.write(path), saved)

    def _rework(self, about: str, change: Callable[[Draft], object]) -> None:
        """Change a copy of the draft, so that a failure leaves it as it was."""
        twin, typed = copy.deepcopy(self.draft), [row.typed for row in self._rows]

        def work() -> Draft:
            change(twin)
            return twin

        self._change(about, work, typed)

    def _change(
        self, about: str, make: Callable[[], Draft], typed: list[str] | None = None
    ) -> None:
        def work() -> tuple[Draft, list[Row]]:
            draft = make()
            return draft, [Row(draft, clip) for clip in draft.clips]

        def take(made: tuple[Draft, list[Row]]) -> None:
            self.draft, self._rows = made
            for row, text in zip(self._rows, typed or (), strict=False):
                row.typed = text

        self._chore(about, work, take)

    def _chore(
        self, about: str, work: Callable[[], Result], then: Callable[[Result], None]
    ) -> None:
        def attempt() -> Result | ShosaError:
            try:
                return work()
            except ShosaError as error:
                return error

        def finish(result: Result | ShosaError) -> None:
            self.problem = str(result) if isinstance(result, ShosaError) else ""
            if not isinstance(result, ShosaError):
                then(result)

        self._opener.chores.add(about, attempt, finish)


def _set_kind(draft: Draft, kind: str) -> None:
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
