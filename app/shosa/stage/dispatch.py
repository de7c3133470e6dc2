"""Hands each command to whoever on a stage carries it out."""

import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from shosa import vocabulary
from shosa.errors import BadValueError
from shosa.figures.characters import CHARACTERS
from shosa.stage import commands, values
from shosa.stage.attention import Look
from shosa.stage.cast import Member
from shosa.stage.characters import DEFAULT_CHARACTER, character_named
from shosa.stage.events import WALK
from shosa.verbs import state
from shosa.verbs.adverbs import IDLE_DIAL
from shosa.verbs.files import read_verb
from shosa.verbs.splice import TRANSITIONS
from shosa.walkers.choice import choose

if TYPE_CHECKING:
    from shosa.stage.director import Director

MOST_AGENTS = 10_000


def carry_out(director: "Director", command: commands.Command) -> int | str | None:
    """Returns the id of the action that it starts, or the name of the verb that it loads."""
    if isinstance(command, commands.AddAgent):
        _add(director, command)
    elif isinstance(command, commands.LoadVerb):
        return _load_verb(director, Path(command.path))
    elif isinstance(command, commands.LoadClip):
        return _load_clip(director, Path(command.path), command.take)
    elif isinstance(command, commands.MoveViewer):
        director.cast.gazes.move_viewer(command.place, director.time)
    elif isinstance(command, commands.SetFlow):
        director.demonstrations.shape(command)
    elif isinstance(command, commands.ScriptCommand):
        return _script(director, command)
    else:
        members = director.cast.members
        result = _direct(director, members[values.agent(command.agent, members)], command)
        if director.roaming.by_name:
            director.roaming.notice(command)
        return result
    return None


def _script(director: "Director", command: commands.ScriptCommand) -> int | None:
    match command:
        case commands.Perform():
            takes_turns = not isinstance(command, commands.PerformOverlapping)
            return director.realizer.perform(command.bml, command.agent, takes_turns=takes_turns)
        case commands.Withhold():
            director.talk.withheld[command.text] = command.timing
            return None
        case commands.Ask():
            return director.realizer.ask(command.topic)
        case commands.UseVoices():
            director.talk.voiced, director.talk.spoken = command.on, {}
            director.talk.go_on()
        case commands.Deliver():
            if command.problem:
                director.warn("voice", command.problem)
            director.talk.deliver(command.agent, command.text, command.timing)
    director.realizer.go_on()
    return None


def _direct(director: "Director", member: Member, command: commands.AgentCommand) -> int | None:
    performers = director.cast.troupe.performers
    if isinstance(command, commands.GoTo | commands.Follow) and (
        leaver := director.directing.ease_off(member)
    ):
        leaver.errand = command
        return leaver.begin(WALK)
    if isinstance(command, commands.Stop | commands.Halt | commands.RemoveAgent):
        leaves = isinstance(command, commands.RemoveAgent)
        if leaves or not (leaver := director.directing.ease_off(member)):
            director.cut_solo(member)
        elif isinstance(command, commands.Halt):
            leaver.end("interrupted")
        director.handling.break_off(member)
    if isinstance(command, commands.Stop | commands.RemoveAgent):
        director.reaching.stop(member)
    if isinstance(command, commands.WalkCommand):
        return director.walks.carry_out(member, command)
    if isinstance(command, commands.HandCommand):
        return director.handling.carry_out(member, command)
    if isinstance(command, commands.DirectingCommand):
        return director.directing.carry_out(member, command)
    match command:
        case commands.Play():
            return _play(director, member, command)
        case commands.Roam():
            director.roaming.begin(member, command)
        case commands.Assume():
            director.postures.assume(member, command.posture, director.next_action)
            return director.act()
        case commands.Demonstrate():
            return director.demonstrations.begin(member, command.routine)
        case commands.LookAt():
            director.attention.choose(member, Look(command.target, command.influence))
        case commands.Say():
            return director.talk.say(member, command.text, command.beats, director.act()).action
        case commands.SetListening():
            director.attention.set_listening(member, command.listening)
        case commands.SetAdverbs():
            director.set_adverbs(member, command.adverbs)
        case commands.SetIdle():
            performers["goals"][member.row, IDLE_DIAL] = command.amount
            director.order(member, state.TURN_DIALS)
        case commands.SetTransition():
            performers["style"][member.row] = TRANSITIONS.index(command.transition)
        case commands.Stop():
            director.realizer.stop(member)
        case commands.RemoveAgent():
            director.realizer.stop(member)
            director.talk.forget(member)
            director.attention.forget(member)
            director.walks.end(member, "interrupted", director.time)
            director.report(director.cast.troupe.dismiss(member.row, director.time))
            director.postures.forget(member)
            director.cast.remove(member, director.time)
    return None


def _add(director: "Director", command: commands.AddAgent) -> None:
    name, character = command.name, command.character
    if name in director.cast.members:
        raise BadValueError(f"there is an agent named {name!r} already; choose another name")
    if len(director.cast.members) >= MOST_AGENTS:
        raise BadValueError(f"a stage holds at most {MOST_AGENTS:,} agents")
    if character is None:
        character = name.lower() if name.lower() in CHARACTERS else DEFAULT_CHARACTER
    director.cast.add(
        name,
        character_named(character),
        choose(command.walker, command.motions),
        (command.at[0], command.at[1], command.facing),
        zlib.crc32(f"{director.seed} {name}".encode()) >> 1,
        director.time,
    )
    director.cast.members[name].ghost = command.ghost
    director.walks.note_walker(director.cast.members[name])


def _load_verb(director: "Director", path: Path) -> str:
    verb, troupe = read_verb(path), director.cast.troupe
    troupe.learn(verb)
    if verb.kind == "walk":
        for member in director.cast.members.values():
            director.cast.restyle(member)
    return verb.name


def _load_clip(director: "Director", path: Path, take: str | None) -> str:
    from shosa.formats.clips import load_clip  # the readers are slow to import

    name = path.name if take is None else f"{path.name}: {take}"
    director.cast.clips[name] = clip = load_clip(path, take=take)
    if clip.warnings:
        director.warn("clip", "\n".join(f"{name}: {warning}" for warning in clip.warnings))
    return name


def _play(director: "Director", member: Member, command: commands.Play) -> int:
    troupe, library = director.cast.troupe, director.cast.troupe.library
    name = vocabulary.choice("verb", command.verb, [*library.gestures, *director.cast.clips])
    command = replace(command, verb=name)
    is_clip = name in director.cast.clips
    if command.queue and troupe.performers["queued"][member.row] >= state.MOST_QUEUED:
        raise BadValueError(f"{member.name} has {state.MOST_QUEUED} gestures queued already")
    if command.target is not None and (is_clip or not library.gesture(name).aims):
        aiming = ", ".join(each for each in library.gestures if library.gesture(each).aims)
        raise BadValueError(f"{name!r} takes no target; these verbs do: {aiming}")
    action = director.next_action
    if command.queue and (is_clip or member.name in director.previews.by_name):
        director.directing.cut(member)
        director.previews.queue(member, command, action)
    else:
        if is_clip or not director.directing.ease_off(member):
            director.cut_solo(member)
        if is_clip:
            director.reaching.stop(member, cut=True)
            director.handling.break_off(member)
        (director.previews.start if is_clip else director.gesture)(member, command, action)
    director.act()
    return action
