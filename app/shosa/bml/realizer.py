"""Performs scripts: composes their blocks, and breaks off to answer a question."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from shosa import values, vocabulary
from shosa.actions.body import Action, Body
from shosa.actions.clock import Timer
from shosa.actions.events import FINISHED, INTERRUPTED, SCRIPT
from shosa.actions.gesture import Gesture
from shosa.actions.world import World
from shosa.bml.acts.voice_and_hands import Speaking
from shosa.bml.model import BLOCK, RESUME, Block, Remark, Script, Sounds
from shosa.bml.run import Run
from shosa.bml.schedule import Times
from shosa.bml.xml_tree import ScriptError
from shosa.errors import BadValueError, unknown

MOST_RUNS = 2000  # blocks that wait or play
MOST_REMEMBERED = 64  # blocks that have begun, for others to refer to
AS_GOOD_AS_SAID = 0.85
CAMERA_RETURNS = 1.5  # s


class Host(NamedTuple):
    """The latest script that has answers."""

    script: Script
    agent: str
    agents: set[str]
    action: int
    warned: frozenset[tuple[object, ...]]


class Performing(Action):
    """A script under way, on the body that its events are about. Its behaviours claim the parts."""

    name, outlasts_stop = SCRIPT, True


class Realizer:
    def __init__(self, world: World) -> None:
        self.runs: list[Run] = []
        self.host: Host | None = None
        self._timer: Timer | None = None
        self._scripted: set[str] = set()  # the agents of the runs
        self._world = world
        self._marks: dict[str, Times] = {}
        self._under_way: dict[int, tuple[Body, Performing]] = {}  # the scripts, by their ids

    def check(
        self, text: str, agent: str | None, sounds: Sounds | None = None
    ) -> tuple[Script, str, list[Remark]]:
        """Raises what `perform` would, and changes nothing."""
        from shosa.bml.reader import read_script  # XML's modules are slow to import

        script, members = read_script(text), self._world.bodies
        script = script.with_sounds(sounds) if sounds else script
        agent = next(iter(members), "") if agent is None else values.agent(agent, members)
        if len(self.runs) + len(script.blocks) > MOST_RUNS:
            raise BadValueError(f"at most {MOST_RUNS:,} blocks can wait on a stage")
        remarks = list(script.remarks)
        known = {name: set(marks) for name, marks in self._marks.items()}
        known |= {run.block.id: _points(run.block) for run in self.runs}
        for block in script.every_block:
            _check_references(block, known)
            known[block.id] = _points(block)
            remarks += Run(self._world, script, block, agent, 0).plan({})
        return script, agent, sorted(remarks)

    def perform(
        self,
        text: str,
        agent: str | None,
        sounds: Sounds | None = None,
        *,
        takes_turns: bool = True,
    ) -> int:
        world = self._world
        script, agent, remarks = self.check(text, agent, sounds)
        runs = [Run(world, script, block, agent, 0) for block in script.blocks]
        warned = frozenset(remark[:3] for remark in remarks)
        for run in runs:
            run.takes_turns, run.warned = takes_turns, warned
        replacing = [index for index, run in enumerate(runs) if run.block.composition == "REPLACE"]
        for index in replacing:
            for name in sorted(runs[index].agents):
                self.stop(world.bodies[name])
        body = world.bodies[(script.every_block[0].agent or agent)]
        action = self._start(body)
        for run in runs:
            run.action = action
        for remark in remarks:
            world.clock.warn(remark.about, str(remark), body.name, action)
        if script.answers:
            everyone = (Run(world, script, b, agent, 0).agents for b in script.every_block)
            self.host = Host(script, agent, {body.name}.union(*everyone), action, warned)
        self.runs += [
            run
            for index, run in enumerate(runs)
            if not any(later > index and runs[later].agents & run.agents for later in replacing)
        ]
        self.go_on()
        return action

    def ask(self, topic: str) -> int:
        """Break off, answer, and begin again the blocks that were under way."""
        world, host = self._world, self.host
        if host is None:
            raise BadValueError("no script with answers is being performed")
        answers = host.script.answers
        topic = vocabulary.choice("topic", topic, answers)
        blocks = answers[topic].blocks
        own = [run for run in self.runs if run.action == host.action]
        if not own:
            self.host = host = host._replace(action=self._start(world.bodies[min(host.agents)]))
        rest = [run for run in own if not run.aside and not _as_good_as_done(run)]
        self._break_off(own)
        camera = next((run.camera for run in own if run.camera), self._world.camera)
        bridge = answers[RESUME].blocks if rest and RESUME in answers and topic != RESUME else ()
        asides = [Run(world, host.script, b, host.agent, host.action) for b in (*blocks, *bridge)]
        for run in asides:
            run.aside, run.warned = True, host.warned
        for index, run in enumerate([*asides, *rest][len(blocks) :]):
            run.waits, run.camera = (
                run.waits or index in (0, len(bridge)),
                None if index else camera,
            )
        self.runs = [*asides, *rest, *(run for run in self.runs if run.action != host.action)]
        self.go_on()
        return host.action

    def stop(self, body: Body) -> None:
        """End every script that an agent has a part in, and stop the agent."""
        world, name = self._world, body.name
        actions = {run.action for run in self.runs if name in run.agents or name == run.agent}
        actions |= {action for action, (own, _) in self._under_way.items() if own is body}
        if self.host and (name in self.host.agents or self.host.action in actions):
            actions.add(self.host.action)
            self.host = None
        self._break_off([run for run in self.runs if run.action in actions])
        self.runs = [run for run in self.runs if run.action not in actions]
        for action in sorted(actions & self._under_way.keys()):
            self._end(action, INTERRUPTED)
        body.stop()
        self._plan(world.time if self.runs else math.inf)  # for what waited for them

    def go_on(self) -> None:
        """Carry out what is due, and begin the blocks that need wait no longer."""
        now, moved = self._world.time, True
        while moved:
            over = [run for run in self.runs if run.due <= now and self._wake(run)]
            self.runs = [run for run in self.runs if run not in over]
            ready = [run for run in self._free() if self._has_its_voices(run)]
            for run in ready:
                self._begin(run)
            moved = bool(ready)
        for action in sorted(self._under_way.keys() - {run.action for run in self.runs}):
            self._end(action, FINISHED)
        self._plan(min((run.due for run in self.runs), default=math.inf))

    def lines(self, *, urgent: bool) -> Iterator[tuple[str, str]]:
        """Who will say what: in the blocks that could begin, or in all and in the answers."""
        for run in self._free() if urgent else self.runs:
            yield from run.lines if run.start is None else ()
        if (host := self.host) and not urgent:
            for answer in host.script.answers.values():
                for block in answer.blocks:
                    yield from Run(self._world, host.script, block, host.agent, 0).lines

    def blocks_to_come(self) -> set[tuple[int, str]]:
        """The action and the id of each block that is under way, waits, or may be asked for."""
        blocks = {(run.action, run.block.id) for run in self.runs}
        for answer in self.host.script.answers.values() if self.host else ():
            blocks |= {(self.host.action, block.id) for block in answer.blocks if self.host}
        return blocks

    def _free(self) -> Iterator[Run]:
        """Those that have not begun, and that no earlier block holds back."""
        agents: set[str] = set()
        waiting: set[str] = set()
        speaking: set[str] = set()
        to_speak: set[str] = set()
        actions = set()
        for run in self.runs:
            now, later = run.speakers()
            if run.start is None:
                held = run.waits and (run.action in actions or not agents.isdisjoint(run.agents))
                if run.takes_turns and not held:
                    held = bool(later & to_speak or (later & speaking and run.block.is_pinned))
                if not held and not (waiting and waiting & run.block.others):
                    yield run
                waiting.add(run.block.id)
            agents |= run.agents
            speaking |= now
            to_speak |= later
            actions.add(run.action)

    def _has_its_voices(self, run: Run) -> bool:
        return all(self._world.timings.of(*line) for line in run.lines)

    def _begin(self, run: Run) -> None:
        now = self._world.time
        if run.camera:
            self._world.camera = run.camera._replace(start=now, end=now + CAMERA_RETURNS)
            run.camera = None
        run.begin(self._marks, self.runs[: self.runs.index(run)])
        self._marks.pop(run.block.id, None)
        self._marks[run.block.id] = run.marks
        if len(self._marks) > MOST_REMEMBERED:
            del self._marks[next(iter(self._marks))]

    def _wake(self, run: Run) -> bool:
        times, over = run.times, run.wake()
        if run.times is not times and run.block.id in self._marks:
            self._marks[run.block.id] = run.marks
        return over

    def _break_off(self, runs: list[Run]) -> None:
        names = {name for run in runs if run.start is not None for name in run.agents}
        for run in runs:
            run.stop()
        for body in map(self._world.bodies.__getitem__, sorted(names)):
            for gesture in body.all(Gesture):
                gesture.stop(body)

    def _start(self, body: Body) -> int:
        action = body.start(performing := Performing())
        self._under_way[action] = body, performing
        return action

    def _end(self, action: int, kind: str) -> None:
        body, performing = self._under_way.pop(action)
        body.end(performing, kind)

    def _plan(self, due: float) -> None:
        """Set the timer, and tell each body in a script when its next gesture is due."""
        if self._timer:
            self._timer.cancel()
        self._timer = self._world.clock.call_at(due, self.go_on) if due < math.inf else None
        gestures = {name: math.inf for run in self.runs for name in run.agents}
        for name, time in (each for run in self.runs for each in run.next_gestures()):
            gestures[name] = min(gestures[name], time)
        for name in self._scripted | gestures.keys():
            self._world.bodies[name].scripted_gesture = gestures.get(name)
        self._scripted = set(gestures)


def _points(block: Block) -> set[tuple[str, str]]:
    own = {(each.id, point) for each in block.behaviours for point in each.points}
    return own | {(BLOCK, "start"), (BLOCK, "end")}


def _check_references(block: Block, known: dict[str, set[tuple[str, str]]]) -> None:
    for earlier, later, _, line, _ in block.constraints:
        for ref in (each for each in (earlier, later) if each.block):
            if ref.block not in known:
                raise ScriptError(line, unknown("earlier block", ref.block, known))
            points = {point for name, point in known[ref.block] if name == ref.behaviour}
            if ref.among(points).point not in points:
                names = sorted(map(":".join, known[ref.block]))
                raise ScriptError(line, unknown("sync point", ":".join(ref[:2]), names))


def _as_good_as_done(run: Run) -> bool:
    """Then it is not worth saying again."""
    speeches = [act.share_said() for act in run.acts if isinstance(act, Speaking)]
    lasting = (a for a in run.acts if a.awaited or a.behaviour.kind.endswith("Shift"))
    return min(speeches, default=0.0) >= AS_GOOD_AS_SAID and not any(a.next_point for a in lasting)
