"""Mapping files, which say what Shosa would otherwise detect in a motion or a character."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from shosa.errors import unknown
from shosa.formats import limits
from shosa.formats.toml_file import Table, read_toml, spelling
from shosa.motion.retarget.settings import Rest, Settings, Up
from shosa.motion.skeleton import BONE, BONES
from shosa.vocabulary import spelt

SCALES = (1e-6, 1e3)  # the least and the most metres in a unit

_Bone = Annotated[str, spelling(lambda bone: spelt(bone, BONES))]
_Scale = Annotated[float, msgspec.Meta(ge=SCALES[0], le=SCALES[1])]
_Rate = Annotated[float, msgspec.Meta(ge=limits.FRAME_RATES[0], le=limits.FRAME_RATES[1])]


class _File(Table, frozen=True, kw_only=True):
    bones: dict[_Bone, str] = {}  # noqa: RUF012 (msgspec copies it)
    up: Up | None = None
    scale: _Scale | None = None
    fps: _Rate | None = None
    rest: Rest | None = None
    first: Annotated[int, msgspec.Meta(ge=0)] | None = None
    skeleton: str | None = None


@dataclass(frozen=True, kw_only=True)
class Overrides(Settings):
    skeleton: Path | None = None  # the .asf of an .amc
    path: Path | None = None  # the mapping file


def read_mapping(path: Path | None) -> Overrides:
    """With no file, nothing is overridden."""
    if path is None:
        return Overrides()
    document = read_toml(path, _File)
    given, seen = document.value, dict[str, str]()
    for bone, joint in given.bones.items():
        if bone not in BONE:
            raise document.source.error(("bones", bone), unknown("bone", bone, BONES))
        if joint and seen.setdefault(joint, bone) != bone:
            raise document.source.error(("bones", bone), f"{joint!r:.80} is {seen[joint]} already")
    skeleton = path.parent / given.skeleton if given.skeleton else None
    fields = msgspec.structs.asdict(given)
    fields.update(skeleton=skeleton, path=path)
    return Overrides(**fields)


def find_mapping(file: Path) -> Path | None:
    """NAME.mapping.toml beside the file, or else its folder's mapping.toml."""
    options = (file.parent / f"{file.stem}.mapping.toml", file.parent / "mapping.toml")
    return next((path for path in options if os.path.isfile(path)), None)  # noqa: PTH113 (never raises)
