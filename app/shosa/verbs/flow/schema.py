"""The keys of a file that shape a motion, whether it is a verb or a scene's routine."""

from typing import Annotated

from msgspec import Meta

from shosa.formats.toml_file import Keys, Source, Table
from shosa.verbs.flow import timeline

Suddenness = Annotated[float, Meta(ge=-1, le=1)]


class Shaped(Table, frozen=True):
    flow: tuple[tuple[float, ...], ...] = ()
    attack: Suddenness = 0.0
    decay: Suddenness = 0.0


def shaping_of(table: Shaped, source: Source, keys: Keys = ()) -> timeline.Shaping:
    try:
        return timeline.Shaping(timeline.checked(table.flow), table.attack, table.decay)
    except timeline.FaultyEntry as fault:
        raise source.error((*keys, "flow", fault.index), fault.cause) from None
