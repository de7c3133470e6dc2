"""What agents do unasked during speech: the speaker's beats, and a listener's nods."""

from typing import TYPE_CHECKING

from shosa.scripts import prosody
from shosa.scripts.utterance import Rhythm
from shosa.stage.accents import Keys, mixing
from shosa.stage.cast import Member
from shosa.stage.commands import Play
from shosa.stage.events import UNASKED
from shosa.verbs import pacing, warp
from shosa.verbs.noise import draw
from shosa.verbs.verb import END, HOLD, READY, STROKE

if TYPE_CHECKING:
    from shosa.stage.director import Director

BEAT = "beat"
BEAT_LEAD = (0.45, 0.65)  # s from a beat's start to its stroke, the least and the usual
BEAT_WHIM = (0.0, -0.2, -0.55, 0.0)  # calmer and smaller than one that is asked for
LEFT_HANDED = 0.3  # the share of beats
HAND_LANE, NOD_LANE = 210, 211
NOD_LEAD = 0.2  # s before the end of a phrase
NOD = ((0.0, 0.0), (0.28, 1.0), (0.54, 0.15), (0.76, 0.55), (1.2, 0.0))  # s, and share of the depth
NOD_DEPTH = 0.17  # radians


def seed_of(director: "Director", member: Member, count: int) -> int:
    return (int(director.cast.troupe.performers["seed"][member.row]) + 7919 * count) % 2**31


def beats(rhythm: Rhythm) -> list[tuple[float, float]]:
    """When each beat sets off, and when it strikes."""
    strokes = prosody.spaced(rhythm.stresses, prosody.BEATS_APART, BEAT_LEAD[0])
    return [(max(time - BEAT_LEAD[1], 0.0), time) for time in strokes]


def beat(director: "Director", member: Member, stroke: float) -> None:
    """Unless the body has something better to do."""
    troupe, now = director.cast.troupe, director.time
    verb = troupe.library.gesture(BEAT)
    own = warp.own_times(verb, director.cast.adverbs(member.row))
    lead = stroke - now
    ready, hold, end = lead * own[READY] / own[STROKE], *(own[k] - own[STROKE] for k in (HOLD, END))
    if (
        troupe.has_arms_busy(member.row)
        or member.name in director.previews.by_name
        or director.postures.is_moving(member)
        or director.realizer.gestures_by(member, stroke + hold)
    ):
        return
    times = 0.0, ready, ready, lead, lead + hold, lead + hold, lead + end
    luck = draw(seed_of(director, member, 0), HAND_LANE, int(now))
    hand = "left-arm" if luck < 2 * LEFT_HANDED - 1 else "right-arm"
    manner = pacing.paced(verb, own, times)._replace(hand=hand, whim=BEAT_WHIM)
    director.gesture(member, Play(member.name, BEAT), UNASKED, manner)


def nod(director: "Director", member: Member) -> None:
    """Each listener a little differently."""
    now, seed = director.time, seed_of(director, member, 0)
    late, deep = (1 + draw(seed, NOD_LANE + k, int(now)) for k in range(2))
    keys = [(now + 0.1 * late + time, level) for time, level in NOD]
    shape = NOD_DEPTH * (0.75 + 0.25 * deep) * mixing("bend")[0]
    director.cast.accents.add(member.row, Keys.through(keys, shape))
