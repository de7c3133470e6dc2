"""Performs one of a scene's routines: with a thing in the hands, or as a spin of the whole body."""

import math

from shosa import vocabulary
from shosa.actions.body import Action, Body
from shosa.actions.events import FINISHED, INTERRUPTED
from shosa.actions.grasp import (
    LEAVING,
    LOOK_AGAIN,
    LOWERING,
    TAKING,
    Errand,
    Grasp,
    check_room,
    free_thing,
    spot_of,
)
from shosa.actions.reach import LETTING_GO, THERE
from shosa.actions.walk import Walk
from shosa.actions.world import World
from shosa.anim.parts import WHOLE_BODY, Part
from shosa.errors import BadValueError
from shosa.hands.holding import Hold
from shosa.motion.skeleton import SIDES
from shosa.routines.keyed import Keyed
from shosa.routines.spin import Spin
from shosa.routines.tracks import RoutineCurve, track_of
from shosa.scenes.routines import Routine, RoutineTable, SpinTable
from shosa.verbs.flow.timeline import Shaping

LEADING = 0.3  # s in which keys take a thing from where it lies


class PerformRoutine(Action):
    """Its children free the hands, fetch the routine's thing, and then do the routine itself."""

    def __init__(self, body: Body, routine: Routine, shaping: Shaping) -> None:
        self.name, self._routine = routine.name, routine
        self._curve = track_of(routine, shaping)
        self.claims = WHOLE_BODY if isinstance(routine.table, SpinTable) else Errand.claims
        self._refusal = ""
        self.step = self._next_step(body)

    def begin(self, body: Body) -> None:
        self.step.silent = True
        body.start(self.step, parent=self)

    def wake(self, body: Body) -> None:
        if self.step.outcome != FINISHED or isinstance(self.step, Work | Pirouette):
            body.end(self, self.step.outcome)
            return
        try:
            self.step = self._next_step(body)
        except BadValueError as refusal:  # as when another has taken its thing since
            self._refusal = str(refusal)
            body.interrupt(self)
        else:
            self.begin(body)

    def message(self, body: Body, kind: str) -> str:
        table = self._routine.table
        if kind == INTERRUPTED or isinstance(table, SpinTable):
            return self._refusal
        return table.thing

    def progress(self, body: Body) -> float | None:
        """Seconds since its keys began, or None while it is still getting its thing."""
        if isinstance(self.step, Pirouette):
            return body.time - self.step.spin.began if self.step.spin else 0.0
        keyed = self.step.keyed
        return max(body.time - keyed.began, 0.0) if keyed else None

    def _next_step(self, body: Body) -> "Errand | Pirouette":
        table, prop, held = (
            self._routine.table,
            self._routine.prop,
            body.cast.arms.holds.get(body.row),
        )
        if held and not (isinstance(table, RoutineTable) and table.thing == held.thing.name):
            return PutBack(body, held)
        if isinstance(table, SpinTable):
            return Pirouette(table, self._curve)
        assert prop
        side, character = SIDES.index(table.hand), body.member.character
        hold = held or Hold.of(free_thing(body, table.thing), character, side)
        check_room(body, hold.thing, prop.place)
        if not held and math.dist(hold.thing.home.place, prop.place) > THERE:
            return Grasp(body, table.thing, side)
        return Work(body, hold, Keyed(prop, self._curve), table.let_go)


def routine_named(world: World, body: Body, name: str) -> PerformRoutine:
    if not world.routines:
        raise BadValueError("this scene has no routines; the workshop has")
    name = vocabulary.choice("routine", name, world.routines)
    return PerformRoutine(body, world.routines[name], world.shapings[name])


class PutBack(Errand):
    """Leaves what is held where it last lay."""

    def __init__(self, body: Body, hold: Hold) -> None:
        place = hold.thing.home.place
        check_room(body, hold.thing, place)
        approach = hold.approach(body.member.character, *place[::2], lying=True)
        moves = (*LOWERING, *LEAVING[:-1], ("rest", LETTING_GO, 0.3))
        super().__init__(body, hold, place, approach, moves)


class Work(Errand):
    """Takes the thing at its place, or brings it there, and follows its keys."""

    def __init__(self, body: Body, hold: Hold, keyed: Keyed, let_go: float | None) -> None:
        prop, seconds, self.keyed = keyed.prop, keyed.track.seconds, keyed
        approach = hold.approach(body.member.character, *prop.place[::2], lying=False)
        approach = approach._replace(square=prop.facing, period=math.tau)
        held_for = seconds if let_go is None else let_go
        left = max(seconds - held_for - sum(wait for *_, wait in LEAVING), 0)
        first = LOWERING if body.row in body.cast.arms.holds else TAKING
        moves = (*first, ("lead", LEADING, held_for), *LEAVING, ("wait", 0, left))
        super().__init__(body, hold, prop.place, approach, moves)


class Pirouette(Action):
    """Walks to its place, and spins there."""

    claims = WHOLE_BODY

    def __init__(self, table: SpinTable, curve: RoutineCurve) -> None:
        self._table, self._curve = table, curve
        self.spin: Spin | None = None

    def begin(self, body: Body) -> None:
        table = self._table
        facing = None if table.facing is None else math.radians(table.facing)
        body.start(Walk(*(table.at or spot_of(body)[:2]), facing), parent=self)
        body.wake_at(self, body.time)

    def wake(self, body: Body) -> None:
        cast, skeleton = body.cast, body.member.character.skeleton
        if self.spin:
            body.end(self)
        elif body.find(Walk) or body.base_pose.moving:
            body.wake_at(self, body.time + LOOK_AGAIN)
        else:
            standing = cast.sources.source_pose(body.row)
            spin = Spin(self._table, self._curve, skeleton, body.row, standing, body.time)
            self.spin = cast.carry(body.member, lambda _: spin)
            body.wake_at(self, body.time + self._curve.seconds)

    def release(self, body: Body, taken: Part) -> None:
        if self.spin:
            body.cast.return_to_walker(body.member)
