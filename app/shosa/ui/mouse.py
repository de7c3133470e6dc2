"""What the mouse does on the stage: select, send, lead, sketch, aim, and move the camera."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass

from imgui_bundle import ImVec2, imgui

from shosa.locomotion.rough.rehearsal import compile_kernels
from shosa.motion.jit import Array
from shosa.motion.skeleton import UPPER_CHEST
from shosa.ui import presenting, reach, theme
from shosa.ui.session import Session
from shosa.ui.sketching import pen_of
from shosa.view import View
from shosa.view.picking import hit_ground

LEFT, RIGHT, MIDDLE = 0, 1, 2
DRAG = 0.9  # em that the pointer moves before a press is a drag
LEAD_AFTER = 0.45  # s that the button is held still before the agent follows the pointer
LEAST_MOVE = 0.03  # m between the goals of an agent that is being led
FURTHEST_CLICK = 60.0  # m from the camera's target; near the horizon a pixel is miles
RAISED = 0.03  # m; a click on anything higher is on furniture, and not on the ground
AROUND = ((-0.02, 0), (0.02, 0), (0, -0.02), (0, 0.02))  # m; a riser belongs to the step above
ORBIT = 0.11  # radians for each em of dragging
ZOOM = 0.88  # for each notch of the wheel

Point = tuple[float, float]


@dataclass
class Press:
    """The left button, held since it went down on the floor."""

    pixel: Point
    place: Point
    run: bool  # it is the second press of a double click
    seconds: float = 0.0
    mode: str = "click"  # until it turns out to be "face" or "lead"


class Mouse:
    def __init__(self, session: Session, view: View) -> None:
        self._session, self._view, self._options = session, view, session.options
        self._pen = pen_of(session)
        self._press: Press | None = None
        self._dragged: int | None = None  # the side whose target is held
        self._camera_button: int | None = None
        self.moves_camera = False  # in this frame
        self.claims: list[Callable[[Point], bool]] = []  # each may take a click for itself

    def update(self) -> None:
        io = imgui.get_io()
        pixel = io.mouse_pos.x, io.mouse_pos.y
        on_stage = imgui.is_mouse_pos_valid() and not io.want_capture_mouse
        self._notice_scene()
        self.move_camera()
        clicked = on_stage and imgui.is_mouse_clicked(LEFT) and self._camera_button is None
        sketches = self._pen.is_offered or (io.key_shift and not self._session.aim.waiting)
        if (
            imgui.is_key_pressed(imgui.Key.escape)
            or not self._session.selected
            or self._session.answers
        ):
            self._pen.put_away()
        elif self._pen.points or (clicked and sketches):
            self._sketch(pixel if on_stage else None)
            return
        if clicked:
            self._dragged = reach.target_at(self._session, self._view.camera, pixel)
            if self._dragged is None and not any(claim(pixel) for claim in self.claims):
                self._click(pixel)
        elif self._dragged is not None:
            if not imgui.is_mouse_down(LEFT):
                self._dragged = None
            elif on_stage and (io.mouse_delta.x or io.mouse_delta.y):
                reach.drag_target(self._session, self._view.camera, self._dragged, pixel)
        elif self._press and (self._session.player or not imgui.is_mouse_down(LEFT)):
            self._press = None
        elif self._press and on_stage:
            self._hold(self._press, pixel, io.delta_time)
        if on_stage and self._session.aim.waiting:
            _crosshair(pixel)
        elif on_stage and self._pen.is_offered:
            imgui.set_tooltip("Drag to sketch a path")
        elif on_stage and self._press and self._press.mode != "click":
            imgui.set_tooltip("Leading" if self._press.mode == "lead" else "Final facing")

    def _notice_scene(self) -> None:
        ground = self._session.stage.scene.ground
        if self._view.camera.ground is not ground:
            self._view.camera.ground = ground
            self._pen.put_away()
            if ground.is_rough:
                for choice in self._session.stage.probe.walkers:
                    work = functools.partial(compile_kernels, choice)
                    self._session.jobs.add("Preparing for rough ground", work, lambda _: None)

    def _sketch(self, pixel: Point | None) -> None:
        if pixel and (place := self._ground_at(pixel)):
            self._pen.move_to(self._near(place))
        if self._pen.is_full:
            imgui.set_tooltip("The path has reached its greatest length")
        if self._pen.points and not imgui.is_mouse_down(LEFT):
            self._options.hint = False
            self._pen.finish(self._session)

    def _ground_at(self, pixel: Point) -> Point | None:
        """Whatever stands in front of it."""
        ray = self._view.camera.ray(pixel)
        if math.isinf(distance := hit_ground(ray, self._session.stage.scene.ground)):
            return None
        x, _, z = ray.at(distance).tolist()
        return x, z

    def _click(self, pixel: Point) -> None:
        session, view = self._session, self._view
        body, surface = view.pick_body(pixel), view.pick_surface(pixel)
        other = None if body is None else list(session.stage.agents.values())[body]
        if session.answers:
            session.ask_about(other.name if other else view.pick_prop(pixel), presenting.ANYTHING)
        elif session.aim.waiting:
            if other is not None and other is not session.agent:
                surface = other.positions[UPPER_CHEST]
            target = view.camera.ray(pixel).at(FURTHEST_CLICK) if surface is None else surface
            session.aim.at(target.tolist())
        elif session.selected and (thing := self._thing_at(pixel)):
            if thing == session.agent.holding:
                session.aim.ask_to_put_down()
            elif held := session.agent.holding:
                session.say(f"Put down the {held} first: click it, and then a place.")
            else:
                session.with_hands(lambda: self._grasp(thing))
        elif other is not None:
            session.selected = other.name
        elif surface is not None and session.selected and self._puts_down(surface):
            session.direct().release(surface)
        elif surface is not None and session.selected:
            place = self._near((float(surface[0]), float(surface[2])))
            self._press = Press(pixel, place, imgui.get_mouse_clicked_count(LEFT) > 1)
            self._options.hint = False
            session.send(*place, run=self._press.run)

    def _thing_at(self, pixel: Point) -> str | None:
        """Unless a body is there too, and the thing is not in its hands."""
        thing, agents = self._view.pick_thing(pixel), list(self._session.stage.agents.values())
        body = self._view.pick_body(pixel) if thing else None
        if body is None or (agents[body] is self._session.agent and agents[body].holding == thing):
            return thing
        return None

    def _grasp(self, thing: str) -> None:
        agent = self._session.direct()
        self._session.jobs.wait_for("Fitting the grip", lambda: agent.grasp(thing))

    def _puts_down(self, surface: Array) -> bool:
        ground = self._session.stage.scene.ground.heights(surface[::2] + AROUND).max()
        return bool(self._session.agent.holding and surface[1] > ground + RAISED)

    def _hold(self, press: Press, pixel: Point, dt: float) -> None:
        if press.mode == "click":
            if math.dist(pixel, press.pixel) > theme.em(DRAG):
                press.mode = "face"
            elif press.seconds > LEAD_AFTER:
                press.mode = "lead"
            press.seconds += dt
        under = self._ground_at(pixel)
        if press.mode == "click" or under is None:
            return
        if press.mode == "lead":
            if math.dist(under := self._near(under), press.place) > LEAST_MOVE:
                press.place = under
                self._session.send(*under, run=press.run)
        elif pixel != press.pixel:
            press.pixel = pixel
            facing = math.atan2(under[0] - press.place[0], under[1] - press.place[1])
            self._session.send(*press.place, facing, run=press.run)

    def _near(self, place: Point) -> Point:
        x, _, z = self._view.camera.target.tolist()
        share = min(1.0, FURTHEST_CLICK / max(math.dist(place, (x, z)), 1e-9))
        return x + (place[0] - x) * share, z + (place[1] - z) * share

    def move_camera(self) -> None:
        io, camera = imgui.get_io(), self._view.camera
        on_stage = imgui.is_mouse_pos_valid() and not io.want_capture_mouse
        if on_stage and io.mouse_wheel:
            camera.zoom(ZOOM**io.mouse_wheel)
        self.moves_camera = self._camera_button is not None or bool(on_stage and io.mouse_wheel)
        if (player := self._session.player) and self.moves_camera:
            player.recorded_camera = False
        if self._camera_button is None:
            buttons = (RIGHT, MIDDLE, LEFT) if io.key_alt else (RIGHT, MIDDLE)
            pressed = (each for each in buttons if on_stage and imgui.is_mouse_clicked(each))
            self._camera_button = next(pressed, None)
        elif not imgui.is_mouse_down(self._camera_button):
            self._camera_button = None
        elif self._camera_button == MIDDLE or io.key_shift:
            self._options.follow = False
            camera.pan(io.mouse_delta.x, io.mouse_delta.y)
        else:
            turn = ORBIT / theme.em(1)
            camera.orbit(-turn * io.mouse_delta.x, turn * io.mouse_delta.y)


def _crosshair(pixel: Point) -> None:
    pen, centre = imgui.get_foreground_draw_list(), ImVec2(*pixel)
    pen.add_circle(centre, theme.em(0.9), theme.packed(theme.VERMILION), 0, theme.em(0.16))
    pen.add_circle_filled(centre, theme.em(0.16), theme.packed(theme.VERMILION))
