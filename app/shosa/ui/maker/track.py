"""One clip's timeline, with key-times to drag, and the pose at one of them."""

import functools
import itertools

import numpy as np
from imgui_bundle import ImVec2, imgui

from shosa.motion.jit import Array
from shosa.motion.skeleton import BONES, FOOT, HAND, HEAD, PARENTS
from shosa.ui import theme, widgets
from shosa.ui.theme import em
from shosa.verbs.captured.draft import Draft, DraftClip
from shosa.verbs.captured.gestures import marks_of
from shosa.verbs.captured.performance import Performance
from shosa.verbs.captured.schema import BEAT

HEIGHT = 5.0  # em
FIGURE_WIDTH = 3.2  # em, for each of the two views
FIGURE_HEIGHT = 2.0  # m that fit in HEIGHT
CURVE_POINTS = 160
LIMBS = [
    bone
    for bone, name in enumerate(BONES[1:], 1)
    if bone <= HEAD or name.endswith(("Shoulder", "Arm", "Hand"))
]


@functools.lru_cache(maxsize=64)
def _curve(performance: Performance) -> Array:
    """From 0 to 1: how far the body is from its first pose, or the left foot ahead of the right."""
    if performance.walks:
        values = performance.joints[:, FOOT[0], 2] - performance.joints[:, FOOT[1], 2]
    else:
        marks = marks_of(performance)
        values = np.linalg.norm(marks - marks[0], axis=1)
    times = np.linspace(performance.times[0], performance.times[-1], CURVE_POINTS)
    values = np.interp(times, performance.times, values)
    return np.asarray((values - values.min()) / (np.ptp(values) + 1e-9))


def draw_track(draft: Draft, clip: DraftClip, shown: Performance, name: str, key: int) -> int:
    """Returns the chosen key-time, which a click changes."""
    left, top = imgui.get_cursor_screen_pos()
    width = max(imgui.get_content_region_avail().x - em(2 * FIGURE_WIDTH), 1.0)
    height, (first, last) = em(HEIGHT), shown.times[[0, -1]].tolist()
    imgui.invisible_button(name, ImVec2(width, height))
    widgets.name_last(name)
    pointed = first + (imgui.get_mouse_pos().x - left) / width * (last - first)
    if imgui.is_item_activated():
        key = int(np.abs(np.array(clip.times) - pointed).argmin())
    elif imgui.is_item_active() and imgui.is_mouse_dragging(imgui.MouseButton_.left, 2):
        draft.move_key_time(clip, key, pointed)
    if not imgui.is_item_visible():
        return key

    pen = imgui.get_window_draw_list()
    xs = [left + (time - first) / (last - first) * width for time in clip.times]
    for start, end, alpha in ((left, left + width, 0.04), (xs[0], xs[-1], 0.1)):
        corners = ImVec2(start, top), ImVec2(end, top + height)
        pen.add_rect_filled(*corners, theme.packed(theme.PAPER, alpha))
    across = np.linspace(left, left + width, CURVE_POINTS)
    points = list(map(ImVec2, across, top + height * (0.95 - 0.9 * _curve(shown))))
    for start, end in itertools.pairwise(points):
        pen.add_line(start, end, theme.packed(theme.PAPER, 0.6))
    for index, (x, label) in enumerate(zip(xs, draft.key_times, strict=True)):
        colour = theme.VERMILION if index == key else theme.GOLD
        ink = theme.packed(colour, 0.5 if label == BEAT and index != key else 1.0)
        pen.add_line(ImVec2(x, top), ImVec2(x, top + height), ink, em(0.2 if index == key else 0.1))
    caption = f"{draft.key_times[key]} {clip.times[key]:.2f} s"
    x = min(xs[key] + em(0.3), left + width - imgui.calc_text_size(caption).x)
    corners = (
        ImVec2(x, top + height - em(1.1)),
        ImVec2(x + imgui.calc_text_size(caption).x, top + height),
    )
    pen.add_rect_filled(*corners, theme.packed(theme.INK, 0.9))
    pen.add_text(corners[0], theme.packed(theme.PAPER), caption)
    _figures(shown.joints[shown.frame_at(clip.times[key])], left + width, top + height)
    return key


def _figures(joints: Array, left: float, bottom: float) -> None:
    """From the front and from the side."""
    pen, scale = imgui.get_window_draw_list(), em(HEIGHT) / FIGURE_HEIGHT
    for view, axis in enumerate((0, 2)):
        xs = left + em(FIGURE_WIDTH) * (view + 0.5) + scale * joints[:, axis]
        points = list(map(ImVec2, xs, bottom - scale * joints[:, 1]))
        for bone in LIMBS:
            pen.add_line(points[PARENTS[bone]], points[bone], theme.packed(theme.PAPER, 0.9))
        for bone, radius in ((HEAD, 0.1), *((hand, 0.05) for hand in HAND)):
            pen.add_circle_filled(points[bone], radius * scale, theme.packed(theme.GOLD))
