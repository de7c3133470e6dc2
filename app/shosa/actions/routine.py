"""Has agents perform a scene's routines, and keeps the FLOW of those and of the gestures."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from shosa import commands, vocabulary
from shosa.cast.cast import Member
from shosa.errors import BadValueError
from shosa.routines.spin import Spin
from shosa.routines.tracks import RoutineCurve, track_of
from shosa.scenes.routines import Routine, RoutineTable, SpinTable
from shosa.verbs import state
from shosa.verbs.flow.timeline import Shaping

if TYPE_CHECKING:
    from shosa.simulation import Simulation

LOOK_AGAIN = 1 / 15  # s, while an agent walks to where it will spin


@dataclass
class Spinning:
    table: SpinTable
    track: RoutineCurve
    action: int
    walk: int | None
    due: float
    spin: Spin | None = None


class Demonstrations:
    def __init__(self, simulation: "Simulation", routines: Mapping[str, Routine]) -> None:
        self.routines = dict(routines)
        self.spinning: dict[str, Spinning] = {}  # by the agent's name
        self.due = math.inf
        self._simulation = simulation
        self._shapings = {name: routine.shaping for name, routine in routines.items()}

    def shaping(self, motion: str) -> Shaping:
        """A routine comes before a gesture of the same name."""
        library, motion = self._simulation.cast.gesture_layer.library, self._motion(motion)
        return self._shapings.get(motion) or library.gesture(motion).shaping

    def _motion(self, name: str) -> str:
        gestures = self._simulation.cast.gesture_layer.library.gestures
        return vocabulary.choice("routine or gesture", name, [*self.routines, *gestures])

    def shape(self, command: commands.SetFlow) -> None:
        given = {key: getattr(command, key) for key in Shaping._fields}
        changes = {key: value for key, value in given.items() if value is not None}
        motion = self._motion(command.motion)
        shaping = self.shaping(motion)._replace(**changes)
        if motion in self.routines:
            self._shapings[motion] = shaping
        else:
            from shosa.verbs.flow.gestures import shaped  # its imports are slow

            gesture_layer = self._simulation.cast.gesture_layer
            gesture_layer.learn(shaped(gesture_layer.library.gesture(motion), shaping))

    def begin(self, member: Member, name: str, action: int = 0) -> int:
        """`action` is given if it has started already, by freeing the hands or fetching."""
        if not self.routines:
            raise BadValueError("this scene has no routines; the workshop has")
        simulation = self._simulation
        name = vocabulary.choice("routine", name, self.routines)
        routine = self.routines[name]
        table, track = routine.table, track_of(routine, self._shapings[name])
        held = simulation.posed_cast().arms.holds.get(member.row)
        if held and not (isinstance(table, RoutineTable) and table.thing == held.thing.name):
            return simulation.handling.put_back(member, name, action)
        if isinstance(table, RoutineTable):
            return simulation.handling.work(member, routine, track, action)
        x, z = table.at or simulation.cast.base_poses[member.row].hips[::2].tolist()
        facing = None if table.facing is None else math.radians(table.facing)
        simulation.reaching.stop(member, cut=True)
        simulation.order(member, state.STOP)
        walk = simulation.walks.go_to(member, commands.GoTo(member.name, x, z, facing))
        if not action:
            simulation.tell("started", member, name, action := simulation.act())
        self.spinning[member.name] = Spinning(table, track, action, walk, simulation.time)
        self.due = simulation.time
        return action

    def go_on(self, member: Member, name: str, action: int) -> None:
        try:
            self.begin(member, name, action)
        except BadValueError as refusal:  # as when another has taken its thing since
            self._simulation.tell("interrupted", member, name, action, str(refusal))

    def under_way(self, member: Member) -> int | None:
        """The action that is a routine, a grasp or a release."""
        own = self.spinning.get(member.name) or self._simulation.handling.errands.get(member.name)
        return own.action if own else None

    def progress(self, agent: str, routine: str) -> float | None:
        """Seconds since its keys began, if the agent is at this routine."""
        began, spinning = None, self.spinning.get(agent)
        errand = self._simulation.handling.errands.get(agent)
        if spinning and spinning.table.name == routine:
            began = spinning.spin.began if spinning.spin else math.inf
        elif errand and errand.keyed and errand.name == routine:
            began = errand.keyed.began
        return None if began is None else max(self._simulation.time - began, 0.0)

    def cut(self, member: Member) -> None:
        self._end(member, "interrupted")

    def wake(self) -> None:
        simulation, cast = self._simulation, self._simulation.cast
        if self.due > simulation.time:
            return
        for name, each in list(self.spinning.items()):
            member = cast.members[name]
            if each.due > simulation.time:
                continue
            if each.spin:
                self._end(member, "finished")
            elif member.walk is not None or cast.base_poses[member.row].moving:
                each.due = simulation.time + LOOK_AGAIN
            else:
                body = member.character.skeleton, member.row, cast.sources.carried[member.row]
                spin = each.spin = Spin(each.table, each.track, *body, simulation.time)
                cast.carry(member, lambda _: spin, simulation.time)  # noqa: B023  (it is called at once)
                simulation.walks.mingle()
                each.due = simulation.time + each.track.seconds
        self.due = min((each.due for each in self.spinning.values()), default=math.inf)

    def _end(self, member: Member, kind: str) -> None:
        simulation = self._simulation
        if each := self.spinning.pop(member.name, None):
            if each.spin:
                simulation.cast.return_to_walker(member, simulation.time)
            elif member.walk == each.walk:
                simulation.walks.halt(member)
            simulation.tell(kind, member, each.table.name, each.action)
