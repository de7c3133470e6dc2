"""Puts a scene's cast on a stage."""

import itertools
from collections.abc import Container
from pathlib import Path

from shosa.stage.scenes import CastMark
from shosa.stage.stage import Stage
from shosa.walkers.choice import Choice

LONGEST_NAME = 14  # that an agent gets from its character's file, so that it fits its button


def add_cast(
    stage: Stage, character: str | None, choice: Choice, *, keep_names: bool = False
) -> None:
    """`character` takes the first place. A scene with no cast gets Hana.

    A script knows the agents by the scene's names, so needs `keep_names`.
    """
    cast = list(stage.scene.cast) or [CastMark("hana", "hana", (0.0, 0.0), 0.0)]
    if character:
        name = cast[0].name if keep_names else free_name(character, [m.name for m in cast[1:]])
        cast[0] = CastMark(name, character, cast[0].at, cast[0].facing)
    for mark in cast:
        stage.add_agent(
            mark.name,
            character=mark.character,
            at=mark.at,
            facing=mark.facing,
            walker=choice.walker,
            motions=choice.motions,
        )


def free_name(character: str, taken: Container[str]) -> str:
    stem = "".join(filter(str.isprintable, Path(character).stem))[:LONGEST_NAME].strip("-_ ")
    stem = stem or "agent"
    names = itertools.chain([stem], (f"{stem} {count}" for count in itertools.count(2)))
    return next(name for name in names if name not in taken)
