"""One clip as rows of channels at an even rate, in its own world, for the reference body."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.interpolate import make_interp_spline
from scipy.ndimage import gaussian_filter1d

from shosa.cache import Arrays, baked
from shosa.errors import FileError
from shosa.formats.clips import files_of, load_clip, takes_of
from shosa.locomotion.clips import rows as gait
from shosa.locomotion.clips.captured import TRIMMED, WHOLE_BODY
from shosa.locomotion.clips.tracks import ANTIALIAS, rows_of
from shosa.locomotion.takes import take_of
from shosa.motion import quaternions
from shosa.motion import skeleton as bones
from shosa.motion.angles import MIRROR_SIGNS
from shosa.motion.clip import Clip
from shosa.motion.jit import Array
from shosa.motion.skeleton import BONE_COUNT, MIRRORED, REFERENCE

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

# The channels. The pelvis's and the feet's quaternions are about the heading.
_WIDTHS = np.array([9, 1, 4, 8, 2, 3 * BONE_COUNT, 2, 3 * len(JOINT_BONES)])
POINTS, HEADING, PELVIS, FEET, TOES, ANGLES, CONTACTS, JOINTS = (
    slice(int(end - width), int(end)) for width, end in zip(_WIDTHS, _WIDTHS.cumsum(), strict=True)
)  # POINTS are the hips and the balls of the feet
PLAYED = ANGLES.stop  # so many channels make a base pose


def track_of(clip: Clip) -> Array:
    """(frames, channels). It has no frames if the clip is too short to use."""
    take = take_of(clip, REFERENCE)
    contacts = gait.feet_of(rows_of(take, WHOLE_BODY))[..., gait.CONTACT]
    if not len(contacts):
        return np.zeros((0, JOINTS.stop))
    balls = take.ankles + quaternions.rotate(take.feet, gait.TO_BALL)
    back = quaternions.about(quaternions.Y, -take.heading)
    positions, orientations = (each[clip.first :] for each in clip.in_world())
    joints = joints_of(positions, orientations, clip.skeleton)
    parts = (take.hips, balls, take.heading, quaternions.mul(back, take.pelvis))
    parts += (quaternions.mul(back[:, None], take.feet), take.toes, take.angles, joints)  # type: ignore[assignment]
    rows = np.hstack([part.reshape(len(joints), -1) for part in parts])
    if take.frame_time < 0.9 / RATE:
        rows = gaussian_filter1d(rows, ANTIALIAS / take.frame_time, axis=0, mode="nearest")
    times = np.arange(len(rows)) * take.frame_time
    rows = make_interp_spline(times, rows, k=min(3, len(rows) - 1))(np.arange(len(contacts)) / RATE)
    return np.hstack([rows[:, :PLAYED], contacts, rows[:, PLAYED:]])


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
