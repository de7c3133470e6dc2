"""What a speaker's body does unasked: gestures in phrases, head and weight, and looks away."""

import math
import random
from collections.abc import Iterable

from shosa.actions.body import Action, Body, Policy
from shosa.actions.gesture import Gesture
from shosa.actions.posture import is_changing_posture
from shosa.anim.additive import Curves
from shosa.anim.parts import UPPER_BODY, Part
from shosa.speech import bearing, phrasing
from shosa.speech.phrasing import Move, Phraser, Temper
from shosa.speech.rhythm import Clause
from shosa.verbs import pacing
from shosa.verbs.adverbs import ADVERBS, RUN
from shosa.verbs.verb import READY

FORESIGHT = 0.7  # s before a clause at which it is planned
SETTLING = 0.6  # s in which the head and the weight go back after an interruption
BEFORE_SCRIPT = 0.3  # s that a stroke needs before a script's gesture begins
LOOKS_APART = 2.2  # s from looking back to looking away again, at the least
JOGGING = 0.3  # of the adverb `run`, from which the arms are needed for running
HANDS_AND_TRUNK = UPPER_BODY & ~Part.HEAD


def luck_of(body: Body, count: int) -> random.Random:
    """Random numbers that depend only on the agent's seed and on `count`."""
    return random.Random(int(body.cast.gesture_layer.performers["seed"][body.row]) + 7919 * count)


class Stroke(Gesture):
    """A gesture of talk. It relaxes as soon as another action has an arm or the trunk."""

    yields_to = HANDS_AND_TRUNK

    def __init__(self, body: Body, move: Move, until: float) -> None:
        verb, now = body.cast.gesture_layer.library.gesture(move.verb), body.time
        manner = pacing.struck(
            verb, body.cast.adverbs(body.row), [time - now for time in move.strokes], until - now
        )
        jitter = tuple(move.size * (axis == "size") for axis in ADVERBS)
        manner = manner._replace(hand=move.hand, jitter=jitter)
        super().__init__(body, move.verb, manner=manner, silent=True)
        self._until = until

    def begin(self, body: Body) -> None:
        super().begin(body)
        body.wake_at(self, self._until)

    def wake(self, body: Body) -> None:
        body.cast.gesture_layer.relax(body.row, self.id, body.time)

    def stop(self, body: Body) -> None:
        if not self._is_past(body, READY):
            body.interrupt(self)
        elif self.timer:
            body.wake_at(self, math.inf)
            self.wake(body)

    def make_way(self, body: Body) -> bool:
        return True


class Talk(Action):
    """The child of a speech. It takes clauses as they become known, and plans each just ahead."""

    silent = True

    def __init__(self, luck: random.Random) -> None:
        self._luck, self._phraser = luck, Phraser(luck)
        self._clauses: list[Clause] = []
        self._moves: list[Move] = []
        self._tracks: list[tuple[int, float]] = []  # their ids, and when each ends
        self._side = luck.choice((-1, 1))  # that the weight is on
        self._may_look_away = -math.inf

    def add(self, body: Body, clauses: Iterable[Clause]) -> None:
        """Go on with these, after those that it has."""
        self._clauses += clauses
        self._set_timer(body)

    def wake(self, body: Body) -> None:
        now = body.time
        if self._clauses and self._clauses[0].start - FORESIGHT <= now:
            self._plan(body, self._clauses.pop(0))
        while self._moves and self._moves[0].start <= now:
            _make(body, self._moves.pop(0))
        self._set_timer(body)

    def release(self, body: Body, taken: Part) -> None:
        """If the speech was cut off, the body settles. Otherwise all ends as it was planned."""
        if self.parent and not self.parent.has_succeeded(body):
            for track, _ in self._tracks:
                body.cast.additive_tracks.fade(track, body.time, SETTLING)
            for stroke in body.all(Stroke):
                stroke.stop(body)

    def _set_timer(self, body: Body) -> None:
        plans = self._clauses[0].start - FORESIGHT if self._clauses else math.inf
        body.wake_at(self, min(plans, self._moves[0].start if self._moves else math.inf))

    def _plan(self, body: Body, clause: Clause) -> None:
        cast, now, luck = body.cast, body.time, self._luck
        temper = Temper.of(cast.adverbs(body.row))
        hold = cast.arms.holds.get(body.row)
        hands = [
            arm for side, arm in enumerate(phrasing.SIDES) if not hold or side not in hold.grips
        ]
        self._moves += self._phraser.plan(clause, temper, cast.gesture_layer.library, now, hands)
        if clause.end - clause.start > bearing.SHORTEST_STANCE:
            self._side = -self._side
        curves = bearing.of_speaker(clause, temper, self._side, now, luck)
        if clause.start >= self._may_look_away and _has_eyes_free(body, clause):
            away = bearing.look_away(clause, body.idle, now, luck)
            self._may_look_away = max([clause.start, *(each.end + LOOKS_APART for each in away)])
            curves += away
        self._play(body, curves)

    def _play(self, body: Body, curves: list[Curves]) -> None:
        self._tracks = [each for each in self._tracks if each[1] > body.time]
        self._tracks += [(body.cast.additive_tracks.add(body.row, c), c.end) for c in curves]


def _has_eyes_free(body: Body, clause: Clause) -> bool:
    """Whether it has nothing to look at for a purpose, as a reach or a pointing hand has."""
    is_scripted = body.scripted_gesture is not None and body.scripted_gesture < clause.end
    return not (is_scripted or body.interests.glances) and body.is_free(Part.AIM)


def _make(body: Body, move: Move) -> None:
    """Begin a move, unless an action, a run or a script that is due needs the arms."""
    others = (each for each in body.running if each.claims and not isinstance(each, Stroke))
    if any(each.claims & HANDS_AND_TRUNK for each in others) or body.queue:
        return
    if body.cast.adverbs(body.row)[RUN] > JOGGING and body.base_pose.moving > 0.5:
        return
    scripted = math.inf if body.scripted_gesture is None else body.scripted_gesture
    if scripted > move.strokes[0] + BEFORE_SCRIPT and not is_changing_posture(body):
        stroke = Stroke(body, move, min(move.until, scripted))
        body.start(stroke, Policy.IF_FREE if stroke.claims & Part.HEAD else Policy.INTERRUPT)
