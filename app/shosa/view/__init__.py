"""Draws bodies in a scene, in a window or offscreen.

with View((640, 480), offscreen=True, quality="high") as view:
    view.show_studio()
    view.camera.look((0, 0.95, 0), yaw=0.5, pitch=0.1, distance=4.0)
    view.draw(stage.bodies())       # (Character, Pose) pairs
    view.screenshot().save("out.png")
"""

from shosa.view.view import View

__all__ = ["View"]
