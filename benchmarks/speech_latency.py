"""How soon a Piper voice starts, and whether it keeps up, in real time with no window.

It also streams the voice's sound back with its text, and compares the words' times with its own.
"""

import argparse
import re
import statistics
import time

import numpy as np

import shosa

SHORT = "Welcome to room {}."
PARAGRAPH = (
    "Welcome to room {}, which was built in the old style. The screens are made of paper, so that "
    "the light comes in softly all day. In winter it can be rather cold, but nobody seems to mind. "
    "The mats on the floor are changed every few years, and they smell of fresh grass when they "
    "are new. Please take off your shoes before you step up, and sit wherever you like. "
)
FRAME, TOKEN = 1 / 60, 0.03  # s


class Trial:
    def __init__(self, folder):
        self.stage, self.count = shosa.Stage(), 0
        self.hana = self.stage.add_agent("hana")
        self.hana.say("Warm."), self.stage.step(2.0)
        self.stage.use_voices(folder)

    def fresh(self, text):
        """A text that the voice has not spoken yet."""
        self.count += 1
        return text.replace("{}", str(self.count))

    def run(self, seconds, until="", action=None):
        """Returns the event of that kind, as soon as it comes."""
        began = before = time.perf_counter()
        while before - began < seconds:
            time.sleep(FRAME)
            dt, before = time.perf_counter() - before, time.perf_counter()
            for event in self.stage.step(dt):
                if event.kind == until and action in (None, event.action):
                    return event
        return None

    def start(self, text):
        began = time.perf_counter()
        self.run(120, "started", self.hana.say(self.fresh(text)))
        return time.perf_counter() - began

    def quiet_start(self, text):
        seconds = self.start(text)
        self.hana.stop(), self.run(2.0)
        return seconds

    def start_after_cancelling(self):
        self.hana.say(self.fresh(PARAGRAPH * 5)), self.run(1.0), self.hana.stop()
        return self.quiet_start(SHORT)

    def start_after_a_script(self):
        """A script's line is voiced whole, so the voice is still at work on it."""
        self.stage.perform(f"<bml><speech><text>{self.fresh(PARAGRAPH * 5)}</text></speech></bml>")
        self.run(1.0), self.hana.stop()
        return self.quiet_start(SHORT)

    def stream(self):
        """The seconds from the first token to the start, and those in which it starved."""
        speech, began = self.hana.start_speech(), self.stage.time
        for token in re.findall(r"\s?\S{1,4}", self.fresh(PARAGRAPH)):
            speech.add_text(token), self.run(TOKEN)
        speech.end()
        probe = self.stage.probe.speeches["hana"]
        end = self.run(120, "finished")
        return probe.start - began, end.time - probe.start - end.seconds, probe


def word_errors(probe):
    """In s, and the share of a core that streaming took, in pieces of 20 ms."""
    from shosa.speech.lines import sound_of

    wanted = [p.start + w.start - probe.start for p in probe.pieces for w in p.timing.words]
    sound, rate = sound_of(probe.pieces, probe.start), probe.pieces[0].timing.rate
    stage = shosa.Stage()
    speech, began = stage.add_agent("hana").start_speech(rate=rate), time.process_time()
    speech.add_text(probe.text + " ")
    for first in range(0, len(sound), rate // 50):
        speech.add_audio(sound[first : first + rate // 50])
    speech.end()
    share = (time.process_time() - began) * rate / len(sound)
    started, *words, _ = stage.step(len(sound) / rate + 1)
    return np.abs(np.subtract([each.time - started.time for each in words], wanted)), share


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voices", help="a folder; by default the fetched ones")
    parser.add_argument("--starts-only", action="store_true", help="leave out the streams")
    options = parser.parse_args()
    trial = Trial(options.voices)
    trial.run(10.0)
    print(f"The first line, 10 s after use_voices: {trial.quiet_start(SHORT):.2f} s")
    for name, measure in (
        ("A short sentence", lambda: trial.quiet_start(SHORT)),
        ("A paragraph", lambda: trial.quiet_start(PARAGRAPH)),
        ("A short sentence, after cutting off five paragraphs", trial.start_after_cancelling),
        ("The same, where a script said them", trial.start_after_a_script),
    ):
        print(f"{name}: {statistics.median(measure() for _ in range(3)):.2f} s")
    if not options.starts_only:
        start, starved, probe = trial.stream()
        print(f"Tokens, from the first: {start:.2f} s; starved for {starved:.2f} s")
        errors, share = word_errors(probe)
        print(f"Words timed in a stream: median error {np.median(errors):.3f} s, ", end="")
        print(f"{np.mean(errors < 0.15):.0%} within 0.15 s, on {share:.0%} of a core")


if __name__ == "__main__":
    main()
