"""All the clips of a set and their mirror images, end to end, and what they can do."""

import hashlib
import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d

from shosa.errors import BadValueError
from shosa.locomotion.clips import rows as row
from shosa.locomotion.clips.rows import RATE
from shosa.motion.jit import Array

FEWEST_ROWS = 10
MARGIN = 2  # rows that the spline reads beyond the one being played
RUNNING_SPEED, WALKING_SPEED, STILL_SPEED = 1.7, 0.4, 0.2  # m/s
STILL_TURN = 0.4  # rad/s
STILL_FEET, STILL_CROUCH = 0.45, 0.06  # m between the feet, and under standing height
TAKE_OFF, LEAP = 3, 24  # frames in which both feet leave the floor, and around that
CROUCH, STRAIN = 0.1, 9  # m under standing height; frames that count around a crouch or a flight
STEADY, STEADY_CHANGE = 21, 0.35  # frames over which a steady run keeps within so many m/s
LEAST_WALK = 1.0  # s, in the whole set
CHANGE_TIME = 2.0  # s within which a start, a stop or a turn is looked for
LEAST_TURN = math.radians(45.0)
LACKS = {
    "start": "no clip sets off from standing, so the body is blended into a walk",
    "stop": "no clip comes to a stop, so the body is blended into standing",
    "turn": "no clip turns by 45° or more, so only the steering correction turns the body",
}


