"""Plays each speech whole, from its first sample, and keeps the mouth in time with it.

A slow frame would carry the stage well past the start of a speech before its sound could
start. So that frame's steps end where the speech begins, and the sound starts once the frame is
drawn. The stage is only stepped differently, which does not change what it does. A speech that has
starved begins again in the same way.
"""

import bisect
import time
from collections import deque
from dataclasses import dataclass

import numpy as np

from shosa.speech.lines import Piece, sound_of
from shosa.stage.probe import SpeechProbe
from shosa.ui.clock import LONGEST_FRAME
from shosa.ui.session import Session
from shosa.view.loudspeaker import Loudspeaker

FED_AHEAD = 4.0  # s of sound that the loudspeaker is given

Key = tuple[int, int]  # a speech's action, and a run of its pieces


@dataclass
class _Sound:
    speech: SpeechProbe
    origin: float  # the time on the stage's clock of its first sample
    piece: int  # the index of the next that the loudspeaker is to have
    samples: int = 0  # that it has had


class SpeechPlayback:
    """Each frame calls `pace`, `note_step` after each step, `before_draw` and `after_draw`."""

    def __init__(self, session: Session) -> None:
        self._session, self._loudspeaker = session, Loudspeaker()
        self._is_heard = False
        self._started: dict[Key, _Sound] = {}
        self._begun: set[Key] = set()  # in this frame's steps
        self._offset: float | None = None  # the computer's clock less the stage's, by a new sound
        self._paced = 0.0  # when this frame's steps began, on the computer's clock
        self._latencies = deque([0.0], maxlen=3)  # s from the steps to the picture, of late

    @property
    def is_playing(self) -> bool:
        return bool(self._loudspeaker.playing)

    def pace(self, seconds: float, *, scrubbing: bool) -> float:
        """Return how much of a frame's time the stage is to take.

        After a sound has started, the picture that is drawn next must not be ahead of it.
        """
        session, clock = self._session, self._session.clock
        self._paced = time.perf_counter()
        self._is_heard = session.options.voices and not (clock.paused or clock.slow or scrubbing)
        if self._offset is not None:
            sounded = self._paced + min(self._latencies) - self._offset
            seconds, self._offset = min(seconds, max(sounded - session.stage.time, 0.0)), None
        if seconds > LONGEST_FRAME or not self._is_heard:  # the stage stood still, or is silent
            self.stop()
        return seconds

    def note_step(self, dt: float) -> None:
        """Note the sounds that began in the step just taken."""
        now = self._session.stage.time
        for key, speech, first in self._unstarted():
            if speech.pieces[first].start > now - dt - 1e-9 and self._loudspeaker.works:
                self._begun.add(key)
        if self._begun and not self._others_are_speaking():
            self._session.clock.end_frame()

    def before_draw(self) -> None:
        """Stop what was cut off. A speech that has finished on the stage plays to its end."""
        stage = self._session.stage
        speaking = {speech.action for speech in stage.probe.speeches.values()}
        for key, sound in list(self._started.items()):
            self._feed(key, sound)
            if key[0] not in speaking:
                del self._started[key]
                self._loudspeaker.finish(key)
                if sound.speech.cut_off or stage.time < _end_of(sound.speech.pieces[-1]):
                    self._loudspeaker.stop(key)
        self._loudspeaker.update()

    def after_draw(self) -> None:
        """Start the new sounds, and resume those that a pause or a seek left in the middle."""
        stage, others = self._session.stage, self._others_are_speaking()
        self._latencies.append(time.perf_counter() - self._paced)
        begun, self._begun = self._begun, set()
        for key, speech, first in self._unstarted():
            origin = speech.pieces[first].start if key in begun else stage.time
            first = first if key in begun else _under_way(speech, origin)
            self._started[key] = _Sound(speech, origin, first)
            self._feed(key, self._started[key])
            if self._loudspeaker.works and not others:
                self._offset = time.perf_counter() - origin
        self._loudspeaker.update()

    def stop(self) -> None:
        """Silence everything, as when the stage jumps. What is being said resumes from there."""
        for key in self._loudspeaker.playing:
            self._loudspeaker.stop(key)
        self._started, self._offset = {}, None

    def _unstarted(self) -> list[tuple[Key, SpeechProbe, int]]:
        """The runs under way that have sound which is not playing, each with its first piece."""
        stage, found = self._session.stage, []
        for speech in stage.probe.speeches.values() if self._is_heard else ():
            pieces = speech.pieces
            if (index := _under_way(speech, stage.time)) >= 0 and pieces[index].timing.sound:
                key = speech.action, pieces[index].run
                if key not in self._started:
                    first = bisect.bisect_left(pieces, key[1], key=lambda each: each.run)
                    found.append((key, speech, first))
        return found

    def _feed(self, key: Key, sound: _Sound) -> None:
        """All at once: a sound that began with one short piece could run dry before the next."""
        pieces, until = sound.speech.pieces, self._session.stage.time + FED_AHEAD
        due, has_ended = [], False
        while sound.piece < len(pieces) and (piece := pieces[sound.piece]).start < until:
            if has_ended := piece.run != key[1]:
                break
            due.append(sound_of([piece], sound.origin, sound.samples))
            sound.piece, sound.samples = sound.piece + 1, sound.samples + len(due[-1])
        if due:
            self._loudspeaker.play(key, np.concatenate(due), pieces[sound.piece - 1].timing.rate)
        if has_ended:
            self._loudspeaker.finish(key)

    def _others_are_speaking(self) -> bool:
        """The stage must keep to real time for a sound that is under way."""
        now = self._session.stage.time
        return any(
            now < _end_of(sound.speech.pieces[sound.piece - 1]) for sound in self._started.values()
        )


def _under_way(speech: SpeechProbe, time: float) -> int:
    """The index of the last piece that has begun, or -1."""
    return bisect.bisect_right(speech.pieces, time, key=lambda each: each.start) - 1


def _end_of(piece: Piece) -> float:
    return piece.start + piece.timing.seconds
