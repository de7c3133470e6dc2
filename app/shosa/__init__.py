"""Shosa: virtual agents that gesture with feeling, yield to interruption, and walk.

What is named here and in `shosa.measures` is public, and all else is internal.
"""

import importlib
from typing import TYPE_CHECKING, Any

from shosa.errors import ShosaError

if TYPE_CHECKING:
    from shosa import measures
    from shosa.actions.events import Event
    from shosa.motion.skeleton import BONES
    from shosa.preview import Preview, preview_recording
    from shosa.recording import Recording, open_recording
    from shosa.stage.agent import Agent
    from shosa.stage.casting import add_cast
    from shosa.stage.speech import Speech
    from shosa.stage.stage import Stage
    from shosa.verbs.adverbs import EMOTIONS

__all__ = [
    "BONES",
    "EMOTIONS",
    "Agent",
    "Event",
    "Preview",
    "Recording",
    "ShosaError",
    "Speech",
    "Stage",
    "add_cast",
    "measures",
    "open_recording",
    "preview_recording",
]

# Loaded on first use, so that the command line answers before numba has been imported.
_HOMES = {
    "BONES": "motion.skeleton",
    "EMOTIONS": "verbs.adverbs",
    "Agent": "stage.agent",
    "Event": "actions.events",
    "Preview": "preview",
    "Recording": "recording",
    "Speech": "stage.speech",
    "Stage": "stage.stage",
    "add_cast": "stage.casting",
    "open_recording": "recording",
    "preview_recording": "preview",
}


def __getattr__(name: str) -> Any:
    if name == "measures":
        return importlib.import_module("shosa.measures")
    if name not in _HOMES:
        raise AttributeError(f"module 'shosa' has no attribute {name!r}")
    return getattr(importlib.import_module(f"shosa.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
