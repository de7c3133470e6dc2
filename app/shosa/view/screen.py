"""The way from the world to the window, straight or multisampled, with its edges smoothed."""

import numpy as np
from panda3d import core as p3d
from PIL import Image

from shosa.motion.mesh import Colour
from shosa.view import gpu, output, smoothing
from shosa.view.creases import CREASES

BUFFER_SORT = -10  # drawn after the shadows and before the window
COVER_ORDER = -1  # before all else
# The least contrast that is smoothed. With multisampling, only cut-out textures still have steps.
CONTRAST, CUT_OUT_CONTRAST, NO_EDGE = 0.12, 0.4, 10.0


def capture(window: p3d.GraphicsOutput, *, transparent: bool = False) -> Image.Image:
    shot = window.get_screenshot()
    size = shot.get_x_size(), shot.get_y_size()
    drawn, mode = ("RGBa", "RGBA") if transparent else ("RGB", "RGB")
    image = Image.frombytes(drawn, size, bytes(shot.get_ram_image_as(mode))).convert(mode)
    return image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)


class Screen:
    """Where it is `transparent`, the colours in its buffers are premultiplied by their alpha."""

    def __init__(
        self, window: p3d.GraphicsOutput, world: p3d.NodePath, *, transparent: bool = False
    ) -> None:
        self._window, self._world, self._transparent = window, world, transparent
        self._buffer: p3d.GraphicsOutput | None = None
        self._frame, self._is_searched = p3d.Texture("frame"), False
        self._samples, self._asked = 0, (0.0, b"")
        self._frame.set_minfilter(p3d.SamplerState.FT_linear)
        gpu.clamp(self._frame)
        world.set_shader_input("frame", self._frame)
        self._patches = smoothing.Patches(world)
        self._covers = gpu.Instances(world, gpu.shader("patch.vert", "caster.frag"), COVER_ORDER)
        self._covers.node.set_attrib(p3d.ColorWriteAttrib.make(p3d.ColorWriteAttrib.C_off))
        self._region = output.show(world, window, smoothing.PATCHES)
        window.disable_clears()
        self._background: Colour = (0.0, 0.0, 0.0)

    def set_background(self, colour: Colour) -> None:
        self._background = colour
        if target := self._buffer:
            target.set_clear_color((0.0, 0.0, 0.0, 0.0) if self._transparent else (*colour, 1.0))
            target.set_clear_color_active(True)
            target.set_clear_depth_active(True)

    def set_samples(self, samples: int) -> None:
        """Call this before the first frame. With 0, there is no multisampling."""
        self.close()
        self._window.remove_display_region(self._region)
        if samples:
            self._buffer = output.open_buffer(
                self._window, self._frame, None, BUFFER_SORT, samples, alpha=self._transparent
            )
        else:
            self._buffer = output.open_parasite(self._window, self._frame, BUFFER_SORT)
        self._is_searched = bool(samples) or self._transparent  # lines cannot blend opacity
        mask = smoothing.PATCHES if self._is_searched else smoothing.PATCHES | CREASES
        self._region = output.show(self._world, self._window, mask)
        output.show(self._world, self._buffer)
        self._world.set_antialias(p3d.AntialiasAttrib.M_multisample if samples else 0)
        self._world.set_shader_input("thinnest", 0.5 if samples else 1.0)
        self._patches.set_copying(copies=bool(samples))
        self._samples = samples
        self.set_background(self._background)

    def smooth(self, rectangles: np.ndarray, *, cut_outs: bool) -> None:
        """Say where the next frame has edges that are not the scenery's."""
        contrast = (CUT_OUT_CONTRAST if cut_outs else NO_EDGE) if self._samples else CONTRAST
        rectangles = smoothing.WHOLE if self._is_searched else rectangles
        if (asked := (contrast, rectangles.tobytes())) != self._asked:
            self._asked = asked
            self._world.set_shader_input("contrast", contrast)
            self._patches.cover(rectangles)

    def leave_out(self, rectangles: np.ndarray) -> None:
        """Shade nothing in these (n, 4), from -1 to 1: their depth is drawn first, and near."""
        self._covers.draw(rectangles)

    def capture(self) -> Image.Image:
        """What the window shows."""
        return capture(self._window, transparent=self._transparent)

    def close(self) -> None:
        if self._buffer is not None:
            self._window.get_engine().remove_window(self._buffer)
            self._buffer = None
