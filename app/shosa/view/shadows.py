"""The bodies' and the things' soft shadows, drawn each frame into a small map of the floor.

A body that is on the depth map casts the shape of its mesh. Any other casts a few capsules.
"""

import functools
import itertools
import operator
from collections.abc import Sequence

import numpy as np
from panda3d import core as p3d

from shosa.motion.character import Character
from shosa.motion.posed_bodies import PosedBodies
from shosa.motion.skeleton import FOOT, HEAD, HIPS, UPPER_LEG
from shosa.view import gpu, output
from shosa.view.buffers import CONTACT_RADIUS, write_blots
from shosa.view.capsules import ENDS, FEET, SHINS, SKULL, TRUNK, sizes
from shosa.view.depth_map import DepthMap, margin_for, sun_axes
from shosa.view.grounding import ground_of

BUFFER_SORT = -20  # drawn before everything that reads it
MARGIN = 0.6  # m of empty map round the shadows, for their soft edges
THING_BLURS = 0.03, 0.1  # m
ROW = 12  # floats for a blot
SILHOUETTE = "silhouette.vert", "silhouette.frag"
CONTACTS = [TRUNK, *FEET, *SHINS]
FAINT_CONTACT = 0.04  # m of radius under a mesh, so that a runner's is no second shadow
SHIN_CONTACT = 0.75  # of a shin's radius
STOUTER = 1.3  # than a bare limb: one in a kimono or hakama, or one of a far body's few capsules

# The two joints of each blot, and which contact it is, or -1.
NEAR_BLOTS = np.column_stack(
    [ENDS[[*range(len(ENDS)), *CONTACTS]], [*[-1] * len(ENDS), *range(len(CONTACTS))]]
)
CONTACT_BLOTS = NEAR_BLOTS[len(ENDS) :]
FAR_BLOTS = np.array(
    [
        (HIPS, HEAD, -1),
        *((*leg, -1) for leg in zip(UPPER_LEG, FOOT, strict=True)),
        (*ENDS[TRUNK], 0),
    ]
)


@functools.lru_cache(maxsize=8)
def _sizes(characters: tuple[Character, ...]) -> tuple[np.ndarray, ...]:
    """Of the contact blots, the near ones and the far ones, as `write_blots` reads them."""
    own = np.array([*map(sizes, characters)])
    near = np.pad(own, ((0, 0), (0, len(CONTACTS)), (0, 0)))
    near[:, len(ENDS), 0] = CONTACT_RADIUS
    thigh = ENDS[:, 0].tolist().index(UPPER_LEG[0])
    far = np.ascontiguousarray(near[:, [SKULL, thigh, thigh, len(ENDS)]])
    far[:, 0, 0] = own[:, TRUNK, 0]
    far[:, :-1, 0] *= STOUTER
    near[[not each.girth.limbs for each in characters], SKULL + 1 : len(ENDS), 0] *= STOUTER
    near[:, -len(SHINS) :, 0] = SHIN_CONTACT * near[:, SHINS, 0]
    near[:, SKULL, 1:4] = 0.0  # from the neck, so that it joins the trunk
    contacts = near[:, len(ENDS) :].copy()
    contacts[:, 0, 0] = FAINT_CONTACT
    return contacts, near, far


def on_floor(points: np.ndarray, sun: np.ndarray) -> np.ndarray:
    """(..., 2) where the shadows of `points` (..., 3) fall."""
    return points[..., ::2] - points[..., 1:2] * sun[::2] / sun[1]


