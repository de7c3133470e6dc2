"""Turns a take of any frame rate into rows, and finds where its feet are on the floor."""

import numpy as np
from scipy.interpolate import make_interp_spline
from scipy.ndimage import gaussian_filter1d, median_filter
from scipy.spatial.transform import Rotation

from shosa.locomotion.clips import rows as row
from shosa.locomotion.clips.rows import RATE
from shosa.locomotion.steps.proportions import HEEL_BEHIND
from shosa.locomotion.takes import CONTACT_BLUR, Take
from shosa.motion import quaternions
from shosa.motion.clip_angles import clip_angles, headings
from shosa.motion.jit import Array
from shosa.motion.skeleton import HIPS, REFERENCE, UPPER_LEG

SHORTEST = 0.5  # s; a shorter take is of no use
ANTIALIAS = 0.016  # s of blur on a take that has more frames than are kept
PLACE_BLUR, HEADING_BLUR = 0.12, 0.2  # s, between the pelvis and the root
CONTACT_HEIGHT = 0.04  # m under a heel or a ball
CONTACT_SPEED, CONTACT_SLACK = 0.22, 0.2  # m/s, and more for each m/s of the root

_TO_MIDDLE = REFERENCE.offsets[list(UPPER_LEG)].mean(axis=0)
_TO_HEEL = np.array([0.0, -row.ANKLE_HEIGHT, -HEEL_BEHIND])


def rows_of(take: Take, manner: Array) -> Array:
    """`manner` has the channels from MOVING to ALONE, for each frame or for all."""
    times = np.arange(len(take.hips)) * take.frame_time
    if times[-1] < SHORTEST:
        return np.zeros((0, row.CHANNELS))

    def even(values: Array) -> Array:
        if take.frame_time < 0.9 / RATE:
            values = _blurred(values, ANTIALIAS / take.frame_time)
        spline = make_interp_spline(times, values, k=min(3, len(times) - 1))
        return np.asarray(spline(np.arange(int(times[-1] * RATE + 1e-3) + 1) / RATE))

    pelvis, feet, ankles = quaternions.unit(even(take.pelvis)), even(take.feet), even(take.ankles)
    feet = quaternions.unit(feet)
    middle = even(take.hips) + quaternions.rotate(pelvis, _TO_MIDDLE)
    root = _blurred(middle * (1, 0, 1), PLACE_BLUR * RATE)
    heading = _blurred(headings(pelvis), HEADING_BLUR * RATE)
    back = quaternions.about(quaternions.Y, -heading)

    rows = np.zeros((len(root), row.CHANNELS))
    velocity = quaternions.rotate(back, _rate(root))
    rows[:, row.AHEAD], rows[:, row.LEFTWARD] = velocity[:, 2], velocity[:, 0]
    rows[:, row.TURN] = _rate(heading)
    rows[:, row.X : row.MOVING] = quaternions.rotate(back, middle - root) - (0, row.ANKLE_HEIGHT, 0)
    rows[:, row.MOVING : row.FEET] = even(manner) if manner.ndim > 1 else manner
    row.angles_of(rows)[:] = even(take.angles[:, row.BONES])
    row.angles_of(rows)[:, HIPS] = clip_angles(quaternions.mul(back, pelvis)[:, None])[:, 0]

    balls = ankles + quaternions.rotate(feet, row.TO_BALL) - (0, row.BALL_HEIGHT, 0)
    heels = ankles + quaternions.rotate(feet, _TO_HEEL)
    local = Rotation.from_quat(quaternions.mul(back[:, None], feet).reshape(-1, 4))
    tilts = local.as_euler("YZX", suppress_warnings=True).reshape(-1, 2, 3)
    out = row.feet_of(rows)
    out[..., : row.YAW] = quaternions.rotate(back[:, None], balls - root[:, None])
    out[..., row.YAW : row.TOE_BEND] = tilts
    out[..., row.TOE_BEND] = even(take.toes)
    out[..., row.CONTACT] = _contacts(np.stack([balls, heels], axis=2), velocity)
    out[..., row.SWIVEL] = _rate(np.unwrap(tilts[..., 0], axis=0) + heading[:, None])
    return rows


def _contacts(soles: Array, velocity: Array) -> Array:
    """(frames, 2) from 0 to 1: whether some point of a sole (frames, 2, points, 3) is at rest."""
    allowed = CONTACT_SPEED + CONTACT_SLACK * np.linalg.norm(velocity, axis=1)
    slow = np.linalg.norm(_rate(soles), axis=-1) < allowed[:, None, None]
    down = (slow & (soles[..., 1] < CONTACT_HEIGHT)).any(axis=2)
    steady = median_filter(down.astype(float), size=(3, 1), mode="nearest")
    return np.asarray(gaussian_filter1d(steady, CONTACT_BLUR * RATE, axis=0, mode="nearest"))


def _rate(values: Array) -> Array:
    return np.asarray(np.gradient(values, 1 / RATE, axis=0))


def _blurred(values: Array, frames: float) -> Array:
    """Whatever moves at an end is taken to move on, or a clip would seem to brake there."""
    margin = int(4 * frames) + 1
    widths = [(margin, margin)] + [(0, 0)] * (values.ndim - 1)
    padded = np.pad(values, widths, mode="reflect", reflect_type="odd")
    return np.asarray(gaussian_filter1d(padded, frames, axis=0)[margin:-margin])
