"""What the window is showing: a live stage or a replay, and the selected agent."""

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from shosa.bml.model import Answer
from shosa.errors import ShosaError
from shosa.hands.preparing import prepare_solver
from shosa.locomotion.spec import WalkerSpec
from shosa.measures.joint_curves import RIGHT_ELBOW
from shosa.measures.scores import Curve
from shosa.preview import Preview
from shosa.recording import Recording
from shosa.scenes.files import Scene, load_scene
from shosa.speech import voices
from shosa.stage.agent import Agent
from shosa.stage.agent_probe import AgentProbe
from shosa.stage.stage import Stage
from shosa.ui.aim import Aim
from shosa.ui.background_jobs import BackgroundJobs
from shosa.ui.clock import Clock
from shosa.ui.drafts import WHERE, Drafts
from shosa.ui.flow.edits import FlowEdits
from shosa.ui.kit import Kit
from shosa.ui.notices import PROBLEM, Notice, saved
from shosa.ui.options import Options
from shosa.ui.player import Player
from shosa.ui.project import ProjectDocument
from shosa.ui.shortcuts import assign_shortcuts
from shosa.verbs.verb import Verb

if TYPE_CHECKING:
    from shosa.remote.link import Link

LONGEST_REMARK = 70  # characters
FLASH = 3.0  # s that a remark is shown
MOST_WATCHED = 12
MOST_LEFT_STAGES = 8
LONG_RUN = 40.0  # s of a run times its agents, beyond which running it again would hold up a frame


class LeftStage(NamedTuple):
    """A live stage that another has replaced. It still has the minutes that F8 would have saved."""

    stage: Stage
    lanes: dict[str, float]
    when: float  # s since 1970


