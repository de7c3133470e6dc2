"""Hands a skin's parts to the GPU, each with the passes that its material needs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from panda3d import core as p3d

from shosa.motion.expressions import SHAPE
from shosa.motion.mesh import Features, Skin, SkinPart
from shosa.motion.shading import Pbr, Toon
from shosa.motion.skeleton import HEAD, JAW
from shosa.view import depth_map, detail, gpu, materials
from shosa.view.sorting import add_layer

SKIN_ORDER = 10  # before the scenery, so that less of it is shaded in vain
OUTLINE_ORDER = 45  # after the scenery, to blend with what is behind
GHOST_ORDER = 1_000_000  # after all else
FAINTEST, SOLID, ANY = 0.004, 0.95, 2.0  # opacities
CASTER_CELL = 0.06  # m, within which a coarse caster has one vertex
CASTING = 0.5  # the least opacity that casts a shadow


def attach_skin(
    model: p3d.NodePath, skin: Skin, pictures: materials.Pictures, *, far: bool = False
) -> None:
    """If it is `far`, two bones move a vertex, and no shadow falls on it."""
    model.set_shader_input("head_bones", (HEAD, JAW))
    inked = []
    for part in skin.parts:
        if part.material.shading or part.material.glow == 1:
            _attach_imported(model, skin, part, pictures)
        else:
            _attach_two_toned(model, part, pictures, *["FAR"] * far)
            inked += [part] if part.ink.any() else []
    if inked:
        _attach_outline(model, inked)


def attach_casters(model: p3d.NodePath, skin: Skin) -> None:
    """The shapes by which it shades itself and other bodies."""
    if solid := [each for each in map(_casting, skin.parts) if each]:
        coarse = [detail.clustered(skin, part, CASTER_CELL) for part in solid]
        depth_map.attach_caster(model, _joined(solid), depth_map.FINE, "SKINNED")
        depth_map.attach_caster(model, _joined(coarse), depth_map.COARSE, "SKINNED")


def attach_ghost(model: p3d.NodePath, skin: Skin) -> None:
    """Its depth is drawn first, so that only the nearest surface shows."""
    shape = _joined(skin.parts)
    program = gpu.shader("ghost.vert", "ghost.frag")
    depth = gpu.attach(model, shape, program, GHOST_ORDER)
    depth.set_attrib(p3d.ColorWriteAttrib.make(p3d.ColorWriteAttrib.C_off))
    colour = gpu.attach(model, shape, program, GHOST_ORDER + 1)
    colour.set_attrib(p3d.DepthTestAttrib.make(p3d.RenderAttrib.M_less_equal))
    colour.set_transparency(p3d.TransparencyAttrib.M_alpha)
    colour.set_depth_write(False)


def set_features(face: p3d.NodePath, features: Features) -> None:
    """Give face.frag what tells one character's face from another's."""
    millimetres = 1000 * np.array([features.eye_height, features.lash, features.brow_weight])
    face.set_shader_inputs(
        iris_colour=features.iris,
        brow_colour=features.brow,
        lip_colour=features.lips,
        style=(*millimetres.tolist(), features.blush),
    )


def _columns(part: SkinPart) -> dict[str, np.ndarray]:
    """What skinning.glsl reads."""
    columns = {"vertex": part.mesh.positions, "normal": part.mesh.normals}
    return columns | {"bones": part.bones, "weights": part.weights}


def _joined(parts: Sequence[SkinPart], **more: np.ndarray) -> p3d.Geom:
    """Their bare shapes and any `more` columns, for one draw."""
    columns, firsts = [*map(_columns, parts)], np.cumsum([0, *(len(p.bones) for p in parts)])
    return gpu.geom(
        {name: np.concatenate([each[name] for each in columns]) for name in columns[0]} | more,
        np.concatenate([p.mesh.triangles + at for p, at in zip(parts, firsts, strict=False)]),
    )


def _casting(part: SkinPart) -> SkinPart | None:
    """Its triangles that stop the light, each judged at its middle."""
    mesh, material = part.mesh, part.material
    if material.alpha == "opaque":
        return part
    opacity = mesh.colours[mesh.triangles, 3].mean(axis=1)
    if material.texture is not None and material.texture.shape[2] == 4:
        size = np.array(material.texture.shape[1::-1])
        across, down = (mesh.uvs[mesh.triangles, :2].mean(axis=1) % 1 * (size - 1)).astype(int).T
        opacity *= material.texture[down, across, 3] / 255
    if isinstance(material.shading, Pbr):
        opacity *= 1 - material.shading.transmission
    kept = mesh.triangles[opacity >= CASTING]
    return replace(part, mesh=replace(mesh, triangles=kept)) if len(kept) else None


def _attach_two_toned(
    model: p3d.NodePath, part: SkinPart, pictures: materials.Pictures, *defines: str
) -> None:
    material = part.material
    shape = gpu.geom(gpu.mesh_columns(part.mesh) | _columns(part), part.mesh.triangles)
    fragment = "face.frag" if material.features else "figure.frag"
    needs = {
        "FACE": material.features,
        "CLOTH": material.texture is not None,
        "SHEEN": material.sheen,
    }
    program = gpu.shader(
        "figure.vert", fragment, *defines, *(name for name in needs if needs[name])
    )
    node = gpu.attach(model, shape, program, SKIN_ORDER)
    node.set_two_sided(material.two_sided)
    node.set_shader_inputs(picture=pictures.of(material), sheen=material.sheen)
    if material.features:
        set_features(node, material.features)


def _attach_imported(
    model: p3d.NodePath, skin: Skin, part: SkinPart, pictures: materials.Pictures
) -> None:
    material, shading, (spans, morphs) = part.material, part.material.shading, _morphs(part)
    columns = gpu.mesh_columns(part.mesh) | _columns(part) | {"morph_span": spans}
    shape, inputs = gpu.geom(columns, part.mesh.triangles), materials.inputs(material, pictures)

    def draw(order: int, opacities: tuple[float, float] | None, *defines: str) -> p3d.NodePath:
        program = materials.program(material, *defines, *(["HOLES"] if opacities else []))
        node = gpu.attach(model, shape, program, order)
        node.set_shader_inputs(**inputs, morphs=morphs, opacities=opacities or (0.0, ANY))
        node.set_two_sided(material.two_sided)
        if defines:
            node.set_transparency(p3d.TransparencyAttrib.M_premultiplied_alpha)
        return node

    holes = {"opaque": None, "mask": (material.cutoff, ANY), "blend": (SOLID, ANY)}[material.alpha]
    # Solid texels hide what is behind them, so they need no sorting. MToon has its own order.
    is_whole = isinstance(shading, Toon) or (isinstance(shading, Pbr) and shading.transmission > 0)
    if material.alpha != "blend" or not is_whole:
        draw(SKIN_ORDER + bool(holes), holes)
    for side in (-1, 1)[not material.two_sided :] if material.alpha == "blend" else ():
        layer = draw(0, (FAINTEST, ANY if is_whole else SOLID), "BLENDED")
        cull = p3d.CullFaceAttrib
        layer.set_attrib(cull.make(cull.M_cull_clockwise) if side > 0 else cull.make_reverse())
        layer.set_depth_write(isinstance(shading, Toon) and shading.writes_depth)
        add_layer(model, layer, skin, part, side)
    if isinstance(shading, Toon) and shading.outline_width:
        draw(OUTLINE_ORDER, holes, "OUTLINE").set_attrib(p3d.CullFaceAttrib.make_reverse())


def _morphs(part: SkinPart) -> tuple[np.ndarray, p3d.Texture]:
    """Each vertex's span of entries, and the entries, as morphing.glsl reads them."""
    vertices, entries = [np.zeros(0, int)], [np.zeros((0, 12))]
    for name, morph in part.morphs.items():
        vertices.append(np.flatnonzero(morph.any(axis=1)))
        entries.append(np.zeros((len(vertices[-1]), 12)))
        entries[-1][:, [0, 1, 2, 4, 5, 6, 8, 9]] = morph[vertices[-1]]
        entries[-1][:, 3] = SHAPE[name]
    owners = np.concatenate(vertices)
    counts = np.bincount(owners, minlength=len(part.bones))
    rows = gpu.Rows("morphs")
    rows.upload(np.concatenate(entries)[owners.argsort()])
    return np.column_stack([counts.cumsum() - counts, counts]), rows.texture


def _attach_outline(model: p3d.NodePath, parts: Sequence[SkinPart]) -> None:
    """One draw for them all, in the average colours of their textures."""
    inked, colours = [], []
    for part in parts:
        mesh, texture = part.mesh, part.material.texture
        triangles = mesh.triangles[part.ink[mesh.triangles].any(axis=1)]
        inked.append(replace(part, mesh=replace(mesh, triangles=triangles)))
        cloth = 1.0 if texture is None else texture.mean(axis=(0, 1)) / 255
        colours.append(np.column_stack([mesh.colours[:, :3] * cloth, part.ink]))
    shape = _joined(inked, colour=np.concatenate(colours))
    outline = gpu.attach(model, shape, gpu.shader("outline.vert", "outline.frag"), OUTLINE_ORDER)
    outline.set_attrib(p3d.CullFaceAttrib.make_reverse())
    outline.set_transparency(p3d.TransparencyAttrib.M_alpha)
