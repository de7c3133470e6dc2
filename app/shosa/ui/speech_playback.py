"""Plays each utterance whole, from its first sample, and keeps the mouth in time with it.

A slow frame would carry the stage well past the start of an utterance before its sound could
start. So that frame's steps end where the utterance begins, and the sound starts once the frame is
drawn. The stage is only stepped differently, which does not change what it does.
"""

import time
from collections import deque

from shosa.stage.probe import Speech
from shosa.ui.clock import LONGEST_FRAME
from shosa.ui.session import Session
from shosa.view.loudspeaker import Loudspeaker


class SpeechPlayback:
    """Each frame calls `pace`, `note_step` after each step, `before_draw` and `after_draw`."""

    def __init__(self, session: Session) -> None:
        self._session, self._loudspeaker = session, Loudspeaker()
        self._is_heard = False
        self._started: dict[int, Speech] = {}  # by action
        self._begun: dict[int, Speech] = {}  # in this frame's steps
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
        """Note the utterances that began in the step just taken."""
        stage = self._session.stage
        for speech in stage.probe.speeches.values() if self._is_heard else ():
            is_new = speech.action not in self._started and speech.start > stage.time - dt - 1e-9
            if is_new and speech.utterance and speech.utterance.sound and self._loudspeaker.works:
                self._begun[speech.action] = speech
        if self._begun and not self._others_are_speaking():
            self._session.clock.end_frame()

    def before_draw(self) -> None:
        """Stop what was cut off. An utterance that has finished on the stage plays to its end."""
        stage = self._session.stage
        speaking = {speech.action for speech in stage.probe.speeches.values()}
        for action in self._started.keys() - speaking:
            speech = self._started.pop(action)
            assert speech.utterance
            if speech.cut_off or stage.time < speech.start + speech.utterance.seconds:
                self._loudspeaker.stop(action)

    def after_draw(self) -> None:
        """Start the new sounds, and resume those that a pause or a seek left in the middle."""
        stage, others = self._session.stage, self._others_are_speaking()
        self._latencies.append(time.perf_counter() - self._paced)
        self._loudspeaker.update()
        begun, self._begun = self._begun, {}
        speaking = stage.probe.speeches.values() if self._is_heard else ()
        for speech in speaking:
            if speech.action in self._started or not (speech.utterance and speech.utterance.sound):
                continue
            seconds = 0.0 if speech.action in begun else stage.time - speech.start
            samples, rate = speech.utterance.samples(), speech.utterance.rate
            self._loudspeaker.play(speech.action, samples[round(seconds * rate) :], rate)
            self._started[speech.action] = speech
            if self._loudspeaker.works and not others:
                self._offset = time.perf_counter() - speech.start - seconds

    def stop(self) -> None:
        """Silence everything, as when the stage jumps. What is being said resumes from there."""
        for key in self._loudspeaker.playing:
            self._loudspeaker.stop(key)
        self._started, self._offset = {}, None

    def _others_are_speaking(self) -> bool:
        """The stage must keep to real time for a sound that is under way."""
        speaking = self._session.stage.probe.speeches.values()
        return any(speech.action in self._started for speech in speaking)
