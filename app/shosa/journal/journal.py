"""Notes all that happens on a stage, keeps the last minutes, and feeds a recording if one is on."""

import math
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from shosa import commands
from shosa.actions.events import Event
from shosa.errors import FileError
from shosa.journal import named_files, poses
from shosa.journal.excerpts import WITH_WORDS, excerpt, frames_between
from shosa.journal.history import History
from shosa.journal.lines import (
    FORMAT,
    MOST_SECONDS,
    CameraKey,
    Chunk,
    Header,
    Line,
    Order,
    Outside,
    Tape,
    Trim,
)
from shosa.journal.past import Past
from shosa.journal.writer import Appender, rewrite_commands, write_tape
from shosa.motion.jit import Array
from shosa.scenes.camera import Dolly
from shosa.scenes.files import Scene, Shot
from shosa.simulation import Simulation

if TYPE_CHECKING:
    from shosa.journal.withholding import Withholding

RATE = 30  # stored poses a second, whatever the stage's steps are
KEPT_SECONDS = 300.0  # of poses, for saving after the fact
KEPT_BYTES = 60_000_000  # of them, which a crowd reaches sooner
CHUNK_POSES = 800  # a crowd's chunks are shorter than a second, so that packing one is no hitch
SAME_INSTANT = 1e-6  # s


def blank_tape(scene: Scene, seed: int) -> Tape:
    source = Outside.of(scene.file) if scene.file else scene.name
    return Tape(Header(FORMAT, metadata.version("shosa"), seed, source), [], [])


def _absolute(path: Path) -> Path:
    """A link keeps its own name, which a clip or a verb is played by."""
    return path.parent.resolve() / path.name


def _camera_key(time: float, shot: Shot) -> CameraKey:
    return (time, *(round(float(n), 5) for n in (*shot.target, *shot[1:])))  # type: ignore[return-value]


