"""A recording's stored poses, which play without the commands that led to them being run."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path

from shosa import values
from shosa.commands import AddAgent, RemoveAgent
from shosa.errors import FileError, ShosaError
from shosa.journal import poses
from shosa.journal.lines import Chunk
from shosa.journal.reader import read_tape
from shosa.motion.character import Character
from shosa.motion.jit import Array
from shosa.recording import ROUNDING, RecordedAgent, camera_track, scene_of, shot_at
from shosa.scenes.characters import DEFAULT_CHARACTER, character_named
from shosa.scenes.files import Shot
from shosa.scenes.project import usual_character
from shosa.simulation import Simulation
from shosa.stage.stage import Stage


def preview_recording(path: str | os.PathLike[str]) -> "Preview":
    """Open a `.shosa` file's stored poses, at once however late in a run it was made."""
    return Preview(Path(values.path("path", path)))


class Preview:
    """Its times are a `Recording`'s. It has no events, speech or carried things."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._tape, self.start, self.end, _ = read_tape(path, skims=True)
        self._camera, self._scene = camera_track(self._tape), scene_of(self._tape)
        self._simulation = Simulation(self._scene, self._tape.header.seed)  # its clock stands still
        self._present: dict[str, str] = {}  # each agent's character
        self._unpacked: tuple[Chunk, Array] | None = None
        self.stage = Stage.around(self._scene, self._simulation)  # which is good only for drawing
        self.time = 0.0
        self.seek(0.0)

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def agents(self) -> Mapping[str, RecordedAgent]:
        return {name: RecordedAgent(self, name) for name in self.stage.agents}

    @property
    def characters(self) -> dict[str, Character]:
        """Of every agent that appears between its start and its end."""
        chunks = self._tape.playing(self.start, self.end)
        latest = {tuple(chunk.agents): chunk for chunk in chunks}.values()
        casts = (self._cast(chunk) for chunk in latest)
        return {name: character_named(_at_hand(each)) for c in casts for name, each in c.items()}

    @property
    def camera(self) -> Shot:
        return shot_at(self._camera, self.start + self.time) or self._scene.camera

    def seek(self, time: float) -> None:
        time = min(values.number("time", time, 0, self.duration + ROUNDING), self.duration)
        chunk = self._tape.chunk_at(self.start + time)
        if self._unpacked is None or self._unpacked[0] is not chunk:
            try:
                self._unpacked = chunk, poses.unpack(chunk)
            except ValueError as error:
                read_tape(self.path)  # which gives the line
                raise FileError(f"{self.path}: {error}") from None
            self._recast(self._cast(chunk))
        self.time = time
        poses.show(self._simulation.cast.posed(), *self._unpacked, self.start + time, ())

    def _cast(self, chunk: Chunk) -> dict[str, str]:
        characters = {
            order.command.name: order.command.character
            for order in self._tape.orders
            if isinstance(order.command, AddAgent) and order.time <= chunk.times[0]
        }
        return {name: characters.get(name) or usual_character(name) for name in chunk.agents}

    def _recast(self, wanted: dict[str, str]) -> None:
        if wanted == self._present:
            return
        for name, _ in self._present.items() - wanted.items():
            with contextlib.suppress(ShosaError):
                RemoveAgent(name).carry_out(self._simulation)
        for name in [name for name in wanted if name not in self._simulation.bodies]:
            with contextlib.suppress(ShosaError):
                AddAgent(name, _at_hand(wanted[name])).carry_out(self._simulation)
        self._present, self.stage = wanted, Stage.around(self._scene, self._simulation)


def _at_hand(character: str) -> str:
    """Hana stands in for one that cannot be loaded."""
    try:
        character_named(character)
    except ShosaError:
        return DEFAULT_CHARACTER
    return character
