"""Draws the things that can be picked up, wherever they are now."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from panda3d import core as p3d
from scipy.spatial.transform import Rotation

from shosa.figures.props import Prop
from shosa.hands.things import Placement, things_among
from shosa.motion.mesh import Surface
from shosa.scenes.files import Scene
from shosa.view import gpu, picking
from shosa.view.camera import Ray
from shosa.view.creases import Lines, attach_creases
from shosa.view.depth_map import COARSE, FINE, attach_caster
from shosa.view.skins import GHOST_ORDER

ORDER = 18
HAND_REACH = 0.1  # m from the wrist to the palm
PICK_MARGIN = 0.025  # m by which a click may miss one


class ThingGhost(NamedTuple):
    """A translucent copy of a thing, which shows through whatever is in front of it."""

    name: str
    placement: Placement
    colour: tuple[float, float, float, float]


class Things:
    def __init__(
        self,
        parent: p3d.NodePath,
        scene: Scene,
        models: Mapping[Prop, tuple[Sequence[Surface], Lines]],
    ) -> None:
        self._models = models
        self._things = things_among(scene.named_props)
        self._matrices: dict[str, np.ndarray] = {}
        self._parent, self._nodes = (
            parent,
            {name: self._model(parent, name) for name in self._things},
        )
        self._ghosts: dict[tuple[str, int], tuple[p3d.NodePath, gpu.Uniform]] = {}

    def _model(
        self, parent: p3d.NodePath, name: str, fragment: str = "thing.frag", order: int = ORDER
    ) -> tuple[p3d.NodePath, gpu.Uniform]:
        node, prop = parent.attach_new_node(name), self._things[name].prop
        surfaces, creases = self._models[prop]
        if order == ORDER:
            attach_creases(node, creases)
        for mesh, material in surfaces:
            shape = gpu.geom(gpu.mesh_columns(mesh), mesh.triangles)
            part = gpu.attach(node, shape, gpu.shader("prop.vert", fragment, "THING"), order)
            if order == ORDER:
                attach_caster(node, shape, COARSE | FINE)
            picture = gpu.texture(material.texture, repeats=True)
            part.set_shader_inputs(picture=picture, glow=material.glow)
        return node, gpu.Uniform(node, "placement", (4, 4))

    def haunt(self, ghosts: Sequence[ThingGhost]) -> None:
        for node, _ in self._ghosts.values():
            node.hide()
        for index, (name, placement, colour) in enumerate(ghosts):
            if name not in self._things:  # the scene has just changed
                continue
            if (name, index) not in self._ghosts:
                made = self._model(self._parent, name, "thing_ghost.frag", GHOST_ORDER)
                made[0].set_transparency(p3d.TransparencyAttrib.M_alpha)
                made[0].set_depth_test(False)
                self._ghosts[name, index] = made
            node, uniform = self._ghosts[name, index]
            node.set_shader_input("tint", colour)
            uniform.set(_matrix(placement))
            node.show()

    def place(self, placements: Mapping[str, Placement]) -> None:
        """One that is not named lies where the scene has it."""
        for name, thing in self._things.items():
            self._matrices[name] = matrix = _matrix(placements.get(name, thing.home))
            self._nodes[name][1].set(matrix)

    def show_only_near(self, hands: np.ndarray) -> None:
        """Hide those that are out of reach of these (n, 3) wrists."""
        for name, matrix in self._matrices.items():
            reach = HAND_REACH + max(self._things[name].prop.size)
            if (np.linalg.norm(hands - matrix[:3, 3], axis=1) < reach).any():
                self._nodes[name][0].show()
            else:
                self._nodes[name][0].hide()

    def capsules(self) -> tuple[np.ndarray, np.ndarray]:
        """The ends (n, 2, 3) and radii (n,) of one along the longest side of each that is shown."""
        ends, radii = [], []
        for name, matrix in self._matrices.items():
            if not self._nodes[name][0].is_hidden():
                size = self._things[name].prop.size
                radii.append(math.sqrt(math.prod(size) / max(size)) / 2)
                reach = matrix[:3, size.index(max(size))] * (max(size) / 2 - radii[-1])
                middle = matrix[:3, 3] + matrix[:3, 1] * size[1] / 2
                ends.append((middle - reach, middle + reach))
        return np.reshape(ends, (-1, 2, 3)), np.array(radii)

    def hit(self, ray: Ray) -> tuple[float, str | None]:
        """The distance to the nearest along a ray, and its name."""
        hits: list[tuple[float, str | None]] = [(math.inf, None)]
        for name, matrix in self._matrices.items():
            origin, direction = (ray.origin - matrix[:3, 3], ray.direction) @ matrix[:3, :3]
            width, height, depth = self._things[name].prop.size
            high = np.add((width / 2, height, depth / 2), PICK_MARGIN)
            low = np.array([-high[0], 0.0, -high[2]])
            hits.append((picking.hit_box(Ray(origin, direction), low, high), name))
        return min(hits, key=lambda hit: hit[0])


def _matrix(placement: Placement) -> np.ndarray:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = Rotation.from_quat(placement.turn).as_matrix(), placement.place
    return matrix
