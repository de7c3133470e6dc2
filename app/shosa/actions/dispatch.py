"""Hands each command to whoever on a stage carries it out."""

import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from shosa import commands, values, vocabulary
from shosa.actions.attention import Look
from shosa.actions.events import WALK
from shosa.anim.splice import TRANSITIONS
from shosa.cast.cast import Member
from shosa.cast.characters import DEFAULT_CHARACTER, character_named
from shosa.errors import BadValueError
from shosa.figures.characters import CHARACTERS
from shosa.locomotion.spec import choose
from shosa.verbs import state
from shosa.verbs.adverbs import IDLE_PARAMETER
from shosa.verbs.files import read_verb

if TYPE_CHECKING:
    from shosa.simulation import Simulation

MOST_AGENTS = 10_000


def carry_out(simulation: "Simulation", command: commands.Command) -> int | str | None:
    """Returns the id of the action that it starts, or the name of the verb that it loads."""
    if isinstance(command, commands.AddAgent):
        _add(simulation, command)
    elif isinstance(command, commands.LoadVerb):
        return _load_verb(simulation, Path(command.path))
    elif isinstance(command, commands.LoadClip):
        return _load_clip(simulation, Path(command.path), command.take)
    elif isinstance(command, commands.MoveViewer):
        simulation.cast.gazes.move_viewer(command.place, simulation.time)
    elif isinstance(command, commands.SetFlow):
        simulation.demonstrations.shape(command)
    elif isinstance(command, commands.ScriptCommand):
        return _script(simulation, command)
    else:
        members = simulation.cast.members
        result = _direct(simulation, members[values.agent(command.agent, members)], command)
        if simulation.roaming.by_name:
            simulation.roaming.notice(command)
        return result
    return None


def _script(simulation: "Simulation", command: commands.ScriptCommand) -> int | None:
    match command:
        case commands.Perform():
            takes_turns = not isinstance(command, commands.PerformOverlapping)
            return simulation.realizer.perform(command.bml, command.agent, takes_turns=takes_turns)
        case commands.Withhold():
            simulation.talk.withheld[command.text] = command.timing
            return None
        case commands.Ask():
            return simulation.realizer.ask(command.topic)
        case commands.UseVoices():
            simulation.talk.voiced, simulation.talk.spoken = command.on, {}
            simulation.talk.go_on()
        case commands.Deliver():
            if command.problem:
                simulation.warn("voice", command.problem)
            simulation.talk.deliver(command.agent, command.text, command.timing)
    simulation.realizer.go_on()
    return None


def _direct(simulation: "Simulation", member: Member, command: commands.AgentCommand) -> int | None:
    performers = simulation.cast.gesture_layer.performers
    if isinstance(command, commands.GoTo | commands.Follow) and (
        leaver := simulation.directing.ease_off(member)
    ):
        leaver.errand = command
        return leaver.begin(WALK)
    if isinstance(command, commands.Stop | commands.Halt | commands.RemoveAgent):
        leaves = isinstance(command, commands.RemoveAgent)
        if leaves or not (leaver := simulation.directing.ease_off(member)):
            simulation.cut_solo(member)
        elif isinstance(command, commands.Halt):
            leaver.end("interrupted")
        simulation.handling.break_off(member)
    if isinstance(command, commands.Stop | commands.RemoveAgent):
        simulation.reaching.stop(member)
    if isinstance(command, commands.WalkCommand):
        return simulation.walks.carry_out(member, command)
    if isinstance(command, commands.HandCommand):
        return simulation.handling.carry_out(member, command)
    if isinstance(command, commands.DirectingCommand):
        return simulation.directing.carry_out(member, command)
    match command:
        case commands.Play():
            return _play(simulation, member, command)
        case commands.Roam():
            simulation.roaming.begin(member, command)
        case commands.Assume():
            simulation.postures.assume(member, command.posture, simulation.next_action)
            return simulation.act()
        case commands.Demonstrate():
            return simulation.demonstrations.begin(member, command.routine)
        case commands.LookAt():
            simulation.attention.choose(member, Look(command.target, command.influence))
        case commands.Say():
            return simulation.talk.say(member, command.text, command.beats, simulation.act()).action
        case commands.SetListening():
            simulation.attention.set_listening(member, command.listening)
        case commands.SetAdverbs():
            simulation.set_adverbs(member, command.adverbs)
        case commands.SetIdle():
            performers["goals"][member.row, IDLE_PARAMETER] = command.amount
            simulation.order(member, state.SET_GOALS)
        case commands.SetTransition():
            performers["style"][member.row] = TRANSITIONS.index(command.transition)
        case commands.Stop():
            simulation.realizer.stop(member)
        case commands.RemoveAgent():
            simulation.realizer.stop(member)
            simulation.talk.forget(member)
            simulation.attention.forget(member)
            simulation.walks.end(member, "interrupted", simulation.time)
            simulation.report(simulation.cast.gesture_layer.dismiss(member.row, simulation.time))
            simulation.postures.forget(member)
            simulation.cast.remove(member, simulation.time)
    return None


