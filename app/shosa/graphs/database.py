"""All the clips of a set and their mirror images, end to end. A place on the floor is z + ix."""

import hashlib
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d

from shosa.errors import BadValueError
from shosa.graphs import tracks
from shosa.graphs.tracks import RATE
from shosa.motion import quaternions
from shosa.motion.jit import Array

FEWEST_ROWS = 12
MOST_MINUTES = 30
VELOCITY_TIME = 0.15  # s by which a velocity counts as a distance
WEIGHTS = np.array([2, 1, 1, 0.5, 0.5, 0.5, 0.5, 0.7, 0.7, 0, 0, 1, 1, 1, 1, 1, 1])  # of the joints
WEIGHTS = WEIGHTS / np.linalg.norm(WEIGHTS)
BRISK = 1.2  # m/s, beyond which a difference in velocity counts for less
GROUNDED = 0.7  # m, of the head
STILL_SPEED = 0.16  # m/s, the weighted root mean square over the joints


def on_floor(points: Array) -> Array:
    return np.asarray(points[..., 2] + 1j * points[..., 0])


def turned(points: Array, angles: Array | float) -> Array:
    """Points (..., n, 3) about the vertical, by an angle for each n."""
    places = on_floor(points) * np.exp(1j * np.asarray(angles))[..., None]
    return np.stack([places.imag, points[..., 1], places.real], axis=-1)


def seen_from_hips(joints: Array, heading: Array | float) -> Array:
    return turned(joints - joints[..., : tracks.HIPS + 1, :] * (1, 0, 1), -np.asarray(heading))


def softened(velocities: Array) -> Array:
    speeds = np.linalg.norm(velocities, axis=-1, keepdims=True)
    return np.asarray(velocities / np.sqrt(1 + speeds / BRISK))


class MotionDatabase:
    """The first clip is a stand. `names` say what each clip is, where that is known."""

    def __init__(self, clips: Sequence[Array], names: Sequence[str]) -> None:
        kept = [n for n, clip in enumerate(clips) if len(clip) >= FEWEST_ROWS]
        if len(kept) < 2:
            raise BadValueError("no clip is longer than 0.6 s, so there is nothing to choose from")
        if (minutes := sum(map(len, clips)) / RATE / 60) > MOST_MINUTES:
            raise BadValueError(
                f"a graph takes at most {MOST_MINUTES} minutes of clips, not {minutes:.0f}"
            )
        both = [clips[n] for n in kept] + [tracks.mirrored(clips[n]) for n in kept]
        self.names, lengths = [names[n] for n in kept] * 2, np.array([len(each) for each in both])
        self.rows = np.concatenate(both, dtype=np.float32)
        self.frames = np.arange(len(self.rows))
        self.clip = np.repeat(np.arange(len(both)), lengths)
        self.source = self.clip % len(kept)  # the same for a clip and its mirror image
        self.last = (lengths.cumsum() - 1)[self.clip]
        self.first = self.last + 1 - lengths[self.clip]
        self.joints = self.rows[:, tracks.JOINTS].reshape(len(self.rows), -1, 3)
        self.heading = self.rows[:, tracks.HEADING.start].astype(float)
        self.points = on_floor(self.rows[:, tracks.POINTS].reshape(-1, 3, 3).astype(float))
        self.planted = self.rows[:, tracks.CONTACTS] > 0.5
        self.grounded = self.joints[:, tracks.SKULL, 1] < GROUNDED  # lying, or on all fours
        self.contacts = np.where(self.grounded, 0, self.planted @ (1, 2))

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(self.rows.tobytes() + self.last.tobytes()).digest()

    def playable(self, frames: int) -> Array:
        """Whether so many frames can be played after each. A splice reads one to either side."""
        return np.asarray((self.frames > self.first) & (self.frames + frames < self.last))

    def rate(self, values: Array) -> Array:
        """A second's change of something that each frame has."""
        after = np.minimum(self.frames + 1, self.last)
        before = np.maximum(self.frames - 1, self.first)
        return np.asarray(((values[after] - values[before]).T * (RATE / (after - before))).T)

    def blurred(self, values: Array, seconds: float) -> Array:
        clips = np.split(values.astype(float), np.unique(self.first)[1:])
        blurs = [gaussian_filter1d(each, seconds * RATE, axis=0, mode="nearest") for each in clips]
        return np.concatenate(blurs)

    @cached_property
    def shapes(self) -> Array:
        """(frames, joints, 3) as seen from the floor under the hips, along the heading."""
        return seen_from_hips(self.joints, self.heading).astype(np.float32)

    @cached_property
    def motions(self) -> Array:
        """The velocities of those joints over the floor, on the same axes."""
        return turned(self.rate(self.joints), -self.heading).astype(np.float32)

    @cached_property
    def still(self) -> Array:
        speeds = np.linalg.norm(self.motions * WEIGHTS[:, None], axis=(1, 2))
        return np.asarray(self.blurred(speeds, 0.1) < STILL_SPEED)

    @cached_property
    def anchors(self) -> tuple[Array, Array]:
        """The place and angle that a jump keeps: the planted feet's, or else the hips'.

        Lining up the hips instead would carry a standing body away from its feet, loop by loop.
        """
        weights = np.column_stack([self.contacts == 0, self.contacts & 1, self.contacts >> 1])
        feet = self.rows[:, tracks.FEET].reshape(-1, 2, 4)
        splay = quaternions.twist(feet, quaternions.Y).mean(axis=1) * (self.contacts == 3)
        return (self.points * weights).sum(axis=1) / weights.sum(axis=1), self.heading + splay

    def features(self) -> Array:
        """Points whose distances are those between frames, in metres."""
        parts = np.concatenate([self.shapes, softened(self.motions) * VELOCITY_TIME], axis=2)
        points = (parts * WEIGHTS[:, None])[:, WEIGHTS > 0].reshape(len(parts), -1)
        return np.asarray(points - points.mean(axis=0), np.float32)
