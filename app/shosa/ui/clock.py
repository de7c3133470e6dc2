"""How time runs in the window: in real time, slowed, paused or by single steps."""

import math
from collections.abc import Iterator
from typing import Protocol

from shosa.ui.options import Options
from shosa.ui.player import Player

SLOW_MOTION = 0.25
SINGLE_STEP = 1 / 60  # s
LONGEST_STEP = 1 / 60  # s, so that meters and trails see the motion between slow frames
LONGEST_FRAME = 1.0  # s; a longer one was a sleeping laptop or a dragged window, and is skipped


class Showing(Protocol):
    """What the clock needs of the session."""

    options: Options
    player: Player | None


class Clock:
    def __init__(self, session: Showing) -> None:
        self.paused = self.slow = False
        self._session, self._steps_asked, self._owed = session, 0, 0.0

    def toggle_pause(self) -> None:
        self.paused = not self.paused
        if (player := self._session.player) and player.at_end and not self.paused:
            player.seek(player.first)

    def single_step(self) -> None:
        self.paused = True
        self._steps_asked += 1

    def step_back(self) -> None:
        if player := self._session.player:
            self.paused = True
            player.seek(player.recording.time - SINGLE_STEP)

    def end_frame(self) -> None:
        """Take no more of this frame's steps, and drop the time that they stood for."""
        self._owed = 0.0

    def steps(self, wall_seconds: float, tick: float | None) -> Iterator[float]:
        """The steps that a frame takes: even ones, or whole `tick`s."""
        if self.paused:
            self._owed += self._steps_asked * SINGLE_STEP
        elif wall_seconds <= LONGEST_FRAME:
            self._owed += wall_seconds * (SLOW_MOTION if self.slow else 1.0)
        self._steps_asked = 0
        if (player := self._session.player) and player.at_end and not self.paused:
            self._owed, self.paused = 0.0, not self._session.options.loop
            if not self.paused:
                player.seek(player.first)
        dt = tick or self._owed / max(math.ceil(self._owed / LONGEST_STEP - 1e-6), 1)
        while self._owed > 1e-9 and self._owed >= dt - 1e-9:
            self._owed -= dt
            yield dt