def _add(simulation: "Simulation", command: commands.AddAgent) -> None:
    name, character = command.name, command.character
    if name in simulation.cast.members:
        raise BadValueError(f"there is an agent named {name!r} already; choose another name")
    if len(simulation.cast.members) >= MOST_AGENTS:
        raise BadValueError(f"a stage holds at most {MOST_AGENTS:,} agents")
    if character is None:
        character = name.lower() if name.lower() in CHARACTERS else DEFAULT_CHARACTER
    simulation.cast.add(
        name,
        character_named(character),
        choose(command.walker, command.motions),
        (command.at[0], command.at[1], command.facing),
        zlib.crc32(f"{simulation.seed} {name}".encode()) >> 1,
        simulation.time,
    )
    simulation.cast.members[name].ghost = command.ghost
    simulation.walks.note_walker(simulation.cast.members[name])


def _load_verb(simulation: "Simulation", path: Path) -> str:
    verb, gesture_layer = read_verb(path), simulation.cast.gesture_layer
    gesture_layer.learn(verb)
    if verb.kind == "walk":
        for member in simulation.cast.members.values():
            simulation.cast.restyle(member)
    return verb.name


def _load_clip(simulation: "Simulation", path: Path, take: str | None) -> str:
    from shosa.formats.clips import load_clip  # the readers are slow to import

    name = path.name if take is None else f"{path.name}: {take}"
    simulation.cast.clips[name] = clip = load_clip(path, take=take)
    if clip.warnings:
        simulation.warn("clip", "\n".join(f"{name}: {warning}" for warning in clip.warnings))
    return name


def _play(simulation: "Simulation", member: Member, command: commands.Play) -> int:
    gesture_layer, library = simulation.cast.gesture_layer, simulation.cast.gesture_layer.library
    name = vocabulary.choice("verb", command.verb, [*library.gestures, *simulation.cast.clips])
    command = replace(command, verb=name)
    is_clip = name in simulation.cast.clips
    if command.queue and gesture_layer.performers["queued"][member.row] >= state.MOST_QUEUED:
        raise BadValueError(f"{member.name} has {state.MOST_QUEUED} gestures queued already")
    if command.target is not None and (is_clip or not library.gesture(name).aims):
        aiming = ", ".join(each for each in library.gestures if library.gesture(each).aims)
        raise BadValueError(f"{name!r} takes no target; these verbs do: {aiming}")
    action = simulation.next_action
    if command.queue and (is_clip or member.name in simulation.previews.by_name):
        simulation.directing.cut(member)
        simulation.previews.queue(member, command, action)
    else:
        if is_clip or not simulation.directing.ease_off(member):
            simulation.cut_solo(member)
        if is_clip:
            simulation.reaching.stop(member, cut=True)
            simulation.handling.break_off(member)
        (simulation.previews.start if is_clip else simulation.gesture)(member, command, action)
    simulation.act()
    return action
