"""The way from the world to the window: straight, or through a multisampled buffer."""

from panda3d import core as p3d
from PIL import Image

from shosa.motion.mesh import Colour
from shosa.view import gpu, output

BUFFER_SORT = -10  # drawn after the shadows and before the window


class Screen:
    """Where it is `transparent`, the colours in its buffers are premultiplied by their alpha."""

    def __init__(
        self, window: p3d.GraphicsOutput, world: p3d.NodePath, *, transparent: bool = False
    ) -> None:
        self._window, self._world, self._transparent = window, world, transparent
        self._buffer: p3d.GraphicsOutput | None = None
        self._region = output.show(world, window)
        self._background: Colour = (0.0, 0.0, 0.0)

    def set_background(self, colour: Colour) -> None:
        self._background = colour
        target = self._buffer or self._window
        target.set_clear_color((0.0, 0.0, 0.0, 0.0) if self._transparent else (*colour, 1.0))
        target.set_clear_color_active(True)
        target.set_clear_depth_active(True)

    def set_samples(self, samples: int) -> None:
        """A window's own samples cannot change while it is open, hence the buffer."""
        self.close()
        self._window.remove_display_region(self._region)
        shown = self._world
        if samples:
            picture = p3d.Texture("scene")
            self._buffer = output.open_buffer(
                self._window, picture, None, BUFFER_SORT, samples, alpha=self._transparent
            )
            output.show(self._world, self._buffer)
            shown = p3d.NodePath("screen")
            copy = gpu.attach(shown, gpu.square(), gpu.shader("copy.vert", "copy.frag"), 0)
            copy.set_shader_input("picture", picture)
            copy.set_depth_test(False)
            self._window.disable_clears()
        self._world.set_antialias(p3d.AntialiasAttrib.M_multisample if samples else 0)
        self._region = output.show(shown, self._window)
        self.set_background(self._background)

    def capture(self) -> Image.Image:
        """What the window shows."""
        shot = self._window.get_screenshot()
        size = shot.get_x_size(), shot.get_y_size()
        drawn, mode = ("RGBa", "RGBA") if self._transparent else ("RGB", "RGB")
        image = Image.frombytes(drawn, size, bytes(shot.get_ram_image_as(mode))).convert(mode)
        return image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)

    def close(self) -> None:
        if self._buffer is not None:
            self._window.get_engine().remove_window(self._buffer)
            self._buffer = None
