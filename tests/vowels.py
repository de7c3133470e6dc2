"""A synthetic "ah", from a pulse train and three formants, so that no test needs a recording."""

import numpy as np

RATE = 16_000
FORMANTS = ((750, 1.0), (1200, 0.6), (2600, 0.12))  # Hz, and strength


def vowels(count, rate=RATE, pause=0.25):
    """Each has 0.05 s of silence, 0.3 s of sound, and the pause."""
    times, harmonics = np.arange(round(0.3 * rate)) / rate, 125 * np.arange(1, 31)
    levels = sum(gain / (1 + ((harmonics - hertz) / 130) ** 2) for hertz, gain in FORMANTS)
    sound = (levels + 30 / harmonics) @ np.sin(2 * np.pi * np.outer(harmonics, times))
    sound *= 0.7 / np.abs(sound).max() * np.interp(times, (0, 0.02, 0.28, 0.3), (0, 1, 1, 0))
    return np.tile(np.r_[np.zeros(round(0.05 * rate)), sound, np.zeros(round(pause * rate))], count)
