"""Dear ImGui inside a Panda3D window: input goes in, and a draw callback paints the panels."""

import contextlib
import time
from collections.abc import Iterator

from imgui_bundle import imgui, implot
from panda3d import core as p3d

from shosa.errors import GraphicsError
from shosa.ui import theme
from shosa.ui.clipboard import Clipboard
from shosa.view import fonts

CLOSE_REQUEST = "close-request"
OVER_THE_SCENE = 100
PATIENCE = 60.0  # s for a new window to appear

_HIGH_HALVES, _LOW_HALVES = range(0xD800, 0xDC00), range(0xDC00, 0xE000)  # of UTF-16 pairs
_MOUSE = {"mouse1": 0, "mouse3": 1, "mouse2": 2}
_WHEEL = {"wheel_up": 1.0, "wheel_down": -1.0}
_KEYS: dict[str, imgui.Key] = {
    **{
        name: getattr(imgui.Key, name)
        for name in (
            *"abcdefghijklmnopqrstuvwxyz",
            *("tab", "enter", "escape", "backspace", "delete", "home", "end", "space", "f1"),
            *("f8", "f9", "insert", "page_up", "page_down"),
        )
    },
    **{digit: getattr(imgui.Key, f"_{digit}") for digit in "0123456789"},
    **{
        f"arrow_{way}": getattr(imgui.Key, f"{way}_arrow")
        for way in ("left", "right", "up", "down")
    },
    ".": imgui.Key.period,
    ",": imgui.Key.comma,
    "[": imgui.Key.left_bracket,
    "]": imgui.Key.right_bracket,
    "control": imgui.Key.mod_ctrl,
    "shift": imgui.Key.mod_shift,
    "alt": imgui.Key.mod_alt,
    "meta": imgui.Key.mod_super,
}
_NOT_COVERING = imgui.WindowFlags_.child_window | imgui.WindowFlags_.no_background