class LocomotionDatabase:
    """Frames are numbered through all the clips. A place is z + ix, as in `steps.state`."""

    def __init__(self, tracks: Sequence[Array], synthetic: bool, *, mirror: bool = True) -> None:
        tracks = [each for each in tracks if len(each) >= FEWEST_ROWS]
        self.synthetic, self.clips = synthetic, len(tracks)
        tracks += [row.mirrored(each) for each in tracks if mirror]
        self.copies = 1 + mirror  # of each clip
        lengths = np.array([len(each) for each in tracks], int)
        self.rows = np.concatenate([*tracks, np.zeros((0, row.CHANNELS))])
        self.frames = np.arange(len(self.rows))
        self.last = np.repeat(np.cumsum(lengths) - 1, lengths)  # of each frame's clip
        self.first = self.last + 1 - np.repeat(lengths, lengths)
        self.velocity = self.rows[:, row.AHEAD] + 1j * self.rows[:, row.LEFTWARD]
        self.speed = abs(self.velocity)
        self.walking = self.speed > WALKING_SPEED
        if self.walking.sum() < self.copies * LEAST_WALK * RATE:
            raise BadValueError(
                f"these clips have less than {LEAST_WALK:g} s of walking; "
                "add one in which the body travels for two strides or more"
            )
        self.heading = _integral(self.rows[:, row.TURN])
        self.place = _integral(self.velocity * np.exp(1j * self.heading))
        self.planted = row.feet_of(self.rows)[..., row.CONTACT] > 0.5
        self.contacts = self.planted @ (1, 2)
        flies = (self.contacts == 0) & (self.speed > RUNNING_SPEED)
        self.running = maximum_filter1d(flies, 2 * STRAIN + 1) | (self.rows[:, row.RUNNING] > 0.2)
        self.usual = ~self.running  # the frames by which the walk is judged
        if (self.walking & self.usual).sum() < RATE / 2:
            self.usual[:] = True
        walks, runs = (self.speed[self.walking & each] for each in (self.usual, self.running))
        self.cruise = float(np.percentile(walks, 60))
        self.run_cruise = float(np.percentile(runs, 85)) if len(runs) else self.cruise
        change = maximum_filter1d(self.speed, STEADY) - minimum_filter1d(self.speed, STEADY)
        steady = self.speed[self.running & (change < STEADY_CHANGE) & (self.speed > RUNNING_SPEED)]
        self.jog_cruise = float(np.percentile(steady, 10)) if len(steady) else self.run_cruise

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(self.rows.tobytes() + self.last.tobytes()).digest()

    @cached_property
    def still(self) -> Array:
        """Whether a frame stands upright on both feet."""
        balls = row.feet_of(self.rows)[..., : row.YAW]
        return np.asarray(
            (self.speed < STILL_SPEED)
            & (abs(self.rows[:, row.TURN]) < STILL_TURN)
            & self.planted.all(axis=1)
            & (np.linalg.norm(balls[:, 0] - balls[:, 1], axis=1) < STILL_FEET)
            & (self.rows[:, row.Y] > row.standing()[0, row.Y] - STILL_CROUCH)
        )

    @cached_property
    def leaping(self) -> Array:
        """Whether a frame is part of a jump off both feet, with its crouch and its landing."""
        before = np.maximum(self.frames - TAKE_OFF, self.first)
        later = np.minimum(self.frames + TAKE_OFF, self.last)
        takes_off = self.planted[before].all(axis=1) & (self.contacts + self.contacts[later] == 0)
        return np.asarray(maximum_filter1d(takes_off.astype(int), 2 * LEAP) > 0)

    def running_speeds(self, frames: int) -> Array:
        """The speed so many frames after each, if the body runs then. Otherwise 0."""
        later = np.minimum(self.frames + frames, self.last)
        return np.asarray(self.running[later] * (self.speed[later] + 1e-3))

    def strain(self, frames: int, *, runs: bool) -> Array:
        """The share of so many frames from each that are near a flight or a crouch.

        Running counts too, unless the body is one that `runs`.
        """
        low = self.rows[:, row.Y] < row.standing()[0, row.Y] - CROUCH
        strained = maximum_filter1d(low | (self.contacts == 0), 2 * STRAIN + 1)
        near = np.cumsum(strained & ~self.running if runs else strained | self.running)
        return np.asarray((near[np.minimum(self.frames + frames, self.last)] - near) / frames)

    def playable(self, frames: int) -> Array:
        """Whether so many frames can be played from each."""
        return np.asarray((self.frames > self.first) & (self.frames + frames + MARGIN <= self.last))

    def travel(self, frames: int) -> tuple[Array, Array]:
        """How far the root moves and turns after each frame. It coasts on past a clip's end."""
        end = np.minimum(self.frames + frames, self.last)
        coasted = self.velocity[end] * ((self.frames + frames - end) / RATE)
        moved = self.place[end] + coasted * np.exp(1j * self.heading[end]) - self.place
        return moved * np.exp(-1j * self.heading), self.heading[end] - self.heading

    def motions(self, points: Array) -> Array:
        """The velocities over the floor, on the root's axes, of points (frames, n, 3) about it."""
        after = np.minimum(self.frames + 1, self.last)
        before = np.maximum(self.frames - 1, self.first)
        rates = (points[after] - points[before]) * (RATE / (after - before))[:, None, None]
        turn = self.rows[:, row.TURN, None]
        rates[..., 0] += self.velocity.imag[:, None] + turn * points[..., 2]
        rates[..., 2] += self.velocity.real[:, None] - turn * points[..., 0]
        return np.asarray(rates)

    def facts(self, usable: Array) -> dict[str, float | str]:
        """What a report says of any walker that plays the `usable` frames."""
        facts: dict[str, float | str] = {
            "takes": "synthetic" if self.synthetic else "captured",
            "clips": self.clips,
            "seconds": round(len(self.rows) / self.copies / RATE, 1),
            "frames": len(self.rows),
            "stride_time": self._stride_time(),
        }
        if lacks := [LACKS[name] for name in self._lacking(usable)]:
            facts["warning"] = "; ".join(lacks)
        return facts

    def _lacking(self, usable: Array) -> list[str]:
        window = round(CHANGE_TIME * RATE)
        later = np.minimum(self.frames + window, self.last)
        earlier = np.maximum(self.frames - window, self.first)
        strides = np.cumsum(self.walking & (self.planted.sum(axis=1) == 1))  # a jump is no start
        turned = abs(self.travel(window)[1])
        found = {
            "start": self.still & (strides[later] - strides > RATE / 2),
            "stop": self.still & (strides - strides[earlier] > RATE / 2),
            "turn": (turned > LEAST_TURN) & (maximum_filter1d(self.speed, window) > WALKING_SPEED),
        }
        return [name for name, frames in found.items() if not (frames & usable).any()]

    def _stride_time(self) -> float:
        left = self.planted[:, 0]
        strikes = np.flatnonzero(left[1:] & ~left[:-1] & self.walking[1:] & self.usual[1:]) + 1
        gaps = np.diff(strikes)[np.diff(self.last[strikes]) == 0]
        return round(float(np.median(gaps)) / RATE, 3) if len(gaps) else 1.0


def points_of(rows: Array) -> Array:
    """(frames, 3, 3) the pelvis and the balls of the feet, as seen from the root."""
    balls = row.feet_of(rows)[..., : row.YAW]
    return np.concatenate([rows[:, None, row.X : row.MOVING], balls], axis=1)


def _integral(rates: Array) -> Array:
    return np.asarray((np.cumsum(rates) - rates / 2) / RATE)
