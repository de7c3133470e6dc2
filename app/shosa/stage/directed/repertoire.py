"""The graph of a set of clips; with none, of takes that an agent performs on a stage of its own."""

import functools
import math
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from shosa.cache import Arrays, baked
from shosa.directing import tracks
from shosa.directing.graph import Graph
from shosa.directing.reel import Reel
from shosa.directing.tracks import RATE
from shosa.motion.clip import Clip
from shosa.motion.clip_angles import in_one_hemisphere
from shosa.motion.jit import Array
from shosa.motion.skeleton import HIPS
from shosa.paths import ASSETS, stamp
from shosa.stage import commands
from shosa.stage.director import Director
from shosa.stage.scenes import load_scene
from shosa.verbs.library import built_in
from shosa.verbs.posture_graph import STAND, posture_graph
from shosa.walkers.choice import clip_files
from shosa.walkers.clips.synthetic import SCRIPTS, Script

PERFORMER = "hana"
IDLE = 0.5  # the amount of idle motion in the takes
STANDING, HELD, PAUSE = 8.0, 2.5, 0.4  # s: of the stand, in a posture, and around each take
LONGEST = 20.0  # s that an action is waited for


def graph_of(motions: Sequence[str]) -> Graph:
    """Built, unless that was done of the same files lately."""
    return _graph(tuple((file.absolute(), stamp(file)) for file in clip_files(motions)))


@functools.lru_cache(maxsize=3)
def _graph(files: tuple[tuple[Path, object], ...]) -> Graph:
    sources = sorted([*ASSETS.glob("*.toml"), *ASSETS.glob("verbs/*.toml")])
    key = b"".join(path.read_bytes() for path in sources)
    takes = baked("stand-take", key, __name__, lambda: {"": _Shoot().take(_stand)})
    if files:
        clips = [takes[""], *(each for path, _ in files for each in tracks.captured(path))]
        return Graph(Reel(clips, [""] * len(clips)))
    takes |= baked("whole-takes", key, __name__, _perform)
    return Graph(Reel(list(takes.values()), [name.partition("#")[0] for name in takes]))


def _perform() -> Arrays:
    acts = {f"#{n}": functools.partial(_walk, script) for n, script in enumerate(SCRIPTS)}
    acts |= {verb: functools.partial(_gesture, verb) for verb in built_in().gestures}
    postures = [each for each in posture_graph().posture if each != STAND]
    acts |= {posture: functools.partial(_assume, posture) for posture in postures}
    return {name: _Shoot().take(act) for name, act in acts.items()}


class _Shoot:
    def __init__(self) -> None:
        self.director = Director(load_scene("floor"), 0)
        self.director.carry_out(commands.AddAgent(PERFORMER))
        self.director.carry_out(commands.SetIdle(PERFORMER, IDLE))
        self.director.advance_to(1.0)
        self._hips: list[Array] = []
        self._rotations: list[Array] = []

    def take(self, act: Callable[["_Shoot"], None]) -> Array:
        self.film(PAUSE)
        act(self)
        skeleton = self.director.cast.members[PERFORMER].character.skeleton
        rotations = in_one_hemisphere(np.array(self._rotations))
        return tracks.track_of(Clip("", skeleton, np.array(self._hips), rotations, 1 / RATE))

    def film(self, seconds: float) -> None:
        director = self.director
        for _ in range(round(seconds * RATE)):
            director.advance_to(director.time + 1 / RATE)
            self._hips.append(director.cast.positions[0, HIPS].copy())
            self._rotations.append(director.cast.rotations[0].copy())

    def film_through(self, command: commands.Command, then: float) -> None:
        action, until = self.director.carry_out(command), self.director.time + LONGEST
        while self.director.time < until and not any(
            event.kind == "finished" and event.action == action
            for event in self.director.take_events()
        ):
            self.film(1 / RATE)
        self.film(then)


def _stand(shoot: _Shoot) -> None:
    shoot.film(STANDING)


def _gesture(verb: str, shoot: _Shoot) -> None:
    shoot.film_through(commands.Play(PERFORMER, verb), 2 * PAUSE)


def _assume(posture: str, shoot: _Shoot) -> None:
    shoot.film_through(commands.Assume(PERFORMER, posture), HELD)
    shoot.film_through(commands.Assume(PERFORMER, STAND), 2 * PAUSE)


def _walk(script: Script, shoot: _Shoot) -> None:
    for degrees, metres, seconds in script:
        carriage = shoot.director.cast.carriages[0]
        (x, _, z), heading = carriage.hips, carriage.heading + math.radians(degrees)
        goal = x + metres * math.sin(heading), z + metres * math.cos(heading)
        shoot.director.carry_out(commands.GoTo(PERFORMER, *goal))
        shoot.film(seconds)
