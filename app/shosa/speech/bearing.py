"""How the head, the eyes and the weight go with a clause, in its speaker and in its listeners.

Each function gives additive tracks on the stage's clock, none of which begins before `now`.
Angles are in radians.
"""

import math
import random

import numpy as np

from shosa.anim.additive import Curves, keyed, shape, spline
from shosa.motion.jit import Array
from shosa.speech.phrasing import Temper, accents
from shosa.speech.prosody import at_rest, knots
from shosa.speech.rhythm import Clause
from shosa.verbs.support import couplings

IDLE, LISTENING, THINKING = ATTITUDES = ("idle", "listening", "thinking")
STEP = 0.1  # s between the control points of the accents
DIP_SECONDS = 0.12  # the half-width of a dip
SHORTEST_STANCE = 1.1  # s of a clause that is worth moving the weight for
SHIFTING = 0.95  # s that it takes
AWAY = (0.9, 2.0)  # s that a speaker looks away for
EYES_SHIFT, HEAD_SHIFT = 0.14, 0.55  # s
NOD_SECONDS, LATER_NODS = 0.5, 0.6  # of one nod; and the depth of each, beside the one before
NOD_COUNTS = (1, 1, 1, 1, 2, 2, 2, 2, 3, 3)
NOD_LEAD = 0.2  # s before a clause ends, at which a listener may begin to answer it

# The eyes stay on their target while the head moves.
BEND = shape(bend=1, eyes_bend=-0.6)
TURN = shape(turn=1, eyes_turn=-1)
TILT, BROWS, SMILE, BLINK = shape(tilt=1), shape(brows=1), shape(smile=1), shape(blink=1)
TWIST = shape(pelvis_turn=couplings.PELVIS_TURN, trunk_turn=1 - couplings.PELVIS_TURN)
LEAN = shape(pelvis_bend=couplings.PELVIS_BEND, trunk_bend=1 - couplings.PELVIS_BEND, ahead=0.25)
ON_LEFT_LEG = shape(
    left=couplings.WEIGHT_SHIFT,
    pelvis_tilt=couplings.PELVIS_ROLL,
    trunk_tilt=-couplings.COUNTER_TILT * couplings.PELVIS_ROLL,
)
ACCENTS = np.array([0.075 * BEND + 0.016 * LEAN, 0.05 * TURN + 0.03 * TILT, 0.45 * BROWS])


def of_speaker(
    clause: Clause, temper: Temper, side: int, now: float, luck: random.Random
) -> list[Curves]:
    """A stance with the weight on one `side`, and a dip of the head at each stress."""
    vigour = math.exp(0.55 * temper.arousal)
    weight = side * luck.uniform(0.4, 0.7) / max(vigour, 1.0)  # or it would pass the foot
    stance = weight * ON_LEFT_LEG + side * luck.uniform(0.04, 0.12) * TWIST
    stance += luck.uniform(-0.08, 0.08) * TURN - side * luck.uniform(-0.03, 0.09) * TILT
    stance += (luck.uniform(-0.02, 0.03) + 0.04 * clause.is_emphatic) * LEAN
    stance *= vigour * min((clause.end - clause.start) / SHORTEST_STANCE, 1.0)
    start = max(clause.start - SHIFTING / 2, now)
    held = _held(start, clause.end - SHIFTING / 4, SHIFTING)
    return [keyed(held, stance), _accents(clause, temper, vigour, now, luck)]


def _accents(
    clause: Clause, temper: Temper, vigour: float, now: float, luck: random.Random
) -> Curves:
    times = now + knots(max(clause.end - now, 0.0) + 0.6, STEP)
    track, width = np.zeros((len(times), len(ACCENTS))), temper.slowed(DIP_SECONDS)
    if stresses := accents(clause, temper):
        drawn = [(luck.uniform(0.7, 1.2), luck.uniform(-1, 1)) for _ in stresses]
        (gains, turns), at = np.array(drawn).T, np.array([[each.time] for each in stresses])
        strengths = np.array([each.strength for each in stresses])
        sizes, dips = vigour * (0.4 + strengths) * gains, _bell(times, at + 0.03, width)
        track[:, 0] = sizes @ (dips - 0.55 * _bell(times, at - 2 * width, width))
        track[:, 1] = (sizes * turns) @ _bell(times, at, 2 * width)
        track[:, 2] = np.maximum(strengths - 0.5, 0.0) @ dips
    if clause.is_emphatic:
        track[:, 2] += _bell(times, clause.end - 0.25, 0.3)
    return spline(now, STEP, at_rest(track), ACCENTS)


