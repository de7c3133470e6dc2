"""Speech, gestures and pointing."""

from shosa.actions.aiming import WIDEST_SCRIPTED_AIM
from shosa.actions.events import INTERRUPTED
from shosa.actions.gesture import Gesture, claims_of
from shosa.actions.say import Say
from shosa.anim.parts import ARMS, NAMED
from shosa.bml.acts.act import Act, Times, Unplayable
from shosa.bml.schedule import Pace
from shosa.speech.lines import Line
from shosa.verbs import pacing, warp
from shosa.verbs.adverbs import ADVERBS
from shosa.verbs.verb import END, HOLD, READY, START, STROKE

QUICKEST = 0.35  # of its own time that a part of a gesture can be made in
BEFORE_STROKE, AFTER_STROKE = 1, 4  # the gaps between sync points in which the hands can wait
MODES = {"LEFT_HAND": "left-arm", "RIGHT_HAND": "right-arm"}


class Speaking(Act):
    fixed = True

    def prepare(self) -> Pace:
        text, marks = self.behaviour.text, self.behaviour.marks.values()
        timings, own = self.world.timings, self.behaviour.timing
        self._timing = own or timings.of(self.body.name, text) or timings.guess(text)
        return self.paced([0.0, *map(self._timing.time_of, marks), self._timing.seconds], 1.0)

    def reach(self, point: str, times: Times) -> None:
        if point == "start":
            beats = self.behaviour.words.get("shosa:beats") != "false"
            speech = Say(self.world.timings, beats=beats)
            speech.add(self.body, [Line(self.behaviour.text, self._timing)], ends=True)
            self.start(speech)

    def was_cut_off(self) -> bool:
        return bool(self.action and self.action.outcome == INTERRUPTED)

    def share_said(self) -> float:
        if not isinstance(self.action, Say):
            return 0.0
        return (self.body.time - self.action.start) / self._timing.words[-1].end


class Gesturing(Act):
    fixed = True
    lets_go = "relax"

    def prepare(self) -> Pace:
        names, library = self.behaviour.words, self.world.cast.gesture_layer.library
        self._name = self.lexeme(names.get("lexeme", "point"), "verb", library.gestures)
        verb = library.gesture(self._name)
        self._target = self.target() if "target" in names else None
        if self._target and not verb.aims:
            raise Unplayable(f"{self._name!r} takes no target")
        both = set(MODES.values()) <= set(verb.parts)
        if (mode := names.get("mode")) and (mode == "BOTH_HANDS") != both:
            self.warnings.append(f"{self._name!r} cannot be made with {mode}, so is made as usual")
        self.needs = claims_of(verb.parts, verb.aims)
        if not both and self.needs & ARMS:
            if mode in MODES:
                self.needs = self.needs & ~ARMS | NAMED[MODES[mode]]
            elif self._target:  # the nearer hand is not known until it starts
                self.needs |= ARMS
        # Its own adverbs hold from its first instant, and leave the rest of the body as it is.
        self._feeling = self.world.cast.adverbs(self.body.row) | self.adverbs
        self._own_adverbs = {
            axis: self.adverbs.pop(axis) for axis in ADVERBS if axis in self.adverbs
        }
        own = warp.own_times(verb, self._feeling)
        times = [own[k] for k in (START, READY, READY, STROKE, HOLD, HOLD, END)]
        return self.paced(times, QUICKEST, (AFTER_STROKE, BEFORE_STROKE))

    def reach(self, point: str, times: Times) -> None:
        if point != "start":
            return
        world, body = self.world, self.body
        verb, now = (
            world.cast.gesture_layer.library.gesture(self._name),
            world.cast.adverbs(body.row),
        )
        manner = pacing.paced(verb, warp.own_times(verb, self._feeling), list(times.values()))
        manner = manner._replace(
            hand=MODES.get(self.behaviour.words.get("mode", ""), ""),
            jitter=tuple(self._own_adverbs.get(axis, now[axis]) - now[axis] for axis in ADVERBS),
        )
        target = self.point_of(self._target) if self._target and verb.aims else None
        widest = WIDEST_SCRIPTED_AIM
        self.start(Gesture(body, self._name, target=target, widest=widest, manner=manner))

    def stop(self) -> None:
        if self.action and not self.action.outcome:
            self.action.stop(self.body)

    def was_cut_off(self) -> bool:
        """Once it has struck, the next gesture may take over from it."""
        before_stroke = self.under_way and self.done <= self.pace.points.index("stroke")
        return before_stroke and self.is_there()
