"""A recording, opened to step through, seek in, trim or branch from."""

import bisect
import contextlib
import copy
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol, Self

import numpy as np

from shosa import values
from shosa.actions.events import Event
from shosa.commands import AddAgent, ResumeFrom
from shosa.errors import FileError, ShosaError
from shosa.journal import poses
from shosa.journal.excerpts import excerpt
from shosa.journal.journal import Journal
from shosa.journal.lines import Chunk, Outside, Tape, Trim
from shosa.journal.reader import read_tape
from shosa.journal.replay import Replay
from shosa.journal.writer import check_free, write_tape
from shosa.motion.character import Character
from shosa.motion.jit import Array
from shosa.motion.posed_bodies import PosedBodies
from shosa.motion.skeleton import HIPS
from shosa.scenes.files import Scene, Shot, load_scene, scene_names
from shosa.stage.stage import Stage

ROUNDING = 1e-9  # s by which a time may be past the end, and mean the end


def open_recording(path: str | os.PathLike[str]) -> "Recording":
    """Open a `.shosa` file, at its start."""
    return Recording(Path(values.path("path", path)))


class Playing(Protocol):
    @property
    def stage(self) -> Stage: ...

    @property
    def time(self) -> float: ...


class RecordedAgent:
    """An agent's pose at the recording's present time."""

    def __init__(self, recording: Playing, name: str) -> None:
        self.name, self._recording = name, recording

    @property
    def positions(self) -> Array:
        return self._recording.stage.agents[self._present()].positions

    @property
    def rotations(self) -> Array:
        return self._recording.stage.agents[self._present()].rotations

    def _present(self) -> str:
        if self.name not in self._recording.stage.agents:
            raise ShosaError(f"{self.name!r} is not on the stage at {self._recording.time:g} s")
        return self.name


