"""Opens the user's own files in the window, and loads a verb file again when it is saved."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from pathlib import Path

from shosa.bml import script_files
from shosa.commands import LoadClip
from shosa.errors import FileError, ShosaError
from shosa.formats.toml_file import top_keys
from shosa.locomotion.rough.rehearsal import compile_kernels
from shosa.locomotion.spec import choose
from shosa.locomotion.steps.walker import compile_for_strides
from shosa.measures import responsiveness_curve
from shosa.paths import stamp
from shosa.scenes.characters import character_named
from shosa.scenes.files import Scene, load_scene
from shosa.scenes.project import CastMark
from shosa.ui import cast_editing, scene_changes
from shosa.ui.notices import Notice
from shosa.ui.session import Session
from shosa.verbs.files import files_of_verb, read_verb
from shosa.verbs.verb import Verb

CHARACTERS = (".glb", ".gltf", ".vrm", ".fbx")
MOTIONS = (".bvh", ".amc", ".vrma", ".glb", ".gltf", ".fbx")
EVERYTHING = (*CHARACTERS, *MOTIONS, ".toml", ".shosa", *script_files.SUFFIXES)
LOOK_EVERY = 0.4  # s between looks at the verb files

Stamps = dict[Path, tuple[int, int] | None]


def prepare_verb(path: Path) -> Verb:
    """Do all that is slow about loading a verb. It does not touch the stage."""
    verb = read_verb(path)
    if verb.strides is not None:
        compile_for_strides()
    return verb


def make_ready(walker: str, motions: Sequence[str], *, rough: bool = False) -> None:
    """Bake and compile a walker, by the shortest of trials, so that a frame need not."""
    responsiveness_curve(walker, motions=motions, taus=[0.1], frames=1)
    if rough:
        compile_kernels(choose(walker, motions))


class Opener:
    def __init__(self, session: Session) -> None:
        self.jobs = session.jobs
        self.takes: dict[Path, list[str]] = {}  # of each opened file that has several
        self._session = session
        self._seen: dict[Path, Stamps] = {}
        self._faulty: dict[Path, Notice] = {}
        self._since_look = LOOK_EVERY

    def open(self, path: Path) -> None:
        """Whatever it is."""
        suffix = _suffix(path)
        if suffix == ".shosa":
            self._session.replay(path)
        elif suffix in script_files.SUFFIXES:
            scene_changes.open_script(self._session, path)
        elif suffix == ".toml" and not top_keys(path) & {"clip", "keys", "pose"}:
            self.open_scene(path)
        elif suffix == ".toml":
            self.open_verb(path)
        elif suffix in CHARACTERS:
            self.jobs.add(f"Reading {path.name}", lambda: _survey(path), self._cast_or_play)
        else:
            self.open_clip(path)

    def open_scene(self, path: Path) -> None:
        """The files that it names are read beside the frame loop."""
        _suffix(path)
        scene, session = load_scene(path), self._session
        if scene.project.verbs or scene.project.clips or any(map(_is_slow, scene.cast)):
            prepare = functools.partial(_prepare_project, scene)
            self.jobs.add(
                f"Opening {path.name}",
                prepare,
                lambda _: scene_changes.open_scene(session, str(path)),
            )
        else:
            scene_changes.open_scene(session, str(path))

    def open_character(self, path: Path, then: Callable[[str], None]) -> None:
        _suffix(path)
        name = str(path)
        self.jobs.add(f"Reading {path.name}", lambda: _load_skin(name), lambda _: then(name))

    def open_verb(self, path: Path) -> None:
        _suffix(path)
        self.jobs.add(
            f"Baking {path.name}", lambda: prepare_verb(path), lambda _: self.load_verb(path)
        )

    def open_clip(self, path: Path, take: str | None = None) -> None:
        """Load it, and have the selected agent play it."""

        def read() -> tuple[list[str], str | None]:
            from shosa.formats.clips import takes_of

            takes = takes_of(path)
            chosen = takes[0] if take is None and len(takes) > 1 else take
            LoadClip(str(path), chosen).read_ahead()
            return takes, chosen

        def play(found: tuple[list[str], str | None]) -> None:
            takes, chosen = found
            if len(takes) > 1:
                self.takes[path] = takes
            self._session.aim.ask_for(self._session.load_clip(path, chosen))
            self._session.notice = None

        _suffix(path)
        self.jobs.add(f"Reading {path.name}", read, play)

    def open_set(self, name: str, folder: Path, kind: str) -> None:
        """Load a fetched set's verbs of one kind."""

        def build() -> list[Path]:
            from shosa.verbs.captured.recipes import build_verbs

            return [path for path in build_verbs(name, folder) if prepare_verb(path).kind == kind]

        self.jobs.add(f"Baking {name}", build, lambda paths: [*map(self.load_verb, paths)])

    def update(self, seconds: float) -> None:
        self.jobs.poll()
        self._since_look += seconds
        if self._since_look < LOOK_EVERY or self.jobs.doing or self._session.player:
            return
        self._since_look = 0.0
        for path in self._session.kit.verb_files:
            seen = self._seen.get(path) or self._note(path)
            if any(stamp(file) != before for file, before in seen.items()):
                self._seen[path] = {file: stamp(file) for file in seen}
                reload = functools.partial(self._reload, path)
                self.jobs.add(f"Baking {path.name}", functools.partial(_fault, path), reload)

    def _note(self, path: Path) -> Stamps:
        files = [path]
        with contextlib.suppress(ShosaError):
            files = files_of_verb(path)
        self._seen[path] = {file: stamp(file) for file in files}
        return self._seen[path]

    def load_verb(self, path: Path) -> None:
        self._note(path)
        self._session.load_verb(path)

    def _reload(self, path: Path, fault: str) -> None:
        session = self._session
        if fault:
            session.notice = self._faulty[path] = Notice(
                "The file has a fault, so its last good version is used", fault
            )
        elif not session.player and path in session.kit.verb_files:
            if session.notice is self._faulty.pop(path, None):
                session.notice = None
            self.load_verb(path)

    def _cast_or_play(self, found: tuple[Path, bool, list[str]]) -> None:
        path, is_character, takes = found
        if takes:
            self.takes[path] = takes
        if is_character:
            cast_editing.recast(self._session, str(path))
        else:
            self.open_clip(path)


