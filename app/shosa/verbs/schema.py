"""What a verb file may say. `docs/verbs.md` explains each key; angles are in degrees."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import force_setattr

from shosa.formats.toml_file import OurWord, Table, spelling
from shosa.verbs.adverbs import BUILT_IN
from shosa.verbs.flow.schema import Shaped
from shosa.verbs.verb import Kind
from shosa.verbs.weights import MOST_EXAMPLES
from shosa.vocabulary import spelt

MOST_KEYS = 200
MOST_POSES = 200
MOST_SECONDS = 30.0

Degrees = Annotated[float, Meta(ge=-180, le=180)]
Metres = Annotated[float, Meta(ge=-2.5, le=2.5)]
Share = Annotated[float, Meta(ge=-2, le=2)]
Factor = Annotated[float, Meta(ge=0.2, le=5)]
Support = Annotated[float, Meta(ge=0, le=3)]
Point = tuple[Metres, Metres, Metres]
Direction = Literal["out", "in", "up", "down", "forward", "back"] | Point
Axis = Annotated[str, spelling(lambda axis: spelt(axis, BUILT_IN))]
Adverbs = dict[Axis, Annotated[float, Meta(ge=-1.5, le=1.5)]]
Phase = Literal["ready", "stroke", "hold", "relax"]


class Arm(Table, frozen=True):
    wrist: Point | None = None
    palm: Direction | None = None
    fingers: Direction | None = None
    elbow: Degrees | None = None
    flex: Degrees | None = None
    shoulder: tuple[Degrees, Degrees] | None = None
    hand: OurWord | None = None
    aim: Share | None = None


class Bend(Table, frozen=True):
    bend: Degrees | None = None
    turn: Degrees | None = None
    tilt: Degrees | None = None


class Hips(Bend, frozen=True):
    shift: Point | None = None


class Knees(Table, frozen=True):
    left: Degrees | None = None
    right: Degrees | None = None


class Face(Table, frozen=True):
    smile: Share | None = None
    brows: Share | None = None
    sorrow: Share | None = None
    lids: Share | None = None
    mouth: Share | None = None
    blink: Share | None = None
    spread: Share | None = None
    wink: Share | None = None


class Change(Table, frozen=True):
    left: Arm | None = None
    right: Arm | None = None
    both: Arm | None = None
    hips: Hips | None = None
    knees: Knees | None = None
    trunk: Bend | None = None
    head: Bend | None = None
    eyes: Bend | None = None
    face: Face | None = None


class KeyPose(Change, frozen=True):
    like: str | None = None
    mirror: str | None = None


class Key(Table, frozen=True):
    pose: str
    seconds: Annotated[float, Meta(ge=0.05, le=MOST_SECONDS)]
    phase: Phase | None = None
    hit: bool = False


class Stretch(Table, frozen=True):
    ready: Factor = 1.0
    stroke: Factor = 1.0
    hold: Factor = 1.0
    relax: Factor = 1.0
    end: Factor = 1.0


class GaitTable(Table, frozen=True):
    stride: Annotated[float, Meta(ge=0.2, le=4)] | None = None
    cadence: Annotated[float, Meta(ge=40, le=240)] | None = None
    bounce: Annotated[float, Meta(ge=0.05, le=5)] | None = None
    lift: Annotated[float, Meta(ge=0.05, le=5)] | None = None
    width: Annotated[float, Meta(ge=0.02, le=0.5)] | None = None
    briskness: Factor | None = None
    sway: Annotated[float, Meta(ge=0.01, le=2.5)] | None = None
    unevenness: Annotated[float, Meta(ge=0.01, le=3)] | None = None


class Example(Table, frozen=True):
    at: Adverbs
    stretch: Factor | Stretch = 1.0
    amplitude: Annotated[float, Meta(ge=0, le=4)] = 1.0
    support: Support = 1.0
    pose: dict[str, Change] = {}  # noqa: RUF012  (msgspec copies it)
    gait: GaitTable = GaitTable()


class Heading(Shaped, frozen=True):
    name: str | None = None
    about: Annotated[str, Meta(max_length=500)] = ""
    shortcut: Annotated[str, Meta(max_length=1)] = ""
    conversational: bool = False
    parts: tuple[Literal["trunk", "head", "left-arm", "right-arm"], ...] = ()
    hold: Literal["still", "repeat"] = "still"
    entry: Annotated[float, Meta(ge=0, le=1)] = 0.0
    mirror: bool = False
    gait: GaitTable = GaitTable()


class VerbFile(Heading, frozen=True, kw_only=True):
    keys: Annotated[tuple[Key, ...], Meta(min_length=1, max_length=MOST_KEYS)]
    pose: Annotated[dict[str, KeyPose], Meta(max_length=MOST_POSES)]
    kind: Kind = "gesture"
    support: Support = 1.0
    trail: Annotated[float, Meta(ge=0, le=0.2)] = 0.0
    example: Annotated[tuple[Example, ...], Meta(max_length=MOST_EXAMPLES - 1)] = ()

    def __post_init__(self) -> None:
        spell_poses(self.pose, self.keys)


def spell_poses(poses: dict[str, KeyPose], keys: Iterable[Table]) -> None:
    """Give each mention of `rest` or of a file's own pose the letter case of its name."""
    known = [*poses, "rest"]
    for table in (*poses.values(), *keys):
        for key in ("pose", "like", "mirror"):
            if name := getattr(table, key, None):
                force_setattr(table, key, spelt(name, known))


class HandShape(Table, frozen=True):
    curl: tuple[Degrees, Degrees, Degrees, Degrees]  # index to little, for each finger's joints
    spread: Degrees = 0.0  # between neighbouring fingers
    thumb: tuple[Degrees, Degrees, Degrees] = (0.0, 0.0, 0.0)  # under the palm, closed, curled


class BodyFile(Table, frozen=True):
    rest: Arm
    hand: dict[str, HandShape]