class Recording:
    """Its times run from 0, at the start mark, to `duration`. `docs/api.md` has its public part."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._tape, self.start, self.end, closed = read_tape(path)  # on the stage's clock
        self.scene: Scene = scene_of(self._tape)
        self._replay = self._recorded = Replay(self._tape, self.scene, self.end)
        self.tried: Mapping[str, str] = {}  # transitions by agent, in place of the recorded ones
        chunks = self._tape.chunks
        self._steps = sorted(time for chunk in chunks for time in chunk.steps)
        self._camera = camera_track(self._tape)
        self._unpacked: tuple[Chunk, Array] | None = None
        self._faulty = _faulty_files(self._tape)
        self.notice = " ".join(self._remarks(closed))
        self.stage: Stage = Stage.around(self.scene, self._replay.simulation)
        self.seek(0.0)

    @property
    def exact(self) -> bool:
        """Whether the commands still give the recorded motion. If not, the stored poses play."""
        return self._replay.differs_at is None

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def time(self) -> float:
        return self._replay.simulation.time - self.start

    @property
    def agents(self) -> Mapping[str, RecordedAgent]:
        return {name: RecordedAgent(self, name) for name in self.stage.agents}

    @property
    def characters(self) -> dict[str, Character]:
        """Of every agent that appears between its start and its end."""
        seen = {name for chunk in self._tape.playing(self.start, self.end) for name in chunk.agents}
        return {name: each for name, each in self._replay.characters.items() if name in seen}

    @property
    def events(self) -> list[Event]:
        """All of them, on the stage's clock, with those before the start mark."""
        return self._replay.events

    @property
    def camera(self) -> Shot | None:
        return shot_at(self._camera, self._replay.simulation.time)

    @property
    def selected(self) -> str | None:
        """The agent that was last given a command."""
        for index in range(self._replay.done - 1, -1, -1):
            name = getattr(self._tape.orders[index].command, "agent", None)
            if name in self.stage.agents:
                return str(name)
        return None

    def goal(self, name: str) -> tuple[float, float, float | None] | None:
        return self.stage.probe.agent(name).goal

    def bodies(self) -> PosedBodies:
        return self.stage.bodies()

    def seek(self, time: float) -> None:
        time = values.number("time", time, 0, self.duration + ROUNDING)
        self._go(self.start + time if time < self.duration else self.end)

    def step(self, dt: float | None = None) -> list[Event]:
        """Move on by `dt`, or by the next recorded step, but not past the end.

        Returns the events on the way, with the stage's own times.
        """
        now = self._replay.simulation.time
        if dt is None:
            index = bisect.bisect_right(self._steps, now)
            return self._go(min([*self._steps[index : index + 1], self.end]))
        return self._go(min(now + values.step(dt), self.end))

    def try_transitions(self, transitions: Mapping[str, str]) -> None:
        """Internal: show what these agents would have done with other transitions."""
        now, self.tried = self._replay.simulation.time, dict(transitions)
        self._replay = self._recorded
        if transitions:
            self._replay = Replay(self._tape, self.scene, self.end, self.tried)
        self._go(now)
        self.stage = Stage.around(self.scene, self._replay.simulation)

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        start: float = 0.0,
        end: float | None = None,
        overwrite: bool = False,
    ) -> None:
        """Write the part from `start` to `end` as a recording of its own."""
        start = values.number("start", start, 0, self.duration)
        end = self.duration if end is None else end
        end = values.number("end", end, start, self.duration + ROUNDING)
        start, end = self.start + start, self.start + end if end < self.duration else self.end
        path, tape = Path(values.path("path", path)), self._tape
        check_free(path, overwrite=overwrite)
        if start > 0 or end < tape.chunks[-1].times[-1]:
            tape = excerpt(tape, self._recorded.history, self.scene, path, start, end)
        write_tape(path, tape, Trim(start, end), overwrite=overwrite)

    def branch(
        self, *, record: str | os.PathLike[str] | None = None, overwrite: bool = False
    ) -> Stage:
        """A live stage that carries on from here. `record` gets what came before, and what follows.

        Where the recording is not `exact`, each agent eases in from the pose that is shown.
        """
        if self.tried:
            self.try_transitions({})
        now = self._replay.simulation.time
        whole = [chunk for chunk in self._tape.chunks if chunk.times[-1] <= now] * self.exact
        resume = whole[-1].times[-1] if whole else self._tape.chunks[0].times[0]
        self._go(resume if self.exact else now)
        simulation, done = copy.deepcopy(self._replay.simulation), self._replay.done
        self._go(now)

        # The part of a second since the last whole chunk is played again, to be noted afresh.
        tape = Tape(self._tape.header, self._tape.orders[:done], whole)
        history = self._replay.history.until(simulation.time, done)
        journal = Journal(simulation, self.scene, tape, history)
        for order in self._tape.orders[done : self._replay.done]:
            journal.advance_to(order.time)
            with contextlib.suppress(ShosaError):
                journal.carry_out(order.command)
        journal.advance_to(now)
        simulation.advance_to(now)  # in place of any stored pose
        for name, agent in () if self.exact else self.agents.items():
            hips, rotations = agent.positions[HIPS].tolist(), agent.rotations.tolist()
            journal.carry_out(ResumeFrom(name, tuple(hips), tuple(map(tuple, rotations))))
        journal.take_events()
        if record is not None:
            since = self.start if self.exact else now
            journal.start(Path(values.path("record", record)), overwrite=overwrite, since=since)
        return Stage.around(self.scene, simulation, journal)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """It holds no file open."""

    def _go(self, time: float) -> list[Event]:
        before, done = self._replay.simulation, self._replay.done
        events = self._replay.seek(time)
        simulation = self._replay.simulation
        if simulation is not before or done != self._replay.done:  # the cast may be new
            self.stage = Stage.around(self.scene, simulation)
        if not self.exact:
            chunk = self._tape.chunk_at(time)
            if self._unpacked is None or self._unpacked[0] is not chunk:
                self._unpacked = chunk, poses.unpack(chunk)
            poses.show(simulation.cast.posed(), *self._unpacked, time, self._refitted())
        return events

    def _refitted(self) -> set[str]:
        """The agents whose character's file is missing or has changed."""
        if not self._faulty:
            return set()
        characters = {
            order.command.name: order.command.character
            for order in self._tape.orders[: self._replay.done]
            if isinstance(order.command, AddAgent)
        }
        return {name for name, character in characters.items() if character in self._faulty}

    def _remarks(self, closed: bool) -> list[str]:
        header, remarks = self._tape.header, list(self._faulty.values())
        wanted = header.scene if isinstance(header.scene, str) else Path(header.scene.path).stem
        if self.scene.name != wanted:
            remarks.append(
                f"The scene {wanted!r:.80} cannot be loaded, so the open floor is shown."
            )
        if (differs_at := self._replay.differs_at) is not None:
            remarks.append(
                f"From {max(differs_at - self.start, 0):.1f} s the commands no longer give the "
                f"motion that Shosa {header.version:.20} recorded, so the stored poses are played."
            )
        if not closed:
            remarks.append(f"The file was cut short; {self.duration:.1f} s of it are whole.")
        return remarks


def camera_track(tape: Tape) -> Array:
    """(7, keys) the times, and then each number of a shot."""
    keys = sorted({key[0]: key for chunk in tape.chunks for key in chunk.camera}.values())
    track = np.array(keys).reshape(-1, 7).T.copy()
    track[4] = np.unwrap(track[4])
    return track


def shot_at(track: Array, time: float) -> Shot | None:
    if not track.size:
        return None
    x, y, z, yaw, pitch, distance = (float(np.interp(time, track[0], each)) for each in track[1:])
    return Shot((x, y, z), yaw, pitch, max(distance, 0.01))


def _faulty_files(tape: Tape) -> dict[str, str]:
    """What is wrong with each file that is missing or has changed, by its path."""
    faults = {}
    files = [tape.header.scene, *(file for order in tape.orders for file in order.files)]
    for file in {each.path: each for each in files if isinstance(each, Outside)}.values():
        try:
            if Outside.of(Path(file.path)) != file:
                faults[file.path] = f"{file.path} has changed since the recording was made."
        except FileError:
            faults[file.path] = f"{file.path}, which the recording needs, is missing."
    return faults


def scene_of(tape: Tape) -> Scene:
    source = tape.header.scene
    with contextlib.suppress(ShosaError):
        if isinstance(source, Outside):
            return load_scene(Path(source.path))
        if source in scene_names():
            return load_scene(source)
    return load_scene("floor")
