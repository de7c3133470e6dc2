"""Runs a window whose frames are slow, while agents speak tones. OpenAL writes what is heard."""

import json
import sys
import time

import numpy as np

from shosa import commands
from shosa.speech import spelling
from shosa.speech.utterance import Utterance, packed
from shosa.ui.launch import Launch, open_window

RATE, FRAME, TEXT = 16_000, 0.2, "Welcome home"


def voice(stage, name, hertz):
    """Give the agent a tone for its line, and return how long that is."""
    timing = spelling.guess(TEXT)
    tone = 0.4 * np.sin(2 * np.pi * hertz * np.arange(int(timing.seconds * RATE)) / RATE)
    sound = Utterance(timing.seconds, timing.words, timing.phones, RATE, packed(tone))
    stage.submit(commands.Deliver(name, TEXT, sound))
    return timing.seconds


def main(hana_hertz, ren_hertz):
    launch = Launch(offscreen=True, size=(60, 40), scene="floor", quality="low")
    with open_window(launch) as window:
        stage, first_seen = window.session.stage, {}
        stage.submit(commands.UseVoices(True))
        seconds = voice(stage, "hana", hana_hertz)
        voice(stage, "ren", ren_hertz)
        stage.agents["hana"].say(TEXT, beats=False)
        speech = f'<speech start="0.45"><text>{TEXT}</text></speech>'
        stage.perform(f'<bml characterId="ren">{speech}</bml>')
        while len(first_seen) < 2 or stage.probe.speeches or window.playback.is_playing:
            window.frame(FRAME)
            for name, speech in stage.probe.speeches.items():
                first_seen.setdefault(name, stage.time - speech.start)
            time.sleep(FRAME)
    print(json.dumps({"seconds": seconds, "first_seen": first_seen}))


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
