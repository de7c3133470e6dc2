"""Moves a cast on in time, wakes the departments, and turns what happens into events."""

import math
from typing import Protocol

from shosa import commands, vocabulary
from shosa.actions import dispatch
from shosa.actions.aiming import WIDEST_AIM, WIDEST_SCRIPTED_AIM, take_aim
from shosa.actions.attention import Attention
from shosa.actions.clip import Previews
from shosa.actions.events import UNASKED, Event
from shosa.actions.graph.department import Directing
from shosa.actions.grasp import Handling
from shosa.actions.posture import Postures
from shosa.actions.reach import Reaching
from shosa.actions.roam import Roaming
from shosa.actions.routine import Demonstrations
from shosa.actions.say import Talk
from shosa.actions.walk import Walks
from shosa.bml.realizer import Realizer
from shosa.cast.cast import Cast, Member
from shosa.scenes.files import Scene
from shosa.verbs import state
from shosa.verbs.layer import NO_TARGET, Cue
from shosa.verbs.library import built_in
from shosa.verbs.pacing import Manner

USUAL = Manner()


class Department(Protocol):
    """Whatever has timers. It is woken at each of anyone's, with everyone posed."""

    @property
    def due(self) -> float:
        """When it next has something to do."""

    def wake(self) -> None: ...


class Solo(Protocol):
    """Whatever takes an agent's whole body, until anything else is asked of it."""

    def cut(self, member: Member) -> None: ...


class Simulation:
    def __init__(self, scene: Scene, seed: int) -> None:
        self.cast = Cast(scene.ground, built_in(), scene.named_props)
        self.time = 0.0
        self.seed, self.landmarks = seed, scene.landmarks
        self.previews, self.postures = Previews(self), Postures(self)
        self.talk, self.attention, self.realizer = Talk(self), Attention(self), Realizer(self)
        self.reaching, self.handling = Reaching(self), Handling(self)
        self.walks, self.directing, self.roaming = Walks(self), Directing(self), Roaming(self)
        self.demonstrations = Demonstrations(self, scene.routines)
        self.solos: list[Solo] = [self.previews, self.demonstrations, self.directing]
        self.departments: list[Department] = [
            *(self.previews, self.postures, self.reaching, self.handling, self.demonstrations),
            *(self.talk, self.realizer, self.directing, self.walks, self.roaming),
        ]
        self._actions = 0
        self._events: list[Event] = []

    def advance_to(self, time: float) -> None:
        """The result is the same to the bit, whatever times were passed on the way."""
        while (due := min([each.due for each in self.departments])) <= time:
            self.frame(due)
            for each in self.departments:
                each.wake()
        self.frame(time)

    def cut_solo(self, member: Member) -> None:
        """Break off whatever has the whole body, and give that back to its walker."""
        for each in self.solos:
            each.cut(member)

    @property
    def next_action(self) -> int:
        """The id that `act` will give, for a command that may yet be refused."""
        return self._actions + 1

    def act(self) -> int:
        """A new action's id."""
        self._actions += 1
        return self._actions

    def frame(self, time: float) -> None:
        self.time = time
        cues, arrivals = self.cast.frame(time)
        self.report(cues)
        for row, when in arrivals:
            self.walks.end(self.cast.by_row[row], "arrived", min(when, time))

    def warn(self, name: str, message: str, member: Member | None = None, action: int = 0) -> None:
        agent = member.name if member else ""
        self._events.append(Event("warning", self.time, agent, name, action, message))

    def take_events(self) -> list[Event]:
        events, self._events = self._events, []
        return sorted(events, key=lambda event: event.time)

    @property
    def untaken_events(self) -> list[Event]:
        return list(self._events)

    def posed_cast(self) -> Cast:
        if not self.cast.posed:
            self.frame(self.time)
        return self.cast

    def carry_out(self, command: commands.Command) -> int | str | None:
        return dispatch.carry_out(self, command)

    def set_adverbs(self, member: Member, adverbs: dict[str, float]) -> None:
        gesture_layer = self.cast.gesture_layer
        axes = gesture_layer.library.axes
        parameters = [axes.index(vocabulary.choice("adverb", axis, axes)) for axis in adverbs]
        gesture_layer.set_parameters(member.row, parameters, list(adverbs.values()), self.time)
        self.order(member, state.SET_GOALS)
        self.cast.restyle(member)

    def gesture(
        self, member: Member, command: commands.Play, action: int, manner: Manner = USUAL
    ) -> None:
        gesture_layer, library = self.cast.gesture_layer, self.cast.gesture_layer.library
        index, mirror_image = library.gestures[command.verb]
        target: tuple[float, ...] = NO_TARGET
        hand = manner.hand
        if command.target is not None:
            widest = (
                math.inf if command.queue else WIDEST_SCRIPTED_AIM if manner.knots else WIDEST_AIM
            )
            target, bearing = take_aim(self, member, command.target, widest)
            hand = hand or ("left-arm" if bearing > 0 else "right-arm")
        if hand and hand not in library.verbs[index].parts:
            index = mirror_image
        if action != UNASKED and not command.queue:
            self.reaching.stop(member, library.verbs[index].parts, cut=True)
        gesture_layer.request(member.row, index, action, command.hold, target, manner)
        self.order(member, state.PLAY_LATER if command.queue else state.PLAY_NOW)

    def take_up(self, member: Member, command: commands.WalkCommand, action: int) -> None:
        """Begin a walk that had to wait, and whose start has been told of already."""
        self.walks.carry_out(member, command)
        self._events.pop()
        member.walk = action

    def tell(self, kind: str, member: Member, name: str, action: int, message: str = "") -> None:
        self._events.append(Event(kind, self.time, member.name, name, action, message))

    def tell_of(self, event: Event) -> None:
        self._events.append(event)

    def order(self, member: Member, order: int) -> None:
        self.report(self.cast.gesture_layer.order(member.row, order, self.time))

    def report(self, cues: list[Cue]) -> None:
        for cue in cues:
            if cue.action == UNASKED:
                continue
            name = self.cast.by_row[cue.row].name
            self._events.append(
                Event(cue.kind, min(cue.time, self.time), name, cue.verb, cue.action)
            )
