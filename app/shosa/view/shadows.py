"""The bodies' soft shadows, drawn each frame into a small map of the floor."""

from collections.abc import Sequence

import numpy as np
from panda3d import core as p3d

from shosa.view import gpu, output
from shosa.view.capsules import FEET, TRUNK, capsules
from shosa.view.crowd import Body
from shosa.view.grounding import ground_of

BUFFER_SORT = -20  # drawn before everything that reads it
MARGIN = 0.6  # m of empty map round the shadows, for their soft edges
CONTACT_RADIUS = 0.17  # m, of the shade straight under a body
SOLE_REACH = 0.075  # m; the shade under a foot shrinks to nothing as the foot rises this high


def on_floor(points: np.ndarray, sun: np.ndarray) -> np.ndarray:
    """(..., 2) where the shadows of `points` (..., 3) fall."""
    return points[..., ::2] - points[..., 1:2] * sun[::2] / sun[1]


class Shadows:
    def __init__(self, window: p3d.GraphicsOutput, world: p3d.NodePath) -> None:
        self._window, self._world = window, world
        self._buffer: p3d.GraphicsOutput | None = None
        self._map = p3d.Texture("shadows")
        self._map.set_minfilter(p3d.SamplerState.FT_linear)
        gpu.clamp(self._map)
        world.set_shader_input("shadow_map", self._map)

        self._root = p3d.NodePath("shadows")
        self._regions = [gpu.Uniform(root, "shadow_region", (4,)) for root in (world, self._root)]
        self._lowest = gpu.Uniform(world, "shadow_floor", (3,))
        self._lowest.set((0.0, 0.0, 0.0))
        self._blots = gpu.Instances(self._root, gpu.shader("shadow.vert", "shadow.frag"), 0)
        self._root.set_attrib(p3d.ColorBlendAttrib.make(p3d.ColorBlendAttrib.M_max))

    def set_pixels(self, pixels: int) -> None:
        self.close()
        self._buffer = output.open_buffer(self._window, self._map, (pixels, pixels), BUFFER_SORT)
        self._buffer.set_clear_color((0, 0, 0, 0))
        self._buffer.set_clear_color_active(True)
        output.show(self._root, self._buffer)

    def cast(self, bodies: Sequence[Body], sun: np.ndarray) -> None:
        if not bodies:
            self._blots.draw(np.empty((0, 12)))
            return
        ends, radii = capsules(bodies)
        under = ground_of(self._world).heights(ends[:, [TRUNK, *FEET], :, ::2].mean(axis=2))
        floors = under[:, 1:].min(axis=1)[:, None, None, None]
        # For each end of a blot: x and z at y = 0, and the caster's height and radius.
        sizes = np.broadcast_to(radii[..., None, None], (*ends.shape[:-1], 1))
        heights = np.maximum(ends[..., 1:2] - floors, 0.0)
        blots = np.concatenate([on_floor(ends, sun), heights, sizes], axis=-1)
        contact = np.zeros((len(bodies), 1 + len(FEET), 2, 4))
        contact[..., :2] = (
            ends[:, [TRUNK, *FEET], :, ::2] - under[..., None, None] * sun[::2] / sun[1]
        )
        contact[:, 0, :, 2:] = -1.0, CONTACT_RADIUS
        soles = ends[:, FEET][..., 1].min(axis=-1) - under[:, 1:]
        contact[:, 1:, :, 3] = SOLE_REACH - soles[..., None]
        blots = np.concatenate([blots, contact], axis=1)

        places = blots[..., :2].reshape(-1, 2)
        low, high = places.min(axis=0) - MARGIN, places.max(axis=0) + MARGIN
        for region in self._regions:
            region.set((*low, *(1 / (high - low))))
        self._lowest.set((0.0, floors.min(), 0.0))
        grounds = np.zeros((*blots.shape[:2], 4))
        grounds[..., 0] = floors[..., 0, 0] - floors.min()
        grounds[:, -under.shape[1] :, 0] = under - floors.min()
        self._blots.draw(np.hstack([blots.reshape(-1, 8), grounds.reshape(-1, 4)]))

    def close(self) -> None:
        if self._buffer is not None:
            self._window.get_engine().remove_window(self._buffer)
            self._buffer = None
