"""A real Pipecat pipeline whose voice says "ah" for each word. It prints what it is told."""

import asyncio
import sys

from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.services.tts_service import TTSService
from pipecat.tests.utils import SleepFrame, run_test
from pipecat_output import ShosaOutput

from vowels import vowels

RATE, PIECE = 24_000, 960  # samples a second; bytes


class Voice(TTSService):
    async def run_tts(self, text, context_id):
        pcm = (32767 * vowels(len(text.split()), RATE)).astype("<i2").tobytes()
        for first in range(0, len(pcm), PIECE):
            yield frames.TTSAudioRawFrame(
                pcm[first : first + PIECE], RATE, 1, context_id=context_id
            )


def reply(text):
    start, end = frames.LLMFullResponseStartFrame(), frames.LLMFullResponseEndFrame()
    return [start, frames.LLMTextFrame(text), end]


async def main():
    voice = Voice(sample_rate=RATE, push_start_frame=True, push_stop_frames=True)
    sent = [*reply("Ah, " + "ah, " * 10 + "ah."), SleepFrame(2.5), frames.InterruptionFrame()]
    sent += [SleepFrame(0.5), *reply("Ah, ah.")]
    pipeline, kinds = Pipeline([voice, ShosaOutput(sys.argv[1])]), ("BotSta", "BotSto")
    _, upstream = await run_test(pipeline, frames_to_send=sent, start_timeout=30)
    print(*(name for each in upstream if (name := type(each).__name__).startswith(kinds)))


asyncio.run(main())
