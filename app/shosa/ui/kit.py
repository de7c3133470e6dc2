"""What the user has brought, and each new stage of the window is given."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakKeyDictionary

from shosa.commands import AddAgent
from shosa.locomotion.spec import WalkerSpec, choose
from shosa.speech.worker import SpeechWorker
from shosa.stage.casting import add_cast
from shosa.stage.stage import Stage
from shosa.stage.voice_queue import VoiceQueue
from shosa.ui.flow.edits import FlowEdits
from shosa.ui.options import Options

LANE = 1.1  # m between racers


@dataclass
class Kit:
    options: Options
    reporting: Callable[[], AbstractContextManager[None]]  # of a file that no longer loads
    seed: int
    verb_files: list[Path]
    characters: dict[int, str]  # that replace each scene's own, by place in its cast
    choice: WalkerSpec  # how the agents of a new scene walk
    flow_edits: FlowEdits
    clips: dict[str, tuple[Path, str | None]] = field(default_factory=dict)  # that have buttons
    speech_worker: SpeechWorker | None = None
    keeps_journal: bool = True  # which a recording needs
    _casts: WeakKeyDictionary[Stage, list[str]] = field(default_factory=WeakKeyDictionary)

    def stage(self, scene: str) -> Stage:
        stage = self._bare_stage(scene)
        self._casts[stage] = add_cast(stage, self.characters, self.choice)
        for agent in stage.agents.values() if self.options.idle != 1 else ():
            agent.set_idle(self.options.idle)
        return stage

    def note_recast(self, stage: Stage, old: str, new: str, character: str) -> None:
        """Give `character` the place of agent `old` in later scenes, if that is one of the cast."""
        names = self._casts.setdefault(stage, [mark.name for mark in stage.scene.cast])
        if old not in names:
            return
        place = names.index(old)
        names[place], self.characters[place] = new, character
        if any(character == mark.character for mark in stage.scene.cast[place : place + 1]):
            del self.characters[place]  # the scene's own is back

    def race(
        self, walkers: Sequence[str], motions: tuple[str, ...]
    ) -> tuple[Stage, dict[str, float]]:
        """On the open floor, with each racer's lane. They pass through each other."""
        stage = self._bare_stage("floor")
        lanes = {name: LANE * (at - (len(walkers) - 1) / 2) for at, name in enumerate(walkers)}
        for name, x in lanes.items():
            clips, character = choose(name, motions).motions, self.characters.get(0)
            stage.submit(AddAgent(name, character, (x, 0.0), 0.0, name, clips, ghost=True))
        return stage, lanes

    def use_voice_queue(self, stage: Stage) -> None:
        """Give it voices, or take them away, as the options say."""
        if self.speech_worker or stage.probe.is_voiced:
            stage.use_voice_queue(VoiceQueue(self.speech_worker if self.options.voices else None))

    def _bare_stage(self, scene: str) -> Stage:
        stage = Stage(scene, self.seed)
        if self.keeps_journal:
            stage.keep_journal()
        self.use_voice_queue(stage)
        for path in self.verb_files:
            with self.reporting():  # one that is being edited must not keep the scene shut
                stage.load_verb(path)
        for path, take in self.clips.values():
            with self.reporting():
                stage.load_clip(path, take=take)
        with self.reporting():
            self.flow_edits.apply(stage)
        return stage