class Shadows:
    def __init__(self, window: p3d.GraphicsOutput, world: p3d.NodePath, depths: DepthMap) -> None:
        self._window, self._world = window, world
        self._buffer: p3d.GraphicsOutput | None = None
        self.corners = np.zeros(2), np.zeros(2)  # the lowest and the highest x and z on the map
        self._map = p3d.Texture("shadows")
        self._map.set_minfilter(p3d.SamplerState.FT_linear)
        gpu.clamp(self._map)
        world.set_shader_input("shadow_map", self._map)

        self._root = p3d.NodePath("shadows")
        self._regions = [gpu.Uniform(root, "shadow_region", (4,)) for root in (world, self._root)]
        self._lowest = gpu.Uniform(world, "shadow_floor", (3,))
        self._lowest.set((0.0, 0.0, 0.0))
        self._root.set_shader_input(world.get_shader_input("shadow_floor"))
        self._sun = gpu.Uniform(self._root, "sun", (3,))
        self._patches = gpu.Instances(self._root, gpu.shader(*SILHOUETTE), 1)
        depths.share_with(self._patches.node)
        self._blots = gpu.Instances(self._root, gpu.shader("shadow.vert", "shadow.frag"), 0)
        self._root.set_attrib(p3d.ColorBlendAttrib.make(p3d.ColorBlendAttrib.M_max))

    def set_quality(self, pixels: int, *, fine: bool) -> None:
        self.close()
        self._patches.node.set_shader(gpu.shader(*SILHOUETTE, *["FINE"] * fine))
        self._buffer = output.open_buffer(self._window, self._map, (pixels, pixels), BUFFER_SORT)
        self._buffer.set_clear_color((0, 0, 0, 0))
        self._buffer.set_clear_color_active(True)
        output.show(self._root, self._buffer)

    def cast(
        self,
        bodies: PosedBodies,
        groups: Sequence[np.ndarray],
        things: tuple[np.ndarray, np.ndarray],
        sun: np.ndarray,
    ) -> None:
        """`groups` index the bodies that cast: those on the depth map, the near and the far.

        `things` are the ends and radii of capsules.
        """
        casters, ground = np.concatenate(groups), ground_of(self._world)
        margin = margin_for(bodies.characters)
        corners = self._lay_patches(bodies.positions[bodies.rows[groups[0]]], margin, sun)
        if not len(casters):
            self._blots.to_fill(0, ROW)
            return
        rows, kinds = bodies.rows[casters], bodies.kinds[casters]
        under = np.zeros((len(rows), len(CONTACTS)))
        if ground.slabs:
            ends = bodies.positions[rows[:, None, None], ENDS[CONTACTS]]
            under = ground.heights(ends[..., ::2].mean(axis=2))
        floors = np.minimum(under[:, 1], under[:, 2])
        lowest, slant = floors.min(), sun[::2] / sun[1]
        of_things, at = self._things_rows(*things, sun), len(things[1])
        counts, tables = [*map(len, groups)], (CONTACT_BLOTS, NEAR_BLOTS, FAR_BLOTS)
        out = self._blots.to_fill(at + sum(map(operator.mul, counts, map(len, tables))), ROW)
        of_things[:, 8] -= lowest
        out[:at], places = of_things, of_things[:, [0, 1, 4, 5]].reshape(-1, 2)
        places = np.concatenate([places, corners])
        box = np.append(places.min(axis=0, initial=np.inf), places.max(axis=0, initial=-np.inf))
        parts = itertools.starmap(slice, itertools.pairwise([0, *itertools.accumulate(counts)]))
        for part, blots, radii in zip(parts, tables, _sizes(bodies.characters), strict=True):
            own = out[at : (at := at + len(rows[part]) * len(blots))].reshape(-1, len(blots), ROW)
            posed = bodies.positions, bodies.orientations, rows[part], kinds[part]
            heights = np.append(floors[part], lowest), under[part]
            write_blots(*posed, blots, radii, *heights, slant, box, own)
        self.corners = low, high = box[:2] - MARGIN, box[2:] + MARGIN
        for region in self._regions:
            region.set((*low, *(1 / (high - low))))
        self._lowest.set((0.0, lowest, 0.0))

    def _lay_patches(self, joints: np.ndarray, margin: float, sun: np.ndarray) -> np.ndarray:
        """One round the shadow of each body's `joints`. Returns (n, 2) places to map."""
        axes, rows = sun_axes(tuple(sun))[:2], self._patches.to_fill(len(joints), 8)
        places, sides = joints @ axes.T, on_floor(axes, sun)
        low, high = places.min(axis=1), places.max(axis=1)
        middles, halves = (low + high) / 2 @ sides, ((high - low) / 2 + margin)[..., None] * sides
        rows[:, :2], rows[:, 4:] = middles, halves.reshape(-1, 4)
        self._sun.set(sun)
        reach = np.abs(halves).sum(axis=1) - MARGIN  # which the map adds again
        return np.concatenate([middles - reach, middles + reach])

    def _things_rows(self, ends: np.ndarray, radii: np.ndarray, sun: np.ndarray) -> np.ndarray:
        """A small thing's shadow is blurred less than a limb's, or it would vanish."""
        rows = np.zeros((len(radii), 3, 4))
        if len(radii):
            floors = ground_of(self._world).heights(ends[..., ::2].mean(axis=1))
            rows[:, :2, :2], rows[:, :2, 3] = on_floor(ends, sun), radii[:, None]
            rows[:, :2, 2] = np.maximum(ends[..., 1] - floors[:, None], 0.0)
            rows[:, 2, 0], rows[:, 2, 1] = floors, np.clip(radii, *THING_BLURS)
        return rows.reshape(-1, ROW)

    def close(self) -> None:
        if self._buffer is not None:
            self._window.get_engine().remove_window(self._buffer)
            self._buffer = None
