"""Adds agents to the live stage, and changes their names and characters."""

from shosa.errors import BadValueError
from shosa.figures.characters import CHARACTERS
from shosa.locomotion.spec import WalkerSpec
from shosa.scenes.characters import character_named
from shosa.scenes.project import CastMark
from shosa.stage.casting import add_mark, free_name, free_place, mark_of
from shosa.ui.session import Session


def add_agent(session: Session, character: str) -> None:
    """Beside the selected one, and facing the same way."""
    session.take_over()
    x, z, facing = session.probe.place if session.selected else (0.0, 0.0, 0.0)
    at = free_place(session.live, (x, z)) if session.selected else (x, z)
    name, spec = free_name(character, session.live.agents), session.kit.choice or WalkerSpec()
    add_mark(session.live, CastMark(name, character, at, facing, spec.walker, spec.motions))
    session.selected = name


def recast(session: Session, character: str) -> None:
    """Put another character in the selected agent's place, with the same feeling."""
    session.take_over()
    if not session.selected:
        add_agent(session, character)
        return
    old = mark_of(session.live, session.selected)
    is_named_after_it = old.name.startswith((*CHARACTERS, free_name(old.character, ())))
    name = free_name(character, session.live.agents) if is_named_after_it else old.name
    _replace_agent(session, old._replace(name=name, character=character))


def rename(session: Session, name: str) -> None:
    if name != session.selected:
        session.take_over()
        if name in session.live.agents:
            raise BadValueError(f"there is an agent named {name!r} already")
        _replace_agent(session, mark_of(session.live, session.selected)._replace(name=name))


def _replace_agent(session: Session, mark: CastMark) -> None:
    stage, old = session.live, session.selected
    session.kit.origin(stage)
    if mark.name == old:
        character_named(mark.character)  # a faulty one is refused while the old is still there
        stage.remove_agent(old)
    add_mark(stage, mark)
    if mark.name != old:
        stage.remove_agent(old)
    session.selected = mark.name
    session.kit.note_recast(stage, old, mark.name, mark.character)