def _is_slow(mark: CastMark) -> bool:
    return mark.walker != "steps" or bool(Path(mark.character).suffix)


def _prepare_project(scene: Scene) -> None:
    """A fault is left for the stage to meet, which gives its line."""
    from shosa.formats.clips import load_clip

    def walker(mark: CastMark) -> None:
        make_ready(mark.walker, mark.motions, rough=scene.ground.is_rough)

    tasks: list[Callable[[], object]] = [
        *(functools.partial(prepare_verb, Path(path)) for path in scene.project.verbs),
        *(
            functools.partial(load_clip, Path(path), take=take)
            for path, take in scene.project.clips
        ),
        *(functools.partial(_load_skin, mark.character) for mark in scene.cast),
        *(functools.partial(walker, mark) for mark in scene.cast if mark.walker != "steps"),
    ]
    for task in tasks:
        with contextlib.suppress(ShosaError):
            task()


def _load_skin(character: str) -> None:
    character_named(character).load_skin()


def _suffix(path: Path) -> str:
    """A missing file is refused at once, while its path can still be corrected."""
    if stamp(path) is None or not path.is_file():
        raise FileError(f"{path}: there is no such file")
    return path.suffix.lower()


def _fault(path: Path) -> str:
    try:
        read_verb(path)
    except ShosaError as error:
        return str(error)
    return ""


def _survey(path: Path) -> tuple[Path, bool, list[str]]:
    """Whether a glTF or FBX file holds a character or only motion, and the names of its takes."""
    from shosa.formats.clips import load_clip, takes_of

    takes = []
    with contextlib.suppress(ShosaError):
        takes = takes_of(path)
    try:
        _load_skin(str(path))
    except ShosaError as fault:
        try:
            load_clip(path)
        except ShosaError:
            raise fault from None
        return path, False, takes
    return path, True, takes
