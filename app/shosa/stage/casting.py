"""Puts a scene's cast, or a script's, on a stage."""

import itertools
import math
import random
from collections.abc import Container, Mapping
from pathlib import Path
from typing import cast

from shosa.bml.script_files import ScriptFile, naming
from shosa.figures.characters import CHARACTERS
from shosa.locomotion.spec import WalkerSpec
from shosa.scenes.files import CastMark, Extras
from shosa.stage.script_sounds import perform_command
from shosa.stage.stage import Stage
from shosa.verbs.adverbs import EMOTIONS

MOST_ADDED = 12  # agents that a script's names put on the stage
APART = 1.0  # m between them
LONGEST_NAME = 14  # that an agent gets from its character's file, so that it fits its button


def add_cast(
    stage: Stage,
    characters: str | Mapping[int, str] | None,
    choice: WalkerSpec,
) -> list[str]:
    """Add the scene's agents, and return the cast's names in the order of their places.

    `characters` replace the scene's own, by place from 0; a single one takes the first place.
    The agents keep the scene's names. A scene with no cast gets Hana.
    """
    cast = list(stage.scene.cast) or [CastMark("hana", "hana", (0.0, 0.0), 0.0)]
    by_place = {0: characters} if isinstance(characters, str) else characters or {}
    for place, mark in enumerate(cast):
        if character := by_place.get(place):
            cast[place] = CastMark(mark.name, character, mark.at, mark.facing)
    for mark in cast:
        stage.add_agent(
            mark.name,
            character=mark.character,
            at=mark.at,
            facing=mark.facing,
            walker=choice.walker,
            motions=choice.motions,
        )
    if stage.scene.crowd:
        _add_extras(stage, stage.scene.crowd, choice)
    return [mark.name for mark in cast]


def _add_extras(stage: Stage, extras: Extras, choice: WalkerSpec) -> None:
    """Each has a mood of its own, near one of the named emotions."""
    luck, area, walker, motions = random.Random(stage.probe.seed), extras.area, *choice[:2]
    agents = []
    for count, at in enumerate(extras.places, 1):
        name, facing = free_name(f"extra {count}", stage.agents), luck.uniform(-math.pi, math.pi)
        character = luck.choice(sorted(CHARACTERS))
        agent = stage.add_agent(
            name, character=character, at=at, facing=facing, walker=walker, motions=motions
        )
        emotion = luck.choice(list(EMOTIONS.values()))
        agent.set_adverbs(
            **{axis: 0.8 * each + luck.uniform(-0.2, 0.2) for axis, each in emotion.items()}
        )
        agents.append(agent)
    for agent in agents:  # which needs them posed, and that is done once for all
        agent.roam((area.low_x, area.high_x), (area.low_z, area.high_z))


def put_on(stage: Stage, file: ScriptFile) -> int:
    """Add the agents that it names and the stage lacks, and perform it."""
    blocks = file.script.every_block
    named = [
        name for block in blocks for name in (block.agent, *(b.agent for b in block.behaviours))
    ]
    missing = [name for name in dict.fromkeys(named) if name and name not in stage.agents]
    with naming(file.path):
        for index, name in enumerate(missing[:MOST_ADDED]):
            row, column = divmod(index, 4)
            stage.add_agent(name, at=(APART * (1.6, -1.8, 2.6, -2.8)[column], APART * row))
        return cast(int, stage.submit(perform_command(file.text, None, file.path.parent)))


def free_name(character: str, taken: Container[str]) -> str:
    stem = "".join(filter(str.isprintable, Path(character).stem))[:LONGEST_NAME].strip("-_ ")
    stem = stem or "agent"
    names = itertools.chain([stem], (f"{stem} {count}" for count in itertools.count(2)))
    return next(name for name in names if name not in taken)
