"""One walker with its clips and its settings, as a stage or an experiment asks for it."""

import fnmatch
import functools
import numbers
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shosa import vocabulary
from shosa.errors import BadValueError, FileError
from shosa.locomotion.kinds import WALKERS, BakedLocomotion
from shosa.paths import stamp

MOST_CLIPS = 2000

Motions = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None


class WalkerSpec(NamedTuple):
    """`choose` makes a sound one."""

    walker: str = "steps"
    motions: tuple[str, ...] = ()  # files and folders
    settings: tuple[tuple[str, float], ...] = ()
    without: tuple[str, ...] = ()  # patterns for the names of clips that are left out

    @property
    def synthetic(self) -> bool:
        """Whether it plays takes that the `steps` walker made."""
        return WALKERS[self.walker].plays_clips and not self.motions


def choose(
    walker: object,
    motions: Motions = None,
    settings: Mapping[str, float] | None = None,
    without: Iterable[str] = (),
) -> WalkerSpec:
    """A walker that plays no clips ignores `motions`, so one set can be offered to several."""
    walker = vocabulary.choice("walker", walker, WALKERS)
    kind = WALKERS[walker]
    checked: dict[str, float] = {}
    for given, value in (settings or {}).items():
        name = vocabulary.choice(f"parameter of {walker}", given, kind.parameters)
        usual, least, most, *_ = kind.parameters[name]
        whole = isinstance(usual, int)
        if not (isinstance(value, numbers.Real) and least <= float(value) <= most) or (
            whole and value % 1
        ):
            what = "a whole number" if whole else "a number"
            raise BadValueError(
                f"{name} must be {what} from {least:g} to {most:g}, not {value!r:.40}"
            )
        checked[name] = int(value) if whole else float(value)
    paths = motion_paths(motions)
    if not kind.plays_clips:
        return WalkerSpec(walker, (), tuple(sorted(checked.items())))
    return WalkerSpec(walker, paths, tuple(sorted(checked.items())), tuple(without))


def motion_paths(motions: Motions) -> tuple[str, ...]:
    """A name that is no file or folder may be a fetched set's."""
    if motions is None:
        return ()
    several = np.iterable(motions) and not isinstance(motions, str)
    paths = []
    for each in motions if several else [motions]:  # type: ignore[union-attr]
        if not isinstance(each, str | os.PathLike):
            raise BadValueError(f"motions must be a list of files or folders, not {each!r:.60}")
        paths.append(os.fsdecode(each) if stamp(Path(each)) else str(_fetched(os.fsdecode(each))))
    return tuple(paths)


def clip_files(motions: Iterable[str], without: Iterable[str] = ()) -> list[Path]:
    """A folder gives the motion files directly in it, in the order of their names."""
    from shosa.formats.clips import MOTION_SUFFIXES  # the readers are slow to import

    files = []
    for path in map(Path, motions):
        try:
            inside = sorted(path.iterdir()) if path.is_dir() else None
        except OSError as error:
            raise FileError(f"{path}: {error.strerror}") from None
        clips = [
            p for p in inside or () if p.suffix.lower() in MOTION_SUFFIXES and p.name[0] != "."
        ]
        if inside is not None and not clips:
            raise FileError(f"{path}: there is no {', '.join(MOTION_SUFFIXES)} file in this folder")
        files += clips or [path]
    if len(files) > MOST_CLIPS:
        raise BadValueError(f"a walker takes at most {MOST_CLIPS:,} clips, not {len(files):,}")
    return [path for path in dict.fromkeys(files) if not is_named(path.stem, without)]


def is_named(name: str, patterns: Iterable[str]) -> bool:
    """A pattern may match any part of the name, in any letter case."""
    return any(fnmatch.fnmatchcase(name.lower(), f"*{each.lower()}*") for each in patterns)


def prepare(choice: WalkerSpec) -> BakedLocomotion:
    """Bake it, unless that was done of the same files lately."""
    files = clip_files(choice.motions, choice.without) if choice.motions else []
    if choice.without and not choice.motions:
        raise BadValueError("only clips of your own or of a fetched set can be left out")
    if choice.motions and not files:
        raise BadValueError(f"no clip is left without {', '.join(choice.without)}")
    return _baked(choice.walker, tuple((f.absolute(), stamp(f)) for f in files), choice.settings)


@functools.lru_cache(maxsize=8)
def _baked(
    walker: str, files: tuple[tuple[Path, object], ...], settings: tuple[tuple[str, float], ...]
) -> BakedLocomotion:
    kind = WALKERS[walker]
    usual = {name: parameter.usual for name, parameter in kind.parameters.items()}
    return kind.bake([path for path, _ in files], usual | dict(settings))


def _fetched(name: str) -> Path:
    from shosa.formats.sets import catalogue, fetched_sets

    if (name := vocabulary.spelt(name, catalogue())) not in catalogue():
        raise FileError(f"{name}: there is no such file, folder or set of clips")
    if name not in (fetched := fetched_sets()):
        raise FileError(f"the set {name} has not been downloaded; run: shosa fetch {name}")
    return fetched[name]
