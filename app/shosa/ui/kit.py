"""What the user has brought, and each new stage of the window is given."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from shosa.scripts.studio import Studio
from shosa.stage.casting import add_cast
from shosa.stage.commands import AddAgent
from shosa.stage.dubbing import Dubbing
from shosa.stage.stage import Stage
from shosa.ui.options import Options
from shosa.walkers.choice import Choice, choose

LANE = 1.1  # m between racers


@dataclass
class Kit:
    options: Options
    reporting: Callable[[], AbstractContextManager[None]]  # of a file that no longer loads
    seed: int
    verb_files: list[Path]
    character: str | None  # that takes the first place in each scene
    choice: Choice  # how the agents of a new scene walk
    clips: dict[str, tuple[Path, str | None]] = field(default_factory=dict)  # that have buttons
    studio: Studio | None = None

    def stage(self, scene: str, *, named: bool = False) -> Stage:
        stage = self._bare_stage(scene)
        add_cast(stage, self.character, self.choice, keep_names=named)
        for agent in stage.agents.values() if self.options.idle != 1 else ():
            agent.set_idle(self.options.idle)
        return stage

    def race(
        self, walkers: Sequence[str], motions: tuple[str, ...]
    ) -> tuple[Stage, dict[str, float]]:
        """On the open floor, with each racer's lane. They pass through each other."""
        stage = self._bare_stage("floor")
        lanes = {name: LANE * (at - (len(walkers) - 1) / 2) for at, name in enumerate(walkers)}
        for name, x in lanes.items():
            clips = choose(name, motions).motions
            stage.submit(AddAgent(name, self.character, (x, 0.0), 0.0, name, clips, ghost=True))
        return stage, lanes

    def dub(self, stage: Stage) -> None:
        """Give it voices, or take them away, as the options say."""
        if self.studio or stage.director.talk.voiced:
            stage.dub(Dubbing(self.studio if self.options.voices else None))

    def _bare_stage(self, scene: str) -> Stage:
        stage = Stage(scene, self.seed)
        stage.keep_journal()
        self.dub(stage)
        for path in self.verb_files:
            with self.reporting():  # one that is being edited must not keep the scene shut
                stage.load_verb(path)
        for path, take in self.clips.values():
            with self.reporting():
                stage.load_clip(path, take=take)
        return stage
