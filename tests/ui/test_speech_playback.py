"""What the window plays, as OpenAL's file writer records it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import signal

RATE, TONES = 16_000, (1000, 2500, 5500)  # Hz


def test_every_utterance_is_heard_whole_when_frames_are_slow(tmp_path):
    """Hana's is begun by a command, Ren's by a script in mid-frame, and Kai's is streamed."""
    heard, settings = tmp_path / "heard.wav", tmp_path / "alsoft.conf"
    general = f"drivers = wave\nfrequency = {RATE}\nchannels = mono\nsample-type = int16"
    settings.write_text(f"[general]\n{general}\n[wave]\nfile = {heard}\n")
    command = [sys.executable, Path(__file__).with_name("heard_window.py"), *map(str, TONES)]
    environment = {**os.environ, "ALSOFT_CONF": str(settings), "ALSOFT_DRIVERS": "wave"}
    told = json.loads(subprocess.check_output(command, env=environment, timeout=300))

    data = heard.read_bytes()
    samples = np.frombuffer(data[data.index(b"data") + 8 :], "<i2").astype(float)
    for hertz, seconds in zip(TONES, told["seconds"], strict=True):
        band = signal.butter(4, (0.7 * hertz, 1.3 * hertz), "bandpass", fs=RATE, output="sos")
        level = np.abs(signal.hilbert(signal.sosfiltfilt(band, samples)))
        sounding = np.flatnonzero(level > level.max() / 2)
        assert len(sounding) / RATE == pytest.approx(seconds, abs=0.002)
        assert np.ptp(sounding) < len(sounding) + 0.002 * RATE  # with no gap
    assert told["first_seen"]["hana"] < 0.017  # the frame ended as her mouth began
