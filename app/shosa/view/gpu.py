"""Hands arrays and shaders to Panda3D."""

import functools
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from panda3d import core as p3d
from PIL import Image

from shosa.motion.mesh import Mesh
from shosa.paths import SHADERS

ANISOTROPY = 8
MAIN = p3d.BitMask32.bit(0)  # the mask of the camera that draws the picture
_BLANK = np.full((1, 1, 3), 255, np.uint8)
_STORES: dict[tuple[int, ...], Any] = {
    (3,): p3d.PTA_LVecBase3f,
    (4,): p3d.PTA_LVecBase4f,
    (4, 4): p3d.PTA_LMatrix4f,
}


@functools.cache
def shader(vertex: str, fragment: str, *defines: str) -> p3d.Shader:
    """Each of `defines` is a macro that both stages see."""
    head = "\n" + "".join(f"#define {name}\n" for name in defines)
    first, second = (_source(name).replace("\n", head, 1) for name in (vertex, fragment))
    return p3d.Shader.make(p3d.Shader.SL_GLSL, first, second)


def _source(name: str) -> str:
    text = (SHADERS / name).read_text(encoding="utf-8")
    return re.sub(r'#pragma include "(.*)"', lambda include: _source(include[1]), text)


def mesh_columns(mesh: Mesh) -> dict[str, np.ndarray]:
    return {
        "vertex": mesh.positions,
        "normal": mesh.normals,
        "uv": mesh.uvs,
        "colour": mesh.colours,
    }


def geom(columns: Mapping[str, np.ndarray], triangles: np.ndarray) -> p3d.Geom:
    """Triangles (m, 3), or lines (m, 2), whose vertices have these attributes, each (n, 1 to 4)."""
    layout = p3d.GeomVertexArrayFormat()
    for name, values in columns.items():
        if name == "vertex":
            layout.add_column(name, 3, p3d.Geom.NT_float32, p3d.Geom.C_point)
        else:
            layout.add_column(name, values.shape[1], p3d.Geom.NT_float32, p3d.Geom.C_other)
    vertices = p3d.GeomVertexData(
        "mesh", p3d.GeomVertexFormat.register_format(layout), p3d.Geom.UH_static
    )
    rows = np.hstack(list(columns.values()), dtype=np.float32)
    vertices.modify_array_handle(0).set_data(rows.tobytes())
    indices = (p3d.GeomLines if triangles.shape[1] == 2 else p3d.GeomTriangles)(p3d.Geom.UH_static)
    indices.set_index_type(p3d.Geom.NT_uint32)
    indices.modify_vertices().modify_handle().set_data(triangles.astype(np.uint32).tobytes())
    result = p3d.Geom(vertices)
    result.add_primitive(indices)
    result.set_bounds(p3d.OmniBoundingVolume())
    return result


def attach(parent: p3d.NodePath, shape: p3d.Geom, program: p3d.Shader, order: int) -> p3d.NodePath:
    """Draw `shape` after everything of a lower `order`.

    Panda3D does not know where the shaders will put it, so it is never culled.
    """
    node = p3d.GeomNode("mesh")
    node.add_geom(shape)
    node.set_bounds(p3d.OmniBoundingVolume())
    node.set_final(True)
    path = parent.attach_new_node(node)
    path.set_shader(program)
    path.set_bin("fixed", order)
    return path


def show_only_to(node: p3d.NodePath, mask: p3d.BitMask32) -> None:
    """Only a camera with one of these bits draws it. The world is shown to `MAIN` alone."""
    node.hide(MAIN)
    node.show_through(mask)


def square() -> p3d.Geom:
    """From -1 to 1 in x and y."""
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
    return geom({"vertex": corners}, np.array([(0, 1, 2), (0, 2, 3)]))


def texture(pixels: np.ndarray | None, *, repeats: bool = True, srgb: bool = False) -> p3d.Texture:
    """A texture from (height, width, 3 or 4) bytes; None gives a white one.

    An `srgb` one is filtered and read as linear colour.
    """
    pixels = _BLANK if pixels is None else pixels
    height, width, _ = pixels.shape
    result = p3d.Texture("picture")
    layout = result.F_srgb_alpha if srgb else result.F_rgba8
    result.setup_2d_texture(width, height, result.T_unsigned_byte, layout)
    result.set_ram_image(Image.fromarray(pixels).convert("RGBA").tobytes("raw", "BGRA"))
    if not repeats:
        clamp(result)
    return result


def clamp(picture: p3d.Texture) -> None:
    picture.set_wrap_u(p3d.SamplerState.WM_clamp)
    picture.set_wrap_v(p3d.SamplerState.WM_clamp)


class Filtering(NamedTuple):
    trilinear: bool = True
    anisotropic: bool = False

    def apply(self, pictures: Iterable[p3d.Texture]) -> None:
        kinds = p3d.SamplerState
        for picture in pictures:
            picture.set_minfilter(
                kinds.FT_linear_mipmap_linear if self.trilinear else kinds.FT_linear_mipmap_nearest
            )
            picture.set_anisotropic_degree(ANISOTROPY if self.anisotropic else 1)


class Rows:
    """An array of four-float rows that shaders read as a buffer texture."""

    def __init__(self, name: str) -> None:
        self.texture = p3d.Texture(name)
        self._reserve(1)

    def _reserve(self, count: int) -> None:
        kinds = p3d.Texture
        self.texture.setup_buffer_texture(count, kinds.T_float, kinds.F_rgba32, p3d.Geom.UH_dynamic)

    def upload(self, rows: np.ndarray) -> None:
        self.to_fill(rows.size)[:] = rows.ravel()

    def to_fill(self, size: int) -> np.ndarray:
        """Its first so many floats, which are to be written before the frame is drawn."""
        if size > 4 * self.texture.get_x_size():
            self._reserve(size // 4 + size // 32)
        image: Any = self.texture.modify_ram_image()  # the stubs omit its buffer protocol
        return np.frombuffer(image, np.float32)[:size]


class Uniform:
    """A vector or (4, 4) matrix that can change each frame without making new render states."""

    def __init__(self, root: p3d.NodePath, name: str, shape: tuple[int, ...]) -> None:
        self._store = _STORES[shape].empty_array(1)
        # OpenGL reads a matrix by columns.
        self._values = np.asarray(memoryview(self._store)).reshape(shape).T
        root.set_shader_input(name, self._store)

    def set(self, value: ArrayLike) -> None:
        self._values[...] = value


class Instances:
    """Squares that a shader places, each from one row of an array that it reads as `rows`."""

    def __init__(self, parent: p3d.NodePath, program: p3d.Shader, order: int) -> None:
        self._rows, self._count = Rows("instances"), 0
        self.node = attach(parent, square(), program, order)
        self.node.set_shader_input("rows", self._rows.texture)
        self.node.set_two_sided(True)
        self.node.hide()

    def draw(self, rows: np.ndarray) -> None:
        self.to_fill(*rows.shape)[:] = rows

    def to_fill(self, count: int, width: int) -> np.ndarray:
        """The rows of so many, which are to be written before the frame is drawn."""
        if count != self._count:
            self._count = count
            self.node.set_instance_count(count)
            self.node.show() if count else self.node.hide()  # to Panda3D, no instances means one
        if not count:
            return np.zeros((0, width), np.float32)
        return self._rows.to_fill(count * width).reshape(count, width)
