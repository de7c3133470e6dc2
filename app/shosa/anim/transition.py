"""The transition between two pose sources, such as a walker and a clip.

The splice takes the offset between their base poses to rest, the root and the feet included. A
second pass has the feet take turns and lift, so that the change is a step or two and not a slide.
"""

import math

import numpy as np

from shosa.anim import masks
from shosa.anim.base_pose import BASE_POSE
from shosa.anim.splice import METRE, UNLOADING, seconds_for, to_rest
from shosa.motion import quat
from shosa.motion.angles import FIRST_ARM_BONE
from shosa.motion.jit import Array, Record, jitable, kernel, record_type
from shosa.motion.skeleton import BONE_COUNT, HIPS, SPINE
from shosa.motion.smooth import bump, ease

INSTANT = 2e-4  # s between the three base poses that give the derivatives
BRAKING = 0.3  # s in which the old velocity is lost
SHORTEST = 0.4  # s
AIRBORNE, LYING = 0.07, 0.55  # m that both ankles are above their stand, and the hips below theirs
GETTING_UP = 1.8  # s
RAISED, LOWERING = 0.2, 0.9  # m above its stand, from which a foot takes so many s to come down
DIP = 0.05  # m that the hips give meanwhile, so that its knee does not lock
STEP_SHARE = 0.6  # of the whole, that each foot takes to come to a stand
LIFT, MOST_LIFT = 0.25, 0.06  # of the way that a foot has to go, and in metres
MOST_GIVE, FULL_GIVE_AT = 0.03, 0.15  # m, and the m that a foot must have to go for that
GIVE_EASES = 0.12, 0.25  # s in which it sets in, and ends

# A base pose is spliced as a row of numbers. The feet's turns come last, as rotation vectors.
ROOT, HEADING, CYCLE, ANGLES, ANKLES, GIVE, FEET = (
    dict(BASE_POSE.fields or {})[name][1] // 8
    for name in ("hips", "heading", "cycle", "angles", "ankles", "give", "feet")
)
CHANNELS = FEET + 6
COASTS = (ROOT, ROOT + 2, HEADING)  # they keep their velocity for the whole transition
TWISTS = ANGLES + 3 * np.arange(BONE_COUNT) + (np.arange(BONE_COUNT) < FIRST_ARM_BONE)

TRANSITION = record_type(
    began=np.float64,
    seconds=np.float64,
    offset=(np.float64, (3, CHANNELS)),  # with its velocity and acceleration
    step=np.float64,  # s that each foot takes
    leader=np.int64,  # the foot that steps first
    lifts=(np.float64, 2),  # m
    dip=np.float64,  # m
    give=np.float64,  # m; a leg that the offset stretches must not snap straight
)


