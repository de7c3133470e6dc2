"""Fits postures, and the moves between them, to one body's legs.

A leg is seen from the side, where a point is the complex number forward + i·up. A leg's pitches
turn its bones backward from rest: the thigh, the shin and the foot.
"""

import cmath
import math

import numpy as np

from shosa.ik.lap import RAISED
from shosa.motion.jit import Array, Record, jitable, record_type
from shosa.motion.skeleton import FOOT, LOWER_LEG, REFERENCE, TOES, UPPER_LEG, Skeleton
from shosa.motion.smooth import bump, clamp, ease
from shosa.verbs.posture_graph import Posture
from shosa.verbs.posture_hands import ARM

Pitches = tuple[float, float, float]

KNEE_RADIUS = 0.055  # m, for the reference body
TOES_UNTUCK = (math.radians(85), math.radians(145))  # of a foot's pitch
MOST_TUCKED = math.radians(75)
CROWDED = 0.75  # of a bend at the hips, that is lost over a level thigh
TURN_IN = math.radians(24)  # of an upturned foot, so that the big toes meet under the seat
INSTEP = 0.018  # m from the ball's joint to the top of the foot
INSTEP_LIFT = 0.035  # m that the toes rise as they come out from under

LEGS = record_type(
    bones=(np.complex128, 3),  # the thigh, the shin and the foot, at rest
    hip=np.complex128,  # the joint, from the hips
    toes=(np.float64, (2, 3)),  # each ball, from its ankle
    stature=np.float64,  # beside the reference body's
    ball_height=np.float64,  # m
)
SHAPE = record_type(  # of a posture, with the left ball at 0. Pairs are left and right.
    hip=np.complex128,
    pitches=(np.float64, (2, 3)),
    balls=(np.complex128, 2),
    arms=(np.float64, (2, ARM, 3)),  # added to the key pose's angles
    crowded=np.float64,  # as in the base pose
    resting=(np.float64, 2),  # 1 for a hand that is on its thigh
)


def measure(legs: Record, skeleton: Skeleton) -> None:
    offsets = skeleton.offsets[[LOWER_LEG[0], FOOT[0], TOES[0], UPPER_LEG[0]]]
    *legs.bones[:], legs.hip = offsets[:, 2] + 1j * offsets[:, 1]
    legs.toes, legs.ball_height = skeleton.offsets[list(TOES)], skeleton.rest[TOES[0], 1]
    legs.stature = skeleton.leg_length / REFERENCE.leg_length


def fit(shape: Record, legs: Record, posture: Posture) -> None:
    thigh, foot = -math.radians(posture.left.thigh), math.radians(posture.left.foot)
    ball = 1j * _ball_up(legs, foot)
    if isinstance(posture.left.shin, str):
        ankle = ball - pitched(legs.bones[2], foot)
        rise = (ankle.imag - KNEE_RADIUS * legs.stature) / abs(legs.bones[1])
        shin = cmath.phase(legs.bones[1]) + math.pi + math.asin(min(max(rise, -1), 1))
    else:
        shin = math.radians(posture.left.shin)
    shape.pitches, shape.balls = (thigh, shin, foot), ball
    shape.hip = ball - from_hip(legs, (thigh, shin, foot), False)
    if right := posture.right:
        foot = math.radians(right.foot)
        shape.balls[1] = right.ahead * legs.stature + 1j * _ball_up(legs, foot)
        shape.pitches[1] = _reach(legs.bones, shape.balls[1] - shape.hip, foot)
    shape.crowded = CROWDED * ease(-shape.pitches[:, 0].min(), *RAISED)


@jitable
def pitched(bone: complex, pitch: float) -> complex:
    return bone * complex(math.cos(pitch), -math.sin(pitch))


@jitable
def from_hip(legs: Record, pitches: Pitches, to_knee: bool) -> complex:
    """The way from the hip to the ball, or to the knee."""
    knee = pitched(legs.bones[0], pitches[0])
    if to_knee:
        return knee
    return knee + pitched(legs.bones[1], pitches[1]) + pitched(legs.bones[2], pitches[2])


@jitable
def clearing(legs: Record, knee: complex, pitches: Pitches, share: float) -> float:
    """How much further a kneeling shin must rise, for the toes to come out from under it."""
    foot = pitches[2]
    ball = knee + pitched(legs.bones[1], pitches[1]) + pitched(legs.bones[2], foot)
    lift = INSTEP_LIFT * legs.stature * bump(_untucked(foot)) * bump(share)
    return float((_ball_up(legs, foot) + lift - ball.imag) / (knee - ball).real)


@jitable
def toe_bend(foot: float) -> float:
    """The toes lie flat under a raised heel, and trail behind an upturned foot."""
    tucked = clamp(foot, -1.0, MOST_TUCKED, 0.2)
    return tucked + _untucked(foot) * (foot - math.pi + 0.15 - tucked)


@jitable
def turn_in(foot: float) -> float:
    return TURN_IN * _untucked(foot)


@jitable
def _untucked(foot: float) -> float:
    return ease(foot, TOES_UNTUCK[0], TOES_UNTUCK[1])


@jitable
def _ball_up(legs: Record, foot: float) -> float:
    """An upturned foot lies on its instep, whatever the shoe's sole or heel."""
    return float(legs.ball_height + _untucked(foot) * (INSTEP * legs.stature - legs.ball_height))


def _reach(bones: Array, ball: complex, foot: float) -> Pitches:
    ankle = ball - pitched(bones[2], foot)
    thigh, shin = abs(bones[0]), abs(bones[1])
    cosine = (abs(ankle) ** 2 + thigh**2 - shin**2) / (2 * abs(ankle) * thigh)
    knee = cmath.rect(thigh, cmath.phase(ankle) + math.acos(min(max(cosine, -1), 1)))
    return cmath.phase(bones[0] / knee), cmath.phase(bones[1] / (ankle - knee)), foot
