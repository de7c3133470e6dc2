"""Reads motion files into rows. Each file is retargeted once, and then comes from the cache."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from shosa.cache import Arrays, baked
from shosa.errors import FileError
from shosa.formats.clips import files_of, load_clip, takes_of
from shosa.locomotion.clips.tracks import rows_of
from shosa.locomotion.takes import take_of
from shosa.motion.jit import Array
from shosa.motion.skeleton import REFERENCE

WHOLE_BODY = np.array([1.0, 0.0, 0.0, 0.0, 1.0])  # moving, and alone: nothing of the walk verb
TRIMMED = 2  # rows at each end, where a capture's own filters have nothing to work on


def captured_tracks(paths: Sequence[Path]) -> list[Array]:
    """The rows of every take in these files."""
    return [rows[TRIMMED:-TRIMMED] for path in paths for rows in _tracks(path).values()]


def _tracks(path: Path) -> Arrays:
    def read() -> Arrays:
        takes = takes_of(path)
        clips = [load_clip(path, take=take) for take in takes] or [load_clip(path)]
        return {
            f"take{index}": rows_of(take_of(clip, REFERENCE), WHOLE_BODY)
            for index, clip in enumerate(clips)
        }

    digests = [path.suffix.lower().encode()]
    for file in files_of(path):
        try:
            with file.open("rb") as stream:
                digests.append(hashlib.file_digest(stream, "sha256").digest())
        except OSError as error:
            raise FileError(f"{file}: {error.strerror}") from None
    return baked("tracks", b"".join(digests), __name__, read)
