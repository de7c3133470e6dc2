"""What the user has brought, and each new stage of the window is given."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path
from weakref import WeakKeyDictionary

from shosa.commands import AddAgent
from shosa.errors import ShosaError
from shosa.locomotion.spec import WalkerSpec, choose
from shosa.scenes.files import Scene, load_scene
from shosa.speech.worker import SpeechWorker
from shosa.stage.casting import add_cast, is_extra
from shosa.stage.stage import Stage
from shosa.stage.voice_queue import VoiceQueue
from shosa.ui.flow.edits import FlowEdits
from shosa.ui.options import Options

LANE = 1.1  # m between racers


@dataclass
class Origin:
    """How a stage stands to its scene file."""

    scene: Scene  # as it was last opened or saved
    cast: list[str]  # the names of the agents in its places, through renaming and recasting
    saved: object = None  # what the project compares itself with; None differs from all


@dataclass
class Kit:
    options: Options
    reporting: Callable[[], AbstractContextManager[None]]  # of a file that no longer loads
    seed: int
    verb_files: list[Path]
    characters: dict[int, str]  # that replace each scene's own, by place in its cast
    choice: WalkerSpec | None  # how the agents of a new scene walk, whatever the scene says
    flow_edits: FlowEdits
    clips: dict[str, tuple[Path, str | None]] = field(default_factory=dict)  # that have buttons
    names: dict[int, str] = field(default_factory=dict)  # that agents were given, by place
    speech_worker: SpeechWorker | None = None
    voice_folder: Path | None = None  # where its voices are, unless they are the fetched ones
    keeps_journal: bool = True  # which a recording needs
    _origins: WeakKeyDictionary[Stage, Origin] = field(default_factory=WeakKeyDictionary)

    def stage(self, scene: Scene) -> Stage:
        """With what the scene names, and then what was brought. The former is brought from now."""
        stage = self.bare_stage(scene)
        add_cast(stage, self.characters, self.choice)
        own_idle = {mark.name for mark in scene.cast if mark.idle is not None}
        for name in stage.agents.keys() - own_idle if self.options.idle != 1 else ():
            stage.agents[name].set_idle(self.options.idle)
        self.characters = self.brought_characters(scene) | self.characters
        self.origin(stage)
        return stage

    def project_stage(self, scene: Scene) -> Stage:
        """With only what the scene names. If that fails, what was brought is kept."""
        brought = dict(vars(self))
        self.verb_files, self.clips, self.characters, self.names, self.choice = [], {}, {}, {}, None
        self.voice_folder = None if scene.project.voices else self.voice_folder
        try:
            return self.stage(scene)
        except ShosaError:
            vars(self).update(brought, speech_worker=self.speech_worker)
            raise

    def with_own_names(self, scene: Scene) -> Scene:
        """With the names that the user gave, unless two agents would then share one."""
        cast = [m._replace(name=self.names.get(at, m.name)) for at, m in enumerate(scene.cast)]
        is_sound = len({mark.name for mark in cast}) == len(cast)
        return replace(scene, cast=tuple(cast)) if is_sound else scene

    def origin(self, stage: Stage) -> Origin:
        if stage not in self._origins:
            names = [name for name in stage.agents if not is_extra(stage, name)]
            self._origins[stage] = Origin(stage.scene, names)
        return self._origins[stage]

    def cast_names(self, stage: Stage) -> list[str]:
        """The agents that a project file holds: those in the scene's places, and then the added."""
        names = dict.fromkeys([*self.origin(stage).cast, *stage.agents])
        return [name for name in names if name in stage.agents and not is_extra(stage, name)]

    @staticmethod
    def brought_characters(scene: Scene) -> dict[int, str]:
        characters = enumerate(mark.character for mark in scene.cast)
        return {place: character for place, character in characters if Path(character).suffix}

    def note_recast(self, stage: Stage, old: str, new: str, character: str) -> None:
        """Give `character` the place of agent `old` in later scenes, if that is one of the cast."""
        names = self.origin(stage).cast
        if old not in names:
            return
        place = names.index(old)
        names[place], self.names[place], self.characters[place] = new, new, character
        is_own = any(character == mark.character for mark in stage.scene.cast[place : place + 1])
        if is_own and not Path(character).suffix:
            del self.characters[place]

    def race(
        self, walkers: Sequence[str], motions: tuple[str, ...]
    ) -> tuple[Stage, dict[str, float]]:
        """On the open floor, with each racer's lane. They pass through each other."""
        stage = self.bare_stage(load_scene("floor"))
        lanes = {name: LANE * (at - (len(walkers) - 1) / 2) for at, name in enumerate(walkers)}
        for name, x in lanes.items():
            clips, character = choose(name, motions).motions, self.characters.get(0)
            stage.submit(AddAgent(name, character, (x, 0.0), 0.0, name, clips, ghost=True))
        return stage, lanes

    def use_voices(self, folder: Path | None) -> None:
        """With no folder, the fetched ones."""
        worker = SpeechWorker(folder)
        if self.speech_worker:
            self.speech_worker.close()
        self.speech_worker, self.voice_folder = worker, folder

    def use_voice_queue(self, stage: Stage) -> None:
        """Give it voices, or take them away, as the options say."""
        if self.speech_worker or stage.probe.is_voiced:
            stage.use_voice_queue(VoiceQueue(self.speech_worker if self.options.voices else None))

    def bare_stage(self, scene: Scene, *, is_voiced: bool = True) -> Stage:
        """A file that does not load is reported, and stays named, so that saving keeps it."""
        stage, project = Stage.bare(scene, self.seed), scene.project
        if self.keeps_journal:
            stage.keep_journal()
        if project.voices and self.voice_folder is None:
            self.voice_folder = Path(project.voices)
            with self.reporting(), scene.naming("voices"):
                self.use_voices(self.voice_folder)
        if is_voiced:
            self.use_voice_queue(stage)
        named = [*map(Path, project.verbs), *self.verb_files]
        self.verb_files = list({path.absolute(): path for path in named}.values())
        for path in self.verb_files:
            with self.reporting():
                stage.load_verb(path)
        clips = [*((Path(path), take) for path, take in project.clips), *self.clips.values()]
        self.clips = {}
        for path, take in dict.fromkeys(clips):
            name = f"{path} {take}"
            with self.reporting():
                name = stage.load_clip(path, take=take)
            self.clips[name] = path, take
        with self.reporting():
            self.flow_edits.apply(stage)
        return stage
