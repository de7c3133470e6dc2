"""Bakes a drawn face to textures, for programs that do not have Shosa's shader."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from panda3d import core as p3d

from shosa.formats.gltf.actors import Patches, gazes_of
from shosa.formats.gltf.skin_writer import cut
from shosa.motion.jit import Array
from shosa.motion.kinematics import FACE
from shosa.motion.mesh import Features, Material, Skin, SkinPart
from shosa.motion.take import Take
from shosa.view import gpu, output
from shosa.view.crowd import lips_of
from shosa.view.screen import capture
from shosa.view.skins import set_features

WHOLE = (512, 512)  # pixels
FRONT = 0.1  # how far a normal must point forward for features to show, as in face.frag
BLUSH = (0.75, 0.45)  # with no smile, and for each unit of it, as in face.frag
MARGIN = 0.004  # m round each picture, so that its neighbours do not bleed into it
MOST_PICTURES = 72  # of each region
ALIKE = 0.7  # mm by which two faces may differ and share a picture
CONTROLS = (*FACE, "left", "up", "pressed", "bitten", "teeth", "tongue")
FEELING = 4  # how many of those, from the first, the face under the patches has


class Region(NamedTuple):
    name: str
    low: tuple[float, float]  # in the face's uvs
    high: tuple[float, float]
    pixels: tuple[int, int]
    reaches: Mapping[str, float]  # mm by which each control that shows here moves a line


_EYES = {"smile": 4, "brows": 6, "sorrow": 7, "lids": 5, "blink": 14, "wink": 14}
_EYES |= {"left": 19, "up": 14}
_MOUTH = {"smile": 8, "mouth": 16, "spread": 7, "pressed": 3, "bitten": 3, "teeth": 3, "tongue": 3}
REGIONS = (
    Region("eyes", (-0.062, -0.016), (0.062, 0.038), (340, 170), _EYES),
    Region("mouth", (-0.028, -0.08), (0.028, -0.043), (224, 192), _MOUTH),
)


def with_baked_face(skin: Skin, take: Take) -> tuple[Skin, list[Patches]]:
    """The skin with the take's median feeling, and patches for whatever else its face does."""
    controls = np.hstack([take.faces[:, : len(FACE)], gazes_of(take), lips_of(take.faces)])
    usual = np.zeros(len(CONTROLS))
    usual[:FEELING] = np.median(controls[take.present, :FEELING], axis=0)
    controls[~take.present] = usual
    parts: list[SkinPart] = []
    patches: list[Patches] = []
    for part in skin.parts:
        if features := part.material.features:
            is_front = (part.mesh.normals[part.mesh.triangles, 2] > FRONT).all(axis=1)
            front = cut(part, is_front)
            parts.append(_textured("face", front, features, usual[None], usual, WHOLE)[0])
            parts.append(replace(cut(part, ~is_front), material=Material()))
            patches += _patches(front, features, controls, usual)
        else:
            parts.append(part)
    return replace(skin, parts=tuple(parts)), patches


def _patches(
    face: SkinPart, features: Features, controls: Array, usual: Array
) -> Iterator[Patches]:
    corners = face.mesh.uvs[face.mesh.triangles]
    for name, low, high, pixels, reaches in REGIONS:
        scales = np.array([reaches.get(control, 0.0) for control in CONTROLS])
        frames, shown = _spread(controls * scales, usual * scales)
        if frames:
            within = ((corners.max(axis=1) > low) & (corners.min(axis=1) < high)).all(axis=1)
            painted = _textured(name, cut(face, within), features, controls[frames], usual, pixels)
            yield Patches(name, *painted, shown)


def _spread(points: Array, first: Array) -> tuple[list[int], Array]:
    """A few points that are near to all, and each one's nearest; -1 where that is `first`."""
    chosen: list[int] = []
    nearest, gaps = np.full(len(points), -1), np.linalg.norm(points - first, axis=1)
    while gaps.max() > ALIKE and len(chosen) < MOST_PICTURES:
        chosen.append(int(gaps.argmax()))
        own = np.linalg.norm(points - points[chosen[-1]], axis=1)
        nearest[own < gaps], gaps = len(chosen) - 1, np.minimum(own, gaps)
    return chosen, nearest


def _textured(
    name: str,
    part: SkinPart,
    features: Features,
    faces: Array,
    usual: Array,
    pixels: tuple[int, int],
) -> tuple[SkinPart, Array]:
    """It gets a grid of a picture for each face. Also returns the shifts of its uvs to each."""
    mesh = part.mesh
    (left, bottom), (right, top) = mesh.uvs.min(axis=0) - MARGIN, mesh.uvs.max(axis=0) + MARGIN
    root = p3d.NodePath("face")
    flat = gpu.attach(root, gpu.square(), gpu.shader("face_bake.vert", "face.frag", "BAKED"), 0)
    flat.set_depth_test(False)
    flat.set_shader_inputs(
        region=tuple(map(float, (left, bottom, right, top))),
        skin_colour=tuple(mesh.colours.mean(axis=0).tolist()),
        light_colour=(1.0, 1.0, 1.0),
    )
    (width, height), engine = pixels, p3d.GraphicsEngine.get_global_ptr()
    columns = math.ceil(math.sqrt(len(faces) * height / width))
    rows = math.ceil(len(faces) / columns)
    grid = np.zeros((rows, height, columns, width, 3), np.uint8)
    buffer = output.open_output(engine, pixels, "face", offscreen=True)
    try:
        output.show(root, buffer)
        for index, face in enumerate(faces.tolist()):
            # The cheeks keep one blush, or a patch's edge would show.
            blush = np.dot(BLUSH, (1, usual[0])) / max(np.dot(BLUSH, (1, face[0])), 0.1)
            set_features(flat, features._replace(blush=float(features.blush * blush)))
            flat.set_shader_inputs(expression=(*face[:4],), motion=(*face[4:8],))
            flat.set_shader_inputs(gaze=(*face[8:10],), lips=(*face[10:],))
            engine.render_frame()
            grid[index // columns, :, index % columns] = np.asarray(capture(buffer))
    finally:
        engine.remove_window(buffer)
    texture = grid.reshape(rows * height, columns * width, 3)
    spare = [(0, 2 ** math.ceil(math.log2(side)) - side) for side in texture.shape[:2]]
    texture = np.pad(texture, [*spare, (0, 0)], "edge")  # older viewers want powers of two
    cell = np.divide(pixels, texture.shape[1::-1])
    uvs = (mesh.uvs - (left, top)) / (right - left, bottom - top) * cell
    textured = replace(
        part,
        mesh=replace(mesh, uvs=uvs, colours=np.ones_like(mesh.colours)),
        material=replace(part.material, name=name, texture=texture, wrap=("clamp", "clamp")),
    )
    return textured, np.column_stack(np.divmod(range(len(faces)), columns)[::-1]) * cell
