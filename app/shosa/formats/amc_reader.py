"""Reads Acclaim motion (.amc)."""

import array
import io
import re
from pathlib import Path

import numpy as np

from shosa.errors import FileError
from shosa.formats import limits
from shosa.formats.asf_reader import DEGREE, Acclaim, read_asf
from shosa.formats.euler_joints import animate, number
from shosa.formats.text import read_text
from shosa.motion.capture import Capture
from shosa.motion.jit import Array

USUAL_RATE = 120.0  # frames a second, where the file does not say

_FRAME = re.compile(r"^[^\S\n]*\d+[^\S\n]*$", re.MULTILINE)
_RATE = re.compile(r":SAMPLES-PER-SECOND[ \t]+(\S+)", re.IGNORECASE)
_UNIT = re.compile(r"^[ \t]*:(DEGREES|RADIANS)", re.IGNORECASE | re.MULTILINE)


def read_amc(path: Path, asf: Path | None = None) -> Capture:
    text = read_text(path, limits.MOST_BYTES)
    if not (first := _FRAME.search(text)):
        raise FileError(f"{path}: this is not an AMC file: no line holds a frame's number")
    header = text[: first.start()]
    skeleton = read_asf(asf or _skeleton_beside(path, header))
    limits.check_frames(path, sum(1 for _ in _FRAME.finditer(text)), len(skeleton.joints))
    rate, radians = USUAL_RATE, skeleton.radians
    if stated := _RATE.search(header):
        line = header.count("\n", 0, stated.start()) + 1
        rate = number(stated[1], f"{path}, line {line}")
        if not limits.FRAME_RATES[0] <= rate <= limits.FRAME_RATES[1]:
            raise FileError(f"{path}, line {line}: {rate:g} is not a possible frame rate")
    if unit := _UNIT.search(header):
        radians = DEGREE if unit[1].upper() == "DEGREES" else 1.0
    table, warnings = _table(path, text, skeleton)
    rig, positions, turns = animate(skeleton.joints, table, radians)
    return Capture(path.stem, rig, positions, turns, 1 / rate, warnings=warnings)


def skeleton_of(path: Path) -> Path:
    """The .asf that `read_amc` would find."""
    text = read_text(path, limits.MOST_BYTES)
    return _skeleton_beside(path, _FRAME.split(text, 1)[0])


def _skeleton_beside(path: Path, header: str) -> Path:
    """The .asf of the same name, of its subject (16.asf for 16_01.amc), or that it names."""
    try:
        beside = {f.stem.lower(): f for f in path.parent.iterdir() if f.suffix.lower() == ".asf"}
    except OSError:
        beside = {}
    stem = path.stem.lower()
    prefixes = [stem[: gap.start()] for gap in re.finditer(r"[\W_]", stem)]
    named = re.findall(r"(?<![^\\/\s])([^\\/\s]+)\.asf\b", header.lower())
    for name in (stem, *prefixes[::-1], *named, *(beside if len(beside) == 1 else ())):
        if name in beside:
            return beside[name]
    cause = "several .asf files are beside it" if beside else "there is no .asf file beside it"
    raise FileError(f"{path}: {cause}; name its skeleton with --asf FILE, or in a mapping file")


def _table(path: Path, text: str, skeleton: Acclaim) -> tuple[Array, tuple[str, ...]]:
    """Every frame must move the bones that the first does."""
    values, row = array.array("d"), list(skeleton.defaults)
    text, frames, began = text.rstrip(), 0, 0
    last_line = text.count("\n") + 1
    expected: set[str] = set()
    seen: set[str] = set()
    for line, content in enumerate(io.StringIO(text), 1):
        words = content.partition("#")[0].split()
        if not words or words[0].startswith(":"):
            continue
        place, name = f"{path}, line {line}", words[0].lower()
        if len(words) == 1 and name.isdigit():
            if missing := expected - seen:
                raise FileError(f"{path}, line {began}: this frame has no {min(missing)!r}")
            if began:
                values.extend(row)
                frames += 1
            expected, seen, began = seen, set(), line
            continue
        try:
            _fill(row, skeleton, words, place)
        except FileError:
            if line == last_line and frames:
                break
            raise
        seen.add(name)
    warnings: tuple[str, ...] = ()
    if seen and seen >= expected:
        values.extend(row)
        frames += 1
    else:
        warnings = (f"the last frame, at line {began}, is cut short and was left out",)
    if not frames:
        raise FileError(f"{path}: there is no whole frame in it")
    return np.array(values).reshape(frames, len(row)), warnings


def _fill(row: list[float], skeleton: Acclaim, words: list[str], place: str) -> None:
    name, *given = words
    if (columns := skeleton.columns.get(name.lower())) is None:
        raise FileError(f"{place}: the skeleton has no bone {name!r:.40}; is it the right .asf?")
    numbers = [number(word, place) for word in given]
    if len(numbers) != len(columns):
        raise FileError(f"{place}: {len(numbers)} numbers, but {name} takes {len(columns)}")
    row[columns.start : columns.stop] = numbers
