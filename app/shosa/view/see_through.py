"""Asks the desktop to show what is behind a window, wherever the window's alpha is low."""

import ctypes
import sys

from panda3d import core as p3d

ENABLE_WITH_REGION = 3  # DWM_BB_ENABLE | DWM_BB_BLURREGION


class _BlurBehind(ctypes.Structure):
    _fields_ = (
        ("flags", ctypes.c_uint32),
        ("enable", ctypes.c_int),
        ("region", ctypes.c_void_p),
        ("transition_on_maximized", ctypes.c_int),
    )


def make_see_through(window: p3d.GraphicsWindow) -> bool:
    """Returns whether the desktop agreed.

    Only Windows can be asked once a window is open. Elsewhere it takes a choice that Panda3D 1.10
    does not offer, such as X11's 32-bit visual.
    """
    if sys.platform == "win32":
        gdi, desktop = ctypes.WinDLL("gdi32"), ctypes.WinDLL("dwmapi")
        gdi.CreateRectRgn.restype = ctypes.c_void_p
        nowhere = gdi.CreateRectRgn(0, 0, -1, -1)  # so that nothing is blurred
        handle = ctypes.c_void_p(window.get_window_handle().get_int_handle())
        wanted = _BlurBehind(ENABLE_WITH_REGION, 1, nowhere, 0)
        failure = desktop.DwmEnableBlurBehindWindow(handle, ctypes.byref(wanted))
        gdi.DeleteObject(ctypes.c_void_p(nowhere))
        return not failure
    return False
