"""A speaker's listeners: they look at it, and answer its pauses."""

import math
from collections.abc import Iterable

from shosa.actions import attention
from shosa.actions.body import Action, Body
from shosa.actions.talk import luck_of
from shosa.anim.parts import Part
from shosa.speech import bearing
from shosa.speech.phrasing import Temper
from shosa.speech.rhythm import Clause

STAYING = 1.0  # s after the last word
NODS_APART = 1.6  # s at the least
FIRST_NOD = 0.9  # s of speech before there is anything to nod at
AT_A_COMMA, AT_A_STOP, SHIFTING = 0.5, 0.9, 0.6  # chances of a nod, and of a shift with it


class Audience(Action):
    """Keeps a speaker's listeners looking at it, until a moment after its last speech."""

    silent = outlasts_stop = True

    def __init__(self) -> None:
        self._names: list[str] = []
        self._clauses: list[Clause] = []
        self._began, self._leaves = 0.0, math.inf

    def gather(self, body: Body) -> None:
        gathered = [*self._listeners(body), *attention.gather_listeners(body)]
        self._names = list(dict.fromkeys(each.name for each in gathered))
        self._began, self._leaves = body.time, math.inf
        self._set_timer(body)

    def hear(self, body: Body, clauses: Iterable[Clause]) -> None:
        """Answer these too, each as it ends."""
        if self._names:
            self._clauses += (each for each in clauses if each.end > self._began + FIRST_NOD)
            self._set_timer(body)

    def dismiss(self, body: Body) -> None:
        self._clauses, self._leaves = [], body.time + STAYING
        self._set_timer(body)

    def wake(self, body: Body) -> None:
        if not self._clauses:
            body.end(self)
            return
        clause = self._clauses.pop(0)
        for listener in self._listeners(body):
            if listener.is_free(Part.VOICE):
                _react(listener, clause)
        self._set_timer(body)

    def release(self, body: Body, taken: Part) -> None:
        for listener in self._listeners(body):
            attention.dismiss(listener)

    def _set_timer(self, body: Body) -> None:
        body.wake_at(
            self, self._clauses[0].end - bearing.NOD_LEAD if self._clauses else self._leaves
        )

    def _listeners(self, body: Body) -> list[Body]:
        present = filter(None, map(body.everyone.get, self._names))
        return [each for each in present if each.interests.speaker == body.name]


def _react(body: Body, clause: Clause) -> None:
    """Each listener answers some pauses and not others, in its own way."""
    now, own, luck = body.time, body.interests, luck_of(body, round(1000 * body.time))
    if now < own.may_nod or luck.random() > (AT_A_STOP if clause.ends_sentence else AT_A_COMMA):
        return
    curves = bearing.nods(clause, Temper.of(body.cast.adverbs(body.row)), now, luck)
    own.may_nod = max(now + NODS_APART, curves[0].end)
    if body.idle and now >= own.may_shift and luck.random() < SHIFTING:
        curves += (shifting := bearing.shift(now, body.idle, luck))
        own.may_shift = shifting[0].end - 1.0
    for each in curves:
        body.cast.additive_tracks.add(body.row, each)
