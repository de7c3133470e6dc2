"""The splice between two things that carry a body, such as a walker and a clip.

It is the curve of `splice`, on the offset between the two base poses. Feet that have somewhere
to go take turns and lift, so the change is a step or two instead of a slide.
"""

import math

import numpy as np

from shosa.anim import masks
from shosa.anim.splice import UNLOADING, seconds_for, to_rest
from shosa.motion import quat
from shosa.motion.angles import FIRST_ARM_BONE
from shosa.motion.jit import Array, Record
from shosa.motion.skeleton import BONE_COUNT, HIPS, SPINE
from shosa.motion.smooth import ease

INSTANT = 2e-4  # s between the three base poses that give the derivatives
BRAKING = 0.3  # s in which the old velocity is lost
SHORTEST = 0.4  # s
AIRBORNE, LYING = 0.07, 0.55  # m that both ankles are above their stand, and the hips below theirs
GETTING_UP = 1.8  # s
RAISED, LOWERING = 0.2, 0.9  # m above its stand, from which a foot takes so many s to come down
DIP = 0.05  # m that the hips give meanwhile, so that its knee does not lock
STEP_SHARE = 0.6  # of the whole, that each foot takes to come to a stand
LIFT, MOST_LIFT = 0.25, 0.06  # of the way that a foot has to go, and in metres
METRE = 3.0  # a metre's size as an offset, beside a radian's

_FIELDS = {"hips": 3, "heading": 1, "cycle": 1, "angles": 3 * BONE_COUNT, "ankles": 6, "toes": 2}
_FIELDS |= {"moving": 1, "swing": 1} | dict.fromkeys(
    ("overrides", "locks", "unlimited"), masks.SIZE
)
_ENDS = np.cumsum(list(_FIELDS.values())).tolist()
_AT = {name: slice(end - _FIELDS[name], end) for name, end in zip(_FIELDS, _ENDS, strict=True)}
_FEET = slice(_ENDS[-1], _ENDS[-1] + 6)  # rotation vectors, after all the fields
_TWISTS = _AT["angles"].start + 3 * np.arange(BONE_COUNT) + (np.arange(BONE_COUNT) < FIRST_ARM_BONE)


class Transition:
    """`old` and `new` are each three base poses: at `time`, and one and two INSTANTs later."""

    def __init__(self, old: Array, new: Array, time: float) -> None:
        first, second, third = (_offset(*pair) for pair in zip(old, new, strict=True))
        self._velocity = (4 * (second - first) - (third - first)) / (2 * INSTANT)
        self._acceleration = ((third - second) - (second - first)) / INSTANT**2
        for name, period in (("heading", math.tau), ("cycle", 1.0)):
            first[_AT[name]] -= period * np.round(first[_AT[name]] / period)
        if old[0].unlimited.max() == 1:  # an arm that has circled in a clip must not unwind
            first[_TWISTS] -= math.tau * np.round(first[_TWISTS] / math.tau)
        self._offset, self._began, self._dip = first, time, 0.0

        gaps = np.linalg.norm(first[_AT["ankles"]].reshape(2, 3), axis=1)
        angles = np.abs(first[_AT["angles"]].reshape(-1, 3))
        size = max(angles.max(), 2 * angles[[HIPS, SPINE]].max(), METRE * gaps.max())
        self._seconds = max(seconds_for(size), SHORTEST)
        to_stand = not (new[0].overrides[masks.PELVIS] or new[0].moving)
        falls = to_stand and first[_AT["ankles"]][1::3].min() > AIRBORNE
        if first[_AT["hips"]][1] < -LYING:
            self._seconds = GETTING_UP
        elif falls:
            self._seconds = SHORTEST
        elif to_stand and first[_AT["ankles"]][1::3].max() > RAISED:
            self._seconds, self._dip = max(self._seconds, LOWERING), DIP
        self._lifts = (not falls) * np.minimum(LIFT * gaps, MOST_LIFT)
        self._leader = int(np.argmax(gaps + first[_AT["ankles"]][1::3]))  # the one in the air
        self._step = self._seconds * (STEP_SHARE if to_stand and not falls else 1.0)
        self.ends = time + self._seconds

    def apply(self, base_pose: Record, time: float) -> None:
        t, step = time - self._began, self._step
        shares = np.full(len(self._offset), to_rest(1.0, 0.0, 0.0, self._seconds, t))
        lifts = np.zeros(2)
        for side in range(2):
            start = 0.0 if side == self._leader else self._seconds - step
            for first in (_AT["ankles"].start + 3 * side, _FEET.start + 3 * side):
                shares[first : first + 3] = 1 - ease(t, start, start + step)
            through = min(max((t - start) / step, 0.0), 1.0)
            lifts[side] = self._lifts[side] * (4 * through * (1 - through)) ** 3
        braking = np.full(len(shares), to_rest(0.0, 1.0, 0.0, BRAKING, t))
        braking[_AT["hips"]][::2] = to_rest(
            0.0, 1.0, 0.0, self._seconds, t
        )  # it coasts to its place
        braking[_AT["heading"]] = braking[_AT["hips"]][0]
        offset = shares * self._offset + braking * self._velocity
        offset += to_rest(0.0, 0.0, 1.0, UNLOADING, t) * self._acceleration
        for name, place in _AT.items():
            base_pose[name] += offset[place].reshape(np.shape(base_pose[name]))
        base_pose.ankles[:, 1] += lifts
        base_pose.hips[1] -= self._dip * (4 * t * (self._seconds - t) / self._seconds**2) ** 3
        for side, turn in enumerate(offset[_FEET].reshape(2, 3)):
            base_pose.feet[side] = quat.mul(quat.exp(turn), base_pose.feet[side])


def _offset(old: Record, new: Record) -> Array:
    gaps = [np.ravel(old[name] - new[name]) for name in _FIELDS]
    turns = [_log(quat.mul(old.feet[side], quat.inverse(new.feet[side]))) for side in range(2)]
    return np.concatenate([*gaps, *turns])


def _log(rotation: quat.Quat) -> Array:
    axis, cos = math.copysign(1.0, rotation[3]) * np.array(rotation[:3]), abs(rotation[3])
    sin = float(np.linalg.norm(axis)) + 1e-30
    return axis * (2 * math.atan2(sin, cos) / sin)
