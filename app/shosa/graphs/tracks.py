"""One clip as rows of channels at an even rate, in its own world, for the reference body."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.interpolate import make_interp_spline
from scipy.ndimage import gaussian_filter1d

from shosa.anim import clips as layout
from shosa.cache import Arrays, baked
from shosa.errors import FileError
from shosa.formats.clips import files_of, load_clip, takes_of
from shosa.locomotion.clips import rows as gait
from shosa.locomotion.clips.captured import TRIMMED, WHOLE_BODY
from shosa.locomotion.clips.tracks import ANTIALIAS, rows_of
from shosa.locomotion.takes import frames_of, take_of
from shosa.motion import quaternions
from shosa.motion import skeleton as bones
from shosa.motion.angles import MIRROR_SIGNS
from shosa.motion.clip import Clip
from shosa.motion.jit import Array
from shosa.motion.skeleton import MIRRORED, REFERENCE

RATE = gait.RATE

# The joints that stand for a pose. Where there are two, the left is first.
HIPS, CHEST, SKULL = range(3)
SHOULDERS, ELBOWS, WRISTS, THIGHS, KNEES, ANKLES, BALLS = (slice(n, n + 2) for n in range(3, 17, 2))
JOINT_BONES = np.array(
    [
        *(bones.HIPS, bones.UPPER_CHEST, bones.HEAD, *bones.UPPER_ARM, *bones.LOWER_ARM),
        *(*bones.HAND, *bones.UPPER_LEG, *bones.LOWER_LEG, *bones.FOOT, *bones.TOES),
    ]
)
TO_SKULL = np.array([0.0, 0.08, 0.01])  # m from the head's joint to its middle

# The channels: those of the clip database, and then the joints.
_EDGES = [layout.POINTS, layout.HEADING, layout.TURNS, layout.TURNS + 4, layout.TOES, layout.ANGLES]
_EDGES += [layout.CONTACTS, layout.CHANNELS, layout.CHANNELS + 3 * len(JOINT_BONES)]
POINTS, HEADING, PELVIS, FEET, TOES, ANGLES, CONTACTS, JOINTS = map(slice, _EDGES, _EDGES[1:])


def track_of(clip: Clip) -> Array:
    """(frames, channels). It has no frames if the clip is too short to use."""
    take = take_of(clip, REFERENCE)
    contacts = gait.feet_of(rows_of(take, WHOLE_BODY))[..., gait.CONTACT]
    if not len(contacts):
        return np.zeros((0, JOINTS.stop))
    positions, orientations = (each[clip.first :] for each in clip.in_world())
    joints = joints_of(positions, orientations, clip.skeleton)
    rows = np.hstack([frames_of(take), joints.reshape(len(joints), -1)])
    if take.frame_time < 0.9 / RATE:
        rows = gaussian_filter1d(rows, ANTIALIAS / take.frame_time, axis=0, mode="nearest")
    times = np.arange(len(rows)) * take.frame_time
    rows = make_interp_spline(times, rows, k=min(3, len(rows) - 1))(np.arange(len(contacts)) / RATE)
    rows[:, CONTACTS] = contacts
    return np.asarray(rows)


def joints_of(positions: Array, orientations: Array, skeleton: bones.Skeleton) -> Array:
    """(..., joints, 3) of a body's 55 bones, scaled to the reference body's legs."""
    joints = positions[..., JOINT_BONES, :] * (REFERENCE.leg_length / skeleton.leg_length)
    joints[..., SKULL, :] += quaternions.rotate(orientations[..., bones.HEAD, :], TO_SKULL)
    return np.asarray(joints)


def mirrored(rows: Array) -> Array:
    """The same motion with left and right exchanged."""

    def swapped(channels: slice, order: Sequence[int] | Array, signs: object) -> Array:
        each = rows[:, channels].reshape(len(rows), len(order), -1)
        return np.asarray((each[:, order] * signs).reshape(len(rows), -1))

    joints = [JOINT_BONES.tolist().index(bone) for bone in MIRRORED[JOINT_BONES]]
    place, turn = (-1, 1, 1), (1, -1, -1, 1)
    return np.hstack(
        [
            *(swapped(POINTS, [0, 2, 1], place), -rows[:, HEADING], rows[:, PELVIS] * turn),
            *(swapped(FEET, [1, 0], turn), swapped(TOES, [1, 0], 1)),
            *(swapped(ANGLES, MIRRORED, MIRROR_SIGNS), swapped(CONTACTS, [1, 0], 1)),
            swapped(JOINTS, joints, place),
        ]
    )


def captured(path: Path) -> list[Array]:
    """Every take in a file. It is retargeted once, and then comes from the cache."""

    def read() -> Arrays:
        clips = [load_clip(path, take=take) for take in takes_of(path)] or [load_clip(path)]
        return {f"take{n}": track_of(clip)[TRIMMED:-TRIMMED] for n, clip in enumerate(clips)}

    try:
        hashes = [hashlib.sha256(file.read_bytes()).digest() for file in files_of(path)]
    except OSError as error:
        raise FileError(f"{error.filename}: {error.strerror}") from None
    key = b"".join([path.suffix.lower().encode(), *hashes])
    return list(baked("whole-tracks", key, __name__, read).values())
