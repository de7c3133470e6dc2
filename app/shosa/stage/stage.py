"""The public face of a stage."""

import numbers
import os
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Self, cast

from shosa.errors import BadValueError, ShosaError
from shosa.motion.character import Character
from shosa.motion.jit import Array
from shosa.motion.kinematics import Pose
from shosa.stage import commands, values
from shosa.stage.agent import Agent
from shosa.stage.director import Director
from shosa.stage.events import Event
from shosa.stage.scenes import Scene, load_scene

MOST_STEP = 3600.0  # s


class Stage:
    """A scene with agents in it: a function of its seed, its commands and its time steps.

    `scene` is "floor", "room" or a scene file. A new stage has no agents.
    """

    def __init__(self, scene: str | os.PathLike[str] = "floor", seed: int = 0) -> None:
        if isinstance(seed, bool) or not isinstance(seed, numbers.Integral) or abs(seed) >= 2**64:
            raise BadValueError("seed must be a whole number of at most 64 bits")
        self.scene: Scene = load_scene(_path("scene", scene))
        self.director: Director = Director(self.scene.ground, int(seed))  # both are internal
        self._agents: dict[str, Agent] = {}
        self._closed: bool = False

    @property
    def time(self) -> float:
        """Seconds so far."""
        return self.director.time

    @property
    def agents(self) -> Mapping[str, Agent]:
        return MappingProxyType(self._agents)

    @property
    def gestures(self) -> tuple[str, ...]:
        """The verbs that `play` takes."""
        return tuple(self.director.cast.troupe.library.gestures)

    def add_agent(
        self,
        name: str,
        *,
        character: str | None = None,
        at: Sequence[float] | Array = (0.0, 0.0),
        facing: float = 0.0,
        walker: str = "steps",
    ) -> Agent:
        """Stand an agent on the floor. Its character is the built-in of its name, or else Hana."""
        self.submit(commands.AddAgent(name, character, cast(tuple[float, ...], at), facing, walker))
        return self._agents[name]

    def remove_agent(self, name: str) -> None:
        self.submit(commands.RemoveAgent(name))

    def load_verb(self, path: str | os.PathLike[str]) -> str:
        """Add the verb in a file, in place of any of the same name, and return its name."""
        return cast(str, self.submit(commands.LoadVerb(_path("path", path))))

    def step(self, dt: float) -> list[Event]:
        """Advance by `dt` seconds, and return the events since the last step, in order of time."""
        self._check_open()
        if type(dt) is not float or not 0 < dt <= MOST_STEP:
            dt = values.number("dt", dt, 0, MOST_STEP)
            if dt == 0:
                raise BadValueError(f"dt must be above 0 and at most {MOST_STEP:g} seconds")
        return self.director.step(dt)

    def close(self) -> None:
        """Take no more commands or steps. The last poses can still be read."""
        self._closed = True

    def submit(self, command: commands.Command) -> int | str | None:
        """Internal: the one way by which anything on a stage is changed."""
        self._check_open()
        result = self.director.carry_out(command)
        if isinstance(command, commands.AddAgent):
            member = self.director.cast.members[command.name]
            self._agents[command.name] = Agent(member, self.director, self.submit)
        elif isinstance(command, commands.RemoveAgent):
            del self._agents[command.agent]
        return result

    def bodies(self) -> list[tuple[Character, Pose]]:
        """Internal: what there is to draw, in the order of `agents`."""
        posed = self.director.posed_cast()
        return [(member.character, posed.pose(member.row)) for member in posed.members.values()]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_open(self) -> None:
        if self._closed:
            raise ShosaError("this stage is closed; make a new one")


def _path(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise BadValueError(f"{name} must be text or a path, not {value!r:.60}")
    return os.fsdecode(value)
