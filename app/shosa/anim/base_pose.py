"""The base pose: the root, the feet and the angles that the other layers are laid over."""

import copy
from typing import Protocol

import numpy as np

from shosa.anim.masks import MASK
from shosa.motion.jit import Array, record_type
from shosa.motion.skeleton import BONE_COUNT

BASE_POSE = record_type(
    hips=(np.float64, 3),  # the hips joint in the world
    heading=np.float64,  # of the body, without the pelvis's twist; never wrapped
    angles=(np.float64, (BONE_COUNT, 3)),  # added to the pose; the hips' are about the heading
    ankles=(np.float64, (2, 3)),  # in the world; left, right
    toes=(np.float64, 2),  # radians that the toes bend up from the foot
    moving=np.float64,  # 0 standing to 1 walking: the weight of the walk verb's posture
    cycle=np.float64,  # strides so far; whole at a left heel strike, and a half at a right one
    swing=np.float64,  # how much of the walk verb's swing to play: 1 at a full stride
    running=np.float64,  # 0 to 1: the share of those two that goes to the run verb instead
    give=np.float64,  # m sooner than usual that the hips give way to a leg near its full length
    resting=(np.float64, 2),  # 0 to 1: how firmly each hand is kept on its thigh
    crowded=np.float64,  # the share of a bend at the hips that a raised thigh leaves no room for
    overrides=MASK,  # where `angles` replace the stance, idle motion, the walk verb and the gaze
    locks=MASK,  # where the stance, idle motion and gestures may not move the body
    unlimited=MASK,  # where the joint limits leave the pose alone, as they do a captured clip
    # A transition splices each number above by itself, so these two stay last.
    feet=(np.float64, (2, 4)),  # each foot's rotation in the world
    planted=(np.uint8, 2),  # 1 while the foot is on the floor; numba has no boolean subarrays
)
"""The lowest layer of one body at one instant. It is constant while the body stands.

On a part that it does not override, its `angles` are added to the other layers. The legs are always
solved for the feet; overriding them points the knees as the thighs' `angles` do.

| Source | `overrides` | `locks` | `unlimited` |
|---|---|---|---|
| A walker | | root and pelvis, while it moves | |
| A posture | legs | root | |
| A clip | the parts that it plays | | the parts that it plays |
"""


class PoseSource(Protocol):
    """Whatever writes base poses, such as a walker or a clip player. One may carry many bodies.

    A body is known by its slot, which is its row of the base poses. At every call a source writes
    each field that it uses, and it finds the others zero.
    """

    def advance(self, time: float, base_poses: Array) -> list[tuple[int, float]]:
        """Move on to `time`, which starts at 0, and write each of its bodies' rows.

        Returns (slot, time) for each body that came to rest after a `go_to`, a `follow`
        or a `halt`, in order of time.
        """

    def peek(self, slot: int, time: float, base_poses: Array) -> None:
        """Write one body's row, for the present `time` or one less than a millisecond later.

        It must not change what follows. This default suits a source that carries one body.
        """
        copy.deepcopy(self).advance(time, base_poses)

    def remove(self, slot: int) -> None:
        """Forget a body."""
        return None
