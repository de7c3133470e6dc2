"""The camera of `--shot`, which keeps one agent's face in frame.

The camera stands still while the face stays in a dead zone, and glides after it when it leaves.
A soft limit on how far it may lag keeps the face in frame through fast motion, such as a bow.
"""

import functools
import math
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from shosa.ik.build import head_centre
from shosa.motion.character import Character
from shosa.motion.jit import Array
from shosa.motion.kinematics import Pose
from shosa.motion.skeleton import BONE, FOOT, HEAD, HIPS
from shosa.motion.smooth import ease
from shosa.scenes.files import Shot
from shosa.view.camera import OrbitCamera
from shosa.view.shot_sizes import SHOT_SIZES, shot_size

NARROWEST = 0.62  # the least width that is shown, as a share of the shot's height
DEAD_ZONE = np.array([0.1, 0.07, 0.3])  # right, up and nearer, as shares of the shot's height
DEAD_TURN = math.radians(30)  # that the body turns before the camera goes round
MOST_NEARER = 0.5  # of the shot's height, that the face may come nearer or go farther
BACKING = 1.1  # of a full shot's height, that the camera backs away to keep the feet in view
APPROACHING = (0.04, 0.8)  # likewise, by which the face is nearer as that begins and is complete
HALF_LIFE, TURN_HALF_LIFE = 0.3, 0.6  # s, of each of two smoothings in a row
SETTLING = 1.5  # s that the camera goes on following a face that has come to rest
FACE_ROOM = 1.3  # head radii that are kept between the face's middle and the frame's edge
FREE_LAG = 0.5  # the share of the allowed lag at which the soft limit begins to act


class Tracker:
    """Give it the same agent in each frame. It cuts to a new character."""

    def __init__(self, size: str, lens: OrbitCamera) -> None:
        self._size, self._lens = SHOT_SIZES[shot_size(size)], lens
        self._character: Character | None = None
        self._zone = self._aim = self._lead = self._lagging = np.zeros(4)  # targets and yaws
        self._stayed = math.inf  # s since the goal last left the dead zone round `_zone`

    def shot(self, character: Character, pose: Pose, dt: float) -> Shot:
        """Move on by `dt` seconds, and return where the camera is."""
        size, standing = self._size, _standing(character)
        bottom = (
            0.0 if size.bottom is None else float(character.skeleton.rest[BONE[size.bottom], 1])
        )
        bottom = min(bottom, standing.face - 2 * standing.radius)  # a head may sit low on a body
        below, above = np.multiply(size.margins, standing.crown - bottom)
        span = standing.crown + above - bottom + below
        middle = bottom - below + span / 2

        hips, head = Rotation.from_quat(pose.orientations[[HIPS, HEAD]])
        face = pose.positions[HEAD] + head.apply(
            np.add(head_centre(character), (0, 0, standing.radius / 2))
        )
        left = hips.apply((1.0, 0.0, 0.0))  # which stays level in a bow
        goal = np.append(face, math.atan2(-left[2], left[0]))
        goal[1] += middle - standing.face
        if size.bottom is None:
            floor = pose.positions[FOOT, 1].min() - character.skeleton.rest[FOOT[0], 1]
            goal[1] = max(goal[1], floor + middle)
        if character is not self._character:
            self._character, self._stayed = character, math.inf
            self._zone = self._aim = self._lead = self._lagging = goal
        self._glide(goal, span, dt)

        aspect = self._lens.size[0] / self._lens.size[1]
        half = np.array([aspect, 1]) * span * max(1.0, NARROWEST / aspect) / 2
        distance = float(half[1] / math.tan(self._lens.field_of_view / 2))

        axes, usual = self._axes(), standing.face - middle  # the face's height in the frame
        right, up, nearer = axes @ (face - self._lagging[:3])
        if size.bottom is None:
            distance += BACKING * span * ease(nearer / span, *APPROACHING)
        nearer = _soft_limit(nearer, 0.0, MOST_NEARER * span)
        room = np.maximum(half * (1 - nearer / distance) - FACE_ROOM * standing.radius, 1e-6)
        offset = _soft_limit(right, 0.0, room[0]), _soft_limit(up, usual, room[1]), nearer
        x, y, z = (face - offset @ axes).tolist()
        return Shot((x, y, z), float(self._lagging[3]), size.pitch, distance)

    def _glide(self, goal: Array, span: float, dt: float) -> None:
        """Aim at the goal until it has stayed in one dead zone for a while, and follow smoothly."""
        goal[3] = self._aim[3] + math.remainder(goal[3] - self._aim[3], math.tau)
        error, self._stayed = goal - self._zone, self._stayed + dt
        if abs(error[3]) > DEAD_TURN or (np.abs(self._axes() @ error[:3]) > DEAD_ZONE * span).any():
            self._zone, self._stayed = goal, 0.0
        aim = goal if self._stayed < SETTLING else self._aim
        rate = math.log(2) * dt / np.array([HALF_LIFE] * 3 + [TURN_HALF_LIFE])
        self._lagging = aim + (self._lagging - aim + (self._lead - aim) * rate) * np.exp(-rate)
        self._aim, self._lead = aim, aim + (self._lead - aim) * np.exp(-rate)

    def _axes(self) -> Array:
        return OrbitCamera(yaw=self._lagging[3], pitch=self._size.pitch).axes()


class _Standing(NamedTuple):
    face: float  # m above the floor, as is the next
    crown: float  # with its hair or hat
    radius: float  # m, of the head


@functools.lru_cache(maxsize=16)
def _standing(character: Character) -> _Standing:
    face = float(character.skeleton.rest[HEAD, 1] + head_centre(character)[1])
    radius, skin = character.girth.head_radius, character.load_skin()
    on_head = (
        p.mesh.positions[np.vecdot(p.weights, skin.bones_of(p) == HEAD) > 0.5] for p in skin.parts
    )
    top = max(float(points[:, 1].max(initial=0.0)) for points in on_head)
    lift = character.skeleton.rest[HEAD, 1] - skin.bind_positions[HEAD, 1]
    return _Standing(face, float(np.clip(top + lift, face + radius, face + 2 * radius)), radius)


def _soft_limit(value: float, usual: float, limit: float) -> float:
    """`value` while it is near `usual`, and then a smooth curve that never reaches ±`limit`."""
    usual = float(np.clip(usual, -0.95 * limit, 0.95 * limit))
    room = math.copysign(limit, value - usual) - usual
    if (share := (value - usual) / room) <= FREE_LAG:
        return value
    bent = FREE_LAG + (1 - FREE_LAG) * math.tanh((share - FREE_LAG) / (1 - FREE_LAG))
    return usual + bent * room
