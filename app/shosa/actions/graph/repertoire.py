"""The graph of a set of clips; with none, of takes that an agent performs on a stage of its own."""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from shosa.actions.body import Action
from shosa.actions.gesture import Gesture
from shosa.actions.posture import Assume
from shosa.actions.walk import Walk
from shosa.actions.world import World
from shosa.cache import Arrays, baked
from shosa.figures.characters import CHARACTERS
from shosa.graphs import tracks
from shosa.graphs.database import MotionDatabase
from shosa.graphs.exercises import EXERCISES, exercise
from shosa.graphs.graph import Graph
from shosa.graphs.tracks import RATE
from shosa.locomotion.clips.synthetic import FAR, WALKS, Script
from shosa.locomotion.spec import WalkerSpec, clip_files
from shosa.motion.clip import Clip
from shosa.motion.clip_angles import in_one_hemisphere
from shosa.motion.jit import Array
from shosa.motion.skeleton import HIPS
from shosa.paths import ASSETS, stamp
from shosa.scenes.files import load_scene
from shosa.verbs.adverbs import RUN
from shosa.verbs.library import built_in
from shosa.verbs.posture_graph import STAND, posture_graph

PERFORMER = "hana"
IDLE = 0.5  # the amount of idle motion in the takes
STANDING, HELD, PAUSE = 8.0, 2.5, 0.4  # s: of the stand, in a posture, and around each take
LONGEST = 20.0  # s that an action is waited for
RUNS: list[Script] = [
    *([(0, 4 + 10 * run, 6.5, run)] for run in (0.55, 0.8, 1.3)),
    [(0, FAR, 1.5), (0, FAR, 1.8, 0.7), (60, FAR, 1.5, 0.7), (150, FAR, 2.6, 0.7), (0, FAR, 2.5)],
]
BRISK = {"energy": 1.0, "size": 0.5}  # the adverbs of a fast walk
HASTES = (1.0, 1.22)  # at which it is played, for 1.5 and 1.8 m/s
WAVES = (0.0, 1.5)  # sizes of the waves that go on


def graph_of(motions: Sequence[str], exercises: bool = False) -> Graph:
    """Built, unless that was done of the same files lately.

    With `exercises`, the synthetic takes also have runs, jumps, stoops and more waves.
    """
    files = tuple((file.absolute(), stamp(file)) for file in clip_files(motions))
    return _graph(files, exercises and not files)


@functools.lru_cache(maxsize=3)
def _graph(files: tuple[tuple[Path, object], ...], exercises: bool) -> Graph:
    sources = sorted([*ASSETS.glob("*.toml"), *ASSETS.glob("verbs/*.toml")])
    key = b"".join(path.read_bytes() for path in sources)
    takes = baked("stand-take", key, __name__, lambda: {"": _Shoot().take(_stand)})
    if files:
        clips = [takes[""], *(each for path, _ in files for each in tracks.captured(path))]
        return Graph(MotionDatabase(clips, [""] * len(clips)))
    takes |= baked("whole-takes", key, __name__, _perform)
    if exercises:
        takes |= baked("exercise-takes", key, __name__, _exercise)
    return Graph(MotionDatabase(list(takes.values()), [name.partition("#")[0] for name in takes]))


def _perform() -> Arrays:
    acts = {f"#{n}": functools.partial(_walk, script) for n, script in enumerate(WALKS)}
    verbs = built_in().named(conversational=False)
    acts |= {verb: functools.partial(_gesture, verb) for verb in verbs}
    postures = [each for each in posture_graph().posture if each != STAND]
    acts |= {posture: functools.partial(_assume, posture) for posture in postures}
    return {name: _Shoot().take(act) for name, act in acts.items()}


def _exercise() -> Arrays:
    acts = {f"#run{n}": functools.partial(_walk, script) for n, script in enumerate(RUNS)}
    acts |= {f"wave#{size}": functools.partial(_keep_waving, size) for size in WAVES}
    takes = {name: _Shoot().take(act) for name, act in acts.items()}
    brisk = _Shoot().clip(_walk_briskly)
    for haste in HASTES:
        takes[f"#brisk{haste}"] = tracks.track_of(replace(brisk, frame_time=1 / RATE / haste))
    stand = _Shoot().clip(_stand)
    return takes | {name: tracks.track_of(exercise(name, stand)) for name in EXERCISES}


class _Shoot:
    def __init__(self) -> None:
        self._world = World(load_scene("floor"), 0)
        self.body = self._world.add(PERFORMER, CHARACTERS[PERFORMER], WalkerSpec(), (0.0, 0.0, 0.0))
        self.body.set_idle(IDLE)
        self._world.advance_to(1.0)
        self._hips: list[Array] = []
        self._rotations: list[Array] = []

    def take(self, act: Callable[["_Shoot"], None]) -> Array:
        return tracks.track_of(self.clip(act))

    def clip(self, act: Callable[["_Shoot"], None]) -> Clip:
        self.film(PAUSE)
        act(self)
        skeleton = self.body.member.character.skeleton
        rotations = in_one_hemisphere(np.array(self._rotations))
        return Clip("", skeleton, np.array(self._hips), rotations, 1 / RATE)

    def film(self, seconds: float) -> None:
        world = self._world
        for _ in range(round(seconds * RATE)):
            world.advance_to(world.time + 1 / RATE)
            self._hips.append(world.cast.positions[0, HIPS].copy())
            self._rotations.append(world.cast.rotations[0].copy())

    def film_through(self, action: Action, then: float) -> None:
        self.body.start(action)
        until = self.body.time + LONGEST
        while self.body.time < until and not action.outcome:
            self.film(1 / RATE)
        self.film(then)


def _stand(shoot: _Shoot) -> None:
    shoot.film(STANDING)


def _gesture(verb: str, shoot: _Shoot) -> None:
    shoot.film_through(Gesture(shoot.body, verb), 2 * PAUSE)


def _keep_waving(size: float, shoot: _Shoot) -> None:
    shoot.body.set_adverbs({"size": size})
    shoot.body.start(wave := Gesture(shoot.body, "wave", hold=True))
    shoot.film(2 * HELD)
    wave.stop(shoot.body)
    shoot.film(HELD)


def _walk_briskly(shoot: _Shoot) -> None:
    shoot.body.set_adverbs(BRISK)
    _walk([(0, 8.0, 7.0)], shoot)


def _assume(posture: str, shoot: _Shoot) -> None:
    shoot.film_through(Assume(posture), HELD)
    shoot.film_through(Assume(STAND), 2 * PAUSE)


def _walk(script: Script, shoot: _Shoot) -> None:
    for degrees, metres, seconds, *run in script:
        if any(len(leg) > 3 for leg in script):
            shoot.body.set_adverbs({RUN: sum(run)})
        base_pose = shoot.body.base_pose
        (x, _, z), heading = base_pose.hips, base_pose.heading + math.radians(degrees)
        goal = x + metres * math.sin(heading), z + metres * math.cos(heading)
        shoot.body.start(Walk(float(goal[0]), float(goal[1])))
        shoot.film(seconds)
