"""Two-bone IK that stands both legs on the feet that a walker has placed."""

import math

from shosa.anim import masks
from shosa.motion import quat, smooth, vec
from shosa.motion.angles import to_rotation
from shosa.motion.jit import Array, Record, jitable
from shosa.motion.quat import Quat
from shosa.motion.skeleton import HIPS, UPPER_LEG

# The share of its length that a leg may span. A locked knee would snap as it unlocked.
REACH = math.cos(math.radians(4.0) / 2)
SOFTNESS = 0.0015  # m short of that reach at which the hips start to give way
SETTING_OFF = 0.03  # m, four times the most that is added to it between standing and walking
# A knee points this far from the pelvis's heading to its foot's: less inward, to clear the other.
FOLLOWS_OUT, FOLLOWS_IN = 0.55, 0.15
KNEE_CLEARING = 3.0  # rad that the knees turn out, for each metre that the ankles close or cross
CLEAR_GAP = 0.07  # m across between the ankles, at which that begins
SPLAY_BLEND = 0.25  # the sine of half the foot's turn, either way, over which one becomes the other


@jitable
def _knee_heading(pelvis: Quat, foot: Quat, ankle_gap: float, outward: float) -> Quat:
    """A turn about the vertical. `outward` is +1 for the left leg and -1 for the right."""
    sign = math.copysign(1.0, pelvis[1] * foot[1] + pelvis[3] * foot[3])
    splay = outward * sign * (foot[1] * pelvis[3] - foot[3] * pelvis[1])
    share = FOLLOWS_IN + (FOLLOWS_OUT - FOLLOWS_IN) * smooth.ease(splay, -SPLAY_BLEND, SPLAY_BLEND)
    y = pelvis[1] * (1.0 - share) + foot[1] * sign * share
    w = pelvis[3] * (1.0 - share) + foot[3] * sign * share
    out = 0.5 * outward * KNEE_CLEARING * smooth.ramp(CLEAR_GAP - ankle_gap, CLEAR_GAP)
    y, w = y + out * w, w - out * y
    factor = 1.0 / math.sqrt(y * y + w * w + 1e-30)
    return 0.0, y * factor, 0.0, w * factor


@jitable
def mixed(a: Quat, b: Quat, share: float) -> Quat:
    """The normalised blend from `a` to `b`, by the shorter way."""
    kept = math.copysign(1.0, a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]) * (1.0 - share)
    x, y = kept * a[0] + share * b[0], kept * a[1] + share * b[1]
    z, w = kept * a[2] + share * b[2], kept * a[3] + share * b[3]
    factor = 1.0 / math.sqrt(x * x + y * y + z * z + w * w)
    return x * factor, y * factor, z * factor, w * factor


@jitable
def _knee(thigh: vec.Vec3, shin: vec.Vec3, span: float) -> Quat:
    """The turn about X that sets the ankle `span` from the hip, for bones of any rest shape."""
    upper, lower = (0.0, thigh[1], thigh[2]), (0.0, shin[1], shin[2])
    a, b, aside = vec.length(upper), vec.length(lower), thigh[0] + shin[0]
    cosine = (span * span - aside * aside - a * a - b * b) / (2.0 * a * b)
    cosine = min(max(cosine, -1.0), 1.0)
    sine, cosine = math.sqrt(0.5 - 0.5 * cosine), math.sqrt(0.5 + 0.5 * cosine)  # of half the bend
    x, w = vec.cross(lower, upper)[0], a * b * (1 + 1e-12) + vec.dot(lower, upper)
    factor = 1.0 / math.sqrt(x * x + w * w)  # of the turn that would straighten it
    return factor * (sine * w + cosine * x), 0.0, 0.0, factor * (cosine * w - sine * x)


@jitable
def plant_feet(
    offsets: Array, base_pose: Record, rotations: Array, positions: Array, orientations: Array
) -> None:
    """Solve the eight leg bones, from the hips in row 0 of `positions` and `orientations`.

    Ankles and toes land exactly where the base pose has them. Where a leg could not reach, the hips
    are first lowered. The result is C2 in the hips and the feet.
    """
    root = int(HIPS)
    hips, pelvis = vec.load(positions, root), quat.load(orientations, root)
    give = base_pose.give + SETTING_OFF * base_pose.moving * (1.0 - base_pose.moving)
    excess, softness = -1.0, SOFTNESS + max(give, 0.0)
    for side in range(2):
        bone = UPPER_LEG[side]
        hip = vec.add(hips, quat.rotate(pelvis, vec.load(offsets, bone)))
        x, y, z = vec.sub(hip, vec.load(base_pose.ankles, side))
        thigh, shin = vec.load(offsets, bone + 1), vec.load(offsets, bone + 2)
        aside = thigh[0] + shin[0]
        length = vec.length((0.0, thigh[1], thigh[2])) + vec.length((0.0, shin[1], shin[2]))
        room = (REACH * length) ** 2 + aside * aside - x * x - z * z
        excess += smooth.ramp(y - math.sqrt(smooth.ramp(room, 0.01)) - excess, softness)
    hips = hips[0], hips[1] - smooth.ramp(excess, softness), hips[2]
    vec.store(positions, root, hips)

    between_ankles = vec.sub(vec.load(base_pose.ankles, 0), vec.load(base_pose.ankles, 1))
    ankle_gap = quat.rotate(quat.inverse(pelvis), between_ankles)[0]
    for side in range(2):
        bone = UPPER_LEG[side]
        thigh, shin = vec.load(offsets, bone + 1), vec.load(offsets, bone + 2)
        hip = vec.add(hips, quat.rotate(pelvis, vec.load(offsets, bone)))
        span, foot = vec.sub(vec.load(base_pose.ankles, side), hip), quat.load(base_pose.feet, side)
        knee = _knee(thigh, shin, vec.length(span))
        upright = _knee_heading(pelvis, foot, ankle_gap, 1.0 - 2.0 * side)
        if base_pose.overrides[masks.LEGS] != 0:
            hint = quat.about_y(base_pose.heading)  # with no gesture's turn of the pelvis
            for joint in (root, bone):
                x, y, z = vec.load(base_pose.angles, joint)
                hint = quat.mul(hint, to_rotation(joint, x, y, z))
            upright = mixed(upright, hint, base_pose.overrides[masks.LEGS])
        hanging = quat.rotate(upright, vec.add(thigh, quat.rotate(knee, shin)))
        upper = quat.mul(quat.between(vec.unit(hanging), vec.unit(span)), upright)
        toes = quat.mul(foot, quat.exp((-base_pose.toes[side], 0.0, 0.0)))

        place, above = hips, pelvis
        for turned in (upper, quat.mul(upper, knee), foot, toes):
            place = vec.add(place, quat.rotate(above, vec.load(offsets, bone)))
            vec.store(positions, bone, place)
            quat.store(orientations, bone, turned)
            quat.store(rotations, bone, quat.mul(quat.inverse(above), turned))
            above, bone = turned, bone + 1
