"""Draws what each of the reach's lesser tasks looks at, over the selected agent."""

import numpy as np
from imgui_bundle import ImVec2, ImVec4, imgui
from numpy.typing import ArrayLike

from shosa.ui import theme
from shosa.ui.session import Session
from shosa.ui.theme import em
from shosa.view import OrbitCamera

SUNK = 0.004  # m, past which a sensor is shown as inside something


def draw_reach_tasks(session: Session, camera: OrbitCamera) -> None:
    if (readings := session.probe.reach_readings) is None:
        return
    pen = imgui.get_background_draw_list()

    def line(points: ArrayLike, colour: ImVec4) -> None:
        if np.isfinite(pixels := camera.project(points)).all():
            for shade, width in ((theme.WELL, 0.36), (colour, 0.2)):
                for x, y in pixels.tolist():
                    pen.path_line_to(ImVec2(x, y))
                pen.path_stroke(theme.packed(shade), thickness=em(width))

    def ball(centre: ArrayLike, radius: float, colour: ImVec4) -> None:
        if np.isfinite(pixel := camera.project(centre)).all():
            size = radius / camera.pixel_size / float(np.linalg.norm(camera.eye - centre))
            pen.add_circle_filled(ImVec2(*pixel), size, theme.packed(colour, 0.6))
            for shade, width in ((theme.WELL, 0.28), (colour, 0.14)):
                pen.add_circle(ImVec2(*pixel), size, theme.packed(shade), 0, em(width))

    for centre, radius, depth in readings.sensors:
        ball(centre, radius, theme.VERMILION if depth > SUNK else theme.GREEN)
    for elbow, lowest in readings.elbows:
        line([elbow, lowest], theme.SKY)
        ball(lowest, 0.02, theme.SKY)
    colour = theme.GOLD if readings.margin >= 0 else theme.VERMILION
    line(readings.feet, colour)
    line([readings.centre, readings.centre * (1, 0, 1)], colour)
    ball(readings.centre, 0.03, colour)
    ball(readings.centre * (1, 0, 1), 0.012, colour)
