"""Which Piper voices there are, and who speaks with which."""

import importlib.util
import os
from pathlib import Path

from shosa import extras
from shosa.errors import FileError, ShosaError
from shosa.formats.sets import MotionSet, Report, download
from shosa.formats.toml_file import read_toml
from shosa.paths import ASSETS, cache_folder


class Catalogue(MotionSet, frozen=True, kw_only=True):
    characters: dict[str, str]  # each built-in's voice; the first is for all others too
    lexicon: dict[str, str]  # phonemes for the words that an English voice gets wrong


def catalogue() -> Catalogue:
    return read_toml(ASSETS / "voices.toml", Catalogue).value


def usual_folder() -> Path:
    chosen = os.environ.get("SHOSA_VOICES")
    return Path(chosen) if chosen else cache_folder() / "voices"


def fetch(mirror: str | None = None, report: Report = lambda file, done: None) -> Path:
    return download(catalogue(), usual_folder(), mirror, report)


def fetch_named(name: str, voice: MotionSet, mirror: str | None, report: Report) -> Path:
    """The settings come first, so that a voice is whole once its model is there."""
    return download(voice, usual_folder(), mirror, report, f"{name}.CREDITS.txt")


def has_extra() -> bool:
    return all(importlib.util.find_spec(name) for name in ("piper", "onnx"))


def missing_extra() -> str:
    return extras.missing("voice", "speaking aloud")


def models_in(folder: Path) -> dict[str, Path]:
    """By name, those that have their settings beside them."""
    models = sorted(folder.glob("*.onnx"))
    return {path.stem: path for path in models if Path(f"{path}.json").is_file()}


def at_hand() -> bool:
    """Whether the usual voices can speak."""
    return bool(models_in(usual_folder())) and has_extra()


def find(folder: Path | None) -> dict[str, Path]:
    """The models in a folder, or the fetched ones. Says what is missing."""
    if not has_extra():
        raise ShosaError(missing_extra())
    if models := models_in(folder or usual_folder()):
        return models
    if folder is None:
        raise ShosaError("no voices have been downloaded; run: shosa fetch voices")
    raise FileError(
        f"{folder}: there is no Piper voice here, which is NAME.onnx and NAME.onnx.json"
    )


def choose(models: dict[str, Path], usual: dict[str, str], agent: str, character: str) -> Path:
    """One named after the agent or its character, else the usual one, else the first."""
    wishes = agent, character, usual.get(character), *usual.values(), *models
    return next(models[name] for name in wishes if name is not None and name in models)