class Session:
    def __init__(
        self,
        scene: str,
        seed: int,
        options: Options,
        verb_files: Sequence[Path] = (),
        character: str | None = None,
        choice: WalkerSpec | None = None,
        voice_folder: Path | None = None,
        *,
        keeps_journal: bool = True,
    ) -> None:
        self.options = options
        characters = {0: character} if character else {}
        flow_edits = FlowEdits(lambda: self.live)
        self.kit = Kit(
            options,
            self.reporting,
            seed,
            list(verb_files),
            characters,
            choice,
            flow_edits,
            keeps_journal=keeps_journal,
        )
        if voice_folder or voices.at_hand():
            self.kit.use_voices(voice_folder)
        self.motions = choice.motions if choice else ()
        self.lanes: dict[str, float] = {}  # in a race, how far each agent keeps to the side
        self.logs: dict[str, Curve] = {}  # other engines' curves, to be plotted beside ours
        self.help = self.quit = False
        self.joint = RIGHT_ELBOW  # the one that is plotted
        self.shows_talk = False  # whether the bar has the conversational gestures
        self.aim, self.clock = Aim(self), Clock(self)
        self._notice: Notice | None = None
        self.divert: Callable[[Notice], None] | None = None  # takes notices, in place of the window
        self.jobs, self._hands_ready = BackgroundJobs(), False
        self.remark, self._remark_left = "", 0.0  # a passing one
        self.link: Link | None = None  # to the clients of `shosa serve`
        self.player: Player | None = None
        self.preview: Preview | None = None  # of a recording that is being opened
        self.left_player: Player | None = None  # the replay that was taken over
        self.showing = 0  # counts the scenes and recordings that have been opened
        self._selected = ""
        self.quiet_about = 0  # a script whose warnings the editor shows already
        self.left_stages: list[LeftStage] = []  # the latest last
        self.live = self.kit.stage(load_scene(scene))
        self.project = ProjectDocument(self.kit, lambda: self.live, self.begin_project)
        self.project.mark_saved()
        self.project.note_recent()
        self.drafts = Drafts(self.say, self._warn_of_drafts)
        self.drafts.track(flow_edits)
        self.drafts.track(self.project)

    @property
    def notice(self) -> Notice | None:
        return self._notice

    @notice.setter
    def notice(self, notice: Notice | None) -> None:
        if notice and self.divert:
            self.divert(notice)
        else:
            self._notice = notice

    @property
    def stage(self) -> Stage:
        return self.player.recording.stage if self.player else self.live

    @property
    def selected(self) -> str:
        """Empty only at a point in a replay where nobody is on the stage."""
        agents = self.stage.agents
        return self._selected if self._selected in agents else next(iter(agents), "")

    @selected.setter
    def selected(self, name: str) -> None:
        self._selected = name

    @property
    def watched(self) -> list[str]:
        """Those who get trails and meters: the selected, and the first few who do not roam."""
        names = self.stage.probe.not_roaming[:MOST_WATCHED]
        return [*names, self.selected] if self.selected and self.selected not in names else names

    @property
    def agent(self) -> Agent:
        """To read from. Commands go to `direct()`."""
        return self.stage.agents[self.selected]

    @property
    def probe(self) -> AgentProbe:
        return self.stage.probe.agent(self.selected)

    @property
    def answers(self) -> Mapping[str, Answer]:
        """Those of a script that takes questions, in place of the usual clicks and keys."""
        return {} if self.player else self.live.probe.answers

    @property
    def shortcuts(self) -> dict[str, str]:
        return assign_shortcuts(self.stage.probe.library)

    def verb(self, name: str) -> Verb:
        return self.stage.probe.library.gesture(name)

    def direct(self) -> Agent:
        """The selected agent, to be given a command. In a replay, that takes over."""
        self.take_over()
        return self.agent

    def with_hands(self, act: Callable[[], object]) -> None:
        """Do something that needs the reach's solver, which is compiled on first use."""

        def ready(_: None) -> None:
            self._hands_ready = True
            if self.selected and self.showing == showing:
                act()

        showing = self.showing
        if self._hands_ready:
            act()
        else:
            self.jobs.add("Getting the hands ready", prepare_solver, ready)

    def begin_project(self, scene: Scene) -> None:
        self.go_live(self.kit.project_stage(scene), {})
        self.project.mark_saved()

    def ask_about(self, *topics: str | None) -> None:
        """The first that the script can answer."""
        if topic := next((each for each in topics if each in self.answers), None):
            self.live.ask(topic)

    def end_script(self) -> None:
        self.take_over()
        for name in sorted(self.live.probe.scripted_agents):
            self.live.agents[name].stop()

    def use_fetched_voices(self) -> None:
        self.kit.use_voices(None)
        self.options.voices = True
        self.kit.use_voice_queue(self.live)

    def go_live(self, stage: Stage, lanes: dict[str, float]) -> None:
        self.show(None)
        self._replace_live(stage, lanes)
        self.left_player = None

    def _replace_live(self, stage: Stage, lanes: dict[str, float]) -> None:
        if self.live.time > 0:
            self.left_stages.append(LeftStage(self.live, self.lanes, time.time()))
            del self.left_stages[:-MOST_LEFT_STAGES]
        self.live, self.lanes = stage, lanes

    def send(self, x: float, z: float, facing: float | None = None, *, run: bool = False) -> None:
        """Have the selected agent go there; in a race, everyone, each in a lane."""
        agents = {self.direct().name: 0.0}
        for name, lane in (self.lanes if self.selected in self.lanes else agents).items():
            if name in self.stage.agents:
                self.stage.agents[name].go_to(x + lane, z, facing=facing, run=run)

    def replay(self, path: Path) -> None:
        """A long run's stored poses play while its commands are run beside the frame loop."""

        def run() -> Recording | ShosaError:
            try:
                return Recording(path)
            except ShosaError as error:
                return error

        def begin(found: Recording | ShosaError) -> None:
            if self.preview is preview:
                self.preview = None
                if isinstance(found, ShosaError):
                    raise found
                found.seek(min(preview.time, found.duration))
                self._play(found)

        self.preview, preview = None, Preview(path)
        if preview.end * max(len(preview.stage.agents), 1) > LONG_RUN:
            self.preview = preview
            self.jobs.add(f"Opening {path.name}", run, begin)
        else:
            self._play(Recording(path))

    def _play(self, recording: Recording) -> None:
        self.show(Player(recording))
        self.notice = Notice(recording.path.name, recording.notice) if recording.notice else None

    def show(self, player: Player | None) -> None:
        """Go to a replay, or back to the live stage. Either way a recording that is on ends."""
        self.stop_recording()
        self.player, self.aim.waiting, self.clock.paused = player, None, False
        self.showing += 1
        if player:
            player.jumped = True

    def take_over(self) -> None:
        if self.player:
            if self.live.time > 0:
                self.say(f"The stage that you left is kept under {WHERE}.")
            self.drafts.set_aside(self.project)
            tried = self.player.recording.tried
            self._replace_live(self.player.recording.branch(), {})
            for name in tried.keys() & self.live.agents.keys():
                self.live.agents[name].set_transition(tried[name])
            self.project.mark_saved()
            self.kit.use_voice_queue(self.live)
            self.left_player, self.player, self.clock.paused = self.player, None, False

    def stop_recording(self) -> None:
        if (journal := self.live.journal) and (path := journal.path):
            journal.stop()
            failure = journal.failure
            self.notice = Notice(PROBLEM, str(failure)) if failure else saved(path)

    def load_verb(self, path: Path) -> None:
        self.take_over()
        name = self.live.load_verb(path)
        if name not in self.live.routines:  # which comes before a gesture of its name
            self.kit.flow_edits.apply(self.live, only=name)
        self.say(f"Loaded {name}")
        self.kit.verb_files = [*(each for each in self.kit.verb_files if each != path), path]

    def load_clip(self, path: Path, take: str | None) -> str:
        self.take_over()
        name = self.stage.load_clip(path, take=take)
        self.kit.clips[name] = path, take
        return name

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        """Show bad input as a message, and keep the window up."""
        try:
            yield
        except ShosaError as error:
            self.notice = Notice(PROBLEM, str(error))

    def _warn_of_drafts(self, problem: str) -> None:
        self.notice = Notice("Unsaved work", problem)

    def say(self, remark: str) -> None:
        self.remark, self._remark_left = remark, FLASH

    def select_next(self) -> None:
        names = list(self.stage.agents)
        self.selected = names[(names.index(self.selected) + 1) % len(names)]

    def stop(self) -> None:
        self.aim.waiting = None
        if self.selected:
            self.direct().stop()

    def advance(
        self, wall_seconds: float, tick: float | None, after_step: Callable[[float], None]
    ) -> None:
        """Keep up with the clock, in even `tick`s if a plot needs them."""
        self._remark_left -= wall_seconds
        self.remark *= self._remark_left > 0
        if self.link:
            self.link.listen(self.live)
        for dt in self.clock.steps(wall_seconds, tick):
            self._step(dt)
            after_step(dt)

    def _step(self, dt: float) -> None:
        if self.player:
            self.player.step(dt)
            return
        events = self.live.step(dt)
        if self.link:
            self.link.tell(self.live, events)
        for event in events:
            if event.kind == "warning" and event.action and event.action == self.quiet_about:
                self.say(event.message[:LONGEST_REMARK])
            elif event.kind == "arrived" and event.message and event.agent in self.watched:
                self.say(f"{event.message[0].upper()}{event.message[1:]}.")
            elif event.kind == "warning":
                self.notice = Notice(f"About the {event.name}", event.message)
