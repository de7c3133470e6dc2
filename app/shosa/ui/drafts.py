"""Keeps unsaved work as drafts, which outlast the window and a kill.

Each draft is a private folder beside the settings, locked by the window that holds it. A window
takes up all unlocked drafts when it opens.
"""

import contextlib
import json
import secrets
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

import msgspec
from filelock import FileLock

from shosa.atomic import replacing
from shosa.errors import FileError
from shosa.paths import settings_folder

FORMAT = 1
SAVE_EVERY = 0.5  # s
FILE = "draft.json"
WHERE = "File > Unsaved work"
Content = TypeVar("Content")


class Unsaved(msgspec.Struct):
    kind: str  # of the document
    title: str
    content: Any  # JSON's own types, which only the document understands
    format: int = FORMAT


class Document(Protocol):
    """Something that the user edits in the window."""

    def unsaved(self) -> Unsaved | None:
        """The work that is in no file, if there is any."""

    def restore(self, content: Any) -> None:
        """Take up a draft's content in place of the present work."""

    def revert(self) -> None:
        """Throw the unsaved work away."""


@dataclass(eq=False)
class StoredDraft:
    work: Unsaved
    changed: float  # s since 1970
    folder: Path
    lock: FileLock
    document: Document | None = None  # in which it is open


class Drafts:
    def __init__(self, say: Callable[[str], None], warn: Callable[[str], None]) -> None:
        self._folder, self._say, self._warn = settings_folder() / "drafts", say, warn
        self._documents: list[Document] = []
        self._unwritten: set[StoredDraft] = set()
        self._has_warned, self._since_save = False, 0.0
        self._drafts: list[StoredDraft] = []
        with contextlib.suppress(OSError):
            self._drafts = [draft for each in self._folder.iterdir() if (draft := _take_up(each))]

    @property
    def all(self) -> list[StoredDraft]:
        """The newest first."""
        return sorted(self._drafts, key=lambda draft: -draft.changed)

    def of(self, document: Document) -> StoredDraft | None:
        return next((draft for draft in self._drafts if draft.document is document), None)

    def track(self, document: Document) -> None:
        self._documents.append(document)

    def update(self, seconds: float) -> None:
        self._since_save += seconds
        if self._since_save >= SAVE_EVERY:
            self.save()

    def save(self) -> None:
        """Bring each document's draft up to date. One whose work is in a file now is deleted."""
        self._since_save = 0.0
        for document in self._documents:
            work, draft = document.unsaved(), self.of(document)
            if draft and work is None:
                self._delete(draft)
            elif work and (draft is None or draft.work != work):
                draft = draft or self._add(work, document)
                draft.work, draft.changed = work, time.time()
                self._unwritten.add(draft)
        for draft in list(self._unwritten):
            self._write(draft)

    def set_aside(self, document: Document) -> None:
        """Keep a document's unsaved work as a draft of its own. Call this before replacing it."""
        self.save()
        if draft := self.of(document):
            draft.document = None
            self._say(f"{draft.work.title} is kept under {WHERE}.")

    def restore(self, draft: StoredDraft, document: Document) -> None:
        if draft.document is not document:
            self.set_aside(document)
            document.restore(draft.work.content)
            draft.document = document

    def resume(self, kind: str, document: Document) -> None:
        """Give a document that has just been opened the newest draft of its kind, if any."""
        if draft := next((each for each in self.all if each.work.kind == kind), None):
            self.restore(draft, document)

    def discard(self, draft: StoredDraft) -> None:
        if draft.document:
            draft.document.revert()
        self._delete(draft)

    def close(self) -> None:
        self.save()
        for draft in self._drafts:
            draft.lock.release()

    def _add(self, work: Unsaved, document: Document) -> StoredDraft:
        folder = self._folder / f"{work.kind}-{secrets.token_hex(6)}"
        self._drafts.append(StoredDraft(work, 0.0, folder, _lock(folder), document))
        return self._drafts[-1]

    def _write(self, draft: StoredDraft) -> None:
        """One that cannot be written stays in memory, and is tried again."""
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            draft.folder.mkdir(0o700, exist_ok=True)
            if not draft.lock.is_locked:
                draft.lock.acquire()
            (draft.folder / FILE).touch(0o600)  # `replacing` keeps these permissions
            with replacing(draft.folder / FILE) as file:
                file.write(json.dumps(msgspec.to_builtins(draft.work)).encode())
            self._unwritten.remove(draft)
        except OSError as error:
            if not self._has_warned:
                cause = f"{self._folder} cannot be written: {error.strerror or error}"
                self._warn(f"{cause}. Save your work before you leave, since no draft is kept.")
            self._has_warned = True

    def _delete(self, draft: StoredDraft) -> None:
        self._drafts.remove(draft)
        self._unwritten.discard(draft)
        with contextlib.suppress(OSError):  # before the lock goes, or another window could take it
            (draft.folder / FILE).unlink()
        draft.lock.release()
        shutil.rmtree(draft.folder, ignore_errors=True)


def to_content(value: object) -> Any:
    """As JSON's own types, with paths made absolute."""
    return json.loads(json.dumps(msgspec.to_builtins(value, enc_hook=_absolute)))


def from_content(content: Any, shape: type[Content]) -> Content:
    try:
        return msgspec.convert(content, shape, dec_hook=lambda kind, value: kind(value))
    except msgspec.ValidationError as error:
        raise FileError(f"this draft is damaged: {error}") from None


def _absolute(path: Path) -> str:
    return str(path.absolute())


def _lock(folder: Path) -> FileLock:
    return FileLock(folder / "lock", blocking=False)


def _take_up(folder: Path) -> StoredDraft | None:
    """None for one that another window holds, is damaged or is from a later Shosa. It is left."""
    lock, file = _lock(folder), folder / FILE
    with contextlib.suppress(OSError, ValueError, RecursionError):
        changed = file.stat().st_mtime
        lock.acquire()
        work = msgspec.convert(json.loads(file.read_bytes()), Unsaved)
        if work.format == FORMAT:
            return StoredDraft(work, changed, folder, lock)
    lock.release()
    return None
