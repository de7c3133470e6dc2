"""Turns the eyes, then the head, then the trunk toward what an agent looks at.

Each shift of gaze fades in over those before it, by a quintic for each part, so the result is C2
however the targets move and however soon the next shift comes.
"""

import math

import numpy as np

from shosa.anim import masks
from shosa.motion import channels, quat, smooth, vec
from shosa.motion.jit import Array, Record, jitable, kernel, record_type
from shosa.motion.skeleton import CHEST, EYE, HEAD, HIPS, NECK, SPINE, UPPER_CHEST
from shosa.motion.vec import Vec3

INFLUENCES = ("eyes", "head", "trunk")  # the last part that may turn
NOTHING, POINT, VIEWER = -1, -2, -3  # what a shift is to, unless it is an agent's row
CAMERA = "camera"  # the viewer's name, as a target
SHIFTS = 32  # that are kept
# Seconds after a shift at which each part sets off, and is there.
EYES_TURN, HEAD_TURNS, TRUNK_TURNS = (0.0, 0.16), (0.05, 0.6), (0.15, 1.0)
TRUNK_SHARE, HEAD_SHARE = (0.1, 0.55), 0.85  # the trunk's of a small turn, and of what is beyond
SMALL_TURN = math.radians(35)
MOST_TRUNK, MOST_HEAD, MOST_EYES = math.radians(42), math.radians(70), math.radians(30)
MOST_UP, MOST_DOWN, HEAD_PITCH_SHARE = math.radians(40), math.radians(50), 0.7
BEHIND = (-0.95, -0.55)  # the cosine of a bearing at which a target is given up, and still followed
EYES_AHEAD = 0.08  # m

GAZE = record_type(
    count=np.int64,
    height=np.float64,  # of its eyes above its hips
    starts=(np.float64, SHIFTS),
    targets=(np.int64, SHIFTS),
    influences=(np.int64, SHIFTS),
    points=(np.float64, (SHIFTS, 3)),
)


@jitable
def eyes_of(gaze: Record, base_pose: Record) -> Vec3:
    return base_pose.hips[0], base_pose.hips[1] + gaze.height, base_pose.hips[2]


@jitable
def _within(value: float, most: float) -> float:
    return smooth.clamp(value, -most, most, 0.3 * most)


@jitable
def _bearing(target: Vec3, gaze: Record, base_pose: Record) -> tuple[float, float, float]:
    """Yaw to the left, pitch downward, and how much the target can be followed at all."""
    way = vec.sub(target, eyes_of(gaze, base_pose))
    x, y, z = quat.rotate(quat.exp((0.0, -base_pose.heading, 0.0)), way)
    flat = math.sqrt(x * x + z * z + 1e-6)
    seen = smooth.ease(z / flat, BEHIND[0], BEHIND[1]) * smooth.ease(flat, 0.02, 0.25)
    return math.atan2(x, z), math.atan2(-y, math.hypot(flat - EYES_AHEAD, 0.05)), seen


@kernel
def turn_gazes(
    gazes: Array, base_poses: Array, viewer: Vec3, time: float, first: int, end: int, rows: Array
) -> None:
    """Add the gaze of each agent from `first` to `end` to its row of gestures."""
    for agent in range(first, end):
        gaze, base_pose, row = gazes[agent], base_poses[agent], rows[agent]
        if gaze.count == 0:
            continue
        trunk = head = nod = yaw = pitch = by_eyes = by_head = 0.0
        for shift in range(gaze.count):
            target, since = gaze.targets[shift], time - gaze.starts[shift]
            place = vec.load(gaze.points, shift) if target != VIEWER else viewer
            if target >= 0:
                place = eyes_of(gazes[target], base_poses[target])
            left, down, seen = _bearing(place, gaze, base_pose)
            seen *= target != NOTHING
            beyond = smooth.ramp(left - SMALL_TURN, 0.3) - smooth.ramp(-left - SMALL_TURN, 0.3)
            twist = _within(TRUNK_SHARE[0] * left + TRUNK_SHARE[1] * beyond, MOST_TRUNK)
            twist *= (gaze.influences[shift] > 1) * (1 - 0.6 * base_pose.moving)
            turns = seen * (gaze.influences[shift] > 0)
            lowered = smooth.clamp(HEAD_PITCH_SHARE * down, -MOST_UP, MOST_DOWN, 0.2)

            share = smooth.ease(since, TRUNK_TURNS[0], TRUNK_TURNS[1])
            trunk += share * (seen * twist - trunk)
            share = smooth.ease(since, HEAD_TURNS[0], HEAD_TURNS[1])
            head += share * (
                turns * (twist + _within(HEAD_SHARE * (left - twist), MOST_HEAD)) - head
            )
            nod += share * (turns * lowered - nod)
            by_head += share * (turns - by_head)
            share = smooth.ease(since, EYES_TURN[0], EYES_TURN[1])
            yaw += share * (seen * left - yaw)
            pitch += share * (seen * down - pitch)
            by_eyes += share * (seen - by_eyes)

        # A pointing gesture looks where it points, and a clip where it was made to.
        unaimed = 1 - row[channels.AIM[0]] - row[channels.AIM[1]]
        free = unaimed * (1 - base_pose.overrides[masks.HEAD])
        trunk *= 1 - base_pose.overrides[masks.TRUNK]
        angles, turned, bent = base_pose.angles, 0.0, 0.0
        led = angles[NECK, 1] + angles[HEAD, 1]  # a walker's head leads its turns
        for bone in (HIPS, SPINE, CHEST, UPPER_CHEST, NECK, HEAD):
            turned += row[3 * bone + 1] + angles[bone, 1]
            bent += 0.5 * row[3 * bone] + angles[bone, 0]  # the eyes go along with half a nod
        neck = _within(head - trunk, MOST_HEAD) - by_head * led
        for bone, share in ((SPINE, 0.25), (CHEST, 0.35), (UPPER_CHEST, 0.4)):
            row[3 * bone + 1] += unaimed * share * trunk
        for bone, share in ((NECK, 0.4), (HEAD, 0.6)):
            row[3 * bone + 1] += free * share * neck
            row[3 * bone] += free * share * nod
        for eye in EYE:
            left = _within(yaw - by_eyes * (trunk + neck + turned), MOST_EYES)
            row[3 * eye + 1] += free * (left - by_eyes * (row[3 * eye + 1] + angles[eye, 1]))
            row[3 * eye] += free * _within(pitch - by_eyes * (nod + bent), MOST_EYES)
        row[channels.ATTENTION] += (1 - row[channels.ATTENTION]) * by_eyes
