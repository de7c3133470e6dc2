"""The OpenGL window or offscreen buffer, and the buffers that feed it."""

import atexit
import ctypes
import functools
import os
import sys

from panda3d import core as p3d

from shosa.errors import GraphicsError
from shosa.view.gpu import MAIN

# On Windows Panda3D would type out the clipboard at Ctrl+V, which the text field also pastes.
_SETTINGS = """
gl-version 3 2
textures-power-2 none
paste-emit-keystrokes false
x-wm-class shosa
x-wm-class-name shosa
notify-level-device fatal
notify-level-display error
notify-level-egldisplay fatal
notify-level-x11display fatal
notify-level-glxdisplay fatal
"""
_LINUX = sys.platform.startswith("linux")
_ADVICE = (
    "On Debian or Ubuntu, run: sudo apt-get install libgl1 libegl1 libgl1-mesa-dri"
    if _LINUX
    else "Install the latest driver for your graphics card."
)


@functools.cache
def _pipe(module: str) -> p3d.GraphicsPipe | None:
    """A connection to a display lasts as long as the process: drivers dislike being reloaded."""
    p3d.load_prc_file_data("shosa", _SETTINGS)
    # Panda3D aborts on the way out if a window is open, as Ctrl-C while it is being made leaves it.
    atexit.register(p3d.GraphicsEngine.get_global_ptr().remove_all_windows)
    return p3d.GraphicsPipeSelection.get_global_ptr().make_module_pipe(module)


def _framebuffer(*, depth: bool, alpha: bool, samples: int = 0) -> p3d.FrameBufferProperties:
    wanted = p3d.FrameBufferProperties()
    wanted.set_rgb_color(True)
    wanted.set_rgba_bits(8, 8, 8, 8 if alpha else 0)
    wanted.set_depth_bits(24 if depth else 0)
    wanted.set_multisamples(samples)
    return wanted


def open_output(
    engine: p3d.GraphicsEngine,
    size: tuple[int, int],
    title: str,
    *,
    offscreen: bool,
    alpha: bool = False,
) -> p3d.GraphicsOutput:
    """Open a window or, with no need of a display, a buffer that stands in for one."""
    if _LINUX and not offscreen and not os.environ.get("DISPLAY"):
        raise GraphicsError(
            "there is no display to open a window on (DISPLAY is not set). "
            "Run Shosa from a desktop session, or under xvfb-run from the package xvfb."
        )
    pipe = _pipe("p3headlessgl" if offscreen and _LINUX else "pandagl")
    if pipe is None or not pipe.is_valid():
        where = "" if offscreen else ", or the display cannot be reached"
        raise GraphicsError(f"OpenGL cannot be loaded{where}. {_ADVICE}")

    framebuffer = _framebuffer(depth=True, alpha=alpha)
    framebuffer.set_back_buffers(0 if offscreen else 1)
    window = p3d.WindowProperties(size=size, title=title)
    kind = p3d.GraphicsPipe.BF_refuse_window if offscreen else p3d.GraphicsPipe.BF_require_window
    output = engine.make_output(pipe, title, 0, framebuffer, window, kind)
    engine.open_windows()
    if output is None or not output.is_valid() or not _new_enough(output.get_gsg()):
        if output is not None:
            engine.remove_window(output)
        raise GraphicsError(f"Shosa needs OpenGL 3.2, which this machine lacks. {_ADVICE}")
    return output


def flush(output: p3d.GraphicsOutput) -> None:
    """Have llvmpipe draw a window's last passes while Python goes on, which Panda3D cannot."""
    if _LINUX and isinstance(output, p3d.GraphicsWindow):
        _opengl().glFlush()


@functools.cache
def _opengl() -> ctypes.CDLL:
    return ctypes.CDLL("libGL.so.1")  # which a window has loaded already


def _new_enough(driver: p3d.GraphicsStateGuardian) -> bool:
    version = driver.get_driver_version_major(), driver.get_driver_version_minor()
    return version >= (3, 2) and driver.get_supports_buffer_texture()


def open_depth_buffer(
    host: p3d.GraphicsOutput, texture: p3d.Texture, side: int, sort: int
) -> p3d.GraphicsOutput:
    """A square buffer that draws only its depth, into `texture`."""
    wanted = p3d.FrameBufferProperties()
    wanted.set_depth_bits(32)
    wanted.set_float_depth(True)
    buffer = _buffer(host, texture.name, sort, wanted, (side, side))
    buffer.add_render_texture(texture, buffer.RTM_bind_or_copy, buffer.RTP_depth)
    buffer.set_clear_color_active(False)
    buffer.set_clear_depth_active(True)
    return buffer


def open_buffer(
    host: p3d.GraphicsOutput,
    texture: p3d.Texture,
    size: tuple[int, int] | None,
    sort: int,
    samples: int = 0,
    *,
    alpha: bool = False,
) -> p3d.GraphicsOutput:
    """A buffer that draws into `texture`. With no `size` it follows its host's, and has depth."""
    wanted = _framebuffer(depth=size is None, alpha=alpha, samples=samples)
    buffer = _buffer(host, texture.name, sort, wanted, size)
    buffer.add_render_texture(texture, p3d.GraphicsOutput.RTM_bind_or_copy)
    return buffer


def _buffer(
    host: p3d.GraphicsOutput,
    name: str,
    sort: int,
    wanted: p3d.FrameBufferProperties,
    size: tuple[int, int] | None,
    flags: int = 0,
) -> p3d.GraphicsOutput:
    flags |= p3d.GraphicsPipe.BF_refuse_window | p3d.GraphicsPipe.BF_fb_props_optional
    if size is None:
        flags |= p3d.GraphicsPipe.BF_size_track_host
    buffer = host.get_engine().make_output(
        host.get_pipe(),
        name,
        sort,
        wanted,
        p3d.WindowProperties(size=size or tuple(host.size)),
        flags,
        host.get_gsg(),
        host,
    )
    if buffer is None:
        raise GraphicsError(f"this machine's OpenGL cannot draw into a texture. {_ADVICE}")
    return buffer


def open_parasite(host: p3d.GraphicsOutput, texture: p3d.Texture, sort: int) -> p3d.GraphicsOutput:
    """A buffer that draws in its host's own pixels, and leaves them there after copying them."""
    wanted = p3d.FrameBufferProperties()
    buffer = _buffer(host, texture.name, sort, wanted, None, p3d.GraphicsPipe.BF_require_parasite)
    buffer.add_render_texture(texture, p3d.GraphicsOutput.RTM_copy_texture)
    return buffer


def show(
    root: p3d.NodePath, output: p3d.GraphicsOutput, mask: p3d.BitMask32 = MAIN
) -> p3d.DisplayRegion:
    """Have `output` draw what `mask` sees under `root`. The shaders do their own projection."""
    region, name = output.make_display_region(), f"camera{mask.get_word()}"
    if (camera := root.find(name)).is_empty():
        camera = root.attach_new_node(p3d.Camera(name))
        camera.node().set_camera_mask(mask)
        root.hide(mask & ~MAIN)
    region.set_camera(camera)
    return region
