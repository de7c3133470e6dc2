"""Speech, gestures and pointing."""

from shosa.actions.say import Speech
from shosa.bml.acts.act import Act, Times, Unplayable
from shosa.bml.schedule import Pace
from shosa.commands import Play
from shosa.verbs import pacing, warp
from shosa.verbs.adverbs import ADVERBS
from shosa.verbs.verb import END, HOLD, READY, START, STROKE

QUICKEST = 0.35  # of its own time that a part of a gesture can be made in
BEFORE_STROKE, AFTER_STROKE = 1, 4  # the gaps between sync points in which the hands can wait
ARMS = {"LEFT_HAND": "left-arm", "RIGHT_HAND": "right-arm"}


class Speaking(Act):
    fixed = True

    def prepare(self) -> Pace:
        text, marks = self.behaviour.text, self.behaviour.marks.values()
        self.speech: Speech | None = None
        talk = self.simulation.talk
        self._timing = talk.timing(self.member.name, text) or talk.guess(text)
        return self.paced([0.0, *map(self._timing.time_of, marks), self._timing.seconds], 1.0)

    def reach(self, point: str, times: Times) -> None:
        if point == "start":
            beats, action = (
                self.behaviour.words.get("shosa:beats") != "false",
                self.simulation.act(),
            )
            text = self.behaviour.text
            self.speech = self.simulation.talk.say(self.member, text, beats, action, self._timing)

    def stop(self) -> None:
        if self.simulation.talk.speaking.get(self.member.name) is self.speech:
            self.simulation.talk.cut(self.member)

    def was_cut_off(self) -> bool:
        return bool(self.speech and self.speech.cut_off)

    def share_said(self) -> float:
        if self.speech is None:
            return 0.0
        return (self.simulation.time - self.speech.start) / self._timing.words[-1].end


class Gesturing(Act):
    fixed = True
    lets_go = "relax"

    def prepare(self) -> Pace:
        names, library = self.behaviour.words, self.simulation.cast.gesture_layer.library
        self._name = self.lexeme(names.get("lexeme", "point"), "verb", library.gestures)
        verb, self._action = library.gesture(self._name), 0
        self._target = self.target() if "target" in names else None
        if self._target and not verb.aims:
            raise Unplayable(f"{self._name!r} takes no target")
        both = set(ARMS.values()) <= set(verb.parts)
        if (mode := names.get("mode")) and (mode == "BOTH_HANDS") != both:
            self.warnings.append(f"{self._name!r} cannot be made with {mode}, so is made as usual")
        self.needs = frozenset(verb.parts)
        if not both and self.needs.intersection(ARMS.values()):
            if mode in ARMS:
                self.needs = self.needs.difference(ARMS.values()) | {ARMS[mode]}
            elif self._target:  # the nearer hand is not known until it starts
                self.needs = self.needs.union(ARMS.values())
        # Its own adverbs hold from its first instant, and leave the rest of the body as it is.
        self._feeling = self.simulation.cast.adverbs(self.member.row) | self.adverbs
        self._own_adverbs = {
            axis: self.adverbs.pop(axis) for axis in ADVERBS if axis in self.adverbs
        }
        own = warp.own_times(verb, self._feeling)
        times = [own[k] for k in (START, READY, READY, STROKE, HOLD, HOLD, END)]
        return self.paced(times, QUICKEST, (AFTER_STROKE, BEFORE_STROKE))

    def reach(self, point: str, times: Times) -> None:
        if point != "start":
            return
        simulation, member = self.simulation, self.member
        verb, now = (
            simulation.cast.gesture_layer.library.gesture(self._name),
            simulation.cast.adverbs(member.row),
        )
        manner = pacing.paced(verb, warp.own_times(verb, self._feeling), list(times.values()))
        manner = manner._replace(
            hand=ARMS.get(self.behaviour.words.get("mode", ""), ""),
            jitter=tuple(self._own_adverbs.get(axis, now[axis]) - now[axis] for axis in ADVERBS),
        )
        target = self.point_of(self._target) if self._target and verb.aims else None
        self._action = simulation.act()
        simulation.cut_solo(member)
        simulation.gesture(
            member, Play(member.name, self._name, target=target), self._action, manner
        )

    def was_cut_off(self) -> bool:
        """Once it has struck, the next gesture may take over from it."""
        before_stroke = self.under_way and self.done <= self.pace.points.index("stroke")
        return before_stroke and not self.simulation.cast.gesture_layer.plays_action(
            self.member.row, self._action
        )
