"""Shows an array of pixels in a panel."""

import numpy as np
from imgui_bundle import ImVec2, imgui
from PIL import Image, ImageOps

from shosa.motion.jit import Array


class Picture:
    def __init__(self, width: int, height: int) -> None:
        self._size, self._texture = (width, height), imgui.ImTextureData()
        self._texture.create(imgui.ImTextureFormat.rgba32, width, height)
        imgui.internal.register_user_texture(self._texture)
        self.show(None)

    def show(self, pixels: Array | None) -> None:
        """Grey or RGB bytes of any size, or None for black."""
        image = Image.fromarray(np.zeros((1, 1), np.uint8) if pixels is None else pixels)
        fitted = ImageOps.pad(image.convert("RGB"), self._size, Image.Resampling.BILINEAR)
        self._texture.get_pixels_array().reshape(-1)[:] = np.asarray(fitted.convert("RGBA")).ravel()
        imgui.internal.im_texture_data_queue_upload(self._texture, 0, 0, *self._size)

    def draw(self, width: float) -> None:
        height = width * self._size[1] / self._size[0]
        imgui.image(self._texture.get_tex_ref(), ImVec2(width, height))

    def close(self) -> None:
        imgui.internal.unregister_user_texture(self._texture)
