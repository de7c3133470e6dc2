"""What a walker is given, and what it hands to the rest of the frame."""

from typing import Protocol

import numpy as np

from shosa.motion.gait import Gait
from shosa.motion.jit import Array, record_type
from shosa.motion.skeleton import BONE_COUNT, Skeleton

BASE_POSE = record_type(
    hips=(np.float64, 3),  # the hips joint in the world
    heading=np.float64,  # of the body, without the pelvis's twist; never wrapped
    angles=(np.float64, (BONE_COUNT, 3)),  # added to the pose; the hips' are about the heading
    ankles=(np.float64, (2, 3)),  # in the world; left, right
    feet=(np.float64, (2, 4)),  # each foot's rotation in the world
    toes=(np.float64, 2),  # radians that the toes bend up from the foot
    planted=(np.uint8, 2),  # 1 while the foot is on the floor; numba has no boolean subarrays
    moving=np.float64,  # 0 standing to 1 walking: how much the walk has the posture and pelvis
    cycle=np.float64,  # strides so far; whole at a left heel strike, and a half at a right one
    swing=np.float64,  # how much of the walk verb's swing to play: 1 at a full stride
    knees=np.float64,  # 0: the knees point by the feet; 1: as the thighs' `angles` have them
    rooted=np.float64,  # 1 if the hip joints must stay put, as in kneeling: the pelvis only bends
    alone=np.float64,  # 1 if `angles` are the whole pose, with no stance or idle motion under it
    captured=np.float64,  # 1 while a whole-body clip plays: joint limits then leave the pose alone
)
"""How a walker carries one body at one instant. It is constant while the body stands."""


class PoseSource(Protocol):
    """Whatever writes base poses: a walker, or a clip."""

    def advance(self, time: float, base_poses: Array) -> list[tuple[int, float]]:
        """Move on to `time`, which starts at 0, and write each body's row of `base poses`.

        Returns (slot, time) for each body that came to rest after a `go_to`, a `follow`
        or a `halt`, in order of time.
        """


class Walker(PoseSource, Protocol):
    """One way of walking, for all the agents that use it on one ground.

    An agent is known by its slot, which is its row among the caller's base poses. Slots may be
    sparse and may be reused. Numbers must be finite. A walker reads no clock and draws no random
    numbers, and its poses do not depend, by a single bit, on how time is cut into steps. It is
    copied with `copy.deepcopy`, to seek in a recording.
    """

    def add(
        self, slot: int, skeleton: Skeleton, at: tuple[float, float], facing: float, gait: Gait
    ) -> None:
        """Stand a body exactly `at` a place. If that is not free, its first walk leads out."""

    def remove(self, slot: int) -> None:
        """Forget a body."""

    def set_gait(self, slot: int, gait: Gait) -> None:
        """Ease toward a gait, or the nearest that legs can do. A standing body does not move."""

    def go_to(
        self, slot: int, x: float, z: float, facing: float | None = None
    ) -> tuple[float, float]:
        """Make for the reachable place nearest to (x, z), and return that place.

        As people stop or leave, the goal may move. The end of `route` is always the present one.
        """

    def follow(self, slot: int, path: Array) -> None:
        """Walk the (n, 2) points of `sketches.path_of` in order, and round those that it cannot."""

    def path(self, slot: int) -> Array:
        """(n, 2) what is left of that. Empty if it follows none."""

    def halt(self, slot: int) -> None:
        """Stop as soon as a person could."""

    def see_others(self, others: Array) -> None:
        """Learn of the bodies that it does not carry: rows of x, z and 1 if walking, else 0.

        It is told four times a second, and goes around them as it does around its own.
        """

    def route(self, slot: int) -> Array:
        """(n, 2) the way still to go, from the body's place to its goal. Empty with no goal."""