def look_away(clause: Clause, idle: float, now: float, luck: random.Random) -> list[Curves]:
    """A speaker looks away as a clause begins, and is back for its end. A short one has no time."""
    start = max(clause.start - 0.1, now)
    back = min(start + luck.uniform(*AWAY), clause.end - (0.5 if clause.ends_sentence else 0.0))
    if back - start < HEAD_SHIFT or not idle:
        return []
    return _glance(start, back, min(idle, 1.0), luck)


def _glance(start: float, back: float, amount: float, luck: random.Random) -> list[Curves]:
    """The eyes go first, and the head follows half-way."""
    aside = amount * luck.choice((-1, 1)) * luck.uniform(0.2, 0.36)
    down = amount * luck.uniform(-0.12, 0.2)
    head = 0.55 * shape(turn=aside, eyes_turn=-aside, bend=down, eyes_bend=-down)
    return [
        keyed(_held(start, back, EYES_SHIFT), shape(eyes_turn=aside, eyes_bend=down)),
        keyed(_held(start + 0.04, back + 0.04, HEAD_SHIFT), head),
    ]


def ponder(side: int, now: float, seconds: float, luck: random.Random) -> list[Curves]:
    """A look up or down to one `side`, with knit brows. It sets in so soon, and stays."""
    aside, down = side * luck.uniform(0.3, 0.5), luck.choice((-0.2, -0.14, 0.2))
    head = 0.6 * shape(turn=aside, eyes_turn=-aside, bend=down, eyes_bend=-down)
    head += -0.09 * side * TILT + shape(brows=-0.3, sorrow=0.2, smile=-0.3, spread=-0.25)
    return [
        keyed([(now, 0.0), (now + seconds / 2, 1.0)], shape(eyes_turn=aside, eyes_bend=down)),
        keyed([(now, 0.0), (now + 1.4 * seconds, 1.0)], head),
    ]


def nods(clause: Clause, temper: Temper, now: float, luck: random.Random) -> list[Curves]:
    """A listener's answer: one to three nods that shrink, deeper at a sentence's end, and a blink.

    A question or an exclamation raises the brows too.
    """
    start, count = now + luck.uniform(0.0, 0.35), luck.choice(NOD_COUNTS)
    depth = luck.uniform(0.12, 0.22) if clause.ends_sentence else luck.uniform(0.06, 0.13)
    seconds = temper.slowed(NOD_SECONDS) * (1.5 if count == 1 else 1.0) * luck.uniform(0.85, 1.15)
    keys = [(start, 0.0)]
    for nod in range(count):
        level = LATER_NODS**nod
        keys += [
            (start + (nod + 0.45) * seconds, level),
            (start + (nod + 1) * seconds, 0.15 * level),
        ]
    keys[-1] = keys[-1][0] + 0.15, 0.0
    nodding = depth * (BEND + 0.12 * LEAN + luck.uniform(-0.2, 0.2) * TILT)
    curves = [keyed(keys, nodding), keyed(_held(start + 0.1, start + 0.2, 0.09), 0.9 * BLINK)]
    if clause.is_emphatic:
        interest = 0.5 * BROWS + 0.15 * SMILE + luck.choice((-0.09, 0.09)) * TILT
        curves.append(keyed(_held(start, start + 1.1, 0.45), interest))
    return curves


def shift(now: float, idle: float, luck: random.Random) -> list[Curves]:
    """A listener settles on one leg for a while with the head to one side, and may glance away."""
    side, start, amount = luck.choice((-1, 1)), now + luck.uniform(0.3, 0.9), min(idle, 1.0)
    stance = side * (0.7 * ON_LEFT_LEG + 0.05 * TWIST - luck.uniform(0.03, 0.1) * TILT)
    stance += luck.uniform(-0.015, 0.035) * LEAN
    curves = [keyed(_held(start, start + luck.uniform(3.0, 6.0), 1.4), amount * stance)]
    if luck.random() < 0.7:
        curves += _glance(start + 0.3, start + 0.3 + luck.uniform(0.8, 1.4), amount, luck)
    return curves


def _held(start: float, leaves: float, seconds: float) -> list[tuple[float, float]]:
    """Keys that rise from `start` and fall from `leaves`, each in so many seconds."""
    leaves = max(leaves, start + seconds)
    return [(start, 0.0), (start + seconds, 1.0), (leaves, 1.0), (leaves + seconds, 0.0)]


def _bell(times: Array, middle: Array | float, width: float) -> Array:
    return np.asarray(np.exp(-0.5 * np.minimum(((times - middle) / width) ** 2, 100)))
