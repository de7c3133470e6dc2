"""Reaches past a stage's probe, for measurements. The window may not import this."""

from shosa.cast.cast import Cast
from shosa.stage.stage import Stage


def cast_of(stage: Stage) -> Cast:
    return stage._simulation.cast.posed()
