"""Builds a prop's meshes, in its place in the world."""

import functools
from collections.abc import Callable, Iterator, Sequence

from scipy.spatial.transform import Rotation

from shosa.figures import building, furniture, grounds, shapes, things, workshop
from shosa.figures.model_cache import cached_model
from shosa.figures.props import Prop
from shosa.motion.mesh import Material, Mesh, Surface

BUILDERS: dict[str, Callable[[Prop], Iterator[Surface]]] = {
    "tatami": building.tatami,
    "boards": workshop.boards,
    "ceiling": building.ceiling,
    "wall": building.wall,
    "window": building.window,
    "shoji": building.shoji,
    "fusuma": building.fusuma,
    "tokonoma": building.tokonoma,
    "byoubu": furniture.byoubu,
    "table": furniture.table,
    "cushion": furniture.cushion,
    "lantern": furniture.lantern,
    "flowers": furniture.flowers,
    "box": furniture.box,
    "gravel": grounds.gravel,
    "platform": grounds.platform,
    "steps": grounds.steps,
    "slope": grounds.slope,
    "hole": grounds.hole,
    "pole": grounds.pole,
    "hedge": grounds.hedge,
    "bowl": things.bowl,
    "fan": things.fan,
    "tray": things.tray,
    "bench": workshop.bench,
    "glass": workshop.glass,
    "hammer": workshop.hammer,
    "wheel": workshop.wheel,
    "flywheel": workshop.wheel,
}


@functools.lru_cache(maxsize=8)
def cached_props(props: tuple[Prop, ...]) -> list[Sequence[Surface]]:
    """A built-in scene's, which are kept together so that they still share their materials."""
    return cached_model(props, __name__, lambda: [build_prop(prop) for prop in props])


@functools.lru_cache(maxsize=128)  # so that going back to a scene is quick
def build_prop(prop: Prop) -> Sequence[Surface]:
    """One surface for each of its materials."""
    meshes: dict[Material, list[Mesh]] = {}
    for mesh, material in BUILDERS[prop.kind](prop):
        meshes.setdefault(material, []).append(mesh)
    turn = Rotation.from_rotvec((0, prop.facing, 0)).as_matrix()
    return [
        Surface(shapes.moved(shapes.joined(parts), turn, prop.place), material)
        for material, parts in meshes.items()
    ]
