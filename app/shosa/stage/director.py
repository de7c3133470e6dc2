"""Carries out commands on a cast, moves time on, and turns what happens into events."""

import math
import zlib
from pathlib import Path
from typing import Protocol

from shosa.errors import BadValueError
from shosa.figures.characters import CHARACTERS
from shosa.stage import commands, values
from shosa.stage.aiming import WIDEST_AIM, WIDEST_SCRIPTED_AIM, take_aim
from shosa.stage.attention import Attention, Look
from shosa.stage.cast import Cast, Member
from shosa.stage.characters import DEFAULT_CHARACTER, character_named
from shosa.stage.directed.department import Directing
from shosa.stage.events import UNASKED, WALK, Event
from shosa.stage.hands.handling import Handling
from shosa.stage.hands.reaching import Reaching
from shosa.stage.postures import Postures
from shosa.stage.previews import Previews
from shosa.stage.realizer import Realizer
from shosa.stage.roaming import Roaming
from shosa.stage.routines.demonstrations import Demonstrations
from shosa.stage.scenes import Scene
from shosa.stage.talk import Talk
from shosa.stage.walks import Walks
from shosa.verbs import state
from shosa.verbs.adverbs import FLOW, IDLE_DIAL
from shosa.verbs.files import read_verb
from shosa.verbs.library import built_in
from shosa.verbs.pacing import Manner
from shosa.verbs.splice import TRANSITIONS
from shosa.verbs.troupe import NO_TARGET, Cue
from shosa.walkers.choice import choose

MOST_AGENTS = 10_000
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


