"""Scores lip sync from sound against the phoneme times of a Piper voice.

Give it a voice that the network was not trained on, such as en_GB-cori-high.onnx.
"""

import argparse
import itertools
import time

import numpy as np
from scipy.signal import resample_poly
from train_lips import labels

from shosa.speech import hearing, speaker
from shosa.speech.alignment import align
from shosa.speech.utterance import SHAPES
from shosa.speech.worker import Job

LINES = """Good morning, and welcome to the museum. My name is Hana, and I will be your guide today.
The garden behind this house was laid out four hundred years ago, and very little has changed.
Please leave your shoes by the door, and put your umbrella in the bamboo stand.
Most visitors walk straight past the stones, but each one was brought from a different river.
Would you like a cup of tea before we begin? It is a little bitter, so we serve it with a sweet.
I am afraid that the upper floor is closed until the autumn, because the roof is being mended.
Her brother played the flute every evening, while the children chased fireflies by the pond.
The next train to the airport leaves from platform three at a quarter past five.
Nobody knows who painted this screen, though some think that it was a travelling monk.
Thank you for coming. I hope that you enjoyed the visit, and that we shall meet again in spring."""
NEAR = 3  # frames by which a closure may miss another
SHORTEST = 2  # frames of a closure that shows


def closures(classes):
    runs = [(kind, len([*run])) for kind, run in itertools.groupby(classes)]
    ends = np.cumsum([length for _, length in runs])
    return [
        (end - length, end)
        for (kind, length), end in zip(runs, ends, strict=True)
        if kind == SHAPES.index("m") and length >= SHORTEST
    ]


def met(these, those):
    return sum(any(a < d + NEAR and c < b + NEAR for c, d in those) for a, b in these)


def report(name, truth, heard):
    true, made = closures(truth), closures(heard)
    print(
        f"{name:22} {np.mean(truth == heard):.0%} of frames right; of {len(true)} closures "
        f"{met(true, made) / len(true):.0%} found; of {len(made)} made, "
        f"{met(made, true) / len(made):.0%} true"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voice", help="NAME.onnx")
    model, found, misses, spent, seconds = parser.parse_args().voice, [], [], 0.0, 0.0
    for line in LINES.splitlines():
        said = speaker.speak(Job(model, line, {}))
        began, ear, samples = time.process_time(), hearing.Ear(said.rate), said.samples()
        for piece in np.array_split(samples, round(said.seconds / 0.02)):
            ear.feed(piece)
        spent, seconds = spent + time.process_time() - began, seconds + said.seconds
        scores = hearing.hear(samples, said.rate)[0]
        narrow = hearing.hear(resample_poly(samples, 8000, said.rate), 8000)[0]
        words, guided = align(line, scores)
        count = min(len(scores), len(narrow))
        truth = labels([(each.shape, each.start, each.end) for each in said.phones], count)
        found.append([truth, *(each[:count].argmax(axis=1) for each in (scores, guided, narrow))])
        misses += [abs(a.start - b.start) for a, b in zip(words, said.words, strict=True)]
    truth, *heard = np.concatenate(found, axis=1)
    print(f"{seconds:.0f} s; the commonest viseme is {np.bincount(truth).max() / len(truth):.0%}")
    for name, classes in zip(
        ("Sound alone", "With the text", "Alone, at 8 kHz"), heard, strict=True
    ):
        report(name, truth, classes)
    median, most = 1000 * np.percentile(misses, (50, 90))
    print(f"A word's start is missed by {median:.0f} ms at the median, and {most:.0f} ms at 90%")
    print(f"In pieces of 20 ms, hearing takes {spent / seconds:.1%} of a core")


if __name__ == "__main__":
    main()
