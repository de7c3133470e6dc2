"""The slow part of showing a scene. It is all arrays, so any thread may make it."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from shosa.figures.prop_models import build_prop, cached_props
from shosa.figures.props import Prop
from shosa.motion.ground import Ground
from shosa.motion.mesh import Surface
from shosa.scenes.files import Light, Scene
from shosa.view.creases import Lines, find_creases
from shosa.view.floor_light import FloorLight, bake_floor_light


class SceneModels(NamedTuple):
    props: list[tuple[Prop, Sequence[Surface]]]  # all but those that can be picked up
    creases: list[Lines]  # of each of those
    floor_light: FloorLight
    things: dict[Prop, tuple[Sequence[Surface], Lines]]  # each built at the origin


def scene_models(scene: Scene, *, bare: bool = False) -> SceneModels:
    """A `bare` one has only the things that can be picked up."""
    props = tuple(prop for prop in scene.props if prop.role == "thing" or not bare)
    return _models(props, scene.light, scene.ground, is_built_in=not (scene.file or bare))


@functools.lru_cache(maxsize=4)
def _models(
    props: tuple[Prop, ...], light: Light, ground: Ground, *, is_built_in: bool
) -> SceneModels:
    fixed = tuple(prop for prop in props if prop.role != "thing")
    built = cached_props(fixed) if is_built_in else [*map(build_prop, fixed)]
    placed, things = list(zip(fixed, built, strict=True)), {}
    for prop in props:
        if prop.role == "thing":
            surfaces = build_prop(prop._replace(place=(0, 0, 0), facing=0.0))
            things[prop] = surfaces, find_creases(surfaces)
    floor_light = bake_floor_light(placed, light, ground)
    return SceneModels(placed, [*map(find_creases, built)], floor_light, things)
