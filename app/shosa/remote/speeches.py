"""The socket's messages that speak. Their sound is inside them, in base64."""

import contextlib
from typing import Any

import msgspec

from shosa import values
from shosa.errors import BadValueError, ShosaError
from shosa.speech import sound_stream  # noqa: F401  # now, or the first sound would wait for scipy
from shosa.stage.speech import Speech
from shosa.stage.stage import Stage

MOST_KEPT = 256  # speeches of one client that it has not ended


class _Message(msgspec.Struct, tag_field="do", forbid_unknown_fields=True):
    agent: str


class _Opening(_Message):
    rate: int | None = None
    queue: bool = False
    voice: str | None = None
    beats: bool = True


class Say(_Opening, tag="say"):
    text: str = ""
    audio: bytes | None = None  # 16-bit PCM if there is a rate, or else a sound file's bytes


class StartSpeech(_Opening, tag="start-speech"):
    pass


class _Addition(_Message):
    action: int | None = None  # by default, the one that this client last started for the agent


class AddText(_Addition, tag="add-text", kw_only=True):
    text: str


class AddAudio(_Addition, tag="add-audio"):
    audio: bytes = b""
    words: list[tuple[str, float, float]] | None = None


class EndSpeech(_Addition, tag="end-speech"):
    pass


MESSAGES: dict[str, Any] = {
    str(each.__struct_config__.tag): each
    for each in (Say, StartSpeech, AddText, AddAudio, EndSpeech)
}


class ClientSpeeches:
    """The speeches that one client has started."""

    def __init__(self) -> None:
        self._open: dict[tuple[str, int], Speech] = {}  # by agent and action, the latest last

    def carry_out(self, stage: Stage, message: _Message) -> int | None:
        agent = stage.agents[values.agent(message.agent, stage.agents)]
        if isinstance(message, Say):
            text, audio, rate = message.text, message.audio, message.rate
            sound = audio if audio is None or rate is None else (audio, rate)
            return agent.say(
                text, audio=sound, queue=message.queue, voice=message.voice, beats=message.beats
            )
        if isinstance(message, StartSpeech):
            speech = agent.start_speech(
                rate=message.rate, queue=message.queue, voice=message.voice, beats=message.beats
            )
            self._open[agent.name, speech.action] = speech
            if len(self._open) > MOST_KEPT:
                self._end(next(iter(self._open)))
            return speech.action
        assert isinstance(message, _Addition)
        own = [k for k in self._open if k[0] == agent.name and message.action in (None, k[1])]
        if not own:
            raise BadValueError(f"you have no such speech open for {agent.name}; send start-speech")
        if isinstance(message, AddText):
            self._open[own[-1]].add_text(message.text)
        elif isinstance(message, AddAudio):
            self._open[own[-1]].add_audio(message.audio, words=message.words)
        else:
            self._open.pop(own[-1]).end()
        return None

    def end_all(self) -> None:
        """A client that has left will add no more."""
        for key in list(self._open):
            self._end(key)

    def _end(self, key: tuple[str, int]) -> None:
        with contextlib.suppress(ShosaError):  # its stage may have been closed
            self._open.pop(key).end()
