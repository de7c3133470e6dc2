"""Draws a scene's props and floor, and leaves out the walls that stand in the camera's way."""

import math
from collections.abc import Sequence

import numpy as np
from panda3d import core as p3d
from scipy.spatial.transform import Rotation

from shosa.figures.joinery import panel
from shosa.figures.props import Prop
from shosa.figures.shapes import moved
from shosa.motion.ground import Ground
from shosa.motion.mesh import Material, Surface
from shosa.scenes.files import Scene
from shosa.view import gpu
from shosa.view.camera import Ray
from shosa.view.creases import attach_creases
from shosa.view.grounding import lay_ground
from shosa.view.picking import hit_box, hit_triangles
from shosa.view.scene_models import scene_models
from shosa.view.shadows import on_floor
from shosa.view.things import Things

# Nearer things first, so that less is shaded and then covered.
ORDERS = {"hole": 12, "furniture": 20, "wall": 22, "ceiling": 24, "ground": 25, "floor": 26}
LID_ORDER, LID_HEIGHT = 13, 0.003  # m; a hole's lid is unseen, but keeps the ground out of it
ENDLESS_FLOOR_ORDER = 30
WALL_CLEARANCE = 0.15  # m; a wall goes as the camera comes this close, before it cuts the lens


def in_the_way(prop: Prop, eye: np.ndarray) -> bool:
    """Whether the camera is behind this wall or above this ceiling."""
    x, y, z = eye - prop.place
    if prop.role == "wall":
        return bool(x * math.sin(prop.facing) + z * math.cos(prop.facing) < WALL_CLEARANCE)
    return prop.role == "ceiling" and bool(y > -WALL_CLEARANCE)


def _box(surfaces: Sequence[Surface]) -> np.ndarray:
    """(2, 3) the lowest and the highest corner."""
    points = np.concatenate([mesh.positions for mesh, _ in surfaces] or [np.zeros((1, 3))])
    return np.array([points.min(axis=0), points.max(axis=0)])


def _blocks(box: np.ndarray, eye: np.ndarray, subject: np.ndarray) -> bool:
    if ((box[0] < subject) & (subject < box[1])).all():  # as on a seat
        return False
    distance = math.dist(eye, subject)
    back = Ray(subject, (eye - subject) / distance)  # from the subject, as the eye may be inside
    return hit_box(back, box[0], box[1]) < distance