class Director:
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

    def act(self) -> int:
        """A new action's id."""
        self._actions += 1
        return self._actions

    def frame(self, time: float) -> None:
        self.time = time
        cues, arrivals = self.cast.frame(time)
        self._report(cues)
        for row, when in arrivals:
            self.walks.end(self.cast.by_row[row], "arrived", min(when, time))

    def warn(self, name: str, message: str, member: Member | None = None, action: int = 0) -> None:
        agent = member.name if member else ""
        self._events.append(Event("warning", self.time, agent, name, action, message))

    def take_events(self) -> list[Event]:
        events, self._events = self._events, []
        return sorted(events, key=lambda event: event.time)

    def posed_cast(self) -> Cast:
        if not self.cast.posed:
            self.frame(self.time)
        return self.cast

    def carry_out(self, command: commands.Command) -> int | str | None:
        """Returns the id of the action that it starts, or the name of the verb that it loads."""
        if isinstance(command, commands.AddAgent):
            self._add(command)
        elif isinstance(command, commands.LoadVerb):
            return self._load_verb(Path(command.path))
        elif isinstance(command, commands.LoadClip):
            return self._load_clip(Path(command.path), command.take)
        elif isinstance(command, commands.MoveViewer):
            self.cast.gazes.move_viewer(command.place, self.time)
        elif isinstance(command, commands.SetFlow):
            self.demonstrations.shape(command)
        elif isinstance(command, commands.ScriptCommand):
            return self._script(command)
        else:
            members = self.cast.members
            result = self._direct(members[values.choice("agent", command.agent, members)], command)
            if self.roaming.by_name:
                self.roaming.notice(command)
            return result
        return None

    def _script(self, command: commands.ScriptCommand) -> int | None:
        match command:
            case commands.Perform():
                return self.realizer.perform(command.bml, command.agent)
            case commands.Ask():
                return self.realizer.ask(command.topic)
            case commands.UseVoices():
                self.talk.voiced, self.talk.spoken = command.on, {}
                self.talk.go_on()
            case commands.Deliver():
                if command.problem:
                    self.warn("voice", command.problem)
                self.talk.deliver(command.agent, command.text, command.timing)
        self.realizer.go_on()
        return None

    def _direct(self, member: Member, command: commands.AgentCommand) -> int | None:
        performers = self.cast.troupe.performers
        if isinstance(command, commands.GoTo | commands.Follow) and (
            leaver := self.directing.ease_off(member)
        ):
            leaver.errand = command
            return leaver.begin(WALK)
        if isinstance(command, commands.Stop | commands.Halt | commands.RemoveAgent):
            leaves = isinstance(command, commands.RemoveAgent)
            if leaves or not (leaver := self.directing.ease_off(member)):
                self.cut_solo(member)
            elif isinstance(command, commands.Halt):
                leaver.end("interrupted")
            self.handling.break_off(member)
        if isinstance(command, commands.Stop | commands.RemoveAgent):
            self.reaching.stop(member)
        if isinstance(command, commands.WalkCommand):
            return self.walks.carry_out(member, command)
        if isinstance(command, commands.HandCommand):
            return self.handling.carry_out(member, command)
        if isinstance(command, commands.DirectingCommand):
            return self.directing.carry_out(member, command)
        match command:
            case commands.Play():
                return self._play(member, command)
            case commands.Roam():
                self.roaming.begin(member, command)
            case commands.Assume():
                self.postures.assume(member, command.posture, self._actions + 1)
                return self.act()
            case commands.Demonstrate():
                return self.demonstrations.begin(member, command.routine)
            case commands.LookAt():
                self.attention.choose(member, Look(command.target, command.influence))
            case commands.Say():
                return self.talk.say(member, command.text, command.beats, self.act()).action
            case commands.SetListening():
                self.attention.set_listening(member, command.listening)
            case commands.SetAdverbs():
                self.set_adverbs(member, command.adverbs)
            case commands.SetIdle():
                performers["goals"][member.row, IDLE_DIAL] = command.amount
                self.order(member, state.TURN_DIALS)
            case commands.SetTransition():
                performers["style"][member.row] = TRANSITIONS.index(command.transition)
            case commands.Stop():
                self.realizer.stop(member)
            case commands.RemoveAgent():
                self.realizer.stop(member)
                self.talk.forget(member)
                self.attention.forget(member)
                self.walks.end(member, "interrupted", self.time)
                self._report(self.cast.troupe.dismiss(member.row, self.time))
                self.postures.forget(member)
                self.cast.remove(member, self.time)
        return None

    def _add(self, command: commands.AddAgent) -> None:
        name, character = command.name, command.character
        if name in self.cast.members:
            raise BadValueError(f"there is an agent named {name!r} already; choose another name")
        if len(self.cast.members) >= MOST_AGENTS:
            raise BadValueError(f"a stage holds at most {MOST_AGENTS:,} agents")
        if character is None:
            character = name.lower() if name.lower() in CHARACTERS else DEFAULT_CHARACTER
        self.cast.add(
            name,
            character_named(character),
            choose(command.walker, command.motions),
            (command.at[0], command.at[1], command.facing),
            zlib.crc32(f"{self.seed} {name}".encode()) >> 1,
            self.time,
        )
        self.cast.members[name].ghost = command.ghost
        self.walks.note_walker(self.cast.members[name])

    def _load_verb(self, path: Path) -> str:
        verb, troupe = read_verb(path), self.cast.troupe
        troupe.learn(verb)
        if verb.kind == "walk":
            for member in self.cast.members.values():
                self.cast.restyle(member)
        return verb.name

    def _load_clip(self, path: Path, take: str | None) -> str:
        from shosa.formats.clips import load_clip  # the readers are slow to import

        name = path.name if take is None else f"{path.name}: {take}"
        self.cast.clips[name] = load_clip(path, take=take)
        return name

    def set_adverbs(self, member: Member, adverbs: dict[str, float]) -> None:
        troupe = self.cast.troupe
        axes = troupe.library.axes
        dials = [axes.index(values.choice("adverb", axis, axes)) for axis in adverbs]
        troupe.set_dials(member.row, dials, list(adverbs.values()), self.time)
        member.flows |= FLOW in adverbs
        self.order(member, state.TURN_DIALS)
        self.cast.restyle(member)

    def _play(self, member: Member, command: commands.Play) -> int:
        troupe, library = self.cast.troupe, self.cast.troupe.library
        name = values.choice("verb", command.verb, [*library.gestures, *self.cast.clips])
        is_clip = name in self.cast.clips
        if command.queue and troupe.performers["queued"][member.row] >= state.MOST_QUEUED:
            raise BadValueError(f"{member.name} has {state.MOST_QUEUED} gestures queued already")
        if command.target is not None and (is_clip or not library.gesture(name).aims):
            aiming = ", ".join(each for each in library.gestures if library.gesture(each).aims)
            raise BadValueError(f"{name!r} takes no target; these verbs do: {aiming}")
        action = self._actions + 1
        if command.queue and (is_clip or member.name in self.previews.by_name):
            self.directing.cut(member)
            self.previews.queue(member, command, action)
        else:
            if is_clip or not self.directing.ease_off(member):
                self.cut_solo(member)
            if is_clip:
                self.reaching.stop(member, cut=True)
                self.handling.break_off(member)
            (self.previews.start if is_clip else self.gesture)(member, command, action)
        self._actions = action
        return action

    def gesture(
        self, member: Member, command: commands.Play, action: int, manner: Manner = USUAL
    ) -> None:
        troupe, library = self.cast.troupe, self.cast.troupe.library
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
        troupe.request(member.row, index, action, command.hold, target, manner)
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
        self._report(self.cast.troupe.order(member.row, order, self.time))

    def _report(self, cues: list[Cue]) -> None:
        for cue in cues:
            if cue.action == UNASKED:
                continue
            name = self.cast.by_row[cue.row].name
            self._events.append(
                Event(cue.kind, min(cue.time, self.time), name, cue.verb, cue.action)
            )
