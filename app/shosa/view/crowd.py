"""Draws bodies: skinned on the GPU from one buffer, with one instanced draw for each material."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from panda3d import core as p3d

from shosa.figures.characters import CHARACTERS
from shosa.motion.character import Character
from shosa.motion.expressions import SHAPES, shape_weights
from shosa.motion.kinematics import Pose
from shosa.motion.look_at import with_mapped_eyes
from shosa.motion.mesh import Skin
from shosa.motion.posed_bodies import PosedBodies
from shosa.motion.skeleton import EYE
from shosa.motion.skinning import dual_quaternions
from shosa.motion.visemes import FF, PP, SPOKEN, TEETH, TONGUE
from shosa.view import detail, gpu
from shosa.view.buffers import GAZE, SHAPES_FROM, write_palette
from shosa.view.materials import Pictures
from shosa.view.skins import attach_casters, attach_ghost, attach_skin
from shosa.view.sorting import TAG, Layers


class Ghost(NamedTuple):
    """A translucent body of one colour, which casts no shadow."""

    character: Character
    pose: Pose
    colour: tuple[float, float, float, float]  # sRGB and opacity, each from 0 to 1


class Kind(NamedTuple):
    character: Character
    level: int  # of detail
    swings: bool  # whether its pose has extra joints


class Model(NamedTuple):
    node: p3d.NodePath
    skin: Skin
    joints: np.ndarray  # those that move it
    binds: np.ndarray  # as `write_palette` reads them
    width: int  # floats of the palette for each body
    pictures: Pictures


KEPT_MODELS = 12  # that are not in use, in case they come back
SHAPE_FLOATS = -(-len(SHAPES) // 4) * 4


def lips_of(faces: np.ndarray) -> np.ndarray:
    """(n, 4) how far the lips are pressed and bitten, and the lower teeth and the tongue show."""
    said = faces[:, -len(SPOKEN) :]
    return np.column_stack([said[:, PP], said[:, FF], said @ TEETH, said @ TONGUE])


@functools.lru_cache(maxsize=32)
def _skin(kind: Kind) -> tuple[Skin, np.ndarray]:
    skin = kind.character.load_skin()
    skin = detail.coarser(skin if kind.swings else detail.stiff(skin), kind.level)
    if kind.level >= detail.JOINTED and kind.character.name in CHARACTERS:
        return detail.on_large_bones(skin)
    return skin, np.arange(len(skin.bind_pose[0]))


def _groups(bodies: PosedBodies, levels: Sequence[np.ndarray]) -> dict[Kind, np.ndarray]:
    groups = {}
    for level, indices in enumerate(levels):
        parts = {False: indices}
        if level < detail.SWINGING and bodies.extras:
            swings = np.array([each in bodies.extras for each in indices.tolist()], bool)
            parts = {True: indices[swings], False: indices[~swings]}
        for swinging, part in parts.items():
            kinds = bodies.kinds[part]
            for index, character in enumerate(bodies.characters if len(part) else ()):
                if len(own := part[kinds == index]):
                    groups[Kind(character, level, swinging)] = own
    return groups


def _write(
    model: Model, bodies: PosedBodies, indices: np.ndarray, dyes: np.ndarray, out: np.ndarray
) -> None:
    """Fill these bodies' rows of the palette."""
    skin, rows = model.skin, bodies.rows[indices]
    positions, orientations, faces = bodies.positions, bodies.orientations, bodies.faces
    if skin.springs or skin.eye_ranges:
        positions, orientations, faces = positions[rows], orientations[rows], faces[rows]
        rows = np.arange(len(rows))
    if skin.springs:
        extras = np.array([bodies.extras[each] for each in indices.tolist()])
        positions = np.concatenate([positions, extras[..., :3]], axis=1)
        orientations = np.concatenate([orientations, extras[..., 3:]], axis=1)
    write_palette(positions, orientations, faces, rows, dyes, model.joints, model.binds, out)
    if skin.expressions:
        weights = shape_weights(skin.expressions, faces[rows], out[:, GAZE : GAZE + 2])
        out[:, SHAPES_FROM : SHAPES_FROM + len(SHAPES)] = weights
    if skin.eye_ranges:
        head = slice(max(EYE) + 1)
        mapped = with_mapped_eyes(skin.eye_ranges, orientations[:, head])
        motions = dual_quaternions(skin, positions[:, head], mapped).reshape(len(rows), -1)
        out[:, -8 * len(model.joints) :][:, : motions.shape[1]] = motions