class Scenery:
    def __init__(self, parent: p3d.NodePath, scene: Scene, *, bare: bool = False) -> None:
        """A `bare` one has only the things that can be picked up."""
        self._root = parent.attach_new_node(scene.name)
        lay_ground(parent, scene.ground)
        self._pictures: dict[Material, p3d.Texture] = {}
        self._models, creases, baked, things = scene_models(scene, bare=bare)
        self._boxes = [_box(surfaces) for _, surfaces in self._models]
        gpu.Uniform(self._root, "placement", (4, 4)).set(np.eye(4))
        self.things = Things(self._root, scene, things)
        self._receivers: list[tuple[p3d.NodePath, list[str]]] = []  # each with its shader's macros
        self._landings: list[np.ndarray] = []  # on the floor: the least x and z, and minus the most
        self._sun = np.array(scene.light.toward)
        self._nodes = [self._attach(prop, surfaces) for prop, surfaces in self._models]
        for node, lines in zip(self._nodes, creases, strict=True):
            attach_creases(node, lines)
        self._are_shadowed = np.ones(len(self._receivers), bool)

        floor_light = gpu.texture(baked.pixels, repeats=False)
        floor_light.set_minfilter(p3d.SamplerState.FT_linear)
        self._root.set_shader_inputs(floor_light=floor_light, floor_region=baked.region)

        sky, floor, grid = scene.backdrop
        if floor is not None and not bare:
            defines = ["GRID"] * grid + ["FURNISHED"] * bool(self._models)
            program = gpu.shader("endless.vert", "endless.frag", *defines)
            endless = gpu.attach(self._root, gpu.square(), program, ENDLESS_FLOOR_ORDER)
            endless.set_shader_inputs(sky_colour=sky, floor_colour=floor)

    def _attach(self, prop: Prop, surfaces: Sequence[Surface]) -> p3d.NodePath:
        node = self._root.attach_new_node(prop.kind)
        node.set_shader_input("foot", float(prop.place[1]))
        for mesh, material in surfaces:
            if material not in self._pictures:
                repeats = material.glow == 0
                self._pictures[material] = gpu.texture(material.texture, repeats=repeats)
            if prop.role in ("floor", "ground"):
                fragment = "floor.frag"
            else:
                fragment = "paper.frag" if material.glow == 1 else "prop.frag"
            plain = ["PLAIN"] if material.texture is None else []
            shape = gpu.geom(gpu.mesh_columns(mesh), mesh.triangles)
            part = gpu.attach(
                node, shape, gpu.shader("prop.vert", fragment, *plain), ORDERS[prop.role]
            )
            part.set_shader_inputs(picture=self._pictures[material], glow=material.glow)
            if fragment == "prop.frag":
                landing = on_floor(mesh.positions, self._sun)
                self._receivers.append((part, plain))
                self._landings.append(np.append(landing.min(axis=0), -landing.max(axis=0)))
        if prop.role == "hole":
            self._attach_lid(node, prop)
        return node

    @staticmethod
    def _attach_lid(node: p3d.NodePath, hole: Prop) -> None:
        width, _, depth = hole.size
        flat = panel((-width / 2, LID_HEIGHT, depth / 2), (width, 0, 0), (0, 0, -depth))
        mesh = moved(flat, Rotation.from_rotvec((0, hole.facing, 0)).as_matrix(), hole.place)
        shape = gpu.geom(gpu.mesh_columns(mesh), mesh.triangles)
        lid = gpu.attach(node, shape, gpu.shader("prop.vert", "paper.frag"), LID_ORDER)
        lid.set_shader_inputs(picture=gpu.texture(None), glow=0.0)
        lid.set_attrib(p3d.ColorWriteAttrib.make(p3d.ColorWriteAttrib.C_off))

    def set_filtering(self, filtering: gpu.Filtering) -> None:
        filtering.apply(self._pictures.values())

    def cut_away(self, eye: np.ndarray, subject: np.ndarray | None) -> None:
        """Also hide the furniture between the eye and the `subject`."""
        for (prop, _), node, box in zip(self._models, self._nodes, self._boxes, strict=True):
            covers = subject is not None and prop.role == "furniture" and _blocks(box, eye, subject)
            if covers or in_the_way(prop, eye):
                node.hide()
            else:
                node.show()

    def take_shadows(self, low: np.ndarray, high: np.ndarray) -> None:
        """Only what lies between these corners of the shadows' map is made to read it."""
        within = (np.reshape(self._landings, (-1, 4)) - np.append(high, -low)).max(axis=1) < 0
        for index in np.flatnonzero(within != self._are_shadowed):
            part, defines = self._receivers[index]
            unshadowed = [] if within[index] else ["UNSHADOWED"]
            part.set_shader(gpu.shader("prop.vert", "prop.frag", *defines, *unshadowed))
        self._are_shadowed = within

    def triangles(self, eye: np.ndarray) -> np.ndarray:
        """(n, 3, 3) the corners of all that is drawn for this eye."""
        shown = (
            s for prop, surfaces in self._models if not in_the_way(prop, eye) for s in surfaces
        )
        return np.concatenate([np.empty((0, 3, 3)), *(m.positions[m.triangles] for m, _ in shown)])

    def kind_at(self, ray: Ray) -> str | None:
        """Of the nearest prop that is drawn along a ray."""
        hits = [
            (hit_triangles(ray, mesh.positions[mesh.triangles]), prop.kind)
            for prop, surfaces in self._models
            if not in_the_way(prop, ray.origin)
            for mesh, _ in surfaces
        ]
        distance, kind = min(hits, default=(math.inf, ""))
        return kind if distance < math.inf else None

    def put_away(self) -> None:
        self._root.detach_node()

    def bring_back(self, parent: p3d.NodePath, ground: Ground) -> None:
        self._root.reparent_to(parent)
        lay_ground(parent, ground)
