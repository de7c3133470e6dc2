"""A stand-in for Open JTalk, which knows a few words and hums their phonemes."""

import re

import numpy as np

RATE, SECONDS = 48_000, {"sil": 0.3, "pau": 0.3, "o": 0.15}
READINGS = {"今日": "ky o o", "は": "w a", "散歩": "s a N p o", "です": "d e s U", "、": "pau"}
READINGS |= {"3時": "s a N j i", "3": "s a N", "時": "t o k i", "に": "n i"}


def g2p(text, join):
    return " ".join(READINGS[each] for each in re.findall("|".join(READINGS), text)).split()


def extract_fullcontext(text):
    names = g2p(text, join=False)
    return [f"x^x-{name}+x=x/A:-1" for name in ("sil", *names, "sil")] if names else []


def synthesize(labels):
    names = [re.search(r"-(\w+)\+", label)[1] for label in labels]
    hums = [np.sin(np.arange(round(SECONDS.get(name, 0.06) * RATE)) / 20) for name in names]
    levels = [0 if name in ("sil", "pau") else 9000 for name in names]
    return np.concatenate([hum * level for hum, level in zip(hums, levels, strict=True)]), RATE
