"""The changes made in the Flow panel, which go with the user from scene to scene."""

from collections.abc import Callable
from typing import Any, NamedTuple

from shosa.stage.stage import Stage
from shosa.ui.drafts import Unsaved, from_content, to_content
from shosa.verbs.flow.timeline import Shaping, as_toml

KIND = "flow"


class Edit(NamedTuple):
    original: Shaping  # as the motion's file has it
    edited: Shaping


class FlowEdits:
    """An edit counts as saved once the motion's file has it."""

    def __init__(self, live: Callable[[], Stage]) -> None:
        self._live = live
        self._edits: dict[str, Edit] = {}

    def change(self, motion: str, shaping: Shaping) -> None:
        stage = self._live()
        before, edit = stage.flow(motion), self._edits.get(motion)
        _set(stage, motion, shaping)
        original = edit.original if edit and _same(edit.edited, before) else before
        self._edits[motion] = Edit(original, stage.flow(motion))
        if _same(original, shaping):
            del self._edits[motion]

    def apply(self, stage: Stage, only: str | None = None) -> None:
        """To motions that have just been read from their files.

        A file whose flow has been changed in some other way wins, and the edit stays a draft.
        """
        for motion, edit in self._on(stage).items():
            if only not in (None, motion):
                continue
            if _same(stage.flow(motion), edit.edited):
                del self._edits[motion]
            elif _same(stage.flow(motion), edit.original):
                _set(stage, motion, edit.edited)

    def unsaved(self) -> Unsaved | None:
        title = f"The flow of {', '.join(self._edits):.40}"
        return Unsaved(KIND, title, to_content(self._edits)) if self._edits else None

    def restore(self, content: Any) -> None:
        edits = from_content(content, dict[str, Edit])
        self.revert()
        self._edits = edits
        for motion, edit in self._on(self._live()).items():
            _set(self._live(), motion, edit.edited)

    def revert(self) -> None:
        stage = self._live()
        for motion, edit in self._on(stage).items():
            if _same(stage.flow(motion), edit.edited):
                _set(stage, motion, edit.original)
        self._edits = {}

    def _on(self, stage: Stage) -> dict[str, Edit]:
        known = {*stage.routines, *stage.gestures}
        return {motion: edit for motion, edit in self._edits.items() if motion in known}


def _set(stage: Stage, motion: str, shaping: Shaping) -> None:
    stage.set_flow(motion, shaping.flow, attack=shaping.attack, decay=shaping.decay)


def _same(one: Shaping, other: Shaping) -> bool:
    """To the digits that Copy gives."""
    return as_toml(one) == as_toml(other)
