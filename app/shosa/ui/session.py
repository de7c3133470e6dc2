"""What the window is showing: a stage, the agent that is selected, and how time runs."""

import contextlib
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from shosa.errors import ShosaError
from shosa.stage.agent import Agent
from shosa.stage.probe import Probe
from shosa.stage.stage import Stage
from shosa.verbs.verb import Verb

SHORTCUTS = "1234567890QWERTYUIOP"  # the keys that gestures may have
SLOW_MOTION = 0.25
SINGLE_STEP = 1 / 60  # s
LONGEST_STEP = 1 / 60  # s, so that meters and trails see the motion between slow frames
LONGEST_FRAME = 1.0  # s; a longer one was a sleeping laptop or a dragged window, and is skipped


class Session:
    def __init__(self, scene: str, seed: int, verb_files: Sequence[Path] = ()) -> None:
        self.paused = self.slow = self.hold = self.queue = False
        self.aiming: tuple[str, bool, bool] | None = None  # a verb that waits for its target
        self.problem = ""  # the latest error, until it is dismissed
        self.verb_files = list(verb_files)
        self._seed, self._steps_asked, self._owed = seed, 0, 0.0
        self.open_scene(scene)

    def open_scene(self, scene: str) -> None:
        """Begin again in another scene. If it is faulty, the present one stays."""
        stage = Stage(scene, self._seed)
        for path in self.verb_files:
            stage.load_verb(path)
        for mark in stage.scene.cast:
            stage.add_agent(mark.name, character=mark.character, at=mark.at, facing=mark.facing)
        if not stage.agents:
            stage.add_agent("hana")
        self.stage, self.selected, self.aiming = stage, next(iter(stage.agents)), None
        self.shortcuts = self._assign_shortcuts()

    def load_verb(self, path: Path) -> None:
        self.stage.load_verb(path)
        if path not in self.verb_files:
            self.verb_files.append(path)
        self.shortcuts = self._assign_shortcuts()

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        """Show bad input as a message, and keep the window up."""
        try:
            yield
        except ShosaError as error:
            self.problem = str(error)

    @property
    def agent(self) -> Agent:
        return self.stage.agents[self.selected]

    @property
    def probe(self) -> Probe:
        return Probe(self.stage, self.selected)

    def verb(self, name: str) -> Verb:
        return self.stage.director.cast.troupe.library.gesture(name)

    def select_next(self) -> None:
        names = list(self.stage.agents)
        self.selected = names[(names.index(self.selected) + 1) % len(names)]

    def ask_for(self, verb: str, *, hold: bool = False, queue: bool = False) -> None:
        """Play a gesture. One that takes a target waits for it, unless it is asked for twice."""
        waiting, self.aiming = self.aiming, (verb, hold or self.hold, queue or self.queue)
        if not self.verb(verb).aims or (waiting and waiting[0] == verb):
            self.play_asked(None)

    def play_asked(self, target: Sequence[float] | None) -> None:
        if self.aiming:
            (verb, hold, queue), self.aiming = self.aiming, None
            with self.reporting():
                self.agent.play(verb, hold=hold, queue=queue, target=target)

    def stop(self) -> None:
        self.aiming = None
        self.agent.stop()

    def single_step(self) -> None:
        self.paused = True
        self._steps_asked += 1

    def advance(self, wall_seconds: float, tick: float | None, watch: Callable[[], None]) -> None:
        """Keep the stage up with the clock, in even `tick`s if a plot needs them."""
        if self.paused:
            self._owed += self._steps_asked * SINGLE_STEP
        elif wall_seconds <= LONGEST_FRAME:
            self._owed += wall_seconds * (SLOW_MOTION if self.slow else 1.0)
        self._steps_asked = 0
        dt = tick or self._owed / max(math.ceil(self._owed / LONGEST_STEP), 1)
        while self._owed > 1e-9 and self._owed >= dt - 1e-9:
            self.stage.step(dt)
            self._owed -= dt
            watch()

    def _assign_shortcuts(self) -> dict[str, str]:
        """Each gesture's key, in the keyboard's order: its own wish if free, else the next."""
        keys: dict[str, str] = {}
        for wishes_only in (True, False):
            for name in self.stage.gestures:
                free = [key for key in SHORTCUTS if key not in keys.values()]
                if name in keys:
                    continue
                if self.verb(name).shortcut in free:
                    keys[name] = self.verb(name).shortcut
                elif not wishes_only:
                    keys[name] = free[0] if free else ""
        return dict(sorted(keys.items(), key=lambda pair: (not pair[1], SHORTCUTS.find(pair[1]))))
