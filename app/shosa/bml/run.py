"""One BML block on its way: it is cast, scheduled, and carried out point by point."""

import math
from collections.abc import Iterator, Mapping, Sequence

from shosa.actions.body import Body
from shosa.actions.events import Event
from shosa.actions.world import World
from shosa.bml.acts.act import Act, Unplayable
from shosa.bml.acts.kinds import ACTS
from shosa.bml.acts.voice_and_hands import Gesturing
from shosa.bml.model import BLOCK, Behaviour, Block, Constraint, Ref, Remark, Script
from shosa.bml.network import ROUNDING
from shosa.bml.schedule import Miss, Times, schedule
from shosa.bml.xml_tree import ScriptError
from shosa.errors import unknown
from shosa.scenes.camera import CameraMove
from shosa.vocabulary import spelt

LOOK_AGAIN = 1 / 30  # s, while a body is on its way somewhere
GRACE = 0.6  # s more that it is given each time that it proves late
IMPOSSIBLE = "IMPOSSIBLE_TO_SCHEDULE"

Marks = Mapping[str, Times]  # the sync points of other blocks, on the stage's clock
Taken = Sequence[tuple["Run", Act]]  # the acts of earlier blocks


class Run:
    def __init__(self, world: World, script: Script, block: Block, agent: str, action: int) -> None:
        self.script, self.block, self.action = script, block, action
        self.agent = block.agent or agent
        self.agents = {each.agent or self.agent for each in block.behaviours} or {self.agent}
        self.waits = block.composition == "APPEND"
        self.takes_turns = True  # whether it gives way to earlier blocks, or cuts them off
        self.warned: frozenset[tuple[object, ...]] = frozenset()  # of, when it was given
        self.aside = False  # whether it is part of an answer
        self.camera: CameraMove | None = None  # to go back to when it begins
        self.start: float | None = None
        self.due = math.inf
        self.acts: list[Act] = []
        self.times: Times = {}  # from its start
        self._world = world
        self._constraints: list[Constraint] = []

    @property
    def lines(self) -> list[tuple[str, str]]:
        """Who says what, of the speeches that have no sound of their own."""
        speeches = (each for each in self.block.behaviours if each.text and not each.timing)
        return [(each.agent or self.agent, each.text) for each in speeches]

    @property
    def marks(self) -> Times:
        start = self.start or 0.0
        ends = {(BLOCK, "start"): 0.0, (BLOCK, "end"): max(self.times.values(), default=0.0)}
        return {point: start + time for point, time in (ends | self.times).items()}

    def speakers(self) -> tuple[set[str], set[str]]:
        """The agents that are speaking for this block, and those that have yet to begin."""
        if self.start is None:
            return set(), {b.agent or self.agent for b in self.block.behaviours if b.text}
        speeches = [act for act in self.acts if act.behaviour.text and not act.was_cut_off()]
        return (
            {act.body.name for act in speeches if act.under_way},
            {act.body.name for act in speeches if not act.done},
        )

    def plan(self, marks: Marks, earlier: Sequence["Run"] = ()) -> list[Remark]:
        """Find the acts and their times, and change nothing on the stage.

        It gives way to the `earlier` blocks that are under way. Returns what is left out or is
        only nearly on time, and raises if that is something required.
        """
        self._check(self.block.line, self.agent, self.block.adverbs)
        remarks = self._cast_acts()
        taken = [(run, act) for run in earlier for act in run.acts if not act.was_cut_off()]
        while True:
            misses = self._fit(marks, taken)
            clashes = [(act, other) for act in self.acts if (other := self._clash(act, taken))]
            if not clashes:
                break
            act, other = clashes[0]
            self.acts.remove(act)
            cause = f"it would cut off {other}, of an earlier block"
            remarks.append(self._leave_out(act.behaviour, Unplayable(cause, IMPOSSIBLE)))
        for constraint, cause in misses:
            if constraint.required:
                raise ScriptError(constraint.line, f"{cause} ({IMPOSSIBLE})")
            about = f"{self.block.id}:{constraint.later.behaviour}"
            remarks.append(Remark(constraint.line, IMPOSSIBLE, about, cause))
        return remarks

    def begin(self, marks: Marks, earlier: Sequence["Run"]) -> None:
        """Start the block. If a required part of it cannot be played by now, none of it is."""
        world, body = self._world, self._world.bodies[self.agent]
        self.start = self.due = world.time
        if self.block.adverbs:
            for name in sorted(self.agents | {self.agent}):
                world.bodies[name].set_adverbs(self.block.adverbs)
        try:
            remarks = self.plan(marks, earlier if self.takes_turns else ())
        except ScriptError as error:
            self.acts, self.times, remarks = [], {}, []
            self._warn(self.block.id, f"{error}; the block is left out", body)
        for remark in remarks:
            if remark[:3] not in self.warned:
                self._warn(remark.about, str(remark), body)
        self._tell(body, f"{BLOCK}:start")

    def _cast_acts(self) -> list[Remark]:
        world, remarks = self._world, []
        self.acts = []
        for each in self.block.behaviours:
            name, about = each.agent or self.agent, f"{self.block.id}:{each.id}"
            self._check(each.line, name, each.adverbs)
            try:
                act = ACTS[each.kind](each, world.bodies[name], world, self.script.places)
            except Unplayable as why:
                remarks.append(self._leave_out(each, why))
                continue
            self.acts.append(act)
            remarks += [Remark(each.line, "CANNOT_CREATE_BEHAVIOR", about, d) for d in act.warnings]
        return remarks

    def _leave_out(self, behaviour: Behaviour, why: Unplayable) -> Remark:
        if behaviour.required:
            raise ScriptError(behaviour.line, f"{behaviour.id} is required: {why.cause}")
        return Remark(behaviour.line, why.kind, f"{self.block.id}:{behaviour.id}", why.cause)

    def _fit(self, marks: Marks, taken: Taken) -> list[Miss]:
        """Schedule the acts, with each agent's speeches one after another."""
        playing = {BLOCK, *(act.behaviour.id for act in self.acts)}
        self._constraints = []
        for constraint in self.block.constraints:
            earlier, later = (self._own(ref, marks) for ref in constraint[:2])
            if earlier and later and {earlier.behaviour, later.behaviour} <= playing:
                self._constraints.append(constraint._replace(earlier=earlier, later=later))
        self.times, misses = self._schedule({}, 0.0)
        if self.takes_turns and (turns := self._turns(taken)):
            self._constraints[:0] = turns
            self.times, misses = self._schedule({}, 0.0)
        return misses

    def _turns(self, taken: Taken) -> list[Constraint]:
        """Constraints that make each speech wait for the one that its agent says before it."""
        before = {
            act.body.name: Ref(BLOCK, "start", run._time_of(act, "end") - (self.start or 0.0))
            for run, act in taken
            if act.behaviour.text and act.under_way
        }
        turns = []
        speeches = (act for act in self.acts if act.behaviour.text)
        for act in sorted(speeches, key=lambda each: self.times[each.behaviour.id, "start"]):
            own, name = act.behaviour, act.body.name
            if name in before:
                turns.append(Constraint(before[name], Ref(own.id, "start"), False, own.line, True))
            before[name] = Ref(own.id, "end")
        return turns

    def _clash(self, act: Act, taken: Taken) -> str:
        """The name of an earlier block's behaviour that needs the same parts at the same time."""
        start, end = self._time_of(act, "start"), self._time_of(act, act.lets_go)
        for run, other in taken:
            if other.body is act.body and other.needs & act.needs:
                first, last = run._time_of(other, "start"), run._time_of(other, other.lets_go)
                if max(start, first) < min(end, last) - ROUNDING:
                    return f"{run.block.id}:{other.behaviour.id}"
        return ""

    def _time_of(self, act: Act, point: str) -> float:
        return (self.start or 0.0) + self.times[act.behaviour.id, point]

    def wake(self) -> bool:
        """Carry out what is due. Returns whether the block is over."""
        assert self.start is not None
        now = self._world.time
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
            body = self._world.bodies[self.agent]
            self._tell(body, f"{BLOCK}:end")
        return self.due == math.inf

    def stop(self) -> None:
        """Break off, and be ready to begin again."""
        for act in self.acts:
            if act.under_way:
                act.stop()
                act.return_adverbs()
        self.start, self.due, self.acts = None, math.inf, []

    def next_gestures(self) -> Iterator[tuple[str, float]]:
        """The agent and the start of each gesture that has yet to begin."""
        for act in self.acts:
            if isinstance(act, Gesturing) and not act.done:
                yield act.body.name, self._time_of(act, "start")

    def _tell(self, body: Body, point: str) -> None:
        name = f"{self.block.id}:{point}"
        body.clock.events.append(Event("sync", body.time, body.name, name, self.action))

    def _warn(self, about: str, message: str, body: Body) -> None:
        body.clock.warn(about, message, body.name, self.action)

    def _check(self, line: int, agent: str, adverbs: Mapping[str, float]) -> None:
        cast = self._world.cast
        if agent not in cast.members:
            raise ScriptError(line, unknown("characterId", agent, cast.members))
        for axis in adverbs:
            if spelt(axis, cast.gesture_layer.library.axes) not in cast.gesture_layer.library.axes:
                raise ScriptError(line, unknown("adverb", axis, cast.gesture_layer.library.axes))

    def _own(self, ref: Ref, marks: Marks) -> Ref | None:
        """Another block's point, as a time in this one."""
        if not ref.block:
            return ref
        times = marks.get(ref.block, {})
        ref = ref.among({point for name, point in times if name == ref.behaviour})
        time = times.get((ref.behaviour, ref.point))
        return None if time is None else Ref(BLOCK, "start", time + ref.offset - (self.start or 0))

    def _schedule(self, settled: Times, now: float) -> tuple[Times, list[Miss]]:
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
        name = f"{self.block.id}:{act.behaviour.id}"
        if act.was_cut_off():
            act.done = len(act.pace.points)
            act.return_adverbs()
            return
        if point in act.awaited and not act.is_there():
            cause = f"the body is not there by {act.behaviour.id}:{point}"
            remark = Remark(act.behaviour.line, IMPOSSIBLE, name, cause)
            self._warn(name, str(remark), act.body)
        if not act.done:
            act.take_adverbs()
        act.reach(point, {p: self.start + self.times[act.behaviour.id, p] for p in act.pace.points})
        act.done += 1
        if not act.next_point:
            act.return_adverbs()
        self._tell(act.body, f"{act.behaviour.id}:{point}")