class Journal:
    """`tape` holds what brought the simulation to where it is."""

    def __init__(self, simulation: Simulation, scene: Scene, tape: Tape, history: History) -> None:
        self.failure: FileError | None = None  # why the recording stopped, if it did so by itself
        self.began = 0.0  # when the recording did
        self._simulation, self._scene, self._past = simulation, scene, Past(tape.orders, history)
        self._tape = Tape(tape.header, [], tape.chunks)  # the poses of the last minutes
        self._withholding: Withholding | None = None  # of the recording that is on
        self._appender: Appender | None = None
        self._times: list[float] = []
        self._frames: list[Array] = []
        self._before_commands: Array | None = None  # this instant's frame, in case it is stored
        self._agents: list[str] = []
        self._steps: list[float] = []
        self._camera: list[CameraKey] = []
        self._bytes = sum(len(chunk.poses) for chunk in tape.chunks)
        self._looked = 0.0  # when the camera was last noted, moved or not
        self._dolly: Dolly | None = Dolly()  # follows scripts, until a window notes its camera
        self._shot = scene.camera
        if tape.chunks and tape.chunks[-1].camera:  # a branch carries on from the recorded one
            _, x, y, z, *rest = tape.chunks[-1].camera[-1]
            self._shot = Shot((x, y, z), *rest)

    @property
    def path(self) -> Path | None:
        """Of the recording that is on."""
        return self._appender.path if self._appender else None

    def carry_out(self, command: commands.Command) -> int | str | None:
        """Have the simulation do it, and note it if it was done."""
        if (
            self._before_commands is None
            and self._times
            and self._times[-1] < self._simulation.time
        ):
            self._before_commands = poses.capture(self._simulation.cast.posed())
        if isinstance(command, commands.AddAgent | commands.RemoveAgent) and self._times:
            self._cut()  # a chunk has one set of agents
        result = command.carry_out(self._simulation)
        files = tuple(Outside.of(_absolute(path)) for path in named_files.files_read(command))
        command = named_files.with_paths(command, lambda path: str(_absolute(Path(path))))
        if isinstance(command, commands.AddAgent | commands.RemoveAgent):
            self._times, self._frames, self._before_commands = [], [], None
        self._past.note_order(order := Order(self._simulation.time, command, files), result)
        if self._appender and self._withholding and self._withholding.conflicts_with(command):
            self._withhold_afresh()
        else:
            self._append(order)
        return result

    def advance_to(self, end: float) -> None:
        """Move the simulation on, stopping at each frame that is stored."""
        simulation = self._simulation
        if end > simulation.time:
            self._before_commands = None
        if end > MOST_SECONDS:
            if self._appender:
                self.stop()
                self._fail(FileError(f"a recording ends after {MOST_SECONDS / 3600:g} hours"))
            simulation.advance_to(end)
            return
        if not self._times:
            self._sample()
        while simulation.time < end:
            due = (math.floor((simulation.time + 2 * SAME_INSTANT) * RATE) + 1) / RATE
            simulation.advance_to(due if due < end - SAME_INSTANT else end)
            if simulation.time == end:
                self._steps.append(end)
            if simulation.time > due - SAME_INSTANT:
                self._sample()
                if len(self._times) > min(max(CHUNK_POSES // max(len(self._agents), 1), 2), RATE):
                    self._cut()

    def note_camera(self, shot: Shot) -> None:
        """Call every frame, or else never: then the camera goes where scripts send it."""
        self._dolly = None
        self._note_shot(shot)

    def _follow_script(self) -> None:
        simulation = self._simulation
        if self._dolly and (simulation.camera or self._camera):
            moved = self._dolly.shot(simulation.camera, simulation.time, self._shot)
            if not self._camera and self._times:  # it stood there until now
                self._camera.append(_camera_key(self._times[-1], self._shot))
            self._shot = moved or self._shot
            self._note_shot(self._shot)

    def _note_shot(self, shot: Shot) -> None:
        """Only changes are kept."""
        time, keys = self._simulation.time, self._camera
        key = _camera_key(time, shot)
        if not keys or keys[-1][1:] != key[1:]:
            if keys and keys[-1][0] == time:
                keys.pop()
            elif keys and keys[-1][0] < self._looked < time:  # it stood still until then
                keys.append((self._looked, *keys[-1][1:]))
            keys.append(key)
        self._looked = time

    def take_events(self) -> list[Event]:
        events = self._simulation.clock.take_events()
        self._past.note_events(events)
        return events

    def start(self, path: Path, *, overwrite: bool, since: float | None = None) -> None:
        """Record from now on, or from an earlier time that is still kept."""
        self.stop()
        if self._times:
            self._cut()
        now = self._simulation.time
        self.began, self.failure = now if since is None else since, None
        chunks = frames_between(self._tape, self.began, now)
        past = Tape(self._tape.header, self._orders_so_far(), chunks)
        write_tape(path, past, Trim(self.began), overwrite=overwrite, closed=False)
        self._appender = Appender(path)

    def stop(self, *, stage_ends: bool = False) -> None:
        """Close the recording. Unless it has a stage's whole life, it keeps only its own part."""
        if self._appender:
            self._cut(whatever=True)
        appender, self._appender, self._withholding = self._appender, None, None
        if appender is None:
            return
        try:
            appender.close()
            if self.began or not stage_ends:
                orders, history = self._so_far()
                part = self._excerpt(orders, history, appender.path, self.began)
                if part.orders != orders:
                    rewrite_commands(appender.path, part, Trim(self.began))
        except FileError as error:
            self._fail(error)

    def save_recent(self, path: Path, *, overwrite: bool) -> None:
        """Write the last minutes, whether or not they were being recorded."""
        self._cut(whatever=True)
        start = self._tape.chunks[0].times[0]
        write_tape(
            path, self._excerpt(*self._so_far(), path, start), Trim(start), overwrite=overwrite
        )

    def _excerpt(self, orders: list[Order], history: History, path: Path, start: float) -> Tape:
        tape = Tape(self._tape.header, orders, self._tape.chunks)
        return excerpt(tape, history, self._scene, path, start, self._simulation.time)

    def _so_far(self) -> tuple[list[Order], History]:
        orders, history = self._past.read()
        history.note_events(self._simulation.clock.events)
        return orders, history

    def _orders_so_far(self) -> list[Order]:
        """The commands for a recording that goes on, so that a kill leaves no earlier words."""
        orders, history = self._so_far()
        if not (self.began and any(isinstance(each.command, WITH_WORDS) for each in orders)):
            return orders
        from shosa.journal.withholding import Withholding  # XML's modules are slow to import

        to_come = self._simulation.realizer.blocks_to_come()
        self._withholding = Withholding(orders, history, self.began, math.inf, to_come)
        return self._withholding.orders

    def _withhold_afresh(self) -> None:
        """Rewrite the recording that is on, since words that it had withheld are said again."""
        assert self._appender
        appender, self._appender = self._appender, None
        try:
            appender.let_go()
            tape = Tape(self._tape.header, self._orders_so_far(), [])
            rewrite_commands(appender.path, tape, Trim(self.began))
            self._appender = Appender(appender.path)
        except FileError as error:
            self._fail(error)

    def _sample(self) -> None:
        self._follow_script()
        cast = self._simulation.cast.posed()
        self._agents = list(cast.members)
        self._times.append(self._simulation.time)
        frame, self._before_commands = self._before_commands, None
        self._frames.append(poses.capture(cast) if frame is None else frame)

    def _cut(self, *, whatever: bool = False) -> None:
        """End the chunk at this instant, unless no time has passed in it."""
        if not self._times or self._times[-1] < self._simulation.time <= MOST_SECONDS:
            self._sample()
        if len(self._times) < 2 and not whatever:
            return
        packed = poses.pack(np.array(self._frames))
        chunk = Chunk(self._times, self._agents, self._steps, self._camera, packed)
        self._times, self._frames = self._times[-1:], self._frames[-1:]
        self._steps, self._camera = [], self._camera[-1:]
        chunks = self._tape.chunks
        chunks.append(chunk)
        self._bytes += len(packed)
        while chunks[0].times[-1] < chunk.times[-1] - KEPT_SECONDS or self._bytes > KEPT_BYTES:
            self._bytes -= len(chunks.pop(0).poses)
        self._append(chunk)

    def _append(self, line: Line) -> None:
        try:
            if self._appender:
                self._appender.append(line)
        except FileError as error:
            self._appender = None
            self._fail(error)

    def _fail(self, error: FileError) -> None:
        self.failure = FileError(f"{error}. The recording stopped, and opens up to that point.")
        self._simulation.clock.warn("recording", str(self.failure))
