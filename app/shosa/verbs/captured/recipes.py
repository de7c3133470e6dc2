"""Builds the verbs of a fetched set of clips, by its recipe in `assets/recipes`."""

from pathlib import Path
from typing import Literal

from shosa.formats.toml_file import Table, read_toml
from shosa.paths import ASSETS
from shosa.verbs.captured.draft import Draft, DraftClip


class Recipe(Table, frozen=True):
    clip: str  # a clip's file name, with {verb} and {style} in it
    credit: str
    verbs: dict[str, Literal["gesture", "walk"]]
    styles: dict[str, dict[str, float]]


def drafts(name: str, folder: Path) -> dict[str, Draft]:
    """By the verbs' names, with no key-times yet. Most sets have none."""
    path = ASSETS / "recipes" / f"{name}.toml"
    if not path.is_file():
        return {}
    recipe, found = read_toml(path, Recipe).value, {}
    for verb, kind in recipe.verbs.items():
        clips = [
            DraftClip(folder / recipe.clip.format(verb=verb, style=style), dict(at))
            for style, at in recipe.styles.items()
        ]
        found[f"{name}-{verb}"] = Draft(kind, clips, top={"about": recipe.credit})
    return found


def build_verbs(name: str, folder: Path) -> list[Path]:
    """Write the set's verb files beside its clips. One that is there, perhaps edited, is kept."""
    paths = []
    for verb, draft in drafts(name, folder).items():
        paths.append(folder / f"{verb}.toml")
        if not paths[-1].is_file():
            draft.top["name"] = verb
            draft.find_key_times()
            draft.write(paths[-1])
    return paths
