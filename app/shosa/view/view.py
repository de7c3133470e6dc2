"""The view: one window or offscreen picture, and all that is drawn in it."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from panda3d import core as p3d
from PIL import Image

from shosa.errors import BadValueError
from shosa.hands.things import Placement
from shosa.motion.posed_bodies import Body, PosedBodies
from shosa.motion.skeleton import HAND
from shosa.scenes.files import Backdrop, Scene, Shot, load_scene
from shosa.view import detail, gpu, output, picking, smoothing
from shosa.view.background import Background
from shosa.view.camera import OrbitCamera
from shosa.view.capsules import capsules
from shosa.view.crowd import Crowd, Ghost, Ghosts
from shosa.view.depth_map import DepthMap, margin_for
from shosa.view.marks import Mark, Marks
from shosa.view.quality import QUALITIES, choose_quality, is_software
from shosa.view.scenery import Scenery
from shosa.view.screen import Screen
from shosa.view.shadows import Shadows
from shosa.view.things import ThingGhost

MOST_PIXELS = 8192  # along a side
NOBODY = np.zeros(0, int)
LONGEST_SHADOW = 4.0  # m out of sight, beyond which a body would only coarsen the shadows
PICK_MARGIN = 0.03  # m by which a click may miss a body
STUDIO_BACKDROP = Backdrop(sky=(0.92, 0.90, 0.85), floor=(0.85, 0.82, 0.76), grid=False)
STUDIO_SHOT = Shot(target=(0.0, 0.95, 0.0), yaw=0.0, pitch=0.1, distance=4.5)


class View:
    """Opens on the studio backdrop. Raises `GraphicsError` where there is no usable OpenGL.

    A `background` takes the place of every scene's floor and props.
    """

    def __init__(
        self,
        size: tuple[int, int] = (1280, 720),
        *,
        offscreen: bool = False,
        quality: str = "auto",
        title: str = "Shosa",
        background: Background | None = None,
    ) -> None:
        if not all(1 <= side <= MOST_PIXELS for side in size):
            raise BadValueError(f"a picture's sides must be 1 to {MOST_PIXELS} pixels, not {size}")
        choose_quality(quality, renderer="")  # refuse a bad name before anything opens
        self.engine = p3d.GraphicsEngine.get_global_ptr()
        self._background, alpha = background, bool(background and background.is_transparent)
        self.window = output.open_output(self.engine, size, title, offscreen=offscreen, alpha=alpha)
        self.renderer: str = self.window.get_gsg().get_driver_renderer()
        self.camera = OrbitCamera(size)

        self._world = p3d.NodePath("world")
        self._view_projection = gpu.Uniform(self._world, "view_projection", (4, 4))
        self._eye = gpu.Uniform(self._world, "eye", (3,))
        self._viewport = gpu.Uniform(self._world, "viewport", (3,))
        self._clock = gpu.Uniform(self._world, "clock", (3,))
        self._crowd, self._ghosts = Crowd(self._world), Ghosts(self._world)
        self._marks = Marks(self._world)
        self._depths = DepthMap(self.window, self._world)
        self._shadows = Shadows(self.window, self._world, self._depths)
        self._screen = Screen(self.window, self._world, transparent=alpha)
        if background and background.picture:
            _attach_picture(self._world, background.picture)
        self._bodies: Sequence[Body] = ()
        self._closed = False

        self.scene = _studio()
        self._left: tuple[Scene, Scenery] | None = None  # the last, which is quick to come back to
        self._scenery = Scenery(self._world, self.scene, bare=bool(background))
        self.quality = quality
        self.show_scene(self.scene)

    @property
    def quality(self) -> str:
        """The preset in use. Set it to "auto", "low", "medium" or "high" between frames."""
        return self._quality

    @quality.setter
    def quality(self, name: str) -> None:
        self._quality = choose_quality(name, self.renderer)
        preset = QUALITIES[self._quality]
        self._screen.set_samples(preset.samples)
        self._shadows.set_quality(preset.shadow_pixels, fine=preset.fine_casters)
        self._depths.set_quality(preset.depth_pixels, fine=preset.fine_casters)
        self._filter_textures()

    def _filter_textures(self) -> None:
        """At some camera angles, llvmpipe never finishes an anisotropically filtered frame."""
        fine = QUALITIES[self._quality].fine_textures
        filtering = gpu.Filtering(fine, anisotropic=fine and not is_software(self.renderer))
        self._scenery.set_filtering(filtering)
        self._crowd.set_filtering(filtering)

    def show_scene(self, scene: Scene) -> None:
        """Replace the scenery, and move the camera to the scene's first shot."""
        before, self.scene = self.scene, scene
        if scene != before:
            left, self._left = self._left, (before, self._scenery)
            self._scenery.put_away()
            if left and left[0] == scene:
                self._scenery = left[1]
                self._scenery.bring_back(self._world, scene.ground)
            else:
                self._scenery = Scenery(self._world, scene, bare=bool(self._background))
            self._filter_textures()
        light = scene.light
        self._world.set_shader_inputs(
            sun=light.toward, light_colour=light.colour, shadow_strength=light.shadow
        )
        self._screen.set_background(
            (self._background and self._background.colour) or scene.backdrop.sky
        )
        self.reset_camera()

    def show_studio(self) -> None:
        """A plain backdrop, with the camera on one whole body at the origin."""
        self.show_scene(_studio())

    def reset_camera(self) -> None:
        target, yaw, pitch, distance = self.scene.camera
        self.camera.look(target, yaw=yaw, pitch=pitch, distance=distance)

    def draw(
        self,
        bodies: Sequence[Body],
        marks: Sequence[Mark] = (),
        things: Mapping[str, Placement] | None = None,
        ghosts: Sequence[Ghost | ThingGhost] = (),
        subject: np.ndarray | None = None,
        time: float = 0.0,
    ) -> None:
        """Draw one frame, and let the window take in its events.

        Furniture that would hide the point `subject` is left out. Textures scroll with `time`.
        """
        self.prepare(bodies, marks, things, ghosts, subject, time)
        self.render()

    def render(self) -> None:
        """Draw what was last prepared."""
        self.engine.render_frame()
        output.flush(self.window)
        p3d.RenderState.garbage_collect()
        p3d.TransformState.garbage_collect()

    def prepare(
        self,
        bodies: Sequence[Body],
        marks: Sequence[Mark] = (),
        things: Mapping[str, Placement] | None = None,
        ghosts: Sequence[Ghost | ThingGhost] = (),
        subject: np.ndarray | None = None,
        time: float = 0.0,
    ) -> None:
        """All of `draw` that comes before any call to OpenGL."""
        camera = self.camera
        camera.size = max(self.window.get_x_size(), 1), max(self.window.get_y_size(), 1)
        self._view_projection.set(camera.matrix())
        self._eye.set(eye := camera.sight()[4, :3])
        self._viewport.set((*camera.size, camera.pixel_size))
        self._clock.set((time, 0.0, 0.0))
        self._scenery.cut_away(eye, subject)
        self._scenery.things.place(things or {})
        self._bodies = bodies = PosedBodies.of(bodies)
        if self._background:
            hands = bodies.positions[bodies.rows[:, None], HAND]
            self._scenery.things.show_only_near(hands.reshape(-1, 3))
        distances = detail.distances(bodies, camera)
        levels = detail.ranked(distances, camera.pixel_size, QUALITIES[self._quality].fineness)
        self._crowd.pose(bodies, levels, len(self.scene.cast) if self.scene.crowd else None)
        self._crowd.sort(eye)
        self._ghosts.pose([each for each in ghosts if isinstance(each, Ghost)])
        self._scenery.things.haunt([each for each in ghosts if isinstance(each, ThingGhost)])
        sun = np.array(self.scene.light.toward)
        finest, near, far = (
            np.concatenate([NOBODY, *levels[first:end]])
            for first, end in itertools.pairwise((0, detail.SWINGING, detail.JOINTED, None))
        )
        is_seen = distances[finest] < math.inf
        if len(aside := finest[~is_seen]):
            aside = aside[detail.distances(bodies, camera, LONGEST_SHADOW)[aside] < math.inf]
        casters = finest[is_seen], np.append(aside, near), far
        self._shadows.cast(bodies, casters, self._scenery.things.capsules(), sun)
        self._scenery.take_shadows(*self._shadows.corners)
        joints = bodies.positions[bodies.rows[casters[0]]]
        self._depths.cover(
            joints.reshape(-1, 3), self.scene.light.toward, margin_for(bodies.characters)
        )
        self._marks.draw(marks)
        if len(bodies) > smoothing.MOST_PATCHES:
            patches = smoothing.rough_patches(joints, camera)
        else:
            figures = [*bodies, *(each[:2] for each in ghosts if isinstance(each, Ghost))]
            patches = smoothing.patches(figures, camera)
        self._screen.smooth(patches, cut_outs=any(map(smoothing.has_cut_outs, bodies.characters)))

    def leave_out(self, boxes: ArrayLike) -> None:
        """From now on, spare what opaque panels hide: (n, 4) the pixels of two opposite corners."""
        corners = np.reshape(boxes, (-1, 2)) / np.maximum(tuple(self.window.size), 1)
        self._screen.leave_out((corners * (2, -2) + (-1, 1)).reshape(-1, 4))

    def screenshot(self) -> Image.Image:
        """The last frame drawn."""
        return self._screen.capture()

    def pick_floor(self, pixel: ArrayLike) -> tuple[float, float] | None:
        """The (x, z) on the floor's plane under a pixel, whatever stands in front of it."""
        ray = self.camera.ray(pixel)
        if math.isinf(distance := picking.hit_floor(ray)):
            return None
        x, _, z = ray.at(distance).tolist()
        return x, z

    def pick_surface(self, pixel: ArrayLike) -> np.ndarray | None:
        """The (x, y, z) of the prop or floor that is seen at a pixel, ignoring bodies."""
        distance = self._scenery_distance(pixel)
        return None if math.isinf(distance) else self.camera.ray(pixel).at(distance)

    def pick_prop(self, pixel: ArrayLike) -> str | None:
        """The kind of the prop that is seen at a pixel, ignoring bodies."""
        return self._scenery.kind_at(self.camera.ray(pixel))

    def pick_body(self, pixel: ArrayLike) -> int | None:
        """Which of the bodies last drawn is seen at a pixel."""
        if not self._bodies:
            return None
        ends, radii = capsules(self._bodies)
        hits = picking.hit_capsules(self.camera.ray(pixel), ends, radii + PICK_MARGIN).min(axis=1)
        nearest = int(hits.argmin())
        seen = math.isfinite(hits[nearest]) and hits[nearest] < self._scenery_distance(pixel)
        return nearest if seen else None

    def pick_thing(self, pixel: ArrayLike) -> str | None:
        """The thing that is seen at a pixel, ignoring bodies."""
        distance, name = self._scenery.things.hit(self.camera.ray(pixel))
        return name if name and distance < self._scenery_distance(pixel) else None

    def _scenery_distance(self, pixel: ArrayLike) -> float:
        ray = self.camera.ray(pixel)
        props = picking.hit_triangles(ray, self._scenery.triangles(ray.origin))
        return min(props, picking.hit_floor(ray))

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._screen.close()
            self._shadows.close()
            self._depths.close()
            self.engine.remove_window(self.window)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _attach_picture(world: p3d.NodePath, picture: Image.Image) -> None:
    texture = gpu.texture(np.asarray(picture)[::-1], repeats=False)
    gpu.Filtering().apply([texture])
    node = gpu.attach(world, gpu.square(), gpu.shader("copy.vert", "background.frag"), 0)
    node.set_shader_input("picture", texture)
    node.set_depth_test(False)
    node.set_depth_write(False)


def _studio() -> Scene:
    return replace(load_scene("floor"), name="studio", backdrop=STUDIO_BACKDROP, camera=STUDIO_SHOT)
