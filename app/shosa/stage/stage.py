"""The public face of a stage."""

import numbers
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Self, cast

import numpy as np

from shosa import commands, values
from shosa.actions.events import Event
from shosa.actions.say import Subtitle
from shosa.errors import BadValueError, ShosaError
from shosa.hands.things import Placement
from shosa.journal.history import History
from shosa.journal.journal import Journal, blank_tape
from shosa.locomotion.spec import Motions, choose
from shosa.motion.character import Character
from shosa.motion.jit import Array
from shosa.motion.kinematics import Pose
from shosa.motion.posed_bodies import PosedBodies, kinds_of
from shosa.scenes.files import Scene, load_scene
from shosa.simulation import Simulation
from shosa.stage.agent import Agent
from shosa.stage.probe import StageProbe
from shosa.stage.script_sounds import perform_command
from shosa.stage.speech import Speaker, Speech
from shosa.stage.voice_queue import VoiceQueue
from shosa.verbs.flow.timeline import Shaping

FOREIGN_SUFFIXES = (".bvh", ".amc", ".asf", ".glb", ".gltf", ".vrma", ".fbx")
ENDS_A_STREAM = (commands.Stop, commands.Say)


class Stage:
    """A scene with agents in it: a function of its seed, its commands and its time steps.

    `scene` is "floor", "room" or a scene file. A new stage has the verbs and clips that its scene
    names, and no agents. `record` is a file to record to, which must not exist unless `overwrite`
    is given.
    """

    def __init__(
        self,
        scene: str | os.PathLike[str] = "floor",
        seed: int = 0,
        record: str | os.PathLike[str] | None = None,
        *,
        overwrite: bool = False,
    ) -> None:
        seed, loaded = _seed(seed), load_scene(values.path("scene", scene))
        self._set_up(loaded, Simulation(loaded, seed), None)
        journal = None if record is None else self.keep_journal()
        self.load_project()
        if journal:
            path = Path(values.path("record", record))
            journal.start(path, overwrite=values.flag("overwrite", overwrite))

    @classmethod
    def bare(cls, scene: Scene, seed: int) -> Self:
        """Internal: a stage that has not even loaded the files that its scene names."""
        return cls.around(scene, Simulation(scene, _seed(seed)))

    @classmethod
    def around(cls, scene: Scene, simulation: Simulation, journal: Journal | None = None) -> Self:
        """Internal: a stage whose play is already under way."""
        stage = cls.__new__(cls)
        stage._set_up(scene, simulation, journal)
        return stage

    def _set_up(self, scene: Scene, simulation: Simulation, journal: Journal | None) -> None:
        self.scene: Scene = scene  # internal, like the next four
        self.journal: Journal | None = journal
        self.probe: StageProbe = StageProbe(simulation)
        self.voice_queue: VoiceQueue = VoiceQueue()
        self.voices: dict[str, str] = {}  # of the agents that have been given one
        self._simulation: Simulation = simulation
        self._closed: bool = False
        self._roll: tuple[tuple[Character, ...], Array, Array] | None = None  # of `PosedBodies`
        self._streams: dict[str, list[Speech]] = {}
        self._agents = {name: self._handle(name) for name in simulation.bodies}

    def _handle(self, name: str) -> Agent:
        body, self._streams[name] = self._simulation.bodies[name], []
        streams = self._streams[name]
        return Agent(Speaker(body, self.submit, self._voice_names, self.voices, streams))

    def _voice_names(self) -> Sequence[str]:
        worker = self.voice_queue.speech_worker
        return worker.names if worker else ()

    def keep_journal(self) -> Journal:
        """Internal: note everything, so that it can be saved later. Call it before any command."""
        tape = blank_tape(self.scene, self._simulation.seed)
        self.journal = Journal(self._simulation, self.scene, tape, History())
        return self.journal

    def load_project(self) -> None:
        """Internal: load the verbs and the clips that the scene names."""
        for index, verb in enumerate(self.scene.project.verbs):
            with self.scene.naming("verbs", index):
                self.load_verb(verb)
        for index, (clip, take) in enumerate(self.scene.project.clips):
            with self.scene.naming("clips", index):
                self.load_clip(clip, take=take)

    @property
    def time(self) -> float:
        """Seconds so far."""
        return self._simulation.time

    @property
    def agents(self) -> Mapping[str, Agent]:
        return MappingProxyType(self._agents)

    @property
    def gestures(self) -> tuple[str, ...]:
        """The verbs that `play` takes, and that leave the feet where they are."""
        return tuple(self._simulation.cast.gesture_layer.library.gestures)

    @property
    def clips(self) -> tuple[str, ...]:
        """The whole-body clips that `play` takes."""
        return tuple(self._simulation.cast.clips.spans)

    @property
    def things(self) -> dict[str, Placement]:
        """What can be picked up: the `place` of each one's base, and its `turn` as `xyzw`."""
        return {
            name: each.shown for name, each in self._simulation.cast.posed().arms.things.items()
        }

    @property
    def routines(self) -> tuple[str, ...]:
        """The scene's keyed motions, which `demonstrate` takes."""
        return tuple(self.scene.routines)

    def flow(self, motion: str) -> Shaping:
        """The `flow`, `attack` and `decay` that a gesture or a routine has now."""
        return self._simulation.shaping(motion)

    def set_flow(
        self,
        motion: str,
        flow: Sequence[Sequence[float]] | Array | None = None,
        *,
        attack: float | None = None,
        decay: float | None = None,
    ) -> None:
        """Change how a gesture or a routine is made from now on. What is left out stays.

        Each entry of `flow` is (seconds, keys, dynamics, constraint), with weights that add up
        to 1. `attack` and `decay` are from -1, gradual, to 1, sudden.
        """
        entries = cast(tuple[tuple[float, ...], ...] | None, flow)
        self.submit(commands.SetFlow(motion, entries, attack, decay))

    def add_agent(
        self,
        name: str,
        *,
        character: str | os.PathLike[str] | None = None,
        at: Sequence[float] | Array = (0.0, 0.0),
        facing: float = 0.0,
        walker: str = "steps",
        motions: Motions = None,
    ) -> Agent:
        """Stand an agent on the floor.

        `character` is "hana", "ren", or a glTF, VRM or FBX file; by default the built-in of the
        agent's name, or else Hana. `motions` are files and folders, for a walker that plays clips.
        """
        character = None if character is None else values.path("character", character)
        place, clips = cast(tuple[float, ...], at), choose(walker, motions).motions
        self.submit(commands.AddAgent(name, character, place, facing, walker, clips))
        return self._agents[name]

    def remove_agent(self, name: str) -> None:
        self.submit(commands.RemoveAgent(name))

    def load_verb(self, path: str | os.PathLike[str]) -> str:
        """Add the verb in a file, in place of any of the same name, and return its name.

        A motion file is loaded as by `load_clip`.
        """
        if Path(values.path("path", path)).suffix.lower() in FOREIGN_SUFFIXES:
            return self.load_clip(path)
        return cast(str, self.submit(commands.LoadVerb(values.path("path", path))))

    def load_clip(self, path: str | os.PathLike[str], *, take: str | None = None) -> str:
        """Add the motion in a BVH, AMC, FBX, glTF or VRMA file, and return the name to play."""
        return cast(str, self.submit(commands.LoadClip(values.path("path", path), take)))

    def move_viewer(self, place: Sequence[float] | Array) -> None:
        """Say where "camera" is, for `look_at`. A window does so by itself."""
        self.submit(commands.MoveViewer(cast(tuple[float, ...], place)))

    def perform(self, bml: str, *, agent: str | None = None) -> int:
        """Schedule the text of one BML 1.0 block or several, and return the script's id.

        A block with no `characterId` is for `agent`, or else the first.
        """
        return cast(int, self.submit(perform_command(bml, agent, Path())))

    def ask(self, topic: str) -> int:
        """Have a script break off, give its answer on this topic, and resume. Returns its id."""
        return cast(int, self.submit(commands.Ask(topic)))

    def use_voices(
        self, folder: str | os.PathLike[str] | None = None, *, wait: bool = False
    ) -> None:
        """From now on have Piper speak, with the voices in `folder`, the scene's or the fetched.

        Speech then begins when its first clause is ready. With `wait`, a step waits for that.
        """
        from shosa.speech.worker import SpeechWorker

        folder = self.scene.project.voices if folder is None else folder
        speech_worker = SpeechWorker(
            None if folder is None else Path(values.path("folder", folder))
        )
        self.use_voice_queue(VoiceQueue(speech_worker, waits=values.flag("wait", wait)))

    def warm_voices(self) -> None:
        """Internal: wait until every agent's voice is loaded."""
        self.voice_queue.warm_now(self._simulation, self.voices)

    def use_voice_queue(self, voice_queue: VoiceQueue) -> None:
        """Internal: change where voices come from."""
        self.submit(commands.UseVoices(voice_queue.speech_worker is not None))
        self.voice_queue = voice_queue
        voice_queue.expect(*self._agents)

    @property
    def waits_for_a_voice(self) -> bool:
        """Internal: whether someone would be speaking, if their voice were ready."""
        return self.voice_queue.holds_up(self._simulation)

    @property
    def subtitles(self) -> list[Subtitle]:
        """For each agent that is speaking: its name, a line of `text`, and how much is `said`."""
        return self._simulation.subtitles()

    def step(self, dt: float) -> list[Event]:
        """Advance by `dt` seconds, and return the events since the last step, in order of time."""
        self._check_open()
        simulation = self._simulation
        end = simulation.clock.time + values.step(dt)
        while simulation.timings.voiced and (
            delivery := self.voice_queue.delivery(simulation, self.voices)
        ):
            self.submit(delivery)
        (self.journal or simulation).advance_to(end)
        return (self.journal or simulation.clock).take_events()

    def close(self) -> None:
        """Finish the recording, and take no more commands or steps. Poses can still be read.

        Raises if the recording had stopped early, as on a full disk.
        """
        was_open, self._closed = not self._closed, True
        if self.voice_queue.speech_worker:
            self.voice_queue.speech_worker.close()
        if was_open and self.journal:
            self.journal.stop(stage_ends=True)
            if self.journal.failure:
                raise self.journal.failure

    def submit(self, command: commands.Command) -> int | str | None:
        """Internal: the one way by which anything on a stage is changed."""
        self._check_open()
        if (under_way := command.repeats(self._simulation)) is not None:
            return under_way
        if isinstance(command, ENDS_A_STREAM):
            for stream in self._streams.get(command.agent, ()):
                stream.catch_up()
        journal, simulation = self.journal, self._simulation
        result = journal.carry_out(command) if journal else command.carry_out(simulation)
        if isinstance(command, commands.AddAgent):
            self._roll, self._agents[command.name] = None, self._handle(command.name)
            self.voice_queue.expect(command.name)
        elif isinstance(command, commands.RemoveAgent):
            del self._agents[command.agent], self._streams[command.agent]
            self.voices.pop(command.agent, None)
            self._roll = None
        return result

    def bodies(self, *, copy: bool = True) -> PosedBodies:
        """Internal: what there is to draw, in the order of `agents`.

        With no `copy`, the arrays are the stage's own, which its next step changes.
        """
        posed = self._simulation.cast.posed()
        if self._roll is None:
            members = posed.members.values()
            rows = np.array([each.row for each in members], int)
            self._roll = *kinds_of([each.character for each in members]), rows
        faces = posed.faces(slice(self._roll[2].max(initial=-1) + 1))
        bodies = PosedBodies(*self._roll, posed.positions, posed.orientations, faces)
        return bodies.copy() if copy else bodies

    def body_of(self, name: str | None) -> tuple[Character, Pose] | None:
        """Internal: one agent's, or with no name the first's. None if it is not on the stage."""
        posed = self._simulation.cast.posed()
        member = posed.members.get(name or next(iter(posed.members), ""))
        return (member.character, posed.pose(member.row)) if member else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_open(self) -> None:
        if self._closed:
            raise ShosaError("this stage is closed; make a new one")


def _seed(seed: int) -> int:
    if isinstance(seed, bool) or not isinstance(seed, numbers.Integral) or abs(seed) >= 2**63:
        raise BadValueError("seed must be a whole number of at most 63 bits")
    return int(seed)
