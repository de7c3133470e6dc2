"""The triangle that sets three weights, and the strip that shows them over time."""

import numpy as np
from imgui_bundle import ImVec2, imgui

from shosa.ui import theme, widgets
from shosa.ui.theme import em
from shosa.verbs.flow.timeline import SIMULATIONS, Timeline, Weights, weights_at

COLOURS = (theme.SKY, theme.SERIES[3], theme.GREEN)
TRIANGLE = (11.5, 8.6)  # em
CORNERS = np.array([(0.5, 0.16), (0.12, 0.84), (0.88, 0.84)])  # of that room
STRIP = 4.2  # em high
KNOB = 0.42  # em, a radius
COLUMNS = 160


def triangle(weights: Weights) -> Weights:
    """Returns the weights that the user drags it to."""
    origin, size = np.array(tuple(imgui.get_cursor_screen_pos())), np.multiply(TRIANGLE, em(1))
    imgui.invisible_button("triangle", ImVec2(*size))
    widgets.name_last("triangle")
    corners, pen = origin + CORNERS * size, imgui.get_window_draw_list()
    if imgui.is_item_active():
        mouse = *imgui.get_mouse_pos(), 1.0
        shares = np.linalg.solve(np.vstack([corners.T, np.ones(3)]), mouse).clip(0).round(2)
        k, d, c = (shares / shares.sum()).tolist()
        weights = k, d, c
    top, left, right = (ImVec2(*each) for each in corners)
    pen.add_triangle_filled(top, left, right, theme.packed(theme.RAISED))
    for name, corner, colour, across in zip(
        SIMULATIONS, corners, COLOURS, (0.5, 0.25, 0.75), strict=True
    ):
        width, height = imgui.calc_text_size(name)
        at = corner[0] - width * across, corner[1] + (-1.3 if across == 0.5 else 0.3) * height
        pen.add_text(ImVec2(*at), theme.packed(colour), name)
        pen.add_line(ImVec2(*corner), ImVec2(*weights @ corners), theme.packed(colour, 0.7), 1.5)
        pen.add_circle_filled(ImVec2(*corner), em(0.25), theme.packed(colour))
    _knob(ImVec2(*weights @ corners), lit=True)
    return weights


class Strip:
    """A click on an entry's knob chooses it, and a drag moves it. Any other moves the playhead."""

    def __init__(self) -> None:
        self.chosen, self.playhead = 0, 0.0
        self._grabbed: float | None = None  # s from the pointer to the entry that it holds

    def draw(self, flow: Timeline, seconds: float) -> Timeline:
        (left, top), pen = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
        room, height, pad = max(imgui.get_content_region_avail().x, em(4)), em(STRIP), em(1.1)
        imgui.invisible_button("flow strip", ImVec2(room, height + 2 * pad))
        widgets.name_last("flow strip")
        left, top, width = left + em(KNOB), top + pad, room - 2 * em(KNOB)
        edges = np.linspace(left, left + width, COLUMNS + 1).round().tolist()
        for column in range(COLUMNS):
            level, weights = top, weights_at(flow, (column + 0.5) / COLUMNS * seconds)
            for weight, colour in zip(weights, COLOURS, strict=True):
                low, level = ImVec2(edges[column], level), level + weight * height
                pen.add_rect_filled(
                    low, ImVec2(edges[column + 1], level), theme.packed(colour, 0.75)
                )
        knobs = [  # the second entry of a jump is below
            (left + width * min(time / seconds, 1), top + (height + pad if jumps else 0) - pad / 2)
            for index, (time, *_) in enumerate(flow)
            for jumps in [index and flow[index - 1][0] == time]
        ]
        mouse = imgui.get_mouse_pos()
        pointed = min(max((mouse.x - left) / width, 0.0), 1.0) * seconds
        if imgui.is_item_activated():
            apart = np.linalg.norm(np.subtract(knobs, tuple(mouse)), axis=1)
            self._grabbed = None
            if apart.min() < em(2 * KNOB):
                self.chosen = int(apart.argmin())
                self._grabbed = flow[self.chosen][0] - pointed
        if imgui.is_item_active():
            if self._grabbed is not None and imgui.is_mouse_dragging(0):
                flow = _moved(flow, self.chosen, round(pointed + self._grabbed, 2))
            self.playhead = pointed if self._grabbed is None else flow[self.chosen][0]
        x = left + width * min(self.playhead / seconds, 1)
        pen.add_line(ImVec2(x, top), ImVec2(x, top + height), theme.packed(theme.PAPER), em(0.14))
        for index, knob in enumerate(knobs):
            _knob(ImVec2(*knob), lit=index == self.chosen)
        return flow


def _moved(flow: Timeline, index: int, time: float) -> Timeline:
    """No entry passes another, and the two of a jump go together."""
    old = flow[index][0]
    earliest = max((each[0] + 0.01 for each in flow if each[0] < old), default=0.0)
    latest = min((each[0] - 0.01 for each in flow if each[0] > old), default=np.inf)
    time = min(max(time, earliest), latest) if earliest <= latest else old
    return tuple((time if t == old else t, k, d, c) for t, k, d, c in flow)


def _knob(at: ImVec2, *, lit: bool) -> None:
    pen = imgui.get_window_draw_list()
    pen.add_circle_filled(at, em(KNOB), theme.packed(theme.PAPER))
    pen.add_circle_filled(at, em(0.66 * KNOB), theme.packed(theme.VERMILION if lit else theme.INK))
