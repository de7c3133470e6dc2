"""Draws an imported material: chooses its shader, and gives that its numbers and textures."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from panda3d import core as p3d

from shosa.motion.expressions import SHAPE
from shosa.motion.mesh import Material
from shosa.motion.shading import TINTED, Map, Toon, Wrap
from shosa.view import gpu

WRAPS: dict[Wrap, Any] = {
    "repeat": p3d.SamplerState.WM_repeat,
    "clamp": p3d.SamplerState.WM_clamp,
    "mirror": p3d.SamplerState.WM_mirror,
}
COLOURED = ("emission", "shade", "matcap", "rim")  # the maps that are in sRGB
LOD_BIAS = -0.75  # which keeps a face or a label sharp from afar


class Pictures:
    """One skin's textures. Pixels that several materials or maps share are uploaded once."""

    def __init__(self) -> None:
        self._made: dict[object, p3d.Texture] = {}

    def of(self, source: Material | Map, *, srgb: bool = False) -> p3d.Texture:
        pixels = source.pixels if isinstance(source, Map) else source.texture
        memory = None if pixels is None else (pixels.ctypes.data, pixels.shape)
        if (key := (memory, source.wrap, source.blocky, srgb)) not in self._made:
            across, down = (WRAPS[each] for each in source.wrap)
            sampler = p3d.SamplerState()
            sampler.wrap_u, sampler.wrap_v, sampler.lod_bias = across, down, LOD_BIAS * srgb
            sampler.magfilter = sampler.FT_nearest if source.blocky else sampler.FT_linear
            self._made[key] = gpu.texture(pixels, srgb=srgb)
            self._made[key].default_sampler = sampler
        return self._made[key]

    def __iter__(self) -> Iterator[p3d.Texture]:
        return iter(self._made.values())


def program(material: Material, *defines: str) -> p3d.Shader:
    """It is compiled with only what this material uses."""
    shading, own = material.shading, [f"{name.upper()}_MAP" for name in material.maps]
    if shading:
        own.append("TOON" if isinstance(shading, Toon) else "PBR")
    if isinstance(shading, Toon) and any(shading.scroll):
        own.append("SCROLLS")
    if material.tints:
        own.append("TINTED")
    return gpu.shader("material.vert", "material.frag", *own, *defines)


def inputs(material: Material, pictures: Pictures) -> dict[str, Any]:
    """The uniforms of `program`. Those of its shading have the names of that one's fields."""
    fields = material.shading._asdict() if material.shading else {}
    found: dict[str, Any] = {n: v if isinstance(v, tuple) else float(v) for n, v in fields.items()}
    found |= {"emission": material.emission, "normal_scale": material.normal_scale}
    found["picture"] = pictures.of(material, srgb=True)
    for name, each in material.maps.items():
        place, first = np.zeros((4, 4)), 2 * each.uv_set
        place[:2, first : first + 2], place[2, :2] = each.transform[:, :2], each.transform[:, 2]
        found[f"{name}_map"] = pictures.of(each, srgb=name in COLOURED)
        found[f"{name}_place"] = p3d.LMatrix4f(*place.ravel().tolist())
    if tints := material.tints:
        rows = gpu.Rows("tints")
        table = [(*t.change, SHAPE[t.expression], TINTED.index(t.colour), 0, 0) for t in tints]
        rows.upload(np.array(table))
        found |= {"tints": rows.texture, "tint_count": len(tints)}
    return found
