"""The `flow` adverb. Each joint hangs on its gesture by a spring, so the body's mass trails it.

The springs are stepped in fixed ticks of the stage's time, and what they give are the control
points of a B-spline. So the result is C2, and does not depend on the size of the stage's steps.
"""

import math

import numpy as np

from shosa.motion import channels, cholesky, splines
from shosa.motion.jit import Array, Record, jitable, kernel, record_type, records
from shosa.motion.skeleton import ARM_BONES, HAND, HIPS, NECK, SHOULDER, SPINE
from shosa.motion.smooth import ease
from shosa.verbs import adverbs
from shosa.verbs.flow import arm
from shosa.verbs.flow.arm import FIRST, FREEDOMS
from shosa.verbs.key_poses import rest_row

RATE = 60  # ticks in a second
TICK = 1 / RATE
LEAD = 2.0 * TICK  # s that the springs are read ahead, to make up for the spline's delay
GAINS = (0.35, 0.58)  # of the trailing that shows for each unit of flow: bound, and free
DAMPINGS = (1.1, 0.3)  # shares of critical, likewise
MOST_TRAILING = 0.7  # radians
JOINT_SPRINGS = np.array([13.0, 34.0, 34.0, 0.4, 7.0, 40.0, 0.12, 0.5, 0.36])  # N·m a radian
JOINT_RATE = 15.0  # 1/s, about which those swing


def _rates() -> Array:
    rates = np.zeros((channels.ANGLES // 3, 3))
    rates[HIPS], rates[SPINE:NECK], rates[NECK : NECK + 2] = 12.0, 9.0, 12.0
    for side in range(2):
        rates[SHOULDER[side]], rates[HAND[side] + 1 : SHOULDER[side] + ARM_BONES] = 16.0, 17.0
    return rates.ravel()


RATES = _rates()  # 1/s at which each other angle swings by itself; 0 for one that does not

TRAIL = record_type(
    ticks=np.int64,  # so far
    keys=(np.float64, (2, channels.ANGLES)),  # the gesture at the last two ticks
    offset=(np.float64, channels.ANGLES),
    speed=(np.float64, channels.ANGLES),
    points=(np.float64, (4, channels.ANGLES)),
)


@jitable
def _swing_arm(trail: Record, jolt: Array, side: int, damping: float, limb: Record) -> None:
    """One step of the trapezoidal rule on M (offset'' + key'') + D offset' + K offset = 0."""
    arm.weigh_arm(limb, side)
    first, change = FIRST[side], limb.torques
    for i in range(FREEDOMS):
        x, v = trail.offset[first + i], trail.speed[first + i]
        spring = JOINT_SPRINGS[i]
        damper = 2 * damping * spring / JOINT_RATE
        change[i] = -TICK * (damper * v + spring * (x + TICK * v / 2))
        for j in range(FREEDOMS):
            change[i] -= limb.inertia[i, j] * jolt[first + j]
        limb.inertia[i, i] += TICK * (damper / 2 + TICK * spring / 4)
    cholesky.solve_in_place(limb.inertia, change)
    for i in range(FREEDOMS):
        trail.offset[first + i] += TICK * (trail.speed[first + i] + change[i] / 2)
        trail.speed[first + i] += change[i]


@kernel
def tick(
    rows: Array,
    trails: Array,
    performers: Array,
    gestures: Array,
    time: float,
    rest: Array,
    limbs: Array,
    jolt: Array,
) -> None:
    """Step the springs of the agents in `rows`, whose `gestures` are as at `time`."""
    for index in range(len(rows)):
        trail, performer, key = trails[index], performers[rows[index]], gestures[rows[index]]
        seconds = time - performer.parameters_set
        flow = adverbs.read_smoothed(
            performer.parameters, adverbs.FLOW_AXIS, seconds, adverbs.decay(seconds)
        )
        free = ease(flow, -0.5, 0.5)
        gain = flow * (GAINS[0] + (GAINS[1] - GAINS[0]) * free)
        damping = DAMPINGS[0] + (DAMPINGS[1] - DAMPINGS[0]) * free
        for c in range(channels.ANGLES):
            before, last = trail.keys[0, c], trail.keys[1, c]
            jolt[c] = ((key[c] - last) - (last - before)) / TICK if trail.ticks >= 2 else 0.0
            trail.keys[0, c], trail.keys[1, c] = last, key[c]
            if RATES[c] > 0:
                x, v, h = trail.offset[c], trail.speed[c], RATES[c] * TICK
                change = -jolt[c] - h * (2 * damping * v + RATES[c] * (x + TICK * v / 2))
                change /= 1 + h * (damping + h / 4)
                trail.offset[c], trail.speed[c] = x + TICK * (v + change / 2), v + change
        for side in range(2):
            for i in range(FREEDOMS):
                limbs[0].angles[i] = rest[FIRST[side] + i] + key[FIRST[side] + i]
            _swing_arm(trail, jolt, side, damping, limbs[0])
        for c in range(channels.ANGLES):
            for k in range(3):
                trail.points[k, c] = trail.points[k + 1, c]
            trailing = gain * (trail.offset[c] + LEAD * trail.speed[c])
            trail.points[3, c] = MOST_TRAILING * math.tanh(trailing / MOST_TRAILING)
        trail.ticks += 1


class FollowThrough:
    """Of the agents whose flow is not 0, or lately was not."""

    def __init__(self) -> None:
        self.rows, self._trails = np.zeros(0, np.int64), records(0, TRAIL)
        self._ticks = 0  # the last one's number
        self._scratch = records(1, arm.ARM), np.zeros(channels.ANGLES)

    @property
    def due(self) -> float:
        return (self._ticks + 1) / RATE

    def include(self, row: int, time: float) -> None:
        if not len(self.rows):
            self._ticks = math.floor(time * RATE)
        if row not in self.rows:
            self.rows = np.append(self.rows, row)
            self._trails = np.append(self._trails, records(1, TRAIL)).view(TRAIL)

    def keep(self, which: Array) -> None:
        self.rows, self._trails = self.rows[which], self._trails[which]

    def tick(self, performers: Array, gestures: Array) -> None:
        """With the gestures as they are when it is due."""
        tick(self.rows, self._trails, performers, gestures, self.due, rest_row(), *self._scratch)
        self._ticks += 1
        if self._ticks % RATE == 0:
            wanted = performers["goals"][self.rows, adverbs.FLOW_AXIS] != 0
            showing = np.abs(self._trails["points"]).max(axis=(1, 2)) > 1e-12
            lately = self.due - performers["parameters_set"][self.rows] < adverbs.SETTLED
            self.keep(wanted | showing | lately)

    def lay(self, time: float, gestures: Array) -> None:
        shares = splines.basis(time * RATE - self._ticks, 1)[1]
        gestures[self.rows, : channels.ANGLES] += np.dot(shares, self._trails["points"])
