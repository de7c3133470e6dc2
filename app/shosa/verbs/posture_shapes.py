"""Fits postures, and the moves between them, to one body's legs.

A leg is seen from the side, where a point is the complex number forward + i·up. A leg's pitches
turn its bones backward from rest: the thigh, the shin and the foot.
"""

import cmath
import math
from typing import NamedTuple

import numpy as np

from shosa.motion import channels
from shosa.motion.jit import Array
from shosa.motion.skeleton import FOOT, LOWER_LEG, REFERENCE, TOES, Skeleton
from shosa.motion.smooth import clamp, ease
from shosa.verbs import key_poses
from shosa.verbs.posture_graph import Move, Posture

KNEE_RADIUS = 0.055  # m, for the reference body
STEP_LIFT = 0.05  # m
TOES_UNTUCK = (math.radians(85), math.radians(145))  # of a foot's pitch
INSTEP_LIFT = 0.035  # m that the toes rise as they come out from under


class Shape(NamedTuple):
    """Pairs are left and right."""

    hip: complex  # the joint
    pitches: Array  # (2, 3)
    balls: Array  # (2,)
    angles: Array  # (55, 3) from rest

    def moved(self, forward: float) -> "Shape":
        return self._replace(hip=self.hip + forward, balls=self.balls + forward)


class Legs:
    def __init__(self, skeleton: Skeleton) -> None:
        offsets = skeleton.offsets[[LOWER_LEG[0], FOOT[0], TOES[0]]]
        self.bones = offsets[:, 2] + 1j * offsets[:, 1]
        self._size = skeleton.leg_length / REFERENCE.leg_length
        self._ball_height = float(skeleton.rest[TOES[0], 1])

    def chain(self, pitches: Array) -> Array:
        """The knee, ankle and ball, from the hip."""
        return np.cumsum(self.bones * np.exp(-1j * pitches))

    def shape(self, posture: Posture) -> Shape:
        """With the left ball at 0."""
        thigh, foot = -math.radians(posture.left.thigh), math.radians(posture.left.foot)
        ball = 1j * self._ball_up(foot)
        if isinstance(posture.left.shin, str):
            ankle = ball - self.bones[2] * cmath.rect(1, -foot)
            rise = (ankle.imag - KNEE_RADIUS * self._size) / abs(self.bones[1])
            shin = cmath.phase(self.bones[1]) + math.pi + math.asin(min(max(rise, -1), 1))
        else:
            shin = math.radians(posture.left.shin)
        pitches, balls = np.array([(thigh, shin, foot)] * 2), np.array([ball, ball])
        hip = ball - self.chain(pitches[0])[2]
        if right := posture.right:
            foot = math.radians(right.foot)
            balls[1] = right.ahead * self._size + 1j * self._ball_up(foot)
            pitches[1] = self._reach(balls[1] - hip, foot)
        terms = key_poses.terms_of(posture.pose)
        return Shape(hip, pitches, balls, key_poses.row_of(terms)[: channels.ANGLES].reshape(-1, 3))

    def contact(self, move: Move, shape: Shape) -> complex:
        """Where the move's planted contact is in this shape."""
        side, joint = _bearing(move)
        return complex(shape.hip + self.chain(shape.pitches[side])[joint])

    def between(self, move: Move, first: Shape, second: Shape, share: float) -> Shape:
        """The bearing leg's joints turn about its contact. The other goes with it, or steps."""
        side, joint = _bearing(move)
        pitches = first.pitches + share * (second.pitches - first.pitches)
        contact, last = self.contact(move, first), self.contact(move, second)
        contact += share * (last - contact)
        if joint == 0:
            pitches[side, 1] += self._clearing(contact, pitches[side], _bump(share))
        hip = contact - self.chain(pitches[side])[joint]
        balls = np.full(2, hip + self.chain(pitches[side])[2])
        if move.step:
            other, (leaves, lands) = 1 - side, move.step
            gone = ease(share, leaves, lands)
            lift = STEP_LIFT * self._size * _bump((share - leaves) / (lands - leaves))
            start, end = first.balls[other], second.balls[other]
            balls[other] = start + gone * (end - start) + 1j * lift
            foot = first.pitches[other, 2] + gone * (
                second.pitches[other, 2] - first.pitches[other, 2]
            )
            pitches[other, 2] = foot + 0.5 * lift / STEP_LIFT
        else:
            pitches[1 - side] = pitches[side]
        angles = first.angles + share * (second.angles - first.angles)
        return Shape(hip, pitches, balls, angles + _bump(share) * _leaning(move.lean))

    def _ball_up(self, foot: float) -> float:
        """An upturned foot lies on its instep, whatever the shoe's sole or heel."""
        return self._ball_height + ease(foot, *TOES_UNTUCK) * (
            0.03 * self._size - self._ball_height
        )

    def _clearing(self, knee: complex, pitches: Array, bump: float) -> float:
        """How much further a kneeling shin must rise, for the toes to come out from under it."""
        foot = float(pitches[2])
        ball = knee + self.chain(pitches)[2] - self.chain(pitches)[0]
        lift = INSTEP_LIFT * self._size * _bump(ease(foot, *TOES_UNTUCK)) * bump
        return float((self._ball_up(foot) + lift - ball.imag) / (knee - ball).real)

    def _reach(self, ball: complex, foot: float) -> tuple[float, float, float]:
        ankle = ball - self.bones[2] * cmath.rect(1, -foot)
        thigh, shin = abs(self.bones[0]), abs(self.bones[1])
        cosine = (abs(ankle) ** 2 + thigh**2 - shin**2) / (2 * abs(ankle) * thigh)
        knee = cmath.rect(thigh, cmath.phase(ankle) + math.acos(min(max(cosine, -1), 1)))
        return cmath.phase(self.bones[0] / knee), cmath.phase(self.bones[1] / (ankle - knee)), foot


def toe_bend(foot: float) -> float:
    """They lie flat under a raised heel, and trail behind an upturned foot."""
    tucked = clamp(foot, -1.0, math.radians(75), 0.2)
    return tucked + ease(foot, *TOES_UNTUCK) * (foot - math.pi + 0.15 - tucked)


def _bearing(move: Move) -> tuple[int, int]:
    return int(move.on.startswith("right")), 0 if move.on.endswith("knee") else 2


def _bump(share: float) -> float:
    return max(4 * share * (1 - share), 0.0) ** 3


def _leaning(degrees: float) -> Array:
    terms = {("hips", "bend"): 0.6 * degrees, ("trunk", "bend"): 0.4 * degrees}
    terms["head", "bend"] = -0.4 * degrees
    angles = np.zeros((channels.ANGLES // 3, 3))
    for (group, _), bend in terms.items():
        for bone, share in key_poses.SHARES[group].items():
            angles[bone, 0] += share * math.radians(bend)
    return angles
