"""One joint's angle, velocity and acceleration, with the splices marked."""

from collections import deque

import numpy as np
from imgui_bundle import ImVec2, imgui, implot

from shosa.anim.splice import TRANSITIONS
from shosa.motion.angles import from_rotation
from shosa.motion.jit import Array
from shosa.motion.skeleton import BONE, BONES
from shosa.stage.agent_probe import Splice
from shosa.ui import theme, widgets
from shosa.ui.debug import plots
from shosa.ui.session import Session
from shosa.ui.theme import em

TICK = 1 / 240  # s between samples, whatever the frame rate
HISTORY = 4.0  # s
CAPTION_LINES = 3  # fixed, so that the plots stay still when the caption changes
CURVES = (  # title, colour, and the least span that its plot shows
    ("Angle, degrees", theme.PAPER, 20.0),
    ("Velocity, degrees/s", theme.SKY, 100.0),
    ("Acceleration, degrees/s²", theme.GREEN, 1000.0),
)
ABOUT = {
    "splice": "Three cubic Béziers: angle, velocity and acceleration all stay continuous (C²).",
    "cut": "No transition: the angle jumps.",
    "crossfade": "A linear fade from the interrupted pose: the velocity jumps (C0).",
    "spring": "A critically damped spring: the acceleration jumps (C¹).",
}


class JointTab:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._bone, self._axis = BONE["rightLowerArm"], 1
        self._whose = ""
        self._samples: deque[tuple[float, float, float, float]] = deque(
            maxlen=round(HISTORY / TICK)
        )
        self.splices: deque[Splice] = deque(maxlen=64)

    @property
    def caption(self) -> str:
        """Describe the latest transition that is drawn, which need not be the chosen one."""
        chosen = self._session.probe.transition
        if not (shown := self._shown_splices()):
            return f"Interrupt a gesture to see a {chosen}, at a red line."
        drawn = shown[-1].transition
        coming = f" The next will be a {chosen}." if chosen != drawn else ""
        return f"The last red line is a {drawn}. {ABOUT[drawn]}{coming}"

    def watch(self) -> None:
        session = self._session
        time = session.stage.time
        if not session.selected or (self._samples and time == self._samples[-1][0]):
            return
        even = self._samples and abs(time - self._samples[-1][0] - TICK) < 1e-6
        if session.selected != self._whose or not even:
            self._whose = session.selected
            self.forget()
        x, y, z, w = session.agent.rotations[self._bone].tolist()
        self._samples.append((time, *from_rotation(self._bone, (x, y, z, w))))
        splice = session.probe.splice(self._bone)
        if splice.seconds > 0 and (not self.splices or splice != self.splices[-1]):
            self.splices.append(splice)

    def draw(self) -> None:
        self._controls()
        height = imgui.get_content_region_avail().y / len(CURVES) - em(1.9)
        samples = np.array(self._samples).reshape(-1, 4)
        times = samples[:, 0] - self._session.stage.time
        values = np.degrees(np.unwrap(samples[:, 1 + self._axis]))
        aligned = implot.begin_aligned_plots("joint")
        for title, colour, least in CURVES:
            with plots.plot(title, height, (-HISTORY, 0), span := _span(values, least)) as shown:
                if shown:
                    self._mark_splices(span, named=title == CURVES[0][0])
                    plots.line("##curve", times, values, colour, 0.1)
            times, values = (times[1:] + times[:-1]) / 2, np.diff(values) / TICK
        if aligned:
            implot.end_aligned_plots()

    def forget(self) -> None:
        self._samples.clear()
        self.splices.clear()

    def _controls(self) -> None:
        imgui.set_next_item_width(imgui.get_content_region_avail().x - em(7))
        changed, self._bone = imgui.combo("##joint", self._bone, list(BONES), 16)
        if changed:
            self.forget()
        for axis, name in enumerate("xyz"):
            imgui.same_line()
            if widgets.button(name, em(1.9), lit=axis == self._axis, tip=f"The angle about {name}"):
                self._axis = axis
        chosen, width = self._session.probe.transition, widgets.share_of_row(len(TRANSITIONS))
        for index, name in enumerate(TRANSITIONS):
            if index:
                imgui.same_line()
            if widgets.button(name, width, lit=name == chosen):
                self._session.direct().set_transition(name)
        imgui.begin_child("caption", ImVec2(0, CAPTION_LINES * imgui.get_text_line_height()))
        widgets.note(self.caption)
        imgui.end_child()

    def _shown_splices(self) -> list[Splice]:
        return [each for each in self.splices if each.start > self._session.stage.time - HISTORY]

    def _mark_splices(self, span: tuple[float, float], *, named: bool) -> None:
        for index, (start, seconds, transition) in enumerate(self._shown_splices()):
            ago = start - self._session.stage.time
            if transition != "cut":
                plots.band(
                    (ago, ago + seconds), [span[0]] * 2, [span[1]] * 2, theme.VERMILION, 0.18
                )
            plots.line("##splice", (ago, ago), span, theme.VERMILION, 0.08)
            if named:
                across = imgui.calc_text_size(transition).x / 2 + em(0.2)
                down = em(0.7 + index % 2)  # in two rows, since splices can be close together
                implot.plot_text(transition, ago, span[1], ImVec2(across, down))


def _span(values: Array, least: float) -> tuple[float, float]:
    low, high = (values.min(), values.max()) if len(values) else (0.0, 0.0)
    half = max(0.56 * (high - low), least / 2)
    return (low + high) / 2 - half, (low + high) / 2 + half
