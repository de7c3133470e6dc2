"""The bodies and things as the sun sees them, by which they shade themselves and each other."""

import functools
import math

import numpy as np
from panda3d import core as p3d

from shosa.ik.build import head_centre
from shosa.motion.character import Character
from shosa.view import gpu, output

BUFFER_SORT = -30
COARSE, FINE = p3d.BitMask32.bit(1), p3d.BitMask32.bit(2)  # the casters that a preset draws
MARGIN = 0.4  # m round the joints, for heads, clothes and what is carried
HAIR = 1.5  # times the radius of a head
DEPTH = 40.0  # m toward the sun from the map's middle, and away from it
GROWTH = 1.25  # the map's side changes by this factor, so that its texels do not crawl


def attach_caster(
    parent: p3d.NodePath, shape: p3d.Geom, mask: p3d.BitMask32, *defines: str
) -> None:
    """Only the depth map draws it."""
    caster = gpu.attach(parent, shape, gpu.shader("caster.vert", "caster.frag", *defines), 0)
    caster.set_two_sided(True)
    gpu.show_only_to(caster, mask)


@functools.lru_cache(maxsize=4)
def sun_axes(sun: tuple[float, ...]) -> np.ndarray:
    """(3, 3) across the map, up it, and into it."""
    across = np.cross((1e-6, 1.0, 0.0), sun)
    across /= np.linalg.norm(across)
    return np.array([across, np.cross(sun, across), np.negative(sun)])


@functools.lru_cache(maxsize=8)
def margin_for(characters: tuple[Character, ...]) -> float:
    """Metres round the joints, which a large head widens."""
    heads = (math.hypot(*head_centre(each)) + HAIR * each.girth.head_radius for each in characters)
    return max([MARGIN, *heads])


class DepthMap:
    def __init__(self, window: p3d.GraphicsOutput, world: p3d.NodePath) -> None:
        self._window, self._pixels = window, 1
        self._buffer: p3d.GraphicsOutput | None = None
        self._map = p3d.Texture("depths")
        self._map.set_minfilter(p3d.SamplerState.FT_shadow)
        self._map.set_magfilter(p3d.SamplerState.FT_shadow)
        gpu.clamp(self._map)
        self._projection = gpu.Uniform(world, "sun_projection", (4, 4))
        self._scale = gpu.Uniform(world, "depth_scale", (3,))
        self._world = world
        world.set_shader_input("depth_map", self._map)

    def share_with(self, node: p3d.NodePath) -> None:
        """Let a shader outside the world read it, and as `depths` without comparing."""
        for name in ("sun_projection", "depth_scale", "depth_map"):
            node.set_shader_input(self._world.get_shader_input(name))
        plain = p3d.SamplerState(self._map.default_sampler)
        plain.minfilter = plain.magfilter = p3d.SamplerState.FT_linear
        node.set_shader_input("depths", self._map, plain)

    def set_quality(self, pixels: int, *, fine: bool) -> None:
        self.close()
        self._pixels = pixels
        self._buffer = output.open_depth_buffer(self._window, self._map, pixels, BUFFER_SORT)
        output.show(self._world, self._buffer, FINE if fine else COARSE)

    def cover(self, joints: np.ndarray, sun: tuple[float, ...], margin: float) -> None:
        """Fit the map round these (n, 3) points."""
        axes, projection = sun_axes(sun), np.eye(4)
        places = axes @ (joints if len(joints) else np.zeros((1, 3))).T
        low, high = places.min(axis=1) - margin, places.max(axis=1) + margin
        side = GROWTH ** math.ceil(math.log(max((high - low)[:2]), GROWTH))
        texel = side / self._pixels
        projection[:3, :3], projection[:3, 3] = axes, -np.rint((low + high) / (2 * texel)) * texel
        projection[:2] /= side / 2
        projection[2] /= DEPTH
        self._projection.set(projection)
        self._scale.set((1 / self._pixels, texel, 0.5 / DEPTH))

    def close(self) -> None:
        if self._buffer is not None:
            self._window.get_engine().remove_window(self._buffer)
            self._buffer = None
