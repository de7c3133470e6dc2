"""Cuts the speech under way into messages of sound, each with its time on the stage's clock."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from shosa.speech.lines import Piece
from shosa.stage.stage import Stage

LONGEST = 0.1  # s of sound in one message
LEAD = 0.5  # s before its time at which sound is sent, where it is known by then

Slice = tuple[float, int, bytes]  # its time, its rate and its samples


@dataclass
class _Progress:
    taken: int = 0  # of the speech's pieces
    unsent: deque[Slice] = field(default_factory=deque)


class SoundFeed:
    """One client's place in each speech. It gets no sound that was over by the time `since`."""

    def __init__(self, since: float) -> None:
        self._since = since
        self._speeches: dict[int, _Progress] = {}  # by action

    def messages(self, stage: Stage) -> Iterator[dict[str, object]]:
        """Call after each step."""
        before, self._speeches, until = self._speeches, {}, stage.time + LEAD
        for speech in stage.probe.speeches.values():
            own = self._speeches[speech.action] = before.get(speech.action) or _Progress()
            while own.taken < len(speech.pieces) and speech.pieces[own.taken].start < until:
                slices = _slices(speech.pieces[own.taken])
                own.unsent.extend(each for each in slices if each[0] + LONGEST > self._since)
                own.taken += 1
            while own.unsent and own.unsent[0][0] < until:
                time, rate, pcm = own.unsent.popleft()
                who = {"agent": speech.agent, "action": speech.action}
                yield {"type": "sound", **who, "time": time, "rate": rate, "audio": pcm}


def _slices(piece: Piece) -> Iterator[Slice]:
    samples, rate = np.rint(32767 * piece.timing.samples()).astype("<i2"), piece.timing.rate
    for first in range(0, len(samples), length := round(LONGEST * rate)):
        yield piece.start + first / rate, rate, samples[first : first + length].tobytes()
