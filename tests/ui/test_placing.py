"""Where the ghosts of choices stand. Places are z + ix, and the camera looks along -z."""

from types import SimpleNamespace

import numpy as np

from shosa.graphs.routes import Room
from shosa.ui.direct.placing import stand_aside

NOBODY, AGENT = np.zeros(0, complex), np.zeros(1, complex)


def room_with(*obstacles):
    return Room(SimpleNamespace(obstacles=obstacles, bounds=None), 1.0, 0.0)


def test_a_ghost_moves_only_to_clear_a_body_and_then_keeps_its_side():
    assert stand_aside(2j, 0.0, room_with(), NOBODY, AGENT, None) == 0
    for side in (0.75j, -0.75j):
        for real in (0.05j, -0.05j):
            aside = stand_aside(real, 0.0, room_with(), NOBODY, AGENT, side)
            assert 0.6 < abs(aside) < 1.1 and aside.imag * side.imag > 0


def test_a_ghost_stays_between_the_hedges():
    hedges = room_with((0.55, 0, 0.1, 9, 0), (-0.55, 0, 0.1, 9, 0))
    assert abs(stand_aside(0j, 0.0, hedges, NOBODY, AGENT, 1.25j).imag) < 0.45
