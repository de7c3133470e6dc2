"""The Walker menu: how the selected agent walks, on which clips, and the way into the Lab."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from imgui_bundle import imgui

from shosa.formats.sets import fetched_sets
from shosa.locomotion.kinds import WALKERS
from shosa.locomotion.spec import clip_files, motion_paths
from shosa.measures import LiveMeter
from shosa.ui import opening, scene_changes, widgets
from shosa.ui.background_jobs import BackgroundJobs
from shosa.ui.opening import make_ready
from shosa.ui.prompt import Prompt
from shosa.ui.session import Session
from shosa.ui.set_downloads import draw_download_menu
from shosa.ui.widgets import menu_item

if TYPE_CHECKING:
    from shosa.ui.lab.panel import Lab

SYNTHETIC = "Synthetic takes"


class WalkerMenu:
    def __init__(
        self,
        session: Session,
        jobs: BackgroundJobs,
        prompt: Prompt,
        meters: Callable[[str], LiveMeter],
    ) -> None:
        self.lab: Lab | None = None
        self.jobs, self.prompt, self.meters = jobs, prompt, meters
        self.motions = session.motions  # for the next walker that plays clips
        self._session = session
        self._sets: dict[str, Path] = {}

    @property
    def clips_name(self) -> str:
        more = f" and {len(self.motions) - 1} more" * (len(self.motions) > 1)
        return Path(self.motions[0]).name + more if self.motions else SYNTHETIC

    def draw(self) -> None:
        session = self._session
        present = session.probe.walker_spec.walker if session.selected else ""
        for name, kind in WALKERS.items():
            if menu_item(name, ticked=name == present, enabled=bool(present)):
                self.change(name)
            widgets.hint(kind.about)
        imgui.separator_text("Clips to walk on")
        self.clips()
        imgui.separator()
        for label, experiment in (("The Lab...", "compare"), ("A race of walkers...", "race")):
            if menu_item(label):
                self.open_lab(experiment)

    def clips(self) -> None:
        if imgui.is_window_appearing():
            self._sets = fetched_sets()
        if menu_item(SYNTHETIC, ticked=not self.motions):
            self._use(())
        for name, folder in self._sets.items():
            if menu_item(name, ticked=self.motions == (str(folder),)):
                self._use([folder])
        if self.motions and self.motions not in [(str(each),) for each in self._sets.values()]:
            menu_item(self.clips_name, ticked=True)
        if menu_item("A folder or a file..."):
            title = "A folder of clips, or one long clip"
            self.prompt.ask(title, lambda path: self._use([path]), suffixes=opening.MOTIONS)
        draw_download_menu(self._session)

    def race(self, walkers: Sequence[str]) -> None:
        motions = self.motions

        def build() -> None:
            for walker in walkers:
                make_ready(walker, motions)

        self.jobs.add(
            "Building the walkers",
            build,
            lambda _: scene_changes.race(self._session, walkers, motions),
        )

    def _use(self, paths: Sequence[Path]) -> None:
        motions, session = motion_paths(paths), self._session
        clip_files(motions)
        self.motions = motions
        session.say(f"Walkers that play clips will use: {self.clips_name}")
        walker = session.probe.walker_spec.walker if session.selected else "steps"
        if WALKERS[walker].plays_clips and not (self.lab and self.lab.is_open):
            self.change(walker)

    def change(self, walker: str) -> None:
        session, motions = self._session, self.motions
        is_rough = session.stage.scene.ground.is_rough
        self.jobs.add(
            f"Building the {walker} walker",
            lambda: make_ready(walker, motions, rough=is_rough),
            lambda _: session.direct().set_walker(walker, motions=motions),
        )

    def open_lab(self, experiment: str) -> None:
        from shosa.ui.lab.panel import Lab  # its imports are slow

        self.lab = self.lab or Lab(self._session, self)
        self.lab.is_open, self.lab.experiment = True, experiment
