"""Writes a skin's meshes and materials."""

from dataclasses import replace

import numpy as np

from shosa.formats.gltf.builder import INDICES, VERTICES, Builder, Json
from shosa.formats.gltf.correctives import Correctives, needs_correcting
from shosa.motion.jit import Array
from shosa.motion.mesh import Material, Mesh, SkinPart

MATTE, GLOSSY = 0.9, 0.55  # roughness with no sheen, and with the most


def cut(part: SkinPart, chosen: Array) -> SkinPart:
    """The triangles for which `chosen` is true, and only the vertices that they use."""
    mesh = part.mesh
    used, corners = np.unique(mesh.triangles[chosen], return_inverse=True)
    columns = (column[used] for column in (mesh.positions, mesh.normals, mesh.uvs, mesh.colours))
    positions, normals, uvs, colours = columns
    return replace(
        part,
        mesh=Mesh(positions, normals, uvs, colours, corners.reshape(-1, 3)),
        bones=part.bones[used],
        weights=part.weights[used],
        ink=part.ink[used],
        slack=part.slack[used],
    )


def firm_and_loose(parts: tuple[SkinPart, ...]) -> tuple[list[SkinPart], list[SkinPart]]:
    """Split off the sleeves, so that only its vertices need morph targets."""
    firm, loose = [], []
    for part in parts:
        is_loose = needs_correcting(part)[part.mesh.triangles].any(axis=1)
        if not is_loose.all():
            firm.append(cut(part, ~is_loose))
        if is_loose.any():
            loose.append(cut(part, is_loose))
    return firm, loose


class SkinWriter:
    """A material is written once, however many meshes use it."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._materials: dict[Material, int] = {}

    def firm_mesh(self, name: str, parts: list[SkinPart]) -> int:
        primitives = [self._primitive(part, part.mesh.positions) for part in parts]
        return self._builder.add("meshes", name=name, primitives=primitives)

    def loose_mesh(self, name: str, parts: list[SkinPart], shapes: Correctives) -> int:
        primitives, first = [], 0
        for part in parts:
            own = slice(first, first := first + len(part.mesh.positions))
            primitives.append(self._primitive(part, part.mesh.positions + shapes.mean[own]))
            if len(shapes.targets):
                primitives[-1]["targets"] = [
                    {"POSITION": self._builder.accessor(target[own], VERTICES)}
                    for target in shapes.targets
                ]
        return self._builder.add("meshes", name=name, primitives=primitives)

    def _primitive(self, part: SkinPart, positions: Array) -> Json:
        mesh, weights = part.mesh, part.weights.astype(np.float32)
        columns = {
            "POSITION": positions,
            "NORMAL": mesh.normals,
            "COLOR_0": _linear(mesh.colours),
            "JOINTS_0": np.where(weights > 0, part.bones, 0).astype(np.uint8),
            "WEIGHTS_0": weights,
        }
        if part.material.texture is not None:
            columns["TEXCOORD_0"] = mesh.uvs
        store = self._builder.accessor
        return {
            "attributes": {name: store(values, VERTICES) for name, values in columns.items()},
            "indices": store(mesh.triangles.astype(np.uint32).ravel(), INDICES),
            "material": self._material(part.material),
        }

    def _material(self, material: Material) -> int:
        if material not in self._materials:
            roughness = MATTE + (GLOSSY - MATTE) * material.sheen
            surface: Json = {"metallicFactor": 0.0, "roughnessFactor": roughness}
            name = "glossy" if material.sheen else "plain"
            if material.texture is not None:
                name = "face" if material.features else "fabric"
                texture = self._builder.texture(material.texture, repeats=not material.features)
                surface["baseColorTexture"] = {"index": texture}
            self._materials[material] = self._builder.add(
                "materials", name=f"{name} {len(self._materials)}", pbrMetallicRoughness=surface
            )
        return self._materials[material]


def _linear(srgb: Array) -> Array:
    srgb = srgb.clip(0, 1)
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