class Backend:
    def __init__(self, output: p3d.GraphicsOutput) -> None:
        self._output = output
        self._window = output if isinstance(output, p3d.GraphicsWindow) else None
        self._context, self._plots = imgui.create_context(), implot.create_context()
        imgui.set_current_context(self._context)  # in place of any that could not be cleared up
        implot.set_current_context(self._plots)
        self.io = imgui.get_io()
        self.io.set_ini_filename("")
        self._aside = imgui.create_context()
        with _current(self._aside):
            imgui.get_io().set_ini_filename("")
            imgui.get_io().fonts.add_font_from_file_ttf(str(fonts.bundled()), theme.FONT_PIXELS)
        self._painted: imgui.internal.Context | None = None  # the last to have ended a frame
        self._started = self._stopping = False
        self._high_half = 0  # of a character whose other half is still to come
        self._command_down = self._control_down = False
        self.clipboard = Clipboard()
        self._region = output.make_display_region()
        self._region.set_sort(OVER_THE_SCENE)
        self._region.set_camera(p3d.NodePath("panels").attach_new_node(p3d.Camera("panels")))
        self._region.set_draw_callback(p3d.PythonCallbackObject(self._paint))
        if self._window:
            self._window.set_window_event("")
            self.clipboard.connect()
        self._start()

    def _start(self) -> None:
        """Only the callback has the OpenGL context, and a window being resized is not drawn."""
        deadline = time.monotonic() + PATIENCE
        while not (self._started or self.closed):
            if time.monotonic() > deadline:
                raise GraphicsError("the window cannot be drawn in; update the graphics driver")
            self._output.get_engine().render_frame()
            time.sleep(0.002)

    @property
    def closed(self) -> bool:
        """Whether the user has closed the window."""
        return self._window is not None and self._window.is_closed()

    def ask_before_closing(self) -> None:
        """From now on the close button only makes a request."""
        if self._window:
            self._window.set_close_request_event(CLOSE_REQUEST)

    def take_close_request(self) -> bool:
        queue, names = p3d.EventQueue.get_global_event_queue(), []
        while not queue.is_queue_empty():
            names.append(queue.dequeue_event().name)
        return CLOSE_REQUEST in names

    def begin_frame(self, dt: float) -> None:
        self.io.display_size = imgui.ImVec2(*(max(side, 1) for side in self._output.size))
        self.io.delta_time = max(dt, 1e-4)
        if self._window:
            self._read_input(self._window)
        imgui.new_frame()

    def end_frame(self) -> None:
        imgui.render()
        self._painted = self._context

    @property
    def covered(self) -> list[tuple[float, float, float, float]]:
        """The corners of what the panels of the frame just ended hide for certain."""
        inset, boxes = imgui.get_style().window_rounding / 3 + 1, []
        for each in self._context.windows:
            if each.active and not (each.hidden or each.flags & _NOT_COVERING):
                (x, y), (width, height) = each.pos, each.size
                if min(width, height) > 4 * inset:
                    boxes.append((x + inset, y + inset, x + width - inset, y + height - inset))
        return boxes

    @contextlib.contextmanager
    def interlude(self) -> Iterator[None]:
        """A frame with no input, which may interrupt another anywhere, and is painted in its place.

        It has a context of its own, since the panels' may be in the middle of a window or a menu.
        """
        pixels = theme.FONT_PIXELS * imgui.get_style().font_scale_dpi
        with _current(self._aside):
            io = imgui.get_io()
            io.display_size, io.delta_time = self.io.display_size, 1.0
            imgui.new_frame()
            imgui.push_font(None, pixels)
            yield
            imgui.pop_font()
            imgui.render()
        self._painted = self._aside

    def close(self) -> None:
        self._stopping = True
        if not self.closed:
            self._paint_alone()
        self._region.clear_draw_callback()
        self._output.remove_display_region(self._region)
        if not self._started:  # else the context went with the window, and cannot be cleared up
            implot.destroy_context(self._plots)
            imgui.destroy_context(self._aside)
            imgui.destroy_context(self._context)

    def _paint_alone(self) -> None:
        """Have the callback run, without the cost of drawing the scene."""
        engine = self._output.get_engine()
        regions = [each for output in engine.windows for each in output.active_display_regions]
        others = [each for each in regions if each != self._region]
        for region in others:
            region.set_active(False)
        engine.render_frame()
        for region in others:
            region.set_active(True)

    def _read_input(self, window: p3d.GraphicsWindow) -> None:
        pointer = window.get_pointer(0)
        if pointer.in_window:  # before the buttons, or a click would land where the last one did
            self.io.add_mouse_pos_event(pointer.x, pointer.y)
        elif not imgui.is_any_mouse_down():
            self.io.add_mouse_pos_event(-imgui.FLT_MAX, -imgui.FLT_MAX)
        for event in window.get_input_device(0).get_button_events().events:
            if event.type == p3d.ButtonEvent.T_keystroke:
                self._type(event.keycode)
            elif event.type in (p3d.ButtonEvent.T_down, p3d.ButtonEvent.T_up):
                self._press(event.button.name, down=event.type == p3d.ButtonEvent.T_down)

    def _type(self, code: int) -> None:
        """Windows sends an emoji as two UTF-16 halves, and macOS types the V of Cmd+V."""
        high, self._high_half = self._high_half, 0
        if code in _HIGH_HALVES:
            self._high_half = code
        elif code in _LOW_HALVES:
            if high:  # a lone half would make the field's text invalid
                self.io.add_input_character_utf16(high)
                self.io.add_input_character_utf16(code)
        elif code >= ord(" ") and not (self._command_down and self.io.config_mac_osx_behaviors):
            self.io.add_input_character(code)

    def _press(self, name: str, *, down: bool) -> None:
        if name == "meta":
            self._command_down = down
        if name == "control":
            self._control_down = down
        is_letter = len(name) == 1 or name == "space"
        is_typed = self.io.want_text_input and not (self._command_down or self._control_down)
        if down and is_letter and is_typed:
            return  # ImGui would take a frame for each key, so typing would lag on a slow machine
        if name in _MOUSE:
            self.io.add_mouse_button_event(_MOUSE[name], down)
        elif name in _WHEEL and down:
            self.io.add_mouse_wheel_event(0.0, _WHEEL[name])
        elif name in _KEYS:
            self.io.add_key_event(_KEYS[name], down)

    def _paint(self, _: p3d.CallbackData) -> None:
        if self._stopping == self._started:
            for context in (self._aside, self._context):
                with _current(context):
                    if self._stopping:
                        imgui.backends.opengl3_shutdown()
                    else:
                        self._started = imgui.backends.opengl3_init("#version 150")
                        imgui.backends.opengl3_new_frame()
            self._started &= not self._stopping
        elif self._started and self._painted:
            with _current(self._painted):
                imgui.backends.opengl3_render_draw_data(imgui.get_draw_data())


@contextlib.contextmanager
def _current(context: imgui.internal.Context) -> Iterator[None]:
    usual = imgui.get_current_context()
    imgui.set_current_context(context)
    try:
        yield
    finally:
        imgui.set_current_context(usual)