def as_channels(base_poses: Array) -> Array:
    """A view of base poses as rows of numbers."""
    return base_poses.view(np.float64).reshape(-1, BASE_POSE.itemsize // 8)


def begin(transition: Record, old: Array, new: Array, time: float) -> None:
    """`old` and `new` are each three base poses: at `time`, and one and two INSTANTs later."""
    gaps = (as_channels(old) - as_channels(new))[:, :CHANNELS]
    feet = zip(*(each["feet"].reshape(6, 4).tolist() for each in (old, new)), strict=True)
    gaps[:, FEET:].flat = [quat.log(quat.mul(a, quat.inverse(b))) for a, b in feet]
    offset, early, late = gaps[0], gaps[1] - gaps[0], gaps[2] - gaps[1]
    for channel, period in ((HEADING, math.tau), (CYCLE, 1.0)):
        offset[channel] = math.remainder(offset[channel], period)
    if old["unlimited"][0].max() == 1:  # an arm that has circled in a clip must not unwind
        offset[TWISTS] -= math.tau * np.round(offset[TWISTS] / math.tau)
    transition.offset = offset, (3 * early - late) / (2 * INSTANT), (late - early) / INSTANT**2
    transition.began = time
    _plan_steps(transition, offset, not (new[0].overrides[masks.PELVIS] or new[0].moving))


def _plan_steps(transition: Record, offset: Array, to_stand: bool) -> None:
    """Choose how long the transition lasts, and how its feet step."""
    ankles = offset[ANKLES : ANKLES + 6].reshape(2, 3)
    gaps, heights = np.linalg.norm(ankles, axis=1), ankles[:, 1]
    angles = np.abs(offset[ANGLES : ANGLES + 3 * BONE_COUNT].reshape(-1, 3))
    size = max(angles.max(), 2 * angles[[HIPS, SPINE]].max(), METRE * gaps.max())
    seconds, dip = max(seconds_for(size), SHORTEST), 0.0
    falls = to_stand and heights.min() > AIRBORNE
    if offset[ROOT + 1] < -LYING:
        seconds = GETTING_UP
    elif falls:
        seconds = SHORTEST
    elif to_stand and heights.max() > RAISED:
        seconds, dip = max(seconds, LOWERING), DIP
    transition.seconds, transition.dip = seconds, dip
    transition.step = seconds * (STEP_SHARE if to_stand and not falls else 1.0)
    transition.give = MOST_GIVE * min(gaps.max() / FULL_GIVE_AT, 1.0)
    transition.leader = np.argmax(gaps + heights)  # the one in the air
    transition.lifts = (not falls) * np.minimum(LIFT * gaps, MOST_LIFT)


@jitable
def _splice(transition: Record, t: float, kept: float, pose: Array, turns: Array) -> None:
    """Add the offset, of which the share `kept` is left, to a `pose` and to its feet's `turns`."""
    offset = transition.offset
    v, a = to_rest(0.0, 1.0, 0.0, BRAKING, t), to_rest(0.0, 0.0, 1.0, UNLOADING, t)
    for c in range(FEET):
        pose[c] += kept * offset[0, c] + v * offset[1, c] + a * offset[2, c]
    for c in range(FEET, CHANNELS):
        turns[c - FEET] = kept * offset[0, c] + v * offset[1, c] + a * offset[2, c]
    for c in COASTS:
        pose[c] += (to_rest(0.0, 1.0, 0.0, transition.seconds, t) - v) * offset[1, c]


@jitable
def _step_feet(transition: Record, t: float, kept: float, pose: Array, turns: Array) -> None:
    """Hold each foot back until its turn, and then carry it over in an arc."""
    offset, step = transition.offset[0], transition.step
    for side in range(2):
        start = 0.0 if side == transition.leader else transition.seconds - step
        behind = 1 - ease(t, start, start + step) - kept
        for c in range(3 * side, 3 * side + 3):
            pose[ANKLES + c] += behind * offset[ANKLES + c]
            turns[c] += behind * offset[FEET + c]
        pose[ANKLES + 3 * side + 1] += transition.lifts[side] * bump((t - start) / step)
    pose[ROOT + 1] -= transition.dip * bump(t / transition.seconds)
    giving = ease(t, 0.0, GIVE_EASES[0]) * ease(transition.seconds - t, 0.0, GIVE_EASES[1])
    pose[GIVE] += transition.give * giving


@kernel
def apply(transitions: Array, time: float, turns: Array, poses: Array) -> None:
    """Add each running transition to its row of `poses`. `turns` (6,) is room to work in."""
    for row in range(len(transitions)):
        transition, pose = transitions[row], poses[row]
        t = time - transition.began
        if t >= transition.seconds:
            continue
        kept = to_rest(1.0, 0.0, 0.0, transition.seconds, t)
        _splice(transition, t, kept, pose, turns)
        _step_feet(transition, t, kept, pose, turns)
        for side in range(2):
            q, turn = pose[FEET + 4 * side :], turns[3 * side :]
            turned = quat.exp((turn[0], turn[1], turn[2]))
            q[0], q[1], q[2], q[3] = quat.mul(turned, (q[0], q[1], q[2], q[3]))
