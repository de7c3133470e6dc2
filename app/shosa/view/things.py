"""Draws the things that can be picked up, wherever they are now."""

import math
from collections.abc import Mapping

import numpy as np
from panda3d import core as p3d
from scipy.spatial.transform import Rotation

from shosa.figures.prop_models import build_prop
from shosa.stage.hands.things import Placement, things_among
from shosa.stage.scenes import Scene
from shosa.view import gpu, picking
from shosa.view.camera import Ray

ORDER = 18
PICK_MARGIN = 0.025  # m by which a click may miss one


class Things:
    def __init__(self, parent: p3d.NodePath, scene: Scene) -> None:
        self._things = things_among(scene.named_props)
        self._matrices: dict[str, np.ndarray] = {}
        self._uniforms: dict[str, gpu.Uniform] = {}
        for name, thing in self._things.items():
            node = parent.attach_new_node(name)
            self._uniforms[name] = gpu.Uniform(node, "placement", (4, 4))
            for mesh, material in build_prop(thing.prop._replace(place=(0, 0, 0), facing=0.0)):
                shape = gpu.geom(gpu.mesh_columns(mesh), mesh.triangles)
                part = gpu.attach(node, shape, gpu.shader("prop.vert", "prop.frag"), ORDER)
                picture = gpu.texture(material.texture, repeats=True)
                part.set_shader_inputs(picture=picture, glow=material.glow)

    def place(self, placements: Mapping[str, Placement]) -> None:
        """One that is not named lies where the scene has it."""
        for name, thing in self._things.items():
            place, turn = placements.get(name, thing.home)
            self._matrices[name] = matrix = np.eye(4)
            matrix[:3, :3], matrix[:3, 3] = Rotation.from_quat(turn).as_matrix(), place
            self._uniforms[name].set(matrix)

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
