"""A Pipecat output: Shosa plays the bot's voice and gives it a body.

Put it where the transport's output would be:

    Pipeline([transport.input(), stt, user_context, llm, tts, ShosaOutput(address), bot_context])
"""

import asyncio
import base64
import json

from loguru import logger
from pipecat.frames import frames
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from websockets.asyncio.client import connect

MOST_BYTES = 96_000  # of sound in one message
APART = 0.006  # s between messages, since the socket takes 200 a second


class ShosaOutput(FrameProcessor):
    """`address` is what `shosa serve` prints."""

    def __init__(self, address: str, agent: str = "hana") -> None:
        super().__init__()
        self._address, self._agent, self._socket = address, agent, None
        self._rate: int | None = None  # of the speech that is open
        self._text = ""  # that came before its sound
        self._unfinished, self._silent = 0, asyncio.Event()  # how many speeches; set at none
        self._silent.set()

    async def process_frame(self, frame: frames.Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, frames.StartFrame):
            self._socket = await connect(self._address, proxy=None)
            self._listening = self.create_task(self._listen())
        elif isinstance(frame, frames.TTSAudioRawFrame):
            await self._add_audio(frame)
            return
        elif type(frame) is frames.AggregatedTextFrame and frame.will_be_spoken:
            self._text += f"{frame.text} "
        elif isinstance(frame, frames.TTSStoppedFrame):
            await self._end_speech()
        elif isinstance(frame, frames.InterruptionFrame | frames.CancelFrame) and self._socket:
            self._text = ""
            await self._send("stop")
            await self._end_speech()
        elif isinstance(frame, frames.EndFrame):
            await self._end_speech()
            await self._silent.wait()
        await self.push_frame(frame, direction)

    async def cleanup(self) -> None:
        await super().cleanup()
        if self._socket:
            await self.cancel_task(self._listening)
            await self._socket.close()

    async def _add_audio(self, frame: frames.TTSAudioRawFrame) -> None:
        if self._rate != frame.sample_rate:
            await self._end_speech()
            self._rate, self._unfinished = frame.sample_rate, self._unfinished + 1
            self._silent.clear()
            await self._send("start-speech", rate=self._rate, queue=True)
        if self._text:
            text, self._text = self._text, ""
            await self._send("add-text", text=text)
        for first in range(0, len(frame.audio), MOST_BYTES):
            piece = base64.b64encode(frame.audio[first : first + MOST_BYTES]).decode()
            await self._send("add-audio", audio=piece)

    async def _end_speech(self) -> None:
        if self._rate:
            self._rate = None
            await self._send("end-speech")

    async def _send(self, do: str, **fields: object) -> None:
        await self._socket.send(json.dumps({"do": do, "id": do, "agent": self._agent, **fields}))
        await asyncio.sleep(APART)

    async def _listen(self) -> None:
        """Tell the pipeline when the bot is heard, which it needs for taking turns."""
        actions = set()
        try:
            async for text in self._socket:
                message = json.loads(text)
                if message["type"] == "error":
                    logger.error(f"Shosa: {message['error']}")
                if message.get("id") == "start-speech":
                    if "result" in message:
                        actions.add(message["result"])
                    else:
                        await self._note_end()
                elif message.get("action") in actions and message.get("name") == "speech":
                    if message["kind"] == "started":
                        await self.broadcast_frame(frames.BotStartedSpeakingFrame)
                    elif message["kind"] in ("finished", "interrupted"):
                        actions.remove(message["action"])
                        await self._note_end()
        finally:
            self._silent.set()

    async def _note_end(self) -> None:
        self._unfinished -= 1
        if not self._unfinished:
            await self.broadcast_frame(frames.BotStoppedSpeakingFrame)
            self._silent.set()
