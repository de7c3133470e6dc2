"""One BML block on its way: it is cast, scheduled, and carried out point by point."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

from shosa.errors import unknown
from shosa.scripts.bml import BLOCK, Block, Constraint, Ref, Remark, Script
from shosa.scripts.schedule import Times, schedule
from shosa.scripts.xml_tree import ScriptError
from shosa.stage.acts.act import Act, Unplayable
from shosa.stage.acts.kinds import ACTS
from shosa.stage.filming import CameraMove
from shosa.vocabulary import spelt

if TYPE_CHECKING:
    from shosa.stage.director import Director

LOOK_AGAIN = 1 / 30  # s, while a body is on its way somewhere
GRACE = 0.6  # s more that it is given each time that it proves late

Marks = Mapping[str, Times]  # the sync points of other blocks, on the stage's clock


class Run:
    def __init__(
        self, director: "Director", script: Script, block: Block, agent: str, action: int
    ) -> None:
        self.script, self.block, self.action = script, block, action
        self.agent = block.agent or agent
        self.agents = {each.agent or self.agent for each in block.behaviours} or {self.agent}
        self.waits = block.composition == "APPEND"
        self.aside = False  # whether it is part of an answer
        self.camera: CameraMove | None = None  # to go back to when it begins
        self.start: float | None = None
        self.due = math.inf
        self.acts: list[Act] = []
        self.times: Times = {}  # from its start
        self._director = director
        self._constraints: list[Constraint] = []

    @property
    def lines(self) -> list[tuple[str, str]]:
        """Who says what."""
        return [(b.agent or self.agent, b.text) for b in self.block.behaviours if b.text]

    @property
    def marks(self) -> Times:
        start = self.start or 0.0
        ends = {(BLOCK, "start"): 0.0, (BLOCK, "end"): max(self.times.values(), default=0.0)}
        return {point: start + time for point, time in (ends | self.times).items()}

    def plan(self, marks: Marks) -> tuple[list[Remark], list[ScriptError]]:
        """Find the acts and their times, and change nothing on the stage."""
        director, remarks, faults = self._director, [], []
        self._check(self.block.line, self.agent, self.block.adverbs)
        self.acts = []
        for each in self.block.behaviours:
            name, about = each.agent or self.agent, f"{self.block.id}:{each.id}"
            self._check(each.line, name, each.adverbs)
            try:
                act = ACTS[each.kind](
                    each, director.cast.members[name], director, self.script.places
                )
            except Unplayable as why:
                remarks.append(Remark(each.line, why.kind, about, why.cause))
                if each.required:
                    faults.append(ScriptError(each.line, f"{each.id} is required: {why.cause}"))
                continue
            self.acts.append(act)
            remarks += [Remark(each.line, "CANNOT_CREATE_BEHAVIOR", about, d) for d in act.doubts]
        playing = {BLOCK, *(act.behaviour.id for act in self.acts)}
        self._constraints = []
        for constraint in self.block.constraints:
            earlier, later = (
                self._own(ref, marks) for ref in (constraint.earlier, constraint.later)
            )
            if earlier and later and {earlier.behaviour, later.behaviour} <= playing:
                self._constraints.append(constraint._replace(earlier=earlier, later=later))
        self.times, conflicts = self._schedule({}, 0.0)
        return remarks, faults + conflicts

    def begin(self, marks: Marks) -> None:
        director, member = self._director, self._director.cast.members[self.agent]
        self.start = self.due = director.time
        if self.block.adverbs:
            for name in sorted(self.agents | {self.agent}):
                director.set_adverbs(director.cast.members[name], self.block.adverbs)
        for fault in self.plan(marks)[1]:
            director.warn(self.block.id, str(fault), member, self.action)
        director.tell("sync", member, f"{self.block.id}:{BLOCK}:start", self.action)

    def wake(self) -> bool:
        """Carry out what is due. Returns whether the block is over."""
        assert self.start is not None
        now = self._director.time
        self._follow_bodies(now - self.start)
        while coming := self._coming():
            time, _, order = min(coming)
            if self.start + time > now:
                break
            self._reach(self.acts[order])
        self.due = self.start + min(coming)[0] if coming else math.inf
        if any(map(self._awaits, self.acts)):
            self.due = min(self.due, now + LOOK_AGAIN)
        if self.due == math.inf:
            member = self._director.cast.members[self.agent]
            self._director.tell("sync", member, f"{self.block.id}:{BLOCK}:end", self.action)
        return self.due == math.inf

    def stop(self) -> None:
        """Break off, and be ready to begin again."""
        for act in self.acts:
            if act.under_way:
                act.stop()
                act.return_adverbs()
        self.start, self.due, self.acts = None, math.inf, []

    def _check(self, line: int, agent: str, adverbs: Mapping[str, float]) -> None:
        cast = self._director.cast
        if agent not in cast.members:
            raise ScriptError(line, unknown("characterId", agent, cast.members))
        for axis in adverbs:
            if spelt(axis, cast.troupe.library.axes) not in cast.troupe.library.axes:
                raise ScriptError(line, unknown("adverb", axis, cast.troupe.library.axes))

    def _own(self, ref: Ref, marks: Marks) -> Ref | None:
        """Another block's point, as a time in this one."""
        if not ref.block:
            return ref
        time = marks.get(ref.block, {}).get((ref.behaviour, ref.point))
        return None if time is None else Ref(BLOCK, "start", time + ref.offset - (self.start or 0))

    def _schedule(self, settled: Times, now: float) -> tuple[Times, list[ScriptError]]:
        paces = {act.behaviour.id: act.pace for act in self.acts}
        return schedule(paces, self._constraints, settled=settled, now=now)

    def _awaits(self, act: Act) -> bool:
        return act.next_point in act.awaited and act.next_point not in act.behaviour.given

    def _coming(self) -> list[tuple[float, bool, int]]:
        """At one instant, what ends comes before what starts."""
        return [
            (self.times[act.behaviour.id, act.next_point], not act.done, order)
            for order, act in enumerate(self.acts)
            if act.next_point and not self._awaits(act)
        ]

    def _follow_bodies(self, now: float) -> None:
        """A walk ends when it does, so all that hangs on it is scheduled again."""
        changed = False
        for act in filter(self._awaits, self.acts):
            point = act.behaviour.id, str(act.next_point)
            if act.is_there():
                self.times[point], changed = now, True
                self._reach(act)
            elif self.times[point] < now + 2 * LOOK_AGAIN:
                self.times[point], changed = now + GRACE, True
        if changed:
            settled = {}
            for act in self.acts:
                count = None if act.fixed and act.done else act.done + self._awaits(act)
                for name in act.pace.points[:count]:
                    settled[act.behaviour.id, name] = self.times[act.behaviour.id, name]
            self.times = self._schedule(settled, now)[0]

    def _reach(self, act: Act) -> None:
        point = act.next_point
        assert self.start is not None and point
        director, name = self._director, f"{self.block.id}:{act.behaviour.id}"
        if act.was_cut_off():
            act.done = len(act.pace.points)
            act.return_adverbs()
            return
        if point in act.awaited and not act.is_there():
            cause = f"the body is not there by {act.behaviour.id}:{point}"
            remark = Remark(act.behaviour.line, "IMPOSSIBLE_TO_SCHEDULE", name, cause)
            director.warn(name, str(remark), act.member, self.action)
        if not act.done:
            act.take_adverbs()
        act.reach(point, {p: self.start + self.times[act.behaviour.id, p] for p in act.pace.points})
        act.done += 1
        if not act.next_point:
            act.return_adverbs()
        director.tell("sync", act.member, f"{name}:{point}", self.action)
