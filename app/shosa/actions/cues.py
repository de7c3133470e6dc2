"""Carries out the cues of a speech's text: feelings and gestures, each at its place in the line."""

import math
from collections.abc import Iterable

from shosa.actions import aiming
from shosa.actions.body import Body
from shosa.actions.gesture import Gesture
from shosa.actions.talk import HANDS_AND_TRUNK, Stroke
from shosa.anim.parts import Part, with_hands
from shosa.speech.emblems import EMBLEM, TOWARD, emblems_in
from shosa.speech.markup import Cleaned, Cue
from shosa.speech.utterance import Utterance
from shosa.verbs import warp
from shosa.verbs.adverbs import EMOTIONS
from shosa.verbs.pacing import Manner
from shosa.verbs.verb import STROKE

ARMS_AGAIN, HEAD_AGAIN = 6.0, 3.0  # s from one emblem to the next on those parts
WIDEST = math.radians(110)  # the bearing of a thing that is shown without turning round


class Emblem(Gesture):
    """A gesture that a word suggests. Like talk, it gives way to any that is asked for."""

    yields_to = HANDS_AND_TRUNK

    def make_way(self, body: Body) -> bool:
        return True


def for_stage(body: Body, cleaned: Cleaned) -> tuple[Cue, ...]:
    """A text's own cues that name a feeling or a gesture, and the emblems of its words."""
    gestures = {each.lower() for each in body.cast.gesture_layer.library.gestures}
    own = [each for each in cleaned.cues if each.name in EMOTIONS or each.name in gestures]
    kinds = {prop.kind for prop in body.cast.arms.props if prop.role not in ("floor", "hole")}
    is_directed = any(each.name in gestures for each in own)
    emblems = () if is_directed else emblems_in(cleaned.text, kinds)
    return tuple(sorted([*own, *emblems], key=lambda each: each.place))


def timed(
    body: Body, cues: Iterable[Cue], timing: Utterance | None, start: float
) -> list[tuple[float, str]]:
    """The stage's time and the name of each, for a line that begins at `start`."""
    if not (timing and timing.words):
        return [(start, name) for _, name in cues]
    times = ((timing.time_of(at) * (at > 0 or timing.is_part), name) for at, name in cues)
    return [(start + time - _lead(body, name), name) for time, name in times]


def _lead(body: Body, name: str) -> float:
    """An emblem sets off early, so that its stroke lands on its word."""
    library, verb = body.cast.gesture_layer.library, name.partition(TOWARD)[0].removeprefix(EMBLEM)
    if not (name.startswith(EMBLEM) and verb in library.gestures):
        return 0.0
    return warp.own_times(library.gesture(verb), body.cast.adverbs(body.row))[STROKE]


def carry_out(body: Body, name: str, *, beats: bool) -> None:
    """A feeling lasts. A gesture has no events, and cuts off only talk. Other names do nothing."""
    gestures = {each.lower(): each for each in body.cast.gesture_layer.library.gestures}
    if name in EMOTIONS:
        body.set_adverbs(EMOTIONS[name])
    elif name in gestures:
        _start_if_free(body, Gesture(body, gestures[name], silent=True))
    elif beats and name.startswith(EMBLEM) and (emblem := _emblem(body, name)):
        own, is_head = body.interests, emblem.claims == Part.HEAD
        if body.time >= own.may_signal[is_head] and _start_if_free(body, emblem):
            own.may_signal[is_head] = body.time + (HEAD_AGAIN if is_head else ARMS_AGAIN)


def _start_if_free(body: Body, gesture: Gesture) -> bool:
    others = (
        each for each in (*body.running, *body.queue) if not isinstance(each, Stroke | Emblem)
    )
    has_hands = gesture.claims == Part.HEAD or body.row not in body.cast.arms.holds
    is_free = has_hands and not any(each.claims & with_hands(gesture.claims) for each in others)
    return is_free and bool(body.start(gesture))


def _emblem(body: Body, name: str) -> Emblem | None:
    verb, _, place = name.removeprefix(EMBLEM).partition(TOWARD)
    library = body.cast.gesture_layer.library
    if verb not in library.gestures:
        return None
    if place in ("", "left", "right"):
        return Emblem(body, verb, manner=Manner(hand=place and f"{place}-arm"), silent=True)
    things, hips = body.cast.arms.things.values(), body.base_pose.hips
    places = [each.home.place for each in things if each.prop.kind == place] or [
        (prop.place[0], prop.place[1] + min(prop.size[1] / 2, hips[1]), prop.place[2])
        for prop in body.cast.arms.props
        if prop.kind == place
    ]
    ahead = [each for each in places if abs(aiming.bearing_of(body, each)) < WIDEST]
    if not (ahead and library.gesture(verb).aims):
        return None
    nearest = min(ahead, key=lambda each: math.dist(each, hips))
    return Emblem(body, verb, target=nearest, widest=math.inf, silent=True)
