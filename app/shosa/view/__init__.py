"""Draws bodies in a scene, in a window or offscreen.

World coordinates are metres with Y up, a floor point is (x, z), and pixels count from the top left.

    with View((1280, 720), offscreen=True, quality="auto") as view:
        view.show_scene(load_scene("room"))     # or view.show_studio(), a plain backdrop
        view.camera.look((0, 0.95, 0), yaw=0.5, pitch=0.1, distance=4.0)
        view.draw(stage.bodies(), [Ring((0, 0)), Goal((1, 2), facing=0.5)])
        view.screenshot().save("out.png")

Drawing   `draw(bodies, marks)` takes (Character, Pose) pairs, and this frame's floor marks: `Ring`,
          `Goal`, `Trail` and `Footprint`. `quality` is "auto" or in `QUALITIES`, and can be set.
          `ghosts` are translucent bodies, each a `Ghost(character, pose, colour)`.
Camera    `camera.orbit(yaw, pitch)`, `.pan(right, down)`, `.zoom(factor)`, `.follow(point, dt)`,
          `.look(...)`; `.ray(pixel)` and `.project(points)`; `.shift` moves the picture's middle
          clear of panels. `reset_camera()` returns to the scene's first shot.
Picking   `pick_floor(pixel)`, `pick_surface(pixel)` and `pick_body(pixel)`; each may give None.
Overlays  `window` and `engine` are Panda3D's; there is no ShowBase. A display region made on
          `window` with a sort above 0 draws over the scene, and lasts through changes of quality.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shosa.view.camera import OrbitCamera, Ray
    from shosa.view.crowd import Ghost
    from shosa.view.marks import Footprint, Goal, Mark, Ring, Trail
    from shosa.view.quality import QUALITIES
    from shosa.view.things import ThingGhost
    from shosa.view.view import View
else:

    def __getattr__(name: str) -> object:
        """Loaded on first use, so that a bad export is refused before Panda3D is imported."""
        if name not in __all__:
            raise AttributeError(f"module 'shosa.view' has no attribute {name!r}")
        home = {"OrbitCamera": "camera", "Ray": "camera", "QUALITIES": "quality", "View": "view"}
        home |= {"Ghost": "crowd", "ThingGhost": "things"}
        return getattr(importlib.import_module(f"shosa.view.{home.get(name, 'marks')}"), name)


__all__ = [
    "QUALITIES",
    "Footprint",
    "Ghost",
    "Goal",
    "Mark",
    "OrbitCamera",
    "Ray",
    "Ring",
    "ThingGhost",
    "Trail",
    "View",
]
