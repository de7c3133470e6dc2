"""Everything that can be asked of a stage, as small plain values.

Making a command checks its own values; the stage checks what depends on its state. Either way a
refusal comes before anything has changed. Commands encode as JSON, tagged by their `do`.
"""

import re

import msgspec

from shosa.errors import BadValueError
from shosa.ik.gaze import INFLUENCES
from shosa.ik.reach.tasks import LESSER_TASKS
from shosa.motion.skeleton import SIDES
from shosa.scripts.utterance import Utterance
from shosa.scripts.words import speakable
from shosa.stage import values
from shosa.verbs.adverbs import MOST_ADVERB
from shosa.verbs.splice import TRANSITIONS

MOST_IDLE = 2.0


def _tag(name: str) -> str:
    return re.sub(r"(?<=.)([A-Z])", r"-\1", name).lower()


class _Command(msgspec.Struct, tag=_tag, tag_field="do", forbid_unknown_fields=True):
    pass


class AddAgent(_Command):
    name: str
    character: str | None = None
    at: tuple[float, ...] = (0.0, 0.0)
    facing: float = 0.0
    walker: str = "steps"
    motions: tuple[str, ...] = ()
    ghost: bool = False  # it and the bodies of other walkers pass through each other

    def __post_init__(self) -> None:
        self.name = values.label("an agent's name", self.name)
        self.at = values.point("at", self.at, 2)
        self.facing = values.radians("facing", self.facing)


class RemoveAgent(_Command):
    agent: str


class LoadVerb(_Command):
    path: str


class LoadClip(_Command):
    path: str
    take: str | None = None  # one of the file's animations; by default the first

    def __post_init__(self) -> None:
        if not isinstance(self.take, str | None):
            raise BadValueError(f"take must be an animation's name, not {self.take!r:.60}")


class SetAdverbs(_Command):
    agent: str
    adverbs: dict[str, float]

    def __post_init__(self) -> None:
        self.adverbs = {
            axis: values.number(axis, value, -MOST_ADVERB, MOST_ADVERB)
            for axis, value in self.adverbs.items()
        }


class SetIdle(_Command):
    agent: str
    amount: float

    def __post_init__(self) -> None:
        self.amount = values.number("the amount of idle motion", self.amount, 0, MOST_IDLE)


class SetTransition(_Command):
    agent: str
    transition: str

    def __post_init__(self) -> None:
        self.transition = values.choice("transition", self.transition, TRANSITIONS)


class SetWalker(_Command):
    agent: str
    walker: str
    motions: tuple[str, ...] = ()


class Play(_Command):
    agent: str
    verb: str
    hold: bool = False
    queue: bool = False
    target: tuple[float, ...] | None = None  # (x, y, z), or (x, z) on the floor

    def __post_init__(self) -> None:
        self.hold, self.queue = values.flag("hold", self.hold), values.flag("queue", self.queue)
        if self.target is not None:
            self.target = values.point("target", self.target, 3, 2)


class Stop(_Command):
    agent: str


class GoTo(_Command):
    agent: str
    x: float
    z: float
    facing: float | None = None

    def __post_init__(self) -> None:
        self.x, self.z = values.metres("x", self.x), values.metres("z", self.z)
        if self.facing is not None:
            self.facing = values.radians("facing", self.facing)


class LookAt(_Command):
    agent: str
    target: str | tuple[float, ...] | None = None  # an agent's name, "camera", a point, or nothing
    influence: str = "trunk"

    def __post_init__(self) -> None:
        if not isinstance(self.target, str | None):
            self.target = values.point("target", self.target, 3, 2)
        self.influence = values.choice("influence", self.influence, INFLUENCES)


class MoveViewer(_Command):
    """Says where the camera is, for those who look at it."""

    place: tuple[float, ...]

    def __post_init__(self) -> None:
        self.place = values.point("place", self.place, 3)


class Assume(_Command):
    agent: str
    posture: str


class Halt(_Command):
    agent: str


class Reach(_Command):
    agent: str
    hand: str
    point: tuple[float, ...]

    def __post_init__(self) -> None:
        self.hand = values.choice("hand", self.hand, SIDES)
        self.point = values.point("point", self.point, 3)


class Grasp(_Command):
    agent: str
    prop: str
    hand: str = "right"  # for a thing that takes only one

    def __post_init__(self) -> None:
        self.hand = values.choice("hand", self.hand, SIDES)


class Release(_Command):
    agent: str
    at: tuple[float, ...] | None = None  # (x, z) or (x, y, z); by default in front of the agent

    def __post_init__(self) -> None:
        if self.at is not None:
            self.at = values.point("at", self.at, 3, 2)


class SetReachTasks(_Command):
    agent: str
    tasks: dict[str, bool]

    def __post_init__(self) -> None:
        self.tasks = {
            values.choice("task", task, LESSER_TASKS): values.flag(task, on)
            for task, on in self.tasks.items()
        }


class Say(_Command):
    agent: str
    text: str
    beats: bool = True  # whether the hands and head go along

    def __post_init__(self) -> None:
        self.text, self.beats = speakable(self.text), values.flag("beats", self.beats)


class SetListening(_Command):
    agent: str
    listening: bool

    def __post_init__(self) -> None:
        self.listening = values.flag("listening", self.listening)


class Perform(_Command):
    bml: str
    agent: str | None = None  # for blocks that name none; by default the first

    def __post_init__(self) -> None:
        if not isinstance(self.bml, str):
            raise BadValueError(f"bml must be the text of a script, not {self.bml!r:.60}")


class Ask(_Command):
    topic: str


class UseVoices(_Command):
    """While it is on, speech waits for a `Deliver`."""

    on: bool = True


class Deliver(_Command):
    """How a voice has spoken a text. With no `timing`, that is guessed from the spelling."""

    agent: str
    text: str
    timing: Utterance | None = None
    problem: str = ""  # why there is none

    def __post_init__(self) -> None:
        self.text = speakable(self.text)
        if self.timing:
            self.timing.check(self.text)


ScriptCommand = Perform | Ask | UseVoices | Deliver
AgentCommand = (
    RemoveAgent
    | SetAdverbs
    | SetIdle
    | SetTransition
    | SetWalker
    | Play
    | Stop
    | GoTo
    | Halt
    | LookAt
    | Assume
    | Reach
    | Grasp
    | Release
    | SetReachTasks
    | Say
    | SetListening
)
Command = AddAgent | LoadVerb | LoadClip | MoveViewer | ScriptCommand | AgentCommand
