"""The type that Shosa brings, and the system's fonts for the letters that it lacks."""

import contextlib
import functools
import importlib.util
import os
import subprocess
from pathlib import Path

from PIL import ImageFont

LANGUAGES = ("ja", "zh-cn", "ko", "hy")  # one font for each, as fontconfig knows them
WINDOWS = ("YuGothM.ttc", "meiryo.ttc", "msgothic.ttc", "malgun.ttf")
MAC = ("ヒラギノ角ゴシック W3.ttc", "Hiragino Sans GB.ttc", "Supplemental/Arial Unicode.ttf")
PATIENCE = 2.0  # s for fontconfig to answer


def bundled(name: str = "Roboto/Roboto-Regular.ttf") -> Path:
    package = importlib.util.find_spec("imgui_bundle")
    return Path(str(package and package.origin)).parent / "assets" / "fonts" / name


@functools.cache
def fallbacks() -> tuple[Path, ...]:
    """SHOSA_FONT first, and Japanese before the others. One that cannot be read is left out."""
    windows = Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts")
    found = [
        Path(os.environ.get("SHOSA_FONT", "")),
        *(windows / name for name in WINDOWS),
        *(Path("/System/Library/Fonts", name) for name in MAC),
        *_from_fontconfig(),
    ]
    return tuple(path for path in dict.fromkeys(found) if _is_font(path))


def _from_fontconfig() -> list[Path]:
    """The first in its order of preference that has each language."""
    command = ["fc-match", "--sort", "--format=%{file}\t|%{lang}|\n", "sans-serif:lang=ja"]
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        answer = subprocess.run(command, capture_output=True, timeout=PATIENCE, check=True).stdout
        rows = [os.fsdecode(line).partition("\t") for line in answer.splitlines()]
        each = ([Path(row[0]) for row in rows if f"|{name}|" in row[2]][:1] for name in LANGUAGES)
        return [path for paths in each for path in paths]
    return []


def _is_font(path: Path) -> bool:
    with contextlib.suppress(OSError, ValueError):
        return path.is_file() and bool(ImageFont.truetype(path, 17))
    return False


@functools.lru_cache(maxsize=32)
def sized(path: Path, pixels: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, pixels)


@functools.lru_cache(maxsize=4096)
def font_for(letter: str) -> Path:
    """The first that has it."""
    if letter.isascii():
        return bundled()
    for path in (bundled(), *fallbacks()):
        own, missing = (sized(path, 17).getmask(each) for each in (letter, "\U0010fffd"))
        if (own.size, bytes(own)) != (missing.size, bytes(missing)):
            return path
    return bundled()
