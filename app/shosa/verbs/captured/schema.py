"""What a verb file with clips may say. `docs/clip-verbs.md` explains each key."""

from typing import Annotated, Literal

from msgspec import Meta

from shosa.formats.toml_file import Table
from shosa.verbs.schema import Adverbs, GaitTable, Heading
from shosa.verbs.weights import MOST_EXAMPLES

MOST_KEY_TIMES = 40
LEAST_GAP = 0.02  # s between two key-times
BEAT = "beat"  # a key-time that only lines the clips up
STRIDE = ("left", "right", "left")  # a walk's key-times: the heel strikes

KeyName = Literal["start", "ready", "stroke", "beat", "hold", "relax", "end", "left", "right"]


class ClipExample(Table, frozen=True):
    file: Annotated[str, Meta(min_length=1, max_length=4096)]
    times: Annotated[tuple[float, ...], Meta(max_length=MOST_KEY_TIMES)]
    at: Adverbs = {}  # noqa: RUF012  (msgspec copies it)
    take: str | None = None
    mirror: bool = False
    gait: GaitTable = GaitTable()


class ClipVerbFile(Heading, frozen=True, kw_only=True):
    key_times: Annotated[tuple[KeyName, ...], Meta(max_length=MOST_KEY_TIMES)]
    clip: Annotated[tuple[ClipExample, ...], Meta(min_length=1, max_length=MOST_EXAMPLES)]
    kind: Literal["gesture", "walk"] = "gesture"
