"""A clip in a walker's terms: where it carries the hips and feet, and how it bends the rest."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from shosa.motion import quaternions
from shosa.motion.clip import Clip
from shosa.motion.clip_angles import clip_angles, headings, in_one_hemisphere
from shosa.motion.jit import Array
from shosa.motion.skeleton import FOOT, HIPS, REFERENCE, TOES, Skeleton
from shosa.verbs.key_poses import from_rest

HEADING_BLUR = 0.15  # s; what the pelvis does faster than this is its twist
CONTACT_BLUR = 0.03  # s
PLANTED_HEIGHT, PLANTED_SPEED = 0.06, 0.35  # m and m/s of a ball or a heel, for the reference body


@dataclass(frozen=True, eq=False)
class Take:
    """The fields of `BASE_POSE`, for each frame of a clip. No quaternion changes hemisphere."""

    frame_time: float
    hips: Array
    heading: Array
    pelvis: Array  # (frames, 4) in the world
    angles: Array  # the hips' are left at zero: `pelvis` has them
    ankles: Array
    feet: Array
    toes: Array
    planted: Array


def take_of(clip: Clip, skeleton: Skeleton) -> Take:
    """Scaled to the legs of `skeleton`, on which the balls of the feet then slip no more."""
    positions, orientations = (rows[clip.first :] for rows in clip.in_world())
    source, scale = clip.skeleton, skeleton.leg_length / clip.skeleton.leg_length
    hips = positions[:, HIPS] * scale
    hips[:, 1] += skeleton.rest[HIPS, 1] - scale * source.rest[HIPS, 1]
    feet, balls = orientations[:, list(FOOT)], positions[:, list(TOES)] * scale
    balls[..., 1] += skeleton.rest[list(TOES), 1] - scale * source.rest[list(TOES), 1]
    to_balls = np.tile(skeleton.offsets[list(TOES)], (len(feet), 1))
    ankles = balls - Rotation.from_quat(feet.reshape(-1, 4)).apply(to_balls).reshape(balls.shape)

    angles = clip_angles(clip.rotations[clip.first :])
    toes = -angles[:, list(TOES), 0]
    angles = from_rest(angles)
    angles[:, HIPS] = 0.0
    blur = HEADING_BLUR / clip.frame_time
    return Take(
        frame_time=clip.frame_time,
        hips=hips,
        heading=gaussian_filter1d(headings(orientations[:, HIPS]), blur, mode="nearest"),
        pelvis=in_one_hemisphere(orientations[:, HIPS]),
        angles=angles,
        ankles=ankles,
        feet=in_one_hemisphere(feet),
        toes=toes,
        planted=_planted(clip, positions),
    )


def frames_of(take: Take) -> Array:
    """(frames, channels) as the clip database has them, of a take on the reference body."""
    balls = take.ankles + quaternions.rotate(take.feet, REFERENCE.offsets[list(TOES)])
    back = quaternions.about(quaternions.Y, -take.heading)[:, None]
    turns = quaternions.mul(back, np.concatenate([take.pelvis[:, None], take.feet], axis=1))
    contacts = gaussian_filter1d(1.0 * take.planted, CONTACT_BLUR / take.frame_time, axis=0)
    fields = take.hips, balls, take.heading, turns, take.toes, take.angles, contacts
    return np.hstack([each.reshape(len(balls), -1) for each in fields])


def _planted(clip: Clip, positions: Array) -> Array:
    joints = np.array([FOOT, TOES])
    points, size = positions[:, joints], clip.skeleton.leg_length / 0.8
    low = points[..., 1] - clip.skeleton.rest[joints, 1] < PLANTED_HEIGHT * size
    if len(points) > 1:
        speeds = np.linalg.norm(np.gradient(points, clip.frame_time, axis=0), axis=-1)
        low &= speeds < PLANTED_SPEED * size
    return np.asarray(low.any(axis=1))
