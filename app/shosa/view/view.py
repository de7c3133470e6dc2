"""The view: one window or offscreen picture, and all that is drawn in it."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from panda3d import core as p3d
from PIL import Image

from shosa.view import gpu, output
from shosa.view.camera import OrbitCamera
from shosa.view.crowd import Body, Crowd
from shosa.view.quality import QUALITIES, choose_quality
from shosa.view.screen import Screen


class View:
    def __init__(
        self,
        size: tuple[int, int] = (1280, 720),
        *,
        offscreen: bool = False,
        quality: str = "auto",
        title: str = "Shosa",
    ) -> None:
        choose_quality(quality, "")
        self.engine = p3d.GraphicsEngine.get_global_ptr()
        self.window = output.open_output(self.engine, size, title, offscreen=offscreen)
        self.renderer: str = self.window.get_gsg().get_driver_renderer()
        self.camera = OrbitCamera(size)
        self._root = p3d.NodePath("world")
        self._root.set_depth_test(True)
        self._root.set_depth_write(True)
        self._view_projection = gpu.Uniform(self._root, "view_projection", (4, 4))
        self._eye = gpu.Uniform(self._root, "eye", (3,))
        self._viewport = gpu.Uniform(self._root, "viewport", (3,))
        self._root.set_shader_inputs(sun=(-0.55, 0.65, 0.52), light_colour=(1.0, 1.0, 1.0))
        self._crowd = Crowd(self._root)
        self._screen = Screen(self.window, self._root)
        self._screen.set_background((0.90, 0.87, 0.80))
        self.quality = quality

    @property
    def quality(self) -> str:
        return self._quality

    @quality.setter
    def quality(self, name: str) -> None:
        self._quality = choose_quality(name, self.renderer)
        self._screen.set_samples(QUALITIES[self._quality].samples)

    def show_studio(self) -> None:
        self.camera.look((0, 0.95, 0), yaw=0, pitch=0.1, distance=4.5)

    def draw(self, bodies: Sequence[Body]) -> None:
        camera = self.camera
        camera.size = self.window.get_x_size(), self.window.get_y_size()
        self._view_projection.set(camera.matrix())
        self._eye.set(camera.eye)
        self._viewport.set(np.array([*camera.size, camera.pixel_size]))
        self._crowd.pose(bodies)
        self.engine.render_frame()

    def screenshot(self) -> Image.Image:
        return self._screen.capture()

    def close(self) -> None:
        self._screen.close()
        self.engine.remove_window(self.window)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
