"""Carries out the cues of a speech's text: feelings and gestures, each at its place in the line."""

from collections.abc import Iterable

from shosa.actions.body import Body
from shosa.actions.gesture import Gesture
from shosa.actions.talk import Stroke
from shosa.anim.parts import with_hands
from shosa.speech.markup import Cue
from shosa.speech.utterance import Utterance
from shosa.verbs.adverbs import EMOTIONS


def timed(cues: Iterable[Cue], timing: Utterance | None, start: float) -> list[tuple[float, str]]:
    """The stage's time and the name of each, for a line that begins at `start`."""
    if not (timing and timing.words):
        return [(start, name) for _, name in cues]
    return [(start + timing.time_of(at) * (at > 0 or timing.is_part), name) for at, name in cues]


def known(body: Body, cues: Iterable[Cue]) -> tuple[Cue, ...]:
    """Those that name a feeling or a gesture."""
    gestures = {each.lower() for each in body.cast.gesture_layer.library.gestures}
    return tuple(each for each in cues if each.name in EMOTIONS or each.name in gestures)


def carry_out(body: Body, name: str) -> None:
    """A feeling lasts. A gesture has no events, and cuts off only talk. Other names do nothing."""
    gestures = {each.lower(): each for each in body.cast.gesture_layer.library.gestures}
    if name in EMOTIONS:
        body.set_adverbs(EMOTIONS[name])
    elif name in gestures:
        gesture = Gesture(body, gestures[name], silent=True)
        others = (each for each in (*body.running, *body.queue) if not isinstance(each, Stroke))
        if not any(each.claims & with_hands(gesture.claims) for each in others):
            body.start(gesture)
