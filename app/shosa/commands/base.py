"""What all commands share: as JSON, each is tagged by its `do`."""

import re

import msgspec


def _tag(name: str) -> str:
    return re.sub(r"(?<=.)([A-Z])", r"-\1", name).lower()


class Tagged(msgspec.Struct, tag=_tag, tag_field="do", forbid_unknown_fields=True):
    pass
