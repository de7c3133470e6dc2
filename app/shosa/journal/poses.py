"""Packs a chunk's poses small, and finds the pose between two frames."""

import bisect
import zlib
from collections.abc import Container

import numpy as np
from msgspec.structs import replace

from shosa.cast.cast import Cast
from shosa.journal.lines import Chunk
from shosa.motion import channels
from shosa.motion.jit import Array
from shosa.motion.kinematics import FACE
from shosa.motion.skeleton import BONE_COUNT, HIPS
from shosa.motion.visemes import SPOKEN

# One agent's frame is a row: the hips' place, each bone's rotation, the face, visemes and wink.
_ROTATIONS = slice(3, 3 + 4 * BONE_COUNT)
_FACE = slice(_ROTATIONS.stop, _ROTATIONS.stop + FACE.index("wink"))
_VISEMES = slice(_FACE.stop, _FACE.stop + len(SPOKEN))
WIDTH = _VISEMES.stop + 1
EARLIER_WIDTHS = (_FACE.stop - 1, _FACE.stop, WIDTH - 1)  # that end before spread, visemes, wink
UNITS = np.r_[[1e-4] * 3, [2.0**-14] * 4 * BONE_COUNT, [2.0**-8] * (WIDTH - _FACE.start)]
MANY = 8  # agents, beyond which packing is hurried
SAME_WITHIN = 4 * UNITS  # another machine's rounding stays well inside this


def capture(cast: Cast) -> Array:
    """(agents, WIDTH), in the order of the cast's members."""
    rows = [member.row for member in cast.members.values()]
    rotations = cast.rotations[rows].reshape(len(rows), 4 * BONE_COUNT)
    faces = cast.gesture_layer.rows[rows, channels.FACE : channels.ATTENTION]
    hips, visemes = cast.positions[rows, HIPS], cast.visemes[rows]
    return np.hstack([hips, rotations, faces[:, :-1], visemes, faces[:, -1:]])


def pack(frames: Array) -> bytes:
    """Whole numbers of UNITS, as changes from frame to frame, with like bytes side by side."""
    counts = np.rint(frames / UNITS).astype("<i4")
    changes = np.diff(counts, axis=0, prepend=counts[:1] * 0)
    unsigned = np.ascontiguousarray(((changes << 1) ^ (changes >> 31)).transpose(1, 2, 0), "<i4")
    effort = 1 if frames.shape[1] > MANY else zlib.Z_DEFAULT_COMPRESSION
    return zlib.compress(unsigned.view(np.uint8).reshape(-1, 4).T.tobytes(), effort)


def unpack(chunk: Chunk) -> Array:
    """(frames, agents, WIDTH). Raises ValueError if the data is damaged."""
    shape = len(chunk.agents), WIDTH, len(chunk.times)
    size, inflater = 4 * int(np.prod(shape)), zlib.decompressobj()
    try:
        data = inflater.decompress(chunk.poses, size + 1)
    except zlib.error:
        raise ValueError("its poses cannot be decompressed") from None
    if size and (width := len(data) * WIDTH / size) in EARLIER_WIDTHS:
        shape, size = (shape[0], int(width), shape[2]), len(data)
    if len(data) != size or not inflater.eof:
        raise ValueError(f"its poses are not {shape[2]} frames of {shape[0]} agents")
    unsigned = np.frombuffer(data, np.uint8).reshape(4, -1).T.copy().view("<u4").reshape(shape)
    changes = (unsigned >> 1).astype(np.int64) ^ -(unsigned & 1).astype(np.int64)
    changes = np.pad(changes, ((0, 0), (0, WIDTH - shape[1]), (0, 0)))
    return np.asarray(np.cumsum(changes, axis=2).transpose(2, 0, 1) * UNITS)


def cropped(chunk: Chunk, start: float, end: float) -> Chunk:
    """Keep the frames from `start` to `end`, with the nearest one outside at either end."""
    first = max(bisect.bisect_right(chunk.times, start) - 1, 0)
    kept = slice(first, bisect.bisect_left(chunk.times, end) + 1)
    if len(times := chunk.times[kept]) == len(chunk.times):
        return chunk
    steps = [time for time in chunk.steps if start <= time <= end]
    return replace(chunk, times=times, steps=steps, poses=pack(unpack(chunk)[kept]))


def agree(stored: Array, computed: Array) -> bool:
    if stored.shape != computed.shape:
        return False
    near = np.abs(stored - computed) <= SAME_WITHIN
    return bool(near.all() or (np.abs(stored - _beside(computed, stored)) <= SAME_WITHIN).all())


def show(cast: Cast, chunk: Chunk, frames: Array, time: float, refitted: Container[str]) -> None:
    """Give the cast the stored poses at `time`, from the chunk's unpacked `frames`.

    The `refitted` agents have other bodies than were recorded, so the hips' stored height would
    sink or float them. Each keeps its lowest joint at the height that the commands give it.
    """
    place = float(np.interp(time, chunk.times, np.arange(len(frames))))
    before, after = frames[int(place)], frames[min(int(place) + 1, len(frames) - 1)]
    blended = before + (_beside(after, before) - before) * (place % 1)
    faces = cast.gesture_layer.rows[:, channels.FACE : channels.ATTENTION]
    for name, row in zip(chunk.agents, blended, strict=True):
        if member := cast.members.get(name):
            rotations = row[_ROTATIONS].reshape(BONE_COUNT, 4)
            rotations /= np.maximum(np.linalg.norm(rotations, axis=1, keepdims=True), 1e-9)
            heights = cast.positions[member.row, :, 1]
            lowest = heights.min()
            cast.show(member.row, row[:3], rotations)
            if name in refitted:
                cast.show(member.row, np.add(row[:3], (0, lowest - heights.min(), 0)), rotations)
            faces[member.row], cast.visemes[member.row] = (
                np.append(row[_FACE], row[-1]),
                row[_VISEMES],
            )


def _beside(rows: Array, others: Array) -> Array:
    """`rows`, with each quaternion in the same hemisphere as its fellow in `others`."""
    own, fellows = (each[:, _ROTATIONS].reshape(-1, BONE_COUNT, 4) for each in (rows, others))
    signs = np.where((own * fellows).sum(axis=-1) < 0, -1.0, 1.0)
    aligned = rows.copy()
    aligned[:, _ROTATIONS] *= np.repeat(signs, 4, axis=1)
    return aligned
