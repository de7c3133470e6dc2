"""Puts another stage in the live one's place: a scene, a script, a race or an earlier stage."""

from collections.abc import Sequence
from pathlib import Path

from shosa.bml import script_files
from shosa.scenes.files import Scene, load_scene
from shosa.stage.casting import put_on
from shosa.stage.stage import Stage
from shosa.ui.session import LeftStage, Session


def open_scene(session: Session, source: str) -> None:
    """Begin again in another scene. If it is faulty, the present one stays.

    A built-in scene is given what the user has brought. A file has only what it names.
    """
    scene = load_scene(source)
    if scene.file:
        session.drafts.set_aside(session.project)
        session.begin_project(scene)
        session.project.note_recent()
    else:
        _begin_again(session, scene)


def _begin_again(session: Session, scene: Scene) -> None:
    """What was brought comes along, and is still unsaved. A cast of the user's own does not."""
    kit, was_changed = session.kit, session.project.is_changed
    if session.project.path or kit.cast_names(session.live) != kit.origin(session.live).cast:
        session.drafts.set_aside(session.project)
        was_changed = False
    named = kit.with_own_names(scene)
    session.go_live(session.jobs.wait_for("Setting the stage", lambda: kit.stage(named)), {})
    if not was_changed:
        session.project.mark_saved()


def open_script(session: Session, source: Path | str, scene: str | None = None) -> None:
    """Perform it from the beginning of its scene, or of the present one."""
    file = script_files.load_script(Path(source))
    stage = session.kit.stage(load_scene(scene or file.scene or session.project.scene))
    put_on(stage, file)
    session.notice = None
    _visit(session, stage, {})
    session.options.follow, session.quiet_about = False, 0


def race(session: Session, walkers: Sequence[str], motions: tuple[str, ...]) -> None:
    _visit(session, *session.kit.race(walkers, motions))


def go_back(session: Session, left: LeftStage) -> None:
    session.left_stages.remove(left)
    session.drafts.set_aside(session.project)
    session.go_live(left.stage, left.lanes)
    session.kit.use_voice_queue(session.live)


def _visit(session: Session, stage: Stage, lanes: dict[str, float]) -> None:
    """Go to a stage that the user did not set up, and keep theirs as a draft."""
    session.drafts.set_aside(session.project)
    session.go_live(stage, lanes)
    session.project.mark_saved()
