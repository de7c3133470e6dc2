"""What agents do unasked during speech: the speaker's beats, and a listener's nods."""

from typing import TYPE_CHECKING

from shosa.actions.events import UNASKED
from shosa.anim.additive import Keys, mixing
from shosa.cast.cast import Member
from shosa.commands import Play
from shosa.speech import prosody
from shosa.speech.utterance import Rhythm
from shosa.verbs import pacing, warp
from shosa.verbs.noise import draw
from shosa.verbs.verb import END, HOLD, READY, STROKE

if TYPE_CHECKING:
    from shosa.simulation import Simulation

BEAT = "beat"
BEAT_LEAD = (0.45, 0.65)  # s from a beat's start to its stroke, the least and the usual
BEAT_ADVERBS = (0.0, -0.2, -0.55, 0.0)  # calmer and smaller than one that is asked for
LEFT_HANDED = 0.3  # the share of beats
HAND_LANE, NOD_LANE = 210, 211
NOD_LEAD = 0.2  # s before the end of a phrase
NOD = ((0.0, 0.0), (0.28, 1.0), (0.54, 0.15), (0.76, 0.55), (1.2, 0.0))  # s, and share of the depth
NOD_DEPTH = 0.17  # radians


def seed_of(simulation: "Simulation", member: Member, count: int) -> int:
    return (
        int(simulation.cast.gesture_layer.performers["seed"][member.row]) + 7919 * count
    ) % 2**31


def beats(rhythm: Rhythm) -> list[tuple[float, float]]:
    """When each beat sets off, and when it strikes."""
    strokes = prosody.spaced(rhythm.stresses, prosody.BEATS_APART, BEAT_LEAD[0])
    return [(max(time - BEAT_LEAD[1], 0.0), time) for time in strokes]


def beat(simulation: "Simulation", member: Member, stroke: float) -> None:
    """Unless the body has something better to do."""
    gesture_layer, now = simulation.cast.gesture_layer, simulation.time
    verb = gesture_layer.library.gesture(BEAT)
    own = warp.own_times(verb, simulation.cast.adverbs(member.row))
    lead = stroke - now
    ready, hold, end = lead * own[READY] / own[STROKE], *(own[k] - own[STROKE] for k in (HOLD, END))
    if (
        gesture_layer.has_arms_busy(member.row)
        or member.name in simulation.previews.by_name
        or simulation.postures.is_moving(member)
        or simulation.realizer.gestures_by(member, stroke + hold)
    ):
        return
    times = 0.0, ready, ready, lead, lead + hold, lead + hold, lead + end
    luck = draw(seed_of(simulation, member, 0), HAND_LANE, int(now))
    hand = "left-arm" if luck < 2 * LEFT_HANDED - 1 else "right-arm"
    manner = pacing.paced(verb, own, times)._replace(hand=hand, jitter=BEAT_ADVERBS)
    simulation.gesture(member, Play(member.name, BEAT), UNASKED, manner)


def nod(simulation: "Simulation", member: Member) -> None:
    """Each listener a little differently."""
    now, seed = simulation.time, seed_of(simulation, member, 0)
    late, deep = (1 + draw(seed, NOD_LANE + k, int(now)) for k in range(2))
    keys = [(now + 0.1 * late + time, level) for time, level in NOD]
    shape = NOD_DEPTH * (0.75 + 0.25 * deep) * mixing("bend")[0]
    simulation.cast.additive_tracks.add(member.row, Keys.through(keys, shape))
