"""Plays a gesture. Its phase runs in the sequencer's kernel, which reports when it has ended."""

import functools

from shosa.actions import aiming
from shosa.actions.body import Action, Body
from shosa.anim.parts import NO_PART, Part, mask_of, with_hands
from shosa.errors import BadValueError
from shosa.verbs.layer import NO_TARGET
from shosa.verbs.pacing import Manner
from shosa.verbs.verb import HOLD, STROKE

USUAL = Manner()


@functools.cache
def claims_of(parts: tuple[str, ...], aims: bool) -> Part:
    return mask_of(parts) | (Part.AIM if aims else NO_PART)


class Gesture(Action):
    """For a `target` that is further round than `widest`, a standing agent turns, unless queued."""

    def __init__(
        self,
        body: Body,
        verb: str,
        *,
        hold: bool = False,
        target: tuple[float, ...] | None = None,
        widest: float = aiming.WIDEST_AIM,
        manner: Manner = USUAL,
        silent: bool = False,
    ) -> None:
        self.name, self.silent = verb, silent
        self._hold, self._widest, self._manner = hold, widest, manner
        self._target = aiming.in_space(body, target) if target else None
        library = body.cast.gesture_layer.library
        if target and not library.gesture(verb).aims:
            known = ", ".join(each for each in library.gestures if library.gesture(each).aims)
            raise BadValueError(f"{verb!r} takes no target; these verbs do: {known}")
        self._choose_verb(body)

    def _choose_verb(self, body: Body) -> None:
        """Take the verb or its mirror image: that of the hand asked for, or of the nearer one."""
        library, hand = body.cast.gesture_layer.library, self._manner.hand
        if self._target and not hand:
            hand = "left-arm" if aiming.bearing_of(body, self._target) > 0 else "right-arm"
        index, mirror_image = library.gestures[self.name]
        self._index = mirror_image if hand and hand not in library.verbs[index].parts else index
        verb = library.verbs[self._index]
        self.claims = claims_of(verb.parts, verb.aims)

    def begin(self, body: Body) -> None:
        layer, target = body.cast.gesture_layer, NO_TARGET
        if self.was_queued:  # since then the agent may have turned, or the verb been replaced
            self._choose_verb(body)
            body.clear(self.claims, self)
        if self._target:
            if not self.was_queued:
                aiming.turn_toward(body, self._target, self._widest)
            target = aiming.arm_target(body, self._target)
        layer.play(body.row, self._index, self.id, self._hold, target, self._manner, body.time)

    def release(self, body: Body, taken: Part) -> None:
        body.cast.gesture_layer.drop(body.row, self.id, body.time)

    def stop(self, body: Body) -> None:
        """Once it has made its stroke, it relaxes in its own way."""
        layer = body.cast.gesture_layer
        if self._is_past(body, STROKE if layer.play_of(body.row, self.id).holds else HOLD):
            layer.relax(body.row, self.id, body.time)
        else:
            body.interrupt(self)

    def waits_for(self, other: Action) -> bool:
        return isinstance(other, Gesture) or bool(with_hands(self.claims) & other.claims)

    def make_way(self, body: Body) -> bool:
        layer = body.cast.gesture_layer
        if (play := layer.play_of(body.row, self.id)).held:
            layer.relax(body.row, self.id, body.time)
        play.holds = False
        return self._is_past(body, HOLD)

    def has_succeeded(self, body: Body) -> bool:
        """A script's gesture may be taken over as soon as it relaxes."""
        return bool(self._manner.knots) and self._is_past(body, HOLD)

    def _is_past(self, body: Body, mark: int) -> bool:
        layer = body.cast.gesture_layer
        play = layer.play_of(body.row, self.id)
        return bool(play.phase >= layer.library.verbs[play.verb].marks[mark])
