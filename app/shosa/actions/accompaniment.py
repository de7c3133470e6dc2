"""What agents do unasked during speech: the speaker's beats, and a listener's nods."""

from shosa.actions.body import Body, Policy
from shosa.actions.gesture import Gesture
from shosa.actions.posture import is_changing_posture
from shosa.anim.additive import keyed, mixing
from shosa.anim.parts import UPPER_BODY, Part
from shosa.speech import prosody
from shosa.speech.utterance import Rhythm
from shosa.verbs import pacing, warp
from shosa.verbs.noise import draw
from shosa.verbs.verb import END, HOLD, READY, STROKE

BEAT = "beat"
BEAT_LEAD = (0.45, 0.65)  # s from a beat's start to its stroke, the least and the usual
BEAT_ADVERBS = (0.0, -0.2, -0.55, 0.0)  # calmer and smaller than one that is asked for
LEFT_HANDED = 0.3  # the share of beats
HAND_LANE, NOD_LANE = 210, 211
NOD_LEAD = 0.2  # s before the end of a phrase
NOD = ((0.0, 0.0), (0.28, 1.0), (0.54, 0.15), (0.76, 0.55), (1.2, 0.0))  # s, and share of the depth
NOD_DEPTH = 0.17  # radians


def seed_of(body: Body, count: int) -> int:
    return (int(body.cast.gesture_layer.performers["seed"][body.row]) + 7919 * count) % 2**31


def beats(rhythm: Rhythm) -> list[tuple[float, float]]:
    """When each beat sets off, and when it strikes."""
    strokes = prosody.spaced(rhythm.stresses, prosody.BEATS_APART, BEAT_LEAD[0])
    return [(max(time - BEAT_LEAD[1], 0.0), time) for time in strokes]


def beat(body: Body, stroke: float) -> None:
    """Play a beat gesture, if no action has the arms and no script is about to need them."""
    if not body.is_free(UPPER_BODY & ~Part.HEAD) or is_changing_posture(body):
        return
    verb, now = body.cast.gesture_layer.library.gesture(BEAT), body.time
    own, lead = warp.own_times(verb, body.cast.adverbs(body.row)), stroke - now
    ready, hold, end = lead * own[READY] / own[STROKE], *(own[k] - own[STROKE] for k in (HOLD, END))
    if body.scripted_gesture is not None and body.scripted_gesture <= stroke + hold:
        return
    times = 0.0, ready, ready, lead, lead + hold, lead + hold, lead + end
    luck = draw(seed_of(body, 0), HAND_LANE, int(now))
    hand = "left-arm" if luck < 2 * LEFT_HANDED - 1 else "right-arm"
    manner = pacing.paced(verb, own, times)._replace(hand=hand, jitter=BEAT_ADVERBS)
    body.start(Gesture(body, BEAT, manner=manner, silent=True), Policy.IF_FREE)


def nod(body: Body) -> None:
    """Have a listener nod, each one a little differently."""
    now, seed = body.time, seed_of(body, 0)
    late, deep = (1 + draw(seed, NOD_LANE + k, int(now)) for k in range(2))
    keys = [(now + 0.1 * late + time, level) for time, level in NOD]
    shape = NOD_DEPTH * (0.75 + 0.25 * deep) * mixing("bend")[0]
    body.cast.additive_tracks.add(body.row, keyed(keys, shape))