class Crowd:
    def __init__(self, parent: p3d.NodePath, *, ghostly: bool = False) -> None:
        self._palette, self._is_ghostly = gpu.Rows("palette"), ghostly
        self._root = parent.attach_new_node("crowd")
        self._root.set_shader_input("palette", self._palette.texture)
        self._models: dict[Kind, Model] = {}
        self._places: dict[Kind, gpu.Uniform] = {}
        self._counts: dict[Kind, int] = {}
        self._filtering = gpu.Filtering()
        self._layers, self._layered = Layers(self._root), list[tuple[p3d.NodePath, int, Pose]]()

    def pose(
        self, bodies: PosedBodies, levels: Sequence[np.ndarray], dyed_from: int | None = None
    ) -> None:
        """`levels` are as from `detail.ranked`. From one body on, their cloth is dyed to differ."""
        groups = _groups(bodies, levels)
        self._recast({kind: len(indices) for kind, indices in groups.items()})
        size = sum(self._models[kind].width * count for kind, count in self._counts.items())
        palette, self._layered, at, first = self._palette.to_fill(size), [], 0, 0
        for kind, indices in groups.items():
            model = self._models[kind]
            self._places[kind].set((first, at // 4, model.width // 4))
            is_dyed = dyed_from is not None and kind.character.name in CHARACTERS
            dyes = indices - (dyed_from - 1 if dyed_from is not None and is_dyed else len(bodies))
            out = palette[at : at + len(indices) * model.width].reshape(-1, model.width)
            _write(model, bodies, indices, dyes, out)
            for place, index in enumerate(
                indices.tolist() if model.node.has_python_tag(TAG) else ()
            ):
                texel = (at + place * model.width) // 4
                self._layered.append((model.node, texel, bodies[index][1]))
            at, first = at + out.size, first + len(indices)

    def set_filtering(self, filtering: gpu.Filtering) -> None:
        self._filtering = filtering
        for model in self._models.values():
            filtering.apply(model.pictures)

    def sort(self, eye: np.ndarray) -> None:
        """Put the see-through parts of the bodies last posed in order."""
        self._layers.sort(self._layered, eye)

    def _recast(self, counts: dict[Kind, int]) -> None:
        for kind in self._counts.keys() - counts.keys():
            self._models[kind].node.hide()
        for kind in [each for each in self._models if each not in counts][:-KEPT_MODELS]:
            self._models.pop(kind).node.remove_node()
            del self._places[kind]
        for kind, count in counts.items():
            if kind not in self._models:
                self._add_model(kind)
            if count != self._counts.get(kind):
                self._models[kind].node.show()
                self._models[kind].node.set_instance_count(count)
        self._counts = counts

    def _add_model(self, kind: Kind) -> None:
        node, (skin, joints) = self._root.attach_new_node(kind.character.name), _skin(kind)
        first, pictures = SHAPES_FROM + SHAPE_FLOATS * bool(skin.expressions), Pictures()
        node.set_shader_input("joint_texel", first // 4)
        if self._is_ghostly:
            attach_ghost(node, skin)
        else:
            attach_skin(node, skin, pictures, far=kind.level >= detail.SWINGING)
            if kind.level < detail.SWINGING:
                attach_casters(node, skin)
        places, turns = (each[joints] for each in skin.bind_pose)
        binds = np.hstack([turns * (-1, -1, -1, 1), places])
        self._models[kind] = Model(
            node, skin, joints, np.ascontiguousarray(binds), first + 8 * len(joints), pictures
        )
        self._places[kind] = gpu.Uniform(node, "palette_place", (3,))
        self._filtering.apply(pictures)


class Ghosts:
    def __init__(self, parent: p3d.NodePath) -> None:
        self._tints, root = gpu.Rows("tints"), parent.attach_new_node("ghosts")
        root.set_shader_input("tints", self._tints.texture)
        self._crowd = Crowd(root, ghostly=True)
        self._were_shown = False

    def pose(self, ghosts: Sequence[Ghost]) -> None:
        if not (ghosts or self._were_shown):
            return
        bodies, self._were_shown = PosedBodies.of([each[:2] for each in ghosts]), bool(ghosts)
        levels = [np.arange(len(ghosts))]
        self._crowd.pose(bodies, levels)
        order = [index for group in _groups(bodies, levels).values() for index in group]
        self._tints.upload(np.array([ghosts[index].colour for index in order]))
